//! Shipped and community gametypes.

#[path = "../megalo/random_match.rs"]
mod random_match;

use std::path::PathBuf;

use tickproof::engines::Megalo;
use tickproof::{Event, Files, Harness, Kind, Recording};

use crate::corpus;
use random_match::random_match;

fn harness() -> Harness {
    Harness::new::<Megalo>()
}

fn recording(path: &str) -> Recording {
    Recording::new().content(corpus("megalo").join(path))
}

/// Each shipped gametype, compiled and transcribed, with its expected figures.
fn shipped() -> Vec<([PathBuf; 2], serde_json::Value)> {
    let folder = corpus("megalo").join("shipped");
    let expected: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let gametypes = expected["gametypes"].as_object().unwrap();
    assert_eq!(gametypes.len(), 37);
    let forms = |name: &str| [folder.join(name), folder.join(name).with_extension("txt")];
    gametypes.iter().map(|(name, figures)| (forms(name), figures.clone())).collect()
}

fn counts(recording: &Recording) -> [u64; 3] {
    let counts = harness()
        .replay(recording)
        .unwrap_or_else(|error| panic!("{error}"))
        .catalog()
        .unwrap()
        .counts();
    ["triggers", "conditions", "actions"]
        .map(|key| counts.iter().find(|(name, _)| name == key).unwrap().1)
}

fn lines(events: &[Event]) -> Vec<String> {
    events.iter().map(|event| format!("{} {event}", event.tick)).collect()
}

#[test]
fn shipped_gametypes_load_in_both_forms_with_their_counts() {
    for (forms, figures) in shipped() {
        let expected =
            ["triggers", "conditions", "actions"].map(|key| figures[key].as_u64().unwrap());
        for form in forms {
            let recording = Recording::new().content(&form);
            assert_eq!(counts(&recording), expected, "{}", form.display());
            assert_eq!(
                counts(&recording.set("version", &figures["version"])),
                expected,
                "{}",
                form.display()
            );
        }
    }
}

#[test]
fn both_forms_list_as_the_same_source() {
    for (forms, _) in shipped() {
        let [compiled, source] = forms.clone().map(|form| {
            let replay = harness().replay(&Recording::new().content(form)).unwrap();
            let catalog = replay.catalog().unwrap();
            catalog
                .triggers()
                .iter()
                .map(|trigger| catalog.listing(&trigger.subject).unwrap())
                .collect::<String>()
        });
        for (compiled, source) in compiled.lines().zip(source.lines()) {
            assert_eq!(compiled, source, "{}", forms[0].display());
        }
        assert_eq!(compiled.len(), source.len(), "{}", forms[0].display());
    }
}

#[test]
fn both_forms_give_the_same_trace_on_random_matches() {
    for (seed, (forms, _)) in (1..).zip(shipped()) {
        let [compiled, source] = forms.clone().map(|form| {
            let recording =
                random_match(&harness(), Recording::new().content(form), 6, 7200, 240, seed);
            lines(&harness().events(&recording).unwrap())
        });
        assert!(compiled.len() > 300, "{}", forms[0].display());
        for (compiled, source) in compiled.iter().zip(&source) {
            assert_eq!(compiled, source, "{}", forms[0].display());
        }
        assert_eq!(compiled.len(), source.len(), "{}", forms[0].display());
    }
}

/// Any input wakes the script, so one on every tick turns its sleeping off.
#[test]
fn sleeping_changes_no_trace() {
    const WAKE: &str = r#"release(player: 0, button: "jump")"#;
    let mut forms: Vec<_> = shipped().into_iter().map(|([compiled, _], _)| compiled).collect();
    forms.extend(COMMUNITY.map(|name| corpus("megalo").join(format!("community/{name}.bin"))));
    for (seed, form) in (100..).zip(forms) {
        let sleepy = random_match(&harness(), Recording::new().content(&form), 3, 1800, 30, seed);
        let wakeful =
            (0..1800).fold(sleepy.clone(), |recording, tick| recording.input_text(tick, WAKE));
        let [sleepy, wakeful] = [sleepy, wakeful].map(|recording| {
            let mut replay = harness().replay(&recording).unwrap();
            let mut events = replay.events().unwrap();
            events.retain(|event| event.subject != "release");
            (lines(&events), replay.state())
        });
        for (sleepy, wakeful) in sleepy.0.iter().zip(&wakeful.0) {
            assert_eq!(sleepy, wakeful, "{}", form.display());
        }
        assert!(sleepy == wakeful, "{}", form.display());
    }
}

const COMMUNITY: [&str; 9] = [
    "gun_game",
    "hologram",
    "megalo_object_count",
    "monitor_boss_fight",
    "monster_invasion",
    "morbin_mode",
    "platform_v2_despawn_issue",
    "scarab_acos_table",
    "scwarb_update_banished",
];

#[test]
fn a_halo_4_gametype_is_refused_as_that() {
    let error = harness().replay(&recording("community/dom_turret_ai.bin")).err().unwrap();
    assert_eq!(error.message(), "this gametype is for Halo 4, not Halo: Reach");
}

#[test]
fn authored_samples_load_or_fail_as_their_verdicts_say() {
    assert_eq!(counts(&recording("simple_slayer_1.txt")), [1, 1, 3]);
    let refusal = |file| harness().replay(&recording(file)).err().unwrap().to_string();
    assert_eq!(refusal("vip.txt").matches("is missing").count(), 4);
    assert_eq!(refusal("simple_ctf_1_abridged.txt").matches("unknown name `carrier`").count(), 3);
    assert_eq!(refusal("vip_bundled.txt").matches("is missing").count(), 4);
}

