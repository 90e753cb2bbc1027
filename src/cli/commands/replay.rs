//! `replay`: prints a run's trace, or its state at a tick.

use std::ops::Range;
use std::path::PathBuf;

use crate::analysis::names::Names;
use crate::cli::options::{RunOptions, report_file};
use crate::cli::{Exit, output};
use crate::event::codec::Frame;
use crate::golden::{Header, Writer};
use crate::replay::{Script, lacks};
use crate::report::html::{self, Shown};
use crate::report::style::{DIM, Rows, paint};
use crate::report::trace::{Comments, colour};
use crate::text::{Plain, counted};
use crate::{Error, Harness, Kind, Result};

/// Print what happens in a run
///
/// The whole trace, saved to a .trace file, is something that `diff` can compare.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tickproof replay mission.map --ticks 900 --set difficulty=hard
  tickproof replay recordings/bridge/late-timer.play --trigger Lose --from 400 --to 500
  tickproof replay recordings/bridge/late-timer.play --state 450")]
pub(crate) struct Replay {
    /// A recording, or content to run with no inputs
    #[arg(value_name = "RECORDING|CONTENT")]
    path: PathBuf,

    /// Show only this trigger and what it does, or this variable; may be repeated
    #[arg(long = "trigger", value_name = "NAME")]
    triggers: Vec<String>,

    /// Show no tick before this one
    #[arg(long, value_name = "TICK")]
    from: Option<u64>,

    /// Show no tick after this one
    #[arg(long, value_name = "TICK")]
    to: Option<u64>,

    /// Print the game's state at the end of this tick instead
    #[arg(long, value_name = "TICK", conflicts_with_all = ["triggers", "from", "to"])]
    state: Option<u64>,

    /// Print a line of JSON for each event
    #[arg(long)]
    json: bool,

    /// Write a web page with a timeline instead
    #[arg(long, value_name = "FILE", conflicts_with_all = ["triggers", "state", "json"], value_parser = report_file)]
    html: Option<PathBuf>,

    #[command(flatten)]
    run: RunOptions,
}

/// The part of a trace that was asked for.
struct Filter {
    ticks: Range<u64>,
    /// Each subject, and whether it is known to exist.
    subjects: Vec<(String, bool)>,
}

