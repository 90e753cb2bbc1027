//! The demo game in `recordings/village`, which is this file's output.
//!
//! The keeper of a village gate opens it for a traveller who agrees to pay. It shuts again on a timer, and beyond it is a cave
//! with a bell.

use crate::builder::{ALWAYS, Game, HEIGHT, pack};
use crate::*;

const SOLID: u8 = 15;

pub fn village() -> Game {
    village_with_gate_open_for(5)
}

fn village_with_gate_open_for(seconds: i32) -> Game {
    let mut game = Game::default();
    let [agreed, gate_open, bell_rung] =
        ["Agreed to pay", "Gate is open", "Rang the bell"].map(|name| game.tag(name));
    game.general.push((general::MONEY, 20));
    (game.maps[0].name, game.maps[1].name) = ("Village", "Cave");
    game.maps[0].walls.extend((0..HEIGHT).filter(|&y| y != 2).map(|y| ((6, y), SOLID)));
    game.door((0, (8, 2)), (1, (1, 2)), 0);
    game.door((1, (0, 2)), (0, (7, 2)), 0);

    let welcome = game
        .text_box("The bell in the cave has gone quiet.\nAsk the keeper to open the gate.", &[]);
    game.hook(
        general::NEW_GAME,
        "opening",
        &format!("(suspendplayer) (showtextbox {welcome}) (waitfortextbox) (resumeplayer)"),
    );
    game.hook(general::LOAD_GAME, "afterloading", "(trace \"Welcome back\")");

    game.script("shutgate", &format!("(settag {gate_open} 0) (playsound 2)"));
    let open_gate = game.script(
        "opengate",
        &format!(
            "(getmoney -5) (settag {gate_open} 1) (playsound 1) (settimer 0 {seconds} 18 @shutgate -1 0)"
        ),
    );
    let offer = game.text_box(
        "Five coins, and be quick:\nit swings shut by itself.",
        &[(text_box::IF_AFTER, agreed), (text_box::AFTER, -open_gate)],
    );
    game.choices([("Pay", agreed), ("Leave", -agreed)]);
    game.npc(0, (2, 3), &[(npc::BOX, offer)]);
    let rattle = game.script("rattlegate", "(playsound 3)");
    game.npc(0, (6, 2), &[npc::TOUCH, (npc::TAG, -gate_open), (npc::SCRIPT, rattle)]);

    game.map_hook(1, map::AUTORUN, "entercave", "(:= g1 0) (playsound 4)");
    game.map_hook(1, map::EACH_STEP, "countsteps", "(+= g1 1)");
    let ring =
        game.script("ringbell", &format!("(settag {bell_rung} 1) (wait 10) (getmoney (- 50 g1))"));
    game.npc(1, (4, 2), &[npc::STEP_ON, (npc::TAG, -bell_rung), (npc::SCRIPT, ring)]);

    let rest = game.script("rest", "(trace \"You feel better\")");
    let inn = game.inn(3, rest);
    let innkeeper = game.text_box(
        "A bed is three coins.",
        &[(text_box::IF_SHOP, ALWAYS), (text_box::SHOP, inn + 1)],
    );
    game.npc(0, (1, 6), &[(npc::BOX, innkeeper)]);
    let hint = game.script("hint", "(trace \"The keeper is just south of the start\")");
    game.menu(
        &[],
        &[
            ("Hint", &[menu::RUNS_SCRIPT, (menu::SCRIPT, hint), menu::CLOSES]),
            ("Save", &[(22, 1), (23, 13)]),
        ],
    );
    game
}

/// The second is the first after an edit, for the tutorial to catch.
#[rstest::rstest]
#[case("village.rpg", village())]
#[case("village-quick-gate.rpg", village_with_gate_open_for(0))]
fn the_committed_demo_game_is_what_this_file_builds(#[case] name: &str, #[case] game: Game) {
    let path =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("recordings/village").join(name);
    let built = pack(&game.lumps());
    if std::env::var_os("REBUILD_DEMO").is_some() {
        std::fs::write(&path, &built).unwrap();
    }
    assert!(
        std::fs::read(path).unwrap() == built,
        "run this test with REBUILD_DEMO=1 to write the game again"
    );
}
