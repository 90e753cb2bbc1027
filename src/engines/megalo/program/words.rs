//! Operands that are one word of a fixed list, with the spelling of each and its compiled form.

use std::borrow::Cow;

use super::Type::{self, Number, Player, Team};
use super::game_names;

/// How an index is stored in a compiled gametype. The last two can store -1, for none.
#[derive(Clone, Copy)]
pub enum Wire {
    Bits(u32),
    /// One more than the index.
    Biased(u32),
    /// A bit that is set for none, or else the index.
    Optional(u32),
}

pub struct Words {
    /// What one of them is, for messages.
    pub what: &'static str,
    pub wire: Wire,
    list: &'static str,
    /// Other spellings, each with its index.
    aliases: &'static [(&'static str, i32)],
    /// The words that operands follow.
    operands: &'static [(i32, &'static [Type])],
    /// Maps can add to the list. An entry that has no name is spelt with this and its number.
    prefix: Option<&'static str>,
    /// The official compiler wants it in quotes.
    pub quoted: bool,
}

impl Words {
    const fn new(what: &'static str, wire: Wire, list: &'static str) -> Self {
        Self { what, wire, list, aliases: &[], operands: &[], prefix: None, quoted: false }
    }

    const fn assets(
        what: &'static str,
        prefix: &'static str,
        wire: Wire,
        list: &'static str,
    ) -> Self {
        Self { prefix: Some(prefix), ..Self::new(what, wire, list) }
    }

    fn has_none(&self) -> bool {
        !matches!(self.wire, Wire::Bits(_))
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.list.split_whitespace().filter(|name| *name != "-")
    }

    pub fn find(&self, word: &str) -> Option<i32> {
        let is_word = |name: &str| name.eq_ignore_ascii_case(word) && name != "-";
        let numbered =
            || word.strip_prefix(self.prefix?)?.parse::<u16>().ok().filter(|n| *n < 2048);
        (self.aliases.iter().find(|(alias, _)| is_word(alias)).map(|(_, index)| *index))
            .or_else(|| self.list.split_whitespace().position(is_word).map(|index| index as i32))
            .or_else(|| (self.has_none() && is_word("none")).then_some(-1))
            .or_else(|| numbered().map(i32::from))
    }

    /// The name of an index, unless the list cannot have it.
    pub fn get(&self, index: i32) -> Option<Cow<'static, str>> {
        let Ok(position) = usize::try_from(index) else { return Some("none".into()) };
        match self.list.split_whitespace().nth(position) {
            Some("-") | None => (self.aliases.iter().find(|(_, aliased)| *aliased == index))
                .map(|(alias, _)| (*alias).into())
                .or_else(|| self.prefix.map(|prefix| format!("{prefix}{index}").into())),
            Some(name) => Some(name.into()),
        }
    }

    pub fn name(&self, index: i32) -> Cow<'static, str> {
        self.get(index).unwrap_or_default()
    }

    pub fn operands(&self, index: i32) -> &'static [Type] {
        self.operands.iter().find(|(word, _)| *word == index).map_or(&[], |(_, types)| types)
    }
}

use Wire::{Biased, Bits, Optional};

pub static OBJECT_TYPES: Words = Words {
    quoted: true,
    ..Words::assets("object type", "type_", Optional(11), game_names::OBJECT_TYPES)
};
pub static STRING_IDS: Words = Words {
    quoted: true,
    ..Words::assets("variant or animation", "name_", Biased(8), game_names::STRING_IDS)
};
pub static INCIDENTS: Words =
    Words::assets("incident", "incident_", Biased(10), game_names::INCIDENTS);
pub static SOUNDS: Words = Words::assets("sound", "sound_", Biased(7), game_names::SOUNDS);
pub static WIDGET_ICONS: Words =
    Words::assets("icon", "icon_", Optional(6), game_names::WIDGET_ICONS);

pub static TEAMS: Words = Words::new(
    "team",
    Biased(4),
    "defenders attackers third_party fourth_party fifth_party sixth_party seventh_party
     eighth_party neutral",
);

pub const SET_TO: i32 = 4;
pub const LEFT_SHIFT: i32 = 10;
pub const RIGHT_SHIFT: i32 = 11;
pub const ABS: i32 = 12;
#[rustfmt::skip]
pub static OPERATIONS: Words = Words {
    aliases: &[
        ("+=", 0), ("-=", 1), ("*=", 2), ("/=", 3), ("=", 4), ("%=", 5), ("&=", 6), ("|=", 7),
        ("^=", 8), ("~=", 9), ("<<", 10), ("<<=", 10), (">>", 11), (">>=", 11),
    ],
    ..Words::new(
        "operation",
        Bits(4),
        "add subtract multiply divide set_to modulo and or xor not lshift rshift abs",
    )
};

/// Applies one of [`OPERATIONS`]. Division by zero has no result.
pub fn calculate(left: i32, operation: i32, right: i32) -> Option<i32> {
    Some(match operation {
        SET_TO => right,
        0 => left.wrapping_add(right),
        1 => left.wrapping_sub(right),
        2 => left.wrapping_mul(right),
        3 | 5 if right == 0 => return None,
        3 => left.wrapping_div(right),
        5 => left.wrapping_rem(right),
        6 => left & right,
        7 => left | right,
        8 => left ^ right,
        9 => left & !right,
        LEFT_SHIFT => left.wrapping_shl(right as u32),
        RIGHT_SHIFT => left.wrapping_shr(right as u32),
        _ => right.wrapping_abs(),
    })
}

