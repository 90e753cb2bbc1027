//! `record`: makes a recording.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::convert::exists;
use crate::cli::options::RunOptions;
use crate::cli::{Exit, output};
use crate::input::Timed;
use crate::paths::unwritable;
use crate::recording::play::{split_comment, split_input};
use crate::recording::rec::Journal;
use crate::recording::{Form, Recorded, TICKS_MAX, after_the_end};
use crate::replay::Script;
use crate::report::style::{self, GOOD, command, paint};
use crate::text::counted;
use crate::{Error, Harness, Location, Recording, Result, paths};

/// Make a recording, from lines such as `100 save("a")` on standard input
///
/// Each input is written to a journal as it arrives, so nothing is lost if this is killed.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  echo '0 timer_set(seconds: 30)' | tickproof record bridge.map -o recordings/timer.play")]
pub(crate) struct Record {
    /// The map, game or gametype, if the engine takes one
    content: Option<PathBuf>,

    /// The .play or .rec to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Replace the file if it exists
    #[arg(short, long)]
    force: bool,

    #[command(flatten)]
    run: RunOptions,
}

/// A recording being made. Until it is finished, all of it is in a journal.
struct Draft {
    recording: Recording,
    journal: Journal,
    output: PathBuf,
}

impl Draft {
    fn create(recording: Recording, output: &Path) -> Result<Self> {
        // A new `.rec` is its own journal. Any other output is only touched once it is whole.
        let is_own = Form::of(output) == Some(Form::Rec) && !output.exists();
        let path = if is_own { output.to_owned() } else { output.with_added_extension("rec") };
        if path.exists() {
            let recover = command(["convert", &path.to_string_lossy(), &output.to_string_lossy()]);
            return Err(Error::in_file(
                &path,
                "this journal is in use, or was left by a recording that did not finish",
            )
            .help(format!("`{recover}` recovers it; then remove it")));
        }
        Ok(Self {
            journal: Journal::create(&path, &recording)?,
            recording,
            output: output.to_owned(),
        })
    }

    fn push(&mut self, timed: &Timed) -> Result<()> {
        self.journal.input(timed.tick, timed.input.text())?;
        self.recording.inputs.push(Recorded::new(timed.tick, timed.input.text().clone()));
        Ok(())
    }

    fn finish(self, ticks: u64) -> Result<Recording> {
        let (recording, journal) = (self.recording.ticks(ticks), self.journal.path().to_owned());
        if journal == self.output {
            self.journal.finish(ticks)?;
        } else {
            paths::write_file(&self.output, &recording.to_bytes(Form::required(&self.output)?)?)?;
            std::fs::remove_file(&journal).map_err(|error| unwritable(&journal, &error))?;
        }
        Ok(recording)
    }

    /// Leaves the journal if it holds anything, and says so.
    fn abandon(self) {
        let journal = self.journal.path();
        if self.recording.inputs.is_empty() {
            std::fs::remove_file(journal).ok();
        } else {
            let inputs = counted(self.recording.inputs.len(), "input");
            let recover = command(["convert", &journal.to_string_lossy(), "FILE.play"]);
            output::remark(format_args!(
                "{} keeps the {inputs} so far: `{recover}`",
                style::path(journal)
            ));
        }
    }
}

impl Record {
    pub(super) fn run(self, harness: &Harness) -> Result<Exit> {
        Form::required(&self.output)?;
        if self.output.exists() && !self.force {
            return Err(exists(&self.output));
        }
        let recording =
            self.run.apply(self.content.iter().fold(Recording::new(), Recording::content));
        let script = harness.script(&recording)?;
        let least = script.replay()?.ticks();
        let mut draft = Draft::create(harness.moved(&recording, &self.output)?, &self.output)?;
        let (ticks, assumed) = match read_inputs(&script, &mut draft, least) {
            Ok(played) => played,
            Err(error) => {
                draft.abandon();
                return Err(error);
            }
        };
        let recording = draft.finish(ticks)?;
        let facts = [
            counted(recording.inputs.len(), "input"),
            counted(ticks, "tick"),
            counted(assumed, "assumption"),
        ];
        output::line(format_args!(
            "{} {} ({})",
            paint(GOOD, "wrote"),
            style::path(&self.output),
            facts.join(", ")
        ))?;
        Ok(Exit::Clean)
    }
}

/// Journals and plays each line as it comes. Gives the run's length and its number of assumptions.
fn read_inputs(script: &Script, draft: &mut Draft, least: u64) -> Result<(u64, u64)> {
    let source = Path::new("standard input");
    let mut run = script.start()?;
    let mut pending = Vec::<Timed>::new();
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    let lines =
        BufReader::new(decoder.utf8_passthru(true).strip_bom(true).build(std::io::stdin())).lines();
    for (line, number) in lines.zip(1..) {
        let location = Location::line(source, number);
        let parse = || {
            let line = line.map_err(Error::new)?;
            let (line, _) = split_comment(&line);
            if line.is_empty() {
                return Ok(None);
            }
            let (tick, text) = split_input(line, run.tick())?;
            match script.ticks.unwrap_or(TICKS_MAX) {
                ticks if tick >= ticks => Err(after_the_end(tick, ticks)),
                _ => Ok(Some((tick, script.input(text)?))),
            }
        };
        let Some((tick, input)) = parse().map_err(|error| error.at(location.clone()))? else {
            continue;
        };
        let timed = Timed { tick, input, location: Some(location) };
        draft.push(&timed)?;
        if tick > run.tick() {
            run.run_until(&std::mem::take(&mut pending), tick, |_| {})?;
        }
        pending.push(timed);
    }
    let ticks = least.max(pending.last().map_or(0, |timed| timed.tick + 1));
    run.run_until(&pending, ticks, |_| {})?;
    Ok((ticks, run.trace.assumed()))
}
