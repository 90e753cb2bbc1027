use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};

use rstest::rstest;
use serde::{Deserialize, Serialize};

use crate::trace::Watch;
use crate::*;

/// Counts ticks. A bell that was rung is queued, and fires on the next tick.
#[derive(Clone, Default, Serialize)]
struct Clock {
    age: u32,
    rung: bool,
    echoes: bool,
    over: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Poke {
    Show,
    Ring,
    Echo,
    Stop,
    Crash,
    Say(String),
    Move { y: i32, x: i32, by: Option<String> },
    Many(Vec<u8>, BTreeMap<String, f32>),
}

static LOADS: AtomicU32 = AtomicU32::new(0);

impl Engine for Clock {
    const NAME: &str = "clock";
    type Input = Poke;

    fn start(setup: &Setup) -> Result<Self> {
        if setup.setting::<u8>("counted")?.is_some() {
            setup.cached(|| Ok(LOADS.fetch_add(1, Ordering::Relaxed)))?;
        }
        Ok(Self::default())
    }

    fn apply(&mut self, input: &Poke, trace: &mut Trace) -> Result<()> {
        match input {
            Poke::Show => drop(trace.set("age", self.age)),
            Poke::Ring => (self.rung, _) = (true, trace.queue("bell")),
            Poke::Echo => self.echoes = true,
            Poke::Stop => self.over = true,
            Poke::Crash => panic!("cracked"),
            _ => drop(trace.assume("air")),
        }
        Ok(())
    }

    fn step(&mut self, trace: &mut Trace) -> Result<()> {
        self.age += 1;
        if std::mem::take(&mut self.rung) {
            trace.fire("bell");
            trace
                .fire("dog")
                .because(Kind::Fire, "bell")
                .because_of_input()
                .note(|| "heard".into());
            trace.resume("bell");
            trace.effect("sound");
            if self.echoes {
                (self.rung, _) = (true, trace.queue("bell"));
            }
            trace.phase("late");
            trace.effect("silence");
            trace.end("bell");
        } else {
            trace.miss("bell", (self.age % 4) as u8, || format!("age {}", self.age));
        }
        Ok(())
    }

    fn ended(&self) -> bool {
        self.over
    }

    fn snapshot(&self) -> Option<Snapshot<Self>> {
        Some(Snapshot::of(self))
    }

    fn state(&self, state: &mut State) {
        state.put_all(self);
    }

    fn saves(&mut self) -> Option<&mut dyn Saves> {
        Some(self)
    }
}

impl Saves for Clock {
    fn save(&self) -> Result<Save> {
        Ok(Save::new(self.age))
    }

