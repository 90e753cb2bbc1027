//! `init` must get into the branches of scripts, and not only start them.

use rstest::rstest;

use crate::builder::{ALWAYS, Game, pack};
use crate::demo::village;
use crate::project::Project;
use crate::*;

#[test]
fn init_reaches_every_script_of_the_demo_game() {
    let project = Project::new(&village(), "");
    project.run("init a.rpg --budget 0.2");
    let coverage: serde_json::Value =
        serde_json::from_str(&project.run("coverage --json")).unwrap();
    assert_eq!(
        (coverage["triggers"].as_u64(), coverage["fired"].as_u64()),
        (Some(10), Some(10)),
        "{coverage}"
    );
}

/// Makes a suite for a game whose script does `THEN` somewhere, and checks that it notices a change to that.
fn assert_notices(source: &str, place: impl Fn(&mut Game, &str)) {
    let game = |then: &str| {
        let mut game = Game::default();
        place(&mut game, &source.replace("THEN", then));
        game
    };
    // The first version leaves no event there, so only the code that runs can show the search the way.
    let project = Project::new(&game("(:= l7 1)"), "");
    let made = project.run("init a.rpg --budget 0.1");
    assert!(!project.run("verify").contains("failed"), "{made}");
    project.write("a.rpg", &pack(&game("(:= g7 1)").lumps()));
    assert!(project.run("verify").contains("global[7]"), "{made}");
}

fn when(condition: &str) -> String {
    format!("(if {condition} (then THEN) (else))")
}

#[rstest]
#[case::a_key("(keyispressed 16 0)")]
#[case::a_key_that_is_worked_out("(keyispressed (+ l0 44) 0)")]
#[case::three_keys_at_once("(&& (keyispressed 29 0) (&& (keyispressed 20 0) (keyispressed 60 0)))")]
#[case::a_key_that_is_held("(and (keyval 16 0) 1)")]
#[case::a_key_that_is_held_for_a_while("(> (#747 16 0) 800)")]
#[case::what_is_assumed("(== (mousepixelx) 217)")]
#[case::two_assumptions(r#"(&& (> (readenvironment 1 "a") 70) (< (readenvironment 1 "b") -3))"#)]
fn a_condition_that_is_polled_is_met(#[case] condition: &str) {
    let source = format!("(suspendplayer) (while 1 (do {} (wait 1)))", when(condition));
    assert_notices(&source, |game, source| game.hook(general::NEW_GAME, "main", source));
}

#[test]
fn a_row_of_awaited_keys_is_pressed() {
    let source = "(expect 16) (expect 35) (expect 16) (expect 50) (expect 62) THEN";
    assert_notices(source, |game, source| {
        game.script("expect", "(waitforkey -1) (if (keyispressed l0 0) (then) (else (gameover)))");
        game.hook(general::NEW_GAME, "main", source);
    });
}

#[test]
fn a_battle_is_not_always_won() {
    assert_notices(&when("(not (fightformation 0))"), |game, source| {
        let script = game.script("ambush", source);
        game.npc(1, (5, 5), &[(npc::SCRIPT, script)]);
    });
}

/// The guard can be spoken to only once, so the tag has to be set first.
#[test]
fn a_tag_is_set_before_the_script_that_tests_it() {
    const SET_TAG: [(usize, i16); 2] = [(2, ALWAYS), (3, 9)];
    assert_notices(&when("(checktag 9)"), |game, source| {
        let (guard, pass) = (game.script("guard", source), game.text_box("A pass.", &SET_TAG));
        game.npc(0, (5, 5), &[(npc::SCRIPT, guard), (npc::ONE_TIME_FLAG, 2)]);
        game.npc(1, (5, 5), &[(npc::BOX, pass)]);
    });
}

#[test]
fn a_long_scene_is_watched_to_its_end() {
    let source = format!("{} THEN", "(wait 100) ".repeat(12));
    assert_notices(&source, |game, source| {
        let script = game.script("scene", source);
        game.npc(0, (5, 5), &[(npc::SCRIPT, script)]);
    });
}

/// The way to the guard leads past the pass, which cannot be given back.
#[test]
fn a_branch_that_only_a_new_game_takes_is_not_left_behind() {
    const SET_TAG: [(usize, i16); 2] = [(2, ALWAYS), (3, 9)];
    assert_notices(&when("(not (checktag 9))"), |game, source| {
        let (thanks, guard) = (game.script("thanks", ""), game.script("guard", source));
        let after = [(text_box::IF_AFTER, ALWAYS), (text_box::AFTER, -thanks)];
        let pass = game.text_box("A pass.", &[SET_TAG, after].concat());
        game.npc(0, (5, 5), &[(npc::BOX, pass)]);
        game.npc(1, (5, 5), &[(npc::SCRIPT, guard)]);
    });
}

#[test]
fn a_script_that_asks_about_a_million_tags_is_searched_like_any_other() {
    let source = "(for l0 1 1000000 1 (do (checktag l0))) (wait 1) THEN";
    assert_notices(source, |game, source| game.hook(general::NEW_GAME, "main", source));
}
