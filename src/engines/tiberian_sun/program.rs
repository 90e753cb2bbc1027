//! A loaded mission: everything that never changes while it is played.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::actions::{Action, Op};
use super::events::{Event, Test};
use super::lint::Analysis;
use super::scripts::{Order, Step, path};
use crate::{Error, Finding, Location, Result};

/// Frames in a game second, whatever the game's speed.
pub(super) const SECOND: i64 = 15;

/// An object's health when it is whole.
pub(super) const FULL_HEALTH: u16 = 256;

/// A place on the map, as x and y.
pub(super) type Cell = (i32, i32);

pub(super) struct Program {
    pub file: Arc<Path>,
    pub houses: Houses,
    pub triggers: Vec<TriggerType>,
    pub tags: Vec<TagType>,
    pub teams: Vec<TeamType>,
    pub types: Vec<ObjectType>,
    pub objects: Vec<Placed>,
    /// Each tagged cell with its tag, in the order of x and then y.
    pub cells: Vec<(Cell, usize)>,
    pub waypoints: std::collections::BTreeMap<i32, Cell>,
    pub variable_names: Vec<Option<String>>,
    pub variables_at_start: u128,
    pub rules: Rules,
    pub layout: Layout,
    pub names: Names,
    /// Whether the map is laid over another, which may hold what this one lacks.
    pub is_overlay: bool,
    pub counts: Vec<(&'static str, usize)>,
    /// What the loader saw wrong in single rows.
    pub flaws: Vec<Finding>,
    /// For `lint` and `init`, which a replay does without.
    pub analysis: OnceLock<Analysis>,
}

/// Figures from the rules file and from the map's own `[General]`, `[Basic]` and `[Lighting]`.
pub(super) struct Rules {
    pub has_rules_file: bool,
    pub inherits_timer: bool,
    pub verdict_delay: i64,
    pub near_cells: f64,
    pub red_health: f64,
    pub light: i32,
    pub storm_light: i32,
    pub storm_warning: i64,
    pub light_step: i32,
    pub light_rate: i64,
}

/// Where the tags start out.
#[derive(Default)]
pub(super) struct Layout {
    /// The tag types that have a shared instance, in the order in which those are made.
    pub shared: Vec<usize>,
    /// The shared instance in each slot: the general list, then each house's list.
    pub slots: Arc<Vec<usize>>,
    /// Where each of those lists ends.
    pub list_ends: Vec<usize>,
    /// The shared instances on the zone list.
    pub zone: Vec<usize>,
    /// For each event that can be missed, the listed instances that must be woken to catch it.
    pub listeners: HashMap<i32, Vec<usize>>,
    /// For each variable, the trigger types whose countdown restarts when it changes.
    pub restarts: Vec<Vec<usize>>,
    /// The trigger types that test the light.
    pub light_watchers: Vec<usize>,
}

impl Layout {
    pub fn general(&self) -> Range<usize> {
        0..self.list_ends[0]
    }

    pub fn house(&self, house: usize) -> Range<usize> {
        self.list_ends[house]..self.list_ends[house + 1]
    }

    /// The list that a slot is in.
    pub fn list_of(&self, slot: usize) -> Range<usize> {
        match self.list_ends.partition_point(|&end| end <= slot) {
            0 => self.general(),
            list => self.house(list - 1),
        }
    }
}

pub(super) struct Houses {
    /// The houses in play, in the order of their turns.
    pub list: Vec<House>,
    pub player: usize,
    pub is_campaign: bool,
    pub by_name: Index,
    pub by_number: HashMap<i32, usize>,
}

pub(super) struct House {
    pub name: String,
    pub credits: i64,
    pub is_human: bool,
    /// Whether it begins with a construction vehicle from the lobby.
    pub has_start_position: bool,
    pub is_allied_to_player: bool,
}

impl Houses {
    /// The house in play that an event or action means by a number.
    pub fn numbered(&self, number: i32) -> Option<usize> {
        self.by_number.get(&number).copied()
    }

