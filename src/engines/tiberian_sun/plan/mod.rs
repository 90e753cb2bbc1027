//! Plans that make a trigger fire, for `init`.
//!
//! A plan is found backwards from the trigger: to fire it, enable it and satisfy its events; to set
//! a local, fire a trigger or run a script that sets it. Each move is played on a copy of the game,
//! so a plan that is returned has been seen to work.

mod goals;
mod inputs;

use std::collections::{BTreeMap, BTreeSet};

use goals::{Goal, Move, Situation};

use super::TiberianSun;
use super::input::Input;
use super::lint::Analysis;
use super::machine::{Game, Stage};
use super::program::Program;
use crate::{Explore, Step, Trace};

/// The work that the search for one plan may take, in the units of [`Explore::work`].
const BUDGET: u64 = 1_000_000;
/// How many goals deep a plan may go.
const DEPTH_MAX: usize = 120;
/// The moves that may be spent on firing one trigger, and on any other goal.
const MOVES_TO_FIRE: usize = 12;
const MOVES_TO_PREPARE: usize = 3;
/// A trigger that could not be fired so many times, from different states, is not tried again.
const FAILURES_MAX: u32 = 4;

impl Explore<Input> for TiberianSun {
    fn candidates(&self) -> Vec<Input> {
        let (program, game) = (&*self.program, &self.game);
        let situation = Situation { program, analysis: self.analysis(), game };
        let mut inputs = Vec::new();
        for (definition, trigger) in program.triggers.iter().enumerate() {
            for index in situation.living(definition).take(1) {
                inputs.extend(
                    trigger
                        .events
                        .iter()
                        .flat_map(|event| situation.ways_to_pass(index, event))
                        .flatten(),
                );
            }
        }
        for (definition, team_type) in program.teams.iter().enumerate() {
            let team = team_type.id.clone();
            inputs.extend(
                match game.living_teams(definition).next().map(|team| &game.teams[team]) {
                    Some(living) if living.stage == Stage::Recruiting => {
                        Some(Input::Recruit { team })
                    }
                    Some(living) => living.next.map(|_| Input::TeamStep { team, step: None }),
                    None => team_type.is_raised_by_ai.then_some(Input::Recruit { team }),
                },
            );
        }
        let mut seen = foldhash::HashSet::default();
        inputs.retain(|input| seen.insert(input.clone()));
        inputs
    }

    fn hints(&self, trigger: &str) -> Vec<Vec<Step<Input>>> {
        let Some(trigger) = self.program.names.triggers.get(trigger) else { return Vec::new() };
        let mut planner = Planner {
            program: &self.program,
            analysis: self.analysis(),
            goals: Vec::new(),
            failures: BTreeMap::new(),
            work: 0,
        };
        let start = Attempt { game: Box::new(self.game.clone()), steps: Vec::new() };
        let plan = planner.pursue(start, Goal::Fired(trigger, self.game.firings[trigger]));
        self.planning.add(planner.work);
        plan.map(|attempt| attempt.steps).into_iter().collect()
    }

    /// Each difficulty, with each set of globals that some trigger waits on, and with all of them.
    fn variants(&self) -> Vec<Vec<(String, String)>> {
        let program = &self.program;
        let mut carried = BTreeSet::from([(BTreeSet::new(), 0), (BTreeSet::new(), 2)]);
        let mut all = BTreeSet::new();
        for trigger in &program.triggers {
            let wanted = trigger.events.iter().filter_map(|event| event.variable());
            let globals: BTreeSet<_> =
                wanted.filter(|&(v, set)| set && v.is_global()).map(|(v, _)| v.number()).collect();
            let level = [1, 0, 2].into_iter().find(|&level| trigger.difficulties[level]);
            all.extend(globals.clone());
            carried.extend(level.filter(|_| !globals.is_empty()).map(|level| (globals, level)));
        }
        carried.extend((0..3).filter(|_| !all.is_empty()).map(|level| (all.clone(), level)));
        let mut variants: Vec<Vec<_>> = (carried.into_iter())
            .map(|(globals, level)| {
                let globals = globals.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
                let settings =
                    [("difficulty", ["easy", "", "hard"][level].to_owned()), ("globals", globals)];
                settings
                    .into_iter()
                    .filter(|(_, value)| !value.is_empty())
                    .map(|(key, value)| (key.into(), value))
                    .collect()
            })
            .collect();
        variants.extend(program.rules.inherits_timer.then(|| vec![("timer".into(), "600".into())]));
        variants
    }

