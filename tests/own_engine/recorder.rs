//! Recording from a live game loop.

use std::panic::catch_unwind;
use std::path::Path;

use rstest::rstest;
use serde::{Deserialize, Serialize};
use tickproof::{Engine, Harness, Recorder, Recording, Result, Setup, Trace};

use crate::games::{FAULTY_TICK, Input, Mine};
use crate::lines;

/// Plays 40 frames, with one input on frame 3.
fn play(file: &Path, fault: &str, input: &Input) -> Result<()> {
    let mut recorder = Recorder::<Mine>::create(file, &Recording::new().set("fault", fault))?;
    let mut game = Mine::start(recorder.setup())?;
    for frame in 0..40 {
        if frame == 3 {
            game.apply(input, recorder.input(input)?)?;
        }
        game.step(recorder.tick()?)?;
    }
    recorder.finish()
}

#[rstest]
fn real_play_replays(#[values("a.play", "a.rec")] name: &str) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(name);
    play(&file, "none", &Input::Light).unwrap();
    let mut replay = Harness::new::<Mine>().replay(&Recording::open(&file).unwrap()).unwrap();
    assert_eq!(replay.ticks(), 40);
    assert_eq!(lines(&replay.events().unwrap()), ["3 input light", "32 fire blast"]);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[rstest]
#[case::in_a_step("panic", Input::Light, FAULTY_TICK)]
#[case::in_an_input("none", Input::Trip, 3)]
fn a_panic_leaves_a_recording_that_reproduces_it(
    #[case] fault: &str,
    #[case] input: Input,
    #[case] tick: u64,
) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("crash.play");
    catch_unwind(|| play(&file, fault, &input).is_ok()).unwrap_err();
    let error = Harness::new::<Mine>().events(&Recording::open(&file).unwrap()).unwrap_err();
    assert!(error.is_panic(), "{error}");
    assert_eq!(error.tick(), Some(tick));
}

#[cfg(feature = "cli")]
#[test]
fn an_abort_leaves_a_journal_that_reproduces_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.play");
    let mut recorder =
        Recorder::<Mine>::create(&file, &Recording::new().set("fault", "panic")).unwrap();
    recorder.input(&Input::Light).unwrap();
    (0..=FAULTY_TICK).for_each(|_| _ = recorder.tick().unwrap());
    // As after an abort, no destructor runs. The copy is free of the live journal's lock.
    std::mem::forget(recorder);
    std::fs::copy(folder.path().join("a.play.rec"), folder.path().join("b.rec")).unwrap();
    let mut convert = std::process::Command::new(env!("CARGO_BIN_EXE_tickproof"));
    convert.args(["convert", "b.rec", "a.play"]).current_dir(folder.path()).output().unwrap();
    let recording = Recording::open(&file).unwrap();
    assert!(recording.to_string().ends_with("0  light\n"), "{recording}");
    assert_eq!(Harness::new::<Mine>().events(&recording).unwrap_err().tick(), Some(FAULTY_TICK));
}

#[test]
fn saves_and_loads_are_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.play");
    let mut recorder = Recorder::<Mine>::create(&file, &Recording::new().seed(7)).unwrap();
    recorder.save("a").unwrap();
    recorder.tick().unwrap();
    recorder.load("a").unwrap();
    drop(recorder);
    assert_eq!(
        std::fs::read_to_string(file).unwrap(),
        "tickproof recording 1\nengine: mine\nticks: 2\nseed: 7\n\n0  save(\"a\")\n1  load(\"a\")\n"
    );
}

#[rstest]
fn no_recording_is_overwritten(#[values("a.play", "a.play.rec")] existing: &str) {
    let folder = tempfile::tempdir().unwrap();
    let existing = folder.path().join(existing);
    std::fs::write(&existing, "precious").unwrap();
    let error = play(&folder.path().join("a.play"), "none", &Input::Light).unwrap_err();
    assert!(error.message().contains("exists already"), "{error}");
    assert_eq!(std::fs::read_to_string(existing).unwrap(), "precious");
}

/// A later version of the game, whose inputs have grown and moved.
struct Sequel;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SequelInput {
    Dig { depth: u8 },
    Trip,
    Light,
    Pick(String),
}

impl Engine for Sequel {
    const NAME: &str = "mine";
    type Input = SequelInput;

    fn start(setup: &Setup) -> Result<Self> {
        setup.setting::<String>("fault").map(|_| Self)
    }

    fn apply(&mut self, input: &SequelInput, trace: &mut Trace) -> Result<()> {
        if let SequelInput::Pick(item) = input {
            trace.set("held", item);
        }
        Ok(())
    }

    fn step(&mut self, _: &mut Trace) -> Result<()> {
        Ok(())
    }
}

#[test]
fn a_binary_recording_plays_after_variants_are_added_and_reordered() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("old.rec");
    play(&file, "none", &Input::Pick("lamp".into())).unwrap();
    let events = Harness::new::<Sequel>().events(&Recording::open(&file).unwrap()).unwrap();
    assert_eq!(lines(&events), ["3 input pick value=lamp", "3 set held value=lamp"]);
}
