//! Each rule of the language manual's page on triggers.

use rstest::rstest;
use tickproof::Kind;

use crate::{Game, assert_contains, bare, game, general};

/// Appends a digit to `a`, so that `a` spells the order of things.
fn digit(digit: impl std::fmt::Display) -> String {
    format!("action set a multiply 10 action set a add {digit}\n")
}

fn counting(kind: &str) -> Game {
    game(&format!("map_object hill label \"hill\" end trigger {kind}\n action set a add 1 end"))
}

#[test]
fn actions_run_when_all_conditions_pass() {
    assert_eq!(general("condition if a == 0 condition if b == 0 action set a = 7").number("a"), 7);
}

#[test]
fn a_failed_condition_skips_the_rest_of_its_trigger_only() {
    let source = format!(
        "trigger general condition if b == 1 {} end trigger general {} end",
        digit(1),
        digit(2)
    );
    assert_eq!(game(&source).number("a"), 2);
}

#[test]
fn actions_before_a_failed_condition_stand() {
    assert_eq!(general(&format!("{} condition if b == 1 {}", digit(1), digit(2))).number("a"), 1);
}

#[test]
fn triggers_run_in_source_order_on_one_tick() {
    let source =
        [3, 1, 2].map(|number| format!("trigger general {} end\n", digit(number))).concat();
    assert_eq!(game(&source).number("a"), 312);
}

#[test]
fn a_trigger_finishes_its_instances_before_the_next_begins() {
    let source = [1, 2].map(|number| format!("trigger player {} end\n", digit(number))).concat();
    assert_eq!(game(&source).number("a"), 1122);
}

#[test]
fn a_name_is_optional_and_is_the_subject() {
    let subjects = game("trigger general opening\nend\ntrigger player\nend").subjects();
    assert_eq!(subjects[0], "opening");
    assert!(subjects[1].starts_with("player#"));
}

#[test]
fn a_name_is_unique() {
    assert_contains(
        &game("trigger general x\nend\ntrigger player x\nend").error(),
        "a trigger is already named `x`",
    );
}

#[rstest]
#[case::general_once_a_tick("general", 3)]
#[case::local_once_a_tick("local", 3)]
#[case::player_once_for_each("player", 2 * 3)]
#[case::random_player_once_for_each("random_player", 2 * 3)]
#[case::team_for_both_sides_and_neutral("team", 3 * 3)]
#[case::object_for_two_bodies_and_three_hills("object", 5 * 3)]
#[case::filter_for_each_match("hill", 3 * 3)]
#[case::initialization_once("initialization", 1)]
#[case::local_initialization_once("local_initialization", 1)]
#[case::pregame_once("pregame", 1)]
#[case::host_migration_not_unasked("host_migration", 0)]
#[case::double_migration_not_unasked("double_migration", 0)]
#[case::object_death_not_unasked("object_death", 0)]
fn each_kind_runs_as_often_as_the_table_says(#[case] kind: &str, #[case] runs_in_three_ticks: i64) {
    assert_eq!(counting(kind).ticks(3).number("a"), runs_in_three_ticks);
}

#[test]
fn the_kind_decides_which_context_variables_there_are() {
    assert_contains(
        &general("action set p = current_player").error(),
        "`current_player` has a value only inside",
    );
    assert_contains(
        &game("trigger player action set side = current_team end").error(),
        "`current_team`",
    );
    assert_contains(
        &game("trigger team action set o = current_object end").error(),
        "`current_object`",
    );
}

#[test]
fn random_player_picks_one_player_under_the_manuals_rules() {
    let game = game("trigger random_player action set current_player.score add 1 end")
        .set("rules", "manual")
        .ticks(100);
    let scores = [0, 1].map(|player| game.number(&format!("player[{player}].score")));
    assert_eq!(scores[0] + scores[1], 100);
    assert!(scores.iter().all(|score| *score > 25), "{scores:?}");
}

#[test]
fn random_player_visits_everyone_in_an_order_that_the_seed_decides() {
    let order = |seed| {
        let fires = game("trigger random_player visit\n action set a add 1 end")
            .set("players", 6)
            .seed(seed)
            .events();
        Vec::from_iter(fires.iter().filter_map(|event| event.value("player")?.as_int()))
    };
    let mut sorted = order(1);
    sorted.sort();
    assert_eq!(sorted, [0, 1, 2, 3, 4, 5]);
    assert_eq!(order(1), order(1));
    assert_ne!(order(1), order(2));
}

#[test]
fn pregame_runs_before_initialization_and_that_before_the_rest() {
    let kinds = ["general", "local_initialization", "initialization", "pregame"];
    let source: String = (1..)
        .zip(kinds)
        .map(|(number, kind)| format!("trigger {kind} {} end\n", digit(number)))
        .collect();
    assert_eq!(game(&source).number("a"), 4321);
}

#[test]
fn host_migration_runs_after_the_host_changes() {
    assert_eq!(
        counting("host_migration").ticks(9).input(4, "host_migration").ticks_of("global.a"),
        [4]
    );
}

#[test]
fn double_migration_runs_after_two_in_a_row() {
    let game = counting("double_migration").ticks(2000).input(10, "host_migration");
    assert_eq!(game.clone().input(20, "host_migration").ticks_of("global.a"), [20]);
    assert_eq!(
        game.input(1000, "host_migration").input(1900, "double_migration").ticks_of("global.a"),
        [1900]
    );
}

