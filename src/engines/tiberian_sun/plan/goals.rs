//! What a plan can aim at, and the moves that may bring each aim about.

use super::super::events::{ANY, ANY_CRATE, Event, Test};
use super::super::input::Input;
use super::super::lint::Analysis;
use super::super::lint::reach::unmarkable;
use super::super::machine::{Game, Offer, Stage};
use super::super::program::{Program, SECOND, Variable};
use super::inputs::{self, Ways};

/// Enough frames for a ready tag to fire, though those before it keep dying.
const SETTLE_FRAMES: i64 = 2 * SECOND;
/// The longest that a plan waits for one thing.
const WAIT_MAX: i64 = 6 * 60 * 60 * SECOND;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// A trigger type has fired more than so many times.
    Fired(usize, u32),
    /// A trigger type has an enabled instance.
    Enabled(usize),
    Value(Variable, bool),
    TimerRuns,
    /// A trigger instance's event, by its position, passes or is marked.
    Passes(usize, usize),
    /// More than so many teams of a type have been made, or one of them lives and has members.
    Team(usize, Option<usize>),
}

pub(super) enum Move {
    Pursue(Goal),
    Apply(Vec<Input>),
    /// Waits until the goal is met, for so many frames at most.
    Wait(i64),
}

/// A game as the planner looks at it.
pub(super) struct Situation<'a> {
    pub program: &'a Program,
    pub analysis: &'a Analysis,
    pub game: &'a Game,
}

