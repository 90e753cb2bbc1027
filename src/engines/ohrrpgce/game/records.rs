//! The game's catalogues: heroes, items, attacks, formations, vehicles and shops, as far as scripts and triggers see them.

use super::bytes::{At, Bytes, count};
use super::map::{Bits, stored_speed};
use super::reload::Node;

const HEROES_MAX: usize = 512;
pub const STATS: usize = 12;
/// Four lists of 24.
pub const SPELL_SLOTS: usize = 96;

#[derive(Clone, Copy, Default)]
pub struct Spell {
    /// The attack + 1.
    pub attack: i32,
    /// The level + 1 at which it is learned, or 0 if it must be taught.
    pub learned: i32,
}

#[derive(Clone, Default)]
pub struct HeroDefinition {
    pub name: Vec<u8>,
    /// In battle, on the map, and as a portrait.
    pub pictures: [i32; 3],
    pub palettes: [i32; 3],
    /// Where the weapon is held in each of two frames, as x and y.
    pub hands: [[i32; 2]; 2],
    /// Negative for the party's average.
    pub level: i32,
    pub weapon: i32,
    pub experience_curve: f64,
    pub stats_first: [i32; STATS],
    pub stats_last: [i32; STATS],
    pub spells: Vec<Spell>,
    pub uses_level_mp: bool,
    /// On while the hero is in the party, alive, leading, and active.
    pub tags: [i32; 4],
    /// A tag, and the lowest and highest level at which it is on.
    pub level_tags: Vec<[i32; 3]>,
}

impl HeroDefinition {
    /// Reads a record of `.dt0`, which games from before `heroes.reld` use.
    pub fn read_old(record: Bytes) -> Self {
        Self {
            name: record.wide_string(0, 0, 16),
            pictures: [17, 19, 239].map(|word| record.word(word)),
            palettes: [18, 20, 287].map(|word| record.word(word)),
            hands: [record.words(297), record.words(299)],
            level: record.word(21),
            weapon: record.word(22),
            experience_curve: 0.2,
            stats_first: std::array::from_fn(|stat| record.word(23 + stat * 2)),
            stats_last: std::array::from_fn(|stat| record.word(24 + stat * 2)),
            spells: (0..SPELL_SLOTS)
                .map(|slot| Spell {
                    attack: record.word(47 + slot * 2),
                    learned: record.word(48 + slot * 2),
                })
                .collect(),
            uses_level_mp: (0..4)
                .any(|list| record.word(288 + list) == 1 && record.word(243 + list * 11) > 0),
            tags: record.words(292),
            level_tags: Vec::new(),
        }
    }

    pub fn read(node: &Node) -> Self {
        let stats = |name| {
            let mut stats = [0; STATS];
            for stat in node.child(name).all("stat") {
                if let Some(value) = stats.at_mut(stat.integer()) {
                    *value = stat.child("value").integer();
                }
            }
            stats
        };
        let lists = || {
            node.child("spell_lists").all("list").filter(|list| (0..4).contains(&list.integer()))
        };
        let mut spells = vec![Spell::default(); SPELL_SLOTS];
        for list in lists() {
            for spell in
                list.child("spells").all("spell").filter(|spell| (0..24).contains(&spell.integer()))
            {
                let learned = if spell.has("itemlearn") {
                    0
                } else {
                    spell.child("learnlev").integer().wrapping_add(1)
                };
                spells[(list.integer() * 24 + spell.integer()) as usize] =
                    Spell { attack: spell.child("attack").integer().wrapping_add(1), learned };
            }
        }
        let in_battle_menu = |list: &Node| {
            node.child("battle_menus")
                .all("menu")
                .any(|menu| menu.child("kind").child("spells").integer_or(-1) == list.integer())
        };
        let sprites =
            ["battle", "walkabout", "portrait"].map(|name| node.child("appearance").child(name));
        let tags = node.child("tags");
        Self {
            name: node.child("name").text().to_vec(),
            pictures: sprites.map(|sprite| sprite.child("pic").integer()),
            palettes: sprites.map(|sprite| sprite.child("pal").integer_or(-1)),
            hands: ["hand_a", "hand_b"]
                .map(|hand| ["x", "y"].map(|axis| sprites[0].child(hand).child(axis).integer())),
            level: node.child("default_level").integer_or(-1),
            weapon: node.child("default_weapon").integer(),
            experience_curve: node.child("exp_mult").float_or(0.2),
            stats_first: stats("stats_at_zero"),
            stats_last: stats("stats_at_max"),
            spells,
            uses_level_mp: lists().any(|list| {
                list.has("use_lmp") && !list.child("name").text().is_empty() && in_battle_menu(list)
            }),
            tags: ["have_hero", "is_alive", "is_leader", "is_active"]
                .map(|name| tags.child(name).integer()),
            level_tags: tags
                .child("checks")
                .all("range")
                .map(|range| ["tag", "min", "max"].map(|name| range.child(name).integer()))
                .collect(),
        }
    }
}

pub struct Item {
    pub name: Vec<u8>,
    pub description: Vec<u8>,
    /// 0 for the game's default.
    pub stack_size: i32,
    pub bonuses: [i32; STATS],
    /// On while the item is owned, in the inventory, equipped, and equipped by an active hero.
    pub tags: [i32; 4],
    /// The last equipment slot that takes it, from 1; 0 if none does.
    pub slot: i32,
    /// The heroes who can equip it.
    pub wearers: Bits,
    /// The text box that using it opens, or 0.
    pub text_box: i32,
    /// Using it casts or teaches an attack, on a hero whom the player picks.
    pub needs_target: bool,
    pub consumed: bool,
}

