//! Why a trigger fired, and why it did not. Nothing here changes the game.

use super::super::events::{ANY, Event, TIMER_EXPIRED, Test};
use super::super::program::{Persistence, SECOND, TriggerType};
use super::{Offer, Trigger, Turn};
use crate::Kind;

/// How near a miss is when every event held, by what stopped it.
const LOST_ITS_TURN: u8 = 100;
const TAG_CANNOT_FIRE: u8 = 95;
const SWITCHED_OFF: u8 = 90;
const DESTROYED: u8 = 85;
/// The most for a trigger with a failing event; half of it if it is also off.
const SOME_EVENTS_HELD: usize = 80;

impl Turn<'_> {
    /// Emits the `fire` event, and then what was assumed to get there.
    pub(super) fn announce(&mut self, index: usize, offer: Option<&Offer>) {
        let definition = &self.program.triggers[self.game.triggers[index].definition];
        let events = if offer.is_some() { &definition.events[..] } else { &[] };
        if self.trace.explaining() {
            self.fire_with_causes(definition, events, offer);
        } else {
            self.trace.fire(&definition.id);
        }
        for event in events {
            if !event.is_known() {
                self.trace.assume("event_passes").with("id", event.id);
            } else if matches!(event.test, Test::Local(_) | Test::Global(_))
                && event.variable().is_none()
            {
                self.trace.assume("variable_is_clear").with("number", event.number);
            }
        }
    }

    #[cold]
    fn fire_with_causes(
        &mut self,
        definition: &TriggerType,
        events: &[Event],
        offer: Option<&Offer>,
    ) {
        let (program, game, acting) = (self.program, &*self.game, self.acting());
        let mut fire = self.trace.fire(&definition.id);
        let mut actors = vec![acting];
        for event in events {
            let house = program.house_of(definition, event).filter(|_| event.is_about_a_house());
            let changed = house.and_then(|house| game.houses[house].changed);
            fire = match (event.test, event.variable(), changed) {
                (_, Some((variable, _)), _) => fire.because(Kind::Set, variable.subject()),
                (Test::TimerExpired, ..) => fire.because(Kind::Set, "timer"),
                (Test::LightAtMost | Test::LightAtLeast, ..) => fire.because(Kind::Set, "light"),
                (Test::OfferOfTeam, ..) => {
                    fire.because_of_input().because(Kind::Effect, "team_step")
                }
                (.., Some((frame, None))) if frame + SECOND >= game.frame => {
                    fire.because_of_input()
                }
                (.., Some((_, by))) => {
                    actors.push(by);
                    fire
                }
                _ if offer.is_some_and(|offer| {
                    event.is_momentary() && offer.event == event.id && acting.is_none()
                }) =>
                {
                    fire.because_of_input()
                }
                _ => fire,
            };
        }
        for trigger in actors.into_iter().flatten() {
            fire = fire.because(Kind::Fire, &program.triggers[trigger].id);
        }
        if self.is_scripted {
            fire = fire.because(Kind::Effect, "team_step");
        }
        fire.because(Kind::Set, &definition.switch).note(|| match offer {
            None => "forced".to_owned(),
            Some(_) if events.is_empty() => "it has no events".to_owned(),
            Some(_) => program.conditions(definition),
        });
    }

    /// Wakes the watched triggers that are in a list, and reports on the others.
    pub(super) fn watch_sleepers(&mut self) {
        let program = self.program;
        for (definition, trigger) in program.triggers.iter().enumerate() {
            if !self.trace.watches(&trigger.id) {
                continue;
            }
            let instances: Vec<_> = self.game.instances(definition).collect();
            if instances.is_empty() {
                self.trace.miss(&trigger.id, 0, || program.why_no_instance(trigger));
            }
            for index in instances {
                let tag = &self.game.tags[self.game.triggers[index].tag];
                if tag.is_dead || !tag.is_listed() {
                    self.miss(index, &Offer::of(ANY));
                } else {
                    self.game.wake(self.game.triggers[index].tag);
                }
            }
        }
    }

    fn failing(&self, trigger: &Trigger, offer: &Offer) -> Vec<Event> {
        let events = self.program.triggers[trigger.definition].events.iter().enumerate();
        let fails = |&(position, event): &(usize, &Event)| {
            !trigger.is_marked(position) && !self.game.passes(self.program, trigger, event, offer)
        };
        events.filter(fails).map(|(_, event)| *event).collect()
    }

    fn is_watched(&self, index: usize) -> bool {
        self.trace.watching()
            && self.trace.watches(&self.program.triggers[self.game.triggers[index].definition].id)
    }

    /// Reports a trigger that did not fire on an offer.
    #[inline]
    pub(super) fn miss(&mut self, index: usize, offer: &Offer) {
        if self.is_watched(index) {
            self.report(index, offer);
        }
    }

    fn report(&mut self, index: usize, offer: &Offer) {
        let (program, game) = (self.program, &*self.game);
        let trigger = &game.triggers[index];
        let definition = &program.triggers[trigger.definition];
        let failing = self.failing(trigger, offer);
        let (total, held) = (definition.events.len(), definition.events.len() - failing.len());
        // An offer of the right kind for the wrong house or place is nearer than no offer.
        let nearly = usize::from(
            failing.iter().any(|event| event.is_momentary() && event.id == offer.event),
        );
        let is_timer_hidden =
            game.timer.expired_on == Some(game.frame) && !game.timer.is_expired(game.frame);
        let nearly = nearly + usize::from(is_timer_hidden && definition.waits_on(TIMER_EXPIRED));
        // The timer expires on one frame, which makes that the frame to talk about.
        let is_expiry = game.timer.is_expired(game.frame) && definition.waits_on(TIMER_EXPIRED);
        let share =
            (2 * held + nearly + usize::from(is_expiry) + 1) * SOME_EVENTS_HELD / (2 * total + 2);
        // Of two moments in one wait, the later is the nearer.
        let frames_left = |event: &Event| match event.test {
            Test::Countdown => Some(trigger.due - game.frame),
            Test::ScenarioTime => Some(i64::from(event.number) * SECOND - game.frame),
            _ => None,
        };
        let step = (SOME_EVENTS_HELD / (2 * total + 2)) as i64;
        let waited = |left: i64| step * game.frame / game.frame.saturating_add(left.max(1));
        let share = share + failing.iter().filter_map(frames_left).max().map_or(0, waited) as usize;
        let is_spent = trigger.is_doomed && trigger.stopped_by == Some(trigger.definition);
        let closeness = match (failing.is_empty(), trigger.is_doomed, trigger.is_enabled) {
            _ if is_spent => 1,
            (true, true, _) => DESTROYED,
            (true, false, false) => SWITCHED_OFF,
            (true, false, true) => TAG_CANNOT_FIRE,
            (false, false, true) => share as u8,
            (false, ..) => (share / 2) as u8,
        };
        self.trace.miss(&definition.id, closeness, || {
            let obstacle = game.obstacle(program, trigger, failing.is_empty());
            let failures = failing.iter().map(|event| game.failure(program, trigger, event, offer));
            let reasons: Vec<_> =
                obstacle.into_iter().chain(failures.filter(|_| !is_spent)).collect();
            if reasons.is_empty() {
                return "its tag is in no list, and nothing had happened to what holds it".into();
            }
            reasons.join("; ")
        });
    }

    /// The triggers of a tag that would fire on this offer.
    fn ready_in(&self, tag: usize, offer: &Offer) -> Vec<usize> {
        let is_ready = |&index: &usize| {
            let trigger = &self.game.triggers[index];
            trigger.is_armed()
                && self.game.tags[tag].can_fire(self.program)
                && self.failing(trigger, offer).is_empty()
        };
        self.game.tags[tag].triggers.clone().filter(is_ready).collect()
    }

    pub(super) fn miss_by_skip(&mut self, skipped: usize, visited: usize, offer: &Offer) {
        let (program, frame) = (self.program, self.game.frame);
        let is_expiry = self.game.timer.is_expired(frame);
        if !self.trace.watching() && !is_expiry {
            return;
        }
        let ready = self.ready_in(skipped, offer);
        let before = &self.game.tags[visited];
        let chain = &self.game.triggers[before.triggers.clone()];
        let culprit = chain.iter().find(|trigger| trigger.fired_on == Some(frame));
        self.game.displaced.retain(|(on, _)| *on == frame);
        for index in ready {
            let definition = self.game.triggers[index].definition;
            let trigger = &program.triggers[definition];
            if let Some(culprit) = culprit.filter(|_| trigger.waits_on(TIMER_EXPIRED)) {
                self.game.displaced.push((frame, [culprit.definition, definition]));
            }
            self.trace.miss(&trigger.id, LOST_ITS_TURN, || {
                let tag = &program.tags[before.definition];
                let what = if before.is_dead { "fired and died" } else { "killed an earlier tag" };
                let loss = match trigger.waits_on(TIMER_EXPIRED) {
                    true => "the one frame that the timer expired",
                    false => "this frame",
                };
                format!(
                    "its tag was skipped on {loss}, because the tag before it, {tag} ({}), {what}",
                    tag.id
                )
            });
        }
    }

    /// Reports the triggers that became ready for the timer's expiry only after their turn.
    pub(super) fn miss_by_early_turn(&mut self) {
        for tag in self.game.lists.tags(self.program.layout.general()) {
            for index in self.ready_in(tag, &Offer::of(ANY)) {
                let trigger = &self.game.triggers[index];
                let definition = &self.program.triggers[trigger.definition];
                let fires_again = self.program.tags[self.game.tags[tag].definition].persistence
                    == Persistence::Persistent;
                if definition.waits_on(TIMER_EXPIRED)
                    && !(fires_again && trigger.fired_on == Some(self.game.frame))
                {
                    self.trace.miss(&definition.id, LOST_ITS_TURN - 1, || {
                        "on the one frame that the timer expired, it was disabled or not yet ready \
                         at its tag's turn; a tag later in the list made it ready, too late"
                            .into()
                    });
                }
            }
        }
    }

    pub(super) fn miss_by_force(&mut self, index: usize) {
        let (program, forcer) = (self.program, self.acting());
        let id = &program.triggers[self.game.triggers[index].definition].id;
        self.trace.miss(id, SWITCHED_OFF, || {
            let by = forcer.map(|by| format!(" by {}", program.triggers[by])).unwrap_or_default();
            format!("it was forced{by}, but was disabled")
        });
    }
}