impl Filter {
    /// Shows `each` what is wanted of each tick, for as long as someone is reading.
    fn play(
        &mut self,
        replay: &mut crate::Replay,
        mut each: impl FnMut(Frame<'_>) -> Result<()>,
    ) -> Result<()> {
        if !self.subjects.is_empty() {
            replay.run.trace.explain();
        }
        let mut kept = Vec::new();
        loop {
            // The tick that fails is shown as far as it got.
            let outcome = replay.next_frame_before(self.ticks.end).map(|frame| frame.is_some());
            if matches!(outcome, Ok(false)) || output::is_closed() {
                return Ok(());
            }
            let mut frame = replay.run.trace.frame();
            if !self.subjects.is_empty() {
                kept.clear();
                for cause in replay.run.trace.causes() {
                    let event = cause.event_ref();
                    let doer = cause.parent.as_deref().map(|parent| parent.event_ref());
                    let doer =
                        doer.filter(|doer| doer.kind == Kind::Fire && event.kind != Kind::Fire);
                    let is_wanted = |name: &[u8]| {
                        event.subject == name || doer.is_some_and(|doer| doer.subject == name)
                    };
                    if let Some((_, exists)) =
                        self.subjects.iter_mut().find(|(name, _)| is_wanted(name.as_bytes()))
                    {
                        *exists = true;
                        kept.extend_from_slice(event.bytes);
                    }
                }
                frame.bytes = &kept;
            }
            if self.ticks.contains(&frame.tick) && !frame.bytes.is_empty() {
                each(frame)?;
            }
            outcome?;
        }
    }
}

impl Replay {
    pub(super) fn run(self, harness: &Harness) -> Result<Exit> {
        let script = harness.script(&self.run.open(harness, &self.path)?)?;
        if let Some(tick) = self.state {
            return self.print_state(&script, tick);
        }
        let (start, mut replay) = (script.start()?, script.replay()?);
        let names = Names::new(start.machine.catalog());
        let subject = |name: &String| {
            let found = names.find(name)?;
            Ok((found.unwrap_or(name).to_owned(), found.is_some()))
        };
        let mut filter = Filter {
            ticks: self.from.unwrap_or(0)..self.to.map_or(u64::MAX, |to| to.saturating_add(1)),
            subjects: self.triggers.iter().map(subject).collect::<Result<_>>()?,
        };
        if let Some(file) = &self.html {
            let error = html::write(file, vec![Shown::replayed(&self.path, script, filter.ticks)])?;
            return error.map_or(Ok(Exit::Clean), Err);
        }
        if self.json {
            print_json(&mut filter, &mut replay)?;
        } else {
            let comments = Comments { names: &names, rate: start.machine.rate() };
            let has_colour = output::has_colour();
            let print = |text: &[u8]| match has_colour {
                true => output::text(colour(&String::from_utf8_lossy(text))),
                false => output::bytes(text),
            };
            let mut writer = Writer::new(&Header::new(script.model.about(), replay.ticks()), print)
                .annotated(&comments);
            let played = filter.play(&mut replay, |frame| writer.frame(frame));
            match played.is_ok() && filter.ticks == (0..u64::MAX) && filter.subjects.is_empty() {
                true => writer.finish().map(drop)?,
                false => writer.abandon().and(played)?,
            }
            if !output::is_closed() {
                let facts = [
                    counted(replay.tick(), "tick"),
                    counted(replay.run.trace.assumed(), "assumption"),
                ];
                output::remark(paint(DIM, facts.join(", ")));
            }
        }
        let state = replay.state();
        let is_unknown = |(name, exists): &&(String, bool)| {
            !exists && !state.iter().any(|(known, _)| known == name)
        };
        match filter.subjects.iter().find(is_unknown).filter(|_| !output::is_closed()) {
            Some((name, _)) => {
                Err(names.unknown(name, state.iter().map(|(name, _)| name.as_str())))
            }
            None => Ok(Exit::Clean),
        }
    }

    fn print_state(&self, script: &Script, tick: u64) -> Result<Exit> {
        let mut replay = script.replay()?;
        if tick >= replay.ticks() {
            return Err(Error::new(format!(
                "tick {tick} is past the end of the run, which has {}",
                replay.ticks()
            )));
        }
        replay.skip_to(tick + 1)?;
        let state = replay.state();
        replay.run.machine.fault()?;
        if state.is_empty() {
            return Err(lacks("named state", "state"));
        }
        if self.json {
            #[derive(serde::Serialize)]
            struct Listed {
                tick: u64,
                #[serde(serialize_with = "crate::event::as_map")]
                state: Vec<(String, crate::Value<'static>)>,
            }
            output::json(&Listed { tick, state })?;
        } else {
            let names = Names::new(replay.catalog());
            let mut rows = Rows::default();
            for (name, value) in &state {
                let label = names
                    .label(name)
                    .map(|label| format!("  {}", paint(DIM, format!("\"{}\"", Plain(&label)))));
                rows.push(Plain(name), format_args!("{value}{}", label.unwrap_or_default()));
            }
            output::text(rows)?;
        }
        Ok(Exit::Clean)
    }
}

fn print_json(filter: &mut Filter, replay: &mut crate::Replay) -> Result<()> {
    let mut lines = Vec::new();
    let played = filter.play(replay, |frame| {
        for event in frame.to_events() {
            serde_json::to_writer(&mut lines, &event).map_err(Error::new)?;
            lines.push(b'\n');
        }
        if lines.len() >= 64 << 10 {
            output::json_text(&String::from_utf8_lossy(&lines))?;
            lines.clear();
        }
        Ok(())
    });
    output::json_text(&String::from_utf8_lossy(&lines)).and(played)
}
