//! A corridor with a menu at its far end, and faults that can be called up on purpose.

use serde::{Deserialize, Serialize};
use tickproof::*;

const LENGTH: i32 = 5;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Walk(Way),
    /// Makes the `Alarm` go off after so many ticks.
    Wind {
        ticks: u32,
    },
    Greet {
        guest: String,
    },
    Break(Fault),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    Left,
    Right,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Panic,
    Picture,
    Abort,
    Hang,
}

#[derive(Clone, Default)]
pub struct Corridor {
    place: i32,
    timer: Option<u32>,
    clock: u64,
    is_picture_broken: bool,
    has_snapshots: bool,
    hums: bool,
}

impl Engine for Corridor {
    const NAME: &str = "corridor";
    type Input = Order;

    fn start(setup: &Setup) -> Result<Self> {
        let has_snapshots = setup.setting("snapshots")?.unwrap_or(true);
        Ok(Self { has_snapshots, hums: setup.setting("hums")?.unwrap_or(false), ..Self::default() })
    }

    fn apply(&mut self, order: &Order, trace: &mut Trace) -> Result<()> {
        match order {
            Order::Walk(way) => {
                self.place = (self.place + *way as i32 * 2 - 1).clamp(0, LENGTH - 1);
                trace.set("place", self.place);
            }
            Order::Wind { ticks } => self.timer = Some(*ticks),
            Order::Greet { guest } if self.names().contains(guest) => drop(trace.effect("bow")),
            Order::Greet { guest } => return Err(Error::new(format!("nobody is called {guest}"))),
            Order::Break(Fault::Panic) => panic!("the floor gave way"),
            Order::Break(Fault::Picture) => self.is_picture_broken = true,
            Order::Break(Fault::Abort) => std::process::abort(),
            Order::Break(Fault::Hang) => loop {
                std::thread::park();
            },
        }
        Ok(())
    }

    fn step(&mut self, trace: &mut Trace) -> Result<()> {
        self.clock += 1;
        if self.hums {
            trace.effect("hum");
        }
        if self.timer == Some(0) {
            trace.fire("t1");
        }
        self.timer = self.timer.and_then(|left| left.checked_sub(1));
        Ok(())
    }

    fn snapshot(&self) -> Option<Snapshot<Self>> {
        self.has_snapshots.then(|| Snapshot::of(self))
    }

    fn state(&self, state: &mut State) {
        state.put("place", &self.place);
        state.put("timer", &self.timer);
        state.put("clock", &self.clock);
    }

    fn catalog(&self) -> Option<&dyn Catalog> {
        Some(self)
    }

    fn view(&self) -> Option<&dyn View<Order>> {
        Some(self)
    }
}

impl Catalog for Corridor {
    fn triggers(&self) -> Vec<Trigger> {
        vec![Trigger { label: "Alarm\x1b]0;owned\x07".into(), ..Trigger::named("t1") }]
    }

    fn names(&self) -> Vec<String> {
        vec!["Aunt Maud".into(), "Zoë".into()]
    }
}

impl View<Order> for Corridor {
    fn scene(&self, _columns: usize, _rows: usize) -> Scene {
        assert!(!self.is_picture_broken, "the picture tore");
        let row = (0..LENGTH).map(|place| if place == self.place { '@' } else { '.' });
        let bell = Panel {
            title: "Bell".into(),
            lines: vec!["Ring".into(), "Leave".into()],
            selected: Some(1),
        };
        Scene {
            title: "Corridor".into(),
            rows: vec![format!("#{}#", String::from_iter(row))],
            legend: "@ you".into(),
            panels: Vec::from_iter((self.place == LENGTH - 1).then_some(bell)),
        }
    }

    fn key(&self, name: &str) -> Option<Order> {
        [("left", Way::Left), ("right", Way::Right)]
            .into_iter()
            .find(|(key, _)| *key == name)
            .map(|(_, way)| Order::Walk(way))
    }
}
