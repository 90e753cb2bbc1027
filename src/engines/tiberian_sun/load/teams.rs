//! Team types, with their task forces and scripts.

use std::sync::Arc;

use foldhash::HashMap;

use super::super::program::TeamType;
use super::super::scripts::{Order, STEPS_MAX, Step, without_idle_loops};
use super::ini::{Ini, atoi, fields};
use super::{Loader, is_none};
use crate::{Error, Result};

/// The game reads keys 0 to 5 of a task force.
const MEMBER_ROWS_MAX: usize = 6;
const MEMBERS_MAX: usize = 10_000;

impl<'a> Loader<'a> {
    pub(super) fn teams(&mut self) -> Result<()> {
        let mut task_forces = HashMap::<&str, Arc<[usize]>>::default();
        for ini in self.ai.iter().chain([self.map]) {
            for id in ini.rows("TeamTypes").map(|row| row.value) {
                let task_force = ini.get(id, "TaskForce").unwrap_or_default();
                if !task_forces.contains_key(task_force) {
                    task_forces.insert(task_force, self.members(task_force)?);
                }
                let team = self.team(ini, id, task_forces[task_force].clone());
                let teams = &mut self.program.teams;
                match self.program.names.teams.add(id, teams.len()) {
                    known if known < teams.len() => teams[known] = team,
                    _ => teams.push(team),
                }
            }
        }
        for (index, team) in self.program.teams.iter().enumerate() {
            self.program.names.teams.add(&team.name, index);
            if let Some(tag) = team.tag {
                self.program.tags[tag].teams.push(index);
            }
        }
        for row in self.ai.iter().chain([self.map]).flat_map(|ini| ini.rows("AITriggerTypes")) {
            for team in fields(row.value).skip(1).filter_map(|id| self.program.names.teams.get(id))
            {
                self.program.teams[team].is_raised_by_ai = true;
            }
        }
        Ok(())
    }

    fn team(&mut self, ini: &Ini<'_>, id: &str, members: Arc<[usize]>) -> TeamType {
        let name = ini.get(id, "Name").unwrap_or(id);
        let named = ini.row(id, "Tag").filter(|row| !is_none(row.value));
        let tag = named.and_then(|row| self.tag_ids.get(row.value));
        self.mentioned.extend(tag);
        if let Some(row) = named.filter(|_| tag.is_none() && std::ptr::eq(ini, self.map)) {
            self.dangling(row.value, row.line, &format!("team \"{name}\""), "tag", row.value);
        }
        TeamType {
            id: id.to_owned(),
            name: name.to_owned(),
            house: self.program.houses.owner(ini.get(id, "House").unwrap_or("<none>")),
            tag,
            tags_transports_only: ini.flag(id, "OnTransOnly") == Some(true),
            members,
            has_assumed_members: ini
                .get(id, "TaskForce")
                .is_some_and(|force| !self.source_of(force).has(force)),
            steps: self.steps(ini.get(id, "Script").unwrap_or_default()),
            is_raised_by_ai: false,
        }
    }

    /// The file that defines a script or task force: the map, or else an AI file.
    fn source_of(&self, section: &str) -> &'a Ini<'a> {
        let mut files = [self.map].into_iter().chain(self.ai.iter().rev());
        files.find(|ini| ini.has(section)).unwrap_or(self.map)
    }

    /// A task force that no file defines is presumably in AI.INI, and counts as one vehicle.
    fn members(&mut self, task_force: &str) -> Result<Arc<[usize]>> {
        let ini = self.source_of(task_force);
        if !ini.has(task_force) && !task_force.is_empty() && !is_none(task_force) {
            return Ok([self.member_type(task_force)].into());
        }
        let mut members = Vec::new();
        for row in (0..MEMBER_ROWS_MAX).filter_map(|key| ini.row(task_force, &key.to_string())) {
            let Some((count, name)) = row.value.split_once(',') else { continue };
            let count = usize::try_from(atoi(count)).unwrap_or(0);
            if members.len() + count > MEMBERS_MAX {
                let why = format!("task force {task_force} has more than {MEMBERS_MAX} members");
                return Err(Error::new(why).at(self.program.at(row.line)));
            }
            members.extend(std::iter::repeat_n(self.member_type(name.trim()), count));
        }
        Ok(members.into())
    }

    fn steps(&self, script: &str) -> Vec<Step> {
        let ini = self.source_of(script);
        let rows =
            (0..STEPS_MAX).filter_map(|key| ini.get(script, itoa::Buffer::new().format(key)));
        let steps = rows.map(|row| {
            let (id, argument) = row.split_once(',').unwrap_or((row, ""));
            let mut step = Step::new(atoi(id), atoi(argument));
            // The new team is given by its place in a list that starts with the AI files' teams.
            if step.order == Order::ChangeTeam {
                step.team = usize::try_from(step.argument).ok().filter(|_| !self.ai.is_empty());
            }
            step
        });
        without_idle_loops(steps.collect())
    }
}
