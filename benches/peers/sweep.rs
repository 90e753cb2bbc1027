//! The snapshot sweep of `check` beside ggrs's `SyncTestSession`, on one game.
//!
//! Both step the game three times for each tick of the run, which is asserted. ggrs checksums the
//! state with postcard and BLAKE3; the sweep compares the state's bytes and the events.

use std::cell::Cell;
use std::time::{Duration, Instant};

use ggrs::{Config, GgrsRequest, PredictRepeatLast, SessionBuilder};
use serde::Serialize;
use tickproof::{Engine, Harness, Pass, Recording, Result, Setup, Snapshot, State, Trace, Verdict};

thread_local! {
    static STEPS: Cell<u64> = const { Cell::new(0) };
}

#[derive(Clone, Serialize)]
struct Timer {
    left: u32,
    period: u32,
    count: u32,
}

/// Timers that score when they run out, and a button that winds one back.
#[derive(Clone, Serialize)]
struct Game<const TIMERS: usize> {
    random: u64,
    score: u64,
    timers: Vec<Timer>,
}

impl<const TIMERS: usize> Game<TIMERS> {
    fn new() -> Self {
        let timer = |index| Timer { left: 1 + index, period: 40 + 13 * index, count: 0 };
        Self { random: 1, score: 0, timers: (0..TIMERS as u32).map(timer).collect() }
    }

    fn press(&mut self, button: u8) {
        self.timers[usize::from(button) % TIMERS].left += 5;
    }

    fn advance(&mut self, mut scored: impl FnMut(u64)) {
        STEPS.set(STEPS.get() + 1);
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        for timer in &mut self.timers {
            timer.left -= 1;
            if timer.left == 0 {
                (timer.left, timer.count) = (timer.period, timer.count + 1);
                self.score += self.random >> 60;
                scored(self.score);
            }
        }
    }
}

impl<const TIMERS: usize> Engine for Game<TIMERS> {
    const NAME: &str = "timers";
    type Input = u8;

    fn start(_: &Setup) -> Result<Self> {
        Ok(Self::new())
    }

    fn apply(&mut self, button: &u8, _: &mut Trace) -> Result<()> {
        self.press(*button);
        Ok(())
    }

    fn step(&mut self, trace: &mut Trace) -> Result<()> {
        self.advance(|score| {
            trace.set("score", score);
        });
        Ok(())
    }

    fn snapshot(&self) -> Option<Snapshot<Self>> {
        Some(Snapshot::of(self))
    }

    fn state(&self, state: &mut State) {
        state.put_all(self);
    }
}

impl<const TIMERS: usize> Config for Game<TIMERS> {
    type Input = Option<u8>;
    type InputPredictor = PredictRepeatLast;
    type State = Self;
    type Address = ();
}

fn button(tick: u64) -> Option<u8> {
    tick.is_multiple_of(20).then_some((tick / 20) as u8)
}

fn with_ggrs<const TIMERS: usize>(ticks: u64) {
    let builder = SessionBuilder::<Game<TIMERS>>::new().with_num_players(1).unwrap();
    let mut session = builder.with_check_distance(2).start_synctest_session().unwrap();
    let (mut game, mut bytes) = (Game::<TIMERS>::new(), Vec::new());
    for tick in 0..ticks {
        session.add_local_input(0, button(tick)).unwrap();
        for request in session.advance_frame().unwrap() {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    bytes.clear();
                    bytes = postcard::to_extend(&game, bytes).unwrap();
                    let hash = *blake3::hash(&bytes).as_bytes().first_chunk().unwrap();
                    cell.save(frame, Some(game.clone()), Some(u128::from_le_bytes(hash)));
                }
                GgrsRequest::LoadGameState { cell, .. } => game = cell.load().unwrap(),
                GgrsRequest::AdvanceFrame { inputs } => {
                    inputs[0].0.into_iter().for_each(|button| game.press(button));
                    game.advance(|_| {});
                }
            }
        }
    }
}

/// Times one run, which must step three times a tick. ggrs skips its first few rollbacks.
fn time(ticks: u64, run: impl FnOnce()) -> Duration {
    STEPS.set(0);
    let start = Instant::now();
    run();
    let elapsed = start.elapsed();
    assert!((3 * ticks - 6..=3 * ticks).contains(&STEPS.get()), "{} steps", STEPS.get());
    elapsed
}

fn compare<const TIMERS: usize>(ticks: u64) {
    let harness = Harness::new::<Game<TIMERS>>();
    let presses = (0..ticks).filter_map(|tick| Some((tick, button(tick)?)));
    let recording = presses.fold(Recording::new().ticks(ticks), |recording, (tick, button)| {
        recording.input(tick, &button)
    });
    let sweep = || {
        let check = harness.check_only(&recording, &[Pass::Snapshots]).unwrap();
        assert_eq!(check.passes[0].verdict, Verdict::Same);
    };
    let (mut ours, mut theirs) = (Duration::MAX, Duration::MAX);
    for _ in 0..25 {
        ours = ours.min(time(ticks, sweep));
        theirs = theirs.min(time(ticks, || with_ggrs::<TIMERS>(ticks)));
    }
    let [ours, theirs] = [ours, theirs].map(|time| time.as_nanos() as f64 / ticks as f64);
    let bytes = 16 + TIMERS * size_of::<Timer>();
    println!(
        "| Snapshot sweep, {bytes} bytes of state | {ours:.0} ns a tick | ggrs {theirs:.0} ns | {:.1}x |",
        theirs / ours
    );
}

fn main() {
    compare::<2>(20_000);
    compare::<13>(20_000);
    compare::<340>(2_000);
}