    /// Who attacks a house's objects when an input does not say.
    pub fn enemy_of(&self, house: usize) -> usize {
        let mut others = (0..self.list.len()).filter(|&other| other != self.player);
        let hostile = others.clone().find(|&other| !self.list[other].is_allied_to_player);
        match house == self.player {
            true => hostile.or(others.next()).unwrap_or(self.player),
            false => self.player,
        }
    }
}

pub(super) struct TriggerType {
    pub id: String,
    pub name: String,
    /// The subject of the `set` event for enabling or disabling it.
    pub switch: String,
    pub owner_name: String,
    /// `None` if that house is not in play, so that the game deletes the trigger.
    pub owner: Option<usize>,
    pub link: Option<usize>,
    pub starts_enabled: bool,
    pub difficulties: [bool; 3],
    pub events: Vec<Event>,
    pub actions: Vec<Action>,
    /// The tag types whose chain it is in.
    pub tags: Vec<usize>,
    pub line: u32,
    pub events_line: u32,
    pub actions_line: u32,
}

impl TriggerType {
    pub fn has_countdown(&self) -> bool {
        self.events.iter().any(|event| event.test == Test::Countdown)
    }

    pub fn waits_on(&self, id: i32) -> bool {
        self.events.iter().any(|event| event.id == id)
    }

    pub fn does(&self, op: Op) -> bool {
        self.actions.iter().any(|action| action.op == op)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Persistence {
    Volatile,
    Semi,
    Persistent,
    /// Any other number, with which the tag never fires.
    Invalid,
}

pub(super) struct TagType {
    pub id: String,
    pub name: String,
    pub persistence: Persistence,
    /// Its triggers in link order. The game examines them last to first.
    pub chain: Vec<usize>,
    /// Its shared instance, if it is placed or listed.
    pub shared: Option<usize>,
    /// Its places in the general list and in its house's list.
    pub slots: [Option<usize>; 2],
    pub objects: Vec<usize>,
    pub cells: Vec<usize>,
    pub teams: Vec<usize>,
    pub line: u32,
}

impl TagType {
    /// Whether any object, cell or team type names it.
    pub fn is_placed(&self) -> bool {
        self.objects.len() + self.cells.len() + self.teams.len() > 0
    }
}

pub(super) struct TeamType {
    pub id: String,
    pub name: String,
    pub house: Option<usize>,
    pub tag: Option<usize>,
    pub tags_transports_only: bool,
    /// The type of each member.
    pub members: Arc<[usize]>,
    pub has_assumed_members: bool,
    pub steps: Vec<Step>,
    /// Whether an AI trigger can create it.
    pub is_raised_by_ai: bool,
}

impl TeamType {
    /// The steps that a team of this type can come to, in order.
    pub fn reachable_steps(&self) -> impl Iterator<Item = (usize, Step)> {
        let mut has_members = !self.members.is_empty();
        path(&self.steps, 0).take_while(move |(_, step)| {
            let is_last = matches!(step.order, Order::DeleteMembers | Order::SelfDestruct);
            std::mem::replace(&mut has_members, !is_last)
        })
    }
}

/// The four sorts of object, each with its own numbering of types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A structure.
    Building,
    /// What the game's files call a unit.
    #[serde(rename = "unit")]
    Vehicle,
    /// A soldier or a creature.
    Infantry,
    /// What "all destroyed" does not count.
    Aircraft,
}

pub(super) struct ObjectType {
    pub name: String,
    pub kind: Kind,
    /// Its place in the rules file's list, which is what events name.
    pub number: Option<i32>,
    pub is_insignificant: bool,
    /// `None` where no file that was read says.
    pub is_factory: Option<bool>,
    pub is_transport: Option<bool>,
}

/// An object that the map places.
pub(super) struct Placed {
    pub object_type: usize,
    pub house: usize,
    pub health: u16,
    pub cell: Cell,
    pub tag: Option<usize>,
}

/// One of the 50 locals or the 50 globals.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Variable(pub usize);

impl Variable {
    const OF_EACH: usize = 50;
    pub const COUNT: usize = 2 * Self::OF_EACH;

    pub fn local(number: i32) -> Option<Self> {
        usize::try_from(number).ok().filter(|&n| n < Self::OF_EACH).map(Self)
    }

    pub fn global(number: i32) -> Option<Self> {
        Self::local(number).map(|Self(n)| Self(n + Self::OF_EACH))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self)
    }

    pub fn is_global(self) -> bool {
        self.0 >= Self::OF_EACH
    }

    pub fn number(self) -> usize {
        self.0 % Self::OF_EACH
    }

