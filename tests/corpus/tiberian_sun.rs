//! Real missions, against figures that a separate script counted from the same files.

use std::path::PathBuf;

use rstest::rstest;
use serde_json::Value;
use tickproof::engines::tiberian_sun::{Lists, TiberianSun};
use tickproof::{Event, Files, Harness, Kind, Recording};

const HOUR: u64 = 60 * 60 * 15;

fn maps() -> Vec<(PathBuf, Value)> {
    let folder = super::corpus("tiberian-sun");
    let expected = std::fs::read_to_string(folder.join("expected.json")).unwrap();
    let expected: serde_json::Map<_, _> = serde_json::from_str(&expected).unwrap();
    assert!(expected.len() >= 32);
    expected.into_iter().map(|(name, figures)| (folder.join(name), figures)).collect()
}

fn map(name: &str) -> Recording {
    Recording::new().content(super::corpus("tiberian-sun").join(name))
}

fn play(recording: &Recording) -> Vec<Event> {
    Harness::new::<TiberianSun>().events(recording).unwrap_or_else(|error| panic!("{error}"))
}

fn firings(events: &[Event]) -> impl Iterator<Item = (u64, &str)> {
    events.iter().filter(|event| event.kind == Kind::Fire).map(|e| (e.tick, e.subject.as_str()))
}

#[test]
fn every_map_loads_with_its_counts_and_list_orders() {
    for (file, expected) in maps() {
        let name = file.display();
        let replay =
            Harness::new::<TiberianSun>().replay(&Recording::new().content(&file)).unwrap();
        let counts = replay.catalog().unwrap().counts();
        for key in [
            "triggers",
            "tags",
            "cell_tags",
            "events",
            "actions",
            "local_variables",
            "team_types",
            "waypoints",
        ] {
            let count = counts.iter().find(|(name, _)| name == key).map(|(_, count)| *count);
            assert_eq!(count, expected[key].as_u64(), "{key} of {name}");
        }
        let lists = Lists::of(&Files::disk(), &file).unwrap();
        assert_eq!(Value::from(lists.general), expected["general_list"], "{name}");
        let houses = lists.houses.into_iter().filter(|(_, tags)| !tags.is_empty());
        let houses: Value = houses.collect();
        assert_eq!(houses, expected["house_lists"], "{name}");
    }
}

#[test]
fn every_map_plays_an_idle_hour_alike_twice_and_is_not_decided_at_once() {
    let mut decided = Vec::new();
    for (file, _) in maps() {
        let recording = Recording::new().content(&file).ticks(HOUR).seed(7);
        let events = play(&recording);
        assert!(events == play(&recording), "{} differs from itself", file.display());
        assert!(firings(&events).next().is_some(), "nothing fires in {}", file.display());
        let verdict = events.iter().find(|event| event.subject == "verdict");
        decided.extend(
            verdict
                .filter(|event| event.tick < 60 * 15)
                .map(|e| format!("{}: {e}", file.display())),
        );
    }
    assert_eq!(decided, [""; 0]);
}

#[test]
fn ten_of_nineteen_adjacent_tags_catch_the_timer() {
    let events = play(&map("dta/rsovm4.map").ticks(5000).input_text(0, "timer_set(seconds: 300)"));
    assert_eq!(firings(&events).filter(|&(tick, _)| tick == 4500).count(), 10);
}

#[rstest]
#[case("dta/rsovm4.map", "expiry-lost-behind-dying-tag", "01000022", 9)]
#[case("rubicon/gdi8a.map", "timer-never-started", "01000008", 1)]
#[case("cncnet/nod6b.map", "semi-persistent-on-nothing", "085FA600", 1)]
#[case("cncnet/fsgdi09.map", "dangling-reference", "01000004", 2)]
fn lint_finds_the_known_faults(
    #[case] name: &str,
    #[case] rule: &str,
    #[case] first: &str,
    #[case] count: usize,
) {
    let replay = Harness::new::<TiberianSun>().replay(&map(name)).unwrap();
    let mut findings = replay.catalog().unwrap().lint().unwrap();
    findings.retain(|finding| finding.rule == rule);
    assert_eq!((findings[0].subject.as_str(), findings.len()), (first, count));
}

/// Does something to the holders of every tag, in a scrambled order, at each difficulty.
#[test]
fn nothing_that_lint_calls_dead_fires() {
    for (file, _) in maps() {
        let harness = Harness::new::<TiberianSun>();
        let idle = Recording::new().content(&file).ticks(HOUR / 4);
        let replay = harness.replay(&idle).unwrap();
        let catalog = replay.catalog().unwrap();
        let dead: Vec<_> =
            catalog.lint().unwrap().into_iter().filter(|f| f.dead).map(|f| f.subject).collect();
        for (round, difficulty) in ["easy", "normal", "hard"].into_iter().enumerate() {
            let mut recording = idle.clone().set("difficulty", difficulty);
            for (index, trigger) in catalog.triggers().iter().enumerate() {
                let listing = catalog.listing(&trigger.subject).unwrap();
                let verb = match (
                    listing.contains(" cell"),
                    listing.contains(" object") || listing.contains(" team type"),
                ) {
                    _ if !listing.starts_with("tag") => continue,
                    (true, false) => "enter",
                    _ => ["discover", "damage", "destroy"][(index + round) % 3],
                };
                let tick = (index * 7919 + round * 104_729) as u64 % (HOUR / 8);
                recording = recording
                    .input_text(tick, &format!("{verb}(tag: {:?}, all: true)", trigger.subject));
            }
            let events = harness.events(&recording).unwrap_or_else(|error| panic!("{error}"));
            let wrong: Vec<_> =
                firings(&events).filter(|(_, id)| dead.iter().any(|dead| dead == id)).collect();
            assert_eq!(wrong, [], "{}", file.display());
        }
    }
}
