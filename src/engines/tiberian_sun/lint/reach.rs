//! Which triggers might ever fire: a least fixed point over what each needs and gives.
//!
//! Order and timing are ignored, and the world is taken to do anything that it can, so a trigger
//! that this leaves out can never fire.

use std::collections::{BTreeMap, BTreeSet};

use super::super::actions::{Op, Target, TimerEdit};
use super::super::events::{
    ANY_CRATE, CELL, Event, MARKS, NEAR_WAYPOINT, OBJECT, REMEMBERS, TIMER_EXPIRED, Test,
};
use super::super::program::{Kind, Persistence, Program, TriggerType, Variable};
use super::super::scripts::Order;

/// Something that can come about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in super::super) enum Fact {
    Enabled(usize),
    Forced(usize),
    Value(Variable, bool),
    TimerRuns,
    /// The timer expires while this tag is still to be offered the event.
    Expiry(usize),
    TeamLives(usize),
    /// A team's members hold this tag.
    OnTeam(usize),
    /// The light passes this trigger's test of it.
    Light(usize),
}

/// Why a trigger cannot fire under one of its tags.
#[derive(Clone, Copy)]
pub(super) enum Obstacle {
    /// The fact, and the event that needs it, if one does.
    Lacks(Fact, Option<Event>),
    OffAtThisDifficulty,
    Unplaced,
    SemiOnNothing,
    InvalidPersistence,
    NeverOffered(Event),
    NoHolder(Event),
    NoSuchThing(Event),
    NeverTogether(Event, Event),
    /// The tag was shown to miss the timer's expiry.
    Excluded,
}

pub(in super::super) struct Reach<'a> {
    program: &'a Program,
    difficulty: Option<usize>,
    /// Tags whose triggers never see event 14.
    excluded: &'a BTreeSet<usize>,
    pub fires: Vec<bool>,
    facts: BTreeSet<Fact>,
    waiting: BTreeMap<Fact, Vec<usize>>,
    to_check: Vec<usize>,
}

impl<'a> Reach<'a> {
    /// What can happen before the timer first expires. With no difficulty, the flags are ignored.
    pub fn before_expiry(
        program: &'a Program,
        difficulty: Option<usize>,
        excluded: &'a BTreeSet<usize>,
    ) -> Self {
        let mut reach = Self {
            program,
            difficulty,
            excluded,
            fires: vec![false; program.triggers.len()],
            facts: BTreeSet::new(),
            waiting: BTreeMap::new(),
            to_check: (0..program.triggers.len()).collect(),
        };
        for variable in Variable::all() {
            let at_start = program.variables_at_start & variable.bit() != 0;
            reach.gain(Fact::Value(variable, at_start));
            // An earlier mission may have set any global.
            if variable.is_global() || program.is_overlay {
                reach.gain(Fact::Value(variable, !at_start));
            }
        }
        if program.rules.inherits_timer {
            reach.gain(Fact::TimerRuns);
        }
        reach.light_reaches(program.rules.light);
        for team in (0..program.teams.len()).filter(|&team| program.teams[team].is_raised_by_ai) {
            reach.raise(team);
        }
        reach.settle();
        reach
    }

    /// What can happen at any time.
    pub fn of(
        program: &'a Program,
        difficulty: Option<usize>,
        excluded: &'a BTreeSet<usize>,
    ) -> Self {
        let mut reach = Self::before_expiry(program, difficulty, excluded);
        (0..program.tags.len()).for_each(|tag| reach.offer_expiry(tag));
        reach
    }

    pub fn offer_expiry(&mut self, tag: usize) {
        self.gain(Fact::Expiry(tag));
        self.settle();
    }

    pub fn has(&self, fact: Fact) -> bool {
        self.facts.contains(&fact)
    }

    fn gain(&mut self, fact: Fact) {
        self.to_check.extend(self.waiting.remove(&fact).unwrap_or_default());
        self.facts.insert(fact);
    }

    fn settle(&mut self) {
        while let Some(index) = self.to_check.pop() {
            if !self.fires[index] && self.check(index) {
                self.fires[index] = true;
                self.run(&self.program.triggers[index]);
            }
        }
    }

