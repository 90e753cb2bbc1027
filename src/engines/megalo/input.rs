//! What players and the world can do.

use serde::{Deserialize, Serialize};

/// Something that happens in a match. Players are numbered from 0.
///
/// An object is named `"label:2"` or `"type:2"`, for the second that the round has had of that
/// label or type. `"label"` is the first that still exists, and `"body:2"` is player 2's body.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Input {
    /// A player joins and spawns, on the smaller team if none is named.
    Join {
        player: u8,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        team: Option<String>,
    },
    /// A player leaves the match.
    Quit { player: u8 },
    /// A player changes team.
    Team { player: u8, team: String },
    /// A player will spawn as a Spartan or an Elite.
    Species { player: u8, species: Species },
    /// A dead player spawns without waiting.
    Spawn { player: u8 },
    /// One player kills another, a teammate or themself. `damage` is the game's number for the
    /// source of the damage. A victim who is dead spawns first.
    Kill {
        victim: u8,
        killer: u8,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        cause: Option<Cause>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        headshot: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        assist: Option<u8>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        damage: Option<u8>,
    },
    /// A player is killed by the environment.
    Die { player: u8 },
    /// A player goes inside an object's boundary.
    Enter { player: u8, area: String },
    /// A player leaves one area, or all.
    Leave {
        player: u8,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        area: Option<String>,
    },
    /// A player takes a weapon, an objective or an armour ability.
    PickUp { player: u8, object: String },
    /// A player drops an object, or whatever is in hand.
    Drop {
        player: u8,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        object: Option<String>,
    },
    /// A player gets into a vehicle.
    Board { player: u8, vehicle: String },
    /// A player gets out of a vehicle.
    Alight { player: u8 },
    /// A player starts or stops using their armour ability.
    Equipment { player: u8, active: bool },
    /// A player aims at an object, or at nothing.
    Aim {
        player: u8,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        object: Option<String>,
    },
    /// A player holds a button down.
    Press { player: u8, button: String },
    /// A player lets a button go.
    Release { player: u8, button: String },
    /// Adds an object to the map, for this round and later ones.
    Place {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        label: Option<String>,
        #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
        kind: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        team: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        user_data: Option<i16>,
    },
    /// An object comes to rest inside one area, or outside all.
    Move {
        object: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        area: Option<String>,
    },
    /// An object leaves the playable space, until it is moved.
    OutOfBounds { object: String },
    /// An object is destroyed, perhaps by a player.
    Destroy {
        object: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        killer: Option<u8>,
    },
    /// What scripts read of an object from now on: its `health`, `shield`, `power` or `position`
    /// in percent, its `speed` in feet a second, or its `orientation` from 1 to 6.
    Reading { object: String, of: String, value: i16 },
    /// How far apart two objects are from now on.
    Distance { from: String, to: String, feet: u16 },
    /// Sets a timer, and leaves its rate. A member's bare name sets that timer of every owner.
    TimerSet { name: String, seconds: u32 },
    /// The host changes. A second change within five seconds is a double migration.
    HostMigration,
    /// The host changes twice at once.
    DoubleMigration,
}

/// How a kill was made, where scripts can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "these are the game's own words")]
pub enum Cause {
    Melee = 1,
    Assassination,
    Splatter,
    Sticky,
}

/// What a player spawns as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "these are the game's own words")]
pub enum Species {
    #[default]
    Spartan,
    Elite,
}

impl Input {
    /// A plain kill.
    pub fn kill(victim: u8, killer: u8) -> Self {
        Self::Kill { victim, killer, cause: None, headshot: false, assist: None, damage: None }
    }
}
