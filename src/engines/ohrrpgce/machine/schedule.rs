//! The queue of triggered scripts, and the order in which they run.
//!
//! Triggers wait in one queue. Once a tick it is emptied onto one stack, so the last triggered runs first, and only the top
//! script runs: while it waits, everything under it is frozen.

use std::sync::Arc;

use super::batches::Batches;
use super::keys::Keys;
use super::text_boxes::LINES;
use super::{Play, State, with_arguments};
use crate::engines::ohrrpgce::commands;
use crate::engines::ohrrpgce::game::bytes::text;
use crate::engines::ohrrpgce::game::fields::TriggerKind;
use crate::engines::ohrrpgce::game::general::{Preference, Suspend};
use crate::engines::ohrrpgce::game::slice::Property;
use crate::engines::ohrrpgce::script::op::Fault;
use crate::engines::ohrrpgce::script::stack::{Slot, Stack, Stop};
use crate::engines::ohrrpgce::script::{ScriptIndex, Target};
use crate::{Error, Kind, Location, Result};

/// The work that scripts may do in one tick. A jump or a call is one unit. The game has no limit, and would hang.
pub const FUEL_PER_TICK: i64 = 100_000_000;
/// What a command that leaves an event costs, which also bounds the events of one tick.
pub const EVENT_FUEL: i64 = 100;

/// What a script is waiting for.
#[derive(Clone, Copy)]
pub enum Wait {
    Ticks(i32),
    Everything,
    Hero(usize),
    Npc {
        reference: i32,
        map: usize,
    },
    /// `wait for key` also keeps the on-keypress script from being triggered, and `wait for scancode` does not.
    Key {
        keys: Keys,
        mutes_keypress: bool,
    },
    Camera,
    TextBox,
    Battle,
    Slice(i32),
    Dissolve(i32),
    /// The game is about to end, restart or load.
    Forever,
}

/// What a `queue` event is put down to, beyond the script or input at work.
#[derive(Clone, Copy)]
pub enum Cause<'a> {
    Plain,
    /// The player's latest input.
    Input,
    /// The latest change to this variable.
    Set(&'a str),
}

#[derive(Clone)]
pub struct Triggered {
    pub script: ScriptIndex,
    pub kind: TriggerKind,
    arguments: Arc<[i32]>,
}

/// A triggered script on the stack, with whatever it has called.
#[derive(Clone)]
pub struct Fibre {
    pub triggered: Triggered,
    pub started: bool,
    /// With the register for the waiting command's result.
    pub wait: Option<(Wait, Slot)>,
}

#[derive(Clone, Default)]
pub struct Schedule {
    pub queue: Vec<Triggered>,
    pub fibres: Vec<Fibre>,
    pub stack: Stack,
    pub batches: Batches,
    /// While a command runs: its fibre, and the register for its result.
    pub running: Option<(usize, Slot)>,
    pub fuel: i64,
    /// What commands have taken since the size of the state was last added up.
    pub fuel_since_sum: i64,
}

impl Schedule {
    pub fn top_wait(&self) -> Option<Wait> {
        Some(self.fibres.last()?.wait?.0)
    }
}