    /// Whether a trigger can fire. If not, it waits on each fact that might change that.
    fn check(&mut self, index: usize) -> bool {
        let mut wanted = vec![Fact::Forced(index)];
        for &tag in &self.program.triggers[index].tags {
            match self.obstacle(index, tag) {
                None => return true,
                Some(Obstacle::Lacks(fact, _)) => wanted.push(fact),
                Some(_) => {}
            }
        }
        for fact in wanted.into_iter().filter(|fact| !self.facts.contains(fact)) {
            self.waiting.entry(fact).or_default().push(index);
        }
        false
    }

    fn run(&mut self, trigger: &TriggerType) {
        for action in &trigger.actions {
            match (action.op, &action.target) {
                _ if let Some((variable, value)) = action.writes() => {
                    self.gain(Fact::Value(variable, value))
                }
                _ if let Some(team) = action.raises() => self.raise(team),
                (Op::Enable, &Target::Trigger(target)) => self.gain(Fact::Enabled(target)),
                (Op::Force, &Target::Trigger(target)) => self.gain(Fact::Forced(target)),
                (Op::Timer(edit), _) if edit != TimerEdit::Stop => self.gain(Fact::TimerRuns),
                (Op::LightTarget, _) => self.light_reaches(action.number),
                (Op::StormStart, _) => self.light_reaches(self.program.rules.storm_light),
                _ => {}
            }
        }
    }

    fn raise(&mut self, first: usize) {
        let teams = &self.program.teams;
        let mut raised = vec![first];
        while let Some(index) = raised.pop() {
            let team = &teams[index];
            if team.house.is_none() || self.has(Fact::TeamLives(index)) {
                continue;
            }
            self.gain(Fact::TeamLives(index));
            if let Some(tag) = team.tag {
                self.gain(Fact::OnTeam(tag));
            }
            for (_, step) in team.reachable_steps() {
                match (step.order, step.team) {
                    _ if let Some((variable, value)) = step.writes() => {
                        self.gain(Fact::Value(variable, value))
                    }
                    (Order::StormStart, _) => self.light_reaches(self.program.rules.storm_light),
                    (Order::ChangeTeam, Some(next)) => {
                        raised.extend((next < teams.len()).then_some(next))
                    }
                    // Without the AI files, it could be any team that would take these members.
                    (Order::ChangeTeam, None) => raised.extend((0..teams.len()).filter(|&other| {
                        teams[other]
                            .members
                            .first()
                            .is_some_and(|wanted| team.members.contains(wanted))
                    })),
                    _ => {}
                }
            }
        }
    }

    fn light_reaches(&mut self, level: i32) {
        for &index in &self.program.layout.light_watchers {
            let passes = |event: &Event| match event.test {
                Test::LightAtMost => level <= event.number,
                Test::LightAtLeast => level >= event.number,
                _ => false,
            };
            if self.program.triggers[index].events.iter().any(passes) {
                self.gain(Fact::Light(index));
            }
        }
    }

    /// The first thing that stops a trigger under a tag, the map's own faults first.
    pub(super) fn obstacle(&self, index: usize, tag: usize) -> Option<Obstacle> {
        let (program, trigger) = (self.program, &self.program.triggers[index]);
        let tag_type = &program.tags[tag];
        let lacks = |fact| (!self.has(fact)).then_some(Obstacle::Lacks(fact, None));
        if self.difficulty.is_some_and(|level| !trigger.difficulties[level]) {
            return Some(Obstacle::OffAtThisDifficulty);
        }

        let existence = || match (tag_type.shared, tag_type.teams.is_empty()) {
            (None, true) if !program.is_overlay => Some(Obstacle::Unplaced),
            (None, false) => lacks(Fact::OnTeam(tag)),
            _ => None,
        };
        let switch = || lacks(Fact::Enabled(index)).filter(|_| !trigger.starts_enabled);
        if self.has(Fact::Forced(index)) {
            return existence().or_else(switch);
        }
        let needs = || trigger.events.iter().find_map(|&event| self.event_lacks(index, tag, event));
        fault(program, trigger, tag).or_else(existence).or_else(switch).or_else(needs)
    }

