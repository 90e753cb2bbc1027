//! A gametype as both front ends leave it, and as the machine runs it.

pub(super) mod actions;
pub(super) mod call;
pub(super) mod conditions;
mod game_names;
pub(super) mod layout;
mod listing;
pub(super) mod options;
pub(super) mod reference;
pub(super) mod version;
pub(super) mod words;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

pub(super) use actions::Does;
pub(super) use call::{Arg, Call, Field, Param, Spec};
pub(super) use conditions::Asks;
pub(super) use options::{Builtin, Options, UserOption};
pub(super) use reference::{Base, Context, Member, Ref, Scope, Type};
pub(super) use version::Version;

use super::analysis::Survey;
use crate::Location;

pub(super) type Action = Call<Does>;
pub(super) type Condition = Call<Asks>;

#[derive(Default)]
pub(super) struct Program {
    pub version: Version,
    /// The top-level triggers, in the order in which they run.
    pub triggers: Vec<Trigger>,
    /// Bodies refer to each other by index, since compiled ones can be shared and recursive.
    pub blocks: Vec<Block>,
    pub actions: Vec<Action>,
    /// By [`Scope`], then by [`Type`].
    pub variables: [[Vec<Variable>; 5]; 4],
    pub options: Options,
    pub filters: Vec<Filter>,
    pub stats: Vec<Arc<str>>,
    pub widgets: Vec<Arc<str>>,
    pub traits: Vec<Arc<str>>,
    pub counts: Counts,
    /// What the source reader accepted and the official compiler would not, or would misread.
    pub oddities: Vec<Oddity>,
    /// Worked out when a search first asks.
    pub survey: OnceLock<Survey>,
}

/// As the game's limits count them: a `for_each` is a trigger and an action.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub triggers: usize,
    pub conditions: usize,
    pub actions: usize,
}

pub(super) struct Oddity {
    pub rule: &'static str,
    /// The trigger at fault, or else the name that is.
    pub subject: Result<usize, String>,
    pub message: String,
    pub fix: String,
    pub location: Location,
}

pub(super) struct Trigger {
    pub subject: String,
    pub name: Option<String>,
    /// The author's comment on it.
    pub comment: Option<String>,
    pub when: When,
    /// It runs once in so many seconds.
    pub interval: Option<u32>,
    pub block: usize,
    pub location: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum When {
    Tick,
    Initialization,
    LocalInitialization,
    HostMigration,
    DoubleMigration,
    ObjectDeath,
    Local,
    Pregame,
}

impl When {
    /// The events, in the order of a compiled gametype's entry points.
    pub const EVENTS: [(&str, Self); 7] = [
        ("initialization", Self::Initialization),
        ("local_initialization", Self::LocalInitialization),
        ("host_migration", Self::HostMigration),
        ("double_migration", Self::DoubleMigration),
        ("object_death", Self::ObjectDeath),
        ("local", Self::Local),
        ("pregame", Self::Pregame),
    ];

    pub fn event_name(self) -> Option<&'static str> {
        Self::EVENTS.iter().find(|(_, when)| *when == self).map(|(name, _)| *name)
    }

    pub fn is_every_tick(self) -> bool {
        matches!(self, Self::Tick | Self::Local)
    }
}

#[derive(Default)]
pub(super) struct Block {
    pub each: Each,
    pub statements: Vec<Statement>,
}

/// What a block runs once for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Each {
    #[default]
    Once,
    Player,
    RandomPlayer,
    Team,
    Object,
    Filter(usize),
}

impl Each {
    /// In the order of their compiled numbers.
    pub const NAMED: [(&str, Self); 5] = [
        ("general", Self::Once),
        ("player", Self::Player),
        ("random_player", Self::RandomPlayer),
        ("team", Self::Team),
        ("object", Self::Object),
    ];

    /// The `current_*` name that the loop sets.
    pub fn context(self) -> Option<Context> {
        match self {
            Self::Once => None,
            Self::Player | Self::RandomPlayer => Some(Context::Player),
            Self::Team => Some(Context::Team),
            Self::Object | Self::Filter(_) => Some(Context::Object),
        }
    }
}

pub(super) enum Statement {
    /// Conditions joined by `or`. The block halts unless one holds.
    Test(Vec<Condition>),
    Action(usize),
    Block(usize),
}

pub(super) struct Variable {
    pub name: Arc<str>,
    pub networked: bool,
    pub initial: Ref,
}

/// A `map_object`. Each criterion that it has narrows it.
#[derive(Default)]
pub(super) struct Filter {
    pub name: Arc<str>,
    pub label: Option<Arc<str>>,
    pub kind: Option<i32>,
    pub team: Option<usize>,
    pub user_data: Option<i32>,
    pub min: usize,
}

impl Program {
    pub fn variables(&self, scope: Scope, ty: Type) -> &[Variable] {
        &self.variables[scope as usize][ty as usize]
    }

    pub fn variables_mut(&mut self, scope: Scope, ty: Type) -> &mut Vec<Variable> {
        &mut self.variables[scope as usize][ty as usize]
    }

    pub fn labels(&self) -> impl Iterator<Item = &str> + Clone {
        self.filters.iter().filter_map(|filter| filter.label.as_deref())
    }

    pub fn timer_names(&self) -> impl Iterator<Item = &str> {
        let timers = Scope::ALL.into_iter().flat_map(|scope| self.variables(scope, Type::Timer));
        timers.map(|timer| &*timer.name).chain(reference::CLOCKS)
    }

    pub fn trigger_named(&self, subject: &str) -> Option<usize> {
        self.triggers.iter().position(|trigger| trigger.subject == subject)
    }

    /// A trigger's own block and all that it can reach, each once, in source order.
    pub fn blocks_of(&self, trigger: &Trigger) -> Vec<&Block> {
        let mut seen = vec![false; self.blocks.len()];
        let (mut pending, mut found) = (vec![trigger.block], Vec::new());
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut seen[index], true) {
                found.push(&self.blocks[index]);
                pending.extend(self.blocks[index].statements.iter().rev().filter_map(
                    |statement| {
                        if let Statement::Block(inner) = statement { Some(*inner) } else { None }
                    },
                ));
            }
        }
        found
    }

    pub fn actions_of(&self, trigger: &Trigger) -> impl Iterator<Item = &Action> + use<'_> {
        let statements = self.blocks_of(trigger).into_iter().flat_map(|block| &block.statements);
        statements.filter_map(|statement| match statement {
            Statement::Action(index) => Some(&self.actions[*index]),
            _ => None,
        })
    }

    pub fn conditions_of(&self, trigger: &Trigger) -> impl Iterator<Item = &Condition> + use<'_> {
        let statements = self.blocks_of(trigger).into_iter().flat_map(|block| &block.statements);
        statements.flat_map(|statement| match statement {
            Statement::Test(group) => &group[..],
            _ => &[],
        })
    }

    /// Gives each trigger its name or, failing that, one that survives being moved.
    pub fn assign_subjects(&mut self) {
        let mut twins = BTreeMap::<String, u32>::new();
        for index in 0..self.triggers.len() {
            let trigger = &self.triggers[index];
            self.triggers[index].subject = trigger.name.clone().unwrap_or_else(|| {
                let hash = blake3::hash(self.lowered(trigger).as_bytes()).to_hex();
                let subject = format!("{}#{}", self.kind_of(trigger), &hash[..6]);
                match twins.entry(subject.clone()).and_modify(|count| *count += 1).or_insert(1) {
                    1 => subject,
                    count => format!("{subject}-{count}"),
                }
            });
        }
    }
}