pub const EQUAL_TO: i32 = 2;
pub const NOT_EQUAL_TO: i32 = 5;
pub static COMPARISONS: Words = Words {
    aliases: &[("<", 0), (">", 1), ("==", 2), ("=", 2), ("<=", 3), (">=", 4), ("!=", 5)],
    ..Words::new(
        "comparison",
        Bits(3),
        "less_than greater_than equal_to less_than_or_equal_to greater_than_or_equal_to
         not_equal_to",
    )
};

/// Applies one of [`COMPARISONS`].
#[inline]
pub fn compare(left: i32, comparison: i32, right: i32) -> bool {
    // One bit each for less, equal and greater.
    const HOLDS: [u8; 6] = [0b001, 0b100, 0b010, 0b011, 0b110, 0b101];
    HOLDS[comparison as usize] >> (left.cmp(&right) as i8 + 1) & 1 == 1
}

/// The compiled form negates each, so these are in its order with the source's signs.
pub static RATES: Words = Words::new(
    "rate",
    Bits(5),
    "0 0.1 0.25 0.5 0.75 1 1.25 1.5 1.75 2 3 4 5 10
     -0.1 -0.25 -0.5 -0.75 -1 -1.25 -1.5 -1.75 -2 -3 -4 -5 -10",
);

/// How far each of [`RATES`] takes a timer down in a tick, in 1200ths of a second.
pub const RATE_STEPS: [i32; 27] = [
    0, 2, 5, 10, 15, 20, 25, 30, 35, 40, 60, 80, 100, 200, -2, -5, -10, -15, -20, -25, -30, -35,
    -40, -60, -80, -100, -200,
];

pub static TARGETS: Words = Words {
    operands: &[(0, &[Team]), (1, &[Player])],
    ..Words::new("target", Bits(2), "team player everyone")
};

pub const NO_ONE: i32 = 0;
pub const ALLIES: i32 = 2;
pub const ENEMIES: i32 = 3;
pub const ONE_PLAYER: i32 = 4;
pub static AUDIENCES: Words = Words {
    aliases: &[("all", 1), ("true", 1), ("false", NO_ONE)],
    operands: &[(ONE_PLAYER, &[Player, Number])],
    ..Words::new("audience", Bits(3), "no_one everyone allies enemies player normal")
};

pub static SHAPES: Words = Words {
    operands: &[(1, &[Number]), (2, &[Number; 3]), (3, &[Number; 4])],
    ..Words::new("shape", Bits(2), "none sphere cylinder box")
};

pub static NAVPOINT_ICONS: Words = Words {
    operands: &[(11, &[Number])],
    ..Words::assets(
        "navpoint icon",
        "icon_",
        Biased(5),
        "speaker dead_teammate unused target destination bomb flag skull king vip lock num num_1
         num_2 num_3 num_4 num_5 num_6 num_7 num_8 ordnance interface recon ammunition recover
         defend neutralize coop_spawning",
    )
};

/// The source has no word for the last two: it tells them by their operands.
pub static METERS: Words = Words {
    operands: &[(1, &[Number; 2]), (2, &[Type::Timer])],
    ..Words::new("meter", Bits(2), "off numbers timer")
};

pub static PICKUP_PRIORITIES: Words = Words {
    aliases: &[("high", 1), ("automatic", 2)],
    ..Words::new("pickup priority", Bits(2), "normal special auto")
};

pub static PALETTES: Words = Words::assets(
    "loadout palette",
    "palette_",
    Bits(3),
    "none spartan_tier1 elite_tier1 spartan_tier2 elite_tier2 spartan_tier3 elite_tier3",
);

pub static BUTTONS: Words = Words::assets(
    "button",
    "button_",
    Bits(5),
    "jump grenade switch_weapon context_primary melee_attack equipment throw_grenade fire_primary
     crouch scope_zoom night_vision fire_secondary fire_tertiary vehicle_trick",
);

pub static PRIORITIES: Words = Words::new("priority", Bits(2), "low normal high blink");
pub static GRENADES: Words = Words::new("grenade", Bits(1), "frag plasma");
pub static HANDS: Words = Words::new("weapon slot", Bits(1), "secondary primary");
pub static GIVE_MODES: Words = Words::new("weapon slot", Bits(2), "primary secondary force");
pub static DISPOSITIONS: Words = Words::new("disposition", Bits(2), "neutral friendly enemy");

/// A word's index is its mask of the ways to die: environment, suicide, enemy, betrayal, quitting.
pub static DEATHS: Words = Words {
    aliases: &[("guardian", 1)],
    ..Words::assets(
        "way to die",
        "deaths_",
        Bits(5),
        "none environment suicide - enemy - - - betrayal - - - - - - - quit_game
         - - - - - - - - - - - - - - any",
    )
};

/// A word's index is its mask of fireteams.
pub static FIRETEAMS: Words = Words {
    aliases: &[("all", 255)],
    ..Words::assets("fireteam", "fireteams_", Bits(8), "none 0 1 - 2 - - - 3")
};

/// An index is a mask: weapons, equipment and vehicles while alive, then the first two while dead.
pub static PURCHASES: Words = Words::assets("purchase", "purchases_", Bits(5), "");
pub static SCRIPTS: Words = Words::assets("map script", "script_", Biased(8), "");
