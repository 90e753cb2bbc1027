//! What the fuzzer in `fuzz/` does with its bytes. Each target feeds one parser and runs what
//! parses. An error is a good answer; a panic is not, even one that the harness caught.
//!
//! The targets read the project's fixtures from `recordings/` in the current folder.

mod games;
mod play;
mod stored;

use std::path::Path;
use std::sync::LazyLock;

use crate::{Files, Result};

type Target = fn(&[u8]) -> Result<()>;

const TARGETS: [(&str, Target); 9] = [
    ("map", games::map),
    ("lumps", games::lumps),
    ("bytecode", games::bytecode),
    ("megalo-source", games::megalo_source),
    ("megalo-binary", games::megalo_binary),
    ("ohrkey", games::ohrkey),
    ("recording", stored::recording),
    ("golden", stored::golden),
    ("protocol", stored::protocol),
];

/// Gives bytes to the target of this name, and panics on a finding.
pub fn run(name: &str, bytes: &[u8]) {
    let (_, target) = TARGETS.iter().find(|(known, _)| *known == name).expect("a target's name");
    tolerate(target(bytes));
}

fn tolerate<T>(outcome: Result<T>) -> Option<T> {
    if let Err(error) = &outcome {
        assert!(!error.is_panic(), "{error}");
        let is_harmful = |letter: char| letter.is_control() && letter != '\n';
        assert!(!error.to_string().contains(is_harmful), "a control character in an error");
    }
    outcome.ok()
}

/// The project's own content, by file name.
static FIXTURES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let entries = walkdir::WalkDir::new("recordings").sort_by_file_name().into_iter().flatten();
    let read = |path: &Path| Some((path.file_name()?.to_str()?.into(), std::fs::read(path).ok()?));
    let fixtures: Vec<_> = entries.filter_map(|entry| read(entry.path())).collect();
    assert!(!fixtures.is_empty(), "there is no `recordings/` here");
    fixtures
});

fn fixture(name: &str) -> &'static [u8] {
    &FIXTURES.iter().find(|(known, _)| known == name).expect("a fixture's name").1
}

/// The fixtures and one more file. They are in memory, so no path can lead to the disk.
fn files_with(name: &str, bytes: &[u8]) -> Files {
    let fixtures = FIXTURES.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
    Files::memory(fixtures.chain([(name, bytes)]))
}
