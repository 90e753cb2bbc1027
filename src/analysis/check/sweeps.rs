//! Sweeping snapshots and saves across a run.
//!
//! Each sweep plays a plain run beside a twin that is rebuilt from its own copies. What a copy
//! loses so stays lost, and shows in the events sooner or later even if the state does not list it.

use foldhash::HashSet;

use super::difference::{self, Difference};
use super::{Checked, Pass, Verdict};
use crate::replay::{Checkpoint, Run, Script, guarded};
use crate::text::counted;
use crate::{Replay, Result};

/// How many saves are spread over a run when every tick would cost too much: when each new game
/// must be started afresh, or once a loss is known and only the other lost fields are wanted.
const SAVES_SAMPLED: u64 = 256;

/// How many more are then made just after events, which set the state that is soonest gone again.
const SAVES_AFTER_EVENTS: u32 = 1024;

/// Compares two runs, with buffers that last from tick to tick.
#[derive(Default)]
struct Comparer {
    ours: Vec<u8>,
    theirs: Vec<u8>,
}

impl Comparer {
    fn events(plain: &Run, twin: &Run) -> Option<Difference> {
        let (ours, theirs) = (plain.trace.frame(), twin.trace.frame());
        if ours.bytes == theirs.bytes {
            return None;
        }
        difference::in_events(ours.tick, &difference::spelt(ours), &difference::spelt(theirs))
    }

    fn state(&mut self, tick: u64, plain: &Run, twin: &Run) -> Vec<Difference> {
        plain.state_bytes(&mut self.ours);
        twin.state_bytes(&mut self.theirs);
        if self.ours == self.theirs {
            return Vec::new();
        }
        difference::in_state(tick, &plain.state(), &twin.state())
    }

    /// Has the twin run the tick that the plain run just has, and compares all that it did.
    fn follow(&mut self, plain: &Run, twin: &mut Replay) -> Vec<Difference> {
        let tick = twin.tick();
        if let Err(error) = step(twin) {
            return vec![Difference::stopped(tick, &error)];
        }
        let mut differences = self.state(tick, plain, &twin.run);
        if let Some(event) = Self::events(plain, &twin.run) {
            differences.insert(0, event);
        }
        differences
    }
}

fn step(replay: &mut Replay) -> Result<()> {
    replay.next_frame_before(replay.tick() + 1).map(drop)
}

/// Runs `each` on every tick until it finds something. A panic in it names the tick.
pub(super) fn sweep(
    plain: &mut Replay,
    mut each: impl FnMut(&mut Replay) -> Result<Vec<Difference>>,
) -> Result<Vec<Difference>> {
    let mut tick = 0;
    let swept = guarded(|| {
        while tick < plain.ticks() {
            let differences = each(plain)?;
            if !differences.is_empty() {
                return Ok(differences);
            }
            tick += 1;
        }
        Ok(Vec::new())
    });
    let differences = swept.map_err(|error| error.on_tick(tick))?;
    plain.run.machine.fault()?;
    Ok(differences)
}

fn skipped(pass: Pass) -> Checked {
    Checked::new(pass, Verdict::Skipped, format!("skipped: the engine has no {}", pass.name()))
}

fn checkpoint_if_able(run: &Run) -> Result<Option<Checkpoint>> {
    let checkpoint = run.checkpoint().ok();
    run.machine.fault()?;
    Ok(checkpoint)
}

pub(super) fn snapshots(script: &Script) -> Result<Checked> {
    let (mut plain, mut twin) = (script.replay()?, script.replay()?);
    if checkpoint_if_able(&twin.run)?.is_none() {
        return Ok(skipped(Pass::Snapshots));
    }
    let mut comparer = Comparer::default();
    let differences = sweep(&mut plain, |plain| {
        step(plain)?;
        let checkpoint = twin.run.checkpoint()?;
        // Stepping first exposes a snapshot that shares state with the game that it was taken from.
        if let Err(error) = step(&mut twin) {
            return Ok(vec![Difference::stopped(checkpoint.tick, &error)]);
        }
        if let Some(event) = Comparer::events(&plain.run, &twin.run) {
            return Ok(vec![event]);
        }
        twin.restore(&checkpoint);
        Ok(comparer.follow(&plain.run, &mut twin))
    })?;
    let same = format!("the same when restored on each of {}", counted(plain.ticks(), "tick"));
    let differs = "differs after a restore; the snapshot leaves state out, or shares it";
    Ok(Checked::of(Pass::Snapshots, differences, &same, differs))
}

