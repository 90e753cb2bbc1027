//! The determinism self-test, on real content of each built-in engine.

use rstest::rstest;
use tickproof::{Checked, Harness, Recording, Verdict};

use crate::corpus;

/// Asserts that reruns and snapshots agree, and gives what the save sweep found.
fn saves(recording: Recording) -> Checked {
    let mut check = Harness::builtin().check(&recording.ticks(150)).unwrap();
    assert!(check.passes[..3].iter().all(|pass| pass.verdict == Verdict::Same), "{check}");
    check.passes.remove(3)
}

#[rstest]
#[case(Recording::new().content(corpus("tiberian-sun").join("rubicon/gdi8a.map")))]
#[case(Recording::new().content(corpus("megalo").join("shipped/koth.bin")).set("players", 4))]
fn a_save_loses_nothing(#[case] recording: Recording) {
    let saves = saves(recording);
    assert_eq!(saves.verdict, Verdict::Same, "{saves:?}");
}

#[test]
fn the_ohrrpgce_is_shown_to_forget_its_timers() {
    let recording = Recording::new().content(corpus("ohrrpgce").join("test.rpg"));
    let saves = saves(recording.input_text(20, "timer_set(id: 3, count: 50)"));
    assert_eq!(saves.verdict, Verdict::Forgets, "{saves:?}");
    let mut lost = saves.differences.iter();
    let timer = lost.find(|lost| lost.field.as_ref().is_some_and(|it| it.starts_with("timer[3]")));
    assert_eq!(timer.map(|timer| timer.tick), Some(21), "{saves:?}");
}
