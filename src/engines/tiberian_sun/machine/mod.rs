//! A mission being played: the state that changes, and the order of one frame.

mod act;
mod apply;
mod clock;
mod conditions;
mod lists;
mod misses;
mod objects;
mod places;
mod random;
mod slots;
mod state;
mod tags;
mod teams;
#[cfg(test)]
mod tests;
mod words;

use std::sync::Arc;

use clock::{Light, Timer};
use lists::{Lists, Signal};
pub(super) use objects::{House, Object};
use random::Random;
use tags::Doomed;
pub(super) use tags::{Offer, Tag, Trigger};
pub(super) use teams::{Stage, Team};

use super::actions::{Op, TimerEdit};
use super::events::{ANY, ANY_CRATE, ELAPSED};
use super::program::{Program, Variable};
use crate::{Emitted, Kind, Result, Trace};

/// What a mission is started with, beyond its files.
#[derive(Clone, Copy, Default)]
pub(super) struct Settings {
    /// 0 is easy, 1 normal and 2 hard.
    pub difficulty: usize,
    /// Whether to behave as the original game does where OpenTS differs.
    pub is_original: bool,
    pub seed: u32,
    /// The globals that the previous mission left set.
    pub carried_globals: u128,
    /// The seconds that the previous mission left on its timer.
    pub carried_seconds: u32,
    /// Offers every tag its events on every frame, as the game does. It must change nothing.
    pub never_sleeps: bool,
}

/// All of a mission's changing state, which is also all that the game saves.
#[derive(Clone)]
pub(super) struct Game {
    pub settings: Settings,
    /// The frame being run or, between frames, the next one.
    pub frame: i64,
    pub variables: u128,
    pub timer: Timer,
    pub light: Light,
    pub verdict: Verdict,
    pub tags: Vec<Tag>,
    pub triggers: Vec<Trigger>,
    pub houses: Vec<House>,
    /// Most frames leave the objects alone, so snapshots share them.
    pub objects: Arc<Vec<Object>>,
    pub teams: Vec<Team>,
    /// For each trigger type, how often it has fired.
    pub firings: Vec<u32>,
    /// A frame, a trigger type that fired then, and one that lost the timer's expiry to it.
    pub displaced: Vec<(i64, [usize; 2])>,
    /// For each trigger type, its first and last instance.
    instances: Vec<Option<(usize, usize)>>,
    /// For each of the program's tagged cells, whether its tag was taken off.
    cleared_cells: Vec<bool>,
    lists: Lists,
    team_turns: lists::Alarms,
    doomed: Vec<Doomed>,
    crate_collected: bool,
    random: Random,
    /// The trigger instances whose actions are running, innermost last.
    running: Vec<usize>,
    /// A count of the steps taken, which bounds a search.
    pub work: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Won,
    Lost,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Won => "won",
            Self::Lost => "lost",
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Verdict {
    pub flagged: Option<Outcome>,
    /// The frame from which it can be settled.
    due: i64,
    /// The Allow Win tags that hold up the player's victory.
    pub blocks: usize,
    pub is_settled: bool,
}

/// A game with what it needs to run, for the length of one input or one frame.
pub(super) struct Turn<'a> {
    program: &'a Program,
    game: &'a mut Game,
    trace: &'a mut Trace,
    firings: usize,
    /// Whether what happens is the work of a team's script.
    is_scripted: bool,
}

impl Game {
    /// The mission before frame 0.
    pub fn new(program: &Program, settings: Settings) -> Self {
        let mut game = Self {
            settings,
            frame: 0,
            variables: program.variables_at_start,
            timer: Timer::default(),
            light: Light::new(&program.rules),
            verdict: Verdict::default(),
            tags: Vec::with_capacity(program.layout.shared.len()),
            triggers: Vec::with_capacity(program.triggers.len()),
            houses: program.houses.list.iter().map(House::new).collect(),
            objects: Arc::default(),
            teams: Vec::new(),
            firings: vec![0; program.triggers.len()],
            instances: vec![None; program.triggers.len()],
            cleared_cells: vec![false; program.cells.len()],
            lists: Lists::new(program),
            team_turns: lists::Alarms::new(),
            displaced: Vec::new(),
            doomed: Vec::new(),
            crate_collected: false,
            random: Random::new(settings.seed),
            running: Vec::new(),
            work: 0,
        };
        for &tag_type in &program.layout.shared {
            let tag = game.make_tag(program, tag_type, None);
            let shared = &program.tags[tag_type];
            game.tags[tag].slots = shared.slots;
            game.tags[tag].attached = shared.cells.len();
        }
        game.place_objects(program);
        game.verdict.blocks = program.win_blocks().count();
        // What is carried in arrives before the first frame, so no tick's trace holds it.
        let mut unheard = Trace::default();
        let mut turn = game.turn(program, &mut unheard);
        for global in Variable::all().filter(|global| settings.carried_globals & global.bit() != 0)
        {
            turn.set_variable(global, true);
        }
        if program.rules.inherits_timer && settings.carried_seconds > 0 {
            turn.edit_timer(TimerEdit::Set, settings.carried_seconds.into());
        }
        game
    }

