//! What a player or the world can do to a mission.

use serde::{Deserialize, Serialize};

use super::program::Kind;

/// An input to a Tiberian Sun mission. `docs/tiberian-sun.md` gives the offers that each makes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the fields of struct variants are explained by their variants")]
pub enum Input {
    /// Sets the mission timer and starts it.
    TimerSet { seconds: u32 },
    /// Extends the mission timer and starts it.
    TimerAdd { seconds: u32 },
    /// Shortens the mission timer and starts it.
    TimerSubtract { seconds: u32 },
    /// Resumes the mission timer.
    TimerStart,
    /// Freezes the mission timer.
    TimerStop,
    /// Sets a local variable.
    SetLocal(Name),
    /// Clears a local variable.
    ClearLocal(Name),
    /// Sets a global variable.
    SetGlobal(Name),
    /// Clears a global variable.
    ClearGlobal(Name),
    /// A unit with no tag of its own ends a move in a cell.
    Enter(Place),
    /// A unit enters the movement zone of a cell, without stepping on the cell.
    EnterZone(Place),
    /// The bridge at a cell falls.
    DestroyBridge(Place),
    /// Objects end a move at `waypoint` or `cell`.
    Move(Objects),
    /// Objects are hit, and left with `health` per cent, or else with a scratch.
    Damage(Objects),
    /// Objects are made whole again.
    Repair(Objects),
    /// Objects are killed.
    Destroy(Objects),
    /// Objects are sold.
    Sell(Objects),
    /// An engineer or a thief takes objects.
    Capture(Objects),
    /// A soldier walks into objects, and does not take them.
    Infiltrate(Objects),
    /// Soldiers are used up by walking into something.
    Consume(Objects),
    /// The player sees objects for the first time.
    Discover(Objects),
    /// The player selects objects.
    Select(Objects),
    /// An enemy walks into objects' spotlights.
    Spotlight(Objects),
    /// Objects are stunned by a pulse or a web.
    Paralyze(Objects),
    /// A limpet drone fastens on to objects.
    Limpet(Objects),
    /// Objects pick up a crate.
    CollectCrate(Objects),
    /// A unit with no tag of its own picks up a crate.
    Crate,
    /// A house finishes building something.
    Build(Product),
    /// A house's money becomes `amount`.
    Credits {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        house: Option<String>,
        amount: u32,
    },
    /// A house's power falls short, or recovers.
    Power {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        house: Option<String>,
        low: bool,
    },
    /// A created team gets its members. An AI trigger's team is created first if need be.
    Recruit { team: String },
    /// A living team reaches a step of its script, counted from 0, or else its next step.
    TeamStep {
        team: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        step: Option<usize>,
    },
    /// A living team drives, walks or flies off the map.
    TeamLeaves { team: String },
}

/// Something that the map numbers and may also name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number, or a name in quotes")]
pub enum Name {
    /// As triggers give it.
    Number(i32),
    /// As the map or the rules file calls it.
    Text(String),
}

/// A cell, given by exactly one of `tag`, `waypoint` and `cell`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    /// The first cell that still holds this tag.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    /// A waypoint's number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waypoint: Option<i32>,
    /// X and y.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<(i32, i32)>,
    /// Whose unit it is; by default the player's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub house: Option<String>,
    /// Every cell of the tag, one after another.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub all: bool,
}

/// The first living object that fits every field given, or as many as `count` or `all` says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Objects {
    /// A tag that it was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    /// The type of team that it is, or last was, in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    /// Its owner.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub house: Option<String>,
    /// Its type, such as `GAPOWR`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#type: Option<String>,
    /// Its kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    /// The waypoint that it stands on or, for `move`, goes to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waypoint: Option<i32>,
    /// The cell that it stands on or, for `move`, goes to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<(i32, i32)>,
    /// How many.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    /// As many as fit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub all: bool,
    /// The house that does it, or `"nobody"`. By default it is the player or, to the player's
    /// own objects, an enemy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// For `damage`: the health left, from 1 to 99 per cent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub health: Option<u16>,
}

/// What a house builds, given by exactly one of `building`, `unit`, `infantry` and `aircraft`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Product {
    /// Who builds it; by default the player.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub house: Option<String>,
    /// A type of building.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub building: Option<Name>,
    /// A type of vehicle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<Name>,
    /// A type of soldier.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub infantry: Option<Name>,
    /// A type of aircraft.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aircraft: Option<Name>,
    /// How many; by default one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
}
