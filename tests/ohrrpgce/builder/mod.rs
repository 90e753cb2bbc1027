//! Builds small games in the OHRRPGCE's own file format. Fields are given by their word numbers in that format.

#![allow(dead_code, reason = "the benchmark needs only a part of it")]

mod script;

use std::collections::BTreeMap;

use tickproof::engines::Ohrrpgce;
use tickproof::{Event, Files, Harness, Recording, Replay, Result};

pub const WIDTH: i16 = 16;
pub const HEIGHT: i16 = 10;
/// A text box's tag test that always passes.
pub const ALWAYS: i16 = -1;

/// Words, by their numbers.
pub type Fields<'a> = &'a [(usize, i16)];

pub fn words(length: usize, fields: Fields) -> Vec<u8> {
    let mut words = vec![0; length];
    fields.iter().for_each(|&(word, value)| words[word] = value);
    words.into_iter().flat_map(i16::to_le_bytes).collect()
}

fn put(record: &mut [u8], offset: usize, bytes: &[u8]) {
    record[offset..][..bytes.len()].copy_from_slice(bytes);
}

/// A record with a name, stored as a length word and then its bytes.
fn named(mut record: Vec<u8>, word: usize, name: &str) -> Vec<u8> {
    put(&mut record, word * 2, &[&(name.len() as i16).to_le_bytes(), name.as_bytes()].concat());
    record
}

/// Packs lumps into a container.
pub fn pack(lumps: &BTreeMap<String, Vec<u8>>) -> Vec<u8> {
    let pack = |(name, bytes): (&String, &Vec<u8>)| {
        [name.as_bytes(), &[0], &(bytes.len() as u32).rotate_left(16).to_le_bytes(), bytes].concat()
    };
    lumps.iter().flat_map(pack).collect()
}

#[derive(Default)]
pub struct Map {
    pub name: &'static str,
    pub settings: Vec<(usize, i16)>,
    /// Each tile's wall bits.
    pub walls: BTreeMap<(i16, i16), u8>,
    /// Each tile's formation set.
    pub foes: BTreeMap<(i16, i16), u8>,
    npcs: Vec<((i16, i16), Vec<u8>)>,
    doors: Vec<(i16, i16)>,
    links: Vec<[i16; 5]>,
}

/// Two open maps, a hero with 10 HP at 2,2 of the first, and one formation in one set.
pub struct Game {
    pub general: Vec<(usize, i16)>,
    pub maps: [Map; 2],
    /// The records of `lookup1.bin`.
    pub lookups: Vec<(i16, String)>,
    /// Whole lumps that nothing else here writes.
    pub other_lumps: Vec<(&'static str, Vec<u8>)>,
    /// Further entries of `binsize.bin`.
    pub record_sizes: Vec<(usize, i16)>,
    scripts: BTreeMap<String, (i16, String)>,
    tables: BTreeMap<&'static str, Vec<Vec<u8>>>,
}

impl Default for Game {
    fn default() -> Self {
        let tables = [
            ("say", vec![vec![0; 422]]),
            ("dt0", vec![words(429, &[(23, 10), (24, 10)]); 2]),
            ("for", vec![words(40, &[])]),
            ("efs", vec![words(25, &[(0, 200), (1, 1)])]),
            ("tmn", vec![words(21, &[]); 2]),
        ];
        Self {
            general: Vec::new(),
            maps: Default::default(),
            lookups: Vec::new(),
            other_lumps: Vec::new(),
            record_sizes: Vec::new(),
            scripts: BTreeMap::new(),
            tables: tables.into(),
        }
    }
}

impl Game {
    pub fn script_with_id(&mut self, id: i16, name: &str, source: &str) {
        self.scripts.insert(name.into(), (id, source.into()));
    }

    /// Adds an automatically numbered script, and returns the trigger number that the editor would store for it.
    pub fn script(&mut self, name: &str, source: &str) -> i16 {
        let id = i16::MAX - self.scripts.len() as i16;
        self.script_with_id(id, name, source);
        self.lookups.push((id, name.into()));
        16383 + self.lookups.len() as i16
    }