    pub fn turn<'a>(&'a mut self, program: &'a Program, trace: &'a mut Trace) -> Turn<'a> {
        Turn { program, game: self, trace, firings: 0, is_scripted: false }
    }

    pub fn is_set(&self, variable: Variable) -> bool {
        self.variables & variable.bit() != 0
    }

    /// The first frame, from this one on, on which anything can happen without an input.
    pub fn next_busy_frame(&self) -> i64 {
        if self.lists.is_restless() || self.crate_collected || !self.doomed.is_empty() {
            return self.frame;
        }
        let times = [
            self.lists.next_alarm(),
            self.team_turns.peek().map(|turn| turn.0.0),
            self.timer.zero_at(),
            self.light.next_change(),
            self.verdict.flagged.filter(|_| !self.verdict.is_held()).map(|_| self.verdict.due),
        ];
        times.into_iter().flatten().min().unwrap_or(i64::MAX).max(self.frame)
    }
}

impl Verdict {
    fn is_held(&self) -> bool {
        self.flagged == Some(Outcome::Won) && self.blocks > 0
    }
}

impl Program {
    /// The tags that hold up the player's victory until they are destroyed.
    pub fn win_blocks(&self) -> impl Iterator<Item = usize> {
        (0..self.tags.len()).filter(|&tag| {
            let mut chain = self.chain(tag);
            self.houses.is_campaign
                && chain.clone().any(|trigger| trigger.does(Op::AllowWin))
                && chain.next().is_some_and(|head| head.owner == Some(self.houses.player))
        })
    }
}

impl Turn<'_> {
    /// Runs one frame.
    pub fn frame(&mut self) -> Result<()> {
        self.game.work += 1;
        if self.game.next_busy_frame() > self.game.frame && !self.trace.watching() {
            self.game.frame += 1;
            return Ok(());
        }
        self.general_pass()?;
        self.trace.phase("light");
        self.fade_light();

        self.run_teams()?;
        self.trace.phase("houses");
        self.house_passes()?;
        self.game.frame += 1;
        self.trace.phase("cleanup");
        self.free_doomed();
        self.game.undo_swap(self.program);
        Ok(())
    }

    /// The game offers each tag several events in turn. Only the crate can pass on one of them and
    /// not on another, so one offer stands for them all.
    fn general_pass(&mut self) -> Result<()> {
        self.trace.phase("general");
        self.game.ring_alarms();
        if self.game.timer.zero_at().is_some_and(|zero| zero <= self.game.frame) {
            self.game.signal(Signal::Timer);
            self.game.timer.expired_on = Some(self.game.frame);
        }
        if self.trace.watching() {
            self.watch_sleepers();
        }
        let event = if self.game.crate_collected { ANY_CRATE } else { ELAPSED };
        self.walk(self.program.layout.general(), &Offer::of(event))?;
        self.game.crate_collected = false;
        self.trace.phase("timer");
        self.stop_expired_timer();
        Ok(())
    }

    fn house_passes(&mut self) -> Result<()> {
        let layout = &self.program.layout;
        let players = layout.house(self.program.houses.player).start;
        self.walk(layout.general().end..players, &Offer::of(ANY))?;
        let verdict = &mut self.game.verdict;
        let settled =
            verdict.flagged.filter(|_| verdict.due <= self.game.frame && !verdict.is_held());
        self.walk(players..layout.slots.len(), &Offer::of(ANY))?;
        if let Some(outcome) = settled {
            self.game.verdict = Verdict { flagged: settled, is_settled: true, ..self.game.verdict };
            self.trace.phase("verdict");
            self.trace.end("mission").with("result", outcome.name()).because(Kind::Set, "verdict");
        }
        Ok(())
    }

    /// A win is refused once any verdict is flagged, but a loss cancels a pending win.
    fn flag(&mut self, outcome: Outcome, is_delayed: bool) -> bool {
        let verdict = &mut self.game.verdict;
        if verdict.flagged == Some(Outcome::Lost) || verdict.flagged == Some(outcome) {
            return false;
        }
        verdict.flagged = Some(outcome);
        if is_delayed {
            verdict.due = self.game.frame + self.program.rules.verdict_delay;
        }
        self.set("verdict", outcome.name());
        true
    }

    /// Gives `false` if the variable already has that value.
    fn set_variable(&mut self, variable: Variable, value: bool) -> bool {
        if self.game.is_set(variable) == value {
            return false;
        }
        self.game.variables ^= variable.bit();
        self.set(variable.subject(), value);
        self.game.signal(Signal::Variable(variable));
        self.game.restart_countdowns_of(self.program, variable);
        true
    }

    fn set<'v>(&mut self, subject: &str, value: impl Into<crate::Value<'v>>) -> Emitted<'_> {
        let set = self.trace.set(subject, value);
        if self.is_scripted { set.because(Kind::Effect, "team_step") } else { set }
    }
}
