//! What each trigger reads and writes, and running two in the other order.

use std::collections::BTreeSet;

use crate::engines::megalo::machine::World;
use crate::engines::megalo::program::actions::Fact;
use crate::engines::megalo::program::words::SET_TO;
use crate::engines::megalo::program::{
    Action, Asks, Base, Does, Each, Member, Program, Ref, Scope, Statement, Trigger, Type,
};
use crate::{Footprint, Reorder};

/// Which objects there are, where, and in whose hands.
pub const OBJECTS: &str = "objects";
const RANDOM: &str = "random numbers";

/// A name for the variable that a reference ends at, whoever owns it.
pub fn variable_name(program: &Program, reference: &Ref) -> Option<String> {
    match (reference.member, reference.base) {
        // A player's points are also their team's.
        (Some(Member::Score), _) => Some("score".into()),
        (Some(_), base) => {
            Some(format!("{}.{}", base.ty().name(), reference.name.rsplit('.').next()?))
        }
        (None, Base::Global(ty, index)) => {
            Some(format!("global.{}", program.variables(Scope::Global, ty)[index].name))
        }
        (None, Base::Clock(_) | Base::Builtin(_)) => Some(reference.base.plain_name()),
        _ => None,
    }
}

#[derive(Default)]
pub struct Access {
    /// Reads of what the trigger may not have written itself.
    pub reads: BTreeSet<String>,
    pub writes: BTreeSet<String>,
    /// Globals that it writes and then reads back.
    own_reads: BTreeSet<String>,
}

struct Walk<'a> {
    program: &'a Program,
    access: Access,
    /// The globals that are sure to have been written on the way here.
    written: Vec<String>,
    seen: Vec<bool>,
}

pub fn access(program: &Program, trigger: &Trigger) -> Access {
    let seen = vec![false; program.blocks.len()];
    let mut walk = Walk { program, access: Access::default(), written: Vec::new(), seen };
    walk.block(trigger.block);
    walk.access
}

impl Walk<'_> {
    fn block(&mut self, index: usize) {
        if std::mem::replace(&mut self.seen[index], true) {
            return;
        }
        let (block, outer) = (&self.program.blocks[index], self.written.len());
        match block.each {
            Each::RandomPlayer => self.change(RANDOM),
            Each::Object | Each::Filter(_) => self.read_name(OBJECTS),
            _ => {}
        }
        for statement in &block.statements {
            match statement {
                Statement::Block(inner) => self.block(*inner),
                Statement::Action(index) => self.action(&self.program.actions[*index]),
                Statement::Test(group) => {
                    for condition in group {
                        condition.refs().for_each(|reference| self.read(reference));
                        if condition.kind == Asks::TeamActive {
                            self.read_name("player.team");
                        }
                    }
                }
            }
        }
        self.written.truncate(outer);
    }

    fn read_name(&mut self, name: &str) {
        let is_own = self.written.iter().any(|written| written == name);
        if is_own { &mut self.access.own_reads } else { &mut self.access.reads }
            .insert(name.into());
    }

    fn change(&mut self, name: &str) {
        self.access.reads.insert(name.into());
        self.access.writes.insert(name.into());
    }

    fn read(&mut self, reference: &Ref) {
        self.read_owner(reference);
        if let Some(name) = variable_name(self.program, reference) {
            self.read_name(&name);
        }
        if reference.ty == Type::Object && !reference.is_none() {
            self.read_name(OBJECTS);
        }
    }

    fn read_owner(&mut self, reference: &Ref) {
        if reference.member.is_some() {
            self.read(&Ref::plain(reference.base));
        }
    }

    fn action(&mut self, action: &Action) {
        let is_timer = matches!(action.kind, Does::SetRate | Does::ResetTimer);
        let output = if is_timer { Some(action.reference(0)) } else { action.output() };
        let inputs = action
            .refs()
            .filter(|reference| !output.is_some_and(|output| std::ptr::eq(*reference, output)));
        inputs.for_each(|reference| self.read(reference));
        match action.kind {
            Does::SetScore => self.change("score"),
            Does::Get(Fact::Place) => self.read_name("score"),
            Does::Random | Does::Get(Fact::RandomObject) => self.change(RANDOM),
            Does::World(_) | Does::Store(_) => self.change(OBJECTS),
            Does::Setting(_) => _ = self.access.writes.insert(action.spec.name.into()),
            _ => {}
        }
        if matches!(
            action.kind,
            Does::Fetch(_)
                | Does::Get(
                    Fact::Holder
                        | Fact::Vehicle
                        | Fact::Weapon
                        | Fact::Equipment
                        | Fact::RandomObject
                )
        ) {
            self.read_name(OBJECTS);
        }
        let Some(output) = output else { return };
        self.read_owner(output);
        let Some(name) = variable_name(self.program, output) else { return };
        if action.kind == Does::Set && action.word(1) != SET_TO && !self.written.contains(&name) {
            self.access.reads.insert(name.clone());
        }
        if action.kind == Does::SetRate {
            self.access.writes.insert(name + ".rate");
            return;
        }
        self.written.extend(output.member.is_none().then(|| name.clone()));
        self.access.writes.insert(name);
    }
}

/// The `local` globals that serve as temporaries: triggers read them, but only after writing them.
pub fn scratch(program: &Program, accesses: &[Access]) -> BTreeSet<String> {
    let globals = Type::ALL.into_iter().flat_map(|ty| program.variables(Scope::Global, ty));
    let locals = globals
        .filter(|variable| !variable.networked)
        .map(|variable| format!("global.{}", variable.name));
    let is_scratch = |name: &String| {
        accesses.iter().any(|access| access.own_reads.contains(name))
            && !accesses.iter().any(|access| access.reads.contains(name))
    };
    locals.filter(is_scratch).collect()
}

impl Reorder for World {
    fn footprint(&self, trigger: &str) -> Option<Footprint> {
        let survey = self.program.survey();
        let Access { reads, writes, .. } = &survey.accesses[self.program.trigger_named(trigger)?];
        Some(Footprint { reads: reads.clone(), writes: writes - &survey.scratch })
    }

    /// An earlier trigger may have prepared a variable that is put back before the tick ends, and a
    /// later one may have failed a test that it would otherwise have passed.
    fn silent_pairs(&self, fired: &str) -> Vec<[String; 2]> {
        let (triggers, survey) = (&self.program.triggers, self.program.survey());
        let Some(own) = self.program.trigger_named(fired) else { return Vec::new() };
        let feeds = |&[first, second]: &[usize; 2]| {
            let reads = &survey.accesses[second].reads;
            let mut shared = survey.accesses[first].writes.intersection(reads);
            shared.any(|name| name != OBJECTS && name != RANDOM)
        };
        let earlier = self.writers().into_iter().filter(|other| *other < own);
        let later = (own + 1..triggers.len()).map(|other| [own, other]);
        let pairs = earlier.map(|other| [other, own]).chain(later).filter(feeds);
        pairs.map(|pair| pair.map(|index| triggers[index].subject.clone())).collect()
    }

    fn swap(&mut self, first: &str, second: &str) -> bool {
        let ticking = |subject| {
            self.program
                .trigger_named(subject)
                .filter(|index| self.program.triggers[*index].when.is_every_tick())
        };
        self.swap = ticking(first).zip(ticking(second)).filter(|(first, second)| first != second);
        self.disturb();
        self.swap.is_some()
    }
}
