//! A scratch folder in which the test game is run.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

use crate::terminal::{Terminal, squeezed};

pub const AS_GAME: &str = "RECORDER_TEST_AS_GAME";
pub const FILE: &str = "recordings/a.play";
pub const JOURNAL: &str = "recordings/a.play.rec";

pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";
pub const DOWN: &str = "\x1b[B";
pub const HOME: &str = "\x1b[H";
pub const END: &str = "\x1b[F";

pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(arguments).env(AS_GAME, "1").current_dir(self.0.path());
        command
    }

    /// Runs a command with no terminal.
    pub fn run(&self, arguments: &[&str], input: &str) -> Output {
        let mut command = self.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
        child.wait_with_output().unwrap()
    }

    pub fn open(&self, arguments: &[&str]) -> Terminal {
        let mut terminal =
            Terminal::start(self.command(&[&["record"], arguments].concat()), 100, 30);
        terminal.see("PAUSED");
        terminal
    }

    /// The recorder on a new recording.
    pub fn record(&self) -> Terminal {
        self.open(&["-o", FILE])
    }

    pub fn write(&self, file: &str, text: &str) {
        std::fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        std::fs::write(self.path(file), text).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(file)).unwrap()
    }

    /// The lines of a `.play` file that give its length and its inputs.
    pub fn played(&self, file: &str) -> Vec<String> {
        let is_wanted =
            |line: &&str| line.starts_with("ticks:") || line.starts_with(char::is_numeric);
        self.read(file).lines().filter(is_wanted).map(squeezed).collect()
    }
}

impl Terminal {
    /// Quits without blessing.
    pub fn quit(&mut self) {
        self.send("q").see("[y/N]").send("n\r");
        assert!(self.finish().success());
    }
}
