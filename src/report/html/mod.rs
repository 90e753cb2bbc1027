//! Runs as one web page that needs nothing else: its style, script and data are all inside it.

mod source;
mod tracks;

use std::ops::Range;
use std::path::Path;

use serde::Serialize;

use self::source::Source;
use self::tracks::Tracks;
use super::changelog::Compared;
use super::style::{Rows, uncoloured};
use super::{difference, outcome};
use crate::analysis::explain::{Explained, Version};
use crate::diff::Class;
use crate::paths::NewFile;
use crate::replay::Script;
use crate::suite::{Outcome, Status};
use crate::{Error, Location, Result};

/// The rows of one run. Browsers cannot scroll a list that is three times as long.
const RUN_ROWS_MAX: usize = 250_000;
/// The rows that all the runs which differ share, and that all the others share.
const DIFFERING_ROWS_MAX: usize = 1_000_000;
const OTHER_ROWS_MAX: usize = 250_000;
const RUN_ROWS_MIN: usize = 200;
const CHANGES_MAX: usize = 500;

const PAGE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
const SCRIPT: &str = concat!(
    include_str!("page/model.js"),
    include_str!("page/dom.js"),
    include_str!("page/timeline.js"),
    include_str!("page/events.js"),
    include_str!("page/main.js"),
);

/// A run, or two versions of one, as the page shows it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Shown<'a> {
    name: String,
    status: &'static str,
    /// `None` if nothing was checked.
    is_good: Option<bool>,
    #[serde(skip)]
    contents: Contents<'a>,
}

#[derive(Default)]
struct Contents<'a> {
    /// Each with its title: one, the old and the new, or none if the run could not be started.
    versions: Vec<(String, Version)>,
    /// `None` is all of them.
    ticks: Option<Range<u64>>,
    changes: &'a [Explained],
    remarks: Vec<String>,
    errors: Vec<String>,
}

impl<'a> Shown<'a> {
    pub fn replayed(name: &Path, script: Script, ticks: Range<u64>) -> Self {
        let versions = vec![("Event".to_owned(), Version::Live(script))];
        let contents = Contents { versions, ticks: Some(ticks), ..Contents::default() };
        Self { name: name.display().to_string(), status: "replay", is_good: None, contents }
    }

    pub fn compared(run: &'a Compared, titles: [&str; 2], versions: [Version; 2]) -> Self {
        let name = run
            .recording
            .as_ref()
            .map_or_else(|| titles.join(" → "), |file| file.display().to_string());
        let changes = &run.difference.changes;
        let contents = Contents {
            versions: titles.map(str::to_owned).into_iter().zip(versions).collect(),
            changes,
            remarks: difference::ending(run.difference.rejoin).into_iter().collect(),
            ..Contents::default()
        };
        let status = if changes.is_empty() { "same" } else { "differs" };
        Self { name, status, is_good: Some(changes.is_empty()), contents }
    }

    /// `script` is the recording's, if it can be read.
    pub fn verified(outcome: &'a Outcome, script: Option<Script>) -> Self {
        let (mut faults, mut findings) = (Rows::default(), Rows::default());
        outcome::add_faults(&mut faults, outcome, true);
        outcome::add_findings(&mut findings, outcome, true);
        let errors = faults.0.iter().map(|(_, text)| uncoloured(text));
        let errors = errors
            .chain(findings.0.iter().map(|(key, text)| uncoloured(&format!("{key}: {text}"))));
        let golden =
            (outcome.golden.display().to_string(), Version::Stored(outcome.golden.clone()));
        let versions = match script.map(Version::Live) {
            None => Vec::new(),
            Some(now) if outcome.changes.is_empty() => vec![("Event".to_owned(), now)],
            Some(now) => vec![golden, ("the run as it is now".to_owned(), now)],
        };
        let contents = Contents {
            versions,
            ticks: None,
            changes: &outcome.changes,
            remarks: difference::ending(outcome.rejoin).into_iter().collect(),
            errors: errors.collect(),
        };
        let status = match outcome.status {
            Status::Pass | Status::Created | Status::Updated => "passed",
            Status::Fail | Status::Missing | Status::Damaged => "failed",
            Status::Error => "error",
        };
        let name = outcome.recording.display().to_string();
        Self { name, status, is_good: Some(outcome.status.is_ok()), contents }
    }

    pub fn orphan(golden: &Path) -> Self {
        let contents =
            Contents { errors: vec![outcome::ORPHANED.to_owned()], ..Contents::default() };
        Self {
            name: golden.display().to_string(),
            status: "failed",
            is_good: Some(false),
            contents,
        }
    }

    fn is_bad(&self) -> bool {
        self.is_good == Some(false)
    }
}

