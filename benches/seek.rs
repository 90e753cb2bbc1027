//! Seeking in an hour's recording, timed in a pseudo-terminal from the key to the picture.
//!
//! It runs the project's own content and, if `TICKPROOF_CORPUS` is set, the largest of each kind
//! there. Opening the recording plays the whole hour, which is what a seek would cost at worst
//! without snapshots.

#[cfg(unix)]
#[expect(dead_code, reason = "the recorder's tests use the rest")]
#[path = "../tests/recorder/terminal.rs"]
mod terminal;

#[cfg(unix)]
fn main() {
    seek::main();
}

#[cfg(not(unix))]
fn main() {}

#[cfg(unix)]
mod seek {
    use std::path::{Path, PathBuf};
    use std::process::Command;
    use std::time::{Duration, Instant};

    use tickproof::{Rate, Recording};

    use crate::terminal::Terminal;

    const SEEKS: u64 = 100;
    const ROUNDS: usize = 3;

    struct Game {
        extension: &'static str,
        rate: Rate,
        settings: &'static [(&'static str, &'static str)],
        /// The input of each second.
        input: fn(u64) -> String,
    }

    const GAMES: [Game; 3] = [
        Game {
            extension: "map",
            rate: Rate::per_second(15),
            settings: &[],
            input: |_| "timer_add(seconds: 1)".into(),
        },
        Game {
            extension: "rpg",
            rate: Rate::every_millis(55),
            settings: &[],
            input: |second| {
                format!("key({:?})", ["enter", "down", "right", "up", "left"][second as usize % 5])
            },
        },
        Game {
            extension: "txt",
            rate: Rate::per_second(60),
            settings: &[("players", "16")],
            input: |second| format!("kill(victim: {}, killer: {})", second % 16, (second + 1) % 16),
        },
    ];

    /// The game is loaded again every minute, so that it does not end and leave nothing to play.
    fn an_hour_of(game: &Game, content: &Path) -> Recording {
        let mut recording = Recording::new().content(content).ticks(game.rate.ticks_in(3600));
        for (key, value) in game.settings {
            recording = recording.set(key, value);
        }
        (0..3600).fold(recording, |recording, second| {
            let input = match second {
                0 => "save(\"a\")".into(),
                _ if second % 60 == 0 => "load(\"a\")".into(),
                _ => (game.input)(second),
            };
            recording.input_text(game.rate.ticks_in(second) + 1, &input)
        })
    }

    fn time(work: impl FnOnce()) -> Duration {
        let start = Instant::now();
        work();
        start.elapsed()
    }

    fn measure(game: &Game, content: &Path) {
        let (folder, ticks) = (tempfile::tempdir().unwrap(), game.rate.ticks_in(3600));
        let file = folder.path().join("hour.play");
        an_hour_of(game, content).save(&file).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_tickproof"));
        command.arg("record").arg(file);
        let mut terminal = Terminal::start(command, 120, 40);
        let opening = time(|| _ = terminal.stops_on(ticks));

        // Steps of the golden ratio go back and forth over the whole hour.
        let places = (1..=SEEKS).map(|index| (index as f64 * 0.618_034).fract() * ticks as f64);
        let mut seeks = vec![Duration::MAX; SEEKS as usize];
        for _ in 0..ROUNDS {
            for (best, tick) in seeks.iter_mut().zip(places.clone().map(|place| place as u64)) {
                *best = time(|| _ = terminal.send(&format!("g{tick}\r")).stops_on(tick)).min(*best);
            }
        }
        seeks.sort();
        let (median, worst) = (seeks[seeks.len() / 2], seeks[seeks.len() - 1]);
        let name = content.file_name().unwrap().display();
        let ratio = opening.as_secs_f64() / worst.as_secs_f64();
        println!("| {name} | {ticks} | {opening:.0?} | {median:.1?} | {worst:.1?} | {ratio:.0}x |");
    }

    fn largest(folder: &Path, extension: &str) -> Option<PathBuf> {
        let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        let is_wanted = |path: &Path| path.extension().is_some_and(|found| found == extension);
        let files = files.map(walkdir::DirEntry::into_path).filter(|path| is_wanted(path));
        files.max_by_key(|path| path.metadata().map_or(0, |file| file.len()))
    }

    pub fn main() {
        println!(
            "| An hour of | Ticks | Playing it all | Median seek | Worst of {SEEKS} | All / worst |"
        );
        println!("|---|---:|---:|---:|---:|---:|");
        let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("recordings");
        for folder in
            [own].into_iter().chain(std::env::var_os("TICKPROOF_CORPUS").map(PathBuf::from))
        {
            for game in &GAMES {
                largest(&folder, game.extension).inspect(|content| measure(game, content));
            }
        }
    }
}
