//! `convert`: changes a recording's form, recovers one that was cut short, or imports a game's own.

use std::path::{Path, PathBuf};

use crate::cli::options::RunOptions;
use crate::cli::{Exit, output};
use crate::paths::{NewFile, folder_of, resolved};
use crate::recording::{Form, Recorded, rec};
use crate::replay::guarded;
use crate::report::style::{self, GOOD, WARN, paint};
use crate::text::counted;
use crate::{Error, Files, Harness, Recording, Result};

/// Convert between .play and .rec, recover a .rec that was cut short, or import an .ohrkey
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tickproof convert long.rec long.play
  tickproof convert opening.ohrkey recordings/opening.play --content game.rpg")]
pub(crate) struct Convert {
    /// The recording to read
    from: PathBuf,

    /// The .play or .rec to write
    #[arg(required_unless_present = "output", conflicts_with = "output")]
    to: Option<PathBuf>,

    /// The same as TO
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The content that it is a recording of [default for an import: the content of the same stem]
    #[arg(long)]
    content: Option<PathBuf>,

    /// Replace the file if it exists
    #[arg(short, long)]
    force: bool,

    #[command(flatten)]
    run: RunOptions,
}

impl Convert {
    pub(super) fn run(self, harness: &Harness) -> Result<Exit> {
        let to = self.to.as_ref().or(self.output.as_ref()).expect("clap requires one of them");
        let form = Form::required(to)?;
        if to.exists() && !self.force {
            return Err(exists(to));
        }
        let recording = match Form::of(&self.from) {
            Some(Form::Play) => Recording::open(&self.from)?,
            Some(Form::Rec) => recover(&self.from)?,
            None => self.import(harness)?,
        };
        let whole = recording.inputs.len();
        let recording = self.run.apply(harness, recording);
        if recording.inputs.len() < whole {
            let later = counted(whole - recording.inputs.len(), "later input");
            output::remark(format_args!("--ticks leaves out {later}"));
        }
        // A recording for an engine that this program lacks can change its form all the same.
        let mut recording =
            harness.moved(&recording, to).unwrap_or_else(|_| recording.moved(to, &[]));
        if let Some(content) = &self.content {
            recording.content = Recording::new().content(content).moved(to, &[]).content;
        }
        let mut file = NewFile::create(to)?;
        file.write(&recording.to_bytes(form)?)?;
        file.sync()?;
        if self.force { file.replace() } else { file.add() }?;
        let inputs = counted(recording.inputs.len(), "input");
        output::line(format_args!("{} {} ({inputs})", paint(GOOD, "wrote"), style::path(to)))?;
        Ok(Exit::Clean)
    }

    fn import(&self, harness: &Harness) -> Result<Recording> {
        Files::disk().open(&self.from)?;
        let content =
            self.content.clone().or_else(|| self.content_beside(harness)).ok_or_else(|| {
                Error::in_file(
                    &self.from,
                    "this is not a `.play` or a `.rec`, and its game is not known",
                )
                .help("to import a game's own recording, name the game with --content")
            })?;
        let mut recording = self.run.apply(harness, Recording::new().content(content));
        let script = harness.script(&recording)?;
        let imported = guarded(|| {
            script.model.import(&script.setup, &self.from).unwrap_or_else(|| {
                let engine = &script.model.about().name;
                Err(Error::in_file(
                    &self.from,
                    format!("the {engine} engine cannot import this kind of file"),
                ))
            })
        })?;
        let inputs = imported.inputs.into_iter();
        recording.inputs =
            inputs.map(|(tick, input)| Recorded::new(tick, input.text().clone())).collect();
        recording.settings.extend(imported.settings);
        Ok(recording.ticks(imported.ticks).seed(imported.seed))
    }

    fn content_beside(&self, harness: &Harness) -> Option<PathBuf> {
        let folder = folder_of(&self.from);
        let names = Files::disk().list(folder).ok()?;
        names.into_iter().map(|name| folder.join(name)).find(|path| {
            path.file_stem() == self.from.file_stem()
                && resolved(path) != resolved(&self.from)
                && Form::of(path).is_none()
                && harness.model(&Recording::new().content(path)).is_ok()
        })
    }
}

pub(crate) fn exists(file: &Path) -> Error {
    Error::in_file(file, "this file exists already").help("--force replaces it")
}

fn recover(file: &Path) -> Result<Recording> {
    let rec::Recovered { recording, damage } = rec::read(file, &Files::disk().read(file)?)?;
    if let Some(damage) = damage {
        let inputs = counted(recording.inputs.len(), "whole input");
        output::remark(format_args!(
            "{}: {damage}; recovered the {inputs} before that",
            paint(WARN, "warning")
        ));
    }
    Ok(recording)
}
