//! The self-test, on engines that are faulty on purpose.

use rstest::rstest;
use tickproof::{Check, Harness, Pass, Recording, Verdict};

use crate::games::{FAULTY_TICK, FUSE_TICKS, Input, Mine};

const LIT: u64 = 5;
const BLAST: u64 = LIT + FUSE_TICKS as u64 - 1;

fn recording(fault: &str) -> Recording {
    let recording = Recording::new().ticks(60).set("fault", fault);
    recording.input(2, &Input::Pick("lamp".into())).input(LIT, &Input::Light)
}

fn check(fault: &str, passes: &[Pass]) -> Check {
    Harness::new::<Mine>().check_only(&recording(fault), passes).unwrap()
}

fn verdicts(check: &Check) -> Vec<Verdict> {
    check.passes.iter().map(|checked| checked.verdict).collect()
}

#[test]
fn a_sound_engine_passes_even_with_a_hash_map_in_its_state() {
    let recording = recording("none").input_text(8, "save(\"a\")").input_text(40, "load(\"a\")");
    let check = Harness::new::<Mine>().check(&recording).unwrap();
    assert_eq!(verdicts(&check), [Verdict::Same; 4], "{check}");
    assert!(check.passed());
}

#[rstest]
#[case::hash_map_order("map-order", Pass::Repeat, FAULTY_TICK, None)]
#[case::fine_clock("nanoseconds", Pass::Repeat, FAULTY_TICK, Some("stamp"))]
#[case::clock_in_seconds("seconds", Pass::Later, FAULTY_TICK, Some("stamp"))]
#[case::missing_from_snapshot("snapshot", Pass::Snapshots, LIT + 1, Some("fuse"))]
#[case::unlisted_and_missing_from_snapshot("hidden-snapshot", Pass::Snapshots, BLAST, None)]
#[case::shared_with_snapshot("shallow-snapshot", Pass::Snapshots, FAULTY_TICK, Some("shared"))]
#[case::missing_from_save("save", Pass::Saves, LIT + 1, Some("fuse"))]
#[case::missing_from_save_without_snapshots("no-snapshots-save", Pass::Saves, LIT + 1, Some("fuse"))]
#[case::unlisted_and_missing_from_save("hidden-save", Pass::Saves, BLAST, None)]
#[case::load_keeps_old_state("merging-load", Pass::Saves, 59, Some("bag[0]"))]
fn names_the_first_tick_and_the_field(
    #[case] fault: &str,
    #[case] pass: Pass,
    #[case] tick: u64,
    #[case] field: Option<&str>,
) {
    let check = check(fault, &[pass]);
    assert!(!check.passed(), "{check}");
    let found: Vec<_> =
        check.passes[0].differences.iter().map(|it| (it.tick, it.field.as_deref())).collect();
    assert_eq!(found, [(tick, field)], "{check}");
}

#[test]
fn the_report_gives_both_values() {
    let report = check("save", &[Pass::Saves]).to_string();
    assert_eq!(report, "saves: loading loses 1 field\n  tick 6  fuse: 29 -> 0\n");
}

#[test]
fn the_same_value_under_another_name_is_a_difference() {
    let report = check("renamed-by-save", &[Pass::Saves]).to_string();
    assert!(report.contains("tick 6  lit: true -> nothing"), "{report}");
}

#[test]
fn a_loss_by_design_is_shown_and_passes() {
    let check = check("forgetful-save", &[Pass::Saves]);
    assert!(check.passed());
    assert_eq!(verdicts(&check), [Verdict::Forgets]);
    assert_eq!(check.passes[0].differences[0].field.as_deref(), Some("fuse"));
}

#[test]
fn a_loss_by_design_does_not_hide_a_brief_fault_in_a_long_run() {
    let recording = recording("timeless-save").ticks(20_000);
    let check = Harness::new::<Mine>().check_only(&recording, &[Pass::Saves]).unwrap();
    let lost = check.passes[0].differences.iter();
    let lost: Vec<_> = lost.map(|it| (it.tick, it.field.as_deref(), it.by_design)).collect();
    assert_eq!(lost, [(1, Some("clock"), true), (LIT + 1, Some("fuse"), false)]);
    assert!(!check.passed());
}

#[test]
fn sweeps_are_skipped_when_plain_runs_differ() {
    let check = check("map-order", &[Pass::Repeat, Pass::Snapshots]);
    assert_eq!(verdicts(&check), [Verdict::Differs, Verdict::Skipped]);
}

#[test]
fn a_missing_capability_is_named() {
    let check = check("no-snapshots", &[Pass::Snapshots, Pass::Saves]);
    assert_eq!(verdicts(&check), [Verdict::Skipped, Verdict::Same]);
    assert!(check.to_string().contains("the engine has no snapshots"));
}

#[rstest]
#[case("panic", Pass::Repeat, "the roof fell in")]
#[case("snapshot-panic", Pass::Snapshots, "cannot copy")]
fn a_panic_names_its_tick(#[case] fault: &str, #[case] pass: Pass, #[case] message: &str) {
    let error = Harness::new::<Mine>().check_only(&recording(fault), &[pass]).unwrap_err();
    assert!(error.is_panic() && error.message().contains(message), "{error}");
    assert_eq!(error.tick(), Some(FAULTY_TICK));
}
