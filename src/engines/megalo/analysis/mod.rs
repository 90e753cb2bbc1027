//! What can be said of a gametype without running it, and what to try when searching it.

mod explore;
mod footprint;
mod lint;
mod needs;
mod plans;
mod scene;
mod variants;

pub(super) use footprint::variable_name;
pub(super) use needs::Survey;

use super::program::words::{BUTTONS, TEAMS};
use super::program::{Arg, Does, Program, Scope, Type, actions::Deed};
use crate::{Catalog, Finding, Trigger};

impl Catalog for Program {
    fn triggers(&self) -> Vec<Trigger> {
        let describe = |trigger: &super::program::Trigger| Trigger {
            subject: trigger.subject.clone(),
            label: self.label(trigger),
            location: Some(trigger.location.clone()),
        };
        self.triggers.iter().map(describe).collect()
    }

    fn counts(&self) -> Vec<(String, u64)> {
        let variables = Scope::ALL
            .into_iter()
            .flat_map(|scope| Type::ALL.map(|ty| self.variables(scope, ty).len()));
        let unmodelled =
            self.actions.iter().filter(|action| action.kind == Does::World(Deed::MapScript));
        let counts = [
            ("triggers", self.counts.triggers),
            ("top_level_triggers", self.triggers.len()),
            ("conditions", self.counts.conditions),
            ("actions", self.counts.actions),
            ("unmodelled_actions", unmodelled.count()),
            ("variables", variables.sum()),
            ("options", self.options.user.len()),
            ("map_objects", self.filters.len()),
        ];
        counts.into_iter().map(|(name, count)| (name.to_owned(), count as u64)).collect()
    }

    fn listing(&self, trigger: &str) -> Option<String> {
        Some(self.listing(&self.triggers[self.trigger_named(trigger)?]))
    }

    fn lint(&self) -> Option<Vec<Finding>> {
        Some(lint::findings(self))
    }

    fn names(&self) -> Vec<String> {
        let made = self.actions.iter().filter(|action| action.kind == Does::World(Deed::Create));
        let made = made.filter_map(|action| {
            if let Arg::Word { name, .. } = &action.args[0] { Some(&**name) } else { None }
        });
        let own = self.labels().chain(made).chain(self.timer_names()).map(str::to_owned);
        let mut names: Vec<_> =
            own.chain(TEAMS.names().chain(BUTTONS.names()).map(str::to_owned)).collect();
        names.sort();
        names.dedup();
        names
    }
}