#[test]
fn the_bundled_vip_sample_plays_once_its_includes_are_skipped() {
    let source = std::fs::read_to_string(corpus("megalo").join("vip_bundled.txt")).unwrap();
    let harness =
        harness().with_files(Files::memory([("vip.txt", source.replace("include ", "; "))]));
    let recording = Recording::new().content("vip.txt").set("players", 2).ticks(20);
    let counts = harness.replay(&recording).unwrap().catalog().unwrap().counts();
    assert!(
        ["triggers", "conditions", "actions"]
            .iter()
            .zip([19, 37, 64])
            .all(|(key, count)| counts.contains(&(key.to_string(), count)))
    );
    // One VIP kills the other, which scores once for each of them being one.
    let events = harness.events(&recording.input_text(10, "kill(victim: 1, killer: 0)")).unwrap();
    assert_eq!(last_set(&events, "team[defenders].score"), Some(2));
}

#[test]
fn damaged_gametypes_give_errors_and_never_panic() {
    let whole = std::fs::read(corpus("megalo").join("shipped/koth.bin")).unwrap();
    let cut = (0..whole.len() - 20).step_by(97).map(|length| (whole[..length].to_vec(), true));
    let flipped = (0..whole.len() * 8).step_by(61).map(|bit| {
        let mut bytes = whole.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        (bytes, false)
    });
    for (bytes, must_fail) in cut.chain(flipped) {
        let harness = harness().with_files(Files::memory([("a.bin", bytes)]));
        let recording =
            Recording::new().content("a.bin").ticks(4).input_text(1, "kill(victim: 0, killer: 1)");
        match harness.events(&recording) {
            Ok(_) => assert!(!must_fail),
            Err(error) => assert!(!error.is_panic(), "{error}"),
        }
    }
}

fn both_forms(name: &str, play: impl Fn(Recording) -> Recording) -> [Vec<Event>; 2] {
    ["bin", "txt"]
        .map(|form| harness().events(&play(recording(&format!("shipped/{name}.{form}")))).unwrap())
}

fn last_set(events: &[Event], variable: &str) -> Option<i64> {
    let set = events.iter().rfind(|event| event.kind == Kind::Set && event.subject == variable)?;
    set.value("value")?.as_int()
}

fn ends(events: &[Event]) -> Vec<String> {
    lines(&events.iter().filter(|event| event.kind == Kind::End).cloned().collect::<Vec<_>>())
}

fn round_end(events: &[Event]) -> (u64, &str, &str) {
    let end = events.iter().find(|event| event.kind == Kind::End && event.subject == "round");
    let end = end.unwrap_or_else(|| panic!("the round did not end: {:?}", ends(events)));
    let text = |name| end.value(name).unwrap().as_text().unwrap();
    (end.tick, text("winner"), text("by"))
}

#[test]
fn slayer_ends_at_the_score_limit() {
    let play = |recording: Recording| {
        (1..=30).fold(recording.ticks(20_000), |r, kill| {
            r.input_text(kill * 600, "kill(victim: 1, killer: 0)")
        })
    };
    for events in both_forms("SWAT", play) {
        assert_eq!(last_set(&events, "player[0].score"), Some(25));
        assert_eq!(round_end(&events), (25 * 600, "player[0]", "score"));
    }
}

#[test]
fn slayer_ends_on_time() {
    for events in both_forms("slayer_big_team", |recording| recording.ticks(60_000)) {
        assert_eq!(round_end(&events), (15 * 60 * 60, "none", "script"));
    }
}

#[test]
fn an_idle_minute_of_slayer_fits_on_a_page() {
    for events in both_forms("slayer_big_team", |recording| recording.ticks(3600)) {
        assert!(events.len() <= 60, "{}", lines(&events).join("\n"));
    }
}

#[test]
fn a_carried_flag_scores_in_ctf() {
    let play = |recording: Recording| {
        (recording.ticks(400))
            .input_text(50, r#"enter(player: 0, area: "ctf_flag_return:1")"#)
            .input_text(60, "leave(player: 0)")
            .input_text(100, r#"pick_up(player: 0, object: "flag:2")"#)
            .input_text(300, r#"enter(player: 0, area: "ctf_flag_return:1")"#)
    };
    for events in both_forms("ctf", play) {
        let scores: Vec<_> =
            events.iter().filter(|event| event.subject == "team[defenders].score").collect();
        assert_eq!(Vec::from_iter(scores.iter().map(|event| event.tick)), [300]);
        assert_eq!(last_set(&events, "player[0].score"), Some(1));
    }
}

#[test]
fn holding_the_hill_scores_a_point_a_second() {
    let play = |recording: Recording| {
        let enter = |r: Recording, hill| {
            r.input_text(60, &format!(r#"enter(player: 2, area: "koth_hill:{hill}")"#))
        };
        (1..=3).fold(recording.ticks(1200), enter).input_text(60 + 630, "leave(player: 2)")
    };
    for events in both_forms("koth", play) {
        // The script waits a second before it counts the hill as held.
        assert!(
            matches!(last_set(&events, "player[2].score"), Some(9 | 10)),
            "{}",
            lines(&events).join("\n")
        );
        assert_eq!(last_set(&events, "player[0].score"), None);
    }
}
