//! Applying an input.

use super::super::actions::TimerEdit;
use super::super::events::{
    ANY_CRATE, BRIDGE_DESTROYED, BUILD_BUILDING, CRATE, DESTROYED, DISCOVERED, ENTERED, LIMPED,
    NEAR_WAYPOINT, PARALYZED, SELECTED, SPOTLIGHT, SPOTLIGHT_REPEATING, ZONE_ENTRY,
};
use super::super::input::{Input, Name, Objects, Place, Product};
use super::super::program::{Cell, FULL_HEALTH, Kind, ObjectType};
use super::lists::Signal;
use super::objects::MADE_MAX;
use super::{Object, Offer, Stage, Turn};
use crate::{Error, Result};

impl Turn<'_> {
    /// A name that the mission lacks is an error. An input that finds nothing to act on, as when
    /// its object is already dead, is traced as such: an edit to the map can bring that about.
    pub fn apply(&mut self, input: &Input) -> Result<()> {
        self.game.work += 50;
        if !self.try_apply(input)? {
            self.trace.effect("no_change");
        }
        Ok(())
    }

    fn try_apply(&mut self, input: &Input) -> Result<bool> {
        Ok(match input {
            &Input::TimerSet { seconds } => self.edit_timer(TimerEdit::Set, seconds.into()),
            &Input::TimerAdd { seconds } => self.edit_timer(TimerEdit::Add, seconds.into()),
            &Input::TimerSubtract { seconds } => {
                self.edit_timer(TimerEdit::Subtract, seconds.into())
            }
            Input::TimerStart => self.edit_timer(TimerEdit::Start, 0),
            Input::TimerStop => self.edit_timer(TimerEdit::Stop, 0),
            Input::SetLocal(name) => self.write(false, name, true)?,
            Input::ClearLocal(name) => self.write(false, name, false)?,
            Input::SetGlobal(name) => self.write(true, name, true)?,
            Input::ClearGlobal(name) => self.write(true, name, false)?,
            Input::Enter(place) => self
                .at(place, |turn, cell, offer| turn.arrive(cell, offer.house.unwrap_or(0), None))?,
            Input::EnterZone(place) => self.at(place, |turn, cell, offer| {
                turn.enter_zone(cell, &Offer { event: ZONE_ENTRY, cell: None, ..offer })
            })?,
            Input::DestroyBridge(place) => self.at(place, |turn, cell, offer| {
                turn.offer_to_cell(cell, &Offer { event: BRIDGE_DESTROYED, ..offer })
            })?,
            Input::Move(objects) => self.move_objects(objects)?,
            Input::Damage(objects) => self.damage(objects)?,
            Input::Repair(objects) => self.on(
                objects,
                |object| object.health < FULL_HEALTH,
                |turn, object, _| {
                    turn.game.object_mut(object).health = FULL_HEALTH;
                    Ok(())
                },
            )?,
            Input::Destroy(objects) => {
                self.on(objects, any, |turn, object, by| turn.hit(object, 0, by))?
            }
            Input::Sell(objects) => self.on(objects, any, |turn, object, _| turn.sell(object))?,
            Input::Capture(objects) => self.on(objects, any, |turn, object, by| {
                turn.infiltrate(object, by)?;
                let taker = by.filter(|_| turn.game.objects[object].is_alive());
                taker.map_or(Ok(()), |house| turn.change_owner(object, house))
            })?,
            Input::Infiltrate(objects) => self.on(objects, any, Self::infiltrate)?,
            Input::Consume(objects) => {
                self.on(objects, any, |turn, object, _| turn.use_up(object, &[DESTROYED]))?
            }
            Input::Discover(objects) => self.discover(objects)?,
            Input::Select(objects) => self.tell_each(objects, &[SELECTED])?,
            Input::Spotlight(objects) => {
                self.tell_each(objects, &[SPOTLIGHT, SPOTLIGHT_REPEATING])?
            }
            Input::Paralyze(objects) => self.tell_each(objects, &[PARALYZED])?,
            Input::Limpet(objects) => self.tell_each(objects, &[LIMPED])?,
            Input::CollectCrate(objects) => {
                self.tell_each(objects, &[CRATE])? && self.collect_crate()
            }
            Input::Crate => self.collect_crate(),
            Input::Build(product) => self.build(product)?,
            Input::Credits { house, amount } => {
                self.set_credits(self.house_or_player(house)?, (*amount).into());
                true
            }
            Input::Power { house, low } => {
                let house = self.house_or_player(house)?;
                self.game.signal(Signal::House(house));
                std::mem::replace(&mut self.touch(house).has_low_power, *low) != *low
            }
            Input::Recruit { team } => self.raise(self.program.team_named(team)?)?,
            Input::TeamStep { team, step } => {
                self.team_step(self.program.team_named(team)?, *step)?
            }
            Input::TeamLeaves { team } => {
                let oldest = self.game.living_teams(self.program.team_named(team)?).next();
                oldest.map(|team| self.leave_map(team)).transpose()?.is_some()
            }
        })
    }

    fn write(&mut self, is_global: bool, name: &Name, value: bool) -> Result<bool> {
        let variable = match name {
            Name::Number(number) => self.program.variable_named(is_global, &number.to_string()),
            Name::Text(name) => self.program.variable_named(is_global, name),
        };
        Ok(self.set_variable(variable?, value))
    }

    fn house_or_player(&self, name: &Option<String>) -> Result<usize> {
        name.as_ref().map_or(Ok(self.program.houses.player), |name| self.program.house_named(name))
    }

    /// The cell that `waypoint` or `cell` gives.
    fn spot(&self, waypoint: Option<i32>, cell: Option<Cell>) -> Result<Option<Cell>> {
        match (waypoint, cell) {
            (Some(_), Some(_)) => Err(Error::new("give `waypoint` or `cell`, not both")),
            (Some(number), None) => (self.program.waypoints.get(&number).copied().map(Some))
                .ok_or_else(|| Error::new(format!("the map does not place waypoint {number}"))),
            (None, cell) => Ok(cell),
        }
    }

    /// Does something at each cell of a place, given an offer that lacks only its event.
    fn at(
        &mut self,
        place: &Place,
        each: impl Fn(&mut Self, Cell, Offer) -> Result<()>,
    ) -> Result<bool> {
        let program = self.program;
        let house = Some(self.house_or_player(&place.house)?);
        let cells = match (&place.tag, self.spot(place.waypoint, place.cell)?) {
            (None, Some(cell)) => vec![cell],
            (Some(name), None) => {
                let tag = &program.tags[program.tag_named(name)?];
                if tag.cells.is_empty() && !(tag.objects.is_empty() && tag.teams.is_empty()) {
                    return Err(Error::new(format!("tag {tag} is on objects, and on no cell"))
                        .help("to walk into an object, use `infiltrate` or `capture`"));
                }
                let holding =
                    tag.cells.iter().filter(|&&i| self.game.tag_in_cell(program, i).is_some());
                holding
                    .take(if place.all { usize::MAX } else { 1 })
                    .map(|&i| program.cells[i].0)
                    .collect()
            }
            _ => return Err(Error::new("give exactly one of `tag`, `waypoint` and `cell`")),
        };
        for &cell in &cells {
            each(self, cell, Offer { house, cell: Some(cell), ..Offer::default() })?;
        }
        Ok(!cells.is_empty())
    }

    /// The objects that an input means, out of those that it can act on.
    fn select(
        &mut self,
        objects: &Objects,
        is_fit: impl Fn(&Object) -> bool,
    ) -> Result<Vec<usize>> {
        let (program, game) = (self.program, &*self.game);
        let tag = objects.tag.as_ref().map(|name| program.tag_named(name)).transpose()?;
        let team = objects.team.as_ref().map(|name| program.team_named(name)).transpose()?;
        let house = objects.house.as_ref().map(|name| program.house_named(name)).transpose()?;
        let of_type = objects.r#type.as_ref().map(|name| program.type_named(name)).transpose()?;
        let cell = self.spot(objects.waypoint, objects.cell)?;
        if [tag, team, house, of_type] == [None; 4] && cell.is_none() && objects.kind.is_none() {
            return Err(Error::new("this input does not say which objects it means").help(
                "give any of `tag`, `team`, `house`, `type`, `kind`, `waypoint` and `cell`",
            ));
        }
        if objects.health.is_some() {
            return Err(Error::new("only `damage` takes `health`"));
        }
        let fits = |(_, object): &(usize, &Object)| {
            tag.is_none_or(|_| object.tagged_as == tag)
                && team.is_none_or(|_| object.team.map(|team| game.teams[team].definition) == team)
                && house.is_none_or(|house| object.house == house)
                && of_type.is_none_or(|_| object.object_type == of_type)
                && objects.kind.is_none_or(|kind| object.kind == kind)
                && cell.is_none_or(|_| object.cell == cell)
                && is_fit(object)
        };
        let mut found: Vec<_> = game.living().filter(fits).map(|(index, _)| index).collect();
        if tag.is_some() {
            found.sort_by_key(|&object| game.tag_on(object).is_none());
        }
        found.truncate(objects.count.unwrap_or(if objects.all { usize::MAX } else { 1 }));
        self.game.work += self.game.objects.len() as u64 / 4;
        Ok(found)
    }

    /// Does something to each object that an input means, with the house that does it.
    fn on(
        &mut self,
        objects: &Objects,
        is_fit: impl Fn(&Object) -> bool,
        each: impl Fn(&mut Self, usize, Option<usize>) -> Result<()>,
    ) -> Result<bool> {
        let by = match objects.by.as_deref() {
            Some(name) if name.eq_ignore_ascii_case("nobody") => Some(None),
            name => name.map(|name| self.program.house_named(name).map(Some)).transpose()?,
        };
        let found = self.select(objects, is_fit)?;
        let any_found = !found.is_empty();
        self.each_alive(found, |turn, object| {
            let enemy = || Some(turn.program.houses.enemy_of(turn.game.objects[object].house));
            let by = by.unwrap_or_else(enemy);
            each(turn, object, by)
        })?;
        Ok(any_found)
    }

    fn tell_each(&mut self, objects: &Objects, events: &[i32]) -> Result<bool> {
        self.on(objects, any, |turn, object, _| turn.tell(object, events, None))
    }

    fn move_objects(&mut self, objects: &Objects) -> Result<bool> {
        let cell = self.spot(objects.waypoint, objects.cell)?;
        let cell =
            cell.ok_or_else(|| Error::new("`move` needs a `waypoint` or a `cell` to go to"))?;
        let movers = Objects { waypoint: None, cell: None, ..objects.clone() };
        self.on(
            &movers,
            |object| object.kind != Kind::Building,
            |turn, index, _| {
                let object = turn.game.object_mut(index);
                object.cell = Some(cell);
                let house = object.house;
                if object.kind != Kind::Aircraft {
                    turn.arrive(cell, house, Some(index))?;
                }
                turn.tell(index, &[NEAR_WAYPOINT], None)
            },
        )
    }

    fn damage(&mut self, objects: &Objects) -> Result<bool> {
        if objects.health.is_some_and(|percent| !(1..100).contains(&percent)) {
            return Err(Error::new("`health` is the percentage left, from 1 to 99")
                .help("use `destroy` to kill an object, and `repair` to make it whole"));
        }
        let left =
            objects.health.map_or(FULL_HEALTH, |percent| (percent * FULL_HEALTH).div_ceil(100));
        self.on(&Objects { health: None, ..objects.clone() }, any, |turn, object, by| {
            turn.hit(object, left.min(turn.game.objects[object].health - 1).max(1), by)
        })
    }

    /// The offer names the soldier, so it takes no tag off the object that is entered.
    fn infiltrate(&mut self, object: usize, house: Option<usize>) -> Result<()> {
        if let Some(tag) = self.game.tag_on(object).filter(|_| house.is_some()) {
            self.offer(tag, &Offer { house, ..Offer::of(ENTERED) })?;
        }
        Ok(())
    }

    fn discover(&mut self, objects: &Objects) -> Result<bool> {
        let player = self.program.houses.player;
        self.on(
            objects,
            |object| !object.is_discovered && object.house != player,
            |turn, index, _| {
                let object = turn.game.object_mut(index);
                object.is_discovered = true;
                let house = object.house;
                turn.tell(index, &[DISCOVERED], None)?;
                turn.touch(house).is_discovered = true;
                turn.game.signal(Signal::House(house));
                Ok(())
            },
        )
    }

    fn collect_crate(&mut self) -> bool {
        self.game.crate_collected = true;
        self.wake_listeners(ANY_CRATE);
        true
    }

    fn build(&mut self, product: &Product) -> Result<bool> {
        let (program, house) = (self.program, self.house_or_player(&product.house)?);
        let fields = [
            (Kind::Building, &product.building),
            (Kind::Vehicle, &product.unit),
            (Kind::Infantry, &product.infantry),
            (Kind::Aircraft, &product.aircraft),
        ];
        let mut given = fields.into_iter().filter_map(|(kind, name)| Some((kind, name.as_ref()?)));
        let (Some((kind, name)), None) = (given.next(), given.next()) else {
            return Err(Error::new(
                "give exactly one of `building`, `unit`, `infantry` and `aircraft`",
            ));
        };
        let (object_type, number) = match name {
            &Name::Number(number) => {
                let is_it = |known: &ObjectType| known.kind == kind && known.number == Some(number);
                (program.types.iter().position(is_it), Some(number))
            }
            Name::Text(name) if program.rules.has_rules_file => {
                let index = program.type_named(name)?;
                if program.types[index].kind != kind {
                    return Err(Error::new(format!(
                        "the rules list {name} under another kind of object"
                    )));
                }
                (Some(index), program.types[index].number)
            }
            // Events name a type by its number, which only the rules file gives.
            Name::Text(name) => {
                self.trace.assume("type_has_no_number").with("type", name);
                (program.names.types.get(name), None)
            }
        };
        let count = product.count.unwrap_or(1);
        if count > MADE_MAX {
            return Err(Error::new(format!("`count` cannot be more than {MADE_MAX}")));
        }
        for _ in 0..count {
            self.create(house, kind, object_type, number)?;
            self.game.houses[house].last_built[kind as usize] = number;
        }
        self.wake_listeners(BUILD_BUILDING + kind as i32);
        Ok(count > 0)
    }

    fn raise(&mut self, definition: usize) -> Result<bool> {
        let is_waiting = |&team: &usize| self.game.teams[team].stage == Stage::Recruiting;
        let waiting = self.game.living_teams(definition).find(is_waiting);
        let team = match waiting {
            None if self.program.teams[definition].is_raised_by_ai => {
                self.create_team(definition)?
            }
            waiting => waiting,
        };
        Ok(team.map(|team| self.recruit(team)).transpose()?.is_some())
    }

    fn team_step(&mut self, definition: usize, step: Option<usize>) -> Result<bool> {
        let team_type = &self.program.teams[definition];
        if let Some(step) = step.filter(|&step| step >= team_type.steps.len()) {
            let steps = team_type.steps.len();
            return Err(Error::new(format!("the script of team {team_type} has no step {step}"))
                .help(format!("it has {steps} steps, counted from 0")));
        }
        let found = self.game.living_teams(definition).find(|&team| {
            let team = &self.game.teams[team];
            step.map_or(team.next.is_some(), |step| team.can_reach(self.program, step))
        });
        Ok(found.map(|team| self.hurry(team, step)).transpose()?.is_some())
    }
}

fn any(_: &Object) -> bool {
    true
}