#[test]
fn object_death_sets_current_object() {
    let game = game(
        "map_object crate label \"crate\" end
         trigger object_death
            condition if current_object == object_death_dead_object
            action set a = current_object.user_data
            action set p = object_death_killing_player
         end",
    );
    let game = game.ticks(5).input(2, r#"destroy(object: "crate:2", killer: 1)"#);
    assert_eq!(game.lines(Kind::Set), ["2 global.a value=2", "2 global.p value=player[1]"]);
}

#[test]
fn a_filter_trigger_equals_an_object_trigger_that_tests_the_filter() {
    let run = |head| {
        game(&format!(
            "map_object f label \"x\" end trigger {head} {} end",
            digit("current_object.user_data")
        ))
        .number("a")
    };
    assert_eq!(
        [run("f"), run("object condition object_matches_filter current_object f")],
        [123, 123]
    );
}

#[test]
fn only_statement_keywords_are_valid_in_a_body() {
    assert_contains(
        &general("override teams_enabled true").error(),
        "expected `condition`, `action`",
    );
}

#[rstest]
#[case::first(
    "or condition if a == 0 action end_round",
    "`or` must come directly after a condition"
)]
#[case::after_an_action(
    "action set a = 1 or condition if a == 0",
    "`or` must come directly after a condition"
)]
#[case::before_an_action(
    "condition if a == 0 or action end_round",
    "`or` must be followed by another condition"
)]
#[case::before_end("condition if a == 0 or", "`or` must be followed by another condition")]
#[case::twice(
    "condition if a == 0 or or condition if a == 0",
    "`or` must be followed by another condition"
)]
fn or_stands_only_between_two_conditions(#[case] statements: &str, #[case] error: &str) {
    assert_contains(&general(statements).error(), error);
}

#[test]
fn or_binds_tighter_than_and_and_not_covers_one_condition() {
    for bits in 0..8 {
        let [x, y, z] = [bits & 1, bits >> 1 & 1, bits >> 2];
        let game = general(&format!(
            "condition not if {x} == 1 or condition if {y} == 1 condition if {z} == 1 action set a = 1"
        ));
        assert_eq!(game.number("a") == 1, (x == 0 || y == 1) && z == 1, "{x} {y} {z}");
    }
}

#[rstest]
#[case::conditions("condition if a == 0\n", 512, "too many conditions")]
#[case::actions("action set a = 0\n", 1024, "too many actions")]
fn capacity_is_counted_across_all_triggers(
    #[case] line: &str,
    #[case] most: usize,
    #[case] error: &str,
) {
    let split = |count: usize| {
        game(&format!(
            "trigger general\n{}end trigger player\n{}end",
            line.repeat(9),
            line.repeat(count - 9)
        ))
    };
    split(most).events();
    assert_contains(&split(most + 1).error(), error);
}

#[rstest]
#[case::temporary("temporary number x 0")]
#[case::nested_temporary("action for_each player temporary number x 0 end")]
#[case::other_actions("action end_round")]
fn pregame_refuses(#[case] statement: &str) {
    assert_contains(
        &game(&format!("trigger pregame\n{statement}\nend")).error(),
        "is not allowed in a `pregame` trigger",
    );
}

#[test]
fn begin_blocks_branch_and_each_sees_what_the_last_wrote() {
    let game = general(&format!(
        "begin condition if b == 1 {} end  begin condition if b == 0 {} action set b = 2 end
         action begin condition if b == 2 {} end {}",
        digit(1),
        digit(2),
        digit(3),
        digit(4)
    ));
    assert_eq!(game.number("a"), 234);
}

pub const OBJECTIVE: &str = "map_object invasion_objective label \"inv_objective\" end\n";

#[rstest]
#[case("player", 2)]
#[case("team", 3)]
#[case("object", 5)]
#[case("general", 1)]
#[case("invasion_objective", 3)]
fn for_each_iterates_over(#[case] target: &str, #[case] count: i64) {
    assert_eq!(
        game(&format!(
            "{OBJECTIVE} trigger general action for_each {target} action set a add 1 end end"
        ))
        .number("a"),
        count
    );
}

#[test]
fn a_failed_condition_in_a_loop_skips_only_that_iteration() {
    let body = format!(
        "action for_each player action set b add 1 condition if b != 2 {} end {}",
        digit("b"),
        digit(9)
    );
    assert_eq!(general(&body).set("players", 3).number("a"), 139);
}

#[test]
fn an_inner_loop_gives_the_outer_value_back() {
    let game = game(
        "trigger player action for_each player action set a add 1 end action set current_player.score = a end",
    );
    assert_eq!([game.number("player[0].score"), game.number("player[1].score")], [2, 4]);
}

#[test]
fn a_temporary_starts_afresh_each_time_and_ends_with_its_block() {
    assert_eq!(
        general(
            "action for_each player temporary number x 5 action set x add 1 action set a add x end"
        )
        .number("a"),
        12
    );
    assert_contains(
        &general("begin temporary number x 5 end action set a = x").error(),
        "unknown name `x`",
    );
}

#[test]
fn a_base_derived_file_cannot_add_a_trigger() {
    let game = bare("base \"parent.mglo\"\ntrigger general\nend").with_file("parent.txt", "");
    assert_contains(&game.error(), "game.txt:2: a file with a `base` cannot add `trigger`");
}
