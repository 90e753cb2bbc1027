//! Times a large suite on one core and on two. Then times each command from start to exit, on the
//! smallest and the largest file of each engine's corpus, and on content ten times the largest.

mod larger;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;
use std::{env, fs};

use tempfile::TempDir;
use tickproof::{Harness, Recording};
use walkdir::WalkDir;

const AS_TEST_RUNNER: &str = "AS_TEST_RUNNER";

const ENGINES: [(&str, &[&str]); 3] = [
    ("tiberian-sun", &["map"]),
    ("ohrrpgce", &["rpg", "rpgdir"]),
    ("megalo", &["bin", "mglo", "txt"]),
];

/// `CONTENT` and `TRIGGER` stand for the file and its first trigger. Each run is five game minutes.
const COMMANDS: [&str; 12] = [
    "inspect CONTENT",
    "lint CONTENT",
    "record CONTENT -o recordings/a.play --force",
    "convert recordings/a.play a.rec --force",
    "replay recordings/a.play",
    "bless",
    "verify",
    "why recordings/a.play TRIGGER",
    "diff CONTENT CONTENT",
    "coverage",
    "races recordings/a.play",
    "check --only snapshots",
];

/// The best time of a few runs, in milliseconds.
fn best(prepare: impl Fn(), run: impl Fn()) -> f64 {
    let mut times = Vec::new();
    while times.len() < 7 && times.iter().sum::<f64>() < 2000.0 {
        prepare();
        let started = Instant::now();
        run();
        times.push(started.elapsed().as_secs_f64() * 1e3);
    }
    times.into_iter().fold(f64::INFINITY, f64::min)
}

fn run(command: &mut Command, folder: &Path) {
    command.current_dir(folder).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    assert!(matches!(command.status().unwrap().code(), Some(0 | 1)), "{command:?} failed");
}

fn tickproof<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tickproof"));
    command.args(arguments);
    command
}

/// This program, as the test file that `cargo test` would run.
fn test_runner() -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.env(AS_TEST_RUNNER, "1");
    command
}

fn size(path: &Path) -> u64 {
    WalkDir::new(path).into_iter().map(|entry| entry.unwrap().metadata().unwrap().len()).sum()
}

/// Content, with a folder to make its suite in.
struct Sample {
    content: PathBuf,
    trigger: String,
    folder: TempDir,
}

impl Sample {
    /// There is none of content that has no triggers, or does not run.
    fn new(content: &Path) -> Option<Self> {
        let mut replay = Harness::builtin().replay(&Recording::new().content(content)).ok()?;
        replay.events().ok()?;
        let trigger = replay.catalog()?.triggers().first()?.subject.clone();
        Some(Self { content: content.into(), trigger, folder: TempDir::new().unwrap() })
    }

    fn name(&self) -> String {
        self.content.file_name().unwrap().display().to_string()
    }

    fn time(&self, command: &str) -> f64 {
        let arguments = command.split(' ').map(|word| match word {
            "CONTENT" => self.content.to_str().unwrap(),
            "TRIGGER" => &self.trigger,
            other => other,
        });
        let prepare = || {
            if command == "bless" {
                fs::remove_dir_all(self.folder.path().join("golden")).ok();
            }
        };
        best(prepare, || run(&mut tickproof(arguments.clone()), self.folder.path()))
    }
}

fn extremes(folder: &Path, extensions: &[&str]) -> [Sample; 2] {
    let mut paths: Vec<_> = (WalkDir::new(folder).into_iter())
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| extensions.iter().any(|wanted| path.extension() == Some(wanted.as_ref())))
        .collect();
    paths.sort_by_cached_key(|path| (size(path), path.clone()));
    let sample = |path: &PathBuf| Sample::new(path);
    [paths.iter().find_map(sample), paths.iter().rev().find_map(sample)].map(Option::unwrap)
}

fn time_commands(samples: &[Sample]) {
    let row = |title: &str, cell: &dyn Fn(&Sample) -> String| {
        println!("| {title} | {} |", samples.iter().map(cell).collect::<Vec<_>>().join(" | "));
    };
    let timed = |title: &str, time: &dyn Fn(&Sample) -> f64| {
        row(&format!("`{title}`"), &|sample| format!("{:.0}", time(sample)));
    };
    row("Milliseconds", &Sample::name);
    println!("|---|{}", "--:|".repeat(samples.len()));
    for command in COMMANDS {
        timed(command.split(' ').next().unwrap(), &|sample| sample.time(command));
    }
    timed("Harness::test", &|sample| best(|| (), || run(&mut test_runner(), sample.folder.path())));
    timed("Harness::assert", &|sample| {
        best(|| (), || Harness::builtin().assert(sample.folder.path().join("recordings/a.play")))
    });
}

fn time_large_suite(sample: &Sample) {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    for seed in 0..1000 {
        let recording = Recording::new().content(&sample.content).seed(seed);
        recording.save(folder.join(format!("recordings/{seed}.play"))).unwrap();
    }
    run(&mut tickproof(["bless"]), folder);
    let [one, two] = ["1", "2"].map(|threads| {
        best(|| (), || run(tickproof(["verify"]).env("RAYON_NUM_THREADS", threads), folder))
    });
    let test = best(|| (), || run(&mut test_runner(), folder));
    let (name, ratio) = (sample.name(), one / two);
    println!("| {name} | {one:.0} ms | {two:.0} ms | {ratio:.2}x | {test:.0} ms |");
}

fn main() -> ExitCode {
    if env::var_os(AS_TEST_RUNNER).is_some() {
        return Harness::builtin().test();
    }
    let corpus = env::var_os("TICKPROOF_CORPUS").expect("TICKPROOF_CORPUS must name the corpus");
    let corpus = Path::new(&corpus).canonicalize().unwrap();
    let generated = TempDir::new().unwrap();
    let engines = ENGINES.map(|(engine, extensions)| {
        let mut samples = Vec::from(extremes(&corpus.join(engine), extensions));
        let larger = larger::tenfold(&samples[1].content, generated.path());
        samples.extend(larger.map(|larger| Sample::new(&larger).expect("generated content runs")));
        samples
    });
    println!("| 1,000 recordings of | `verify`, one core | Two cores | Ratio | `Harness::test` |");
    println!("|---|--:|--:|--:|--:|");
    engines.iter().for_each(|samples| time_large_suite(&samples[1]));
    println!();
    time_commands(&engines.into_iter().flatten().collect::<Vec<_>>());
    ExitCode::SUCCESS
}
