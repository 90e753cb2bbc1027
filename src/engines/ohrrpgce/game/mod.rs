//! A game as its files describe it. Nothing here changes once it is loaded.

pub mod bytes;
pub mod colors;
pub mod extra;
pub mod fields;
pub mod general;
pub mod lumps;
pub mod map;
pub mod menu;
pub mod point;
pub mod records;
mod reload;
pub mod slice;
pub mod text_box;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use self::bytes::{At, Bytes, count, text};
use self::colors::Colors;
use self::fields::Field;
use self::general::{General, word};
use self::lumps::Lumps;
use self::map::{Map, NpcDefinition};
use self::menu::Menu;
use self::records::{
    Attack, Formation, FormationSet, HeroDefinition, Item, Shop, TileAnimation, Vehicle, WARES_MAX,
};
use self::slice::{Collection, read_collection};
use self::text_box::TextBox;
use super::analysis::answers::Questions;
use super::analysis::variables::Mentioned;
use super::analysis::ways::Ways;
use super::script::Scripts;
use crate::{Files, Result};

/// Far more than any game has. A damaged list could otherwise take many times its size in memory.
const LOOKUP_NAMES_MAX: usize = 32_768;

pub struct Game {
    pub path: Arc<Path>,
    pub general: General,
    pub scripts: Scripts,
    pub fields: Vec<Field>,
    pub maps: Vec<Map>,
    pub shared_definitions: Arc<Vec<NpcDefinition>>,
    pub boxes: Vec<TextBox>,
    pub menus: Vec<Menu>,
    pub heroes: Vec<HeroDefinition>,
    pub items: Vec<Item>,
    pub attacks: Vec<Attack>,
    pub enemies: Vec<Vec<u8>>,
    pub formations: Vec<Formation>,
    /// Numbered from 1.
    pub formation_sets: Vec<FormationSet>,
    pub vehicles: Vec<Vehicle>,
    pub shops: Vec<Shop>,
    pub collections: BTreeMap<i32, Collection>,
    /// There is at least one.
    pub palettes: Vec<Arc<Colors>>,
    /// By tileset.
    pub tile_animations: Vec<[TileAnimation; 2]>,
    pub tracks_tilesets: bool,
    pub tag_names: Vec<String>,
    pub stat_names: [Vec<u8>; 12],
    /// By lookup code.
    pub lookup_names: Vec<Vec<u8>>,
    pub saves_strings: bool,
    pub saves_slices: bool,
    /// Worked out when the state is first listed.
    pub mentioned: OnceLock<Mentioned>,
    /// Worked out when hints are first asked for.
    pub ways: OnceLock<Ways>,
    /// Worked out when an answer is first given.
    pub questions: OnceLock<Questions>,
}

/// The sizes of the records that have grown over the years.
pub struct Sizes {
    attack: usize,
    ware: usize,
    map: usize,
    menu: usize,
    menu_item: usize,
    ui_colors: usize,
    text_box: usize,
    npc: usize,
    hero: usize,
    enemy: usize,
    item: usize,
    pub lookup: usize,
}

impl Sizes {
    fn read(lump: Bytes) -> Self {
        // A file from before a record could grow has no entry for it.
        let size = |index: usize, original| {
            if index * 2 < lump.0.len() { count(lump.word(index)) } else { original }
        };
        Self {
            attack: size(0, 0),
            ware: size(1, 64),
            map: size(4, 40),
            menu: size(5, 0),
            menu_item: size(6, 0),
            ui_colors: size(7, 0),
            text_box: size(8, 400),
            npc: size(9, 30),
            hero: size(10, 636),
            enemy: size(11, 320),
            item: size(12, 200),
            lookup: size(14, 40),
        }
    }
}

