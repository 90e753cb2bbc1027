//! The game's state by name.

use super::super::program::{Persistence, Program, Variable};
use super::{Game, Stage};
use crate::State;

impl Game {
    /// What an author is likeliest to look for comes first. Entries that are seldom of interest
    /// are left out while they have their starting value.
    pub fn list(&self, program: &Program, state: &mut State) {
        state.put("verdict", self.verdict.flagged.map_or("none", |outcome| outcome.name()));
        state.put("timer", &self.timer.frames_left(self.frame));
        state.put("timer.running", &self.timer.is_running());
        let is_named = |variable: &Variable| program.variable_names[variable.0].is_some();
        for variable in Variable::all().filter(is_named) {
            state.put(variable.subject(), &self.is_set(variable));
        }
        state.put("light", &self.light.level);
        state.put("light.target", &self.light.target());
        state.put("win_blocks", &(self.verdict.blocks as u64));
        self.list_houses(program, state);
        self.list_triggers(program, state);
        self.list_teams(program, state);
        for variable in Variable::all().filter(|variable| !is_named(variable)) {
            state.put(variable.subject(), &self.is_set(variable));
        }
    }

    fn list_houses(&self, program: &Program, state: &mut State) {
        for (house, tally) in program.houses.list.iter().zip(&self.houses) {
            let always = [
                ("buildings", tally.buildings),
                ("units", tally.units),
                ("credits", tally.credits),
            ];
            let lost = [("buildings_lost", tally.buildings_lost), ("units_lost", tally.units_lost)];
            for (name, count) in
                always.into_iter().chain(lost.into_iter().filter(|&(_, count)| count > 0))
            {
                state.put(format_args!("{}.{name}", house.name), &count);
            }
        }
    }

    fn list_triggers(&self, program: &Program, state: &mut State) {
        for (index, trigger) in program.triggers.iter().enumerate() {
            let armed = || {
                self.instances(index).map(|index| &self.triggers[index]).filter(|t| t.is_armed())
            };
            state.put(&trigger.switch, &armed().next().is_some());
            if let Some(due) =
                armed().map(|instance| instance.due).min().filter(|&due| due > self.frame)
            {
                state.put(format_args!("{}.countdown", trigger.id), &(due - self.frame));
            }
            for event in
                (0..trigger.events.len()).filter(|&event| armed().any(|t| t.is_marked(event)))
            {
                state.put(format_args!("{}.marked[{event}]", trigger.id), &true);
            }
        }
        for tag in program.tags.iter().filter(|tag| tag.persistence == Persistence::Semi) {
            if let Some(shared) =
                tag.shared.map(|shared| &self.tags[shared]).filter(|shared| !shared.is_dead)
            {
                state.put(format_args!("{}.attached", tag.id), &(shared.attached as u64));
            }
        }
    }

    /// Teams are listed by type, since which of two types was made first changes nothing.
    fn list_teams(&self, program: &Program, state: &mut State) {
        let mut counts = vec![0u64; program.teams.len()];
        for team in self.teams.iter().filter(|team| team.stage != Stage::Gone) {
            counts[team.definition] += 1;
        }
        for (team, count) in program.teams.iter().zip(counts).filter(|&(_, count)| count > 0) {
            state.put(format_args!("{}.teams", team.id), &count);
        }
    }
}
