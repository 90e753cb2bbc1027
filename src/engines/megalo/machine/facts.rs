//! The actions that read the world.

use super::{Hand, Machine};
use crate::engines::megalo::program::Action;
use crate::engines::megalo::program::actions::Fact;
use crate::engines::megalo::program::layout::{Handle, NONE};

/// How far apart two objects are taken to be, in feet, when nothing says.
const DISTANCE: i32 = 100;
const BUTTON_TICKS_MAX: u64 = 255;

impl Machine<'_> {
    pub(super) fn get(&mut self, action: &Action, fact: Fact) {
        if let Some(value) = self.fact(action, fact) {
            self.store(action.reference(action.args.len() - 1), value);
        }
    }

    /// `None` leaves the result as it was.
    fn fact(&mut self, action: &Action, fact: Fact) -> Option<i32> {
        let world = &*self.world;
        let subject = world.read(action.reference(usize::from(fact == Fact::RandomObject)));
        let death = || world.player(subject)?.death;
        Some(match fact {
            Fact::Killer => death()?.killer,
            Fact::DamageType => death()?.damage,
            Fact::SpecialType => death()?.special,
            Fact::Holder => world.holding_player(subject),
            Fact::Place => world.place_of(subject),
            Fact::Spree => world.player(subject).map_or(0, |player| player.spree),
            Fact::Target => world.player(subject).map_or(NONE, |player| player.target),
            Fact::Vehicle => world.object(world.body(subject)).map_or(NONE, |body| body.vehicle),
            Fact::Equipment => world.held(world.body(subject), Hand::Equipment),
            Fact::Weapon => world.held(world.body(subject), Hand::weapon(action.word(1))),
            Fact::Speed => self.reading(action, world.object(subject)?.speed, 0),
            Fact::Orientation => self.reading(action, world.object(subject)?.orientation, 1),
            Fact::Distance => self.distance(action, subject, world.read(action.reference(1))),
            Fact::RandomObject => {
                let matching = usize::try_from(action.word(0))
                    .into_iter()
                    .flat_map(|filter| world.matching(filter));
                let others: Vec<_> = matching.filter(|object| *object != subject).collect();
                self.work += world.order.len() as u64 / 4;
                if others.is_empty() {
                    NONE
                } else {
                    others[self.world.draw(others.len() as u32) as usize]
                }
            }
            Fact::ButtonTime => {
                let held = world
                    .player(subject)?
                    .buttons
                    .iter()
                    .find(|(button, _)| *button == action.word(1));
                let ticks =
                    held.map_or(0, |(_, since)| (world.clock - since + 1).min(BUTTON_TICKS_MAX));
                self.world.restless |= (1..BUTTON_TICKS_MAX).contains(&ticks);
                ticks as i32
            }
        })
    }

    fn reading(&mut self, action: &Action, recorded: Option<i32>, default: i32) -> i32 {
        recorded.unwrap_or_else(|| {
            self.world.assume(self.trace, action.spec.name, default);
            default
        })
    }

    fn distance(&mut self, action: &Action, from: Handle, to: Handle) -> i32 {
        if from == NONE || to == NONE {
            return 0;
        }
        let is_near = || self.world.is_near(from, to) || self.world.is_near(to, from);
        let recorded = self.world.distances.get(&(from.min(to), from.max(to))).copied();
        self.reading(action, recorded.or_else(|| is_near().then_some(1)), DISTANCE)
    }
}

impl Hand {
    /// By the index of its word.
    pub(super) fn weapon(index: i32) -> Self {
        if index == 1 { Self::Primary } else { Self::Secondary }
    }
}
