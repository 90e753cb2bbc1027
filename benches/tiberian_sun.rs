//! What sleeping triggers cost: `verify` on a mission, and on the same with ten times as many.
//!
//! Each time is the whole command's, with starting the program and loading the map.

use std::fmt::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Each sleeper's `disabled` field and events. Some watch what the busy triggers change.
const SLEEPERS: [(u8, &str); 8] = [
    (0, "1,13,0,9999999"),
    (0, "1,51,0,9999999"),
    (0, "1,36,0,7"),
    (0, "2,36,0,0,36,0,7"),
    (0, "1,14,0,0"),
    (0, "1,11,0,1"),
    (0, "2,48,0,0,37,0,0"),
    (1, "1,8,0,0"),
];

/// The first sets a local and the timer on every frame. The second clears the local again.
const BUSY: &str = "\
[Triggers]\nSet=GDI,<none>,Set,0\nClear=GDI,<none>,Clear,0\n\
[Events]\nSet=1,37,0,0\nClear=1,36,0,0\n\
[Actions]\nSet=2,56,0,0,0,0,0,0,A,27,0,60,0,0,0,0,A\nClear=1,57,0,0,0,0,0,0,A\n";

/// The busy tags are at the two ends of the general list, with all the sleepers between them.
fn mission(sleepers: usize, is_busy: bool) -> String {
    let mut map = String::from(
        "[Basic]\nPlayer=GDI\nNewINIFormat=4\n[Houses]\n0=GDI\n1=Nod\n\
         [Units]\n0=Nod,BGGY,256,1,1,0,Guard,None\n",
    );
    if is_busy {
        write!(map, "{BUSY}[Tags]\nSet=2,Set,Set\n").unwrap();
    }
    for (id, (disabled, events)) in SLEEPERS.iter().cycle().take(sleepers).enumerate() {
        write!(map, "[Triggers]\nT{id}=GDI,<none>,Sleeper,{disabled}\n[Events]\nT{id}={events}\n")
            .unwrap();
        write!(map, "[Actions]\nT{id}=1,11,0,1,0,0,0,0,A\n[Tags]\nG{id}=0,Sleeper,T{id}\n")
            .unwrap();
    }
    if is_busy {
        map.push_str("Clear=2,Clear,Clear\n");
    }
    map
}

fn run(folder: &Path, command: &str) -> Duration {
    let started = Instant::now();
    let mut tickproof = Command::new(env!("CARGO_BIN_EXE_tickproof"));
    let status =
        tickproof.arg(command).current_dir(folder).env_remove("CI").stdout(Stdio::null()).status();
    assert!(status.unwrap().success());
    started.elapsed()
}

fn project(sleepers: usize, is_busy: bool, ticks: u64) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let recordings = folder.path().join("recordings");
    std::fs::create_dir(&recordings).unwrap();
    std::fs::write(recordings.join("a.map"), mission(sleepers, is_busy)).unwrap();
    let recording = format!("tickproof recording 1\ncontent: a.map\nticks: {ticks}\n");
    std::fs::write(recordings.join("a.play"), recording).unwrap();
    run(folder.path(), "bless");
    folder
}

fn main() {
    println!("| Frames | Sleeping triggers | `verify` | With ten times as many | Ratio |");
    println!("|---|---|---|---|---|");
    for (frames, is_busy, ticks) in
        [("10 million idle", false, 10_000_000), ("1 million busy", true, 1_000_000)]
    {
        for sleepers in [100, 1000] {
            let projects = [sleepers, 10 * sleepers].map(|count| project(count, is_busy, ticks));
            let mut best = [Duration::MAX; 2];
            for _ in 0..7 {
                for (best, project) in best.iter_mut().zip(&projects) {
                    *best = run(project.path(), "verify").min(*best);
                }
            }
            let [few, many] = best.map(|time| time.as_secs_f64() * 1000.0);
            println!("| {frames} | {sleepers} | {few:.0} ms | {many:.0} ms | {:.2} |", many / few);
        }
    }
}
