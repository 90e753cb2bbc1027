//! The Megalo engine, tested against its rules.

mod actions;
mod analysis;
mod compiled;
mod errors;
mod manual;
mod manual_examples;
mod source;
mod timers;
mod trace;
mod world;

use tickproof::engines::Megalo;
use tickproof::{Event, Files, Harness, Kind, Recording, Replay};

/// Variables that many tests use.
const VARIABLES: &str = "
variables global
    networked number a 0
    networked number b 0
    networked timer t 2
    networked object o none
    networked player p none
    networked team side none
end
";

/// A gametype and what is played on it: two players for one tick, unless a test says more.
#[derive(Clone)]
struct Game {
    files: Vec<(String, Vec<u8>)>,
    recording: Recording,
}

/// A gametype that has [`VARIABLES`].
fn game(source: &str) -> Game {
    bare(&format!("{VARIABLES}{source}"))
}

fn bare(source: &str) -> Game {
    file("game.txt", source.as_bytes())
}

fn file(name: &str, bytes: &[u8]) -> Game {
    Game {
        files: vec![(name.into(), bytes.into())],
        recording: Recording::new().content(name).set("players", 2).ticks(1),
    }
}

/// A gametype whose one `general` trigger has these statements.
fn general(statements: &str) -> Game {
    game(&format!("trigger general\n{statements}\nend"))
}

impl Game {
    fn with_file(mut self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.files.push((name.into(), bytes.as_ref().into()));
        self
    }

    fn ticks(self, ticks: u64) -> Self {
        Self { recording: self.recording.ticks(ticks), ..self }
    }

    fn seed(self, seed: u64) -> Self {
        Self { recording: self.recording.seed(seed), ..self }
    }

    fn set(self, key: &str, value: impl std::fmt::Display) -> Self {
        Self { recording: self.recording.set(key, value), ..self }
    }

    fn teams(self) -> Self {
        self.set("teams_enabled", true).set("players", 4)
    }

    fn input(self, tick: u64, input: &str) -> Self {
        Self { recording: self.recording.input_text(tick, input), ..self }
    }

    fn harness(&self) -> Harness {
        Harness::new::<Megalo>().with_files(Files::memory(self.files.clone()))
    }

    #[track_caller]
    fn replay(&self) -> Replay {
        self.harness().replay(&self.recording).unwrap_or_else(|error| panic!("{error}"))
    }

    #[track_caller]
    fn events(&self) -> Vec<Event> {
        self.replay().events().unwrap_or_else(|error| panic!("{error}"))
    }

    #[track_caller]
    fn error(&self) -> String {
        let error = self.harness().events(&self.recording).expect_err("it should be refused");
        assert!(!error.is_panic(), "{error}");
        error.to_string()
    }

    /// A value at the end. A name with no dot is a global's.
    #[track_caller]
    fn value(&self, name: &str) -> String {
        let mut replay = self.replay();
        replay.events().unwrap_or_else(|error| panic!("{error}"));
        let state = replay.state();
        let found =
            state.iter().find(|(known, _)| known == name || *known == format!("global.{name}"));
        let (_, value) = found.unwrap_or_else(|| panic!("there is no `{name}` in {state:?}"));
        value.as_text().map_or_else(|| value.to_string(), str::to_owned)
    }

    #[track_caller]
    fn number(&self, name: &str) -> i64 {
        self.value(name).parse().unwrap()
    }

    /// The events of one kind, as `tick subject values`.
    #[track_caller]
    fn lines(&self, kind: Kind) -> Vec<String> {
        let line =
            |event: &Event| format!("{}{}", event.tick, &event.to_string()[kind.name().len()..]);
        self.events().iter().filter(|event| event.kind == kind).map(line).collect()
    }

    /// The ticks on which a subject has events.
    #[track_caller]
    fn ticks_of(&self, subject: &str) -> Vec<u64> {
        self.events()
            .iter()
            .filter(|event| event.subject == subject)
            .map(|event| event.tick)
            .collect()
    }

    fn subjects(&self) -> Vec<String> {
        self.replay()
            .catalog()
            .unwrap()
            .triggers()
            .into_iter()
            .map(|trigger| trigger.subject)
            .collect()
    }
}

#[track_caller]
fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
