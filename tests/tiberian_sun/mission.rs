//! Builds small maps, and plays them.

use std::fmt::Write;

use tickproof::engines::TiberianSun;
use tickproof::{Event, Files, Finding, Harness, Kind, Recording, Replay, Result};

pub const VOLATILE: u8 = 0;
pub const SEMI: u8 = 1;
pub const PERSISTENT: u8 = 2;

/// A campaign map in which the player is GDI (house 0) and the enemy Nod (house 1).
#[derive(Clone)]
pub struct Mission {
    pub text: String,
    rows: usize,
    recording: Recording,
    files: Vec<(&'static str, String)>,
}

pub fn mission() -> Mission {
    bare("[Basic]\nPlayer=GDI\nNewINIFormat=4\n[Houses]\n0=GDI\n1=Nod\n2=Neutral\n3=Special\n")
}

pub fn bare(text: &str) -> Mission {
    let recording = Recording::new().content("test.map").ticks(600);
    Mission { text: text.into(), rows: 0, recording, files: Vec::new() }
}

/// `"36:3 23:Team"` as a row of events.
fn events(list: &str) -> String {
    let events = list.split_whitespace().map(|event| {
        let (id, value) = event.split_once(':').unwrap_or((event, "0"));
        format!(",{id},{},{value}", u8::from(id == "23"))
    });
    format!("{}{}", list.split_whitespace().count(), events.collect::<String>())
}

/// `"56:3 53:Other 106:0:500"` as a row of actions; a third part is X.
fn actions(list: &str) -> String {
    let actions = list.split_whitespace().map(|action| {
        let parts: Vec<_> = action.split(':').chain(["0", "0"]).collect();
        let kind = match parts[0] {
            "4" | "5" | "7" | "80" => 1,
            "12" | "22" | "53" | "54" => 2,
            "70" => 3,
            _ => 0,
        };
        format!(",{},{kind},{},{},0,0,0,A", parts[0], parts[1], parts[2])
    });
    format!("{}{}", list.split_whitespace().count(), actions.collect::<String>())
}

impl Mission {
    /// Adds lines. A repeated header continues its section.
    pub fn ini(mut self, text: &str) -> Self {
        writeln!(self.text, "{text}").unwrap();
        self
    }

    /// A trigger with no tag, from its whole `[Triggers]` row.
    pub fn row(self, id: &str, row: &str, when: &str, then: &str) -> Self {
        let (when, then) = (events(when), actions(then));
        self.ini(&format!("[Triggers]\n{id}={row}\n[Events]\n{id}={when}\n[Actions]\n{id}={then}"))
    }

    /// The tag `{id}Tag`.
    pub fn tag(self, id: &str, persistence: u8) -> Self {
        self.ini(&format!("[Tags]\n{id}Tag={persistence},{id} tag,{id}"))
    }

    /// An enabled trigger of GDI's, with a tag of its own.
    pub fn trigger(self, id: &str, persistence: u8, when: &str, then: &str) -> Self {
        self.row(id, &format!("GDI,<none>,{id},0,1,1,1,0"), when, then).tag(id, persistence)
    }

    pub fn disabled(self, id: &str, persistence: u8, when: &str, then: &str) -> Self {
        self.row(id, &format!("GDI,<none>,{id},1,1,1,1,0"), when, then).tag(id, persistence)
    }

    /// A trigger that fires once, so many seconds in, and does not make the next tag skip.
    pub fn at(self, seconds: u32, id: &str, then: &str) -> Self {
        self.trigger(id, PERSISTENT, &format!("47:{seconds}"), &format!("{then} 54:{id}"))
    }

    /// Places an object with the tag of a trigger, or with none for `""`.
    fn object(mut self, section: &str, start: &str, middle: &str, trigger: &str) -> Self {
        self.rows += 1;
        let tag = if trigger.is_empty() { "None".into() } else { format!("{trigger}Tag") };
        let row = self.rows;
        self.ini(&format!("[{section}]\n{row}={start},256,{row},90,{middle},{tag},0"))
    }

