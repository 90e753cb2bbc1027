//! The queue and the stack: rules that the wiki page leaves out, and faults that the engine's users reported.

use rstest::rstest;

use crate::builder::Game;
use crate::*;

#[rstest]
#[case::fixed(false, "3 lower")]
#[case::emulated(true, "2 lower")]
fn of_two_scripts_triggered_together_the_lower_skips_a_wait_only_with_the_old_bug(
    #[case] bug: bool,
    #[case] end: &str,
) {
    let mut game = Game::default();
    game.general.extend(bug.then_some(general::WAIT_SKIP_BUG));
    game.script("lower", "(wait 1)");
    game.script("upper", "(wait 1)");
    game.hook(
        general::NEW_GAME,
        "set",
        "(settimer 0 0 1 @lower -1 0) (settimer 1 0 1 @upper -1 0)",
    );
    assert_eq!(of_kind(Kind::End, &game.play(5, &[])), ["0 set", "2 upper", end]);
}

#[rstest]
#[case::in_the_battle(5, 2, "1 due")]
#[case::on_the_tick_of_the_battle(0, 0, "1 due")]
#[case::after_the_battle(5, 0, "6 due")]
fn a_timer_that_expires_around_a_scripted_battle_still_runs_its_script(
    #[case] count: i32,
    #[case] flags: i32,
    #[case] expected: &str,
) {
    let mut game = Game::default();
    game.script("due", "");
    game.hook(
        general::NEW_GAME,
        "fight",
        &format!("(settimer 0 {count} 1 @due -1 {flags}) (fightformation 0)"),
    );
    assert_eq!(fired(&game.play(9, &[])), ["0 fight", expected]);
}

#[rstest]
#[case::finished("", false, &["0 autorun", "7 autorun"])]
#[case::still_on_top("(wait 20)", false, &["0 autorun"])]
#[case::on_top_but_permitted("(wait 20)", true, &["0 autorun", "7 autorun"])]
#[case::under_a_script_that_it_called("(pause)", false, &["0 autorun", "7 autorun"])]
fn a_door_within_one_map_triggers_autorun_again_unless_it_is_on_top(
    #[case] source: &str,
    #[case] permitted: bool,
    #[case] expected: &[&str],
) {
    let mut game = Game::default();
    game.general.extend(permitted.then_some(general::DOUBLE_TRIGGERING));
    game.script("pause", "(wait 20)");
    game.map_hook(0, map::AUTORUN, "autorun", source);
    game.door((0, (3, 2)), (0, (8, 8)), 0);
    let events = game.play(9, &[(2, RIGHT)]);
    assert_eq!(fired(&events), expected);
    assert_eq!(about("double_trigger", &events).len(), 2 - expected.len());
}

#[test]
fn a_waiting_script_freezes_those_under_it() {
    let mut game = Game::default();
    game.hook(general::NEW_GAME, "newgame", "(wait 2)");
    game.map_hook(0, map::AUTORUN, "autorun", "(wait 5)");
    let events = game.play(9, &[]);
    assert_eq!(fired(&events), ["0 autorun", "5 newgame"]);
    assert_eq!(of_kind(Kind::End, &events), ["5 autorun", "7 newgame"]);
}

#[test]
fn the_first_tick_runs_add_hero_then_each_step_though_nobody_moved() {
    let mut game = Game::default();
    game.hook(general::NEW_GAME, "newgame", "");
    game.hook(general::ADD_HERO, "addhero0", "");
    game.map_hook(0, map::EACH_STEP, "step", "");
    assert_eq!(fired(&game.play(1, &[])), ["0 addhero0", "0 step", "0 newgame"]);
}

#[rstest]
#[case::blank(0, &["0 default"])]
#[case::negative(-1, &[])]
fn a_maps_blank_field_takes_the_games_default(#[case] field: i16, #[case] expected: &[&str]) {
    let mut game = Game::default();
    game.hook(general::DEFAULT_AUTORUN, "default", "");
    game.maps[0].settings.push((map::AUTORUN, field));
    assert_eq!(fired(&game.play(1, &[])), expected);
}

