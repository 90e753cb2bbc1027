//! A game's triggers, and figures about it.

use std::collections::{BTreeMap, BTreeSet};

use crate::engines::ohrrpgce::commands::{self, Class};
use crate::engines::ohrrpgce::game::Game;
use crate::engines::ohrrpgce::game::bytes::text;
use crate::engines::ohrrpgce::game::fields::Field;
use crate::engines::ohrrpgce::key_names;
use crate::engines::ohrrpgce::script::uses::Use;
use crate::{Catalog, Location, Trigger};

impl Game {
    pub(super) fn locate(&self, field: &Field) -> Location {
        Location::part(self.path.clone(), self.place(field))
    }

    fn place(&self, field: &Field) -> String {
        format!("{} of {}", field.kind.name(), self.describe(field.owner))
    }

    /// Each script that something triggers, with where that is.
    fn hooks(&self) -> impl Iterator<Item = (&str, String)> {
        let scripts = &self.scripts;
        let fields = self.fields.iter().filter_map(|field| {
            Some((scripts.name(scripts.script_of(field.trigger)?), self.place(field)))
        });
        fields.chain(self.timer_scripts().map(|(script, setter)| {
            (scripts.name(script), format!("a timer set by {}", scripts.name(setter)))
        }))
    }
}

impl Catalog for Game {
    fn triggers(&self) -> Vec<Trigger> {
        let mut seen = BTreeSet::new();
        let first_hooks = self.hooks().filter(|(name, _)| seen.insert(*name));
        first_hooks
            .map(|(name, place)| Trigger {
                location: Some(Location::part(self.path.clone(), place)),
                ..Trigger::named(name)
            })
            .collect()
    }

    fn counts(&self) -> Vec<(String, u64)> {
        let uses = self.scripts.all.iter().flat_map(|script| &script.uses);
        let sites: Vec<u16> = uses
            .filter_map(|used| if let Use::Command(id, _) = *used { Some(id) } else { None })
            .collect();
        let of_class = |class| sites.iter().filter(|&&id| commands::class(id) == class).count();
        let percent = |class| (of_class(class) * 100 + sites.len() / 2) / sites.len().max(1);
        let counts = [
            ("scripts", self.scripts.all.len()),
            ("maps", self.maps.len()),
            ("text_boxes", self.boxes.len()),
            ("trigger_fields", self.fields.len()),
            ("distinct_builtins", sites.iter().collect::<BTreeSet<_>>().len()),
            ("builtin_call_sites", sites.len()),
            ("call_sites_modelled", of_class(Class::Logic)),
            ("call_sites_presentation", of_class(Class::Presentation)),
            ("call_sites_assumed", of_class(Class::Assumed)),
            ("percent_modelled", percent(Class::Logic)),
            ("percent_presentation", percent(Class::Presentation)),
            ("percent_assumed", percent(Class::Assumed)),
        ];
        let mut kinds = BTreeMap::new();
        self.fields.iter().for_each(|field| *kinds.entry(field.kind.name()).or_insert(0) += 1);
        let kinds = kinds.into_iter().map(|(kind, count)| (format!("{kind}_fields"), count));
        counts
            .into_iter()
            .map(|(name, count)| (name.to_owned(), count as u64))
            .chain(kinds)
            .collect()
    }

    fn listing(&self, trigger: &str) -> Option<String> {
        let script = self.scripts.get(self.scripts.named(trigger)?);
        let places: BTreeSet<String> =
            self.hooks().filter(|(name, _)| *name == script.name).map(|(_, place)| place).collect();
        let called: BTreeSet<&str> = script
            .uses
            .iter()
            .filter_map(|used| {
                if let Use::Call(callee, _) = *used {
                    Some(self.scripts.name(callee))
                } else {
                    None
                }
            })
            .collect();
        let calls =
            (!called.is_empty()).then(|| format!("calls {}", Vec::from_iter(called).join(", ")));
        Some(
            places
                .iter()
                .map(|place| format!("triggered by {place}"))
                .chain(calls)
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }

    fn label(&self, subject: &str) -> Option<String> {
        let number =
            |prefix: &str| subject.strip_prefix(prefix)?.strip_suffix(']')?.parse::<usize>().ok();
        let tag = || self.tag_names.get(number("tag[")?).cloned();
        let item = || Some(text(&self.items.get(number("item[")?)?.name).into());
        tag().or_else(item).filter(|name| !name.is_empty())
    }

    fn lint(&self) -> Option<Vec<crate::Finding>> {
        Some(super::lint::findings(self))
    }

    fn names(&self) -> Vec<String> {
        let keys = key_names::all().map(|(name, _)| name.to_owned());
        keys.chain(self.scripts.all.iter().map(|script| script.name.clone()))
            .chain(self.questions().keys().cloned())
            .collect()
    }
}
