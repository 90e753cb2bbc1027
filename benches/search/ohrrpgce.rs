//! Edits to a game's compiled scripts, each of which does what changing one line of source would.
//!
//! There are no swaps: the order of scripts on a tick is the engine's, not the author's.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use crate::edit::{Edit, Kind, Splice, Subject, read};

// The kinds of node, and the values that matter here.
const NUMBER: usize = 1;
const FLOW: usize = 2;
const OPERATOR: usize = 5;
const COMMAND: usize = 6;
const CALL: usize = 7;
const BLOCKS: [usize; 3] = [0, 5, 6];
const IF: usize = 4;
const WAIT: usize = 1;

pub fn edits(subject: &Subject) -> Vec<Edit> {
    let is_scripts = |name: &str| name.to_lowercase().ends_with(".hsp");
    let file = match std::fs::read_dir(&subject.path) {
        Ok(entries) => entries.map(|e| e.unwrap().path()).find(|p| is_scripts(p.to_str().unwrap())),
        Err(_) => Some(subject.path.clone()),
    };
    let Some(file) = file else { return Vec::new() };
    let bytes = read(&file);
    let container = match subject.path.is_dir() {
        true => Some(0..bytes.len()),
        false => {
            lumps(&bytes, 0..bytes.len()).find(|(name, _)| is_scripts(name)).map(|lump| lump.1)
        }
    };
    let scripts: Vec<_> = lumps(&bytes, container.unwrap_or(0..0)).collect();
    let lump = |name: &str| scripts.iter().find(|lump| lump.0 == name).map(|lump| lump.1.clone());
    let list = String::from_utf8_lossy(&bytes[lump("scripts.txt").unwrap_or(0..0)]);

    let end = bytes.len()..bytes.len();
    let splices = vec![(end, b"notes.txt\0\0\0\x02\0hi".to_vec())];
    let what = "a lump that nothing reads".into();
    let mut edits = vec![Edit { kind: Kind::Harmless, what, file: file.clone(), splices }];
    let mut lines = list.lines();
    while let (Some(name), Some(id), Some(arguments)) = (lines.next(), lines.next(), lines.next()) {
        lines.by_ref().take(arguments.parse().unwrap_or(0)).for_each(drop);
        let code = lump(&format!("{id}.hsz")).or_else(|| lump(&format!("{id}.hsx")));
        if let Some(code) = code.filter(|_| subject.live.contains_key(name)) {
            edits.extend(Script::new(&bytes, code.start).edits(name, &file));
        }
    }
    edits
}

/// The lower-case name and the place of each lump in a container.
fn lumps(bytes: &[u8], mut rest: Range<usize>) -> impl Iterator<Item = (String, Range<usize>)> {
    std::iter::from_fn(move || {
        let name = bytes.get(rest.clone())?.split(|byte| *byte == 0).next()?;
        let start = rest.start + name.len() + 5;
        let size = bytes.get(start - 4..start).filter(|_| start <= rest.end)?;
        rest.start = start + u32::from_le_bytes([size[2], size[3], size[0], size[1]]) as usize;
        Some((String::from_utf8_lossy(name).to_lowercase(), start..rest.start))
    })
}

/// A tree of nodes, each a kind and a value and then perhaps a count and the places of children.
struct Script<'a> {
    bytes: &'a [u8],
    code: usize,
    cell_bytes: usize,
}

impl<'a> Script<'a> {
    fn new(bytes: &'a [u8], start: usize) -> Self {
        let header = usize::from(bytes[start]);
        let cell_bytes = if header > 6 && bytes[start + 6] > 0 { 4 } else { 2 };
        Self { bytes, code: start + header, cell_bytes }
    }

    fn span(&self, cell: usize) -> Range<usize> {
        self.code + cell * self.cell_bytes..self.code + (cell + 1) * self.cell_bytes
    }

    fn get(&self, cell: usize) -> usize {
        self.bytes[self.span(cell)].iter().rfold(0, |value, byte| value << 8 | usize::from(*byte))
    }

    fn put(&self, cell: usize, value: usize) -> Splice {
        (self.span(cell), value.to_le_bytes()[..self.cell_bytes].to_vec())
    }

    /// The cells that hold the places of a node's children.
    fn links(&self, node: usize) -> Range<usize> {
        let has_children = [FLOW, OPERATOR, COMMAND, CALL].contains(&self.get(node));
        node + 3..node + 3 + if has_children { self.get(node + 2) } else { 0 }
    }

    fn edits(&self, name: &str, file: &Path) -> Vec<Edit> {
        let (mut nodes, mut pending) = (BTreeSet::new(), vec![0]);
        while let Some(node) = pending.pop() {
            if nodes.insert(node) {
                pending.extend(self.links(node).map(|link| self.get(link)));
            }
        }
        let numbers: Vec<_> = nodes.iter().filter(|node| self.get(**node) == NUMBER).collect();
        let mut edits = Vec::new();
        let mut add = |kind, cell, splices| {
            let what = format!("{name}, cell {cell}");
            edits.push(Edit { kind, what, file: file.into(), splices });
        };
        for &node in &nodes {
            let children: Vec<_> = self.links(node).map(|link| self.get(link)).collect();
            match (self.get(node), self.get(node + 1), &children[..]) {
                // Equal nodes are shared, so the wait gets another of the script's numbers.
                (COMMAND, WAIT, &[ticks]) if self.get(ticks) == NUMBER => {
                    let longer = numbers.iter().filter(|n| self.get(**n + 1) > self.get(ticks + 1));
                    let longer = longer.min_by_key(|number| self.get(**number + 1));
                    longer
                        .into_iter()
                        .for_each(|n| add(Kind::Delay, node, vec![self.put(node + 3, **n)]));
                }
                (FLOW, IF, &[_, then, otherwise]) => {
                    add(
                        Kind::Flip,
                        node,
                        vec![self.put(node + 4, otherwise), self.put(node + 5, then)],
                    );
                }
                // A statement that is a bare number does nothing.
                (FLOW, block, _) if BLOCKS.contains(&block) && !numbers.is_empty() => {
                    for link in
                        self.links(node).filter(|link| self.get(self.get(*link)) >= OPERATOR)
                    {
                        add(Kind::Drop, link, vec![self.put(link, *numbers[0])]);
                    }
                }
                _ => {}
            }
        }
        edits
    }
}
