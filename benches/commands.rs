//! Times each command from start to exit, on the smallest and the largest file of each engine's
//! corpus, and a large suite on one core and on two.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use tickproof::{Harness, Recording};
use walkdir::WalkDir;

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
fn time(folder: &Path, arguments: &[&str], threads: &str, prepare: impl Fn()) -> f64 {
    let mut times = Vec::new();
    while times.len() < 7 && times.iter().sum::<f64>() < 2000.0 {
        prepare();
        let started = Instant::now();
        let status = Command::new(env!("CARGO_BIN_EXE_tickproof"))
            .args(arguments)
            .current_dir(folder)
            .env("RAYON_NUM_THREADS", threads)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status();
        times.push(started.elapsed().as_secs_f64() * 1e3);
        assert!(matches!(status.unwrap().code(), Some(0 | 1)), "{arguments:?} failed");
    }
    times.into_iter().fold(f64::INFINITY, f64::min)
}

fn size(path: &Path) -> u64 {
    WalkDir::new(path).into_iter().map(|entry| entry.unwrap().metadata().unwrap().len()).sum()
}

/// The smallest and largest content that has triggers and runs, each with its first trigger.
fn extremes(folder: &Path, extensions: &[&str]) -> [(PathBuf, String); 2] {
    let mut paths: Vec<_> = (WalkDir::new(folder).into_iter())
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| extensions.iter().any(|wanted| path.extension() == Some(wanted.as_ref())))
        .collect();
    paths.sort_by_cached_key(|path| (size(path), path.clone()));
    let with_trigger = |path: &PathBuf| {
        let mut replay = Harness::builtin().replay(&Recording::new().content(path)).ok()?;
        replay.events().ok()?;
        Some((path.clone(), replay.catalog()?.triggers().first()?.subject.clone()))
    };
    [paths.iter().find_map(with_trigger), paths.iter().rev().find_map(with_trigger)]
        .map(Option::unwrap)
}

fn main() {
    let corpus =
        std::env::var_os("TICKPROOF_CORPUS").expect("TICKPROOF_CORPUS must name the corpus");
    let corpus = Path::new(&corpus).canonicalize().unwrap();
    let files = ENGINES.map(|(engine, extensions)| extremes(&corpus.join(engine), extensions));
    let files = files.as_flattened();
    let names = files.iter().map(|(path, _)| path.file_name().unwrap().to_string_lossy());
    println!("| Milliseconds | {} |", names.collect::<Vec<_>>().join(" | "));
    println!("|---|{}", "--:|".repeat(files.len()));
    let folders: Vec<_> = files.iter().map(|_| tempfile::tempdir().unwrap()).collect();
    for command in COMMANDS {
        print!("| `{}` |", command.split(' ').next().unwrap());
        for ((content, trigger), folder) in files.iter().zip(&folders) {
            let arguments = command.split(' ').map(|word| match word {
                "CONTENT" => content.to_str().unwrap(),
                "TRIGGER" => trigger,
                other => other,
            });
            let prepare = || {
                if command == "bless" {
                    fs::remove_dir_all(folder.path().join("golden")).ok();
                }
            };
            print!(" {:.0} |", time(folder.path(), &arguments.collect::<Vec<_>>(), "0", prepare));
        }
        println!();
    }

    println!(
        "\n| `verify`, 1,000 recordings of | One core | Two cores | Ratio |\n|---|--:|--:|--:|"
    );
    for (content, _) in files.iter().skip(1).step_by(2) {
        let folder = tempfile::tempdir().unwrap();
        for seed in 0..1000 {
            let recording = Recording::new().content(content).ticks(1000).seed(seed);
            recording.save(folder.path().join(format!("recordings/{seed}.play"))).unwrap();
        }
        time(folder.path(), &["bless"], "0", || ());
        let [one, two] = ["1", "2"].map(|threads| time(folder.path(), &["verify"], threads, || ()));
        let name = content.file_name().unwrap().display();
        println!("| {name} | {one:.0} ms | {two:.0} ms | {:.2}x |", one / two);
    }
}
