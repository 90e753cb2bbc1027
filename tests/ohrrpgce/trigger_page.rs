//! Each claim of the wiki's "Script Trigger" page: its order list, its notes, and its table of numbers.
//!
//! The hero starts at 2,2. A key tapped on tick 2 starts a step that ends on tick 6. Each entry of the order list is checked for
//! its tick, and against the entry after it.

use crate::builder::{ALWAYS, Game};
use crate::*;

fn timer_due(script: &str) -> String {
    format!("timer_set(id: 0, count: 0, speed: 1, script: {script:?})")
}

/// A game whose new-game script opens a menu under which gameplay goes on.
fn with_open_menu(fields: &[(usize, i16)], item: &[(usize, i16)], game: &mut Game) {
    game.menu(&[&[menu::GAMEPLAY_CONTINUES], fields].concat(), &[("Item", item)]);
    game.hook(general::NEW_GAME, "open", "(openmenu 0 0)");
}

#[test]
fn order_01_on_keypress_runs_on_the_same_tick_before_a_menu_script() {
    let mut game = Game::default();
    game.map_hook(0, map::KEYPRESS, "keypress", "");
    let item = game.script("item", "");
    with_open_menu(&[], &[menu::RUNS_SCRIPT, (menu::SCRIPT, item)], &mut game);
    assert_eq!(fired(&game.play(5, &[(2, ENTER)])), ["0 open", "2 keypress", "2 item"]);
}

#[test]
fn order_02_menu_scripts_run_on_the_same_tick_before_what_was_queued_earlier() {
    let mut game = Game::default();
    let (item, closed) = (game.script("item", ""), game.script("closed", ""));
    game.script("timer", "");
    with_open_menu(
        &[(menu::ON_CLOSE, closed)],
        &[menu::RUNS_SCRIPT, (menu::SCRIPT, item), menu::CLOSES],
        &mut game,
    );
    let events = game.play(5, &[(1, &timer_due("timer")), (2, ENTER)]);
    assert_eq!(fired(&events), ["0 open", "2 closed", "2 item", "2 timer"]);
}

#[test]
fn order_03_the_first_maps_autorun_runs_on_the_same_tick_before_new_game() {
    let mut game = Game::default();
    game.hook(general::NEW_GAME, "newgame", "");
    game.map_hook(0, map::AUTORUN, "autorun", "");
    assert_eq!(fired(&game.play(3, &[])), ["0 autorun", "0 newgame"]);
}

