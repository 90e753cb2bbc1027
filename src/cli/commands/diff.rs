//! `diff`: compares two versions.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::analysis::explain::{self, Explained, Version};
use crate::cli::explore::{self, ExploreOptions};
use crate::cli::options::{RunOptions, report_file};
use crate::cli::side::Side;
use crate::cli::{Exit, output, progress};
use crate::report::changelog::{self, Compared, LeftOut};
use crate::report::difference;
use crate::report::html::{self, Shown};
use crate::report::style::{self, BAD, BOLD, Rows, paint};
use crate::suite::{Case, Suite};
use crate::{Error, Harness, Recording, Result, golden};

/// Compare two versions of the content, and say what behaves differently
///
/// A version is content (mission.map), content in git (HEAD~3:mission.map), a git revision of
/// whatever the recordings name (HEAD~3, or . for the work tree), settings (rules=original), a
/// recording, or a .trace file. With no recordings, content is run with no inputs.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tickproof diff old.map new.map
  tickproof diff old.map new.map --explore
  tickproof diff HEAD~3:mission.map mission.map recordings
  tickproof diff main . recordings --markdown
  tickproof diff difficulty=easy difficulty=hard mission.map
  tickproof diff --builds ./game-v1 ./game-v2 recordings
  tickproof diff old.trace new.trace")]
pub(crate) struct Diff {
    old: String,
    new: String,

    /// Recordings, or folders of them, to play under both versions
    #[arg(value_name = "RECORDING")]
    recordings: Vec<PathBuf>,

    /// Take OLD and NEW as the commands of two builds of your own engine
    #[arg(long)]
    builds: bool,

    /// Show every change, not just a screenful
    #[arg(long)]
    all: bool,

    /// Print the changes as JSON
    #[arg(long)]
    json: bool,

    /// Print the changes as Markdown, grouped by trigger, for a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,

    /// Also write a web page with the two versions side by side
    #[arg(long, value_name = "FILE", value_parser = report_file)]
    html: Option<PathBuf>,

    #[command(flatten)]
    run: RunOptions,

    #[command(flatten)]
    explore: ExploreOptions,
}

impl Diff {
    pub(super) fn run(self, harness: &Harness) -> Result<Exit> {
        let near = self.recordings.first().map_or(Path::new("."), PathBuf::as_path);
        let side = |text| match self.builds {
            true => Side::build(text, harness),
            false => Side::parse(text, near, harness),
        };
        let (old, new) = (side(&self.old)?, side(&self.new)?);
        let (runs, mut compared, left_out) = self.compare_all(&old, &new)?;
        let differs = |all: &[Compared]| all.iter().any(|run| !run.difference.changes.is_empty());
        let mut found = None;
        if self.explore.explore && !runs.is_empty() && !differs(&compared) {
            found = self.explore.tell_apart([&old, &new], &runs, &self.run)?;
            match &found {
                Some(run) => compared = vec![self.compare(&old, &new, run)?],
                None => output::remark("the search found no inputs that tell these versions apart"),
            }
        }
        if let Some(file) = &self.html {
            let runs = if found.is_some() { found.as_slice() } else { &runs };
            let shown = |(recording, run)| {
                Ok(Shown::compared(
                    run,
                    [&self.old, &self.new],
                    self.versions(&old, &new, recording)?,
                ))
            };
            html::write(file, runs.iter().zip(&compared).map(shown).collect::<Result<_>>()?)?;
        }
        self.print(&compared, found.as_ref(), &left_out)?;
        let is_idle = |run: &Recording| run.file.is_none() && !old.is_a_run() && !new.is_a_run();
        let was_idle = !runs.is_empty() && runs.iter().all(is_idle);
        if !differs(&compared) && !self.explore.explore && was_idle {
            output::remark("that was with no inputs: name recordings to play, or add --explore");
        }
        let errors = Error::distinct(left_out.into_iter().filter_map(|left_out| left_out.error));
        errors.map_or(Ok(Exit::found_if(differs(&compared))), Err)
    }

    fn versions(&self, old: &Side, new: &Side, run: &Recording) -> Result<[Version; 2]> {
        Ok([old.version(run, new, &self.run)?, new.version(run, old, &self.run)?])
    }

    fn compare(&self, old: &Side, new: &Side, run: &Recording) -> Result<Compared> {
        let versions = self.versions(old, new, run)?;
        let difference =
            explain::difference(&versions[0], &versions[1]).map_err(|error| run.locate(error))?;
        if difference.changes.is_empty() {
            versions.iter().try_for_each(refuse_damaged)?;
        }
        Ok(Compared { recording: run.file.clone(), difference })
    }

