//! The world that turns keys into triggers.

use rstest::rstest;

use crate::builder::{ALWAYS, Game};
use crate::*;

const HOLD_RIGHT: &str = r#"key_down("right")"#;

#[test]
fn a_held_key_chains_steps_of_five_ticks() {
    let mut game = Game::default();
    game.map_hook(0, map::EACH_STEP, "step", "");
    assert_eq!(
        of_kind(Kind::Queue, &game.play(17, &[(2, HOLD_RIGHT)]))[1..],
        ["6 step", "11 step", "16 step"]
    );
}

#[rstest]
#[case::on_the_side_being_left((4, 2), 2, "4")]
#[case::on_the_side_being_entered((5, 2), 8, "4")]
#[case::along_the_way((4, 2), 1 | 4, "15")]
fn a_wall_stops_the_hero(#[case] tile: (i16, i16), #[case] walls: u8, #[case] x: &str) {
    let mut game = Game::default();
    game.maps[0].walls.insert(tile, walls);
    assert_eq!(final_state(&game, 100, &[(2, HOLD_RIGHT)], &["hero.x"]), [x]);
}

#[test]
fn a_door_leads_on_only_while_its_tag_is_on() {
    let mut game = Game::default();
    game.door((0, (3, 2)), (1, (5, 5)), 9);
    assert_eq!(changes("map", &game.play(9, &[(2, RIGHT)])), ["0 0"]);
    assert_eq!(
        changes("map", &game.play(9, &[(1, "set_tag(id: 9, on: true)"), (2, RIGHT)])),
        ["0 0", "6 1"]
    );
}

#[test]
fn a_step_through_a_door_runs_the_new_maps_each_step_script() {
    let mut game = Game::default();
    game.map_hook(0, map::EACH_STEP, "old", "");
    game.map_hook(1, map::EACH_STEP, "new", "");
    game.door((0, (3, 2)), (1, (5, 6)), 0);
    let events = game.play(9, &[(2, RIGHT)]);
    assert_eq!(fired(&events), ["0 old", "7 new"]);
    assert_eq!(about("new", &events)[0], "6 queue new trigger=each_step args=5,6,1");
}

#[test]
fn an_npc_blocks_the_hero_unless_it_can_be_pushed() {
    for (fields, expected) in
        [(&[][..], ["2", "3"]), (&[npc::PUSHABLE, (npc::SPEED, 4)], ["2", "4"])]
    {
        let mut game = Game::default();
        game.npc(0, (3, 2), fields);
        assert_eq!(final_state(&game, 20, &[(2, RIGHT)], &["hero.x", "npc[-1].x"]), expected);
    }
}

#[test]
fn a_chasing_npc_touches_the_hero() {
    let mut game = Game::default();
    let caught = game.script("caught", "");
    game.npc(
        0,
        (5, 2),
        &[
            npc::TOUCH,
            (npc::MOVEMENT, 9),
            (npc::SPEED, 4),
            (npc::SCRIPT, caught),
            (npc::ONE_TIME_FLAG, 2),
        ],
    );
    // Two steps of five ticks bring it alongside on tick 9, and its flag then takes it off the map.
    assert_eq!(fired(&game.play(40, &[])), ["10 caught"]);
}

#[test]
fn an_input_for_a_hidden_npc_says_that_it_did_nothing() {
    let mut game = Game::default();
    let used = game.script("used", "");
    game.npc(0, (9, 9), &[(npc::SCRIPT, used), (npc::TAG, 4)]);
    let events = game
        .play(9, &[(1, "use_npc(id: 0)"), (3, "set_tag(id: 4, on: true)"), (3, "use_npc(id: 0)")]);
    assert_eq!(of_kind(Kind::Effect, &events), ["1 ignored_input"]);
    assert_eq!(fired(&events), ["4 used"]);
}

#[test]
fn a_text_box_takes_the_use_key_only_after_eight_ticks() {
    let mut game = Game::default();
    let number = game.text_box("Hello", &[]);
    game.npc(0, (2, 3), &[(npc::BOX, number)]);
    assert_eq!(
        changes("text_box", &game.play(20, &[(2, ENTER), (9, ENTER), (10, ENTER)])),
        ["2 1", "10 -1"]
    );
}

#[rstest]
#[case::first(&[(10, ENTER)], &[])]
#[case::second(&[(10, DOWN), (11, ENTER)], &["12 refused"])]
fn a_choice_sets_its_tag_before_the_next_box_is_chosen(
    #[case] keys: &[(u64, &str)],
    #[case] expected: &[&str],
) {
    let mut game = Game::default();
    let refused = game.script("refused", "");
    let answer =
        game.text_box("Good.", &[(text_box::IF_INSTEAD, 3), (text_box::INSTEAD, -refused)]);
    let question =
        game.text_box("Well?", &[(text_box::IF_AFTER, ALWAYS), (text_box::AFTER, answer)]);
    game.choices([("Yes", 2), ("No", 3)]);
    game.npc(0, (2, 3), &[(npc::BOX, question)]);
    assert_eq!(fired(&game.play(20, &[&[(2, ENTER)], keys].concat())), expected);
}

