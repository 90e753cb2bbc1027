//! One map: its tiles, walls, zones, doors and NPCs.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Sizes;
use super::bytes::{Bytes, count, text};
use super::extra::Extra;
use super::general::map_word;
use super::lumps::Lumps;
use super::point::{Direction, Point};
use super::reload::Node;
use crate::Error;

pub const NPC_SLOTS: usize = 300;
/// The game's own limit on a map's area is 100,000 tiles.
const TILES_MAX: usize = 1 << 22;
/// Most map lumps open with a header that nothing reads.
const HEADER: usize = 7;

/// A byte for each tile of each layer.
#[derive(Clone)]
pub struct Grid {
    pub size: Point,
    cells: Arc<Vec<u8>>,
}

impl Grid {
    fn read(lump: Bytes, size: Point) -> Self {
        Self { size, cells: Arc::new(lump.skip(HEADER + 4).0.to_vec()) }
    }

    pub fn layers(&self) -> i32 {
        (self.cells.len() / count(self.size.x * self.size.y)).clamp(1, 16) as i32
    }

    pub fn index(&self, tile: Point) -> Option<usize> {
        let inside = (0..self.size.x).contains(&tile.x) && (0..self.size.y).contains(&tile.y);
        inside.then(|| count(tile.y * self.size.x + tile.x))
    }

    fn cell(&self, tile: Point, layer: i32) -> Option<usize> {
        let index =
            self.index(tile).filter(|_| layer == 0 || (0..self.layers()).contains(&layer))?;
        Some(index + count(layer * self.size.x * self.size.y))
    }

    pub fn get(&self, tile: Point, layer: i32) -> Option<u8> {
        Some(Bytes(&self.cells).byte(self.cell(tile, layer)?))
    }

    pub fn set(&mut self, tile: Point, layer: i32, value: u8) -> Option<()> {
        let cell = self.cell(tile, layer)?;
        let cells = Arc::make_mut(&mut self.cells);
        cells.resize(cells.len().max(cell + 1), 0);
        cells[cell] = value;
        Some(())
    }
}

/// A set of small numbers: tags that are on, or a zone's tiles.
#[derive(Clone, Default)]
pub struct Bits(Vec<u64>);

impl Bits {
    pub fn get(&self, index: usize) -> bool {
        self.0.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    /// Returns whether the bit changed.
    pub fn set(&mut self, index: usize, on: bool) -> bool {
        let changed = self.get(index) != on;
        if changed {
            self.0.resize(self.0.len().max(index / 64 + 1), 0);
            self.0[index / 64] ^= 1 << (index % 64);
        }
        changed
    }

    pub fn ones(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len() * 64).filter(|&index| self.get(index))
    }
}

#[derive(Clone, Default)]
pub struct Zone {
    pub name: Vec<u8>,
    pub extra: Extra,
    pub tiles: Bits,
}

pub type Zones = BTreeMap<i32, Zone>;

fn read_zones(root: &Node, grid: &Grid) -> Zones {
    let mut zones = Zones::new();
    for node in root.child("zones").all("zone") {
        let mut extra = Extra::default();
        for old in node.all("extra") {
            extra.set(old.integer(), old.child("int").integer());
        }
        let extra = node.all("extravec").next().map_or(extra, Extra::read);
        zones.insert(
            node.integer(),
            Zone { name: node.child("name").text().to_vec(), extra, tiles: Bits::default() },
        );
    }
    for row in root.child("rows").all("y") {
        for node in row.all("zone") {
            let zone = zones.entry(node.integer()).or_default();
            let mut end = 0_i32;
            for span in node.child("spans").text().chunks_exact(2) {
                let start = end.saturating_add(span[0].into());
                end = start.saturating_add(span[1].into());
                for index in (start..end).filter_map(|x| grid.index(Point::new(x, row.integer()))) {
                    zone.tiles.set(index, true);
                }
            }
        }
    }
    zones
}

/// What all the copies of an NPC share. Scripts read and write it by word number.
#[derive(Clone, Copy, Default)]
pub struct NpcDefinition(pub [i32; 19]);

/// Word numbers in an NPC definition.
pub mod npc_word {
    pub const PICTURE: usize = 0;
    pub const PALETTE: usize = 1;
    pub const MOVEMENT: usize = 2;
    pub const SPEED: usize = 3;
    pub const TEXT_BOX: usize = 4;
    pub const FACING: usize = 5;
    pub const ITEM: usize = 6;
    pub const PUSHING: usize = 7;
    pub const ACTIVATION: usize = 8;
    pub const TAGS: [usize; 2] = [9, 10];
    pub const ONE_TIME_FLAG: usize = 11;
    pub const SCRIPT: usize = 12;
    pub const SCRIPT_ARGUMENT: usize = 13;
    pub const VEHICLE: usize = 14;
    pub const MOVE_ZONE: usize = 15;
    pub const AVOID_ZONE: usize = 16;
    pub const IGNORES_WALLS: usize = 17;
    pub const PATH_OBSTRUCTION: usize = 18;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Activation {
    Use,
    Touch,
    StepOn,
}

/// A speed as stored, where 3 stands for 10.
pub fn stored_speed(speed: i32) -> i32 {
    if speed == 3 { 10 } else { speed }
}

impl NpcDefinition {
    pub fn read_all(lump: Bytes, size: usize) -> Vec<Self> {
        let read = |record: Bytes| {
            let mut words = record.words(0);
            words[npc_word::SPEED] = stored_speed(words[npc_word::SPEED]);
            Self(words)
        };
        lump.skip(HEADER).records(size).map(read).collect()
    }

