//! Which tags exist at the start, and the lists that they join.

use std::sync::Arc;

use super::super::events::{GENERAL, HOUSE, MARKS, Test, ZONE};
use super::super::program::Variable;
use super::Loader;

impl Loader<'_> {
    /// The tag types mentioned so far, each once.
    pub(super) fn tags_in_order(&self) -> impl Iterator<Item = usize> {
        let mut seen = foldhash::HashSet::default();
        self.mentioned.iter().copied().filter(move |&tag| seen.insert(tag))
    }

    /// Gives a tag type its shared instance, unless it has one.
    pub(super) fn share(&mut self, tag: usize) -> usize {
        let shared = &mut self.program.layout.shared;
        *self.program.tags[tag].shared.get_or_insert_with(|| {
            shared.push(tag);
            shared.len() - 1
        })
    }

    pub(super) fn layout(&mut self) {
        self.mentioned.extend(0..self.program.tags.len());
        let mut lists = vec![Vec::new(); 1 + self.program.houses.list.len()];
        for tag in self.tags_in_order().collect::<Vec<_>>() {
            let events = || self.program.chain(tag).flat_map(|trigger| &trigger.events);
            let joins = |flag| events().any(|event| event.has(flag));
            let (zone, general, house) = (joins(ZONE), joins(GENERAL), joins(HOUSE));
            let fleeting = events().filter(|event| event.is_momentary() || event.has(MARKS));
            let fleeting: Vec<_> = fleeting.map(|event| event.id).collect();
            let owner = self.program.chain(tag).next().and_then(|head| head.owner);
            if !(zone || general || house) {
                continue;
            }
            let instance = self.share(tag);
            self.program.layout.zone.extend(zone.then_some(instance));
            for event in fleeting {
                self.program.layout.listeners.entry(event).or_default().push(instance);
            }
            lists[0].extend(general.then_some(instance));
            if let Some(owner) = owner.filter(|_| house) {
                lists[1 + owner].push(instance);
            }
        }
        let (layout, mut slots) = (&mut self.program.layout, Vec::new());
        for (list, instances) in lists.into_iter().enumerate() {
            for instance in instances {
                self.program.tags[layout.shared[instance]].slots[list.min(1)] = Some(slots.len());
                slots.push(instance);
            }
            layout.list_ends.push(slots.len());
        }
        layout.slots = Arc::new(slots);
        self.index_triggers();
    }

    fn index_triggers(&mut self) {
        let program = &mut self.program;
        let mut restarts = vec![Vec::new(); Variable::COUNT];
        for (index, trigger) in program.triggers.iter().enumerate() {
            let variables = trigger.events.iter().filter_map(|event| event.variable());
            let has_countdown = trigger.has_countdown();
            for (variable, _) in variables.filter(|_| has_countdown) {
                if restarts[variable.0].last() != Some(&index) {
                    restarts[variable.0].push(index);
                }
            }
            let tests_light = |test| matches!(test, Test::LightAtMost | Test::LightAtLeast);
            if trigger.events.iter().any(|event| tests_light(event.test)) {
                program.layout.light_watchers.push(index);
            }
            // Objects have been read, so from here on these names serve inputs alone.
            if let Some(&tag) = trigger.tags.first() {
                program.names.tags.add(&trigger.id, tag);
                program.names.tags.add(&trigger.name, tag);
            }
        }
        program.layout.restarts = restarts;
    }
}