    pub fn building(self, owner: &str, name: &str, trigger: &str) -> Self {
        self.object("Structures", &format!("{owner},{name}"), "0", trigger)
    }

    pub fn vehicle(self, owner: &str, trigger: &str) -> Self {
        self.object("Units", &format!("{owner},BGGY"), "0,Guard", trigger)
    }

    pub fn soldier(self, owner: &str, trigger: &str) -> Self {
        self.object("Infantry", &format!("{owner},E1"), "0,Guard,0", trigger)
    }

    pub fn cell(self, x: u32, y: u32, trigger: &str) -> Self {
        self.ini(&format!("[CellTags]\n{}={trigger}Tag", x + 1000 * y))
    }

    /// A team type with members such as `"2,E1"` and a script such as `"3,0 39,1"`.
    pub fn team(self, id: &str, house: &str, members: &str, script: &str, trigger: &str) -> Self {
        let steps = script.split_whitespace().enumerate();
        let steps: String = steps.map(|(index, step)| format!("{index}={step}\n")).collect();
        let tag = if trigger.is_empty() { "<none>".into() } else { format!("{trigger}Tag") };
        self.ini(&format!(
            "[TeamTypes]\n{id}={id}\n[{id}]\nHouse={house}\nTag={tag}\nTaskForce={id}Force\n\
             Script={id}Script\n[{id}Force]\n0={members}\n[{id}Script]\n{steps}"
        ))
    }

    pub fn input(self, tick: u64, input: &str) -> Self {
        Self { recording: self.recording.input_text(tick, input), ..self }
    }

    pub fn set(self, key: &str, value: &str) -> Self {
        Self { recording: self.recording.set(key, value), ..self }
    }

    /// Gives a file as the setting of that name.
    pub fn file(mut self, key: &'static str, text: &str) -> Self {
        self.files.push((key, text.into()));
        self.set(key, key)
    }

    pub fn ticks(self, ticks: u64) -> Self {
        Self { recording: self.recording.ticks(ticks), ..self }
    }

    pub fn seed(self, seed: u64) -> Self {
        Self { recording: self.recording.seed(seed), ..self }
    }

    pub fn replay(&self) -> Result<Replay> {
        let files = self.files.iter().map(|(name, text)| (*name, text));
        let files = Files::memory(files.chain([("test.map", &self.text)]));
        Harness::new::<TiberianSun>().with_files(files).replay(&self.recording)
    }

    pub fn events(&self) -> Vec<Event> {
        self.replay().and_then(|mut replay| replay.events()).unwrap_or_else(|e| panic!("{e}"))
    }

    pub fn error(&self) -> tickproof::Error {
        self.replay().and_then(|mut replay| replay.events()).expect_err("the mission played")
    }

    /// The firings in order, as `Name@tick`.
    pub fn fired(&self) -> String {
        let firings = self.events().into_iter().filter(|event| event.kind == Kind::Fire);
        firings
            .map(|event| format!("{}@{}", event.subject, event.tick))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The ticks on which one trigger fires.
    pub fn ticks_of(&self, id: &str) -> Vec<u64> {
        let events = self.events().into_iter();
        events.filter(|e| e.kind == Kind::Fire && e.subject == id).map(|e| e.tick).collect()
    }

    /// How the mission ends, as `won@tick`, or else `""`.
    pub fn ending(&self) -> String {
        let end = self.events().into_iter().find(|event| event.kind == Kind::End);
        end.map(|end| format!("{}@{}", end.value("result").unwrap(), end.tick)).unwrap_or_default()
    }

    /// The subjects of the `assume` events.
    pub fn assumed(&self) -> Vec<String> {
        self.events().into_iter().filter(|e| e.kind == Kind::Assume).map(|e| e.subject).collect()
    }

    pub fn lint(&self) -> Vec<Finding> {
        self.replay().unwrap().catalog().unwrap().lint().unwrap()
    }
}
