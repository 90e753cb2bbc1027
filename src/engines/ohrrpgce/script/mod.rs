//! HamsterSpeak: a game's scripts, compiled once to flat code, and the stack that runs them.

mod compile;
mod flow;
pub mod globals;
pub mod op;
pub mod random;
pub mod stack;
mod tree;
pub mod uses;

use std::collections::BTreeMap;

use self::compile::Compiler;
pub use self::compile::{ARGUMENTS_MAX, LAST_GLOBAL};
use self::op::{Address, Op, Register};
use self::tree::{GAME_NODES_MAX, Header};
use self::uses::Use;
use super::game::Sizes;
use super::game::bytes::{At, Bytes, count, text};
use super::game::lumps::{Lumps, unpack};
use crate::Result;

/// Trigger numbers from here up are records of `lookup1.bin`.
const FIRST_LOOKUP: i32 = 16384;
const NESTING_MAX: usize = 4;

/// A script's place in `Scripts::all`. It is ours alone, and never reaches a trace.
pub type ScriptIndex = u16;

pub struct Script {
    pub id: i32,
    pub name: String,
    pub uses: Vec<Use>,
    start: Address,
    arguments: Register,
    locals: Register,
    registers: Register,
    strings: Vec<u8>,
}

impl Script {
    /// The string constant at this offset of the script's table.
    pub fn string(&self, offset: i32) -> Option<&[u8]> {
        let entry = Bytes(self.strings.get(usize::try_from(offset).ok()?.checked_mul(4)?..)?);
        Some(entry.skip(4).take(count(entry.long(0))))
    }
}

/// A record of `lookup1.bin`: the name that the author chose, and the ID that it now has.
struct Lookup {
    id: i32,
    name: String,
}

/// What a trigger number turns out to name.
pub enum Target<'a> {
    Script(ScriptIndex),
    /// A script of this name was chosen in the editor, and has since been removed or renamed.
    Deleted(&'a str),
    /// There is no script with this ID.
    Missing(i32),
}

#[derive(Default)]
pub struct Scripts {
    /// By rising ID.
    pub all: Vec<Script>,
    code: Vec<Op>,
    lookups: Vec<Lookup>,
    command_names: Vec<String>,
    /// Scripts compiled before library version 3U number the keys of `wait for key` differently.
    pub old_key_numbers: bool,
}

impl Scripts {
    pub fn load(lumps: &mut Lumps, sizes: &Sizes) -> Result<Self> {
        let container = lumps.read("*.hsp")?;
        let lookups = named_ids(Bytes(&lumps.read("lookup1.bin")?), sizes.lookup);
        let listed = named_ids(Bytes(&lumps.read("plotscr.lst")?), sizes.lookup);
        let scripts = Self::compile(&container, listed)
            .map_err(|why| lumps.error("*.hsp", &format!("is damaged: {why}")))?;
        Ok(Self { lookups, ..scripts })
    }

    fn compile(container: &[u8], listed: Vec<Lookup>) -> Result<Self, String> {
        let lumps = unpack(container).map_err(|why| why.to_string())?;
        let lump = |name: &str| lumps.get(name).copied().unwrap_or_default();
        // `plotscr.lst` cuts long names short, and may end with stale records.
        let mut names: BTreeMap<i32, String> =
            listed.into_iter().rev().map(|entry| (entry.id, entry.name)).collect();
        names.extend(full_names(&text(lump("scripts.txt"))));
        let name = |id: i32| names.get(&id).cloned().unwrap_or_else(|| format!("script[{id}]"));
        let blame = |id: i32| move |why: String| format!("in script `{}`, {why}", name(id));

        let mut headers = BTreeMap::new();
        for (file, bytes) in &lumps {
            let id = file
                .strip_suffix(".hsz")
                .or(file.strip_suffix(".hsx"))
                .and_then(|id| id.parse::<u16>().ok());
            if let Some(id) = id.map(i32::from).filter(|&id| id > 0) {
                headers.insert(id, Header::read(bytes).map_err(blame(id))?);
            }
        }
        let ids: Vec<i32> = headers.keys().copied().collect();
        let find = |id: i32| ids.binary_search(&id).ok().map(|index| index as ScriptIndex);
        let mut scripts = Self {
            command_names: command_names(Bytes(lump("commands.bin"))),
            old_key_numbers: text(lump("hs")).lines().nth(3).is_none_or(|library| library < "3U"),
            ..Self::default()
        };
        let mut nodes_left = GAME_NODES_MAX;
        for (&id, header) in &headers {
            let tree = header.tree(&mut nodes_left).map_err(blame(id))?;
            let parents = std::iter::successors(Some(header.parent), |parent| {
                Some(headers.get(parent)?.parent)
            });
            let mut compiler = Compiler {
                find: &find,
                ancestors: parents.map_while(find).take(NESTING_MAX).collect(),
                locals: header.locals,
                blocks: Vec::new(),
                free: header.locals + 1,
                registers: header.locals + 1,
                code: &mut scripts.code,
            };
            let start = compiler.here();
            compiler.script(&tree).map_err(blame(id))?;
            scripts.all.push(Script {
                id,
                name: name(id),
                uses: uses::collect(&tree, &find),
                start,
                arguments: header.arguments,
                locals: header.locals,
                registers: compiler.registers,
                strings: header.strings.to_vec(),
            });
        }
        Ok(scripts)
    }