/// Writes the page, with the runs that need a look first. Gives the error that ended the first
/// run to end early; the page has it too.
pub(crate) fn write(file: &Path, mut runs: Vec<Shown<'_>>) -> Result<Option<Error>> {
    runs.sort_by_key(|run| !run.is_bad());
    let bad = runs.iter().filter(|run| run.is_bad()).count();
    let page = PAGE.replace("<!-- style -->", STYLE).replace("<!-- script -->", SCRIPT);
    let (head, tail) = page.split_once("<!-- data -->").expect("the page has a place for data");
    let mut out = NewFile::create(file)?;
    out.write(head.as_bytes())?;
    out.write(data_element("headings", &runs)?.as_bytes())?;
    let mut first_error = None;
    for (index, run) in runs.iter().enumerate() {
        let share = if run.is_bad() {
            DIFFERING_ROWS_MAX / bad
        } else {
            OTHER_ROWS_MAX / (runs.len() - bad)
        };
        let (data, error) = run.contents.data(share.clamp(RUN_ROWS_MIN, RUN_ROWS_MAX));
        out.write(data_element(&format!("run-{index}"), &data)?.as_bytes())?;
        first_error = first_error.or(error);
    }
    out.write(tail.as_bytes())?;
    out.replace().map(|()| first_error)
}

/// With no `<` left in it, no text can end the element or open a comment.
fn data_element(id: &str, data: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string(data).map_err(Error::new)?.replace('<', "\\u003c");
    Ok(format!("<script type=\"application/json\" id=\"{id}\">{json}</script>\n"))
}

#[derive(Serialize)]
struct Data<'a> {
    changes: Vec<Listed<'a>>,
    remarks: Vec<String>,
    errors: Vec<String>,
    tracks: Option<Tracks>,
}

#[derive(Serialize)]
struct Listed<'a> {
    tick: u64,
    class: Class,
    what: &'a str,
    why: Vec<String>,
    location: Option<&'a Location>,
    subject: Option<&'a str>,
}

impl<'a> Listed<'a> {
    fn new(explained: &'a Explained) -> Self {
        let missed = explained.miss.as_ref().map(|miss| format!("missed: {}", miss.reason));
        let because =
            difference::short_chain(&explained.because).map(|chain| format!("because {chain}"));
        Self {
            tick: explained.change.tick,
            class: explained.change.class,
            what: &explained.message,
            why: missed.into_iter().chain(because).collect(),
            location: explained.location.as_ref(),
            subject: explained.change.event().map(|event| event.subject.as_str()),
        }
    }
}

impl<'a> Contents<'a> {
    fn data(&self, rows_max: usize) -> (Data<'a>, Option<Error>) {
        let (listed, rest) = self.changes.split_at(self.changes.len().min(CHANGES_MAX));
        let more = (!rest.is_empty()).then(|| format!("and then {}", difference::census(rest)));
        let mut data = Data {
            changes: listed.iter().map(Listed::new).collect(),
            remarks: more.into_iter().chain(self.remarks.iter().cloned()).collect(),
            errors: self.errors.clone(),
            tracks: None,
        };
        let error = self.add_tracks(&mut data, rows_max).err();
        if data.errors.is_empty() {
            data.errors.extend(error.as_ref().map(Error::to_string));
        }
        (data, error)
    }

    /// A run that stops with an error keeps its events up to there.
    fn add_tracks(&self, data: &mut Data<'_>, rows_max: usize) -> Result<()> {
        let Some((_, newest)) = self.versions.last() else { return Ok(()) };
        let open = |(title, version): &(String, Version)| Source::open(title, version);
        let mut sources = self.versions.iter().map(open).collect::<Result<Vec<_>>>()?;
        let length = sources.iter().map(|source| source.frames().ticks()).max().unwrap_or(0);
        let wanted = self.ticks.clone().unwrap_or(0..length);
        let wanted = wanted.start.min(wanted.end).min(length)..wanted.end.min(length);
        let start = match self.changes.first() {
            Some(first) => source::start_for(newest, first.change.tick, rows_max)?,
            None => wanted.start,
        };
        let mut tracks = Tracks::read(&mut sources, start..wanted.end, rows_max);
        if (tracks.from..tracks.to) != wanted {
            data.remarks.push(format!(
                "this run is too long to show whole, so the page has ticks {} to {} of {length}; \
                 `replay --from --to --html` shows any others",
                tracks.from,
                tracks.to.saturating_sub(1),
            ));
        }
        // An engine that has failed is not asked anything more.
        let started =
            self.versions.iter().rev().filter_map(|(_, version)| version.start().transpose());
        let started = started.collect::<Result<Vec<_>>>()?;
        tracks.name(&started.iter().filter_map(|run| run.machine.catalog()).collect::<Vec<_>>());
        tracks.rate = started.first().map(|run| run.machine.rate().ratio());
        data.tracks = Some(tracks);
        sources.into_iter().find_map(|source| source.error).map_or(Ok(()), Err)
    }
}
