//! Real missions, against figures that a separate script counted from the same files.

use std::path::PathBuf;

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
