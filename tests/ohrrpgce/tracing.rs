//! What a script does must show in the trace, however it does it.

use rstest::rstest;

use crate::builder::{Game, recording};
use crate::*;

fn events(source: &str) -> Vec<Event> {
    let mut game = Game::default();
    game.hook(general::NEW_GAME, "main", source);
    game.replay(recording(5, &[])).unwrap().events().unwrap()
}

#[test]
fn a_string_is_traced_once_for_each_turn_in_which_it_changes() {
    let events = events(r#""a" "b" (wait 1) "c" "b" (wait 1) "c""#);
    assert_eq!(changes("string[0]", &events), ["0 b", "2 c"]);
}

#[test]
fn the_calls_of_a_slice_command_in_one_turn_are_one_event() {
    let events = events(
        "(:= l0 (createcontainer 8 9)) (for l1 1 500 1 (do (setslicex l0 l1)))
         (wait 1) (setslicex l0 1) (setslicex l0 2)",
    );
    assert_eq!(of_kind(Kind::Effect, &events), ["0 createcontainer", "0 setslicex", "1 setslicex"]);
    let value = |name| events.iter().filter_map(move |event| Some(event.value(name)?.to_string()));
    assert_eq!(Vec::from_iter(value("calls")), ["500", "2"]);
    assert!(value("args").any(|arguments| arguments.contains("8,9")));
}

#[rstest]
#[case::an_argument("(setslicex l0 1) (setslicex l0 2)", "(setslicex l0 1) (setslicex l0 3)")]
#[case::the_order("(setslicex l0 1) (setslicex l0 2)", "(setslicex l0 2) (setslicex l0 1)")]
#[case::a_call_with_zeroes("(setslicex l0 0) (setslicex l0 0)", "(setslicex l0 0)")]
#[case::a_freed_slice("(freeslice l0)", "")]
#[case::a_text_that_is_overwritten(
    r#"(setslicetext l0 "a") (setslicetext l0 "z")"#,
    r#"(setslicetext l0 "b") (setslicetext l0 "z")"#
)]
#[case::extra_data("(setsliceextra l0 0 1)", "(setsliceextra l0 0 2)")]
fn an_edit_to_work_on_slices_changes_the_trace(#[case] old: &str, #[case] new: &str) {
    assert_differ(old, new);
}

/// Each source is run with a slice in `l0`.
fn assert_differ(old: &str, new: &str) {
    let run = |source| events(&format!("(:= l0 (createcontainer 8 9)) {source}"));
    assert!(about("skipped", &run(old)).is_empty());
    assert_ne!(run(old), run(new));
}

#[rstest]
#[case::two_commands_change_places(
    "(setslicex l0 1) (setsliceextra l0 0 1) (setslicex l0 2)",
    "(setslicex l0 1) (setslicex l0 2) (setsliceextra l0 0 1)"
)]
#[case::a_zone("(#481 1 3 1 1)", "(#481 1 3 2 1)")]
#[case::a_name(r#"(#205 "Bob" 0) "x""#, r#"(#205 "Eve" 0) "x""#)]
#[case::a_timer_flag("(settimer 0 9 1 -1 -1 2)", "(settimer 0 9 1 -1 -1 4)")]
fn other_edits_change_the_trace(#[case] old: &str, #[case] new: &str) {
    assert_differ(old, new);
}
