//! Timers, rounds and scores.

use rstest::rstest;
use tickproof::Kind;

use crate::{Game, assert_contains, game, general};

/// `t` starts at two seconds. `a` becomes 1 when it expires.
fn running(setup: &str, more: &str) -> Game {
    game(&format!(
        "trigger initialization {setup} end trigger general condition timer_expired t action set a = 1 end {more}"
    ))
}

#[rstest]
#[case("1", 120)]
#[case("2", 60)]
#[case("0.1", 1200)]
#[case("1.75", 69)]
#[case::snaps_to_the_nearest("9", 12)]
#[case::snaps_down("1.1", 120)]
fn a_positive_rate_counts_down(#[case] rate: &str, #[case] tick: u64) {
    assert_eq!(
        running(&format!("action timer_set_rate t {rate}"), "").ticks(1300).ticks_of("global.a"),
        [tick]
    );
}

#[test]
fn a_timer_starts_stopped() {
    assert_eq!(running("", "").ticks(500).number("t"), 2);
}

#[test]
fn a_negative_rate_counts_up_to_the_first_value() {
    let game = running("action set t = 0 action timer_set_rate t -1", "");
    assert_eq!(game.clone().ticks(90).value("t"), "1.5");
    assert_eq!([game.clone().ticks(999).number("t"), game.ticks(999).number("t.rate")], [2, 0]);
}

#[test]
fn a_timer_that_starts_at_zero_is_expired_and_has_no_ceiling() {
    let source = "variables global networked timer up 0 end
        trigger general condition timer_expired up action set a add 1 action timer_set_rate up -10 end";
    assert_eq!(game(source).ticks(600).ticks_of("global.a"), [0]);
    assert_eq!(game(source).ticks(600).number("up"), 100);
}

#[test]
fn a_timer_that_reaches_zero_stops_itself_and_a_reset_does_not_start_it() {
    let game = running(
        "action timer_set_rate t 1",
        "trigger general condition timer_expired t action timer_reset t action set b add 1 end",
    );
    assert_eq!(game.clone().ticks(1000).ticks_of("global.b"), [120]);
    assert_eq!(game.ticks(1000).number("t"), 2);
}

#[test]
fn expiry_is_a_level_and_not_an_edge() {
    let game = running(
        "action timer_set_rate t 1",
        "trigger general condition timer_expired t action set b add 1 end",
    );
    assert_eq!(game.ticks(125).number("b"), 5);
}

#[test]
fn a_timer_reads_as_whole_seconds_rounded_up() {
    let game = running("action timer_set_rate t 1", "trigger general action set b = t end");
    assert_eq!(
        game.ticks(200)
            .lines(Kind::Set)
            .iter()
            .filter(|line| line.contains(".b"))
            .collect::<Vec<_>>(),
        ["0 global.b value=2", "60 global.b value=1", "120 global.b value=0"]
    );
}

#[test]
fn two_timers_compare_exactly() {
    let game = game(
        "variables global networked timer slow 1 end
         trigger initialization action timer_set_rate t 3 action timer_set_rate slow 1 end
         trigger general condition if t < slow action set a = 1 end",
    );
    // They meet at half a second.
    assert_eq!(game.ticks(39).ticks_of("global.a"), [31]);
}

#[test]
fn adding_to_a_timer_keeps_its_fraction() {
    let game =
        running("action timer_set_rate t 1", "trigger host_migration action set t add 3 end");
    assert_eq!(game.ticks(999).input(30, "host_migration").ticks_of("global.a"), [300]);
}

