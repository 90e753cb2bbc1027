//! Which evaluations are events, and what triggers are called.

use tickproof::Kind;

use crate::{game, general};

#[test]
fn a_trigger_that_changes_nothing_does_not_fire() {
    assert_eq!(
        general("action set a = 0 action set b add 1 action set b subtract 1").ticks(9).events(),
        []
    );
}

#[test]
fn an_evaluation_shows_its_net_change_once() {
    assert_eq!(
        general("action set a = 5 action set a multiply 3").ticks(9).lines(Kind::Set),
        ["0 global.a value=15"]
    );
}

#[test]
fn each_trigger_that_changes_a_variable_shows_its_own_value() {
    let game = game(
        "variables global local number n 1 end
         trigger general double\n action set n multiply 2 end trigger general bump\n action set n add 1 end",
    );
    let lines: Vec<_> = game.events().iter().map(ToString::to_string).collect();
    assert_eq!(lines, ["fire double", "set global.n value=2", "fire bump", "set global.n value=3"]);
}

#[test]
fn a_local_global_that_the_tick_puts_back_is_scratch() {
    let game = game(
        "variables global local number scratch 0 end
         trigger player action set scratch add 1 end trigger general action set scratch = 0 end",
    );
    assert_eq!(game.ticks(9).events(), []);
}

#[test]
fn a_flag_that_is_raised_and_lowered_in_one_tick_shows_when_that_starts() {
    let game = game("trigger general action set a = 1 end trigger general action set a = 0 end");
    assert_eq!(game.ticks(9).lines(Kind::Set), ["0 global.a value=1", "0 global.a value=0"]);
}

#[test]
fn a_variable_that_is_worked_out_afresh_each_tick_shows_when_its_result_changes() {
    let game = game(
        "trigger general action set a = 0 end
         trigger player condition player_is_elite current_player action set a = 1 end",
    );
    let game = game
        .ticks(30)
        .input(10, "species(player: 0, species: elite)")
        .input(20, "species(player: 0, species: spartan)");
    assert_eq!(game.lines(Kind::Set), ["10 global.a value=1", "20 global.a value=0"]);
}

#[test]
fn a_navpoint_that_is_overruled_in_the_same_tick_is_one_event() {
    let game = general(
        "action navpoint_set_visible local_player no_one action navpoint_set_visible local_player everyone",
    );
    assert_eq!(
        game.ticks(9).lines(Kind::Effect),
        ["0 navpoint_set_visible object=body:0 for=everyone"]
    );
}

#[test]
fn a_hud_text_is_an_event_again_when_its_operand_changes() {
    let game = game(
        "hud_widgets w top_left end trigger host_migration action set a = 2 end trigger general action hud_widget_set_text w \"Left: %n\" a end",
    );
    assert_eq!(
        game.ticks(9).input(5, "host_migration").lines(Kind::Effect),
        [
            r#"0 hud_widget_set_text widget=w text="Left: 0" follows=global.a"#,
            r#"5 hud_widget_set_text widget=w text="Left: 2" follows=global.a"#
        ]
    );
}

#[test]
fn traits_show_when_they_start_and_stop() {
    let game = game(
        "game_options player_traits slow \"\" \"\" speed 50 end end
         trigger player condition player_is_elite current_player action apply_player_traits current_player slow end",
    );
    let game = game
        .ticks(30)
        .input(10, "species(player: 1, species: elite)")
        .input(20, "species(player: 1, species: spartan)");
    assert_eq!(
        game.lines(Kind::Effect),
        [
            "10 apply_player_traits player=1 traits=slow",
            "20 lift_player_traits player=1 traits=slow"
        ]
    );
}

#[test]
fn a_timer_that_is_held_or_restarted_on_every_tick_is_quiet() {
    let held = general("action timer_set_rate t 1 action timer_reset t").ticks(500);
    assert_eq!(held.lines(Kind::Set), ["0 global.t.rate value=1"]);
    let restarted = general("action timer_set_rate t 1").ticks(500);
    assert_eq!(restarted.lines(Kind::Set), ["0 global.t.rate value=1", "120 global.t value=0"]);
}

#[test]
fn a_copy_of_a_running_timer_shows_once_a_second() {
    let game = general("action set t = round_timer").set("round_time_limit", 1).ticks(130);
    assert_eq!(game.ticks_of("global.t"), [0, 60, 120]);
}

const FIRST: &str = "trigger general action set a add 1 end\n";
const SECOND: &str = "trigger general action set b add 1 end\n";

#[test]
fn an_unnamed_trigger_keeps_its_subject_when_it_moves() {
    let mut moved = game(&format!("{SECOND}{FIRST}")).subjects();
    moved.reverse();
    assert_eq!(game(&format!("{FIRST}{SECOND}")).subjects(), moved);
    assert_ne!(moved[0], moved[1]);
}

#[test]
fn twins_get_a_suffix() {
    let subjects = game(&FIRST.repeat(2)).subjects();
    assert_eq!(subjects[1], format!("{}-2", subjects[0]));
}

#[test]
fn edits_that_cannot_matter_change_no_event() {
    let plain = general("temporary number x 3 action for_each general action set a add x end");
    let edited = crate::bare(&format!(
        "constants number k_three 3 end variables global networked number unused 0 end {}
         trigger player condition if unused == 1 action end_round end
         ; A comment.
         TRIGGER General\n\ttemporary number renamed k_three\n\tbegin action set a += renamed end\nend",
        crate::VARIABLES
    ));
    assert_eq!(plain.ticks(3).events(), edited.ticks(3).events());
}

#[test]
fn a_trigger_is_labelled_by_its_comment_or_else_by_what_it_does() {
    let replay = game(
        ";*********
         ;* Did we score? *
         ; More.
         trigger team ; Less.
         end
         trigger player action print_variable \";\" ; Beside
         end
         trigger general action set a = 1 action end_round end",
    )
    .replay();
    let labels: Vec<_> =
        replay.catalog().unwrap().triggers().into_iter().map(|trigger| trigger.label).collect();
    assert_eq!(labels, ["Did we score?", "Beside", "general: end_round"]);
}
