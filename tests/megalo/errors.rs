//! Compile errors, and each version's limits.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rstest::rstest;

use crate::{assert_contains, bare, game, general};

#[test]
fn all_errors_come_in_one_run_each_with_its_line() {
    let error = bare(
        "variables global\n  networked numbr x 0\n  networked number score 0\nend\n\
         trigger playr\n  action set scor add 1\n  action end_rund\n  condition if score == 1 or\nend\n",
    )
    .error();
    let places: Vec<_> = error
        .lines()
        .filter_map(|line| line.strip_prefix("game.txt:")?.split(':').next())
        .collect();
    assert_eq!(places, ["2", "5", "6", "7", "8"], "{error}");
    for meant in ["number", "player", "score", "end_round"] {
        assert_contains(&error, &format!("did you mean `{meant}`?"));
    }
    assert_contains(&error, "6 |   action set scor add 1");
    assert_contains(&error, "  |              ^^^^\n");
}

#[rstest]
#[case("action set a add\naction end_round", "expected a value after `add`")]
#[case("set a = 1", "put `action` before it")]
#[case("action set a = 40000", "a number must be from -32768 to 32767")]
#[case("action set a = p", "`a`, a number, cannot be set to `p`, a player")]
#[case("action set p = o", "cannot be set to")]
#[case("action set p add p", "a player takes only `set_to`")]
#[case("condition if o < o", "an object takes only `equal_to` or `not_equal_to`")]
#[case("action set teams_enabled = 1", "`teams_enabled` cannot be changed")]
#[case("action set o.user_data = 1", "`o.user_data` cannot be changed")]
#[case("action player_get_vehicle p p", "the body of `p` cannot be changed")]
#[case("action set symmetric_gametype = 1", "only in `pregame`")]
#[case("action set a = p.team.score", "a reference can have only one dot")]
#[case("action set a = p.scor", "did you mean `score`?")]
#[case("action timer_reset a", "expected a timer, but `a` is a number")]
#[case("action create_object \"warthg\"", "did you mean `warthog`?")]
#[case("action play_sound everyone slayr", "did you mean `slayer`?")]
#[case("action navpoint_set_visible o off", "use one of no_one, everyone")]
#[case("action set o = object_death_dead_object", "only inside an `object_death` trigger")]
#[case("action print_variable \"%n %n %n\" a a a", "at most two placeholders")]
#[case("action print_variable \"open", "this string has no closing quote")]
#[case(
    "action for_each player action player_set_objective p \"%p\" current_player end",
    "this text stays on screen"
)]
#[case("action for_each player", "this `trigger` has no `end`")]
#[case("end", "this `end` closes nothing")]
#[case("begin interval 5 end", "`interval` belongs directly in a trigger")]
#[case("// Score.", "a comment starts with `;`")]
#[case("else", "there is no `else`")]
#[case("action print_variable “hello there”", "straight double quotes")]
#[case("action hud_post_message everyone \"Go\"", "or `none`, goes before")]
#[case("condition if a not equal_to 1", "`not_equal_to` is one word")]
#[case("action set o = p.body", "a player stands for their body")]
#[case("action timer_set_rate t a", "it cannot be a variable")]
#[case("temporary timer x 0", "expected the type of a temporary")]
fn a_bad_statement_is_explained(#[case] statements: &str, #[case] error: &str) {
    let text = general(statements).error();
    assert_contains(&text, error);
    assert_eq!(text.matches("game.txt:").count(), 1, "{text}");
}

#[rstest]
#[case("variables global local timer x 1 end", "a timer cannot be `local`")]
#[case("variables global networked number x a end", "`x` cannot start as `a`")]
#[case(
    "variables global networked number x 0\ntrigger general end",
    "this `variables` has no `end`"
)]
#[case("string_table english x \"\" x \"\" end", "`x` already has a string in english")]
#[case("game_options override score_to_win_rund 5 end", "did you mean `score_to_win_round`?")]
#[case("declare global.number[0] with network priority low", "ReachVariantTool's language")]
#[case(
    "trigger team action set x = 1 end variables global\nlocal number x 0 end",
    "must come before its first use"
)]
#[case("include \"\"", "game.txt:10: the included file `` is missing")]
#[case("triger general end", "did you mean `trigger`?")]
fn a_bad_element_is_explained(#[case] source: &str, #[case] error: &str) {
    assert_contains(&game(source).error(), error);
}

