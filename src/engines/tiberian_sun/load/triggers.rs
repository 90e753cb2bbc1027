//! `[Triggers]`, `[Events]`, `[Actions]` and `[Tags]`.

use super::super::actions::{Action, Op, Parameter, Target};
use super::super::events::Event;
use super::super::program::{Index, Persistence, TagType, TriggerType};
use super::ini::{Row, atoi, fields, lettered_waypoint};
use super::{Loader, is_none};
use crate::{Error, Result};

/// The game reads this much of a tag's row.
const TAG_ROW_BYTES: usize = 127;
/// The triggers of all tags' chains together, with their events and actions. Tags
/// that share a long chain each own a copy.
const CHAINED_MAX: usize = 2_000_000;

fn tag_fields(value: &str) -> impl Iterator<Item = &str> {
    fields(&value[..value.floor_char_boundary(TAG_ROW_BYTES)])
}

impl Loader<'_> {
    /// Makes every tag known, since teams and actions name them before `[Tags]` is read.
    pub(super) fn declare_tags(&mut self) {
        for row in self.map.rows("Tags") {
            let index = self.program.tags.len();
            if self.tag_ids.add(row.key, index) != index {
                continue;
            }
            let mut fields = tag_fields(row.value);
            let persistence = match fields.next().map_or(0, atoi) {
                0 => Persistence::Volatile,
                1 => Persistence::Semi,
                2 => Persistence::Persistent,
                _ => Persistence::Invalid,
            };
            self.program.names.tags.add(row.key, index);
            self.program.tags.push(TagType {
                id: row.key.to_owned(),
                name: fields.next().unwrap_or(row.key).to_owned(),
                persistence,
                chain: Vec::new(),
                shared: None,
                slots: [None; 2],
                objects: Vec::new(),
                cells: Vec::new(),
                teams: Vec::new(),
                line: row.line,
            });
        }
        for (index, tag) in self.program.tags.iter().enumerate() {
            self.program.names.tags.add(&tag.name, index);
        }
    }

    pub(super) fn triggers(&mut self) -> Result<()> {
        let mut rows = Vec::new();
        for row in self.map.rows("Triggers") {
            if self.program.names.triggers.add(row.key, rows.len()) == rows.len() {
                rows.push(row);
            }
        }
        // A later trigger's name has not been read yet, so only its id finds it.
        let mut labels = Index::default();
        for (index, &row) in rows.iter().enumerate() {
            let trigger = self.trigger(row, &labels, rows.len())?;
            labels.add(&trigger.name, index);
            self.program.triggers.push(trigger);
        }
        Ok(())
    }

    /// The first trigger whose id or name matches.
    fn trigger_named(&self, name: &str, labels: &Index) -> Option<usize> {
        self.program.names.triggers.get(name).into_iter().chain(labels.get(name)).min()
    }

    fn trigger(&mut self, row: Row<'_>, labels: &Index, count: usize) -> Result<TriggerType> {
        let id = row.key;
        let fields: Vec<_> = fields(row.value).collect();
        let flag = |index: usize| fields.get(index).map(|field| atoi(field) != 0);
        let owner = fields.first().copied().unwrap_or("<none>");
        let linked = fields.get(1).filter(|link| !is_none(link));
        let link = linked.and_then(|link| self.trigger_named(link, labels));
        if let (Some(name), None) = (linked, link) {
            self.dangling(id, row.line, "its link", "trigger", name);
        }
        let (events, actions) = (self.map.row("Events", id), self.map.row("Actions", id));
        Ok(TriggerType {
            id: id.to_owned(),
            name: fields.get(2).copied().unwrap_or(id).to_owned(),
            switch: format!("{id}.enabled"),
            owner_name: owner.to_owned(),
            owner: self.program.houses.owner(owner),
            link,
            starts_enabled: flag(3) == Some(false),
            difficulties: [4, 5, 6].map(|index| flag(index) != Some(false)),
            events: events.map_or(Ok(Vec::new()), |row| self.events(row))?,
            actions: actions.map_or(Ok(Vec::new()), |row| self.actions(row, count))?,
            tags: Vec::new(),
            line: row.line,
            events_line: events.unwrap_or(row).line,
            actions_line: actions.unwrap_or(row).line,
        })
    }

    /// The fields after a row's count, cut to that many groups of `size`. The last group may lack
    /// its last `optional` fields.
    fn counted<'r>(
        &self,
        row: Row<'r>,
        what: &str,
        size: usize,
        optional: usize,
    ) -> Result<Vec<&'r str>> {
        let mut fields = fields(row.value);
        let count = usize::try_from(fields.next().map_or(0, atoi)).unwrap_or(0);
        let wanted = count.saturating_mul(size);
        let fields: Vec<_> = fields.take(wanted).collect();
        if fields.len() + optional < wanted {
            let (id, found) = (row.key, fields.len());
            return Err(Error::new(format!(
                "trigger {id} promises {count} {what}, which take {wanted} fields, but has {found}"
            ))
            .at(self.program.at(row.line))
            .help("the game crashes on this row; correct its count, and note that empty fields vanish"));
        }
        Ok(fields)
    }

    fn events(&mut self, row: Row<'_>) -> Result<Vec<Event>> {
        let fields = self.counted(row, "events", 3, 0)?;
        let events = fields.chunks(3).map(|event| {
            let (kind, value) = (atoi(event[1]), event[2]);
            let team = self.program.names.teams.get(value).filter(|_| kind == 1);
            if kind == 1 && team.is_none() {
                self.missing_team(row, "an event", value);
            }
            Event::new(atoi(event[0]), if kind == 0 { atoi(value) } else { 0 }, team)
        });
        Ok(events.collect())
    }

    fn actions(&mut self, row: Row<'_>, trigger_count: usize) -> Result<Vec<Action>> {
        let fields = self.counted(row, "actions", 8, 1)?;
        let actions = fields.chunks(8).map(|fields| {
            let (id, kind) = (atoi(fields[0]), atoi(fields[1]));
            let last = fields.get(7).copied().unwrap_or("A");
            let mut action = Action {
                id,
                op: Op::of(id),
                number: match kind {
                    0 => atoi(fields[2]),
                    4 => atoi(last),
                    _ => 0,
                },
                target: self.target(kind, fields[2], trigger_count),
                rectangle: [3, 4, 5, 6].map(|index| atoi(fields[index])),
                waypoint: if kind == 4 { 0 } else { lettered_waypoint(last) },
            };
            self.check_target(row, kind, &mut action);
            action
        });
        Ok(actions.collect())
    }

    fn target(&mut self, kind: i32, name: &str, trigger_count: usize) -> Target {
        if !(1..=4).contains(&kind) || atoi(name) == -1 || is_none(name) {
            return Target::None;
        }
        let program = &self.program;
        // A short name is a place in the game's list of that sort of thing.
        let place = (name.len() < 3).then(|| usize::try_from(atoi(name)).unwrap_or(usize::MAX));
        let found = match (kind, place) {
            (2, Some(place)) => (place < trigger_count).then_some(Target::Trigger(place)),
            (2, None) => program.names.triggers.get(name).map(Target::Trigger),
            (3, Some(place)) => self.tags_in_order().nth(place).map(Target::Tag),
            (3, None) => self.tag_ids.get(name).map(Target::Tag),
            (_, Some(place)) => {
                (place < program.teams.len() && !self.ai.is_empty()).then_some(Target::Team(place))
            }
            (_, None) => program.names.teams.get(name).map(Target::Team),
        };
        if let Some(Target::Tag(tag)) = found {
            self.mentioned.push(tag);
        }
        found.unwrap_or_else(|| Target::Missing(name.to_owned()))
    }

    /// Drops a target of a sort that the action does not read, and notes one that does not exist.
    fn check_target(&mut self, row: Row<'_>, kind: i32, action: &mut Action) {
        let (parameter, what) = match kind {
            2 => (Parameter::Trigger, "trigger"),
            3 => (Parameter::Tag, "tag"),
            _ => (Parameter::Team, "team"),
        };
        if !action.parameters().contains(&parameter) {
            action.target = Target::None;
        } else if let Target::Missing(id) = &action.target {
            let who = format!("its action {} ({})", action.id, action.name());
            match parameter {
                Parameter::Team => self.missing_team(row, &who, id),
                _ => self.dangling(row.key, row.line, &who, what, id),
            }
        }
    }

    fn missing_team(&mut self, row: Row<'_>, who: &str, id: &str) {
        // Editors end the ids of AI.INI's teams in "-G".
        let may_be_in_ai_file = self.ai.is_empty() && (id.len() < 3 || id.ends_with("-G"));
        if !may_be_in_ai_file && !is_none(id) && atoi(id) != -1 {
            self.dangling(row.key, row.line, who, "team", id);
        }
    }

    pub(super) fn tags(&mut self) -> Result<()> {
        let mut labels = Index::default();
        for (index, trigger) in self.program.triggers.iter().enumerate() {
            labels.add(&trigger.name, index);
        }
        let mut chained = 0;
        for tag in 0..self.program.tags.len() {
            let Some(row) = self.map.row("Tags", &self.program.tags[tag].id) else { continue };
            let Some(name) = tag_fields(row.value).nth(2).filter(|name| !is_none(name)) else {
                continue;
            };
            let head = self.trigger_named(name, &labels);
            if head.is_none() {
                let who = format!("tag {}", self.program.tags[tag]);
                self.dangling(row.key, row.line, &who, "trigger", name);
            }
            self.chain(tag, head)?;
            chained += self
                .program
                .chain(tag)
                .map(|link| 1 + link.events.len() + link.actions.len())
                .sum::<usize>();
            if chained > CHAINED_MAX {
                let why = format!(
                    "the tags hold more than {CHAINED_MAX} triggers, events and actions in all"
                );
                return Err(Error::new(why).at(self.program.at(row.line)));
            }
        }
        Ok(())
    }

    fn chain(&mut self, tag: usize, mut next: Option<usize>) -> Result<()> {
        let program = &mut self.program;
        while let Some(index) = next.filter(|&index| program.triggers[index].owner.is_some()) {
            let trigger = &mut program.triggers[index];
            if trigger.tags.last() == Some(&tag) {
                let line = trigger.line;
                let chain = program.tags[tag].chain.iter().skip_while(|&&link| link != index);
                let ids: Vec<_> = chain.map(|&link| program.triggers[link].id.as_str()).collect();
                return Err(Error::new(format!(
                    "triggers {} are linked in a circle",
                    ids.join(", ")
                ))
                .at(program.at(line))
                .help("the game hangs on loading this; set one of their links to <none>"));
            }
            trigger.tags.push(tag);
            program.tags[tag].chain.push(index);
            next = trigger.link;
        }
        Ok(())
    }
}
