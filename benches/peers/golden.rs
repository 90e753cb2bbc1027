//! Golden checks beside insta, which checks a text log of the same events.
//!
//! Each measurement is a process of its own, so that its peak memory is its own. Times are taken
//! inside it, and are the best of several runs.

use std::fmt::Write as _;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs, panic};

use serde::{Deserialize, Serialize};
use tickproof::{Engine, Harness, Recording, Result, Setup, Trace};

const TICKS: u64 = 1_000_000;
const TRIGGERS: [&str; 8] =
    ["ambush", "bridge", "convoy", "defeat", "escort", "flare", "gate", "hunt"];

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    /// The two triggers of one tick, half way through, change places.
    OneSwap,
    EverySwap,
}

impl Fault {
    const NAMES: [(&str, Self); 3] =
        [("none", Self::None), ("one", Self::OneSwap), ("every", Self::EverySwap)];
}

/// On half of the ticks, picked at random, two triggers fire: an event a tick on average.
struct Game {
    tick: u64,
    random: u64,
    fault: Fault,
}

impl Game {
    fn new(fault: Fault) -> Self {
        Self { tick: 0, random: 0x9e37_79b9_7f4a_7c15, fault }
    }

    #[inline]
    fn play(&mut self, mut fire: impl FnMut(u64, &'static str, u64)) {
        self.random ^= self.random << 13;
        self.random ^= self.random >> 7;
        self.random ^= self.random << 17;
        if self.random & 1 == 0 {
            let first = (self.random >> 8) as usize % 8;
            let second = (first + 1 + (self.random >> 16) as usize % 7) % 8;
            let mut pair = [(first, self.random >> 54), (second, self.random >> 44 & 1023)];
            if self.fault == Fault::EverySwap
                || self.fault == Fault::OneSwap && self.tick >= TICKS / 2
            {
                pair.reverse();
                self.fault = if self.fault == Fault::OneSwap { Fault::None } else { self.fault };
            }
            pair.into_iter().for_each(|(trigger, unit)| fire(self.tick, TRIGGERS[trigger], unit));
        }
        self.tick += 1;
    }
}

#[derive(Serialize, Deserialize)]
enum NoInput {}

impl Engine for Game {
    const NAME: &str = "bench";
    type Input = NoInput;

    fn start(setup: &Setup) -> Result<Self> {
        Ok(Self::new(setup.choice("fault", &Fault::NAMES)?))
    }

    fn apply(&mut self, _: &NoInput, _: &mut Trace) -> Result<()> {
        Ok(())
    }

