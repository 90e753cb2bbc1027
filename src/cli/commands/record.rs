//! `record`: makes a recording.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::convert::exists;
use crate::cli::draft::{self, Draft};
use crate::cli::options::RunOptions;
use crate::cli::{Exit, output};
use crate::input::Timed;
use crate::recording::play::{split_comment, split_input};
use crate::recording::{Form, TICKS_MAX, after_the_end, rec};
use crate::replay::Script;
use crate::report::style::{self, GOOD, paint};
use crate::text::counted;
use crate::{Error, Files, Harness, Location, Recording, Result, paths};

/// Make a recording by playing, or go on with one
///
/// In a terminal this opens the recorder, where ? lists the keys. Otherwise it reads lines such as
/// `100 save("a")` from standard input. Each input is written to a journal as it arrives, so
/// nothing is lost if this is killed.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tickproof record bridge.map -o recordings/timer.play
  tickproof record recordings/timer.play
  echo '0 timer_set(seconds: 30)' | tickproof record bridge.map -o recordings/timer.play")]
pub(crate) struct Record {
    /// The map, game or gametype, if the engine takes one; or a recording to go on with
    #[arg(value_name = "CONTENT|RECORDING")]
    source: Option<PathBuf>,

    /// The .play or .rec to write [default: the recording that is continued]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Replace the file if it exists
    #[arg(short, long)]
    force: bool,

    #[command(flatten)]
    run: RunOptions,
}

impl Record {
    pub(super) fn run(self, harness: &Harness) -> Result<Exit> {
        let continued = self.source.as_deref().filter(|source| Form::of(source).is_some());
        let (recording, output) = match continued {
            Some(file) => self.reopen(harness, file)?,
            None => self.begin(harness)?,
        };
        let script = harness.script(&recording)?;
        let length = script.replay()?.ticks();
        let recording = harness.moved(&recording, &output)?;
        #[cfg(feature = "tui")]
        if by_playing::is_possible() {
            let start = if continued.is_some() { length } else { 0 };
            let length = recording.ticks.unwrap_or(start);
            let draft = Draft::create(recording.ticks(length), &output)?;
            return by_playing::record(harness, script, draft, start);
        }
        let mut draft = Draft::create(recording, &output)?;
        // A continued recording grows to take its new inputs, unless a length was asked for.
        let script = Script { ticks: self.run.ticks, ..script };
        match read_inputs(&script, &mut draft, length) {
            Ok((ticks, assumed)) => finish(draft, ticks, Some(assumed)).map(|()| Exit::Clean),
            Err(error) => {
                draft.abandon(script.inputs.len());
                Err(error)
            }
        }
    }

    fn begin(&self, harness: &Harness) -> Result<(Recording, PathBuf)> {
        let output = self.output.clone().ok_or_else(|| {
            Error::new("a new recording needs a file").help("name one: -o recordings/NAME.play")
        })?;
        self.claim(&output, false)?;
        Ok((self.run.open_if_any(harness, self.source.as_deref())?, output))
    }

    /// Opens a recording to go on with. A journal that a kill left is first made the file that it
    /// was meant to become.
    fn reopen(&self, harness: &Harness, file: &Path) -> Result<(Recording, PathBuf)> {
        draft::refuse_live(file)?;
        let recording = open_even_if_cut_short(file)?;
        let intended = draft::output_of(file);
        if let Some(intended) = &intended {
            if draft::written(intended) > draft::written(file) && !self.force {
                return Err(Error::in_file(
                    intended,
                    "this file has changed since its journal was left",
                )
                .help("--force replaces it with the journal"));
            }
            // A crash is what a journal is kept for, but bad input must not replace a good file.
            let played = harness.replay(&recording).and_then(|mut run| run.skip_to(run.ticks()));
            if let Some(error) = played.err().filter(|error| !error.is_panic()) {
                return Err(error.help("`convert` turns the journal into a .play file to correct"));
            }
            draft::save(&recording, intended)?;
            draft::remove(file)?;
            output::remark(format_args!("recovered {} from its journal", style::path(intended)));
        }
        let file = intended.as_deref().unwrap_or(file);
        let output = self.output.as_deref().unwrap_or(file);
        let (inputs, recording) = (recording.inputs.len(), self.run.apply(harness, recording));
        let is_in_place = paths::resolved(output) == paths::resolved(file);
        if is_in_place && recording.inputs.len() < inputs && !self.force {
            return Err(Error::in_file(file, "--ticks would cut inputs off this recording")
                .help("write to another file with -o, or add --force"));
        }
        self.claim(output, is_in_place)?;
        Ok((recording, output.to_owned()))
    }

