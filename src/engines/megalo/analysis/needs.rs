//! What each trigger needs of the world before it can do anything.

use std::collections::BTreeSet;

use super::footprint::{Access, OBJECTS, access, scratch, variable_name};
use crate::engines::megalo::program::actions::Fact;
use crate::engines::megalo::program::{
    Action, Asks, Does, Each, Program, Ref, Statement, Trigger, Type, When, layout,
};

/// How many triggers back a variable is followed, to those that write it.
const STEPS_BACK: usize = 3;

/// What is known of a program from reading it.
pub struct Survey {
    pub(super) accesses: Vec<Access>,
    pub(super) scratch: BTreeSet<String>,
    /// For each trigger: its own needs, then those of ever more distant triggers that it depends on.
    pub(super) needs: Vec<Vec<Needs>>,
    /// A bit for each filter that is looped over by a trigger which tests areas.
    pub(super) area_filters: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// A death, as a mask of the ways to die.
    Death(i32),
    /// A kill with this special type, or this type of damage.
    Special(i32),
    Damage(i32),
    Assist,
    ObjectDeath,
    Migration(bool),
    Carrying,
    Area,
    OutOfBounds,
    Equipment,
    Vehicle,
    Elite,
    /// A team's being empty.
    Absence,
    Distance,
    /// A reading, by the name that the input takes.
    Reading(&'static str),
    Button(i32),
    Aim,
    Time,
}

#[derive(Default)]
pub struct Needs {
    pub list: BTreeSet<Need>,
    /// Object types, and a bit for each filter, that are mentioned.
    pub kinds: BTreeSet<i32>,
    pub filters: u16,
    /// The timers that are read, by [`variable_name`].
    pub timers: BTreeSet<String>,
}

impl Needs {
    pub fn has(&self, need: Need) -> bool {
        self.list.contains(&need)
    }

    fn add(&mut self, program: &Program, trigger: &Trigger) {
        self.list.extend(match trigger.when {
            When::HostMigration | When::DoubleMigration => {
                Some(Need::Migration(trigger.when == When::DoubleMigration))
            }
            When::ObjectDeath => Some(Need::ObjectDeath),
            _ => None,
        });
        for block in program.blocks_of(trigger) {
            if let Each::Filter(filter) = block.each {
                self.filters |= 1 << filter;
            }
        }
        for condition in program.conditions_of(trigger) {
            let timers = condition.refs().filter(|reference| reference.ty == Type::Timer);
            self.timers.extend(timers.filter_map(|timer| variable_name(program, timer)));
            match condition.kind {
                Asks::IsType => _ = self.kinds.insert(condition.word(1)),
                Asks::MatchesFilter if condition.word(1) >= 0 => {
                    self.filters |= 1 << condition.word(1)
                }
                _ => {}
            }
            self.list.extend(match condition.kind {
                Asks::Died if !condition.negated => Some(Need::Death(condition.word(1))),
                Asks::Assisted => Some(Need::Assist),
                Asks::InArea => Some(Need::Area),
                Asks::OutOfBounds => Some(Need::OutOfBounds),
                Asks::EquipmentActive => Some(Need::Equipment),
                Asks::Elite | Asks::Spartan => Some(Need::Elite),
                Asks::TeamActive if condition.negated => Some(Need::Absence),
                Asks::PlayerActive if condition.negated => Some(Need::Death(-1)),
                _ => None,
            });
        }
        self.list.extend((!self.timers.is_empty()).then_some(Need::Time));
        program.actions_of(trigger).for_each(|action| self.add_getter(program, trigger, action));
    }

    fn add_getter(&mut self, program: &Program, trigger: &Trigger, action: &Action) {
        let compared = || {
            action
                .output()
                .map(|output| compared_with(program, trigger, output))
                .unwrap_or_default()
        };
        let need = match action.kind {
            Does::Get(Fact::SpecialType) => {
                return self.list.extend(compared().into_iter().map(Need::Special));
            }
            Does::Get(Fact::DamageType) => {
                return self.list.extend(compared().into_iter().map(Need::Damage));
            }
            Does::Get(Fact::Holder | Fact::Weapon) => Need::Carrying,
            Does::Get(Fact::Equipment) => Need::Equipment,
            Does::Get(Fact::Vehicle) => Need::Vehicle,
            Does::Get(Fact::Distance) => Need::Distance,
            Does::Get(Fact::Target) => Need::Aim,
            Does::Get(Fact::ButtonTime) => Need::Button(action.word(1)),
            Does::Get(Fact::Speed) => Need::Reading("speed"),
            Does::Get(Fact::Orientation) => Need::Reading("orientation"),
            Does::Fetch(layout::HEALTH) => Need::Reading("health"),
            Does::Fetch(layout::SHIELD) => Need::Reading("shield"),
            Does::Fetch(layout::POSITION) => Need::Reading("position"),
            _ => return,
        };
        self.list.insert(need);
    }
}

/// The literals that a trigger compares a variable with.
fn compared_with(program: &Program, trigger: &Trigger, variable: &Ref) -> Vec<i32> {
    let tests = program.conditions_of(trigger).filter(|condition| condition.kind == Asks::If);
    let tests = tests.filter(|test| test.reference(0).name == variable.name);
    tests.filter_map(|test| test.reference(2).literal()).collect()
}

impl Program {
    pub(super) fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| {
            let accesses: Vec<_> =
                self.triggers.iter().map(|trigger| access(self, trigger)).collect();
            let needs: Vec<_> = (0..self.triggers.len())
                .map(|index| self.needs_by_distance(index, &accesses))
                .collect();
            let testing_areas =
                needs.iter().map(|needs| &needs[0]).filter(|needs| needs.has(Need::Area));
            let area_filters = testing_areas.fold(0, |filters, needs| filters | needs.filters);
            Survey { scratch: scratch(self, &accesses), accesses, needs, area_filters }
        })
    }

    fn needs_by_distance(&self, trigger: usize, accesses: &[Access]) -> Vec<Needs> {
        let (mut seen, mut frontier, mut rings) =
            (BTreeSet::from([trigger]), vec![trigger], Vec::new());
        while !frontier.is_empty() && rings.len() <= STEPS_BACK {
            let mut needs = Needs::default();
            frontier.iter().for_each(|index| needs.add(self, &self.triggers[*index]));
            rings.push(needs);
            // A trigger that only resets a variable fires once another has changed it.
            let touched = frontier.iter().flat_map(|index| {
                let is_reset = !self.blocks[self.triggers[*index].block]
                    .statements
                    .iter()
                    .any(|statement| matches!(statement, Statement::Test(_)));
                accesses[*index]
                    .reads
                    .iter()
                    .chain(accesses[*index].writes.iter().filter(move |_| is_reset))
            });
            let touched: BTreeSet<_> =
                touched.map(String::as_str).filter(|name| *name != OBJECTS).collect();
            let writes_any = |index: &usize| {
                accesses[*index]
                    .writes
                    .iter()
                    .any(|name| touched.contains(name.trim_end_matches(".rate")))
            };
            frontier = (0..accesses.len())
                .filter(writes_any)
                .filter(|index| seen.insert(*index))
                .collect();
        }
        rings
    }
}
