//! Hostile files, given to the real binary under caps on its memory and time.

#![cfg(target_os = "linux")]

#[path = "../ohrrpgce/builder/mod.rs"]
mod builder;
mod formats;
mod megalo;
mod ohrrpgce;
mod paths;
#[allow(dead_code, reason = "it also serves the tests of commands")]
#[path = "../support/project.rs"]
mod project;
mod terminal;
mod tiberian_sun;

use project::{Project, Ran, finish};

const MEMORY_KIB: u32 = 1 << 20;
/// Of the processor, so that a busy machine fails nothing.
const SECONDS: u32 = 60;

impl Project {
    fn run(&self, arguments: &str) -> Ran {
        self.run_in("", arguments)
    }

    /// Runs a command in a folder. Passing a cap kills it, which fails the test.
    fn run_in(&self, folder: &str, arguments: &str) -> Ran {
        let capped = format!("ulimit -v {MEMORY_KIB}; ulimit -t {SECONDS}; \"$0\" \"$@\"; exit $?");
        let tickproof = env!("CARGO_BIN_EXE_tickproof");
        let mut command = self.command("sh", &format!("-c '{capped}' '{tickproof}' {arguments}"));
        command.current_dir(self.path(folder));
        // Each thread sets address space aside, which would count against the cap.
        let ran = finish(command.env("MALLOC_ARENA_MAX", "1").env("RAYON_NUM_THREADS", "2"), "");
        assert!(ran.code <= 2 && !ran.err.contains("panicked"), "{arguments}: {}", ran.shown());
        ran
    }
}

impl Ran {
    fn shown(&self) -> String {
        format!("status {}\n{:.2000}{:.2000}", self.code, self.out, self.err)
    }

    /// Asserts the exit status for bad input, and a text in the output.
    #[track_caller]
    fn refuses(&self, text: &str) {
        let has_text = self.err.contains(text) || self.out.contains(text);
        assert!(self.code == 2 && has_text, "no {text:?} in {}", self.shown());
    }
}

/// Plays content for some ticks.
fn replay(name: &str, content: impl AsRef<[u8]>, ticks: u64) -> Ran {
    let project = Project::new();
    project.write(name, content);
    project.run(&format!("replay {name} --ticks {ticks}"))
}

/// The lines that `line` gives for the numbers below `count`.
fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}
