//! The OHRRPGCE engine, on small games that are built for each test.

mod builder;
mod capabilities;
mod commands;
mod demo;
mod interpreter;
mod loading;
#[cfg(feature = "cli")]
mod project;
mod saves;
mod scheduling;
#[cfg(feature = "cli")]
mod searching;
mod tracing;
mod trigger_page;
mod world;

use tickproof::{Event, Kind};

/// Words of the general settings.
mod general {
    pub const NEW_GAME: usize = 41;
    pub const DEATH: usize = 42;
    pub const LOAD_GAME: usize = 57;
    pub const MONEY: usize = 96;
    pub const MENU_ACTION: usize = 196;
    pub const DEFAULT_AUTORUN: usize = 219;
    pub const ADD_HERO: usize = 230;
    /// Preference bits 10 and 33.
    pub const DOUBLE_TRIGGERING: (usize, i16) = (101, 1 << 10);
    pub const WAIT_SKIP_BUG: (usize, i16) = (178, 1 << 1);
}

/// Words of a map's settings.
mod map {
    pub const WRAPS: (usize, i16) = (5, 1);
    pub const AUTORUN: usize = 7;
    pub const HARM: usize = 9;
    pub const AFTER_BATTLE: usize = 12;
    pub const INSTEAD_OF_BATTLE: usize = 13;
    pub const EACH_STEP: usize = 14;
    pub const KEYPRESS: usize = 15;
}

/// Words of an NPC definition.
mod npc {
    pub const MOVEMENT: usize = 2;
    pub const SPEED: usize = 3;
    pub const BOX: usize = 4;
    pub const PUSHABLE: (usize, i16) = (7, 1);
    pub const TOUCH: (usize, i16) = (8, 1);
    pub const STEP_ON: (usize, i16) = (8, 2);
    pub const TAG: usize = 9;
    pub const ONE_TIME_FLAG: usize = 11;
    pub const SCRIPT: usize = 12;
    pub const ARGUMENT: usize = 13;
    pub const VEHICLE: usize = 14;
}

/// Words of a text box's conditions. Each value follows the word for its tag test.
mod text_box {
    pub const IF_INSTEAD: usize = 0;
    pub const INSTEAD: usize = 1;
    pub const IF_SHOP: usize = 7;
    pub const SHOP: usize = 8;
    pub const IF_AFTER: usize = 11;
    pub const AFTER: usize = 12;
}

/// Words of a menu, and of its items.
mod menu {
    pub const GAMEPLAY_CONTINUES: (usize, i16) = (14, 1 << 2);
    pub const ON_CLOSE: usize = 23;
    pub const RUNS_SCRIPT: (usize, i16) = (22, 4);
    pub const SCRIPT: usize = 23;
    pub const CLOSES: (usize, i16) = (28, 1 << 1);
}

const RIGHT: &str = r#"key("right")"#;
const DOWN: &str = r#"key("down")"#;
const ENTER: &str = r#"key("enter")"#;
const ESC: &str = r#"key("esc")"#;

/// The events of one kind, each as its tick and subject.
fn of_kind(kind: Kind, events: &[Event]) -> Vec<String> {
    events
        .iter()
        .filter(|event| event.kind == kind)
        .map(|event| format!("{} {}", event.tick, event.subject))
        .collect()
}

fn fired(events: &[Event]) -> Vec<String> {
    of_kind(Kind::Fire, events)
}

/// Each change to a variable, as its tick and value.
fn changes(variable: &str, events: &[Event]) -> Vec<String> {
    let sets = events.iter().filter(|event| event.kind == Kind::Set && event.subject == variable);
    sets.map(|event| format!("{} {}", event.tick, event.value("value").unwrap())).collect()
}

/// The events about one subject, in full.
fn about(subject: &str, events: &[Event]) -> Vec<String> {
    events
        .iter()
        .filter(|event| event.subject == subject)
        .map(|event| format!("{} {event}", event.tick))
        .collect()
}

/// The named variables at the end of a run.
fn final_state(
    game: &builder::Game,
    ticks: u64,
    inputs: &[(u64, &str)],
    names: &[&str],
) -> Vec<String> {
    let mut replay = game.replay(builder::recording(ticks, inputs)).unwrap();
    replay.events().unwrap();
    let state = replay.state();
    names
        .iter()
        .map(|wanted| {
            state
                .iter()
                .find(|(name, _)| name == wanted)
                .map_or("unlisted".into(), |(_, value)| value.to_string())
        })
        .collect()
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