impl Play<'_> {
    /// Triggers the script that a field of the game or of this map names, if any.
    pub fn trigger_field(&mut self, kind: TriggerKind, arguments: &[i32], cause: Cause) {
        self.trigger(kind, self.state.field(kind), arguments, cause);
    }

    /// Queues a script. One that a command triggers skips the queue, and runs before its caller's next instruction.
    pub fn trigger(&mut self, kind: TriggerKind, trigger: i32, arguments: &[i32], cause: Cause) {
        if trigger <= 0 {
            return;
        }
        let scripts = &self.game.scripts;
        let Target::Script(script) = scripts.resolve(trigger) else {
            let name = scripts.subject(trigger);
            self.trace.effect("missing_script").with("script", &name).with("trigger", kind.name());
            self.trace.miss(&name, 100, || {
                "it was triggered, but the game no longer has a script of that name".into()
            });
            return;
        };
        self.report_changes();
        let event = with_arguments(
            self.trace.queue(scripts.name(script)).with("trigger", kind.name()),
            arguments,
        );
        match cause {
            _ if self.state.schedule.running.is_some() => event,
            Cause::Plain => event,
            Cause::Input => event.because_of_input(),
            Cause::Set(variable) => event.because(Kind::Set, variable),
        }
        .note(|| kind.name().replace('_', " "));
        let triggered = Triggered { script, kind, arguments: arguments.into() };
        let schedule = &mut self.state.schedule;
        if schedule.running.is_some() {
            schedule.fuel -= EVENT_FUEL;
            self.push(triggered);
        } else {
            // Party triggers have priority, which puts them at the end: the end runs first.
            let last = schedule
                .queue
                .iter()
                .rposition(|queued| kind.concerns_party() || !queued.kind.concerns_party());
            schedule.queue.insert(last.map_or(0, |last| last + 1), triggered);
        }
    }

    fn push(&mut self, triggered: Triggered) {
        let (scripts, schedule) = (&self.game.scripts, &mut self.state.schedule);
        let name = scripts.name(triggered.script);
        let checked = triggered.kind.checks_double_triggering()
            && !self.state.general.preference(Preference::DoubleTriggering);
        if checked && schedule.stack.top() == Some(triggered.script) {
            self.trace.effect("double_trigger").with("script", name).because(Kind::Queue, name);
            self.trace.miss(name, 100, || {
                "it was dropped as a double trigger: it was already on top of the script stack, and the game does not permit \
                 double triggering"
                    .into()
            });
        } else if let Err(fault) =
            schedule.stack.push(scripts, triggered.script, &triggered.arguments, None)
        {
            self.trace.effect("script_error").with("script", name).with("error", fault.describe());
            self.trace.miss(name, 100, || {
                "128 scripts were already running, which is all that the game allows".into()
            });
        } else {
            schedule.fibres.push(Fibre { triggered, started: false, wait: None });
        }
    }

    /// Makes the script whose command is running wait.
    pub fn wait(&mut self, wait: Wait) {
        if let Some((fibre, result)) = self.state.schedule.running {
            self.state.schedule.fibres[fibre].wait = Some((wait, result));
        }
    }

    pub fn script_error(&mut self, error: &str) {
        self.state.schedule.fuel -= EVENT_FUEL;
        let event = self.trace.effect("script_error");
        match self.state.schedule.stack.top() {
            Some(script) => {
                event.with("script", self.game.scripts.name(script)).with("error", error)
            }
            None => event.with("error", error),
        };
    }

    /// Calls a script for the running command, whose result becomes the script's.
    pub fn call(&mut self, trigger: i32, arguments: &[i32]) -> Result<(), Fault> {
        let script = self.game.scripts.script_of(trigger).ok_or(Fault::MissingScript)?;
        let schedule = &mut self.state.schedule;
        schedule.stack.push(
            &self.game.scripts,
            script,
            arguments,
            schedule.running.map(|(_, result)| result),
        )
    }

    pub fn run_scripts(&mut self) -> Result<()> {
        for triggered in self.take_queue() {
            self.push(triggered);
        }
        let allowance = self.state.session.fuel_per_tick.unwrap_or(FUEL_PER_TICK);
        self.state.schedule.fuel = allowance;
        let mut goes_on = Ok(true);
        while matches!(goes_on, Ok(true)) && self.top_is_awake() {
            // The game does this as it draws, but only a script can tell.
            self.state.place_walkabouts();
            goes_on = self.run_until_wait();
        }
        self.state.session.work += (allowance - self.state.schedule.fuel) as u64 / 3;
        goes_on.map(drop)
    }

    fn take_queue(&mut self) -> Vec<Triggered> {
        let mut queue = std::mem::take(&mut self.state.schedule.queue);
        if self.state.session.reverses_queue {
            queue.reverse();
        }
        let position = |script| queue.iter().position(|queued| queued.script == script);
        if let Some([Some(first), Some(second)]) =
            self.state.session.swap.map(|pair| pair.map(position))
        {
            queue.swap(first, second);
        }
        queue
    }

    /// Tests the top script's wait, if it has one. Each test counts, so this is done once for each turn that the script gets.
    fn top_is_awake(&mut self) -> bool {
        let Some(fibre) = self.state.schedule.fibres.last_mut() else { return false };
        let Some((wait, result)) = &mut fibre.wait else { return true };
        if let Wait::Ticks(left) = wait {
            *left -= 1;
        }
        let (wait, result) = (*wait, *result);
        // A player reads a text box to its end first.
        if let Wait::Key { keys, .. } = wait
            && self.state.text_box.is_none_or(|open| open.lines_shown >= LINES)
        {
            self.offer_press(keys);
        }
        let Some(value) = self.state.outcome(wait) else { return false };
        self.state.schedule.stack.write(result, value);
        self.state.schedule.fibres.last_mut().and_then(|fibre| fibre.wait.take());
        true
    }

    /// Runs scripts until the top one is waiting, and returns whether its wait is to be tested in this same tick.
    fn run_until_wait(&mut self) -> Result<bool> {
        let scripts = &self.game.scripts;
        let mut resumed_another = false;
        loop {
            let top = self.state.schedule.fibres.len() - 1;
            let Fibre { triggered, started, .. } = &mut self.state.schedule.fibres[top];
            let (script, name) = (triggered.script, scripts.name(triggered.script));
            if std::mem::replace(started, true) {
                self.trace.resume(name);
            } else {
                self.state.session.fired.set(script.into(), true);
                let event = self.trace.fire(name).with("trigger", triggered.kind.name());
                with_arguments(event, &triggered.arguments).because(Kind::Queue, name);
            }
            let ended = self.run_fibre(top, name)?;
            self.report_changes();
            if self.state.requests.any_from_scripts() {
                self.state.requests.asker.get_or_insert(script);
            }
            if ended {
                self.state.schedule.fibres.pop();
                self.trace.end(name);
            }
            match self.state.schedule.fibres.last() {
                None => return Ok(false),
                Some(Fibre { wait: None, .. }) => resumed_another |= ended,
                Some(_) => {
                    return Ok(ended
                        || resumed_another
                            && self.state.general.preference(Preference::WaitSkipBug));
                }
            }
        }
    }

    /// Runs one fibre until it waits or is interrupted, and returns whether it ended instead.
    fn run_fibre(&mut self, fibre: usize, name: &str) -> Result<bool> {
        loop {
            let State { schedule, globals, session, .. } = &mut *self.state;
            let (scripts, Schedule { stack, fuel, .. }) = (&self.game.scripts, &mut *schedule);
            // Two copies of the loop, so that ordinary play pays nothing for the search.
            let stop = if self.trace.searching() {
                let reach = |address| self.trace.reach(address, name);
                stack.run(scripts, globals, &mut session.random, fuel, reach)
            } else {
                stack.run(scripts, globals, &mut session.random, fuel, |_| {})
            };
            match stop {
                Stop::Ended => return Ok(true),
                Stop::OutOfFuel => {}
                Stop::Fault(fault) => self.script_error(fault.describe()),
                Stop::Command { id, result, first, count } => {
                    let arguments = commands::Arguments::new(schedule.stack.read(first, count));
                    schedule.running = Some((fibre, result));
                    let value = self.run_command(id, &arguments)?;
                    self.state.schedule.running = None;
                    self.state.schedule.stack.write(result, value);
                }
            }
            let schedule = &self.state.schedule;
            if schedule.fuel < 0 {
                return Err(self
                    .blame_script(&format!(
                        "took {FUEL_PER_TICK} steps in one tick without waiting"
                    ))
                    .help("the game would hang here; a loop probably needs a `wait`"));
            }
            if schedule.fibres.len() > fibre + 1 || schedule.fibres[fibre].wait.is_some() {
                return Ok(false);
            }
        }
    }

    /// Runs a command, which pays for its work on strings and its walks among slices and menus.
    fn run_command(&mut self, id: u16, arguments: &commands::Arguments) -> Result<i32> {
        let take_effort = |state: &mut State| {
            let efforts =
                [&mut state.strings.effort, &mut state.slices.effort, &mut state.menus.effort];
            efforts.into_iter().map(|effort| std::mem::take(effort).get() as i64).sum::<i64>()
        };
        // What has gathered since the last command was the game's own work.
        take_effort(self.state);
        let before = self.state.schedule.fuel;
        let value = commands::run(self, id, arguments);
        self.state.schedule.fuel -= take_effort(self.state);
        if self.state.is_overfull_after(before - self.state.schedule.fuel) {
            return Err(self.blame_script("took arrays and texts past the limit of 128 MiB"));
        }
        Ok(value)
    }

    #[cold]
    fn blame_script(&self, deed: &str) -> Error {
        let name = self.game.scripts.name(self.state.schedule.stack.top().unwrap_or_default());
        Error::new(format!("script `{name}` {deed}"))
            .at(Location::part(self.game.path.clone(), format!("script {name}")))
    }

    /// Traces what the running script has done so far, of the things that are not traced one by one.
    pub fn report_changes(&mut self) {
        self.state.globals.take_changes(|global, value| {
            self.state.schedule.fuel -= EVENT_FUEL;
            self.trace.set(&format!("global[{global}]"), value);
        });
        self.state.strings.take_changes(|id, value| {
            self.state.schedule.fuel -= EVENT_FUEL + value.len() as i64;
            self.trace.set(&format!("string[{id}]"), &*text(value));
        });
        let events = self.state.schedule.batches.report(self.trace);
        self.state.schedule.fuel -= EVENT_FUEL * events as i64;
    }
}

