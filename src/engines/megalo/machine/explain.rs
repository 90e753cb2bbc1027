//! Why a trigger fired, and why it did not. None of this runs in a plain replay.

use foldhash::HashMap;

use super::journal::{Sort, Turn};
use super::{Machine, Runaway, World};
use crate::engines::megalo::program::actions::Fact;
use crate::engines::megalo::program::layout::{self, Handle, NONE};
use crate::engines::megalo::program::words::DEATHS;
use crate::engines::megalo::program::{
    Action, Asks, Base, Block, Condition, Does, Ref, Statement, Trigger, Type, When,
};
use crate::{Emitted, Kind, Trace};

/// More causes than this for one turn add nothing, and a loop can offer millions.
const CAUSES_MAX: usize = 64;

#[derive(Default)]
pub struct Reasons<'a> {
    /// Causes or near misses are wanted of the trigger that is running.
    pub wanted: bool,
    explaining: bool,
    watched: Option<&'a Trigger>,
    /// How many tests have held on the way to the present statement.
    passed: usize,
    bodies_run: usize,
    /// A test has failed in the present turn.
    has_failed: bool,
    /// What the present turn has read on its way, and the same for turns that changed something.
    path: Vec<Read<'a>>,
    causes: HashMap<Turn, Vec<Read<'a>>>,
}

#[derive(Clone)]
enum Read<'a> {
    Variable(String),
    Inputs(&'static [&'static str]),
    Held(&'a Condition),
}

impl<'a> Reasons<'a> {
    pub fn new(trace: &Trace) -> Self {
        Self { explaining: trace.explaining(), ..Self::default() }
    }

    #[inline]
    pub fn begin(&mut self, trigger: &'a Trigger, trace: &Trace) {
        self.watched = trace.watches(&trigger.subject).then_some(trigger);
        self.wanted = self.explaining || self.watched.is_some();
        self.bodies_run = 0;
    }

    pub fn name_causes(&self, turn: Turn, when: When, mut fire: Emitted) {
        if !self.explaining {
            return;
        }
        let event = Read::Inputs(match when {
            When::HostMigration | When::DoubleMigration => &["host_migration", "double_migration"],
            When::ObjectDeath => &["kill", "die", "destroy", "quit"],
            _ => &[],
        });
        if when == When::ObjectDeath {
            fire = fire.because(Kind::Effect, "object_destroy");
        }
        let mut held = Vec::new();
        for read in self.causes.get(&turn).into_iter().flatten().chain([&event]) {
            match read {
                Read::Variable(name) => fire = fire.because(Kind::Set, name),
                Read::Inputs(names) => {
                    fire = names.iter().fold(fire, |fire, name| fire.because(Kind::Input, name))
                }
                Read::Held(condition) => held.push(*condition),
            }
        }
        // What happens is a likelier turning point than what is compared.
        let happens = |condition: &&&Condition| {
            !condition.negated
                && matches!(condition.kind, Asks::Died | Asks::Expired | Asks::InArea)
        };
        if let Some(condition) = held.iter().rfind(happens).or(held.last()) {
            fire.note(|| condition.to_string());
        }
    }
}

impl<'a> Machine<'a> {
    /// As `body`, noting what is read and what fails.
    #[inline(never)]
    pub(super) fn explained_body(&mut self, block: &'a Block) -> Result<(), Runaway> {
        let (passed, path) = (self.reasons.passed, self.reasons.path.len());
        let is_turn = self.depth == 1;
        self.reasons.bodies_run += 1;
        self.reasons.has_failed &= !is_turn;
        for (position, statement) in block.statements.iter().enumerate() {
            let written = self.world.journal.writes.len();
            if !self.statement(statement)? {
                self.explain_failure(&block.statements[position..]);
                break;
            }
            match statement {
                Statement::Test(group) => {
                    self.reasons.passed += 1;
                    self.note_test(group);
                }
                Statement::Action(index) => {
                    self.note_action(&self.program.actions[*index], written)
                }
                Statement::Block(_) => {}
            }
        }
        if is_turn && !self.reasons.has_failed {
            self.explain_no_change();
        }
        self.reasons.passed = passed;
        self.reasons.path.truncate(path);
        Ok(())
    }

    fn note_test(&mut self, group: &'a [Condition]) {
        if !self.reasons.explaining {
            return;
        }
        let Some(condition) = group.iter().find(|condition| self.holds(condition)) else { return };
        self.reasons.path.push(Read::Held(condition));
        self.reasons.path.push(Read::Inputs(match (condition.kind, condition.negated) {
            (Asks::Died | Asks::Assisted, false) => &["kill", "die", "quit"],
            (Asks::InArea, false) => &["enter", "move"],
            (Asks::InArea, true) => &["leave"],
            (Asks::TeamActive, _) => &["join", "quit", "team"],
            (Asks::OutOfBounds, false) => &["out_of_bounds"],
            (Asks::EquipmentActive, _) => &["equipment"],
            (Asks::Spartan | Asks::Elite, _) => &["species"],
            _ => &[],
        }));
        condition.refs().for_each(|reference| self.note_read(reference));
    }

    fn note_read(&mut self, reference: &Ref) {
        let is_variable = reference.member.is_some()
            || matches!(reference.base, Base::Global(..) | Base::Clock(_));
        if let Some(cell) = self.world.address(reference).filter(|_| is_variable) {
            self.reasons.path.push(Read::Variable(self.world.cell_name(cell).to_string()));
        }
    }