    fn work(&self) -> Option<u64> {
        Some(self.game.work + self.planning.get())
    }
}

/// A game, and the steps that led to it.
#[derive(Clone)]
struct Attempt {
    /// Boxed, since the search is recursive and holds one at each level.
    game: Box<Game>,
    steps: Vec<Step<Input>>,
}

struct Planner<'a> {
    program: &'a Program,
    analysis: &'a Analysis,
    /// The goals being pursued, each for the sake of the one before.
    goals: Vec<Goal>,
    /// How often firing each trigger type has been tried in vain.
    failures: BTreeMap<usize, u32>,
    work: u64,
}

impl Planner<'_> {
    fn situation<'a>(&'a self, game: &'a Game) -> Situation<'a> {
        Situation { program: self.program, analysis: self.analysis, game }
    }

    /// Whether the present goal is met, or has become needless.
    fn is_done(&self, game: &Game) -> bool {
        let fired = self.goals.iter().filter(|goal| matches!(goal, Goal::Fired(..)));
        fired.chain(self.goals.last()).any(|&goal| self.situation(game).is_met(goal))
    }

    /// Whether a trigger that the plan is to fire has been lost on the way.
    fn is_spoilt(&self, game: &Game) -> bool {
        let is_lost = |goal: &Goal| matches!(*goal, Goal::Fired(trigger, _) if !self.situation(game).has_hope(trigger));
        game.verdict.is_settled || self.goals.iter().any(is_lost)
    }

    fn pursue(&mut self, attempt: Attempt, goal: Goal) -> Option<Attempt> {
        let trigger = if let Goal::Fired(trigger, _) = goal { Some(trigger) } else { None };
        let is_given_up =
            trigger.is_some_and(|trigger| self.failures.get(&trigger) >= Some(&FAILURES_MAX));
        if is_given_up || self.goals.len() == DEPTH_MAX || self.goals.contains(&goal) {
            return None;
        }
        self.goals.push(goal);
        let found = self.search(attempt, trigger.map_or(MOVES_TO_PREPARE, |_| MOVES_TO_FIRE));
        self.goals.pop();
        if let (Some(trigger), None) = (trigger, &found) {
            *self.failures.entry(trigger).or_default() += 1;
        }
        found
    }

    fn search(&mut self, attempt: Attempt, moves_left: usize) -> Option<Attempt> {
        if self.is_done(&attempt.game) {
            return Some(attempt);
        }
        if moves_left == 0 || self.is_spoilt(&attempt.game) {
            return None;
        }
        let moves = self.situation(&attempt.game).moves(*self.goals.last()?);
        moves.into_iter().find_map(|next| {
            self.work += 200 + (attempt.game.triggers.len() + attempt.game.teams.len()) as u64;
            let attempt = (self.work < BUDGET).then(|| attempt.clone())?;
            let moved = match next {
                Move::Pursue(goal) => self.pursue(attempt, goal),
                Move::Apply(inputs) => self.apply(attempt, inputs),
                Move::Wait(frames) => self.wait(attempt, frames),
            };
            self.search(moved?, moves_left - 1)
        })
    }

    fn apply(&mut self, mut attempt: Attempt, inputs: Vec<Input>) -> Option<Attempt> {
        for input in inputs {
            let before = attempt.game.work;
            attempt.game.turn(self.program, &mut Trace::default()).apply(&input).ok()?;
            self.work += attempt.game.work - before;
            attempt.steps.push(Step::Input(input));
        }
        self.wait(attempt, 1)
    }

    /// Runs at least one frame, and stops early once the goal is met.
    fn wait(&mut self, mut attempt: Attempt, frames: i64) -> Option<Attempt> {
        let game = &mut attempt.game;
        let (start, end) = (game.frame, game.frame + frames);
        loop {
            let before = game.work;
            game.frame = game.next_busy_frame().min(end - 1);
            game.turn(self.program, &mut Trace::default()).frame().ok()?;
            self.work += game.work - before + self.goals.len() as u64;
            if game.frame == end || self.is_done(game) {
                break;
            }
            if self.work > BUDGET || self.is_spoilt(game) {
                return None;
            }
        }
        let waited = (game.frame - start).cast_unsigned();
        match attempt.steps.last_mut() {
            Some(Step::Wait(earlier)) => *earlier += waited,
            _ => attempt.steps.push(Step::Wait(waited)),
        }
        Some(attempt)
    }
}
