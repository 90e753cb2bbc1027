//! Battles are not fought: their outcome and length are inputs. What happens around one is modelled.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::maps::part;
use super::party::ACTIVE_SLOTS;
use super::questions::Nudge;
use super::schedule::Cause;
use super::tick::FadeIn;
use super::timers::{Context, Timer};
use super::{Play, State};
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::fields::TriggerKind;
use crate::engines::ohrrpgce::game::general::Suspend;
use crate::engines::ohrrpgce::input::Outcome;

/// Battles keep to this pace, whatever the game's own is.
const TICK_MILLISECONDS: i32 = 55;

/// How battles go.
#[derive(Clone, Copy)]
pub struct Plan {
    pub outcome: Outcome,
    pub ticks: u16,
}

impl Plan {
    /// A win after eleven seconds.
    pub const DEFAULT: Self = Self { outcome: Outcome::Won, ticks: 200 };
}

#[derive(Clone, Default)]
pub struct Battles {
    /// Falls with each step among foes. A random battle starts when it runs out.
    pub countdown: i32,
    pub won: bool,
    pub last_formation: Option<i32>,
    /// The words of enemies' records that scripts have written.
    pub enemy_edits: Arc<BTreeMap<(i32, i32), i32>>,
}

impl State {
    pub fn draw_battle_countdown(&mut self) {
        self.battles.countdown = self.session.random.between(40, 159);
    }
}

impl Play<'_> {
    pub fn count_down_to_battle(&mut self) {
        let state = &mut *self.state;
        if state.fade_in.is_some() || state.general.suspended(Suspend::RandomBattles) {
            return;
        }
        let number = match state.ride.as_ref().map(|ride| ride.vehicle.battles) {
            Some(set @ (-1 | 1..)) => set,
            _ => self.game.maps[state.map.number]
                .foes
                .get(state.hero(0).position.tile(), 0)
                .unwrap_or(0)
                .into(),
        };
        if let Some(set) =
            self.game.formation_sets.at(number - 1).filter(|set| state.test_tag(set.tag, true))
        {
            state.battles.countdown = state.battles.countdown.saturating_sub(set.frequency);
            if state.battles.countdown <= 0 {
                self.encounter(number);
            }
        }
    }

    pub fn random_formation(&mut self, set: i32) -> i32 {
        let set = self.game.formation_sets.at(set.saturating_sub(1));
        set.and_then(|set| self.state.session.random.pick(&set.formations)).unwrap_or(-1)
    }

    /// Starts a random battle from a formation set, or the script that stands in for one. Gives whether there was either.
    pub fn encounter(&mut self, set: i32) -> bool {
        self.state.draw_battle_countdown();
        let formation = self.random_formation(set);
        let has_script = self.state.field(TriggerKind::InsteadOfBattle) > 0;
        if has_script {
            self.trigger_field(TriggerKind::InsteadOfBattle, &[formation, set], Cause::Input);
        } else if formation >= 0 {
            self.fight(formation, FadeIn { delay: 1, optional: false });
        }
        has_script || formation >= 0
    }

    /// The whole battle passes within one tick of the map. Scripts that its timers trigger stay queued until it is over.
    pub fn fight(&mut self, formation: i32, fade_in: FadeIn) {
        let recorded = self.state.session.battle_plan;
        let Plan { mut outcome, ticks } = recorded.unwrap_or(Plan::DEFAULT);
        for other in [Outcome::Won, Outcome::Lost, Outcome::Fled] {
            self.offer(other, outcome == other, || Nudge::Battle(other));
        }
        for _ in 0..ticks {
            self.state.pass_time(TICK_MILLISECONDS);
            self.run_timers(Context::Battle);
            if self.state.timers.iter().any(Timer::ends_battle) {
                outcome = Outcome::Fled;
                break;
            }
        }
        self.state.schedule.fuel -= i64::from(ticks) * self.state.timers.len() as i64;
        let event = if recorded.is_some() {
            self.trace.effect("battle")
        } else {
            self.trace.assume("battle")
        };
        event.with("formation", formation).with("outcome", outcome.name());
        let won = outcome == Outcome::Won;
        (self.state.battles.won, self.state.battles.last_formation) = (won, Some(formation));
        let formation = self.game.formations.at(formation);
        if outcome == Outcome::Lost {
            let party = self.state.party_mut();
            (0..ACTIVE_SLOTS).for_each(|slot| {
                party.hero_mut(slot).into_iter().for_each(|hero| hero.current[0] = 0)
            });
            self.trace.set("party.alive", false);
            self.state.requests.death = formation.is_none_or(|formation| !formation.survivable);
        }
        self.set_tag(formation.map_or(0, |formation| formation.victory_tag), won);
        self.party_changed();
        // The map comes back without its autorun script, and with its NPCs as they were.
        self.state.change_map(self.game, self.state.map.number, part::ALL_TILE);
        self.trigger_field(TriggerKind::AfterBattle, &[won.into()], Cause::Plain);
        self.state.draw_battle_countdown();
        self.state.fade_in = Some(fade_in);
    }

    /// Only harm from a tile or an attack can end the game. A script that sets every HP to 0 does not.
    pub fn check_for_death(&mut self) {
        self.state.requests.death_check = true;
        if self.state.party.is_dead() {
            self.trace.set("party.alive", false);
        }
    }
}