    pub fn bit(self) -> u128 {
        1 << self.0
    }

    /// `local[3]`. Triggers know a variable by number; its name is only a label.
    pub fn subject(self) -> &'static str {
        static SUBJECTS: LazyLock<Vec<String>> = LazyLock::new(|| {
            let scope = |variable: Variable| if variable.is_global() { "global" } else { "local" };
            Variable::all().map(|v| format!("{}[{}]", scope(v), v.number())).collect()
        });
        &SUBJECTS[self.0]
    }
}

/// Names, in any letter case, and what they stand for. The first to claim a name keeps it.
#[derive(Default)]
pub(super) struct Index(HashMap<String, usize>);

impl Index {
    pub fn add(&mut self, name: &str, index: usize) -> usize {
        *self.0.entry(name.to_ascii_lowercase()).or_insert(index)
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.0.get(&name.to_ascii_lowercase()).copied()
    }

    /// The same for a name that a user typed, with an error that suggests the nearest.
    pub fn find<'a>(
        &self,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a String>,
    ) -> Result<usize> {
        self.get(name).ok_or_else(|| {
            Error::new(format!("the mission has no {what} {name:?}")).suggest(name, known)
        })
    }
}

#[derive(Default)]
pub(super) struct Names {
    /// By id.
    pub triggers: Index,
    /// By id, by name, or by the id or name of one of their triggers.
    pub tags: Index,
    /// By id or name.
    pub teams: Index,
    pub types: Index,
}

impl Program {
    pub fn at(&self, line: u32) -> Location {
        Location::line(self.file.clone(), line)
    }

    pub fn house_named(&self, name: &str) -> Result<usize> {
        let known = self.houses.list.iter().map(|house| &house.name);
        self.houses.by_name.find("house in play called", name, known)
    }

    pub fn tag_named(&self, name: &str) -> Result<usize> {
        self.names.tags.find("tag", name, self.tags.iter().flat_map(|tag| [&tag.id, &tag.name]))
    }

    pub fn team_named(&self, name: &str) -> Result<usize> {
        let known = self.teams.iter().flat_map(|team| [&team.id, &team.name]);
        self.names.teams.find("team", name, known)
    }

    pub fn type_named(&self, name: &str) -> Result<usize> {
        self.names.types.find("object type", name, self.types.iter().map(|known| &known.name))
    }

    /// A local or a global, by number or by name.
    pub fn variable_named(&self, is_global: bool, name: &str) -> Result<Variable> {
        let scope = || Variable::all().filter(|variable| variable.is_global() == is_global);
        let label = |variable: Variable| self.variable_names[variable.0].as_deref();
        let found = scope().find(|&variable| {
            name.parse() == Ok(variable.number())
                || label(variable).is_some_and(|label| label.eq_ignore_ascii_case(name))
        });
        found.ok_or_else(|| {
            let (what, source) = match is_global {
                true => ("global", "the rules file, given as `rules_ini=`"),
                false => ("local", "the map's [VariableNames]"),
            };
            Error::new(format!("the mission has no {what} {name:?}"))
                .help(format!("give a number from 0 to 49, or a name from {source}"))
                .suggest(name, scope().filter_map(label))
        })
    }

    /// The triggers in a tag's chain.
    pub fn chain(&self, tag: usize) -> impl Iterator<Item = &TriggerType> + Clone {
        self.tags[tag].chain.iter().map(|&trigger| &self.triggers[trigger])
    }

    pub fn tag_waits_on(&self, tag: usize, event: i32) -> bool {
        self.chain(tag).any(|trigger| trigger.waits_on(event))
    }

    /// The house that an event is about: the one that it names, or else the trigger's owner.
    pub fn house_of(&self, trigger: &TriggerType, event: &Event) -> Option<usize> {
        if event.names_house() { self.houses.numbered(event.number) } else { trigger.owner }
    }

    pub fn cell_index(&self, cell: Cell) -> Option<usize> {
        self.cells.binary_search_by_key(&cell, |&(cell, _)| cell).ok()
    }
}

/// Messages name things by their labels, in quotes.
macro_rules! display_by_name {
    ($($named:ty),*) => {$(
        impl fmt::Display for $named {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "\"{}\"", self.name)
            }
        }
    )*};
}
display_by_name!(TriggerType, TagType, TeamType);