    pub fn get(&self, script: ScriptIndex) -> &Script {
        &self.all[usize::from(script)]
    }

    pub fn name(&self, script: ScriptIndex) -> &str {
        &self.get(script).name
    }

    /// Finds a script by its name, in which, as in HamsterSpeak, spaces and letter case do not count.
    pub fn named(&self, name: &str) -> Option<ScriptIndex> {
        let name: String = name.to_ascii_lowercase().split_whitespace().collect();
        self.all.iter().position(|script| script.name == name).map(|index| index as ScriptIndex)
    }

    fn lookup(&self, trigger: i32) -> Option<&Lookup> {
        self.lookups.at(trigger.checked_sub(FIRST_LOOKUP)?)
    }

    /// The script ID that a trigger number stands for. Past the end of the table, a number is itself an ID.
    pub fn decode(&self, trigger: i32) -> i32 {
        self.lookup(trigger).map_or(trigger, |lookup| lookup.id)
    }

    pub fn resolve(&self, trigger: i32) -> Target<'_> {
        let id = self.decode(trigger);
        match (self.all.binary_search_by_key(&id, |script| script.id), self.lookup(trigger)) {
            (Ok(index), _) => Target::Script(index as ScriptIndex),
            (Err(_), Some(lookup)) => Target::Deleted(&lookup.name),
            (Err(_), None) => Target::Missing(id),
        }
    }

    pub fn script_of(&self, trigger: i32) -> Option<ScriptIndex> {
        match self.resolve(trigger) {
            Target::Script(script) => Some(script),
            _ => None,
        }
    }

    /// The name that events give to what a trigger number names, even if that is gone.
    pub fn subject(&self, trigger: i32) -> String {
        match self.resolve(trigger) {
            Target::Script(script) => self.name(script).into(),
            Target::Deleted(name) => name.into(),
            Target::Missing(id) => format!("script[{id}]"),
        }
    }

    /// The compiler's name for a command.
    pub fn command_name(&self, id: u16) -> String {
        let name = self.command_names.get(usize::from(id)).filter(|name| !name.is_empty());
        name.cloned().unwrap_or_else(|| format!("command[{id}]"))
    }
}

fn named_ids(lump: Bytes, size: usize) -> Vec<Lookup> {
    lump.records(size)
        .map(|record| Lookup { id: record.word(0), name: text(record.string(1, size)).into() })
        .collect()
}

/// Reads `scripts.txt`, which has lines for each script: its name, ID and argument count, then each argument's default.
fn full_names(listing: &str) -> Vec<(i32, String)> {
    let mut lines = listing.lines();
    let next = || {
        let (name, id, arguments) =
            (lines.next()?, lines.next()?.trim().parse().ok()?, lines.next()?.trim().parse().ok()?);
        lines.by_ref().take(arguments).for_each(drop);
        Some((id, name.to_owned()))
    };
    std::iter::from_fn(next).collect()
}

fn command_names(lump: Bytes) -> Vec<String> {
    let offsets = lump.skip(count(lump.word(0)));
    let name = |id| match usize::from(offsets.word(id) as u16) {
        0 => String::new(),
        offset => text(lump.skip(offset).string(1, 100)).into(),
    };
    (0..count(lump.word(2))).map(name).collect()
}
