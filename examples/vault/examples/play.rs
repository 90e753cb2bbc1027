//! A live game loop that records itself: `cargo run --example play -- recordings/mine.play`.
//!
//! Each line of standard input is one frame. A `c` in it inserts a coin, and a `k` kicks.

use std::error::Error;

use tickproof::{Engine, Recorder, Recording};
use vault::{Input, Vault};

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args_os().nth(1).ok_or("name the recording to write")?;
    let mut recorder = Recorder::<Vault>::create(file, &Recording::new())?;
    let mut vault = Vault::start(recorder.setup())?;
    for line in std::io::stdin().lines() {
        for key in line?.chars() {
            let input = match key {
                'c' => Input::Insert { coins: 1 },
                'k' => Input::Kick,
                _ => continue,
            };
            vault.apply(&input, recorder.input(&input)?)?;
        }
        vault.step(recorder.tick()?)?;
    }
    Ok(recorder.finish()?)
}