#[test]
fn text_boxes_that_redirect_in_a_circle_are_an_error_and_not_a_hang() {
    let mut game = Game::default();
    game.text_box("One", &[(text_box::IF_INSTEAD, ALWAYS), (text_box::INSTEAD, 2)]);
    game.text_box("Two", &[(text_box::IF_INSTEAD, ALWAYS), (text_box::INSTEAD, 1)]);
    game.hook(general::NEW_GAME, "newgame", "(showtextbox 1)");
    assert_eq!(of_kind(Kind::Effect, &game.play(2, &[])), ["0 script_error"]);
}

#[rstest]
#[case::stays(5, "answer(name: \"inn\", value: 1)", &["11 sleep"])]
#[case::declines(5, "answer(name: \"inn\", value: 0)", &[])]
#[case::cannot_pay(4, "answer(name: \"inn\", value: 1)", &[])]
fn an_inn_runs_its_script_if_the_party_stays(
    #[case] money: i16,
    #[case] answer: &str,
    #[case] expected: &[&str],
) {
    let mut game = Game::default();
    game.general.push((general::MONEY, money));
    let sleep = game.script("sleep", "");
    let inn = game.inn(5, sleep);
    let welcome =
        game.text_box("Welcome", &[(text_box::IF_SHOP, ALWAYS), (text_box::SHOP, inn + 1)]);
    game.npc(0, (2, 3), &[(npc::BOX, welcome)]);
    assert_eq!(fired(&game.play(20, &[(0, answer), (2, ENTER), (10, ENTER)])), expected);
}

#[test]
fn a_vehicle_runs_its_mount_button_and_dismount_scripts() {
    let mut game = Game::default();
    let [mounted, horn, dismounted] =
        ["mounted", "horn", "dismounted"].map(|name| game.script(name, ""));
    let cart = game.vehicle(&[(8, 5), (13, horn), (14, 6), (15, -mounted), (16, -dismounted)]);
    game.npc(0, (2, 3), &[(npc::VEHICLE, cart + 1)]);
    let inputs = [(2, ENTER), (10, RIGHT), (20, ESC), (30, ENTER)];
    let events = game.play(40, &inputs);
    // Boarding covers the tile at ten pixels a tick, and is seen to be over on the tick after.
    assert_eq!(fired(&events), ["5 mounted", "21 horn", "32 dismounted"]);
    assert_eq!(changes("tag[6]", &events), ["2 true", "31 false"]);
    assert_eq!(final_state(&game, 40, &inputs, &["npc[-1].x", "npc[-1].y"]), ["3", "3"]);
}

#[test]
fn a_camera_pan_delays_the_script_that_waits_for_it() {
    let mut game = Game::default();
    game.maps[0].settings.push((5, 1));
    game.hook(general::NEW_GAME, "pan", "(pancamera 1 3 4) (waitforcamera)");
    // Three tiles are 60 pixels, at 4 a tick.
    assert_eq!(of_kind(Kind::End, &game.play(20, &[])), ["15 pan"]);
}

#[test]
fn what_is_not_modelled_is_assumed_and_can_be_answered() {
    let mut game = Game::default();
    game.hook(
        general::NEW_GAME,
        "newgame",
        "(:= g1 (mousepixelx)) (wait 2) (:= g1 (mousepixelx)) (playsound 4)",
    );
    let events = game.play(3, &[(1, r#"answer(name: "command[160]", value: 9)"#)]);
    assert_eq!(of_kind(Kind::Assume, &events), ["0 command[160]", "2 command[160]"]);
    assert_eq!(changes("global[1]", &events), ["2 9"]);
    assert_eq!(about("playsound", &events), ["2 effect playsound args=4"]);
}

#[rstest]
#[case(r#"key("entre")"#, "there is no key called \"entre\"")]
#[case("use_npc(id: 3)", "no map has an NPC with ID 3")]
#[case("teleport(map: 2, x: 0, y: 0)", "there is no map 2")]
#[case("teleport(map: 1, x: 16, y: 0)", "map 1 has no tile 16,0")]
#[case("timer_set(id: 16, count: 1)", "there is no timer 16")]
#[case(r#"timer_set(id: 1, count: 1, script: "nope")"#, "no script called `nope`")]
#[case("set_tag(id: 1, on: true)", "there is no tag 1")]
#[case(r#"answer(name: "in", value: 1)"#, "under the name `in`")]
fn an_input_that_names_nothing_is_refused(#[case] input: &str, #[case] message: &str) {
    let error = Game::default().try_play(2, &[(1, input)]).unwrap_err();
    assert!(error.message().contains(message), "{error}");
}