#[rstest]
#[case("begin end", "107", "mcc")]
#[case("action set a lshift 1", "107", "mcc")]
#[case("action hide_object o true", "107", "mcc")]
#[case("action biped_drop_weapon o primary", "73", "106")]
#[case("condition player_is_elite p", "49", "73")]
fn a_version_refuses_what_came_later(
    #[case] statement: &str,
    #[case] before: &str,
    #[case] since: &str,
) {
    assert_contains(
        &general(statement).set("version", before).error(),
        &format!("run with `version={since}`"),
    );
    general(statement).set("version", since).events();
}

#[rstest]
#[case("mcc", "global", "number", 12)]
#[case("106", "global", "object", 16)]
#[case("107", "player", "object", 4)]
#[case("73", "player", "object", 6)]
#[case("49", "team", "number", 3)]
#[case("73", "team", "number", 8)]
#[case("mcc", "object", "team", 2)]
#[case("49", "object", "team", 3)]
fn a_version_has_so_many_variable_slots(
    #[case] version: &str,
    #[case] scope: &str,
    #[case] ty: &str,
    #[case] slots: usize,
) {
    let initial = if ty == "number" { "0" } else { "none" };
    let declaring = |count| {
        let lines: String =
            (0..count).map(|index| format!("networked {ty} v{index} {initial}\n")).collect();
        bare(&format!("variables {scope}\n{lines}end")).set("version", version)
    };
    declaring(slots).events();
    assert_contains(
        &declaring(slots + 1).error(),
        &format!("too many {scope} {ty} variables: version {version} allows {slots}"),
    );
}

#[rstest]
#[case("107", 12 - 2)]
#[case("mcc", 10 + 12 - 2)]
fn temporaries_take_the_pool_and_then_the_free_globals(#[case] version: &str, #[case] room: usize) {
    let declaring = |count| {
        let lines: String =
            (0..count).map(|index| format!("temporary number v{index} {index}\n")).collect();
        game(&format!("trigger general\n{lines}action set a add v1 end\n").repeat(2))
            .set("version", version)
    };
    assert_eq!(declaring(room).number("a"), 2);
    assert_contains(&declaring(room + 1).error(), "too many number temporaries at once");
}

#[test]
fn each_for_each_counts_as_a_trigger() {
    let looping = |count| general(&"action for_each general end\n".repeat(count));
    looping(319).events();
    assert_contains(&looping(320).error(), "too many triggers");
}

#[test]
fn a_misspelt_string_in_a_header_is_one_error() {
    let error = bare("game_options\n player_traits slow nope \"\"\n speed 75\n end\nend").error();
    assert_eq!(error.matches("game.txt:").count(), 1, "{error}");
}

#[test]
fn deep_nesting_and_floods_of_errors_are_cut_short() {
    assert_contains(&general(&"begin\n".repeat(50_000)).error(), "nested more than 64 deep");
    assert!(
        general(&"action nonsense\n".repeat(50_000)).error().ends_with("stopped after 100 errors")
    );
}

const WORDS: &str = "trigger general player object_death end end end action action condition not or begin temporary
    number timer object set if for_each a t o p side none current_player . team score = add == 1 -1 0.5 \"%n\" \"
    variables global local networked game_options option override include base map_object label create_object
    \"flag\" at delete_object timer_set_rate interval ; \n \n é";

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_jumble_of_words_causes_a_panic(words in prop::collection::vec(prop::sample::select(Vec::from_iter(WORDS.split(' '))), 0..40)) {
        let game = game(&format!("trigger player {}", words.join(" ")));
        if let Err(error) = game.harness().events(&game.recording) {
            prop_assert!(!error.is_panic(), "{error}");
        }
    }
}
