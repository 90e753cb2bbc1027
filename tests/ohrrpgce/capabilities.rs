//! What the engine tells the commands that are written once for all engines.

use crate::builder::Game;
use crate::demo::village;
use crate::*;

#[test]
fn triggers_are_listed_with_the_fields_that_name_them() {
    let replay = village().replay(tickproof::Recording::new()).unwrap();
    let catalog = replay.catalog().unwrap();
    let place = |name: &str| {
        catalog
            .triggers()
            .into_iter()
            .find(|trigger| trigger.subject == name)
            .unwrap()
            .location
            .unwrap()
            .to_string()
    };
    assert!(
        place("ringbell").contains("npc_step_on of NPC 0 of map 1 (Cave)"),
        "{}",
        place("ringbell")
    );
    assert!(place("shutgate").contains("a timer set by opengate"));
    assert_eq!(catalog.label("tag[3]").as_deref(), Some("Gate is open"));
    assert_eq!(catalog.lint().unwrap(), []);
}

#[test]
fn lint_finds_fields_whose_scripts_are_gone() {
    let mut game = Game::default();
    game.lookups.push((0, "removed".into()));
    game.npc(1, (1, 1), &[(npc::SCRIPT, 16384)]);
    game.general.push((general::DEATH, 12));
    let findings =
        game.replay(tickproof::Recording::new()).unwrap().catalog().unwrap().lint().unwrap();
    let found: Vec<_> =
        findings.iter().map(|finding| (finding.rule, finding.subject.as_str())).collect();
    assert_eq!(found, [("missing-script", "script[12]"), ("deleted-script", "removed")]);
}

#[cfg(feature = "cli")]
mod commands {
    use rstest::rstest;

    use super::*;
    use crate::project::Project;

    #[rstest]
    #[case("twice", "dropped as a double trigger")]
    #[case("newgame", "frozen under `twice`")]
    #[case("hidden", "which is hidden: tag 2 (Door open) is off")]
    fn why_gives_the_nearest_miss(#[case] script: &str, #[case] reason: &str) {
        let mut game = Game::default();
        game.hook(general::NEW_GAME, "newgame", "");
        game.map_hook(0, map::AUTORUN, "autorun", "(wait 99)");
        let (tag, hidden, twice) =
            (game.tag("Door open"), game.script("hidden", ""), game.script("twice", "(wait 99)"));
        game.npc(0, (5, 5), &[(npc::SCRIPT, twice)]);
        game.npc(0, (6, 6), &[(npc::SCRIPT, hidden), (npc::TAG, tag)]);
        let said = Project::new(&game, "2 use_npc(id: 0)\n9 use_npc(id: 0)")
            .run(&format!("why a.play {script} --tick 10"));
        assert!(said.contains(reason), "{said}");
    }

    #[test]
    fn why_says_that_a_load_lost_a_timer() {
        let mut game = Game::default();
        game.script("due", "");
        game.hook(general::NEW_GAME, "newgame", "(settimer 2 9 1 @due -1 0)");
        let said = Project::new(&game, "3 save(\"a\")\n4 load(\"a\")").run("why a.play due");
        assert!(
            said.contains("timer 2 was at count 5") && said.contains("a save keeps no timers"),
            "{said}"
        );
    }

    #[test]
    fn races_reports_only_scripts_whose_order_matters() {
        for (second, races) in [("(:= g1 2)", 1), ("(:= g2 2)", 0), ("(setslicex (#360) 2)", 1)] {
            let mut game = Game::default();
            game.hook(general::NEW_GAME, "newgame", "(:= g1 1) (setslicex (#360) 1)");
            game.map_hook(0, map::AUTORUN, "autorun", second);
            let report: serde_json::Value =
                serde_json::from_str(&Project::new(&game, "").run("races a.play --json")).unwrap();
            assert_eq!(report["races"].as_array().unwrap().len(), races, "{report}");
        }
    }

    #[test]
    fn races_exchanges_two_scripts_around_a_third() {
        let mut game = Game::default();
        game.hook(general::NEW_GAME, "newgame", "(:= g1 1)");
        game.map_hook(0, map::AUTORUN, "autorun", "(:= g2 1)");
        game.map_hook(0, map::EACH_STEP, "step", "(:= g1 2)");
        let report: serde_json::Value =
            serde_json::from_str(&Project::new(&game, "").run("races a.play --json")).unwrap();
        assert_eq!(report["races"][0]["subjects"], serde_json::json!(["step", "newgame"]));
    }

    #[test]
    fn why_follows_a_script_back_to_its_key() {
        let mut game = Game::default();
        game.map_hook(0, map::KEYPRESS, "keys", "");
        let said = Project::new(&game, "3 key(\"q\")").run("why a.play keys");
        assert!(said.contains("key(\"q\")"), "{said}");
    }

    fn ohrkey(records: &[&[u8]]) -> Vec<u8> {
        [b"OHRRPGCEkeys", &4_i32.to_le_bytes()[..], &7.5_f64.to_le_bytes(), &records.concat()]
            .concat()
    }

    #[test]
    fn convert_imports_the_games_own_recording() {
        let project = Project::new(&village(), "");
        project.write(
            "a.ohrkey",
            &ohrkey(&[
                &[3, 0, 0, 0, 55, 1, 30, 7, 1, b'a'],
                &[4, 0, 0, 0, 55, 1, 30, 1, 0],
                &[5, 0, 0, 0, 55, 2, 30, 0, 28, 6, 0],
            ]),
        );
        project.run("convert a.ohrkey b.play --content a.rpg");
        let text = std::fs::read_to_string(project.0.path().join("b.play"))
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        assert!(text.ends_with(r#"3 key_down("a") 3 poll_milliseconds(55) 3 text("a") 5 key_up("a") 5 key("enter")"#), "{text}");
        assert!(text.contains("clock=polls"), "{text}");
    }

    #[test]
    fn convert_refuses_a_recording_that_is_cut_short() {
        let project = Project::new(&village(), "");
        project.write("a.ohrkey", &ohrkey(&[&[3, 0, 0, 0, 55, 1, 30]]));
        let said = project.run("convert a.ohrkey b.play --content a.rpg");
        assert!(said.contains("is cut short") && said.contains("byte 24"), "{said}");
    }
}