#[test]
fn order_04_new_game_and_load_game_run_on_the_same_tick() {
    let mut game = Game::default();
    game.hook(general::NEW_GAME, "newgame", "");
    game.hook(general::LOAD_GAME, "loadgame", "");
    game.map_hook(0, map::AUTORUN, "autorun", "");
    let events = game.play(9, &[(3, r#"save("a")"#), (5, r#"load("a")"#)]);
    assert_eq!(fired(&events), ["0 autorun", "0 newgame", "5 autorun", "5 loadgame"]);
}

#[test]
fn order_05_death_runs_on_the_next_tick_before_each_step() {
    let mut game = Game::default();
    game.hook(general::DEATH, "death", "");
    game.map_hook(0, map::EACH_STEP, "step", "");
    game.maps[0].settings.push((map::HARM, 10));
    game.maps[0].walls.insert((3, 2), 64);
    let events = game.play(9, &[(2, RIGHT)]);
    assert_eq!(of_kind(Kind::Queue, &events)[1..], ["6 step", "6 death"]);
    assert_eq!(fired(&events)[1..], ["7 death", "7 step"]);
}

#[test]
fn order_06_each_step_runs_on_the_next_tick_before_instead_of_battle() {
    let mut game = Game::default();
    game.map_hook(0, map::EACH_STEP, "step", "");
    game.map_hook(0, map::INSTEAD_OF_BATTLE, "instead", "");
    game.maps[0].foes.insert((3, 2), 1);
    let events = game.play(9, &[(2, RIGHT)]);
    assert_eq!(fired(&events)[1..], ["7 step", "7 instead"]);
    assert_eq!(about("step", &events)[3], "6 queue step trigger=each_step args=3,2,1");
}

#[rstest::rstest]
fn order_07_battle_scripts_run_on_the_next_tick_before_autorun(
    #[values(map::INSTEAD_OF_BATTLE, map::AFTER_BATTLE)] field: usize,
) {
    let mut game = Game::default();
    game.map_hook(1, field, "battle", "");
    game.map_hook(1, map::AUTORUN, "autorun", "");
    let events = game.play(5, &[(2, "teleport(map: 1, x: 0, y: 0)"), (2, "encounter(set: 1)")]);
    assert_eq!(fired(&events), ["3 battle", "3 autorun"]);
}

#[test]
fn order_08_autorun_after_a_door_runs_on_the_next_tick_before_step_on() {
    let mut game = Game::default();
    game.map_hook(1, map::AUTORUN, "autorun", "");
    let stepped = game.script("steppedon", "");
    game.npc(0, (3, 2), &[npc::STEP_ON, (npc::SCRIPT, stepped)]);
    game.door((0, (3, 2)), (1, (5, 5)), 0);
    assert_eq!(fired(&game.play(9, &[(2, RIGHT)])), ["7 autorun", "7 steppedon"]);
}

#[test]
fn order_09_step_on_runs_on_the_next_tick_before_touch() {
    let mut game = Game::default();
    let (stepped, touched) = (game.script("steppedon", ""), game.script("touched", ""));
    game.npc(0, (3, 2), &[npc::STEP_ON, (npc::SCRIPT, stepped)]);
    game.npc(0, (9, 9), &[npc::TOUCH, (npc::SCRIPT, touched)]);
    assert_eq!(
        fired(&game.play(9, &[(2, RIGHT), (6, "touch_npc(id: 1)")])),
        ["7 steppedon", "7 touched"]
    );
}

/// Text box 1 opens on tick 0, so it takes the use key from tick 8, and is followed by a script.
fn with_open_box(game: &mut Game) {
    let after = game.script("afterbox", "");
    game.text_box("Hello", &[(text_box::IF_AFTER, ALWAYS), (text_box::AFTER, -after)]);
    game.hook(general::NEW_GAME, "open", "(showtextbox 1) (wait 10) (walkhero 0 1 1)");
}

#[test]
fn order_10_touch_runs_on_the_next_tick_before_a_text_box_script() {
    let mut game = Game::default();
    let touched = game.script("touched", "");
    game.npc(0, (3, 2), &[npc::TOUCH, (npc::SCRIPT, touched)]);
    with_open_box(&mut game);
    assert_eq!(fired(&game.play(13, &[(10, ENTER)])), ["0 open", "11 touched", "11 afterbox"]);
}

#[test]
fn order_11_a_text_box_script_runs_on_the_next_tick_before_a_used_npc() {
    let mut game = Game::default();
    let used = game.script("used", "");
    game.npc(0, (9, 9), &[(npc::SCRIPT, used)]);
    with_open_box(&mut game);
    assert_eq!(
        fired(&game.play(13, &[(10, ENTER), (10, "use_npc(id: 0)")])),
        ["0 open", "11 afterbox", "11 used"]
    );
}

#[test]
fn order_12_a_used_npc_runs_on_the_next_tick_before_menu_action() {
    let mut game = Game::default();
    let used = game.script("used", "");
    game.npc(0, (2, 3), &[(npc::SCRIPT, used), (npc::ARGUMENT, 7)]);
    game.hook(general::MENU_ACTION, "menuaction", "");
    let events = game.play(5, &[(2, ENTER), (2, ESC)]);
    assert_eq!(fired(&events), ["3 used", "3 menuaction"]);
    assert_eq!(
        about("used", &events),
        [
            "2 queue used trigger=npc_use args=7,-1",
            "3 fire used trigger=npc_use args=7,-1",
            "3 end used"
        ]
    );
}

#[test]
fn order_13_menu_action_runs_on_the_next_tick_before_a_timer() {
    let mut game = Game::default();
    game.hook(general::MENU_ACTION, "menuaction", "");
    game.script("timer", "");
    assert_eq!(
        fired(&game.play(5, &[(2, ESC), (2, &timer_due("timer"))])),
        ["3 menuaction", "3 timer"]
    );
}

#[test]
fn order_14_a_timer_runs_on_the_tick_after_it_expires() {
    let mut game = Game::default();
    game.script("timer", "");
    // Counts 2, 1 and 0 take three ticks each, the first of them being tick 0.
    game.hook(general::NEW_GAME, "set", "(settimer 5 2 3 @timer -1 0)");
    assert_eq!(
        about("timer", &game.play(12, &[])),
        ["8 queue timer trigger=timer args=5", "9 fire timer trigger=timer args=5", "9 end timer"]
    );
}

#[test]
fn note_a_menu_closed_by_esc_is_gone_before_on_keypress_runs() {
    let mut game = Game::default();
    game.map_hook(0, map::KEYPRESS, "keypress", "(:= g1 (+ 100 (topmenu))) (:= g2 (keyval 1 0))");
    let closed = game.script("closed", "");
    with_open_menu(&[(menu::ON_CLOSE, closed)], &[], &mut game);
    let events = game.play(3, &[(2, r#"key_down("esc")"#)]);
    assert_eq!(fired(&events), ["0 open", "2 keypress", "2 closed"]);
    assert_eq!(changes("global[1]", &events), ["2 100"]);
    assert_eq!(
        changes("global[2]", &events),
        ["2 1"],
        "the key is down, but the menu has used up its press"
    );
}

#[test]
fn note_on_keypress_runs_before_the_key_moves_the_hero() {
    let mut game = Game::default();
    game.map_hook(0, map::KEYPRESS, "keypress", "(suspendplayer)");
    assert_eq!(final_state(&game, 9, &[(2, RIGHT)], &["hero.x"]), ["2"]);
}

#[test]
fn note_a_menu_closed_by_a_script_runs_its_script_at_once() {
    let mut game = Game::default();
    let closed = game.script("closed", "(:= g1 1)");
    game.menu(&[(menu::ON_CLOSE, closed)], &[]);
    game.hook(general::NEW_GAME, "closer", "(closemenu (openmenu 0 0) 1) (:= g2 (+ g1 1))");
    let events = game.play(2, &[]);
    assert_eq!(of_kind(Kind::End, &events), ["0 closed", "0 closer"]);
    assert_eq!(changes("global[2]", &events), ["0 2"]);
}

#[test]
fn note_use_npc_waits_one_tick() {
    let mut game = Game::default();
    let used = game.script("used", "");
    game.npc(0, (9, 9), &[(npc::SCRIPT, used)]);
    game.hook(general::NEW_GAME, "user", "(usenpc 0)");
    assert_eq!(of_kind(Kind::End, &game.play(3, &[])), ["1 used", "1 user"]);
}

#[test]
fn note_menu_action_runs_a_tick_after_on_keypress_sees_the_same_key() {
    let mut game = Game::default();
    game.hook(general::MENU_ACTION, "menuaction", "");
    game.map_hook(0, map::KEYPRESS, "keypress", "");
    assert_eq!(fired(&game.play(5, &[(2, ESC)])), ["2 keypress", "3 menuaction"]);
}

/// What runs when the new-game field holds this number.
fn with_number(number: i16) -> Vec<Event> {
    let mut game = Game::default();
    game.script_with_id(1, "lowest", "");
    game.script_with_id(16383, "highest", "");
    game.script_with_id(20000, "unlisted", "");
    game.lookups = vec![(16383, "highest".into()), (0, "removed".into()), (1, "lowest".into())];
    game.general.push((general::NEW_GAME, number));
    game.play(1, &[])
}

#[test]
fn number_0_is_no_script() {
    let events = with_number(0);
    assert!(events.iter().all(|event| event.kind == Kind::Set), "{events:?}");
}

#[test]
fn numbers_1_to_16383_are_script_ids() {
    assert_eq!(fired(&with_number(1)), ["0 lowest"]);
    assert_eq!(fired(&with_number(16383)), ["0 highest"]);
}

#[test]
fn numbers_from_16384_are_records_of_the_lookup_table() {
    assert_eq!(fired(&with_number(16384)), ["0 highest"]);
    assert_eq!(fired(&with_number(16386)), ["0 lowest"]);
}

#[test]
fn a_record_of_a_deleted_script_runs_nothing() {
    let events = with_number(16385);
    assert_eq!(fired(&events), [""; 0]);
    assert_eq!(
        about("missing_script", &events),
        ["0 effect missing_script script=removed trigger=new_game"]
    );
}

#[test]
fn unlike_on_the_page_a_number_past_the_table_is_a_script_id() {
    assert_eq!(fired(&with_number(20000)), ["0 unlisted"]);
    assert_eq!(of_kind(Kind::Effect, &with_number(16387)), ["0 missing_script"]);
}
