//! Running one action of a trigger.

use super::super::actions::{Action, Op, Parameter, Target};
use super::super::load::{minutes, percent};
use super::super::program::{Kind, SECOND, Variable};
use super::{Outcome, Turn};
use crate::Result;

/// The meteors in each size of shower, before the random extra ones.
const METEORS: [u32; 4] = [1, 5, 9, 15];

impl Turn<'_> {
    /// Every action leaves an event: a `set` or `fire` for what it did to the trigger system, an
    /// `effect` for what it did to the world, or else a `no_change`.
    pub(super) fn act(&mut self, action: &Action, trigger: usize) -> Result<()> {
        match self.act_on_triggers(action, trigger)? {
            Some(true) => {}
            Some(false) => self.describe(action, true),
            None => {
                self.describe(action, false);
                self.act_on_world(action, trigger)?;
            }
        }
        Ok(())
    }

    /// Gives whether anything changed, or `None` for an action on the world.
    fn act_on_triggers(&mut self, action: &Action, trigger: usize) -> Result<Option<bool>> {
        let by = self.game.triggers[trigger].definition;
        let is_player =
            |number| self.program.houses.numbered(number) == Some(self.program.houses.player);
        Ok(Some(match (action.op, &action.target) {
            (Op::Win | Op::Lose, _) => {
                let is_won = is_player(action.number) == (action.op == Op::Win);
                self.flag(if is_won { Outcome::Won } else { Outcome::Lost }, true)
            }
            (Op::AnnounceWin | Op::ForceEnd, _) => {
                self.flag(Outcome::Won, action.op == Op::ForceEnd)
            }
            (Op::AnnounceLose, _) => self.flag(Outcome::Lost, false),
            (Op::Timer(edit), _) => self.edit_timer(edit, action.number.into()),
            (Op::Local(value), _) => {
                Variable::local(action.number).is_some_and(|local| self.set_variable(local, value))
            }
            (Op::Global(value), _) => Variable::global(action.number)
                .is_some_and(|global| self.set_variable(global, value)),
            (Op::Enable, &Target::Trigger(target)) => self.enable(target),
            (Op::Disable, &Target::Trigger(target)) => self.disable(target, by),
            (Op::Force, &Target::Trigger(target)) => self.force(target)?,
            (Op::Enable | Op::Disable | Op::Force, _) => false,
            _ => return Ok(None),
        }))
    }

    fn enable(&mut self, target: usize) -> bool {
        let (game, program) = (&mut *self.game, self.program);
        let (mut changed, mut last) = (false, None);
        while let Some(index) =
            game.next_instance(target, last).filter(|_| game.allows(program, target))
        {
            last = Some(index);
            let was_enabled = std::mem::replace(&mut game.triggers[index].is_enabled, true);
            // The original game restarts the countdown of a trigger that was enabled already.
            if !was_enabled || game.settings.is_original && program.triggers[target].has_countdown()
            {
                game.restart_countdown(program, index);
                game.wake(game.triggers[index].tag);
                changed = true;
            }
        }
        if changed {
            self.set(&program.triggers[target].switch, true);
        }
        changed
    }

    fn disable(&mut self, target: usize, by: usize) -> bool {
        let (mut changed, mut last) = (false, None);
        while let Some(index) = self.game.next_instance(target, last) {
            last = Some(index);
            let trigger = &mut self.game.triggers[index];
            if std::mem::take(&mut trigger.is_enabled) {
                trigger.stopped_by = Some(by);
                changed = true;
            }
        }
        if changed {
            self.set(&self.program.triggers[target].switch, false);
        }
        changed
    }

    fn force(&mut self, target: usize) -> Result<bool> {
        let (mut fired, mut last) = (false, None);
        while let Some(index) = self.game.next_instance(target, last) {
            last = Some(index);
            if self.game.triggers[index].is_enabled {
                self.fire(index, None)?;
                fired = true;
            } else {
                self.miss_by_force(index);
            }
        }
        Ok(fired)
    }

    fn act_on_world(&mut self, action: &Action, trigger: usize) -> Result<()> {
        let (tag, by) = (self.game.triggers[trigger].tag, self.game.triggers[trigger].definition);
        let house = self.program.houses.numbered(action.number);
        let owner = self.program.triggers[by].owner;
        match (action.op, &action.target, house) {
            (Op::DestroyTrigger, &Target::Trigger(target), _) => {
                let mut last = None;
                while let Some(index) = self.game.next_instance(target, last) {
                    self.game.doom_trigger(index, by);
                    last = Some(index);
                }
            }
            (Op::DestroyTag, &Target::Tag(target), _) => self.destroy_tag(target, by),
            (Op::CreateTeam | Op::Reinforce | Op::ReinforceAt, Target::Missing(id), _) => {
                self.trace.assume("team_is_empty").with("team", id);
            }
            (Op::CreateTeam, &Target::Team(team), _) => drop(self.create_team(team)?),
            (Op::Reinforce | Op::ReinforceAt, ..) => {
                if let Some(team) = action.raises() {
                    self.reinforce(team)?;
                }
            }
            (Op::DestroyTeam, &Target::Team(team), _) => self.disband_all(team),
            (Op::Hunt, _, Some(house)) => {
                self.game.owned_by(house).into_iter().for_each(|object| self.leave_team(object));
            }
            (Op::ChangeHouse, _, Some(house)) => {
                self.each_alive(self.holders(tag), |turn, object| {
                    turn.change_owner(object, house)
                })?;
            }
            (Op::AllChangeHouse, _, Some(house)) => {
                let objects = owner.map(|owner| self.game.owned_by(owner)).unwrap_or_default();
                self.each_alive(objects, |turn, object| turn.change_owner(object, house))?;
            }
            (Op::DestroyAttached, ..) => self.each_alive(self.holders(tag), Self::blow_up)?,
            (Op::DestroyHouse, _, Some(house)) => {
                self.each_alive(self.game.owned_by(house), Self::blow_up)?
            }
            (Op::SellAttached, ..) => {
                let mut holders = self.holders(tag);
                holders.retain(|&object| self.game.objects[object].kind == Kind::Building);
                self.each_alive(holders, Self::sell)?;
            }
            (Op::DeleteAttached, ..) => {
                self.holders(tag).into_iter().for_each(|object| self.delete(object))
            }
            (Op::GiveCredits, _, Some(house)) => {
                let credits = self.game.houses[house].credits + i64::from(action.rectangle[0]);
                self.set_credits(house, credits.max(0));
            }
            (Op::CreateBuilding, _, Some(house)) => {
                self.create(house, Kind::Building, None, Some(action.rectangle[0]))?;
            }
            (Op::StormStart, ..) => self.start_storm(Some(SECOND * i64::from(action.number))),
            (Op::StormStop, ..) => self.stop_storm(),
            (Op::LightStep, ..) => self.game.light.step = percent(action.float()),
            (Op::LightRate, ..) => self.game.light.rate = minutes(action.float()),
            (Op::LightTarget, ..) => self.game.light.wanted = action.number,
            (Op::MeteorShower, ..) => {
                let extra = self.game.random.next().cast_signed().unsigned_abs() % 3;
                for _ in 0..3 * (METEORS[action.number.clamp(0, 3) as usize] + extra) {
                    self.game.random.next();
                }
            }
            (Op::RandomSound, ..) => {
                let placed = self.program.waypoints.range(0..100).count() as i32;
                self.game.random.between(0, (placed - 1).max(0));
            }
            _ => {}
        }
        Ok(())
    }

    /// OpenTS frees the tag at the end of the frame. The original game frees it on the spot.
    fn destroy_tag(&mut self, target: usize, by: usize) {
        let head = self.program.tags[target].chain.first();
        let instances = head.into_iter().flat_map(|&head| self.game.instances(head));
        let mut tags: Vec<_> = instances.map(|index| self.game.triggers[index].tag).collect();
        tags.retain(|&tag| self.game.tags[tag].definition == target);
        for tag in tags {
            self.game.doom_tag(tag, Some(by));
            if self.game.settings.is_original {
                self.free_tag(tag);
            }
        }
    }

    /// Traces an action with the fields that it reads.
    fn describe(&mut self, action: &Action, changed_nothing: bool) {
        let program = self.program;
        let effect = match (changed_nothing, action.is_known()) {
            (true, _) => self.trace.effect("no_change").with("action", action.name()),
            (false, true) => self.trace.effect(action.name()),
            (false, false) => self.trace.assume("action_does_nothing").with("id", action.id),
        };
        let [x, y, width, height] = action.rectangle;
        let target = match &action.target {
            Target::None => "none",
            Target::Team(team) => &program.teams[*team].id,
            Target::Trigger(trigger) => &program.triggers[*trigger].id,
            Target::Tag(tag) => &program.tags[*tag].id,
            Target::Missing(id) => id,
        };
        action.parameters().iter().fold(effect, |effect, parameter| match *parameter {
            Parameter::Number(name) => effect.with(name, action.number),
            Parameter::Thousandths => {
                effect.with("thousandths", (action.float() * 1000.0).round() as i64)
            }
            Parameter::House => match program.houses.numbered(action.number) {
                Some(house) => effect.with("house", &program.houses.list[house].name),
                None => effect.with("house", action.number),
            },
            Parameter::Team => effect.with("team", target),
            Parameter::Trigger => effect.with("trigger", target),
            Parameter::Tag => effect.with("tag", target),
            Parameter::Waypoint => effect.with("waypoint", action.waypoint),
            Parameter::X(name) => effect.with(name, x),
            Parameter::Y(name) => effect.with(name, y),
            Parameter::Rectangle => {
                effect.with("x", x).with("y", y).with("width", width).with("height", height)
            }
        });
    }
}