    /// The runs that both versions can play, how each came out, and the other runs. One that an
    /// edit has broken does not hide the changes in the rest.
    fn compare_all(
        &self,
        old: &Side,
        new: &Side,
    ) -> Result<(Vec<Recording>, Vec<Compared>, Vec<LeftOut>)> {
        let all = self.runs(old, new)?;
        let outcomes = progress::each("comparing", &all, |run| self.compare(old, new, run));
        let (mut runs, mut compared, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
        for (run, outcome) in all.into_iter().zip(outcomes) {
            let error = match outcome {
                Ok(outcome) => {
                    runs.push(run);
                    compared.push(outcome);
                    continue;
                }
                Err(error) => error,
            };
            let is_new = old.lacks_content_of(&run) && !new.lacks_content_of(&run);
            let reason = if is_new { "its content is new" } else { error.message() }.to_owned();
            let recording = run.file.clone().or(run.content_path()).unwrap_or_default();
            left_out.push(LeftOut { recording, reason, error: (!is_new).then_some(error) });
        }
        if runs.is_empty()
            && let Some(errors) =
                Error::distinct(left_out.iter().filter_map(|run| run.error.clone()))
        {
            return Err(errors);
        }
        Ok((runs, compared, left_out))
    }

    /// The recordings to play under both versions.
    fn runs(&self, old: &Side, new: &Side) -> Result<Vec<Recording>> {
        if old.is_a_run() || new.is_a_run() {
            return match self.recordings.first() {
                Some(path) if old.is_stored() != new.is_stored() && self.recordings.len() == 1 => {
                    Ok(vec![Recording::open(path)?])
                }
                Some(_) => Err(Error::new(
                    "a trace or a recording is one run, and takes no other recordings",
                )),
                None => Ok(vec![Recording::new()]),
            };
        }
        let contents: Vec<_> = old.content().into_iter().chain(new.content()).collect();
        if self.recordings.is_empty() && !contents.is_empty() {
            return Ok(vec![Recording::new()]);
        }
        let is_content = |path: &&PathBuf| contents.is_empty() && old.takes(path);
        let mut runs: Vec<_> = self
            .recordings
            .iter()
            .filter(is_content)
            .map(|path| Recording::new().content(path))
            .collect();
        let paths: Vec<_> =
            self.recordings.iter().filter(|path| !is_content(path)).cloned().collect();
        if !paths.is_empty() || runs.is_empty() {
            runs.extend(
                Suite::find(&paths)?.cases.iter().map(Case::open).collect::<Result<Vec<_>>>()?,
            );
        }
        // A folder may hold recordings of other content too, which these two are not versions of.
        let is_of_these = |run: &Recording| {
            run.content_path().is_some_and(|path| {
                contents
                    .iter()
                    .any(|content| crate::paths::resolved(content) == crate::paths::resolved(&path))
            })
        };
        if runs.iter().any(is_of_these) {
            let is_named = |run: &Recording| {
                paths.iter().any(|path| run.file.as_ref() == Some(&crate::paths::normalize(path)))
            };
            runs.retain(|run| is_of_these(run) || is_named(run));
        }
        Ok(runs)
    }

    fn print(
        &self,
        compared: &[Compared],
        found: Option<&Recording>,
        left_out: &[LeftOut],
    ) -> Result<()> {
        if self.json {
            return output::json(&json(compared, found, left_out));
        }
        if self.markdown {
            let text = changelog::markdown(compared, left_out, [&self.old, &self.new]);
            return output::bytes(text.as_bytes());
        }
        let mut differing = compared.iter().filter(|run| !run.difference.changes.is_empty());
        match (differing.next(), differing.next()) {
            (Some(only), None) => {
                let mut rows = Rows::default();
                difference::add_rows(
                    &mut rows,
                    &only.difference.changes,
                    only.difference.rejoin,
                    self.all,
                );
                let [old, new] =
                    [&self.old, &self.new].map(|version| style::path(Path::new(version)));
                let run =
                    only.recording.as_deref().map(|path| format!(" in {}", style::path(path)));
                let title = format!("{old} -> {new}{}", run.unwrap_or_default());
                output::text(format_args!(
                    "{} {}\n{rows}",
                    paint(BAD, "DIFF"),
                    paint(BOLD, title)
                ))?;
            }
            _ => output::text(changelog::terminal(compared, self.all))?,
        }
        found.iter().try_for_each(|found| output::text(explore::inputs(found)))?;
        output::text(changelog::left_out(left_out, self.all))?;
        output::line(changelog::summary(compared))
    }
}

/// An edited trace can show how it differs, but cannot be called the same.
fn refuse_damaged(version: &Version) -> Result<()> {
    match version {
        Version::Stored(path) if golden::sealed_digest(path)?.is_none() => {
            Err(Error::in_file(path, "this trace was edited or cut short: its checksum is wrong"))
        }
        _ => Ok(()),
    }
}

fn json<'a>(
    compared: &'a [Compared],
    found: Option<&Recording>,
    left_out: &'a [LeftOut],
) -> impl Serialize {
    #[derive(Serialize)]
    struct Found<'a> {
        #[serde(flatten)]
        explained: &'a Explained,
        recording: Option<String>,
    }
    #[derive(Serialize)]
    struct Changes<'a> {
        changes: Vec<Found<'a>>,
        runs: usize,
        left_out: &'a [LeftOut],
        /// The recording that `--explore` found, as the text of a `.play` file.
        #[serde(skip_serializing_if = "Option::is_none")]
        explored: Option<String>,
    }
    let mut changes: Vec<_> = (compared.iter())
        .flat_map(|run| {
            let recording = run.recording.as_ref().map(|path| path.display().to_string());
            run.difference
                .changes
                .iter()
                .map(move |explained| Found { explained, recording: recording.clone() })
        })
        .collect();
    changes.sort_by_key(|found| found.explained.change.tick);
    Changes { changes, runs: compared.len(), left_out, explored: found.map(Recording::to_string) }
}
