//! Real OHRRPGCE games: upstream's test games, and Wandering Hamster.

use std::collections::BTreeMap;

use rstest::rstest;
use serde_json::Value as Json;
use tickproof::engines::Ohrrpgce;
use tickproof::{Event, Harness, Kind, Recording, Replay};

fn game(name: &str) -> Recording {
    Recording::new().content(super::corpus("ohrrpgce").join(name))
}

fn replay(recording: &Recording) -> Replay {
    Harness::new::<Ohrrpgce>().replay(recording).unwrap()
}

fn expected() -> serde_json::Map<String, Json> {
    let text = std::fs::read_to_string(super::corpus("ohrrpgce").join("expected.json")).unwrap();
    let games = serde_json::from_str::<Json>(&text).unwrap()["games"].as_object().unwrap().clone();
    assert_eq!(games.len(), 13);
    games
}

fn counts(name: &str) -> BTreeMap<String, u64> {
    replay(&game(name)).catalog().unwrap().counts().into_iter().collect()
}

fn traced(events: &[Event]) -> Vec<&str> {
    let traces =
        events.iter().filter(|event| event.kind == Kind::Effect && event.subject == "trace");
    traces.map(|event| event.value("text").unwrap().as_text().unwrap()).collect()
}

#[test]
fn every_game_loads_with_the_expected_figures() {
    for (name, figures) in expected() {
        let counts = counts(&name);
        for key in [
            "scripts",
            "maps",
            "text_boxes",
            "trigger_fields",
            "builtin_call_sites",
            "distinct_builtins",
        ] {
            assert_eq!(Some(counts[key]), figures[key].as_u64(), "{key} of {name}");
        }
        let mut kinds = BTreeMap::new();
        for (kind, count) in figures["trigger_fields_by_kind"].as_object().unwrap() {
            *kinds.entry(format!("{}_fields", kind.trim_start_matches("default_"))).or_insert(0) +=
                count.as_u64().unwrap();
        }
        for (key, count) in kinds {
            assert_eq!(counts.get(&key), Some(&count), "{key} of {name}");
        }
    }
}

#[test]
fn fields_resolve_to_the_expected_scripts_and_lint_finds_just_the_broken_ones() {
    for (name, figures) in expected() {
        let replay = replay(&game(&name));
        let catalog = replay.catalog().unwrap();
        let names = |key: &str| {
            figures[key]
                .as_array()
                .unwrap()
                .iter()
                .map(|field| field["script_name"].as_str().unwrap())
                .collect::<Vec<_>>()
        };
        let (mut broken, mut found) = (
            names("broken_triggers"),
            Vec::from_iter(catalog.lint().unwrap().into_iter().map(|finding| finding.subject)),
        );
        broken.sort();
        found.sort();
        assert_eq!(found, broken, "{name}");
        let triggers = catalog.triggers();
        for example in names("examples").into_iter().filter(|example| !broken.contains(example)) {
            assert!(
                triggers.iter().any(|trigger| trigger.subject.starts_with(example)),
                "{example} of {name}"
            );
        }
    }
}

#[test]
fn every_game_runs_on_random_keys() {
    const TICKS: u64 = 20_000;
    let keys = [
        "up", "down", "left", "right", "up", "down", "left", "right", "enter", "enter", "space",
        "esc",
    ];
    for name in expected().keys() {
        let mut recording = game(name).ticks(TICKS).seed(1).input_text(0, r#"save("start")"#);
        let mut state = 1_u64;
        for tick in (1..TICKS).step_by(2) {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            let action = ["key", "key", "key_down", "key_up", "key_up"][(state >> 50) as usize % 5];
            recording = recording.input_text(
                tick,
                &format!("{action}({:?})", keys[(state >> 33) as usize % keys.len()]),
            );
            if tick % 5000 == 4999 {
                // A game that has ended takes no more keys until it is loaded.
                recording = recording.input_text(tick, r#"load("start")"#);
            }
        }
        let mut replay = replay(&recording);
        while replay.tick() < TICKS {
            replay
                .events_until(replay.tick() + 100)
                .unwrap_or_else(|error| panic!("{name}: {error}"));
        }
    }
}

/// Starts one of upstream's self-checking suites, alone.
fn suite(name: &str) -> Recording {
    game("autotest.rpgdir").ticks(20_000).set("start", "0,6,6").set("start_script", name)
}

/// Runs until the suite is over, and returns what it said if it failed.
fn verdict(recording: &Recording, suite: &str) -> Result<(), String> {
    let mut replay = replay(recording);
    while replay.tick() < replay.ticks() {
        let events = replay.events_until(replay.tick() + 1).map_err(|error| error.to_string())?;
        let said = traced(&events);
        if let Some(first) = said
            .iter()
            .position(|text| text.starts_with("ASSERT FAILURE") || text.starts_with("crash()"))
        {
            return Err(said[first..].join(" | "));
        }
        if said.contains(&"TESTS SUCCEEDED")
            || events.iter().any(|event| event.kind == Kind::End && event.subject == suite)
        {
            return Ok(());
        }
    }
    Err("it never finished".into())
}

#[rstest]
fn self_checking_suite_passes(
    #[values(
        "encodingtests",
        "lexertests",
        "mathtests",
        "parsertests",
        "flowtests",
        "subscripttests",
        "randomtests",
        "schedulingtests",
        "concurrentscripttriggertests",
        "scriptdoubletriggertests",
        "mapautoruntests",
        "doortests",
        "stringtests",
        "textboxtests",
        "menutests",
        "saveslottests",
        "inventorytests",
        "mapstatetests",
        "zonetests",
        "timertests",
        "npctests",
        "savegametests",
        "resetgametests",
        "extraarraytests",
        "globalnpctests",
        "plotstrtests",
        "pathfindingtests",
        "vehicletests",
        "obsoletemapdatatests",
        "heropartymanagementtests",
        "herocaterpillartests",
        "suspendwalkaboutstests",
        "herostatgrowthtest",
        "slicetests",
        "stringloadtests",
        "masterpalettetests",
        "maptiletests",
        "wallcheckingtests",
        "shoptests",
        "attacktests",
        "interpretertests",
        "scripttriggertests"
    )]
    name: &str,
) {
    assert_eq!(verdict(&suite(name), name), Ok(()));
}

