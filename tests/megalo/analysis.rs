//! `lint`, and what the engine gives to `why`, `init` and `races`.

use rstest::rstest;

use crate::{Game, game};

/// Each finding as `rule subject`, with `dead` after it if it proves that.
fn findings(game: &Game) -> Vec<String> {
    let findings = game.replay().catalog().unwrap().lint().unwrap();
    let subject = |subject: &str| subject.split('#').next().unwrap().to_owned();
    findings
        .iter()
        .map(|finding| {
            format!(
                "{} {}{}",
                finding.rule,
                subject(&finding.subject),
                if finding.dead { " dead" } else { "" }
            )
        })
        .collect()
}

const WAITS: &str = "trigger general condition timer_expired t action end_round end";

#[rstest]
#[case::name("trigger general x\n end", "trigger-name x")]
#[case::interval("trigger general interval 2 end", "interval general")]
#[case::never_started(WAITS, "timer-never-started general dead")]
#[case::counts_up(&format!("{WAITS} trigger team action timer_set_rate t -1 action set t = 5 end"), "timer-never-started general dead")]
#[case::after_an_action(
    "trigger team action set a = 1 condition timer_expired t action end_round end",
    "timer-never-started team"
)]
#[case::in_an_or(
    "trigger team condition timer_expired t or condition if a == 0 action end_round end",
    "timer-never-started team"
)]
#[case::trailing(
    "trigger team action set a = 1 condition if a == 1 condition if b == 1 end",
    "condition-without-action team"
)]
#[case::only_conditions(
    "trigger team condition if a == 1 end",
    "condition-without-action team dead"
)]
#[case::forge(
    "trigger team condition game_is_forge action end_round end",
    "impossible-condition team dead"
)]
#[case::two_handlers(
    "trigger pregame end trigger pregame action set a = 1 end",
    "repeated-event pregame"
)]
#[case::declared_twice("variables global networked number a 0 end", "duplicate-name a")]
#[case::stray_default("game_options option x \"\" \"\" 2 0 \"\" \"\" end end", "option-default x")]
fn lint_finds(#[case] source: &str, #[case] finding: &str) {
    assert_eq!(findings(&game(source)), [finding]);
}

#[rstest]
#[case::started(&format!("{WAITS} trigger initialization action timer_set_rate t 1 end"))]
#[case::assigned(&format!("{WAITS} trigger team action set t subtract 1 end"))]
#[case::starts_at_zero(
    "variables global networked timer u 0 end trigger team condition timer_expired u action end_round end"
)]
#[case::the_round_timer("trigger general condition timer_expired round_timer action end_round end")]
#[case::started_through_another_name(
    "variables player networked timer u 5 end
     trigger player action timer_set_rate current_player.u 1 condition timer_expired p.u action end_round end"
)]
#[case::a_switch_for_debugging(
    "constants number k_debug 0 end trigger general condition if k_debug == 1 action end_round end"
)]
#[case::empty("trigger initialization end")]
fn lint_accepts(#[case] source: &str) {
    assert_eq!(findings(&game(source)), [""; 0]);
}

#[test]
fn lint_finds_a_string_that_is_not_utf_8_and_lets_a_comment_be() {
    let findings = |source: &[u8]| findings(&crate::file("game.txt", source));
    assert_eq!(findings(b"trigger team action print_variable \"caf\xE9\" end"), ["encoding team"]);
    assert_eq!(findings(b"; caf\xE9\ntrigger team end"), [""; 0]);
}

#[cfg(feature = "cli")]
mod commands {
    use crate::{VARIABLES, assert_contains};