impl Game {
    pub fn load(files: &Files, path: &Path) -> Result<Self> {
        let lumps = &mut Lumps::open(files, path)?;
        let sizes = Sizes::read(Bytes(&lumps.read("binsize.bin")?));
        let fixes = lumps.read("fixbits.bin")?;
        let fixes = Bytes(&fixes);
        let general = General::read(Bytes(&lumps.read("*.gen")?), fixes)
            .map_err(|why| lumps.error("*.gen", &why))?;
        let all = usize::MAX;
        let (menus, menu_items) = (lumps.read("menus.bin")?, lumps.read("menuitem.bin")?);
        let attack_tails = lumps.read("attack.bin")?;
        let mut attack_tails = Bytes(&attack_tails).records(sizes.attack);
        let (saves_strings, saves_slices) = lumps.document("general.reld", |root| {
            let saved = root.child("saved_games");
            (saved.has("strings"), saved.has("sprite_layer"))
        })?;
        let wares = lumps.read("*.stf")?;
        let mut wares = wares.chunks((sizes.ware * WARES_MAX).max(1)).map(Bytes);
        let palettes = Colors::read_all(lumps, general.count(word::LAST_PALETTE), sizes.ui_colors)?;
        let lookup_names = lumps.read("slicelookup.txt")?;
        let lookup_names = lookup_names.split(|byte| *byte == b'\n').take(LOOKUP_NAMES_MAX);
        let mut game = Self {
            path: path.into(),
            scripts: Scripts::load(lumps, &sizes)?,
            fields: Vec::new(),
            maps: Map::read_all(lumps, general.count(word::LAST_MAP).max(1), &sizes, fixes)?,
            shared_definitions: Arc::new(NpcDefinition::read_all(
                Bytes(&lumps.read("globalnpcs1.n")?),
                sizes.npc,
            )),
            boxes: table(
                lumps,
                "*.say",
                sizes.text_box,
                general.count(word::LAST_BOX),
                TextBox::read,
            )?,
            menus: Menu::read_all(
                Bytes(&menus).records(sizes.menu).take(general.count(word::LAST_MENU)),
                Bytes(&menu_items)
                    .records(sizes.menu_item)
                    .take(general.count(word::LAST_MENU_ITEM)),
            ),
            heroes: read_heroes(lumps, &sizes, general.count(word::LAST_HERO))?,
            items: table(lumps, "*.itm", sizes.item, general.count(word::LAST_ITEM), Item::read)?,
            attacks: table(lumps, "*.dt6", 80, general.count(word::LAST_ATTACK), |head| {
                Attack([head.0, attack_tails.next().map_or(&[], |tail| tail.0)].concat())
            })?,
            enemies: table(
                lumps,
                "*.dt1",
                sizes.enemy,
                general.count(word::LAST_ENEMY),
                |record| record.0.to_vec(),
            )?,
            formations: table(
                lumps,
                "*.for",
                80,
                general.count(word::LAST_FORMATION),
                Formation::read,
            )?,
            formation_sets: table(lumps, "*.efs", 50, all, FormationSet::read)?,
            vehicles: table(lumps, "*.veh", 80, general.count(word::LAST_VEHICLE), Vehicle::read)?,
            shops: table(lumps, "*.sho", 40, general.count(word::LAST_SHOP), |record| {
                Shop::read(record, wares.next().unwrap_or(Bytes(&[])).records(sizes.ware))
            })?,
            palettes: palettes.into_iter().map(Arc::new).collect(),
            tile_animations: table(lumps, "*.tap", 80, all, TileAnimation::read_pair)?,
            tracks_tilesets: false,
            stat_names: records::stat_names(Bytes(&lumps.read("*.stt")?)),
            lookup_names: lookup_names.map(|line| line.trim_ascii_end().to_vec()).collect(),
            collections: read_collections(lumps)?,
            tag_names: table(lumps, "*.tmn", 42, all, |record| {
                text(&record.wide_string(0, 0, 20)).trim().to_owned()
            })?,
            saves_strings,
            saves_slices,
            mentioned: OnceLock::new(),
            ways: OnceLock::new(),
            questions: OnceLock::new(),
            general,
        };
        game.fields = game.find_fields();
        game.tracks_tilesets = game.asks_about_tilesets();
        Ok(game)
    }

    /// A master palette, or the first if there is none of that number.
    pub fn colors(&self, number: i32) -> Arc<Colors> {
        self.palettes.at(number).unwrap_or(&self.palettes[0]).clone()
    }

    /// A tag as the author knows it: `tag 12 (Got the key)`.
    pub fn describe_tag(&self, tag: u32) -> String {
        match self.tag_names.get(tag as usize).filter(|name| !name.is_empty()) {
            Some(name) => format!("tag {tag} ({name})"),
            None => format!("tag {tag}"),
        }
    }
}

/// Reads a lump of records of one size.
fn table<T>(
    lumps: &mut Lumps,
    name: &str,
    size: usize,
    count: usize,
    read: impl FnMut(Bytes) -> T,
) -> Result<Vec<T>> {
    Ok(Bytes(&lumps.read(name)?).records(size).take(count).map(read).collect())
}

fn read_heroes(lumps: &mut Lumps, sizes: &Sizes, count: usize) -> Result<Vec<HeroDefinition>> {
    let mut heroes = table(lumps, "*.dt0", sizes.hero, count, HeroDefinition::read_old)?;
    heroes.resize(count.max(1), HeroDefinition::default());
    lumps.document("heroes.reld", |root| {
        for node in root.all("hero") {
            if let Some(hero) = heroes.get_mut(node.integer() as usize) {
                *hero = HeroDefinition::read(node);
            }
        }
    })?;
    Ok(heroes)
}

fn read_collections(lumps: &mut Lumps) -> Result<BTreeMap<i32, Collection>> {
    let number =
        |name: &str| name.strip_prefix("slicetree_0_")?.strip_suffix(".reld")?.parse().ok();
    let named = lumps.names().into_iter().filter_map(|name| Some((number(&name)?, name)));
    named.map(|(number, name)| Ok((number, lumps.document(&name, read_collection)?))).collect()
}