impl Situation<'_> {
    pub fn is_met(&self, goal: Goal) -> bool {
        let game = self.game;
        match goal {
            Goal::Fired(trigger, times) => game.firings[trigger] > times,
            Goal::Enabled(trigger) => {
                self.living(trigger).any(|index| game.triggers[index].is_enabled)
            }
            Goal::Value(variable, value) => game.is_set(variable) == value,
            Goal::TimerRuns => game.timer.is_running(),
            Goal::Passes(index, position) => {
                let trigger = &game.triggers[index];
                let event = &self.program.triggers[trigger.definition].events[position];
                trigger.is_marked(position)
                    || game.passes(self.program, trigger, event, &Offer::of(ANY))
            }
            Goal::Team(team, Some(made)) => self.made(team) > made,
            Goal::Team(team, None) => {
                game.living_teams(team).any(|team| game.teams[team].stage == Stage::Filled)
            }
        }
    }

    fn made(&self, team: usize) -> usize {
        self.game.teams.iter().filter(|made| made.definition == team).count()
    }

    /// The instances of a trigger type that can still fire.
    pub fn living(&self, trigger: usize) -> impl Iterator<Item = usize> {
        let game = self.game;
        game.instances(trigger).filter(|&index| {
            !game.triggers[index].is_doomed && !game.tags[game.triggers[index].tag].is_dead
        })
    }

    /// Whether a trigger might still fire, as far as a glance shows.
    pub fn has_hope(&self, trigger: usize) -> bool {
        self.analysis.might_fire[self.game.settings.difficulty][trigger]
            && (self.living(trigger).next().is_some() || self.teams_of(trigger).next().is_some())
    }

    /// The team types that bring an instance of a trigger with them.
    fn teams_of(&self, trigger: usize) -> impl Iterator<Item = usize> {
        let tags = self.program.triggers[trigger].tags.iter();
        tags.flat_map(|&tag| self.program.tags[tag].teams.iter().copied())
    }

    /// Firing any of these triggers, those that are armed first.
    fn fire_any(&self, triggers: &[usize]) -> Vec<Move> {
        let mut hopeful: Vec<_> =
            triggers.iter().copied().filter(|&trigger| self.has_hope(trigger)).collect();
        hopeful.sort_by_key(|&trigger| !self.is_met(Goal::Enabled(trigger)));
        hopeful
            .into_iter()
            .map(|trigger| Move::Pursue(Goal::Fired(trigger, self.game.firings[trigger])))
            .collect()
    }

    /// The moves worth trying next, best first.
    pub fn moves(&self, goal: Goal) -> Vec<Move> {
        let links = &self.analysis.links;
        match goal {
            Goal::Fired(trigger, _) => self.moves_to_fire(trigger),
            Goal::Enabled(trigger) => self.fire_any(&links.enablers[trigger]),
            Goal::TimerRuns => self.fire_any(&links.timer_starters),
            Goal::Value(variable, value) => {
                let writers = links.writers(variable, value);
                let mut moves = self.fire_any(&writers.triggers);
                moves.extend(writers.steps.iter().map(|&(team, step)| self.run_step(team, step)));
                moves
            }
            Goal::Passes(index, position) => self.moves_to_pass(index, position),
            Goal::Team(team, made) => {
                let is_waiting = made.is_none() && self.game.living_teams(team).next().is_some();
                let recruit = Input::Recruit { team: self.program.teams[team].id.clone() };
                if is_waiting || self.program.teams[team].is_raised_by_ai {
                    return vec![Move::Apply(vec![recruit])];
                }
                let mut moves = self.fire_any(&links.raisers[team]);
                moves.extend(
                    links.changers[team].iter().map(|&(old, step)| self.run_step(old, step)),
                );
                moves
            }
        }
    }

    fn run_step(&self, team: usize, step: usize) -> Move {
        if self
            .game
            .living_teams(team)
            .any(|team| self.game.teams[team].can_reach(self.program, step))
        {
            Move::Apply(vec![Input::TeamStep {
                team: self.program.teams[team].id.clone(),
                step: Some(step),
            }])
        } else {
            Move::Pursue(Goal::Team(team, Some(self.made(team))))
        }
    }

    fn moves_to_fire(&self, trigger: usize) -> Vec<Move> {
        let game = self.game;
        let new_teams = self
            .teams_of(trigger)
            .map(|team| Move::Pursue(Goal::Team(team, Some(self.made(team)))));
        // The tag's shared instance and the newest team's stand for all.
        let mut living = self.living(trigger);
        let instances: Vec<_> = living.next().into_iter().chain(living.last()).collect();
        let mut moves = Vec::new();
        for &index in &instances {
            moves.extend(self.moves_to_satisfy(index));
        }
        if instances.iter().any(|&index| game.triggers[index].is_enabled) {
            moves.extend(self.fire_any(&self.analysis.links.forcers[trigger]));
        }
        let is_on_a_team = |&index: &usize| {
            let team = game.tags[game.triggers[index].tag].team;
            team.is_some_and(|team| game.teams[team].stage != Stage::Gone)
        };
        if !instances.iter().any(is_on_a_team) {
            moves.extend(new_teams);
        }
        moves
    }

    /// First what the trigger needs to be in place, in any order; then time; then the last offer.
    fn moves_to_satisfy(&self, index: usize) -> Vec<Move> {
        let (program, game) = (self.program, self.game);
        let instance = &game.triggers[index];
        let (trigger, tag) = (&program.triggers[instance.definition], &game.tags[instance.tag]);
        let last = unmarkable(trigger, program.tags[tag.definition].persistence).first().copied();
        let mut needs: Vec<_> = (!instance.is_enabled)
            .then_some(Goal::Enabled(instance.definition))
            .into_iter()
            .collect();
        if let Some(team) =
            tag.team.map(|team| &game.teams[team]).filter(|team| team.stage == Stage::Recruiting)
        {
            return vec![Move::Apply(vec![Input::Recruit {
                team: program.teams[team.definition].id.clone(),
            }])];
        }
        let mut ready_at = game.frame;
        for (position, event) in trigger.events.iter().enumerate() {
            match (event.test, event.variable()) {
                _ if self.is_met(Goal::Passes(index, position)) => {}
                _ if last.is_some_and(|last| last.id == event.id) => {}
                (Test::Never, _) => {
                    return needs
                        .into_iter()
                        .take(usize::from(!instance.is_enabled))
                        .map(Move::Pursue)
                        .collect();
                }
                (_, Some((variable, value))) => needs.push(Goal::Value(variable, value)),
                (Test::Countdown, _) => ready_at = ready_at.max(instance.due),
                (Test::ScenarioTime, _) => {
                    ready_at = ready_at.max(SECOND * i64::from(event.number))
                }
                (Test::TimerExpired, _) => match game.timer.zero_at() {
                    Some(zero) => ready_at = ready_at.max(zero),
                    None => needs.push(Goal::TimerRuns),
                },
                _ => needs.push(Goal::Passes(index, position)),
            }
        }
        if !needs.is_empty() {
            return needs.into_iter().map(Move::Pursue).collect();
        }
        let (wait, is_polled) = (ready_at - game.frame, tag.is_listed() && tag.can_fire(program));
        match last {
            _ if wait > WAIT_MAX => Vec::new(),
            None if is_polled => vec![Move::Wait(wait + SETTLE_FRAMES)],
            _ if wait > 0 => vec![Move::Wait(wait)],
            Some(event) if event.id == ANY_CRATE => vec![Move::Apply(vec![Input::Crate])],
            _ => applying(inputs::offer(program, game, instance.tag, last.as_ref())),
        }
    }

    fn moves_to_pass(&self, index: usize, position: usize) -> Vec<Move> {
        let (program, game) = (self.program, self.game);
        let instance = &game.triggers[index];
        let event: &Event = &program.triggers[instance.definition].events[position];
        match (event.test, event.team) {
            (Test::LightAtMost | Test::LightAtLeast, _) => {
                let fade = game.light.next_change().map(|_| Move::Wait(30 * 60 * SECOND));
                fade.into_iter().chain(self.fire_any(&self.analysis.links.light_changers)).collect()
            }
            (Test::OfferOfTeam, Some(team)) if game.living_teams(team).next().is_none() => {
                vec![Move::Pursue(Goal::Team(team, None))]
            }
            _ => applying(self.ways_to_pass(index, event)),
        }
    }

    /// The inputs that would make an event of a trigger instance pass now.
    pub fn ways_to_pass(&self, index: usize, event: &Event) -> Ways {
        let (program, game, instance) = (self.program, self.game, &self.game.triggers[index]);
        match event.team {
            Some(team) if game.living_teams(team).next().is_some() => {
                vec![vec![Input::TeamLeaves { team: program.teams[team].id.clone() }]]
            }
            _ if event.id == ANY_CRATE => vec![vec![Input::Crate]],
            _ if event.is_momentary() => inputs::offer(program, game, instance.tag, Some(event)),
            _ if event.is_about_a_house() => {
                inputs::change_house(program, game, &program.triggers[instance.definition], event)
            }
            _ => Vec::new(),
        }
    }
}

fn applying(ways: Ways) -> Vec<Move> {
    ways.into_iter().map(Move::Apply).collect()
}