    pub fn activation(&self) -> Activation {
        match self.0[npc_word::ACTIVATION] {
            1 => Activation::Touch,
            2 => Activation::StepOn,
            _ => Activation::Use,
        }
    }
}

/// Which definition an NPC has: one of its map's, or one of those that all maps share.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct NpcId {
    pub number: i32,
    pub shared: bool,
}

pub struct Placement {
    pub slot: usize,
    pub id: NpcId,
    pub tile: Point,
    pub direction: Direction,
}

#[derive(Clone, Copy)]
pub struct Door {
    pub tile: Point,
    pub exists: bool,
}

pub struct DoorLink {
    pub door: i32,
    pub to_door: i32,
    pub to_map: i32,
    pub tags: [i32; 2],
}

pub type MapSettings = [i32; 382];

pub struct Map {
    pub name: Vec<u8>,
    pub settings: Arc<MapSettings>,
    pub tiles: Grid,
    pub walls: Grid,
    pub foes: Grid,
    pub zones: Arc<Zones>,
    pub definitions: Arc<Vec<NpcDefinition>>,
    pub placements: Vec<Placement>,
    pub doors: Vec<Door>,
    pub links: Vec<DoorLink>,
}

impl Map {
    pub fn read_all(
        lumps: &mut Lumps,
        map_count: usize,
        sizes: &Sizes,
        fixes: Bytes,
    ) -> Result<Vec<Self>, Error> {
        let (settings, doors, names) =
            (lumps.read("*.map")?, lumps.read("*.dox")?, lumps.read("*.mn")?);
        let read = |number: usize| {
            let name = |letter: char| match number {
                ..100 => format!("*.{letter}{number:02}"),
                _ => format!("{number}.{letter}"),
            };
            let tiles = lumps.read(&name('t'))?;
            let [width, height] = Bytes(&tiles).skip(HEADER).words(0);
            if width < 1 || height < 1 || count(width * height) > TILES_MAX.min(tiles.len()) {
                return Err(lumps.error(
                    &name('t'),
                    &format!(
                        "is missing, cut short or damaged: it should hold the tiles of map {number}"
                    ),
                ));
            }
            let size = Point::new(width, height);
            let tiles = Grid::read(Bytes(&tiles), size);
            let mut definitions =
                NpcDefinition::read_all(Bytes(&lumps.read(&name('n'))?), sizes.npc);
            if !fixes.bit(0, 9) {
                definitions.truncate(36);
            }
            let mut settings: MapSettings = Bytes(&settings).record(number, sizes.map).words(0);
            if settings[map_word::LAYERS_UNDER_WALKABOUTS] == 0 {
                settings[map_word::LAYERS_UNDER_WALKABOUTS] = 2;
            }
            Ok(Self {
                name: Bytes(&names).record(number, 80).short_string().to_vec(),
                settings: Arc::new(settings),
                walls: Grid::read(Bytes(&lumps.read(&name('p'))?), size),
                foes: Grid::read(Bytes(&lumps.read(&name('e'))?), size),
                zones: Arc::new(lumps.document(&name('z'), |root| read_zones(root, &tiles))?),
                tiles,
                definitions: Arc::new(definitions),
                placements: read_placements(Bytes(&lumps.read(&name('l'))?).skip(HEADER)),
                doors: read_doors(Bytes(&doors).record(number, 600)),
                links: read_links(Bytes(&lumps.read(&name('d'))?).skip(HEADER), fixes),
            })
        };
        (0..map_count).map(read).collect()
    }

    /// The lowest-numbered door on a tile.
    pub fn door_at(&self, tile: Point) -> Option<i32> {
        self.doors.iter().position(|door| door.exists && door.tile == tile).map(|door| door as i32)
    }

    pub fn label(&self, number: usize) -> String {
        match text(&self.name).trim() {
            "" => format!("map {number}"),
            name => format!("map {number} ({name})"),
        }
    }
}

fn read_placements(lump: Bytes) -> Vec<Placement> {
    let read = |slot: usize| {
        let [x, y, id, direction, _frame, pool] =
            std::array::from_fn(|array| lump.word(array * NPC_SLOTS + slot));
        (id != 0 && (0..=1).contains(&pool)).then(|| Placement {
            slot,
            id: NpcId { number: id.abs() - 1, shared: pool == 1 },
            tile: Point::new(x, y - 1),
            direction: Direction::from_number(direction),
        })
    };
    (0..NPC_SLOTS).filter_map(read).collect()
}

fn read_doors(record: Bytes) -> Vec<Door> {
    let read = |door| Door {
        tile: Point::new(record.word(door), record.word(100 + door) - 1),
        exists: record.bit(200 + door, 0),
    };
    (0..100).map(read).collect()
}

fn read_links(lump: Bytes, fixes: Bytes) -> Vec<DoorLink> {
    let mut links = Vec::new();
    let mut blank_seen = false;
    for link in (0..200).take_while(|_| !lump.0.is_empty()) {
        let fields: [i32; 5] = std::array::from_fn(|array| lump.word(array * 200 + link));
        // Old editors left unused links all zero, which reads as a link from door 0 to itself on map 0.
        let unused =
            fields == [0; 5] && !fixes.bit(0, 7) && std::mem::replace(&mut blank_seen, true);
        let [door, to_door, to_map, first, second] = fields;
        if door >= 0 && !unused {
            links.push(DoorLink { door, to_door, to_map, tags: [first, second] });
        }
    }
    links
}