impl State {
    /// The trigger number in a field of the game or of this map. A map's 0 means the game's default, and a negative number none.
    pub fn field(&self, kind: TriggerKind) -> i32 {
        let own =
            kind.map_word().map(|word| self.map.settings[word]).filter(|&trigger| trigger != 0);
        own.or(kind.general_word().map(|word| self.general.0[word])).unwrap_or(0)
    }

    /// The result of the command that waited, once its wait is over.
    fn outcome(&self, wait: Wait) -> Option<i32> {
        let over = match wait {
            Wait::Ticks(left) => left < 1,
            Wait::Everything => {
                let npcs_count = self.general.suspended(Suspend::Npcs);
                let npc_busy = self
                    .present_npcs()
                    .any(|npc| npc.walker.path.is_some() || npcs_count && npc.walker.is_stepping());
                !(npc_busy
                    || self.camera_is_moving()
                    || (0..4).any(|rank| self.hero_is_walking(rank)))
            }
            Wait::Hero(rank) => !self.hero_is_walking(rank),
            Wait::Npc { reference, map } => {
                map != self.map.number
                    || self.find_npc(reference).is_none_or(|npc| !self.npcs[npc].walker.is_busy())
            }
            Wait::Key { keys, .. } => {
                return self
                    .session
                    .keyboard
                    .first_press(keys)
                    .map(|key| if keys == Keys::ANY { key } else { 0 });
            }
            Wait::Camera => !self.camera_is_moving(),
            Wait::TextBox => self.text_box.is_none() || self.general.suspended(Suspend::BoxAdvance),
            Wait::Battle => return Some(self.battles.won.into()),
            Wait::Slice(handle) => {
                self.slices.find(handle).is_none_or(|id| !self.slices[id].is_moving())
            }
            Wait::Dissolve(handle) => self
                .slices
                .find(handle)
                .is_none_or(|id| self.slices[id][Property::DissolveTicks] <= 0),
            Wait::Forever => false,
        };
        over.then_some(0)
    }
}
