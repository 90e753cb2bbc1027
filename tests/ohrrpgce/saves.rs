//! Saving and loading keep, and lose, what the game's do.

use crate::builder::Game;
use crate::*;

const SAVE: &str = r#"save("a")"#;
const LOAD: &str = r#"load("a")"#;

#[test]
fn a_save_keeps_tags_globals_and_money_but_not_timers_scripts_or_npcs() {
    let mut game = Game::default();
    game.npc(0, (9, 9), &[]);
    game.script("due", "");
    let source = "(settag 5 1) (:= g7 42) (getmoney 3) (settimer 0 20 1 @due -1 0) (setnpcposition 0 4 4) (wait 30) (:= g7 0)";
    game.hook(general::NEW_GAME, "newgame", source);
    let inputs = [(2, RIGHT), (8, SAVE), (9, "set_tag(id: 5, on: false)"), (9, DOWN), (15, LOAD)];
    let names = ["tag[5]", "global[7]", "money", "hero.x", "hero.y", "npc[-1].x", "timer[0]"];
    assert_eq!(final_state(&game, 60, &inputs, &names), ["true", "42", "3", "3", "2", "9", "0"]);
    assert_eq!(fired(&game.play(60, &inputs)), ["0 newgame"]);
}

#[test]
fn loading_a_save_made_on_a_door_does_not_go_through_it() {
    let mut game = Game::default();
    game.door((0, (3, 2)), (1, (5, 5)), 0);
    let inputs = [(1, "teleport(map: 0, x: 3, y: 2)"), (3, SAVE), (5, LOAD)];
    assert_eq!(final_state(&game, 20, &inputs, &["map", "hero.x"]), ["0", "3"]);
    assert_eq!(
        final_state(&game, 20, &[(2, RIGHT)], &["map", "hero.x"]),
        ["1", "5"],
        "the door works when it is walked on"
    );
}

#[test]
fn a_load_during_play_runs_its_scripts_on_the_next_tick() {
    let mut game = Game::default();
    game.hook(
        general::NEW_GAME,
        "newgame",
        "(saveinslot 3) (wait 2) (loadfromslot 3 77) (:= g1 1)",
    );
    game.hook(general::LOAD_GAME, "loaded", "");
    let events = game.play(9, &[]);
    assert_eq!(
        about("loaded", &events)[..2],
        ["2 queue loaded trigger=load_game args=2,77", "3 fire loaded trigger=load_game args=2,77"]
    );
    assert_eq!(changes("global[1]", &events), [""; 0]);
}

#[test]
fn a_game_that_has_ended_can_be_loaded() {
    let mut game = Game::default();
    game.hook(general::NEW_GAME, "newgame", "(wait 2) (gameover)");
    let inputs = [(0, SAVE), (4, RIGHT), (10, LOAD), (12, DOWN)];
    assert_eq!(of_kind(Kind::End, &game.play(20, &inputs)), ["2 game"]);
    assert_eq!(final_state(&game, 20, &inputs, &["hero.x", "hero.y"]), ["2", "3"]);
}
