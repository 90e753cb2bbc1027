//! What a mission holds, for `inspect`, `lint` and the labels in reports.

use std::path::Path;

use super::TiberianSun;
use super::load::{Sources, load};
use super::program::Variable;
use crate::{Catalog, Files, Finding, Result, Trigger};

impl Catalog for TiberianSun {
    fn triggers(&self) -> Vec<Trigger> {
        let triggers = self.program.triggers.iter().map(|trigger| Trigger {
            subject: trigger.id.clone(),
            label: trigger.name.clone(),
            location: Some(self.program.at(trigger.line)),
        });
        triggers.collect()
    }

    fn counts(&self) -> Vec<(String, u64)> {
        self.program.counts.iter().map(|&(name, count)| (name.into(), count as u64)).collect()
    }

    fn listing(&self, trigger: &str) -> Option<String> {
        let index = self.program.names.triggers.get(trigger)?;
        Some(self.program.listing(&self.program.triggers[index]))
    }

    fn label(&self, subject: &str) -> Option<String> {
        let program = &self.program;
        if let Some(id) = subject.strip_suffix(".enabled") {
            let trigger = &program.triggers[program.names.triggers.get(id)?];
            return Some(format!("{} enabled", trigger.name));
        }
        let variable = Variable::all().find(|variable| variable.subject() == subject)?;
        program.variable_names[variable.0].clone()
    }

    fn lint(&self) -> Option<Vec<Finding>> {
        Some(self.analysis().findings.clone())
    }

    fn names(&self) -> Vec<String> {
        let program = &self.program;

        let names = (program.houses.list.iter().map(|house| &house.name))
            .chain(
                program
                    .tags
                    .iter()
                    .filter(|tag| tag.is_placed())
                    .flat_map(|tag| [&tag.name, &tag.id]),
            )
            .chain(program.teams.iter().flat_map(|team| [&team.name, &team.id]))
            .chain(program.variable_names.iter().flatten())
            .chain(program.types.iter().map(|known| &known.name));
        names.cloned().collect()
    }
}

/// The order in which the game offers events to a mission's tags at its start, by tag id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lists {
    /// The general list.
    pub general: Vec<String>,
    /// Each house in play, in the order of their turns, with its list.
    pub houses: Vec<(String, Vec<String>)>,
}

impl Lists {
    /// Reads a map with the default settings.
    pub fn of(files: &Files, map: &Path) -> Result<Self> {
        let program = load(files, &Sources { map, rules: None, ai: Vec::new(), lobby: None })?;
        let layout = &program.layout;
        let ids = |slots: std::ops::Range<usize>| {
            layout.slots[slots]
                .iter()
                .map(|&tag| program.tags[layout.shared[tag]].id.clone())
                .collect()
        };
        let houses = program.houses.list.iter().enumerate();
        Ok(Self {
            general: ids(layout.general()),
            houses: houses
                .map(|(index, house)| (house.name.clone(), ids(layout.house(index))))
                .collect(),
        })
    }
}