    fn claim(&self, output: &Path, is_continued: bool) -> Result<()> {
        Form::required(output)?;
        draft::refuse_unfinished(output)?;
        if output.exists() && !is_continued && !self.force { Err(exists(output)) } else { Ok(()) }
    }
}

fn open_even_if_cut_short(file: &Path) -> Result<Recording> {
    if Form::of(file) != Some(Form::Rec) {
        return Recording::open(file);
    }
    let recovered = rec::read(file, &Files::disk().read(file)?)?;
    match &recovered.damage {
        Some(damage) if damage.message() == rec::CUT_SHORT => Ok(recovered.recording),
        _ => recovered.whole(),
    }
}

fn finish(draft: Draft, ticks: u64, assumed: Option<u64>) -> Result<()> {
    let file = style::path(&draft.output);
    let mut facts =
        vec![counted(draft.finish(ticks)?.inputs.len(), "input"), counted(ticks, "tick")];
    facts.extend(assumed.map(|assumed| counted(assumed, "assumption")));
    output::line(format_args!("{} {file} ({})", paint(GOOD, "wrote"), facts.join(", ")))
}

#[cfg(feature = "tui")]
mod by_playing {
    use std::io::{self, IsTerminal};

    use super::super::verify;
    use super::finish;
    use crate::cli::draft::Draft;
    use crate::cli::recorder::{self, Ending};
    use crate::cli::{Exit, output};
    use crate::replay::Script;
    use crate::report::outcome;
    use crate::report::style::{self, BOLD, paint};
    use crate::suite::{self, Case};
    use crate::{Harness, Result};

    pub(super) fn is_possible() -> bool {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
    }

    /// The recording is saved however the recorder ends.
    pub(super) fn record(
        harness: &Harness,
        script: Script,
        mut draft: Draft,
        start: u64,
    ) -> Result<Exit> {
        let ending = recorder::play(script, &mut draft, start);
        let (ticks, case) = (draft.recording.ticks.unwrap_or(0), Case::new(&draft.output));
        if ticks == 0 {
            draft.abandon(0);
            return ending
                .and(output::line("no tick was played, so nothing is written"))
                .map(|()| Exit::Clean);
        }
        finish(draft, ticks, None)?;
        if ending? == Ending::Interrupted || !wants_golden(&case)? {
            return Ok(Exit::Clean);
        }
        let outcomes = [suite::bless(harness, &case)];
        if outcomes[0].status.is_ok() {
            output::line(outcome::heading(&outcomes[0]))?;
        }
        verify::print_failures(&outcomes, &[], false)?;
        output::line(outcome::summary(&outcomes, 0, "unchanged"))?;
        Ok(verify::exit(&outcomes))
    }

    fn wants_golden(case: &Case) -> Result<bool> {
        let verb = if case.golden.exists() { "replacing" } else { "writing" };
        output::text(paint(
            BOLD,
            format!("Bless it, {verb} {}? [y/N] ", style::path(&case.golden)),
        ))?;
        output::flush()?;
        let answer = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
        Ok(matches!(answer.trim().to_ascii_lowercase().as_str(), "y" | "yes"))
    }
}

/// Journals and plays each line as it comes. Gives the run's length and its number of assumptions.
fn read_inputs(script: &Script, draft: &mut Draft, least: u64) -> Result<(u64, u64)> {
    let source = Path::new("standard input");
    let mut run = script.start()?;
    let mut pending = script.inputs.to_vec();
    let mut played = 0;
    let mut play = |draft: &mut Draft, inputs: Vec<Timed>, until| {
        let first = played;
        played += inputs.len();
        let Err(error) = run.run_until(&inputs, until, |_| {}) else { return Ok(()) };
        let is_typed = error.location().is_some_and(|place| *place.file == *source);
        let refused = inputs.iter().position(|timed| timed.location.as_ref() == error.location());
        if let Some(index) = refused.filter(|_| is_typed && !error.is_panic()) {
            draft.take_back(first + index)?;
        }
        Err(error)
    };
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
            let (tick, text) = split_input(line, pending.last().map_or(0, |last| last.tick))?;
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
        if pending.last().is_none_or(|last| tick > last.tick) {
            play(draft, std::mem::take(&mut pending), tick)?;
        }
        pending.push(timed);
    }
    let ticks = least.max(pending.last().map_or(0, |timed| timed.tick + 1));
    play(draft, pending, ticks)?;
    Ok((ticks, run.trace.assumed()))
}