    /// Adds a script, and puts it in a word of the general settings.
    pub fn hook(&mut self, word: usize, name: &str, source: &str) {
        let trigger = self.script(name, source);
        self.general.push((word, trigger));
    }

    /// Adds a script, and puts it in a word of a map's settings.
    pub fn map_hook(&mut self, map: usize, word: usize, name: &str, source: &str) {
        let trigger = self.script(name, source);
        self.maps[map].settings.push((word, trigger));
    }

    /// Adds an NPC definition with one copy. IDs count from 0.
    pub fn npc(&mut self, map: usize, tile: (i16, i16), fields: Fields) {
        self.maps[map].npcs.push((tile, words(19, fields)));
    }

    /// Adds a door on each tile, and a link from the first to the second.
    pub fn door(&mut self, from: (usize, (i16, i16)), to: (usize, (i16, i16)), tag: i16) {
        let [door, exit] = [from, to].map(|(map, tile)| {
            self.maps[map].doors.push(tile);
            self.maps[map].doors.len() as i16 - 1
        });
        self.maps[from.0].links.push([door, exit, to.0 as i16, tag, 0]);
    }

    fn add(&mut self, table: &'static str, record: Vec<u8>) -> i16 {
        let records = self.tables.entry(table).or_default();
        records.push(record);
        records.len() as i16 - 1
    }

    /// Returns its number, which counts from 1.
    pub fn text_box(&mut self, text: &str, conditions: Fields) -> i16 {
        let mut record = vec![0; 422];
        text.lines()
            .enumerate()
            .for_each(|(index, line)| put(&mut record, index * 38, line.as_bytes()));
        put(&mut record, 305, &words(21, conditions));
        self.add("say", record)
    }

    /// Gives the latest text box two choices, each with the tag that it sets.
    pub fn choices(&mut self, choices: [(&str, i16); 2]) {
        let record = self.tables.get_mut("say").unwrap().last_mut().unwrap();
        record[174 * 2] = 1;
        for (index, (text, tag)) in choices.into_iter().enumerate() {
            put(record, 349 + index * 18, text.as_bytes());
            put(record, (182 + index * 9) * 2, &tag.to_le_bytes());
        }
    }

    pub fn menu(&mut self, fields: Fields, items: &[(&str, Fields)]) -> i16 {
        let menu = self.add("menus.bin", words(28, fields));
        for (position, (caption, fields)) in (0..).zip(items) {
            self.add(
                "menuitem.bin",
                named(words(34, &[&[(0, menu + 1), (21, position)], *fields].concat()), 1, caption),
            );
        }
        menu
    }

    pub fn vehicle(&mut self, fields: Fields) -> i16 {
        self.add("veh", words(40, fields))
    }

    pub fn inn(&mut self, price: i16, script: i16) -> i16 {
        self.add("sho", words(20, &[(17, 1 << 3), (18, price), (19, script)]))
    }

    /// Names the next tag, from 2.
    pub fn tag(&mut self, name: &str) -> i16 {
        let letters = name.bytes().enumerate().map(|(index, letter)| (index + 1, letter.into()));
        self.add("tmn", words(21, &Vec::from_iter(letters.chain([(0, name.len() as i16)]))))
    }

    pub fn lumps(&self) -> BTreeMap<String, Vec<u8>> {
        let mut lumps = BTreeMap::new();
        let mut add = |name: &str, bytes: &[u8]| {
            let name = if name.contains('.') { name.into() } else { format!("demo.{name}") };
            lumps.entry(name).or_insert_with(Vec::new).extend(bytes);
        };
        add("archinym.lmp", b"demo\r\n");
        add("fixbits.bin", &[0xff; 6]);
        let sizes = [(4, 764), (5, 56), (6, 68), (8, 422), (9, 38), (10, 858)];
        add("binsize.bin", &words(13, &[&sizes, &self.record_sizes[..]].concat()));
        let last = |table| self.tables.get(table).map_or(0, |records| records.len() as i16 - 1);
        let counts = [
            (35, "dt0"),
            (39, "say"),
            (55, "veh"),
            (80, "menus.bin"),
            (81, "menuitem.bin"),
            (97, "sho"),
        ]
        .map(|(word, table)| (word, last(table)));
        add("gen", &[0xfd, 0, 0, 0, 0, 0, 0]);
        add(
            "gen",
            &words(
                500,
                &[&[(0, 1), (95, 22), (102, 2), (103, 2)], &counts[..], &self.general].concat(),
            ),
        );
        self.tables.iter().for_each(|(name, records)| add(name, &records.concat()));
        self.lookups
            .iter()
            .for_each(|(id, name)| add("lookup1.bin", &named(words(20, &[(0, *id)]), 1, name)));
        self.scripts.iter().for_each(|(name, (id, _))| {
            add("plotscr.lst", &named(words(20, &[(0, *id)]), 1, name))
        });
        self.other_lumps.iter().for_each(|(name, bytes)| add(name, bytes));
        add("hsp", &pack(&self.script_lumps()));
        self.maps.iter().enumerate().for_each(|(number, map)| map.write(number, &mut add));
        lumps
    }