    fn load(&mut self, save: &Save, _: &mut Trace) -> Result<()> {
        *self = Self { age: *save.get()?, ..Self::default() };
        Ok(())
    }
}

/// `1 show; 2 stop`, over 300 ticks.
fn recording(inputs: &str) -> Recording {
    let inputs = inputs.split(';').filter_map(|input| input.trim().split_once(' '));
    inputs.fold(Recording::new().ticks(300), |all, (tick, text)| {
        all.input_text(tick.parse().unwrap(), text)
    })
}

fn replay(inputs: &str) -> Replay {
    Harness::new::<Clock>().replay(&recording(inputs)).unwrap()
}

fn ages(replay: &mut Replay) -> Vec<(u64, i64)> {
    let sets = replay.events().unwrap().into_iter().filter(|event| event.kind == Kind::Set);
    sets.map(|event| (event.tick, event.value("value").unwrap().as_int().unwrap())).collect()
}

#[rstest]
#[case::before_the_step("0 show; 7 show; 299 show", &[(0, 0), (7, 7), (299, 299)])]
#[case::the_games_clock_goes_back(r#"2 save("a"); 9 load("a"); 10 show"#, &[(10, 3)])]
#[case::in_the_order_written(r#"2 save("a"); 9 show; 9 load("a"); 9 show"#, &[(9, 9), (9, 2)])]
#[case::slots_are_apart(r#"2 save("a"); 4 save("b"); 9 load("a"); 9 show; 9 load("b"); 9 show"#, &[(9, 2), (9, 4)])]
#[case::only_load_works_after_the_end(r#"2 save("a"); 4 stop; 5 show; 6 save("a"); 7 load("a"); 8 show"#, &[(8, 3)])]
fn inputs_apply(#[case] inputs: &str, #[case] expected: &[(u64, i64)]) {
    assert_eq!(ages(&mut replay(inputs)), expected);
}

#[test]
fn an_ended_game_traces_its_inputs_and_does_not_step() {
    let mut replay = replay("4 stop; 5 ring");
    let events: Vec<_> = replay.events().unwrap().iter().map(Event::to_string).collect();
    assert_eq!(events, ["input stop", "input ring"]);
    assert_eq!((replay.tick(), &replay.state()[0]), (300, &("age".to_owned(), 4.into())));
}

#[rstest]
#[case(Recording::new(), 5 * 60 * 60)]
#[case(Recording::new().input_text(20_000, "show"), 20_001)]
#[case(Recording::new().ticks(0), 0)]
fn a_run_lasts_five_minutes_unless_told_otherwise(
    #[case] recording: Recording,
    #[case] ticks: u64,
) {
    assert_eq!(Harness::new::<Clock>().replay(&recording).unwrap().ticks(), ticks);
}

#[rstest]
#[case(r#"say("a b")"#, r#"input say value="a b""#)]
#[case("MOVE(X: 1, y: -2)", "input move x=1 y=-2")]
#[case(r#"move(by: "Me", x: 1, y: 2)"#, "input move by=Me x=1 y=2")]
#[case(r#"many([4], {"k": 0.5})"#, "input many value[0][0]=4 value[1].k=0.5")]
fn an_inputs_fields_are_its_events_values(#[case] input: &str, #[case] expected: &str) {
    let mut replay = replay(&format!("0 {input}"));
    assert_eq!(replay.events().unwrap()[0].to_string(), expected);
    assert_eq!(replay.run.trace.assumed(), 1);
}

#[test]
fn a_panic_is_an_error_that_names_its_tick() {
    let error = replay("6 crash").events().unwrap_err();
    assert_eq!((error.is_panic(), error.tick()), (true, Some(6)));
    assert!(error.message().starts_with("the engine panicked: cracked (at src"), "{error}");
}

#[test]
fn an_engine_without_a_capability_says_which() {
    assert!(super::lacks("saves", "saves").to_string().contains("implement `Engine::saves`"));
    let error = replay(r#"1 save("one"); 2 load("onw")"#).events().unwrap_err();
    assert_eq!(
        error.to_string(),
        "tick 2: nothing has been saved in slot \"onw\"\n  help: did you mean `one`?"
    );
}

#[test]
fn a_checkpoint_holds_the_state_and_the_slots() {
    let mut replay = replay(r#"2 save("a"); 5 show; 6 load("a"); 7 show; 8 save("a")"#);
    replay.skip_to(5).unwrap();
    let checkpoint = replay.run.checkpoint().unwrap();
    let bytes = |run: &super::Run| {
        let mut bytes = vec![9];
        run.state_bytes(&mut bytes);
        bytes
    };
    assert_eq!(bytes(&checkpoint.resume()), [5, 0, 0, 0, 0, 0, 0]);
    assert_eq!(ages(&mut replay), [(5, 5), (7, 3)]);
    replay.restore(&checkpoint);
    assert_eq!(ages(&mut replay), [(5, 5), (7, 3)]);

    let (mut run, mut ticks) = (checkpoint.resume(), Vec::new());
    let inputs = Harness::new::<Clock>().script(&recording("6 show; 9 show")).unwrap().inputs;
    run.run_until(&inputs, 9, |frame| ticks.push(frame.tick)).unwrap();
    assert_eq!((ticks, run.tick()), (vec![6], 9));
}

#[test]
fn content_is_loaded_once_for_each_set_of_settings() {
    let harness = Harness::new::<Clock>();
    for (seed, setting) in [(0, 1), (1, 1), (2, 2), (3, 1)] {
        harness.events(&recording("").seed(seed).set("counted", setting)).unwrap();
    }
    assert_eq!(LOADS.load(Ordering::Relaxed), 2);
}

/// The chain of causes of each event of a tick, as subjects.
fn chains(inputs: &str, tick: u64) -> Vec<String> {
    let mut replay = replay(inputs);
    replay.run.trace.explain();
    replay.skip_to(tick + 1).unwrap();
    let link = |cause: &trace::Cause| {
        let (gap, note) = (
            if cause.after_gap { "… " } else { "" },
            cause.note.iter().map(|note| format!("({note}) ")),
        );
        format!("{gap}{}{}", note.collect::<String>(), cause.event())
    };
    let chain = |cause: &std::sync::Arc<trace::Cause>| {
        cause.chain().into_iter().map(link).collect::<Vec<_>>().join(" > ")
    };
    replay.run.trace.causes().iter().map(chain).collect()
}

#[test]
fn each_event_knows_its_cause() {
    let bell = "input ring > queue bell > fire bell";
    let expected = [
        "input ring",
        "input ring > queue bell",
        bell,
        &format!("{bell} > (heard) fire dog"),
        &format!("{bell} > effect sound"),
        "effect silence",
        &format!("{bell} > end bell"),
    ];
    assert_eq!(chains("1 show; 3 ring", 3), expected);
}

#[test]
fn a_long_chain_keeps_its_first_cause_and_its_latest() {
    let chain = chains("0 echo; 0 ring", 299).swap_remove(0);
    assert!(
        chain.starts_with("input ring > … ")
            && chain.ends_with("fire bell > queue bell > fire bell"),
        "{chain}"
    );
    assert!(chain.matches('>').count() < 100 && chain.matches('…').count() == 1, "{chain}");
}

#[rstest]
#[case("bell", 0, Some((2, "age 3")))]
#[case("bell", 101, Some((102, "age 103")))]
#[case("dog", 0, None)]
fn the_nearest_miss_is_kept(
    #[case] trigger: &str,
    #[case] around: u64,
    #[case] expected: Option<(u64, &str)>,
) {
    let mut replay = replay("");
    replay.run.trace.watch(Watch { triggers: [trigger.to_owned()].into_iter().collect(), around });
    replay.events().unwrap();
    let misses = replay.run.trace.take_misses();
    assert_eq!(misses.get("bell").map(|miss| (miss.tick, miss.reason.as_str())), expected);
}