    fn note_action(&mut self, action: &Action, written: usize) {
        if !self.reasons.explaining {
            return;
        }
        match action.kind {
            Does::Get(Fact::Holder | Fact::Weapon | Fact::Equipment) => {
                let is_empty = action.output().is_some_and(|found| self.world.read(found) == NONE);
                let inputs: &[_] =
                    if is_empty { &["drop", "kill", "die", "quit"] } else { &["pick_up"] };
                self.reasons.path.push(Read::Inputs(inputs))
            }
            Does::Get(Fact::Vehicle) => self.reasons.path.push(Read::Inputs(&["board", "alight"])),
            Does::Get(Fact::ButtonTime) => {
                self.reasons.path.push(Read::Inputs(&["press", "release"]))
            }
            Does::Get(Fact::Distance | Fact::Speed | Fact::Orientation) => {
                self.reasons.path.push(Read::Inputs(&["distance", "reading"]))
            }
            Does::Set => self.note_read(action.reference(2)),
            _ => {}
        }
        let writes = &self.world.journal.writes[written..];
        if writes.iter().any(|write| write.old != write.new && write.sort != Sort::Hidden) {
            let causes = self.reasons.causes.entry(self.turn).or_default();
            causes.extend(self.reasons.path.iter().cloned());
            causes.drain(..causes.len().saturating_sub(CAUSES_MAX));
        }
    }

    /// `rest` starts with the test that failed.
    fn explain_failure(&mut self, rest: &[Statement]) {
        let (Some(trigger), [Statement::Test(group), ..]) = (self.reasons.watched, rest) else {
            return;
        };
        self.reasons.has_failed = true;
        let tests_left =
            rest.iter().take_while(|statement| matches!(statement, Statement::Test(_))).count();
        let closeness = 10 + 80 * self.reasons.passed / (self.reasons.passed + tests_left);
        let (world, instance) = (&*self.world, self.turn.instance);
        self.trace.miss(&trigger.subject, closeness as u8, || {
            let failures: Vec<_> = group.iter().map(|condition| world.failure(condition)).collect();
            let line =
                group[0].location.line.map_or(String::new(), |line| format!(" (line {line})"));
            format!("{}{}{line}", world.whose(instance), failures.join("; and "))
        });
    }

    /// Every test of a turn held. This is a miss only if the turn has nothing to show.
    fn explain_no_change(&mut self) {
        let Some(trigger) = self.reasons.watched else { return };
        let (world, turn) = (&*self.world, self.turn);
        self.trace.miss(&trigger.subject, 95, || {
            let mut own = world.journal.writes.iter().rev().take_while(|write| write.turn == turn);
            let outcome = match own.any(|write| write.old != write.new) {
                true => "it ran, but only wrote scratch or the same as on the tick before, which is not traced",
                false => "its conditions held, but it changed nothing",
            };
            format!("{}{outcome}", world.whose(turn.instance))
        });
    }

    #[inline]
    pub(super) fn explain_no_turn(&mut self, trigger: &Trigger) {
        if self.reasons.watched.is_some() && self.reasons.bodies_run == 0 {
            let kind = self.program.loop_name(self.program.blocks[trigger.block].each);
            self.trace
                .miss(&trigger.subject, 5, || format!("the match has no `{kind}` to run it for"));
        }
    }

    #[inline]
    pub(super) fn explain_not_due(&mut self, trigger: &Trigger) {
        let clock = self.world.clock;
        self.trace.miss(&trigger.subject, 0, || match (trigger.interval, trigger.when) {
            (Some(seconds), _) => {
                format!("it runs every {seconds} seconds, and this is {clock} ticks into the round")
            }
            (_, When::HostMigration) => {
                "it runs after a `host_migration` input, and there was none".into()
            }
            (_, When::DoubleMigration) => "it runs after two migrations within five seconds".into(),
            (_, When::ObjectDeath) => "it runs when an object dies, and none did".into(),
            _ => "it runs only as a round or the match begins".into(),
        });
    }
}

impl World {
    fn whose(&self, instance: Handle) -> String {
        match instance {
            NONE => String::new(),
            _ => format!("for {}, ", self.handle_name(instance)),
        }
    }

    /// A failed condition, and the values that failed it.
    fn failure(&self, condition: &Condition) -> String {
        let is_literal = |reference: &&Ref| {
            reference.member.is_none()
                && matches!(reference.base, Base::Number(_) | Base::None(_) | Base::Team(_))
        };
        let mut facts: Vec<_> = condition
            .refs()
            .filter(|reference| !is_literal(reference))
            .map(|reference| self.state_of(reference))
            .collect();
        if condition.kind == Asks::InArea
            && self.member(self.read(condition.reference(1)), layout::BOUNDED) == 0
        {
            facts.push("that has no boundary".into());
        }
        if condition.kind == Asks::Died {
            let death =
                self.player(self.read(condition.reference(0))).and_then(|player| player.death);
            facts.push(death.map_or("who did not die on this tick".into(), |death| {
                format!("whose death counts as `{}`", DEATHS.name(death.how))
            }));
        }
        format!(
            "`{condition}` failed{}{}",
            if facts.is_empty() { "" } else { ": " },
            facts.join(", ")
        )
    }

    fn state_of(&self, reference: &Ref) -> String {
        let value = self.read(reference);
        match (reference.ty, self.address(reference)) {
            (_, None) => format!("{reference} belongs to none"),
            (Type::Timer, Some(cell)) => {
                let motion = ["counting up", "stopped", "counting down"]
                    [(self.cells[cell + 1].signum() + 1) as usize];
                format!("{reference} is at {} s and {motion}", self.value(Type::Timer, value))
            }
            (Type::Number, _) => format!("{reference} is {value}"),
            _ => format!("{reference} is {}", self.handle_name(value)),
        }
    }
}
