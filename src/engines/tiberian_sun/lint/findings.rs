//! Each fault in an author's words, with what to do about it.

use super::super::actions::Op;
use super::super::events::{CELL, Event, NEAR_WAYPOINT, NONE, OBJECT, TIMER_EXPIRED, Test};
use super::super::links::Links;
use super::super::program::{Program, TriggerType, Variable};
use super::expiry::{How, Missed};
use super::reach::{Fact, Obstacle, Reach};
use crate::Finding;

/// A finding's rule, line, message and fix.
type Draft = (&'static str, u32, String, String);

pub(super) struct Reporter<'a> {
    pub program: &'a Program,
    pub links: &'a Links,
    /// Whether each trigger type might fire at some difficulty.
    pub fires: &'a [bool],
}

impl Reporter<'_> {
    fn finding(&self, index: usize, (rule, line, message, fix): Draft) -> Finding {
        let subject = self.program.triggers[index].id.clone();
        Finding {
            rule,
            subject,
            message,
            fix,
            location: Some(self.program.at(line)),
            dead: !self.fires[index],
        }
    }

    /// Says why a trigger can fire at no difficulty.
    pub fn dead(&self, index: usize, levels: &[Reach<'_>; 3]) -> Finding {
        let trigger = &self.program.triggers[index];
        let draft =
            |rule, message: String, fix: &str| (rule, trigger.line, message, fix.to_owned());
        // Normal difficulty comes first, as the one that an author is likeliest to have in mind.
        let mut obstacles = [1, 0, 2].into_iter().flat_map(|level| {
            trigger
                .tags
                .iter()
                .filter_map(move |&tag| Some((tag, levels[level].obstacle(index, tag)?)))
        });
        let obstacle =
            obstacles.find(|(_, obstacle)| !matches!(obstacle, Obstacle::OffAtThisDifficulty));
        self.finding(
            index,
            match obstacle {
                _ if trigger.owner.is_none() => draft(
                    "owner-not-in-play",
                    self.program.why_no_instance(trigger),
                    "give it an owner that is in play",
                ),
                _ if trigger.tags.is_empty() => draft(
                    "no-tag",
                    "it is in no tag, and in no tag's chain".into(),
                    "give it a tag, or delete it",
                ),
                Some((tag, obstacle)) => self.obstacle(index, tag, obstacle),
                None => draft(
                    "off-at-every-difficulty",
                    "its easy, normal and hard fields are all 0".into(),
                    "switch it on at some difficulty, or delete it",
                ),
            },
        )
    }

    fn obstacle(&self, index: usize, tag: usize, obstacle: Obstacle) -> Draft {
        let (program, trigger) = (self.program, &self.program.triggers[index]);
        let tag = &program.tags[tag];
        let says = |event: Event| program.condition(trigger, &event);
        let of_tag = |rule, message: String, fix: &str| (rule, tag.line, message, fix.to_owned());
        let of_events =
            |rule, message: String, fix: &str| (rule, trigger.events_line, message, fix.to_owned());
        match obstacle {
            Obstacle::Lacks(fact, event) => self.lack(index, fact, event),
            Obstacle::SemiOnNothing => of_tag(
                "semi-persistent-on-nothing",
                format!(
                    "its tag {tag} is semi-persistent, which fires only at one attachment, and is on no object, cell or team"
                ),
                "make the tag volatile (0) or persistent (2), or place it",
            ),
            Obstacle::InvalidPersistence => of_tag(
                "bad-persistence",
                format!("its tag {tag} has a persistence that the game does not know"),
                "use 0 (volatile), 1 (semi-persistent) or 2 (persistent)",
            ),
            Obstacle::Unplaced => of_tag(
                "tag-not-placed",
                format!(
                    "{}, so the game never creates it, and it cannot even be forced",
                    program.why_no_instance(trigger)
                ),
                "place the tag, or give the trigger an event such as a long elapsed time",
            ),
            Obstacle::NoHolder(event) => {
                let holder = match (event.has(CELL), event.has(OBJECT)) {
                    _ if event.id == NEAR_WAYPOINT => "unit or team",
                    (true, true) => "cell, object or team",
                    (true, false) => "cell",
                    (false, _) => "object or team",
                };
                let message = format!(
                    "it waits for \"{}\", and its tag {tag} is on no {holder}",
                    says(event)
                );
                of_tag(
                    "tag-not-placed",
                    message,
                    &format!("attach the tag to a {holder}").replace("a object", "an object"),
                )
            }
            Obstacle::NeverOffered(event) if event.id == NONE => {
                let message = self.only_by(
                    "it has event 0, so only forcing fires it",
                    "forces it",
                    &self.links.forcers[index],
                    &[],
                );
                of_events(
                    "never-forced",
                    message,
                    "force it from another trigger, or give it an event",
                )
            }
            Obstacle::NeverOffered(event) => {
                let message =
                    format!("it waits for \"{}\", which the game never offers", says(event));
                of_events("event-never-offered", message, "use another event")
            }
            Obstacle::NoSuchThing(event) => {
                let what = match event.test {
                    Test::OfferNearWaypoint => "the map does not place that waypoint",
                    Test::OfferOfTeam => "the map does not define that team",
                    Test::Local(_) | Test::Global(_) => "variables run from 0 to 49",
                    _ => "that house is not in play",
                };
                of_events(
                    "dangling-reference",
                    format!("it waits for \"{}\", and {what}", says(event)),
                    "correct the event's parameter",
                )
            }
            Obstacle::NeverTogether(one, other) => {
                let message = format!(
                    "\"{}\" and \"{}\" never hold on the same offer",
                    says(one),
                    says(other)
                );
                match one.id {
                    TIMER_EXPIRED => of_events(
                        "expiry-never-coincides",
                        message,
                        "have another trigger set a local on the other event, and wait on that local",
                    ),
                    _ if one.variable().is_some() => {
                        of_events("events-never-coincide", message, "remove one of them")
                    }
                    _ => of_events(
                        "events-never-coincide",
                        message,
                        "events are joined by AND: give each a trigger of its own, linked under one tag",
                    ),
                }
            }
            Obstacle::OffAtThisDifficulty | Obstacle::Excluded => {
                self.lack(index, Fact::TimerRuns, None)
            }
        }
    }

    fn lack(&self, index: usize, fact: Fact, event: Option<Event>) -> Draft {
        let (program, links, trigger) = (self.program, self.links, &self.program.triggers[index]);
        let waits =
            event.map(|event| format!("it waits for \"{}\"", event.name())).unwrap_or_default();
        let (rule, message, fix) = match fact {
            Fact::Enabled(_) | Fact::Forced(_) => {
                let message =
                    self.only_by("it starts disabled", "enables it", &links.enablers[index], &[]);
                return (
                    "never-enabled",
                    trigger.line,
                    message,
                    "enable it from a trigger that fires, or delete it".into(),
                );
            }
            Fact::Value(variable, value) => self.unwritten(variable, value),
            Fact::TimerRuns | Fact::Expiry(_) => (
                "timer-never-started",
                self.only_by(
                    "it waits for the mission timer to expire",
                    "starts the timer",
                    &links.timer_starters,
                    &[],
                ),
                "start the timer with action 27, or inherit one with TimerInherit=yes",
            ),
            Fact::TeamLives(team) => {
                let start = format!("it waits for team {} to leave the map", program.teams[team]);
                (
                    "team-never-created",
                    self.only_by(&start, "creates that team", &links.raisers[team], &[]),
                    "create the team",
                )
            }
            Fact::OnTeam(tag) => {
                let teams = &program.tags[tag].teams;
                let raisers: Vec<_> =
                    teams.iter().flat_map(|&team| links.raisers[team].clone()).collect();
                let start =
                    format!("its tag {} needs team {}", program.tags[tag], program.teams[teams[0]]);
                (
                    "team-never-created",
                    self.only_by(&start, "creates that team", &raisers, &[]),
                    "create the team, or place the tag",
                )
            }
            Fact::Light(_) => (
                "light-never-reached",
                format!(
                    "{waits} {}, and no trigger that can fire takes it there",
                    event.map_or(0, |event| event.number)
                ),
                "set the ambient light with action 73, or change the level",
            ),
        };
        (rule, trigger.events_line, message, fix.into())
    }

    fn unwritten(&self, variable: Variable, value: bool) -> (&'static str, String, &'static str) {
        let writers = self.links.writers(variable, value);
        let (rule, state, verb, fix) = match value {
            true => (
                "local-never-set",
                "set",
                "sets it",
                "set it with action 56 or a team script, or wait on another local",
            ),
            false => (
                "local-never-cleared",
                "clear",
                "clears it",
                "clear it with action 57, or let it start clear",
            ),
        };
        let start = format!("it waits for {} to be {state}", self.program.variable(variable));
        let teams: Vec<_> = writers.steps.iter().map(|&(team, _)| team).collect();
        (rule, self.only_by(&start, verb, &writers.triggers, &teams), fix)
    }

    /// Completes a message with who would have to act, and why they never do.
    fn only_by(&self, start: &str, verb: &str, triggers: &[usize], teams: &[usize]) -> String {
        let others = match triggers.len() + teams.len() {
            0 | 1 => String::new(),
            count => format!(", like the {} more that would", count - 1),
        };
        let reason = match (triggers.first(), teams.first()) {
            (None, None) => return format!("{start}, and nothing {verb}"),
            (Some(&by), _) if self.fires[by] => {
                format!("{} {verb} only at other difficulties", self.program.triggers[by])
            }
            (Some(&by), _) => format!("{} {verb}, but can never fire", self.program.triggers[by]),
            (None, Some(&team)) => {
                format!("team {} {verb}, but is never created", self.program.teams[team])
            }
        };
        format!("{start}; {reason}{others}")
    }

    pub fn missed(&self, missed: &Missed) -> Finding {
        let (program, trigger) = (self.program, &self.program.triggers[missed.trigger]);
        self.finding(missed.trigger, match missed.how {
            How::Skipped { by } => (
                "expiry-lost-behind-dying-tag",
                program.tags[missed.tag].line,
                format!(
                    "when the timer expires, the tag before its own, {} ({}), fires and dies, so the game skips this one and it misses that expiry for good",
                    program.tags[by], program.tags[by].id
                ),
                "make the tag before it persistent, or link both triggers under one tag".into(),
            ),
            How::TooLate(fact) => too_late(program, trigger, fact),
            How::Outlasts(event, latest) => (
                "expiry-never-coincides",
                trigger.events_line,
                format!(
                    "it also waits for \"{}\", but the timer expires about {} s into the mission, and then stops",
                    program.condition(trigger, &event),
                    latest - 1
                ),
                "to act some time after the expiry, enable this trigger from one that waits on event 14".into(),
            ),
        })
    }

    pub fn allow_win(&self, tag: usize) -> Finding {
        let tag = &self.program.tags[tag];
        let allows = |&index: &usize| self.program.triggers[index].does(Op::AllowWin);
        let index = tag.chain.iter().copied().find(allows).unwrap_or(tag.chain[0]);
        let message = format!(
            "its Allow Win holds up the player's victory until its tag {tag} is destroyed, and nothing destroys it; firing does not"
        );
        let fix = "remove the Allow Win, or destroy the tag with action 70".into();
        let line = self.program.triggers[index].actions_line;
        Finding {
            dead: false,
            ..self.finding(index, ("allow-win-never-lifts", line, message, fix))
        }
    }
}

fn too_late(program: &Program, trigger: &TriggerType, fact: Fact) -> Draft {
    let (rule, line, what) = match fact {
        Fact::Enabled(_) => ("disabled-at-expiry", trigger.line, "it is enabled".to_owned()),
        Fact::Value(variable, _) => (
            "expiry-never-coincides",
            trigger.events_line,
            format!("{} changes", program.variable(variable)),
        ),
        _ => {
            ("expiry-never-coincides", trigger.events_line, "its other events can hold".to_owned())
        }
    };
    let message = format!("{what} only after its turn on the one frame that the timer expires");
    (
        rule,
        line,
        message,
        "remove event 14 from it, or move its tag after the one that it depends on".into(),
    )
}
