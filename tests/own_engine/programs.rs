//! Engine programs to test with.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use tickproof::Process;

pub const MOCK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/own_engine/mock.sh");

/// An engine that runs some shell code on tick 100, and some before it starts.
pub fn mock(on_tick_100: &str, at_launch: &str) -> Process {
    Process::new("sh").arg(MOCK).arg(on_tick_100).arg(at_launch)
}

/// Builds the C example, with doors that stay open for so many ticks.
pub fn lift(folder: &Path, door_ticks: u32) -> PathBuf {
    let program = folder.join(format!("lift{door_ticks}"));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/c/lift.c");
    let mut compiler = Command::new("cc");
    compiler.arg(format!("-DDOOR_TICKS={door_ticks}")).arg(source).arg("-o").arg(&program);
    assert!(compiler.status().expect("these tests need a C compiler").success());
    program
}

/// Waits a while for something to become true, and says whether it did.
pub fn eventually(mut is_true: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !is_true() && start.elapsed() < Duration::from_secs(20) {
        std::thread::sleep(Duration::from_millis(10));
    }
    is_true()
}

/// Asserts that the processes whose ids a file lists have ended.
pub fn assert_gone(file: &Path) {
    let ids = std::fs::read_to_string(file).unwrap();
    assert!(!ids.is_empty());
    for id in ids.split_whitespace() {
        let is_gone = || {
            let state = Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout;
            matches!(state.trim_ascii(), [] | [b'Z', ..])
        };
        assert!(eventually(is_gone), "process {id} is still running");
    }
}