/// Loads saves into new games, as a player does who quits and comes back. Loading into the same
/// game would hide a field that the save leaves out.
struct Loader<'a> {
    script: &'a Script,
    new_game: Option<Checkpoint>,
    /// The ticks between saves when they are sampled.
    stride: u64,
}

impl Loader<'_> {
    fn new_game(&self) -> Result<Run> {
        self.new_game.as_ref().map_or_else(|| self.script.start(), |start| Ok(start.resume()))
    }

    /// A new game that has loaded a save of this one, if a save is due.
    fn reloaded(&self, run: &mut Run, sampling: bool) -> Result<Option<Run>> {
        let every_tick = self.new_game.is_some() && !sampling;
        if run.machine.ended() || !(every_tick || run.tick().is_multiple_of(self.stride)) {
            return Ok(None);
        }
        let mut loaded = self.new_game()?;
        run.save_into(&mut loaded)?;
        Ok(Some(loaded))
    }
}

pub(super) fn saves(script: &Script) -> Result<Checked> {
    let mut plain = script.replay()?;
    if plain.run.machine.saves().is_none() {
        return Ok(skipped(Pass::Saves));
    }
    let stride = plain.ticks().div_ceil(SAVES_SAMPLED).max(1);
    let loader = Loader { script, new_game: checkpoint_if_able(&plain.run)?, stride };
    let lost = lost_fields(&loader, &mut plain)?;
    let faults = lost.iter().filter(|lost| !lost.by_design).count();
    if !lost.is_empty() {
        let (verdict, summary) = match faults {
            0 => (Verdict::Forgets, format!("forgets {} by design", counted(lost.len(), "field"))),
            _ => (Verdict::Differs, format!("loading loses {}", counted(faults, "field"))),
        };
        return Ok(Checked { differences: lost, ..Checked::new(Pass::Saves, verdict, summary) });
    }
    let (mut twin, mut comparer) = (script.replay()?, Comparer::default());
    let differences = sweep(&mut script.replay()?, |plain| {
        if let Some(loaded) = loader.reloaded(&mut twin.run, false)? {
            twin.run = loaded;
        }
        step(plain)?;
        Ok(comparer.follow(&plain.run, &mut twin))
    })?;
    let same = match loader.new_game.is_some() || stride == 1 {
        true => "the same when saved and loaded on every tick".to_owned(),
        false => format!("the same when saved and loaded every {stride} ticks"),
    };
    let differs = "plays differently after a load; the save loses state that is not listed";
    Ok(Checked::of(Pass::Saves, differences, &same, differs))
}

/// Each listed field that a load does not bring back, with the first tick on which that was seen.
fn lost_fields(loader: &Loader<'_>, plain: &mut Replay) -> Result<Vec<Difference>> {
    let (mut lost, mut named) = (Vec::new(), HashSet::default());
    let mut comparer = Comparer::default();
    let mut note = |lost: &mut Vec<Difference>, tick, saved: &Run, loaded: &mut Run| {
        for mut difference in comparer.state(tick, saved, loaded) {
            let field = difference.field.clone().unwrap_or_default();
            difference.by_design = loaded.machine.saves().is_some_and(|it| it.forgets(&field));
            if named.insert(field) {
                lost.push(difference);
            }
        }
        loaded.machine.fault()
    };
    let (mut was_busy, mut after_events) = (false, 0);
    sweep(plain, |plain| {
        let tick = plain.tick();
        let is_extra = !lost.is_empty() && was_busy && after_events < SAVES_AFTER_EVENTS;
        after_events += u32::from(is_extra);
        if let Some(mut loaded) = loader.reloaded(&mut plain.run, !lost.is_empty() && !is_extra)? {
            note(&mut lost, tick, &plain.run, &mut loaded)?;
        }
        was_busy = plain.next_frame_before(tick + 1)?.is_some();
        Ok(Vec::new())
    })?;
    // Loading the start into the end exposes a load that adds to the game without clearing it.
    let (mut start, end) = (loader.new_game()?, plain.tick().saturating_sub(1));
    guarded(|| start.save_into(&mut plain.run)).map_err(|error| error.on_tick(end))?;
    note(&mut lost, end, &start, &mut plain.run)?;
    Ok(lost)
}