    /// Runs a command in a folder that has `game.txt` and `play.play`, and gives what it prints.
    fn run(source: &str, inputs: &str, arguments: &str) -> String {
        let folder = tempfile::tempdir().unwrap();
        let play = format!(
            "tickproof recording 1\nengine: megalo\ncontent: game.txt\nticks: 200\n\n{inputs}\n"
        );
        std::fs::write(folder.path().join("game.txt"), format!("{VARIABLES}{source}")).unwrap();
        std::fs::write(folder.path().join("play.play"), play).unwrap();
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tickproof"));
        let output = command.args(arguments.split(' ')).current_dir(&folder).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    const CHAIN: &str = "
        trigger player arm\n condition player_died current_player enemy action timer_set_rate t 1 end
        trigger general blast\n condition timer_expired t action set a = 1 end
        trigger general never\n condition if a == 1 condition if b > 3 action end_round end";

    #[test]
    fn why_follows_a_firing_back_to_its_input() {
        let why = run(CHAIN, "5 kill(victim: 0, killer: 1)", "why play.play blast");
        let places = ["kill(", "arm", "timer_expired t"]
            .map(|link| why.find(link).unwrap_or_else(|| panic!("no {link} in {why}")));
        assert!(places.is_sorted(), "{why}");
    }

    #[test]
    fn why_gives_the_nearest_miss_with_its_values() {
        assert_contains(
            &run(CHAIN, "5 kill(victim: 0, killer: 1)", "why play.play never"),
            "`if b greater_than 3` failed: b is 0",
        );
        assert_contains(&run(CHAIN, "", "why play.play blast"), "t is at 2 s and stopped");
    }

    #[test]
    fn why_leaves_out_findings_that_are_not_the_reason() {
        let why = run(CHAIN, "", "why play.play never");
        assert!(why.contains("nearest miss") && !why.contains("trigger-name"), "{why}");
    }

    #[test]
    fn an_unnamed_trigger_can_be_named_by_its_kind() {
        let one = "trigger host_migration\n action set a = 1 end\n";
        let why = run(one, "5 host_migration", "why play.play host_migration");
        assert_contains(&why, "fires on tick 5");
        let two = "trigger general\n action set a = 1 end\ntrigger general\n action set b = 1 end";
        assert_contains(&run(two, "", "why play.play general"), "2 triggers are called `general`");
    }

    #[test]
    fn why_names_the_turn_that_held_and_not_one_that_failed() {
        let source = "trigger player clear
            condition player_died current_player any action set a = 0 end";
        assert_contains(
            &run(source, "5 die(player: 2)", "why play.play clear"),
            "for player[2], its conditions held, but it changed nothing",
        );
    }

    #[test]
    fn races_reports_only_the_pair_whose_order_matters() {
        let source = "variables global local number scratch 0 networked number c 0 end
            trigger general double\n condition if b == 0 action set a multiply 2 action set a add 2 end
            trigger general other\n condition if c == 0 action set scratch = 4 action set c = scratch end
            trigger general close\n action set b = 1 end";
        let races: serde_json::Value =
            serde_json::from_str(&run(source, "", "races play.play --json")).unwrap();
        let pairs: Vec<_> = races["races"]
            .as_array()
            .unwrap()
            .iter()
            .map(|race| race["subjects"].to_string())
            .collect();
        assert_eq!(pairs, [r#"["double","close"]"#]);
    }

    #[test]
    fn two_additions_do_not_race() {
        let source = "trigger general one\n condition timer_expired t action set a add 1 end
            trigger general two\n condition timer_expired t action set a add 2 end
            trigger initialization action timer_set_rate t 1 end";
        assert_contains(&run(source, "", "races play.play --ticks 122"), "no races among 1 pair");
    }

    #[test]
    fn races_pairs_a_trigger_with_those_that_leave_no_event() {
        let source = "variables global local number scratch 0 end
            trigger initialization action timer_set_rate t 1 end
            trigger general prepare\n action set scratch = 1 end
            trigger general rearm\n condition timer_expired t condition if scratch == 1 action timer_reset t end
            trigger general award\n condition timer_expired t action set a add 1 end
            trigger general clear\n action set scratch = 0 end";
        let found = run(source, "", "races play.play --json");
        let found: String = found.split_whitespace().collect();
        assert_contains(&found, r#"["prepare","rearm"]"#);
        assert_contains(&found, r#"["rearm","award"]"#);
        assert_contains(
            &run(source, "", "why play.play prepare"),
            "it ran, but only wrote scratch",
        );
    }

    #[test]
    fn init_reaches_triggers_behind_options_areas_and_kinds_of_kill() {
        let source = "map_object goal label \"goal\" end
            game_options ranged_option mode \"\" \"\" 0 0 200 end end
            trigger initialization action create_object \"flag\" set o end
            trigger general condition if mode == 137 action set b = 1 end
            trigger goal action get_player_holding_object o p condition object_in_area p current_object action set p.score = 1 end
            trigger player
                temporary number how 0
                condition player_died current_player enemy
                action player_death_get_special_type current_player how
                condition if how == 4
                action set a add 1
            end
            trigger double_migration action end_round end";
        assert_contains(&run(source, "", "init game.txt --dry-run --budget 0.1"), "5 of 5");
    }
}
