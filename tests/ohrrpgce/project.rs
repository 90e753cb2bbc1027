//! A game in a folder of its own, where the command is run.

use crate::builder::{Game, pack};

pub struct Project(pub tempfile::TempDir);

impl Project {
    pub fn new(game: &Game, inputs: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("a.rpg", &pack(&game.lumps()));
        project.write(
            "a.play",
            format!("tickproof recording 1\ncontent: a.rpg\nticks: 30\n{inputs}").as_bytes(),
        );
        project
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        std::fs::write(self.0.path().join(name), bytes).unwrap();
    }

    /// What a command prints, on one line.
    pub fn run(&self, arguments: &str) -> String {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tickproof"));
        let output = command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat())
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }
}