    fn step(&mut self, trace: &mut Trace) -> Result<()> {
        self.play(|_, trigger, unit| {
            trace.fire(trigger).with("unit", unit);
        });
        Ok(())
    }
}

fn tickproof(fault: &str, ticks: u64) {
    fs::write("run.play", Recording::new().ticks(ticks).set("fault", fault).to_string()).unwrap();
    Harness::new::<Game>().assert("run.play");
}

fn insta(fault: Fault, ticks: u64) {
    let (mut game, mut log) = (Game::new(fault), String::new());
    for _ in 0..ticks {
        game.play(|tick, trigger, unit| {
            writeln!(log, "{tick} tick fire {trigger} unit={unit}").unwrap()
        });
    }
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(env::current_dir().unwrap().join("snapshots"));
    settings.bind(|| insta::assert_snapshot!("run", log));
}

/// What any passing check must do: step, encode, hash, and read and hash the golden.
fn bare(ticks: u64) {
    const BLOCK: usize = 64 << 10;
    let (mut game, mut hasher) = (Game::new(Fault::None), blake3::Hasher::new());
    let (mut buffer, mut filled) = (vec![0; 2 * BLOCK], 0);
    for _ in 0..ticks {
        game.play(|tick, trigger, unit| {
            let event = (tick, 3_u8, "tick", trigger, "unit", unit);
            filled += postcard::to_slice(&event, &mut buffer[filled..]).unwrap().len();
        });
        if filled >= BLOCK {
            hasher.update(&buffer[..BLOCK]);
            buffer.copy_within(BLOCK..filled, 0);
            filled -= BLOCK;
        }
    }
    let mut golden = fs::File::open("golden/run.trace").unwrap();
    let mut checksum = blake3::Hasher::new();
    while let read @ 1.. = golden.read(&mut buffer[..BLOCK]).unwrap() {
        checksum.update(&buffer[..read]);
    }
    std::hint::black_box((hasher.finalize(), checksum.finalize()));
}

/// Does one job in the current folder, and writes down its time, its memory and whether it passed.
fn job(tool: &str, fault: &str, ticks: u64) {
    let started = Instant::now();
    let passed = panic::catch_unwind(|| match tool {
        "tickproof" => tickproof(fault, ticks),
        "insta" => insta(Fault::NAMES.iter().find(|(name, _)| *name == fault).unwrap().1, ticks),
        _ => bare(ticks),
    });
    let millis = started.elapsed().as_secs_f64() * 1e3;
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    fs::write("measured", format!("{millis} {} {}", peak.unwrap_or("0"), passed.is_ok())).unwrap();
}

#[derive(Clone, Copy)]
struct Measured {
    millis: f64,
    megabytes: f64,
}

fn run(folder: &Path, tool: &str, fault: &str, ticks: u64, bless: bool) -> Measured {
    let status = Command::new(env::current_exe().unwrap())
        .args(["job", tool, fault, &ticks.to_string()])
        .current_dir(folder)
        .env_remove("CI")
        .env("RUST_BACKTRACE", "0")
        .env("TICKPROOF_BLESS", if bless { "1" } else { "0" })
        .env("INSTA_UPDATE", if bless { "always" } else { "no" })
        .env("INSTA_WORKSPACE_ROOT", folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status();
    assert!(status.unwrap().success());
    let measured = fs::read_to_string(folder.join("measured")).unwrap();
    let [millis, peak, passed] = measured.split(' ').collect::<Vec<_>>()[..] else {
        panic!("{measured}")
    };
    assert_eq!(
        passed == "true",
        bless || fault == "none",
        "{tool} gave the wrong verdict on fault={fault}"
    );
    Measured { millis: millis.parse().unwrap(), megabytes: peak.parse::<f64>().unwrap() / 1024.0 }
}

fn best(runs: usize, mut run: impl FnMut() -> Measured) -> Measured {
    (0..runs).map(|_| run()).min_by(|a, b| a.millis.total_cmp(&b.millis)).unwrap()
}

fn row(work: &str, ours: Measured, name: &str, theirs: Measured) {
    let cell = |Measured { millis, megabytes }| format!("{millis:.0} ms, {megabytes:.0} MB");
    let ratio = theirs.millis / ours.millis;
    println!("| {work} | {} | {name}: {} | {ratio:.1}x |", cell(ours), cell(theirs));
}

fn main() {
    if let [_, command, tool, fault, ticks] = &env::args().collect::<Vec<_>>()[..]
        && command == "job"
    {
        return job(tool, fault, ticks.parse().unwrap());
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let both = |work: &str, measure: &dyn Fn(&str) -> Measured| {
        row(work, best(7, || measure("tickproof")), "insta", best(2, || measure("insta")));
    };
    println!("| A million ticks | tickproof | Beside | Its time over ours |\n|---|---|---|---|");
    both("Bless, replacing a golden after one swap", &|tool| {
        let _ = fs::remove_dir_all(folder.join("snapshots"));
        run(folder, tool, "none", TICKS, true);
        run(folder, tool, "one", TICKS, true)
    });
    both("Bless, with no golden yet", &|tool| {
        let _ =
            fs::remove_dir_all(folder.join(if tool == "insta" { "snapshots" } else { "golden" }));
        run(folder, tool, "none", TICKS, true)
    });
    both("Failing check, one swap", &|tool| run(folder, tool, "one", TICKS, false));
    both("Failing check, a swap on every busy tick", &|tool| {
        run(folder, tool, "every", TICKS, false)
    });
    let passing = |tool, ticks| best(9, || run(folder, tool, "none", ticks, false));
    let ours = passing("tickproof", TICKS);
    row("Passing check", ours, "insta", passing("insta", TICKS));
    row("Passing check", ours, "the bare work", passing("bare", TICKS));
    run(folder, "tickproof", "none", 10 * TICKS, true);
    row("Passing check", ours, "ten million ticks", passing("tickproof", 10 * TICKS));
}
