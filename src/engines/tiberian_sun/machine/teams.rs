//! Teams and their scripts.
//!
//! A script runs by itself, a step a frame, until a step needs the world: moving, attacking,
//! loading. It then waits for a `team_step` input.

use std::cmp::Reverse;
use std::sync::Arc;

use super::super::events::LEAVES_MAP;
use super::super::program::{Kind, Program, SECOND};
use super::super::scripts::{Order, Step, path};
use super::{Game, Offer, Outcome, Turn};
use crate::Result;

#[derive(Clone)]
pub(in super::super) struct Team {
    pub definition: usize,
    pub stage: Stage,
    /// Every object that it took on, including any that have since left it.
    pub members: Arc<[usize]>,
    /// The step that it runs next, or `None` if it is on one that never finishes.
    pub next: Option<usize>,
    house: usize,
    tag: Option<usize>,
    strength: usize,
    /// The frame of its next turn, unless it is waiting for the world.
    turn: Option<i64>,
    /// Whether emptying it counts as leaving the map.
    is_leaving: bool,
    /// The trigger type that made it, until an input moves it on.
    moved_by: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in super::super) enum Stage {
    /// Created, with no members yet.
    Recruiting,
    Filled,
    Gone,
}

impl Team {
    /// Whether its script can still come to a step.
    pub fn can_reach(&self, program: &Program, step: usize) -> bool {
        let steps = &program.teams[self.definition].steps;
        self.next.is_some_and(|next| path(steps, next).any(|(index, _)| index == step))
    }
}

impl Game {
    /// The teams of a type that have members or are waiting for them, oldest first.
    pub fn living_teams(&self, definition: usize) -> impl Iterator<Item = usize> {
        (0..self.teams.len()).filter(move |&index| {
            let team = &self.teams[index];
            team.definition == definition
                && (team.stage == Stage::Recruiting
                    || team.stage == Stage::Filled && team.strength > 0)
        })
    }

    fn schedule(&mut self, team: usize, frame: i64) {
        self.teams[team].turn = Some(frame);
        self.team_turns.push(Reverse((frame, team)));
    }
}

