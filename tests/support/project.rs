//! A throwaway project with a small mission, in which programs are run as a user would run them.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The timer expires on tick 450, where "Lose" and then "Reinforce" fire. "Scout" fires on tick
/// 600 and sets a variable, and "Never" waits for one that nothing sets.
pub const MAP: &str = "\
[Basic]
Player=GDI
[Houses]
0=GDI
[VariableNames]
0=Scouted
[Triggers]
T01=GDI,<none>,Lose,0,1,1,1,0
T02=GDI,<none>,Reinforce,0,1,1,1,0
T03=GDI,<none>,Scout,0,1,1,1,0
T04=GDI,<none>,Never,0,1,1,1,0
[Events]
T01=1,14,0,0
T02=1,14,0,0
T03=1,13,0,40
T04=1,36,0,9
[Actions]
T01=1,11,0,1,0,0,0,0,A
T02=1,11,0,2,0,0,0,0,A
T03=1,56,0,0,0,0,0,0,A
T04=1,11,0,4,0,0,0,0,A
[Tags]
G01=2,Lose,T01
G02=2,Reinforce,T02
G03=0,Scout,T03
G04=0,Never,T04
";

pub const PLAY: &str = "\
tickproof recording 1
engine: tiberian-sun
content: ../mission.map
ticks: 900

0 timer_set(seconds: 30)
";

pub struct Project(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    /// Asserts the exit status, and that standard output has each of some texts.
    #[track_caller]
    pub fn has(&self, code: i32, texts: &[&str]) -> &Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        for text in texts {
            assert!(self.out.contains(text), "no {text:?} in:\n{}{}", self.out, self.err);
        }
        self
    }
}

impl Project {
    /// `mission.map` and `recordings/timer.play`, with no golden.
    pub fn new() -> Self {
        let project = Self(tempfile::Builder::new().prefix("my mod ").tempdir().unwrap());
        project.write("mission.map", MAP);
        project.write("recordings/timer.play", PLAY);
        project
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), bytes).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, file: &str, from: &str, to: &str) {
        let text = self.read(file);
        assert!(text.contains(from), "no {from:?} in {file}");
        self.write(file, text.replace(from, to));
    }

    pub fn swap_tags(&self) {
        let (lose, reinforce) = ("G01=2,Lose,T01\n", "G02=2,Reinforce,T02\n");
        self.edit("mission.map", &format!("{lose}{reinforce}"), &format!("{reinforce}{lose}"));
    }

    pub fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        for variable in ["CI", "TICKPROOF_BLESS", "NO_COLOR", "CLICOLOR_FORCE", "GIT_DIR"] {
            command.env_remove(variable);
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

pub fn finish(command: &mut Command, input: &str) -> Ran {
    let mut child = command.spawn().unwrap();
    // A program that refuses its arguments never reads its input.
    child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}