    fn event_lacks(&self, index: usize, tag: usize, event: Event) -> Option<Obstacle> {
        let lacks = |fact| (!self.has(fact)).then_some(Obstacle::Lacks(fact, Some(event)));
        match (event.test, event.variable()) {
            (_, Some((variable, value))) => lacks(Fact::Value(variable, value)),
            (Test::TimerExpired, _) if self.excluded.contains(&tag) => Some(Obstacle::Excluded),
            (Test::TimerExpired, _) => lacks(Fact::TimerRuns).or_else(|| lacks(Fact::Expiry(tag))),
            (Test::LightAtMost | Test::LightAtLeast, _) => lacks(Fact::Light(index)),
            (Test::OfferOfTeam, _) => lacks(Fact::TeamLives(event.team?)),
            _ if needs_holder(self.program, tag, event) => lacks(Fact::OnTeam(tag)),
            _ => None,
        }
    }
}

/// Whether an event is offered only to objects and cells, and the map places the tag on none that
/// could be offered it.
fn needs_holder(program: &Program, tag: usize, event: Event) -> bool {
    let tag = &program.tags[tag];
    let can_be_offered = |&object: &usize| {
        event.id != NEAR_WAYPOINT
            || program.types[program.objects[object].object_type].kind != Kind::Building
    };
    let is_held = event.has(CELL) && !tag.cells.is_empty()
        || event.has(OBJECT) && tag.objects.iter().any(can_be_offered);
    event.has(CELL | OBJECT) && !is_held && !program.is_overlay
}

/// What stops a trigger's own events from firing it, whatever else the mission does.
fn fault(program: &Program, trigger: &TriggerType, tag: usize) -> Option<Obstacle> {
    let tag_type = &program.tags[tag];

    match tag_type.persistence {
        Persistence::Invalid => return Some(Obstacle::InvalidPersistence),
        Persistence::Semi if !tag_type.is_placed() && !program.is_overlay => {
            return Some(Obstacle::SemiOnNothing);
        }
        _ => {}
    }
    let of_event = |&event: &Event| {
        let has_team = event.has(OBJECT) && !tag_type.teams.is_empty();
        let is_absent = match event.test {
            Test::Never => return Some(Obstacle::NeverOffered(event)),
            _ if needs_holder(program, tag, event) && !has_team => {
                return Some(Obstacle::NoHolder(event));
            }
            Test::OfferOfHouse if event.number == -1 => false,
            Test::OfferOfHouse | Test::OfferByHouse => {
                program.houses.numbered(event.number).is_none()
            }
            Test::OfferNearWaypoint => !program.waypoints.contains_key(&event.number),
            Test::OfferOfTeam => event.team.is_none(),
            Test::Local(true) | Test::Global(true) => event.variable().is_none(),
            _ => false,
        };
        (is_absent && !program.is_overlay).then_some(Obstacle::NoSuchThing(event))
    };
    trigger.events.iter().find_map(of_event).or_else(|| conflict(trigger, tag_type.persistence))
}

/// The momentary events that a trigger cannot mark off, and so needs all in one offer.
pub(in super::super) fn unmarkable(trigger: &TriggerType, persistence: Persistence) -> Vec<Event> {
    let mut remembers = persistence == Persistence::Persistent;
    let mut events = trigger.events.clone();
    events.reverse();
    events.retain(|event| {
        remembers |= event.has(REMEMBERS);
        event.is_momentary() && !(remembers && event.has(MARKS))
    });
    events
}

/// Two events that cannot pass on one offer.
fn conflict(trigger: &TriggerType, persistence: Persistence) -> Option<Obstacle> {
    let mut wanted = BTreeMap::new();
    for &event in &trigger.events {
        if let Some((variable, value)) = event.variable()
            && let Some((_, other)) =
                wanted.insert(variable, (value, event)).filter(|other| other.0 != value)
        {
            return Some(Obstacle::NeverTogether(other, event));
        }
    }
    let moments = unmarkable(trigger, persistence);
    let first = *moments.first()?;
    let differs = |other: &&Event| {
        other.id != first.id
            || first.names_house()
                && other.number != first.number
                && other.number.min(first.number) >= 0
    };
    // The timer is stopped before any object has its turn.
    let expiry =
        trigger.events.iter().find(|event| event.id == TIMER_EXPIRED && first.id != ANY_CRATE);
    moments.iter().find(differs).or(expiry).map(|&other| Obstacle::NeverTogether(other, first))
}
