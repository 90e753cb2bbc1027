//! The command line, run as a user runs it.

mod diff;
mod explain;
mod faults;
#[path = "../support/project.rs"]
mod project;
mod record;
mod verify;

use project::{Project, Ran, finish};

const TICKPROOF: &str = env!("CARGO_BIN_EXE_tickproof");

impl Project {
    fn blessed() -> Self {
        let project = Self::new();
        project.run("bless").has(0, &["1 created"]);
        project
    }

    fn run(&self, arguments: &str) -> Ran {
        self.feed(arguments, "")
    }

    fn feed(&self, arguments: &str, input: &str) -> Ran {
        finish(&mut self.command(TICKPROOF, arguments), input)
    }

    fn git(&self, arguments: &str) -> Ran {
        let arguments = format!(
            "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false {arguments}"
        );
        finish(&mut self.command("git", &arguments), "")
    }

    fn commit(&self, message: &str) {
        for arguments in ["init -q", "add -A", &format!("commit -q -m {message}")] {
            self.git(arguments).has(0, &[]);
        }
    }
}

impl Ran {
    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"))
    }

    /// Asserts the exit status for bad input, and that standard error has a text.
    #[track_caller]
    fn refuses(&self, text: &str) {
        assert!(self.code == 2 && self.err.contains(text), "no {text:?} in {self:?}");
    }
}
