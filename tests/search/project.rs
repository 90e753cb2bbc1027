//! A throwaway folder in which the toy's command line runs.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::Value as Json;
use tempfile::TempDir;

pub struct Project {
    folder: TempDir,
    pub threads: usize,
}

impl Project {
    /// A project whose content is `game.toy`.
    pub fn new(content: &str) -> Self {
        let project = Self { folder: TempDir::new().unwrap(), threads: 2 };
        project.write("game.toy", content);
        project
    }

    pub fn write(&self, file: &str, text: &str) {
        let file = self.folder.path().join(file);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    }

    /// Writes a recording of `game.toy` from the lines after its `content:`.
    pub fn record(&self, file: &str, lines: &str) {
        let up = "../".repeat(file.matches('/').count());
        self.write(file, &format!("tickproof recording 1\ncontent: {up}game.toy\n{lines}\n"));
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(file)).unwrap()
    }

    /// The text of each file under a folder.
    pub fn files(&self, folder: &str) -> BTreeMap<String, String> {
        let mut files = BTreeMap::new();
        for entry in std::fs::read_dir(self.folder.path().join(folder)).into_iter().flatten() {
            let entry = entry.unwrap();
            let name = format!("{folder}/{}", entry.file_name().to_str().unwrap());
            match entry.path().is_dir() {
                true => files.extend(self.files(&name)),
                false => drop(files.insert(name.clone(), self.read(&name))),
            }
        }
        files
    }

    /// The input lines of a recording, with single spaces.
    pub fn inputs(&self, file: &str) -> Vec<String> {
        let text = self.read(file);
        let lines = text.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_digit()));
        lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    }

    /// Runs a command, checks its exit status, and gives its output or else its errors.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> String {
        let output = Command::new(std::env::current_exe().unwrap())
            .args(arguments.split(' '))
            .current_dir(self.folder.path())
            .envs([("TOY", "1"), ("NO_COLOR", "1")])
            .env("RAYON_NUM_THREADS", self.threads.to_string())
            .output()
            .unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|t| String::from_utf8(t).unwrap());
        assert_eq!(output.status.code(), Some(status), "{arguments}\n{out}{errors}");
        if out.is_empty() { errors } else { out }
    }

    #[track_caller]
    pub fn json(&self, arguments: &str, status: i32) -> Json {
        serde_json::from_str(&self.run(&format!("{arguments} --json"), status)).unwrap()
    }

    #[track_caller]
    pub fn init(&self) -> Json {
        self.json("init game.toy --budget 0.3", 0)
    }
}
