//! `inspect`: lists the content's triggers, and how much of it is modelled.

use std::path::PathBuf;

use serde::Serialize;

use crate::analysis::names::Names;
use crate::cli::options::RunOptions;
use crate::cli::{Exit, output};
use crate::event::as_map;
use crate::replay::lacks;
use crate::report::style::{self, BOLD, DIM, Rows, paint};
use crate::text::Plain;
use crate::{Harness, Result, Trigger};

/// List the content's triggers, and say how much of it is modelled
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tickproof inspect mission.map
  tickproof inspect mission.map Reinforce      one trigger's conditions and actions
  tickproof inspect slayer.bin --source        all of them")]
pub(crate) struct Inspect {
    /// The content, or a recording of it; left out for an engine that takes none
    content: Option<PathBuf>,

    /// Show these triggers as readable source, by name or label
    #[arg(value_name = "TRIGGER")]
    triggers: Vec<String>,

    /// Show every trigger as readable source
    #[arg(long)]
    source: bool,

    /// Print the list as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    run: RunOptions,
}

#[derive(Serialize)]
struct Inspection<'a> {
    engine: &'a str,
    triggers: Vec<Listed>,
    #[serde(serialize_with = "as_map")]
    counts: Vec<(String, u64)>,
}

#[derive(Serialize)]
struct Listed {
    #[serde(flatten)]
    trigger: Trigger,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
}

impl Inspect {
    pub(super) fn run(self, harness: &Harness) -> Result<Exit> {
        let script = harness.script(&self.run.open_if_any(harness, self.content.as_deref())?)?;
        let run = script.start()?;
        let catalog = run.machine.catalog().ok_or_else(|| lacks("a trigger list", "catalog"))?;
        let names = Names::new([catalog]);
        let find = |name: &String| names.find(name)?.ok_or_else(|| names.unknown(name, []));
        let wanted = self.triggers.iter().map(find).collect::<Result<Vec<_>>>()?;
        let with_source = self.source || !wanted.is_empty();
        let triggers = (catalog.triggers().into_iter())
            .filter(|trigger| wanted.is_empty() || wanted.contains(&&*trigger.subject))
            .map(|trigger| Listed {
                source: with_source.then(|| catalog.listing(&trigger.subject)).flatten(),
                trigger,
            });
        let engine = &script.model.about().name;
        let inspection =
            Inspection { engine, triggers: triggers.collect(), counts: catalog.counts() };
        if self.json {
            output::json(&inspection)?;
        } else {
            output::text(listing(&inspection.triggers))?;
            if wanted.is_empty() {
                let mut rows = Rows::default();
                for (name, count) in &inspection.counts {
                    rows.push(Plain(&name.replace('_', " ")), count);
                }
                let title = match &self.content {
                    Some(content) => format!("{} ({engine})", paint(BOLD, style::path(content))),
                    None => paint(BOLD, Plain(engine)).to_string(),
                };
                output::text(format_args!("\n{title}\n{rows}"))?;
            }
        }
        Ok(Exit::Clean)
    }
}

fn listing(triggers: &[Listed]) -> String {
    const COLUMN_MAX: usize = 48;
    fn label(trigger: &Trigger) -> &str {
        if trigger.label == trigger.subject { "" } else { &trigger.label }
    }
    let width = |text: fn(&Trigger) -> &str| {
        let widths = triggers.iter().map(|listed| text(&listed.trigger).chars().count());
        widths.max().unwrap_or(0).min(COLUMN_MAX)
    };
    let (subjects, labels) = (width(|trigger| &trigger.subject), width(label));
    let mut text = String::new();
    for Listed { trigger, source } in triggers {
        let place = trigger.location.as_ref().map(ToString::to_string).unwrap_or_default();
        let (subject, label) = (paint(BOLD, Plain(&trigger.subject)), Plain(label(trigger)));
        text += &format!("{subject:subjects$}  {label:labels$}  {}\n", paint(DIM, place));
        for line in source.iter().flat_map(|source| source.lines()) {
            text += &format!("    {}\n", Plain(&line.replace('\t', "    ")));
        }
    }
    text
}