impl Item {
    pub fn read(record: Bytes) -> Self {
        let mut wearers = Bits::default();
        for hero in 0..HEROES_MAX {
            wearers.set(
                hero,
                if hero < 64 { record.bit(66, hero) } else { record.bit(211, hero - 64) },
            );
        }
        let slot = match record.bit(239, 15) {
            true => (0..5).rfind(|&slot| record.bit(239, slot)).map_or(0, |slot| slot as i32 + 1),
            false => record.word(49),
        };
        Self {
            name: record.wide_string(0, 0, 8),
            description: record.wide_string(9, 0, 36),
            stack_size: record.word(210),
            bonuses: record.words(54),
            tags: record.words(74),
            slot,
            wearers,
            text_box: if record.word(50) > 0 { 0 } else { (-record.word(51)).max(0) },
            needs_target: record.word(50) > 0 || record.word(51) > 0,
            consumed: record.word(73) == 1,
        }
    }
}

/// An attack's two records, joined.
pub struct Attack(pub Vec<u8>);

pub struct Formation {
    pub victory_tag: i32,
    /// Losing lets the game go on.
    pub survivable: bool,
}

impl Formation {
    pub fn read(record: Bytes) -> Self {
        Self { victory_tag: record.word(36), survivable: record.word(37) == -1 }
    }
}

pub struct FormationSet {
    pub frequency: i32,
    pub formations: Vec<i32>,
    pub tag: i32,
}

impl FormationSet {
    pub fn read(record: Bytes) -> Self {
        let formations = record
            .words::<20>(1)
            .into_iter()
            .filter(|&stored| stored > 0)
            .map(|stored| stored - 1)
            .collect();
        Self { frequency: record.word(0), formations, tag: record.word(21) }
    }
}

#[derive(Clone, Copy)]
pub struct Vehicle {
    pub speed: i32,
    pub passes_walls: bool,
    pub activates_npcs: bool,
    pub uses_doors: bool,
    pub dismounts_ahead: bool,
    pub dismounts_through_walls: bool,
    pub ignores_harm: bool,
    /// A formation set, 0 for the map's own, or -1 for none.
    pub battles: i32,
    /// A script trigger; 0 dismounts, -1 opens the main menu, -2 does nothing.
    pub use_button: i32,
    pub menu_button: i32,
    pub riding_tag: i32,
    /// A text box, or a negated script trigger.
    pub on_mount: i32,
    pub on_dismount: i32,
    /// These four are tests of a tile's two vehicle bits.
    pub overrides_walls: i32,
    pub blocked_by: i32,
    pub mounts_from: i32,
    pub dismounts_to: i32,
    pub elevation: i32,
}

impl Vehicle {
    pub fn read(record: Bytes) -> Self {
        let [battles, use_button, menu_button, riding_tag, on_mount, on_dismount] =
            record.words(11);
        let [overrides_walls, blocked_by, mounts_from, dismounts_to, elevation] = record.words(17);
        Self {
            speed: stored_speed(record.word(8)),
            passes_walls: record.bit(9, 0),
            activates_npcs: record.bit(9, 2),
            uses_doors: record.bit(9, 3),
            dismounts_ahead: record.bit(9, 6),
            dismounts_through_walls: record.bit(9, 7),
            ignores_harm: record.bit(9, 9),
            battles,
            use_button,
            menu_button,
            riding_tag,
            on_mount,
            on_dismount,
            overrides_walls,
            blocked_by,
            mounts_from,
            dismounts_to,
            elevation,
        }
    }
}

pub struct Shop {
    pub has_inn: bool,
    pub inn_price: i32,
    pub inn_script: i32,
    /// Those that are in stock.
    pub wares: Vec<Ware>,
}

pub struct Ware {
    pub is_hero: bool,
    /// It is offered while this test passes.
    pub tag: i32,
}

/// Each shop has so many records of `.stf`, whether or not it uses them.
pub const WARES_MAX: usize = 50;

impl Shop {
    pub fn read<'a>(record: Bytes, wares: impl Iterator<Item = Bytes<'a>>) -> Self {
        let wares = wares
            .take(count(record.word(16) + 1))
            .filter(|ware| matches!(ware.word(19), -1 | 1..))
            .map(|ware| Ware { is_hero: ware.word(17) == 1, tag: ware.word(20) })
            .collect();
        let [inn_price, inn_script] = record.words(18);
        Self { has_inn: record.bit(17, 3), inn_price, inn_script, wares }
    }
}

pub const ANIMATION_STEPS: usize = 9;

pub struct TileAnimation {
    pub first_tile: i32,
    /// A tag test.
    pub stopped_by: i32,
    /// Each an action and its amount.
    pub steps: [(i32, i32); ANIMATION_STEPS],
}

impl TileAnimation {
    /// A tileset has two.
    pub fn read_pair(record: Bytes) -> [Self; 2] {
        [0, 20].map(|first| Self {
            first_tile: record.word(first),
            stopped_by: record.word(first + 1),
            steps: std::array::from_fn(|at| {
                (record.word(first + 2 + at), record.word(first + 11 + at))
            }),
        })
    }
}

/// The names of the stats, from the game's table of short texts.
pub fn stat_names(texts: Bytes) -> [Vec<u8>; 12] {
    let places = [0, 1, 2, 3, 5, 6, 29, 30, 8, 7, 31, 4];
    places.map(|place| texts.record(place, 11).short_string().to_vec())
}
