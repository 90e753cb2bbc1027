//! Game options: the built-in ones, and a gametype's own.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::layout;

/// Each built-in number with its default and its largest value, in compiled order.
const BUILTINS: [(&str, i32, i32); 29] = [
    ("round_index", 0, 0),
    ("symmetric_gametype", 0, 1),
    ("score_to_win_round", 0, 32767),
    ("fire_teams_enabled", 0, 1),
    ("teams_enabled", 0, 1),
    ("round_time_limit", 0, 255),
    ("round_count", 1, 31),
    ("perfection_enabled", 0, 1),
    ("early_victory_win_count", 0, 15),
    ("sudden_death_time_limit", 0, 126),
    ("grace_period_time_limit", 0, 31),
    ("lives_per_round", 0, 63),
    ("team_lives_per_round", 0, 127),
    ("respawn_time", 5, 255),
    ("suicide_respawn_penalty", 5, 255),
    ("betrayal_respawn_penalty", 5, 255),
    ("respawn_time_growth", 0, 15),
    ("loadout_selection_time", 0, 15),
    ("respawn_traits_duration", 5, 63),
    ("friendly_fire_enabled", 1, 1),
    ("betrayal_booting_enabled", 1, 1),
    ("enemy_voice_enabled", 1, 1),
    ("open_channel_voice_enabled", 1, 1),
    ("dead_player_voice_enabled", 1, 1),
    ("grenades_on_map", 1, 1),
    ("indestructible_vehicles", 0, 1),
    ("red_powerup_duration", 30, 127),
    ("blue_powerup_duration", 30, 127),
    ("yellow_powerup_duration", 30, 127),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Builtin(usize);

impl Builtin {
    pub const ROUND_INDEX: Self = Self(0);
    pub const SYMMETRIC: Self = Self(1);
    pub const SCORE_TO_WIN: Self = Self(2);
    pub const FIRETEAMS: Self = Self(3);
    pub const TEAMS: Self = Self(4);
    pub const ROUND_MINUTES: Self = Self(5);
    pub const ROUND_COUNT: Self = Self(6);
    pub const WINS_NEEDED: Self = Self(8);
    pub const SUDDEN_DEATH: Self = Self(9);
    pub const GRACE_PERIOD: Self = Self(10);
    pub const LIVES: Self = Self(11);
    pub const RESPAWN_TIME: Self = Self(13);
    pub const LOADOUT_TIME: Self = Self(17);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..BUILTINS.len()).map(Self)
    }

    /// Those that a gametype or a lobby can set.
    pub fn settable() -> impl Iterator<Item = Self> {
        Self::all().skip(1)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|builtin| builtin.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        BUILTINS[self.0].0
    }

    pub fn range(self) -> RangeInclusive<i32> {
        match self {
            Self::SCORE_TO_WIN => -32768..=32767,
            Self::SUDDEN_DEATH => -1..=BUILTINS[self.0].2,
            _ => 0..=BUILTINS[self.0].2,
        }
    }

    pub fn cell(self) -> usize {
        layout::BUILTINS + self.0
    }
}

#[derive(Default)]
pub struct Options {
    given: [Option<i32>; BUILTINS.len()],
    pub user: Vec<UserOption>,
}

impl Options {
    pub fn get(&self, builtin: Builtin) -> i32 {
        self.given[builtin.0].unwrap_or(BUILTINS[builtin.0].1)
    }

    pub fn set(&mut self, builtin: Builtin, value: i32) {
        self.given[builtin.0] = Some(value);
    }

    /// Changes an option's default, which matters only if nothing sets it.
    pub fn default_to(&mut self, builtin: Builtin, value: i32) {
        self.given[builtin.0].get_or_insert(value);
    }
}

#[derive(Default)]
pub struct UserOption {
    pub name: Arc<str>,
    /// What the lobby calls it.
    pub title: Arc<str>,
    pub value: i32,
    /// Its values; or, if it is ranged, its least and greatest.
    pub values: Vec<i32>,
    pub ranged: bool,
}

impl UserOption {
    pub fn allows(&self, value: i32) -> bool {
        match self.values[..] {
            [least, greatest] if self.ranged => (least..=greatest).contains(&value),
            _ => value == self.value || self.values.contains(&value),
        }
    }

    pub fn describe_values(&self) -> String {
        let values: Vec<_> = self.values.iter().map(i32::to_string).collect();
        if self.ranged {
            format!("from {}", values.join(" to "))
        } else {
            format!("one of {}", values.join(", "))
        }
    }
}
