//! One-line edits to content.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Content to be edited.
pub struct Subject {
    pub path: PathBuf,
    /// The triggers that `lint` does not prove dead, each with its line if it has one.
    pub live: BTreeMap<String, Option<usize>>,
    /// Triggers that fire one after the other in one phase of some tick, and not straight from an input.
    pub neighbours: BTreeSet<[String; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Swap,
    Delay,
    Drop,
    Flip,
    Harmless,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Swap, Self::Delay, Self::Drop, Self::Flip, Self::Harmless];
}

/// Bytes of a file, and what is put in their place.
pub type Splice = (Range<usize>, Vec<u8>);

pub struct Edit {
    pub kind: Kind,
    pub what: String,
    pub file: PathBuf,
    pub splices: Vec<Splice>,
}

impl Edit {
    pub fn apply(&self, bytes: &[u8]) -> Vec<u8> {
        let (mut bytes, mut splices) = (bytes.to_vec(), self.splices.clone());
        splices.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
        splices.into_iter().for_each(|(range, new)| drop(bytes.splice(range, new)));
        bytes
    }
}

pub fn read(file: &Path) -> Vec<u8> {
    std::fs::read(file).unwrap()
}

/// A text file's lines, and the edits made to them.
pub struct Text {
    file: PathBuf,
    bytes: Vec<u8>,
    /// Without their ends.
    spans: Vec<Range<usize>>,
    pub edits: Vec<Edit>,
}

impl Text {
    /// Starts with the harmless edits that suit any text in which `;` begins a comment.
    pub fn open(file: &Path) -> Self {
        let bytes = read(file);
        let mut start = 0;
        let span = |line: &[u8]| {
            let span = start..start + line.trim_ascii_end().len();
            start += line.len();
            span
        };
        let spans: Vec<_> = bytes.split_inclusive(|byte| *byte == b'\n').map(span).collect();
        let end = if bytes.contains(&b'\r') { "\n" } else { "\r\n" };
        let ends = spans.array_windows().map(|[a, b]| (a.end..b.start, end.into())).collect();
        let middle = spans[spans.len() / 2].start;
        let mut text = Self { file: file.into(), bytes, spans, edits: Vec::new() };
        text.add(Kind::Harmless, "line ends", ends);
        text.add(Kind::Harmless, "a comment", vec![(middle..middle, "\n; a note\n\n".into())]);
        text
    }

    pub fn lines(&self) -> Vec<String> {
        let line = |span: &Range<usize>| String::from_utf8_lossy(&self.bytes[span.clone()]).into();
        self.spans.iter().map(line).collect()
    }

    fn add(&mut self, kind: Kind, what: &str, splices: Vec<Splice>) {
        self.edits.push(Edit { kind, what: what.into(), file: self.file.clone(), splices });
    }

    /// An edit that puts new text in place of a line.
    pub fn replace(&mut self, kind: Kind, line: usize, new: &str) {
        let splices = vec![(self.spans[line].clone(), new.into())];
        self.add(kind, &format!("line {}: {new}", line + 1), splices);
    }

    /// An edit that exchanges two runs of lines.
    pub fn swap(&mut self, lines: [Range<usize>; 2]) {
        let what = format!("lines {} and {}", lines[0].start + 1, lines[1].start + 1);
        let [a, b] = lines.map(|run| self.spans[run.start].start..self.spans[run.end - 1].end);
        let splices = vec![(a.clone(), self.bytes[b.clone()].into()), (b, self.bytes[a].into())];
        self.add(Kind::Swap, &what, splices);
    }
}
