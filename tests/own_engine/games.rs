//! A small game with a setting that breaks it in one way or another.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use tickproof::{Engine, Result, Save, Saves, Setup, Snapshot, State, Trace};

/// The tick on which a fault that needs no input shows.
pub const FAULTY_TICK: u64 = 12;
/// A fuse that is lit on one tick goes off this many steps later, counting that tick's.
pub const FUSE_TICKS: u32 = 30;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Light,
    Pick(String),
    Trip,
}

#[derive(Clone, Default)]
pub struct Mine {
    fault: String,
    clock: u64,
    fuse: u32,
    stamp: u64,
    bag: Vec<String>,
    guards: HashMap<String, u32>,
    shared: Arc<AtomicU32>,
}

impl Engine for Mine {
    const NAME: &str = "mine";
    type Input = Input;

    fn start(setup: &Setup) -> Result<Self> {
        let fault = setup.setting("fault")?.unwrap_or_default();
        let guards = (0..8).map(|index| (format!("guard{index}"), index)).collect();
        Ok(Self { fault, guards, ..Self::default() })
    }

    fn apply(&mut self, input: &Input, _: &mut Trace) -> Result<()> {
        match input {
            Input::Light => self.fuse = FUSE_TICKS,
            Input::Pick(item) => self.bag.push(item.clone()),
            Input::Trip => panic!("tripped"),
        }
        Ok(())
    }

    fn step(&mut self, trace: &mut Trace) -> Result<()> {
        let now = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap();
        match self.fault.as_str() {
            _ if self.clock != FAULTY_TICK => {}
            "map-order" => self.guards.keys().for_each(|guard| _ = trace.fire(guard)),
            "nanoseconds" => self.stamp = now().as_nanos() as u64,
            "seconds" => self.stamp = now().as_secs(),
            "shallow-snapshot" => drop(self.shared.fetch_add(1, Ordering::Relaxed)),
            "panic" => panic!("the roof fell in"),
            _ => {}
        }
        self.clock += 1;
        if self.fuse == 1 {
            trace.fire("blast");
        }
        self.fuse = self.fuse.saturating_sub(1);
        Ok(())
    }

    fn snapshot(&self) -> Option<Snapshot<Self>> {
        let mut copy = self.clone();
        match self.fault.as_str() {
            "no-snapshots" | "no-snapshots-save" => return None,
            "snapshot" | "hidden-snapshot" => copy.fuse = 0,
            "snapshot-panic" => assert!(self.clock != FAULTY_TICK, "cannot copy"),
            _ => {}
        }
        Some(match self.fault.as_str() {
            "shallow-snapshot" => Snapshot::of(&copy),
            _ => Snapshot::with(move || Self { shared: Arc::default(), ..copy.clone() }),
        })
    }

    fn state(&self, state: &mut State) {
        state.put("clock", &self.clock);
        state.put("stamp", &self.stamp);
        state.put("bag", &self.bag);
        state.put("guards", &self.guards);
        state.put("shared", &self.shared.load(Ordering::Relaxed));
        if self.fault == "renamed-by-save" {
            state.put(if self.fuse > 0 { "lit" } else { "unlit" }, &true);
        } else if !self.fault.starts_with("hidden") {
            state.put("fuse", &self.fuse);
        }
    }

    fn saves(&mut self) -> Option<&mut dyn Saves> {
        Some(self)
    }
}

impl Saves for Mine {
    fn save(&self) -> Result<Save> {
        Ok(Save::new(self.clone()))
    }

    fn load(&mut self, save: &Save, _: &mut Trace) -> Result<()> {
        let saved: &Self = save.get()?;
        (self.clock, self.stamp, self.shared) = (saved.clock, saved.stamp, saved.shared.clone());
        if self.fault == "timeless-save" {
            self.clock = 0;
        }
        if !self.fault.ends_with("save") {
            self.fuse = saved.fuse;
        }
        if self.fault != "merging-load" {
            self.bag.clear();
        }
        self.bag.extend_from_slice(&saved.bag);
        Ok(())
    }

    fn forgets(&self, field: &str) -> bool {
        matches!((&*self.fault, field), ("forgetful-save", "fuse") | ("timeless-save", "clock"))
    }
}
