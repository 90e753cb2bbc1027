//! How good the suites are that `init` makes for the corpus in `TICKPROOF_CORPUS`: what they fire
//! beside plain random input, and which seeded edits they catch.
//!
//! `cargo bench --bench search -- [ENGINE] [budget=10] [every=1] [edits=5] [verbose]` takes one
//! file in `every`, and makes `edits` edits of each kind to it.

mod edit;
mod megalo;
mod ohrrpgce;
mod tally;
mod tiberian_sun;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use edit::{Edit, Kind, Subject};
use serde_json::Value as Json;
use tally::{Fate, Tally};
use tempfile::TempDir;
use walkdir::WalkDir;

struct Corpus {
    engine: &'static str,
    extensions: &'static [&'static str],
    edits: fn(&Subject) -> Vec<Edit>,
}

const CORPORA: [Corpus; 3] = [
    Corpus { engine: "tiberian-sun", extensions: &["map"], edits: tiberian_sun::edits },
    Corpus { engine: "megalo", extensions: &["txt", "bin"], edits: megalo::edits },
    Corpus { engine: "ohrrpgce", extensions: &["rpg", "rpgdir"], edits: ohrrpgce::edits },
];

struct Options(Vec<String>);

impl Options {
    fn has(&self, word: &str) -> bool {
        self.0.iter().any(|given| given == word)
    }

    fn number(&self, key: &str, default: f64) -> f64 {
        let given = self.0.iter().find_map(|word| word.strip_prefix(key)?.strip_prefix('='));
        given.map_or(default, |text| text.parse().expect("an option takes a number"))
    }
}

/// A copy of some content in a folder of its own, where the suite is made.
struct Project {
    folder: TempDir,
    original: PathBuf,
    name: String,
}

impl Project {
    fn new(original: &Path) -> Self {
        let (folder, name) = (TempDir::new().unwrap(), original.file_name().unwrap());
        for entry in WalkDir::new(original).into_iter().map(Result::unwrap) {
            let copy = entry.path().strip_prefix(original.parent().unwrap()).unwrap();
            match entry.file_type().is_dir() {
                true => std::fs::create_dir(folder.path().join(copy)),
                false => std::fs::write(folder.path().join(copy), edit::read(entry.path())),
            }
            .unwrap();
        }
        Self { folder, original: original.into(), name: name.to_str().unwrap().into() }
    }

    fn run(&self, arguments: &[&str]) -> (Option<i32>, Vec<Json>) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tickproof"));
        let output = command.current_dir(&self.folder).args(arguments).arg("--json").output();
        let output = output.unwrap();
        let values = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
        (output.status.code(), values.map(Result::unwrap).collect())
    }

    /// The content as the edits need to know it.
    fn subject(&self, made: &Json, listed: &Json) -> Subject {
        let text = |json: &Json| json.as_str().unwrap_or_default().to_owned();
        let dead = items(&made["unreached"]).filter(|trigger| trigger["dead"] == true);
        let dead: Vec<_> = dead.map(|trigger| &trigger["subject"]).collect();
        let live = items(&listed["triggers"]).filter(|one| !dead.contains(&&one["subject"]));
        let line = |trigger: &Json| text(&trigger["location"]).rsplit(':').next()?.parse().ok();
        let live: BTreeMap<_, _> = live.map(|one| (text(&one["subject"]), line(one))).collect();
        let mut neighbours = BTreeSet::new();
        for recording in items(&made["recordings"]) {
            let mut events = self.run(&["replay", &text(&recording["recording"])]).1;
            events.retain(|event| event["kind"] == "fire" && event["phase"] != "input");
            for [a, b] in events.array_windows() {
                if (&a["tick"], &a["phase"]) == (&b["tick"], &b["phase"])
                    && a["subject"] != b["subject"]
                {
                    neighbours.insert([text(&a["subject"]), text(&b["subject"])]);
                }
            }
        }
        Subject { path: self.folder.path().join(&self.name), live, neighbours }
    }

    fn try_edit(&self, edit: &Edit, budget: &str) -> Fate {
        let before = edit::read(&edit.file);
        std::fs::write(&edit.file, edit.apply(&before)).unwrap();
        let original = self.original.to_str().unwrap();
        let fate = match self.run(&["verify"]) {
            // A trigger with no name is renamed by any edit, which says nothing about the suite.
            (Some(1), found) if edit.kind == Kind::Harmless || changes_behaviour(&found[0]) => {
                Fate::Failed
            }
            (Some(1), _) => Fate::Renamed,
            (Some(0), _) if edit.kind == Kind::Harmless => Fate::Inert,
            (Some(0), _) => {
                match self.run(&["diff", original, &self.name, "--explore", "--budget", budget]).0 {
                    Some(0) => Fate::Inert,
                    _ => Fate::Missed,
                }
            }
            _ if self.run(&["inspect", &self.name]).0 == Some(0) => Fate::Failed,
            _ if edit.kind == Kind::Harmless => Fate::Failed,
            _ => Fate::Invalid,
        };
        std::fs::write(&edit.file, before).unwrap();
        fate
    }
}

