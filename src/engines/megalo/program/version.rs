//! The builds of the game, and the limits of each.

use std::fmt;

use super::{Scope, Type};

pub const TRIGGERS_MAX: usize = 320;
pub const CONDITIONS_MAX: usize = 512;
pub const ACTIONS_MAX: usize = 1024;
pub const OPTIONS_MAX: usize = 16;
pub const TRAITS_MAX: usize = 16;
pub const FILTERS_MAX: usize = 16;
pub const WIDGETS_MAX: usize = 4;
pub const STATS_MAX: usize = 4;
pub const STRINGS_MAX: usize = 112;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    Alpha,
    Beta,
    Release,
    Update,
    #[default]
    Mcc,
}

impl Version {
    /// The default comes first.
    pub const NAMED: [(&str, Self); 5] = [
        ("mcc", Self::Mcc),
        ("49", Self::Alpha),
        ("73", Self::Beta),
        ("106", Self::Release),
        ("107", Self::Update),
    ];

    /// How many variables of a type can be declared.
    pub fn slots(self, scope: Scope, ty: Type) -> usize {
        let slots = match (scope, self) {
            (Scope::Global, _) => [12, 8, 8, 8, 16],
            (Scope::Player, Self::Alpha) => [8, 4, 3, 3, 6],
            (Scope::Team, Self::Alpha) => [3, 3, 3, 3, 6],
            (Scope::Player, Self::Beta) | (Scope::Team, _) => [8, 4, 4, 4, 6],
            (Scope::Player, _) => [8, 4, 4, 4, 4],
            (Scope::Object, Self::Alpha | Self::Beta) => [8, 4, 3, 4, 6],
            (Scope::Object, _) => [8, 4, 2, 4, 4],
        };
        slots[ty as usize]
    }

    /// How many temporaries of a type fit before they take free global slots.
    pub fn temporaries(self, ty: Type) -> usize {
        if self == Self::Mcc { [10, 0, 6, 3, 8][ty as usize] } else { 0 }
    }

    /// How many objects can hold script data at once.
    pub fn scripted_objects(self) -> usize {
        if self == Self::Mcc { 512 } else { 256 }
    }

    /// A result as a number variable keeps it.
    pub fn narrow(self, number: i32) -> i32 {
        if self == Self::Mcc { number } else { (number as i16).into() }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = Self::NAMED.iter().find(|(_, version)| version == self);
        f.write_str(named.map_or("", |(name, _)| name))
    }
}