    fn script_lumps(&self) -> BTreeMap<String, Vec<u8>> {
        let id_of = |name: &str| {
            self.scripts.get(name).unwrap_or_else(|| panic!("no script {name}")).0.into()
        };
        let scripts = self
            .scripts
            .values()
            .map(|(id, source)| (format!("{id}.hsz"), script::compile(source, &id_of)));
        scripts.chain([("hs".into(), b"HamsterSpeak\n3W \n1\n3U \n3\n769\n".into())]).collect()
    }

    /// Starts a recording of this game, whose content it names.
    pub fn replay(&self, recording: Recording) -> Result<Replay> {
        let files = Files::memory([("demo.rpg", pack(&self.lumps()))]);
        Harness::new::<Ohrrpgce>().with_files(files).replay(&recording.content("demo.rpg"))
    }

    pub fn try_play(&self, ticks: u64, inputs: &[(u64, &str)]) -> Result<Vec<Event>> {
        self.replay(recording(ticks, inputs))?.events()
    }

    pub fn play(&self, ticks: u64, inputs: &[(u64, &str)]) -> Vec<Event> {
        self.try_play(ticks, inputs).unwrap()
    }
}

pub fn recording(ticks: u64, inputs: &[(u64, &str)]) -> Recording {
    inputs.iter().fold(Recording::new().ticks(ticks), |recording, (tick, input)| {
        recording.input_text(*tick, input)
    })
}

impl Map {
    fn write(&self, number: usize, add: &mut impl FnMut(&str, &[u8])) {
        let mut add_own = |letter: char, bytes: &[u8]| {
            add(&format!("{letter}{number:02}"), &[&[0; 7], bytes].concat())
        };
        for (letter, cells) in [('t', &BTreeMap::new()), ('p', &self.walls), ('e', &self.foes)] {
            let tiles = (0..HEIGHT)
                .flat_map(|y| (0..WIDTH).map(move |x| cells.get(&(x, y)).copied().unwrap_or(0)));
            add_own(
                letter,
                &Vec::from_iter(words(2, &[(0, WIDTH), (1, HEIGHT)]).into_iter().chain(tiles)),
            );
        }
        add_own(
            'n',
            &Vec::from_iter(self.npcs.iter().flat_map(|(_, definition)| definition.clone())),
        );
        let placed = self.npcs.iter().enumerate().flat_map(|(slot, &((x, y), _))| {
            [(slot, x), (300 + slot, y + 1), (600 + slot, slot as i16 + 1)]
        });
        add_own('l', &words(1500, &Vec::from_iter(placed)));
        let links = self.links.iter().enumerate().flat_map(|(link, fields)| {
            (0..5).map(move |field| (field * 200 + link, fields[field]))
        });
        add_own('d', &words(1000, &Vec::from_iter((0..200).map(|link| (link, -1)).chain(links))));
        let doors = self
            .doors
            .iter()
            .enumerate()
            .flat_map(|(door, &(x, y))| [(door, x), (100 + door, y + 1), (200 + door, 1)]);
        add("dox", &words(300, &Vec::from_iter(doors)));
        add("map", &words(382, &self.settings));
        let mut name = vec![0; 80];
        put(&mut name, 0, &[&[self.name.len() as u8], self.name.as_bytes()].concat());
        add("mn", &name);
    }
}