/// The game runs its suites in order, and some need what earlier ones leave. It expects a setting from a file beside it.
#[test]
fn a_new_game_passes_every_suite_up_to_the_battles() {
    let answers = [
        r#"answer_for(name: "readenvironment", args: "has_value_42", value: 42)"#,
        r#"answer_for(name: "enemyelementalresistasint", args: "7,15", value: -5)"#,
    ];
    let whole = game("autotest.rpgdir").ticks(20_000);
    let whole = answers.iter().fold(whole, |whole, answer| whole.input_text(0, answer));
    let failure = verdict(&whole, "newgame").unwrap_err();
    assert!(failure.contains("runtests1 -> battletests -> assertfailure"), "{failure}");
}

#[rstest]
fn scheduling_suite_fails_with_the_queue_reversed(
    #[values("schedulingtests", "concurrentscripttriggertests")] name: &str,
) {
    let failure = verdict(&suite(name).set("queue", "reversed"), name).unwrap_err();
    assert!(failure.starts_with("ASSERT FAILURE"), "{failure}");
}

#[test]
fn wandering_hamster_is_almost_all_modelled() {
    let counts = counts("wander.rpgdir");
    assert!(counts["call_sites_assumed"] * 100 <= counts["builtin_call_sites"], "{counts:?}");
}

#[cfg(feature = "cli")]
#[test]
fn the_real_key_recording_passes_the_interactive_test() {
    let folder = tempfile::tempdir().unwrap();
    let converted = folder.path().join("keys.play");
    let mut convert = std::process::Command::new(env!("CARGO_BIN_EXE_tickproof"));
    let output = convert
        .arg("convert")
        .arg(super::corpus("ohrrpgce").join("interactivetest.ohrkey"))
        .arg(&converted)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let recording = Recording::open(&converted).unwrap();
    let events = replay(&recording).events().unwrap();
    let said: Vec<_> = traced(&events).into_iter().filter(|text| !text.contains(" = ")).collect();
    assert_eq!(said, ["TESTS SUCCEEDED"]);
}

/// The keys lead west along the coast to a door, and then north to someone who talks.
#[test]
fn wandering_hamster_plays_from_its_opening_to_a_load() {
    let inputs = [
        (0, r#"key_down("enter")"#),
        (1127, r#"key_up("enter")"#),
        (1130, r#"key_down("left")"#),
        (1150, r#"key_up("left")"#),
        (1150, r#"key("up")"#),
        (1200, r#"key_down("up")"#),
        (1225, r#"key_up("up")"#),
        (1225, r#"key("left")"#),
        (1230, r#"key("enter")"#),
        (1240, r#"key("enter")"#),
        (1300, r#"save("a")"#),
        (1310, "teleport(map: 0, x: 5, y: 8)"),
        (1350, r#"load("a")"#),
    ];
    let recording =
        inputs.iter().fold(game("wander.rpgdir").ticks(1400), |recording, (tick, input)| {
            recording.input_text(*tick, input)
        });
    let mut replay = replay(&recording);
    let events = replay.events().unwrap();
    let lines: Vec<String> = events.iter().map(|event| format!("{} {event}", event.tick)).collect();
    for expected in [
        "0 fire introduction trigger=new_game",
        "1126 end introduction",
        "1154 set map value=6 x=10 y=28",
        "1230 set text_box value=72",
        "1350 set map value=6 x=10 y=23",
        "1350 fire onload trigger=load_game args=0",
    ] {
        assert!(
            lines.iter().any(|line| line == expected),
            "{expected} is not in {:#?}",
            &lines[lines.len() - 40..]
        );
    }
    assert!(
        events.iter().all(|event| event.kind != Kind::Assume && event.subject != "script_error")
    );
    let intro_finished = replay.state().into_iter().find(|(name, _)| name == "tag[90]").unwrap().1;
    assert_eq!(intro_finished, true.into());
}
