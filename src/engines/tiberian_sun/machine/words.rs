//! The state of a trigger and of its events, in an author's words.

use super::super::events::{Event, TIMER_EXPIRED, Test};
use super::super::program::{Persistence, Program, SECOND};
use super::{Game, Offer, Trigger};

const DIFFICULTIES: [&str; 3] = ["easy", "normal", "hard"];

fn seconds(frames: i64) -> String {
    format!("{} s", frames.saturating_add(SECOND - 1) / SECOND)
}

impl Game {
    /// What keeps a trigger from firing, apart from its events.
    pub(super) fn obstacle(
        &self,
        program: &Program,
        trigger: &Trigger,
        events_hold: bool,
    ) -> Option<String> {
        let (definition, tag) = (&program.triggers[trigger.definition], &self.tags[trigger.tag]);
        let (tag_type, stopper) = (&program.tags[tag.definition], trigger.stopped_by);
        let by = stopper.map(|by| format!(" by {}", program.triggers[by])).unwrap_or_default();
        let is_sibling = stopper.is_some_and(|by| tag_type.chain.contains(&by));
        Some(if trigger.is_doomed || tag.is_dead {
            match stopper {
                Some(_) if trigger.fired_on.is_some() && is_sibling => {
                    format!("it has fired already, and its tag {tag_type} is spent")
                }
                Some(by) if is_sibling && tag.is_dead => {
                    format!(
                        "its tag {tag_type} died when {}, in the same chain, fired",
                        program.triggers[by]
                    )
                }
                Some(_) => format!("it was destroyed{by}"),
                None => format!("its tag {tag_type} went with its team"),
            }
        } else if !self.allows(program, trigger.definition) {
            format!("it is switched off on {}", DIFFICULTIES[self.settings.difficulty])
        } else if !trigger.is_enabled {
            let since = if stopper.is_some() { by } else { " from the start".into() };
            if events_hold && definition.waits_on(TIMER_EXPIRED) {
                format!("it was disabled on the one frame that the timer expired (disabled{since})")
            } else if events_hold {
                format!("its events held, but it was disabled{since}")
            } else {
                format!("it was disabled{since}")
            }
        } else if tag_type.persistence == Persistence::Invalid {
            format!("its tag {tag_type} has a persistence other than 0, 1 or 2")
        } else if !tag.can_fire(program) && events_hold {
            let count = tag.attached;
            format!(
                "its tag {tag_type} is semi-persistent, so it needs exactly 1 attachment, and had {count}"
            )
        } else {
            return None;
        })
    }

    /// A failing event, with the values that make it fail.
    pub(super) fn failure(
        &self,
        program: &Program,
        trigger: &Trigger,
        event: &Event,
        offer: &Offer,
    ) -> String {
        let definition = &program.triggers[trigger.definition];
        let house = program.house_of(definition, event).map(|house| self.houses[house].clone());
        let house = house.unwrap_or_default();
        let name =
            |house: Option<usize>| house.map_or("nobody", |house| &program.houses.list[house].name);
        let now = match event.test {
            Test::Never | Test::Always => {
                "the game never offers this; only forcing fires it".into()
            }
            Test::OfferOfHouse if offer.event == event.id => {
                format!("it was {}", name(offer.house))
            }
            Test::OfferByHouse if offer.event == event.id => {
                format!("it was {}", name(offer.attacker))
            }
            Test::OfferNearWaypoint if offer.event == event.id => "it stopped too far away".into(),
            Test::Countdown => format!("{} to go", seconds(trigger.due - self.frame)),
            Test::ScenarioTime => format!("{} had passed", seconds(self.frame)),
            Test::TimerExpired => self.timer_state(program),
            Test::Global(wanted) | Test::Local(wanted) => {
                format!("it was {}", if wanted { "clear" } else { "set" })
            }
            Test::LightAtMost | Test::LightAtLeast => format!("the light was {}", self.light.level),
            Test::NoUnits => format!("units left: {}", house.units),
            Test::NoBuildings => format!("buildings left: {}", house.buildings),
            Test::NothingLeft => {
                format!("buildings left: {}, units left: {}", house.buildings, house.units)
            }
            Test::NoFactories if program.rules.has_rules_file => {
                format!("factories left: {}", house.factories)
            }
            Test::NoFactories => {
                format!("without `rules_ini=` any of its {} buildings may be one", house.factories)
            }
            Test::CreditsAtLeast | Test::CreditsAtMost => format!("it had {}", house.credits),
            Test::BuildingsLost => format!("it had lost {}", house.buildings_lost),
            Test::UnitsLost => format!("it had lost {}", house.units_lost),
            Test::BuildingExists if !program.rules.has_rules_file => {
                "without `rules_ini=` only buildings built by number count".into()
            }
            _ => "this had not happened".into(),
        };
        format!("it was waiting for: {} ({now})", program.condition(definition, event))
    }

    fn timer_state(&self, program: &Program) -> String {
        let (timer, left) = (&self.timer, self.timer.frames_left(self.frame));
        let by =
            timer.edited_by.map(|by| format!(" by {}", program.triggers[by])).unwrap_or_default();
        match (timer.is_running(), timer.expired_on) {
            (running, Some(frame))
                if frame == self.frame && (running || timer.edited_by.is_some()) =>
            {
                format!("it expired on this frame, but was changed{by} before this tag's turn")
            }
            (true, _) => format!("the timer had {} to go", seconds(left)),
            (false, _) if left > 0 => {
                format!("the timer was stopped{by} with {} to go", seconds(left))
            }
            (false, Some(frame)) => format!("the timer expired on frame {frame}, and stopped"),
            (false, None) => "the timer was not running".into(),
        }
    }
}
