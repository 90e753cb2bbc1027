//! The targets for the built-in engines' own files.

use std::path::Path;

use super::play::{self, Choices};
use super::{files_with, fixture};
use crate::{Harness, Recording, Result};

const VILLAGE: &str = "village.rpg";

/// Explores content under one of some settings.
fn explore(name: &str, bytes: &[u8], settings: &[(&str, &str)]) -> Result<()> {
    let mut choices = Choices::new(bytes);
    let mut recording = Recording::new().content(name);
    if let Some((key, value)) = choices.pick(settings) {
        recording = recording.set(key, value);
    }
    play::explore(files_with(name, bytes), &recording, choices)
}

pub(super) fn map(bytes: &[u8]) -> Result<()> {
    let settings = [("difficulty", "hard"), ("rules", "original"), ("rules_ini", "fuzz.map")];
    explore("fuzz.map", bytes, &settings)
}

pub(super) fn megalo_source(bytes: &[u8]) -> Result<()> {
    explore("fuzz.txt", bytes, &[("players", "2"), ("players", "3"), ("version", "107")])
}

pub(super) fn megalo_binary(bytes: &[u8]) -> Result<()> {
    explore("fuzz.mglo", bytes, &[("players", "2"), ("players", "3")])
}

pub(super) fn lumps(bytes: &[u8]) -> Result<()> {
    explore("fuzz.rpg", bytes, &[])
}

pub(super) fn ohrkey(bytes: &[u8]) -> Result<()> {
    let files = files_with("fuzz.ohrkey", bytes);
    let mut recording = Recording::new().content(VILLAGE);
    let script = Harness::builtin().with_files(files.clone()).script(&recording)?;
    let imported = script.model.import(&script.setup, Path::new("fuzz.ohrkey"));
    let imported = imported.expect("the engine knows the extension")?;
    recording = recording.ticks(imported.ticks).seed(imported.seed);
    recording.settings.extend(imported.settings);
    for (tick, input) in imported.inputs {
        recording = recording.input_text(tick, input.text());
    }
    play::replay(files, &recording)
}

/// Starts the village with one script. Nodes point at one another, so that few changed scripts
/// would load: unless the bytes start as a script's header does, they are choices that grow one.
pub(super) fn bytecode(bytes: &[u8]) -> Result<()> {
    let script = if bytes.starts_with(&[12, 0]) { bytes.to_vec() } else { grow_script(bytes) };
    // A later lump takes the place of an earlier one.
    let scripts = [lump("demo.hsp", &lump("1.hsz", &script)), lump("plotscr.lst", &[])].concat();
    explore("fuzz.rpg", &[fixture(VILLAGE), &scripts].concat(), &[("start_script", "script[1]")])
}

fn lump(name: &str, bytes: &[u8]) -> Vec<u8> {
    let size = (bytes.len() as u32).rotate_left(16).to_le_bytes();
    [name.as_bytes(), &[0], &size, bytes].concat()
}

const NUMBER: i32 = 1;
const FLOW: i32 = 2;
const GLOBAL: i32 = 3;
const LOCAL: i32 = 4;
const OPERATOR: i32 = 5;
const COMMAND: i32 = 6;
const CALL: i32 = 7;
const LOCALS: i32 = 4;

/// A script whose statements each put a value in a local, where later ones can use it as a handle.
fn grow_script(bytes: &[u8]) -> Vec<u8> {
    const ASSIGN: i32 = 16;
    // The root is at cell 0, but a node is written after its children.
    let mut grower = Grower { bytes: bytes.iter(), cells: vec![FLOW, 0, 1, 0] };
    let mut statements = Vec::new();
    while grower.bytes.len() > 0 {
        let local = grower.byte() % LOCALS;
        let operands = [grower.write(&[NUMBER, !local]), grower.node(0)];
        statements.push(grower.parent(OPERATOR, ASSIGN, &operands));
    }
    grower.cells[3] = grower.parent(FLOW, 0, &statements);
    let header = [12, LOCALS as i16, 0, 3, 0, 0].into_iter().flat_map(i16::to_le_bytes);
    header.chain(grower.cells.into_iter().flat_map(i32::to_le_bytes)).collect()
}

struct Grower<'a> {
    bytes: std::slice::Iter<'a, u8>,
    cells: Vec<i32>,
}

impl Grower<'_> {
    fn byte(&mut self) -> i32 {
        self.bytes.next().map_or(0, |byte| i32::from(*byte))
    }

    fn write(&mut self, cells: &[i32]) -> i32 {
        self.cells.extend(cells);
        (self.cells.len() - cells.len()) as i32
    }

    fn parent(&mut self, kind: i32, value: i32, children: &[i32]) -> i32 {
        self.write(&[&[kind, value, children.len() as i32], children].concat())
    }

    fn node(&mut self, depth: u32) -> i32 {
        const EDGES: [i32; 8] =
            [i32::MAX, i32::MIN, i32::MAX - 1, i32::MIN + 1, 1 << 30, 32_767, 100_000, -100_000];
        let (choice, value) = (self.byte(), self.byte());
        let (kind, value, count) = match (choice % 16, depth) {
            (0..4, 1..) | (_, 6..) => return self.write(&[NUMBER, value % 16 - 2]),
            (4..7, 1..) => return self.write(&[NUMBER, EDGES[value as usize % EDGES.len()]]),
            (7, 1..) => return self.write(&[NUMBER, (value - 128) << (choice / 16)]),
            (8..11, 1..) => return self.write(&[LOCAL, value % LOCALS]),
            (11, 1..) => return self.write(&[GLOBAL, value]),
            (12, _) => (OPERATOR, value % 32, 2),
            (13, _) if value < 16 => (CALL, 1, 0),
            (13, _) => (FLOW, value % 18, choice / 16 % 6),
            _ => (COMMAND, value + 256 * (choice / 16 % 4), self.byte() % 7),
        };
        let children: Vec<_> = (0..count).map(|_| self.node(depth + 1)).collect();
        self.parent(kind, value, &children)
    }
}