fn items(array: &Json) -> impl Iterator<Item = &Json> {
    array.as_array().into_iter().flatten()
}

fn changes_behaviour(verified: &Json) -> bool {
    let mut changes = items(&verified["results"]).flat_map(|result| items(&result["changes"]));
    changes.any(|change| change["class"] != "renamed")
}

fn measure(corpus: &Corpus, file: &Path, options: &Options, tally: &mut Tally) {
    let project = Project::new(file);
    let budget = options.number("budget", 10.0);
    let init = ["init", &project.name, "--budget", &budget.to_string()];
    let started = Instant::now();
    let (Some(0), made) = project.run(&init) else {
        eprintln!("{}: not loaded", file.display());
        return;
    };
    let (seconds, made) = (started.elapsed().as_secs_f64(), &made[0]);
    assert_eq!(project.run(&["verify"]).0, Some(0), "the suite for {} fails", file.display());
    let random = project.run(&[&init[..], &["--random"]].concat()).1;
    let listed = project.run(&["inspect", &project.name]).1;
    let findings = project.run(&["lint", &project.name]).1;
    for finding in items(&findings[0]["findings"]).filter(|finding| finding["dead"] == true) {
        let subject = &finding["subject"];
        let is_among = |triggers| items(triggers).any(|trigger| trigger["subject"] == *subject);
        // A script that was deleted is dead too, but is not a trigger any more.
        let is_reached = is_among(&listed[0]["triggers"]) && !is_among(&made["unreached"]);
        let is_wrong = is_reached || items(&random[0]).any(|fired| fired == subject);
        tally.wrongly_dead += usize::from(is_wrong);
    }
    let random = items(&random[0]).count();
    eprintln!("{}: {}", project.name, tally.add_suite(made, random, seconds));

    let mut edits = (corpus.edits)(&project.subject(made, &listed[0]));
    // The order of the hashes is a shuffle that is the same on every run.
    edits.sort_by_cached_key(|edit| *blake3::hash(edit.what.as_bytes()).as_bytes());
    for kind in Kind::ALL {
        let chosen = edits.iter().filter(|edit| edit.kind == kind);
        for edit in chosen.take(options.number("edits", 5.0) as usize) {
            let fate = project.try_edit(edit, &(budget / 10.0).to_string());
            if options.has("verbose") && (fate == Fate::Failed) == (kind == Kind::Harmless) {
                eprintln!("    {fate:?}: {kind:?} {}", edit.what);
            }
            tally.add_edit(kind, fate);
        }
    }
}

fn files(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut files: Vec<_> = (WalkDir::new(folder).max_depth(2).sort_by_file_name().into_iter())
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| extensions.iter().any(|wanted| path.extension() == Some(wanted.as_ref())))
        .collect();
    // A gametype that is there both as source and compiled counts once.
    files.retain(|path| path.extension().unwrap() != "bin" || !path.with_extension("txt").exists());
    files
}

fn main() {
    let root = std::env::var_os("TICKPROOF_CORPUS").expect("TICKPROOF_CORPUS must name the corpus");
    let root = std::path::absolute(root).unwrap();
    let options = Options(std::env::args().collect());
    let is_any_named = CORPORA.iter().any(|corpus| options.has(corpus.engine));
    let mut tallies = Vec::new();
    for corpus in CORPORA.iter().filter(|corpus| !is_any_named || options.has(corpus.engine)) {
        let mut tally = Tally::default();
        let files = files(&root.join(corpus.engine), corpus.extensions);
        for file in files.iter().step_by(options.number("every", 1.0) as usize) {
            measure(corpus, file, &options, &mut tally);
        }
        tallies.push((corpus.engine, tally));
    }
    tally::print(&tallies);
}
