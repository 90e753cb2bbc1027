//! Asks an engine everything that the commands do, on short runs.

use std::hash::{DefaultHasher, Hasher};

use super::tolerate;
use crate::analysis::expect::Expectations;
use crate::input::{Input, Timed};
use crate::replay::{Run, Script};
use crate::trace::Watch;
use crate::{Files, Harness, Recording, Result, Step};

const TICKS_MAX: u64 = 300;
const TURNS: usize = 10;
/// A game that has done this much work, about 10 ms of it, is played no further.
const WORK_MAX: u64 = 1_000_000;

/// Choices that depend on the bytes alone, so that a finding can be repeated.
pub(super) struct Choices(DefaultHasher);

impl Choices {
    pub fn new(bytes: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        Self(hasher)
    }

    fn next(&mut self) -> usize {
        self.0.write_u8(0);
        self.0.finish() as usize
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.next().checked_rem(items.len())?)
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.next().is_multiple_of(count)
    }
}

/// Reads the content's catalog, and plays it with the engine's own candidates and hints.
pub(super) fn explore(files: Files, recording: &Recording, mut choices: Choices) -> Result<()> {
    let script = Harness::builtin().with_files(files).script(recording)?;
    let mut run = script.start()?;
    let subjects = read_catalog(&run);
    if choices.one_in(4) {
        run.trace.explain();
        run.trace.watch(Watch { triggers: subjects.iter().cloned().collect(), around: 0 });
    }
    wait(&mut run, &[], 2)?;
    for _ in 0..TURNS {
        for step in plan(&script, &run, &subjects, &mut choices)? {
            let (inputs, ticks) = match step {
                Step::Input(input) => (vec![Timed::new(run.tick(), input)], 1),
                Step::Wait(ticks) => (Vec::new(), ticks.min(TICKS_MAX / 4)),
            };
            wait(&mut run, &inputs, ticks)?;
        }
        if let (Some(first), Some(second)) = (choices.pick(&subjects), choices.pick(&subjects))
            && choices.one_in(8)
            && let Some(reorder) = run.machine.reorder()
        {
            reorder.footprint(first);
            reorder.swap(first, second);
        }
    }
    look(&run);
    Ok(())
}

/// Plays the start of a recording, and judges its expectations there.
pub(super) fn replay(files: Files, recording: &Recording) -> Result<()> {
    let script = Harness::builtin().with_files(files).script(recording)?;
    let mut run = script.start()?;
    let mut expectations = Expectations::new(recording, &run)?;
    run.trace.explain();
    // Inputs are drawn together, so that the late ones are applied too.
    for timed in script.inputs.iter().take(200) {
        let ticks = timed.tick.saturating_sub(run.tick()).min(10);
        wait(&mut run, &[], ticks)?;
        let inputs = [Timed::new(run.tick(), timed.input.clone())];
        run.run_until(&inputs, run.tick() + 1, |frame| expectations.frame(frame))?;
    }
    wait(&mut run, &[], 30)?;
    look(&run);
    let _ = run.machine.explore().map(|explore| explore.candidates());
    expectations.finish(&run).map(drop)
}

fn read_catalog(run: &Run) -> Vec<String> {
    let Some(catalog) = run.machine.catalog() else { return Vec::new() };
    let subjects: Vec<_> = catalog.triggers().into_iter().map(|trigger| trigger.subject).collect();
    for subject in &subjects {
        catalog.listing(subject);
        catalog.label(subject);
    }
    let _ = (catalog.counts(), catalog.lint(), catalog.names());
    let _ = run.machine.explore().map(|explore| explore.variants());
    subjects
}

fn plan(
    script: &Script,
    run: &Run,
    subjects: &[String],
    choices: &mut Choices,
) -> Result<Vec<Step<Input>>> {
    let Some(explore) = run.machine.explore().filter(|_| !is_spent(run)) else {
        return Ok(Vec::new());
    };
    if choices.one_in(16) {
        let [save, load] = ["save(\"a\")", "load(\"a\")"].map(|text| script.input(text));
        return Ok(vec![Step::Input(save?), Step::Wait(2), Step::Input(load?)]);
    }
    if let Some(subject) = choices.pick(subjects).filter(|_| choices.one_in(16)) {
        return Ok(choices.pick(&explore.hints(subject)).cloned().unwrap_or_default());
    }
    let input = choices.pick(&explore.candidates()).cloned().map(Step::Input);
    Ok(input.into_iter().chain([Step::Wait(5)]).collect())
}

fn is_spent(run: &Run) -> bool {
    let work = run.machine.explore().and_then(|explore| explore.work());
    run.tick() >= TICKS_MAX || work.is_some_and(|work| work > WORK_MAX)
}

fn wait(run: &mut Run, mut inputs: &[Timed], ticks: u64) -> Result<()> {
    let until = run.tick() + ticks;
    while run.tick() < until && !is_spent(run) {
        run.advance(&mut inputs, run.tick() + 1)?;
    }
    Ok(())
}

fn look(run: &Run) {
    run.state();
    run.machine.rate().clock(run.tick());
    let _ = run.machine.view().map(|view| view.scene(40, 12));
    tolerate(run.checkpoint());
}