#[test]
fn an_items_script_waits_until_a_menu_that_stops_gameplay_closes() {
    let mut game = Game::default();
    let item = game.script("item", "");
    game.menu(&[], &[("Item", &[menu::RUNS_SCRIPT, (menu::SCRIPT, item)])]);
    let events = game.play(9, &[(1, ESC), (2, ENTER), (6, ESC)]);
    assert_eq!(of_kind(Kind::Queue, &events), ["2 item"]);
    assert_eq!(fired(&events), ["6 item"]);
}

#[rstest]
#[case::wait_for_key("(waitforkey -1)", &["0 waiter"])]
#[case::wait_for_scancode("(waitforscancode 28)", &["0 waiter", "2 keypress"])]
fn only_wait_for_key_keeps_on_keypress_from_running(
    #[case] source: &str,
    #[case] expected: &[&str],
) {
    let mut game = Game::default();
    game.hook(general::NEW_GAME, "waiter", source);
    game.map_hook(0, map::KEYPRESS, "keypress", "");
    let events = game.play(4, &[(2, ENTER)]);
    assert_eq!(fired(&events), expected);
    assert!(of_kind(Kind::End, &events).contains(&"2 waiter".into()));
}

#[test]
fn on_keypress_runs_on_every_tick_that_a_key_is_held() {
    let mut game = Game::default();
    game.map_hook(0, map::KEYPRESS, "keypress", "");
    assert_eq!(
        fired(&game.play(9, &[(2, r#"key_down("a")"#), (4, r#"key_up("a")"#)])),
        ["2 keypress", "3 keypress"]
    );
}

#[test]
fn a_timer_input_restarts_the_count_and_keeps_the_script() {
    let mut game = Game::default();
    game.script("due", "");
    game.hook(general::NEW_GAME, "set", "(settimer 3 50 2 @due -1 0)");
    assert_eq!(fired(&game.play(20, &[(5, "timer_set(id: 3, count: 1)")])), ["0 set", "9 due"]);
}

#[test]
fn a_critical_timer_ends_a_battle_without_a_win() {
    let mut game = Game::default();
    game.hook(
        general::NEW_GAME,
        "fight",
        "(settimer 0 5 1 0 -1 3) (:= g1 (+ 10 (fightformation 0)))",
    );
    assert_eq!(changes("global[1]", &game.play(3, &[])), ["1 10"]);
    let quick_win = game.play(3, &[(0, "battle(outcome: won, ticks: 5)")]);
    assert_eq!(changes("global[1]", &quick_win), ["1 11"]);
}

#[test]
fn a_lost_battle_runs_the_death_script_or_ends_the_game() {
    let mut game = Game::default();
    game.map_hook(0, map::AFTER_BATTLE, "after", "");
    let inputs = [(2, "battle(outcome: lost)"), (2, "encounter(set: 1)")];
    assert_eq!(of_kind(Kind::End, &game.play(5, &inputs)), ["2 game"]);
    game.hook(general::DEATH, "death", "");
    assert_eq!(of_kind(Kind::End, &game.play(5, &inputs)), ["3 death", "3 after"]);
}

/// At 4 pixels a tick, a tile of 20 takes 5 ticks.
#[rstest]
#[case::an_npc("(walknpc 0 1 2) (waitfornpc 0)", 10)]
#[case::all_for_a_hero("(walkhero 0 1 1) (waitforall)", 5)]
#[case::all_for_a_suspended_npc("(suspendnpcs) (walknpc 0 1 2) (waitforall)", 10)]
#[case::all_but_not_for_a_free_npc("(walknpc 0 1 2) (waitforall)", 1)]
#[case::a_dissolve(
    "(:= l0 (loadherosprite 0 -1)) (dissolvesprite l0 0 7 0 0 1) (waitfordissolve l0)",
    7
)]
fn a_wait_lasts_as_long_as_what_it_waits_for(#[case] source: &str, #[case] ticks: u64) {
    let mut game = Game::default();
    game.npc(0, (1, 1), &[(npc::SPEED, 4)]);
    game.hook(general::NEW_GAME, "main", &format!("{source} (:= g1 1)"));
    let events = game.replay(builder::recording(20, &[])).unwrap().events().unwrap();
    assert_eq!(changes("global[1]", &events), [format!("{ticks} 1")]);
}