impl Turn<'_> {
    /// Makes an empty team, unless its house is not in play.
    pub(super) fn create_team(&mut self, definition: usize) -> Result<Option<usize>> {
        let team_type = &self.program.teams[definition];
        let Some(house) = team_type.house else { return Ok(None) };
        self.check_room()?;
        let index = self.game.teams.len();
        let tag = team_type.tag.map(|tag| self.game.make_tag(self.program, tag, Some(index)));
        self.game.teams.push(Team {
            definition,
            stage: Stage::Recruiting,
            members: Arc::default(),
            next: (!team_type.steps.is_empty()).then_some(0),
            house,
            tag,
            strength: 0,
            turn: None,
            is_leaving: false,
            moved_by: self.acting(),
        });
        Ok(Some(index))
    }

    /// Brings on a whole team, which starts its script on its first turn.
    pub(super) fn reinforce(&mut self, definition: usize) -> Result<()> {
        if !self.program.teams[definition].members.is_empty()
            && let Some(team) = self.create_team(definition)?
        {
            self.fill(team, Vec::new())?;
            self.game.schedule(team, self.game.frame);
        }
        Ok(())
    }

    /// Fills a created team from its house's idle objects, and builds whatever is lacking.
    pub(super) fn recruit(&mut self, team: usize) -> Result<()> {
        if self.game.teams[team].stage != Stage::Recruiting {
            return Ok(());
        }
        let mut idle = self.game.owned_by(self.game.teams[team].house);
        idle.retain(|&object| !self.game.objects[object].is_in_team);
        self.fill(team, idle)
    }

    fn fill(&mut self, team: usize, mut idle: Vec<usize>) -> Result<()> {
        let program = self.program;
        let Team { definition, house, tag, .. } = self.game.teams[team];
        let team_type = &program.teams[definition];
        if team_type.has_assumed_members && !team_type.members.is_empty() {
            self.trace.assume("team_is_one_vehicle").with("team", &team_type.id);
        }
        let mut members = Vec::with_capacity(team_type.members.len());
        for &wanted in team_type.members.iter() {
            let object_type = &program.types[wanted];
            let found =
                idle.iter().position(|&idle| self.game.objects[idle].object_type == Some(wanted));
            let member = match found {
                Some(place) => idle.remove(place),
                None => self.create(house, object_type.kind, Some(wanted), None)?,
            };
            let object = self.game.object_mut(member);
            (object.team, object.is_in_team) = (Some(team), true);
            let is_transport =
                object_type.is_transport.unwrap_or(object_type.kind != Kind::Infantry);
            if tag.is_some() && (is_transport || !team_type.tags_transports_only) {
                self.game.attach(member, tag);
            }
            // The game marks a team as leaving as soon as a soldier of it stands on the map.
            self.game.teams[team].is_leaving |= object_type.kind == Kind::Infantry;
            members.push(member);
        }
        let team = &mut self.game.teams[team];
        (team.stage, team.strength, team.members) = (Stage::Filled, members.len(), members.into());
        Ok(())
    }

    fn members(&self, team: usize) -> Vec<usize> {
        let is_member = |&object: &usize| {
            let object = &self.game.objects[object];
            object.is_in_team && object.team == Some(team)
        };
        self.game.teams[team].members.iter().copied().filter(is_member).collect()
    }

    /// A computer's unit gives up the team's tag; a player's keeps it.
    pub(super) fn leave_team(&mut self, object: usize) {
        let member = &self.game.objects[object];
        let Some(index) = member.team.filter(|_| member.is_in_team) else { return };
        let is_human = self.program.houses.list[member.house].is_human;
        self.game.object_mut(object).is_in_team = false;
        let team = &mut self.game.teams[index];
        team.strength -= 1;
        let (tag, is_empty) = (team.tag, team.strength == 0);
        if !is_human && self.game.tag_on(object) == tag {
            self.game.attach(object, None);
        }
        if is_empty {
            self.game.schedule(index, self.game.frame);
        }
    }

    pub(super) fn disband_all(&mut self, definition: usize) {
        let teams: Vec<_> = self.game.living_teams(definition).collect();
        teams.into_iter().for_each(|team| self.disband(team));
    }

    fn disband(&mut self, team: usize) {
        self.members(team).into_iter().for_each(|member| self.leave_team(member));
        self.game.teams[team].stage = Stage::Gone;
        if let Some(tag) =
            self.game.teams[team].tag.filter(|&tag| self.game.tags[tag].attached == 0)
        {
            self.game.doom_tag(tag, None);
        }
    }

    pub(super) fn leave_map(&mut self, team: usize) -> Result<()> {
        self.recruit(team)?;
        self.members(team).into_iter().for_each(|member| self.delete(member));
        (self.game.teams[team].is_leaving, self.game.teams[team].moved_by) = (true, None);
        self.game.schedule(team, self.game.frame);
        Ok(())
    }

    /// Gives a turn to each team that is due one. A team made meanwhile waits for the next frame.
    pub(super) fn run_teams(&mut self) -> Result<()> {
        let mut due = Vec::new();
        while let Some(&Reverse((frame, team))) = self.game.team_turns.peek()
            && frame <= self.game.frame
        {
            self.game.team_turns.pop();
            due.extend(self.game.teams[team].turn.take_if(|turn| *turn == frame).map(|_| team));
        }
        due.sort_unstable();
        for team in due {
            self.trace.phase("teams");
            match self.game.teams[team] {
                Team { stage: Stage::Gone, .. } => {}
                Team { strength: 0, .. } => self.dissolve(team)?,
                _ => self.take_step(team)?,
            }
        }
        Ok(())
    }

    fn dissolve(&mut self, team: usize) -> Result<()> {
        let Team { definition, is_leaving, .. } = self.game.teams[team];
        if is_leaving {
            let offer = Offer { team: Some(definition), ..Offer::of(LEAVES_MAP) };
            self.walk_general_back(&offer)?;
        }
        self.disband(team);
        Ok(())
    }

    /// Runs a team's steps at once, up to and including `goal`, or else its next step alone.
    pub(super) fn hurry(&mut self, team: usize, goal: Option<usize>) -> Result<()> {
        self.recruit(team)?;
        self.game.teams[team].moved_by = None;
        while let Team { stage: Stage::Filled, strength: 1.., next: Some(next), .. } =
            self.game.teams[team]
        {
            self.take_step(team)?;
            if goal.is_none_or(|goal| goal == next) {
                break;
            }
        }
        Ok(())
    }

    fn take_step(&mut self, team: usize) -> Result<()> {
        let program = self.program;
        let Team { definition, next: Some(index), moved_by, .. } = self.game.teams[team] else {
            return Ok(());
        };
        let team_type = &program.teams[definition];
        let Some(&step) = team_type.steps.get(index) else {
            self.disband(team);
            return Ok(());
        };
        self.game.work += 8;
        let effect =
            self.trace.effect("team_step").with("team", &team_type.id).with("step", index as u64);
        let effect = effect.with("order", step.name).with("argument", step.argument);
        let effect = effect.note(|| format!("team {team_type}"));
        match moved_by {
            Some(trigger) => effect.because(crate::Kind::Fire, &program.triggers[trigger].id),
            None => effect.because(crate::Kind::Input, "team_step"),
        };
        (self.game.teams[team].next, self.game.teams[team].turn) = (step.next(index), None);
        match step.order {
            Order::World | Order::Forever => {}
            Order::Guard => {
                self.game
                    .schedule(team, self.game.frame + 1 + SECOND * i64::from(step.argument.max(0)));
            }
            _ => self.game.schedule(team, self.game.frame + 1),
        }
        self.is_scripted = true;
        self.obey(team, step)?;
        self.is_scripted = false;
        Ok(())
    }

    fn obey(&mut self, team: usize, step: Step) -> Result<()> {
        match step.order {
            Order::Win => drop(self.flag(Outcome::Won, true)),
            Order::Lose => drop(self.flag(Outcome::Lost, true)),
            Order::Local(_) | Order::Global(_) => {
                if let Some((variable, value)) = step.writes() {
                    self.set_variable(variable, value);
                }
            }
            Order::ChangeHouse => {
                if let Some(house) = self.program.houses.numbered(step.argument) {
                    self.each_alive(self.members(team), |turn, member| {
                        turn.change_owner(member, house)
                    })?;
                }
            }
            Order::ChangeTeam => self.change_team(team, step)?,
            Order::SelfDestruct => self.each_alive(self.members(team), Self::blow_up)?,
            Order::DeleteMembers => {
                self.members(team).into_iter().for_each(|member| self.delete(member))
            }
            Order::StormStart => {
                self.start_storm((step.argument != -1).then_some(step.argument.into()))
            }
            Order::StormStop => self.stop_storm(),
            Order::World | Order::Instant | Order::Forever | Order::Guard | Order::Jump => {}
        }
        Ok(())
    }

    /// The new team starts like a created one, and finds the old one's members idle.
    fn change_team(&mut self, team: usize, step: Step) -> Result<()> {
        self.disband(team);
        match step.team.filter(|&definition| definition < self.program.teams.len()) {
            Some(definition) => drop(self.create_team(definition)?),
            None => drop(self.trace.assume("team_is_empty").with("team", step.argument)),
        }
        Ok(())
    }
}
