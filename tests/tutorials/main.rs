//! Follows each tutorial in a scratch copy of `recordings/`, as a reader would in a checkout.
//!
//! In a `console` block, a line that starts with `$ ` is run by the shell, with the `> ` lines after
//! it. The other lines are all that it prints, unless the last of them is `…`. A `diff` block is an
//! edit to the file that its `+++` line names.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rstest::rstest;

struct Reader {
    folder: PathBuf,
    /// The exit status of each `verify`.
    verdicts: Vec<i32>,
}

impl Reader {
    fn type_in(&mut self, block: &str) {
        for exchange in format!("\n{block}").split("\n$ ").skip(1) {
            let mut lines = exchange.lines().peekable();
            let mut command = lines.next().unwrap().to_owned();
            while let Some(more) = lines.next_if(|line| line.starts_with("> ")) {
                command = format!("{command}\n{}", &more[2..]);
            }
            match command.strip_prefix("cd ") {
                Some(folder) => self.folder.push(folder),
                None => self.run(&command, &lines.collect::<Vec<_>>().join("\n")),
            }
        }
    }

    fn run(&mut self, command: &str, shown: &str) {
        let programs = Path::new(env!("CARGO_BIN_EXE_tickproof")).parent().unwrap();
        let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1\n{command}")]).current_dir(&self.folder);
        let output = shell.env("PATH", path).env("NO_COLOR", "1").output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        let is_as_shown = match shown.trim_end().strip_suffix('…') {
            Some(start) => printed.starts_with(start),
            None => printed.trim_end() == shown.trim_end(),
        };
        assert!(is_as_shown, "$ {command}\nprints\n{printed}\nand the tutorial shows\n{shown}");
        let status = output.status.code().unwrap();
        assert!(status <= i32::from(command.starts_with("tickproof")), "$ {command}\n{printed}");
        if command.starts_with("tickproof verify") {
            self.verdicts.push(status);
        }
    }

    fn edit(&self, block: &str) {
        let (heading, lines) = block.split_once('\n').unwrap();
        let file = self.folder.join(heading.strip_prefix("+++ ").unwrap());
        let without = |sign: char| -> String {
            let kept = lines.lines().filter(|line| !line.starts_with(sign));
            kept.map(|line| format!("{}\n", line.get(1..).unwrap_or_default())).collect()
        };
        let (text, before) = (fs::read_to_string(&file).unwrap(), without('+'));
        assert_eq!(text.matches(&before).count(), 1, "{} should hold\n{before}", file.display());
        fs::write(file, text.replace(&before, &without('-'))).unwrap();
    }
}

#[rstest]
#[case::tiberian_sun("tiberian-sun")]
#[case::ohrrpgce("ohrrpgce")]
#[case::megalo("megalo")]
fn a_tutorial_passes_and_then_catches_a_regression(#[case] engine: &str) {
    assert_eq!(follow(&format!("tutorials/{engine}.md"))[..2], [0, 1]);
}

#[test]
fn the_suite_that_init_is_shown_to_make_passes() {
    assert_eq!(follow("suites.md"), [0]);
}

/// Does all that a page shows, and gives the exit status of each `verify`.
fn follow(page: &str) -> Vec<i32> {
    let (root, scratch) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    let copied =
        Command::new("cp").arg("-R").arg(root.join("recordings")).arg(scratch.path()).status();
    assert!(copied.unwrap().success());
    let mut reader = Reader { folder: scratch.path().into(), verdicts: Vec::new() };
    let page = fs::read_to_string(root.join("docs").join(page)).unwrap();
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("console", block) => reader.type_in(block),
            ("diff", block) => reader.edit(block),
            (language, _) => panic!("a `{language}` block would go untested"),
        }
    }
    reader.verdicts
}
