//! Plays a 12-minute, 16-player match of each shipped gametype, and prints how many times faster
//! than real time it ran. It reads the corpus that `TICKPROOF_CORPUS` names.
//!
//! Something happens twice a second. The score and round limits are lifted, so that no match ends
//! early. The time is that of a whole replay, loading included, with every event decoded.

#[path = "../tests/megalo/random_match.rs"]
mod random_match;

use std::path::PathBuf;
use std::time::Instant;

use tickproof::engines::Megalo;
use tickproof::{Harness, Recording};

const SECONDS: u64 = 12 * 60;

fn main() {
    let corpus =
        std::env::var_os("TICKPROOF_CORPUS").expect("TICKPROOF_CORPUS must name the corpus");
    let folder = std::fs::read_dir(PathBuf::from(corpus).join("megalo/shipped"))
        .expect("the corpus has gametypes");
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let mut files: Vec<_> =
        folder.map(|entry| entry.expect("the folder can be read").path()).collect();
    files.retain(|file| {
        file.extension().is_some_and(|extension| extension == "bin" || extension == "blf")
    });
    files.retain(|file| file.to_string_lossy().contains(&filter));

    let mut rows = Vec::new();
    for file in files {
        let base = Recording::new()
            .content(&file)
            .set("score_to_win_round", 0)
            .set("round_count", 0)
            .set("early_victory_win_count", 0);
        let recording = random_match::random_match(
            &Harness::new::<Megalo>(),
            base,
            16,
            SECONDS * 60,
            SECONDS * 2,
            1,
        );
        let play = |_| {
            let start = Instant::now();
            let events = Harness::new::<Megalo>().events(&recording).expect("the match plays");
            (start.elapsed(), events.len())
        };
        let (time, events) = (0..3).map(play).min().expect("there are three runs");
        rows.push((
            time,
            events,
            file.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        ));
    }
    rows.sort();

    println!("| Gametype | Events | Time | Multiple of real time |\n|---|--:|--:|--:|");
    let median =
        rows.get(rows.len() / 2).map(|(time, events, _)| (*time, *events, "**median**".to_owned()));
    for (time, events, name) in rows.iter().chain(&median) {
        println!(
            "| {name} | {events} | {} ms | {:.0}x |",
            time.as_millis(),
            SECONDS as f64 / time.as_secs_f64()
        );
    }
}