#[test]
fn a_timer_edit_keeps_the_rate() {
    let game = running("action timer_set_rate t 1", "").ticks(999);
    assert_eq!(
        game.clone().input(100, r#"timer_set(name: "t", seconds: 5)"#).ticks_of("global.a"),
        [400]
    );
    assert_contains(
        &game.input(1, r#"timer_set(name: "round_timr", seconds: 5)"#).error(),
        "did you mean `round_timer`?",
    );
}

#[test]
fn a_timer_edit_can_name_one_owner_or_all() {
    let game = game("variables player networked timer fuse 9 end");
    let values = |name: &str| {
        let game = game.clone().input(0, &format!("timer_set(name: {name:?}, seconds: 1)"));
        [game.number("player[0].fuse"), game.number("player[1].fuse")]
    };
    assert_eq!([values("player[1].fuse"), values("fuse")], [[9, 1], [1, 1]]);
}

#[test]
fn the_round_timer_at_zero_ends_nothing() {
    let game = general("condition timer_expired round_timer action set a = 1")
        .set("round_time_limit", 1)
        .ticks(4000);
    assert_eq!(game.ticks_of("global.a"), [3600]);
    assert_eq!(game.lines(Kind::End), [""; 0]);
}

#[test]
fn end_round_lets_the_tick_finish_and_then_the_game_is_over() {
    let game = general("action set a add 1 condition if a == 3 action end_round action set b = 1")
        .ticks(9);
    assert_eq!([game.number("a"), game.number("b")], [3, 1]);
    assert_eq!(game.lines(Kind::End), ["2 round winner=none by=script", "2 game winner=none"]);
}

const KILLS_SCORE: &str = "trigger player
    condition player_died current_player enemy
    temporary player killer none
    action player_death_get_killing_player current_player killer
    action set_score add 1 player killer
end\n";

fn kills(game: Game, killers: &[u64]) -> Game {
    (1..).zip(killers).fold(game.ticks(100), |game, (n, killer)| {
        game.input(n * 10, &format!("kill(victim: {}, killer: {killer})", killer ^ 1))
    })
}

#[test]
fn reaching_the_score_ends_the_round_with_no_help() {
    let game = kills(game(KILLS_SCORE).set("score_to_win_round", 2), &[0, 1, 1, 1]);
    assert_eq!(
        game.lines(Kind::End),
        ["30 round winner=player[1] by=score", "30 game winner=player[1]"]
    );
}

#[test]
fn a_teams_score_is_its_own_points_and_its_players() {
    let source =
        format!("{KILLS_SCORE} trigger initialization action set_score add 5 team defenders end");
    let game = kills(game(&source).teams().set("score_to_win_round", 7), &[0, 1, 2]);
    assert_eq!(game.lines(Kind::End)[0], "30 round winner=defenders by=score");
    assert_eq!(game.number("team[attackers].score"), 1);
}

#[test]
fn a_new_round_resets_all_but_stats() {
    let source = format!(
        "game_stats rounds number \"Rounds\" none 0 end {KILLS_SCORE}
         trigger pregame action set b = 1 end
         trigger initialization action set a add 1 action for_each player action set current_player.rounds add 1 end end"
    );
    let game = kills(game(&source).set("score_to_win_round", 1).set("round_count", 5), &[0, 1]);
    let values = ["round_index", "a", "b", "player[0].score", "player[0].rounds"]
        .map(|name| game.number(name));
    assert_eq!(values, [2, 1, 0, 0, 3]);
}

#[test]
fn enough_wins_end_the_game_early() {
    let game = game(KILLS_SCORE)
        .set("score_to_win_round", 1)
        .set("round_count", 9)
        .set("early_victory_win_count", 2);
    assert_eq!(
        kills(game, &[0, 1, 1, 0]).lines(Kind::End).last().unwrap(),
        "30 game winner=player[1]"
    );
}

#[test]
fn a_players_score_stops_at_30000() {
    assert_eq!(
        game("trigger player action set_score add 20000 player current_player end")
            .ticks(3)
            .number("player[0].score"),
        30_000
    );
}

#[test]
fn those_who_tie_share_the_better_place() {
    let source = format!(
        "variables player networked number place 0 end {KILLS_SCORE}
        trigger player action player_get_place current_player current_player.place end"
    );
    let game = kills(game(&source).set("players", 4), &[0, 2]);
    assert_eq!(
        [0, 1, 2, 3].map(|player| game.number(&format!("player[{player}].place"))),
        [1, 3, 1, 3]
    );
}
