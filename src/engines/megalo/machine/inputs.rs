//! Applies inputs.
//!
//! A name that the gametype can never have is an error. An input that the moment does not allow,
//! such as taking a flag that is gone, is traced as ignored: an edit to the script can cause that,
//! and should show as a difference.

use super::map::{AREA, Placement};
use super::names::OBJECT_CELLS;
use super::players::{Death, QUIT};
use super::timers::from_seconds;
use super::{Hand, TICKS_PER_SECOND, World};
use crate::engines::megalo::Input;
use crate::engines::megalo::program::layout::{self, Handle, NONE, PLAYER_COUNT};
use crate::engines::megalo::program::words::{BUTTONS, OBJECT_TYPES, TEAMS, Words};
use crate::engines::megalo::program::{Scope, Type, Version, When};
use crate::{Error, Result, Trace};

/// A migration this soon after another is a double one.
const DOUBLE_MIGRATION_TICKS: u64 = 5 * TICKS_PER_SECOND;
const HEADSHOT: i32 = 5;

enum Refusal {
    Ignored(String),
    Bad(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Bad(error)
    }
}

type Outcome<T = ()> = Result<T, Refusal>;

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Outcome {
    if holds { Ok(()) } else { Err(Refusal::Ignored(otherwise())) }
}

fn listed(words: &Words, word: &str) -> Result<i32> {
    let unknown =
        || Error::new(format_args!("unknown {} `{word}`", words.what)).suggest(word, words.names());
    words.find(word).filter(|index| *index >= 0).ok_or_else(unknown)
}

fn team_named(name: &str) -> Result<Handle> {
    Ok(layout::team(listed(&TEAMS, name)? as usize))
}

impl World {
    pub fn apply(&mut self, input: &Input, trace: &mut Trace) -> Result<()> {
        self.disturb();
        match self.try_apply(input, trace) {
            Ok(()) => {}
            Err(Refusal::Ignored(why)) => _ = trace.effect("input_ignored").with("why", why),
            Err(Refusal::Bad(error)) => return Err(error),
        }
        Ok(())
    }

    fn try_apply(&mut self, input: &Input, trace: &mut Trace) -> Outcome {
        match input {
            Input::Join { player, team } => self.join(*player, team.as_deref())?,
            Input::Quit { player } => self.quit(self.in_match(*player)?),
            Input::Team { player, team } => {
                let (player, team) = (self.in_match(*player)?, team_named(team)?);
                require(self.has_teams(), || "teams are off".into())?;
                self.open_team(team);
                self.edit(player as usize + layout::TEAM, team, trace);
            }
            Input::Species { player, species } => {
                self.players[layout::index_of(self.in_match(*player)?)].species = *species
            }
            Input::Spawn { player } => {
                require(self.body(self.in_match(*player)?) == NONE, || {
                    format!("player {player} is alive")
                })?;
                self.revived(*player)?;
            }
            Input::Kill { victim, killer, cause, headshot, assist, damage } => {
                let killer = self.joined(*killer)?;
                let assist = assist.map_or(Ok(NONE), |assist| self.joined(assist))?;
                let death = Death {
                    object: self.revived(*victim)?,
                    killer,
                    assist: if assist == killer { NONE } else { assist },
                    special: cause
                        .map_or(if *headshot { HEADSHOT } else { 0 }, |cause| cause as i32),
                    damage: damage.unwrap_or(0).into(),
                    ..Death::default()
                };
                self.kill(death);
            }
            Input::Die { player } => {
                let object = self.revived(*player)?;
                self.kill(Death { object, ..Death::default() });
            }
            Input::Press { player, button } | Input::Release { player, button } => {
                let (number, button) =
                    (layout::index_of(self.in_match(*player)?), listed(&BUTTONS, button)?);
                let buttons = &mut self.players[number].buttons;
                buttons.retain(|(held, _)| *held != button);
                buttons
                    .extend(matches!(input, Input::Press { .. }).then_some((button, self.clock)));
            }
            Input::TimerSet { name, seconds } => {
                for cell in self.timers_named(name)? {
                    self.edit(cell, from_seconds((*seconds).try_into().unwrap_or(i32::MAX)), trace);
                }
            }
            Input::HostMigration => self.migrate(false, trace),
            Input::DoubleMigration => self.migrate(true, trace),
            _ => return self.apply_to_objects(input, trace),
        }
        Ok(())
    }

    fn apply_to_objects(&mut self, input: &Input, trace: &mut Trace) -> Outcome {
        match input {
            Input::Enter { player, area } => {
                let (area, body) = (self.find(area)?, self.alive(*player)?);
                self.enter(body, area);
            }
            Input::Leave { player, area } => {
                let (area, body) =
                    (area.as_ref().map(|area| self.find(area)).transpose()?, self.alive(*player)?);
                let movers: Vec<_> = self.carriers(body).collect();
                self.within.retain(|(object, inside)| {
                    !movers.contains(object) || area.is_some_and(|area| area != *inside)
                });
            }
            Input::PickUp { player, object } => {
                let (item, body) = (self.find(object)?, self.alive(*player)?);
                require(self.is_loose(item) && self.can_carry(body, item), || {
                    format!("{object} is not free to take")
                })?;
                let may_take = self.may_take(layout::player((*player).into()), item);
                require(may_take, || {
                    format!("the pickup filter of {object} leaves out player {player}")
                })?;
                self.hand_over(body, item, true);
            }
            Input::Drop { player, object } => {
                let body = self.alive(*player)?;
                let item = object
                    .as_ref()
                    .map_or(Ok(self.held(body, Hand::Primary)), |object| self.find(object))?;
                let is_held = self.object(item).is_some_and(|item| item.holder == body);
                require(is_held && self.release(item), || {
                    format!("player {player} is not holding that")
                })?;
            }
            Input::Board { player, vehicle } => {
                let (handle, body) = (self.find(vehicle)?, self.alive(*player)?);
                require(self.can_carry(handle, body), || {
                    format!("player {player} is carrying {vehicle}")
                })?;
                self.board(body, handle);
            }
            Input::Alight { player } => require(self.release(self.alive(*player)?), || {
                format!("player {player} is on foot")
            })?,
            Input::Equipment { player, active } => {
                let equipment = self.held(self.alive(*player)?, Hand::Equipment);
                require(equipment != NONE, || format!("player {player} has no armour ability"))?;
                self.change(equipment, |equipment| equipment.is_in_use = *active);
            }
            Input::Aim { player, object } => {
                let target = object.as_ref().map_or(Ok(NONE), |object| self.find(object))?;
                self.players[layout::index_of(self.in_match(*player)?)].target = target;
            }
            Input::Place { label, kind, team, user_data } => {
                let placement =
                    self.placement(label.as_deref(), kind.as_deref(), team.as_deref(), *user_data)?;
                let placed = self.place(&placement);
                require(placed != NONE, || "the map is full".into())?;
                self.placed.push(placement);
                trace.effect("placed").with("object", self.handle_name(placed));
            }
            Input::Move { object, area } => {
                let (object, area) =
                    (self.find(object)?, area.as_ref().map(|area| self.find(area)).transpose()?);
                self.lift(object);
                area.into_iter().for_each(|area| self.enter(object, area));
            }
            Input::OutOfBounds { object } => {
                self.change(self.find(object)?, |object| object.is_out_of_bounds = true)
            }
            Input::Destroy { object, killer } => {
                let (handle, killer) =
                    (self.find(object)?, killer.map_or(Ok(NONE), |killer| self.joined(killer))?);
                require(self.member(handle, layout::INVINCIBLE) == 0, || {
                    format!("{object} is invincible")
                })?;
                self.kill(Death { object: handle, killer, ..Death::default() });
            }
            Input::Reading { object, of, value } => {
                self.reading(self.find(object)?, of, (*value).into(), trace)?
            }
            Input::Distance { from, to, feet } => {
                let (from, to) = (self.find(from)?, self.find(to)?);
                self.distances.insert((from.min(to), from.max(to)), (*feet).max(1).into());
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether an object lies where a player could take it.
    pub fn is_loose(&self, handle: Handle) -> bool {
        self.carriers(handle).count() == 1
            && self.object(handle).is_some_and(|object| !object.is_biped() && !object.is_dead)
    }

    fn joined(&self, number: u8) -> Result<Handle> {
        match self.players.get(usize::from(number)) {
            Some(player) if player.has_joined => Ok(layout::player(number.into())),
            Some(_) => Err(Error::new(format_args!("player {number} is not in the match"))
                .help(format_args!("players are numbered from 0: set `players={}`, or use `join(player: {number})`", number + 1))),
            None => Err(no_such_player(number)),
        }
    }

    fn in_match(&self, number: u8) -> Outcome<Handle> {
        let player = self.joined(number)?;
        require(self.players[usize::from(number)].is_present, || {
            format!("player {number} has quit")
        })?;
        Ok(player)
    }

    /// A player's body.
    fn alive(&self, number: u8) -> Outcome<Handle> {
        let body = self.body(self.in_match(number)?);
        require(body != NONE, || format!("player {number} is dead"))?;
        Ok(body)
    }

    /// A player's body, for which they spawn if they must.
    fn revived(&mut self, number: u8) -> Outcome<Handle> {
        let player = self.in_match(number)?;
        require(!self.is_dying(number.into()), || format!("player {number} died on this tick"))?;
        if self.body(player) == NONE {
            self.spawn(number.into());
        }
        self.alive(number)
    }

    fn join(&mut self, number: u8, team: Option<&str>) -> Outcome {
        let team = team.map(team_named).transpose()?;
        let player = self.players.get(usize::from(number)).ok_or_else(|| no_such_player(number))?;
        require(!player.is_present, || format!("player {number} is in the match"))?;
        require(!self.is_dying(number.into()), || format!("player {number} quit on this tick"))?;
        self.delete(self.players[usize::from(number)].corpse);
        self.admit(number.into(), team);
        self.equip(number.into());
        Ok(())
    }

    fn quit(&mut self, player: Handle) {
        let state = &mut self.players[layout::index_of(player)];
        (state.is_present, state.respawn_at) = (false, None);
        self.kill(Death { object: self.body(player), how: QUIT, ..Death::default() });
    }

    /// The new host was never sent `local` variables, and so has their first values.
    fn migrate(&mut self, twice: bool, trace: &mut Trace) {
        let program = self.program.clone();
        for owner in self.owners().collect::<Vec<_>>() {
            for (cell, ty, variable) in
                Self::variable_cells(&program, owner).filter(|(.., variable)| !variable.networked)
            {
                self.edit(cell, self.initial_value(ty, &variable.initial), trace);
            }
        }
        let follows = self
            .last_migration
            .replace(self.clock)
            .is_some_and(|last| self.clock - last <= DOUBLE_MIGRATION_TICKS);
        self.migrations.push(When::HostMigration);
        if (twice || follows) && program.version >= Version::Release {
            self.migrations.push(When::DoubleMigration);
        }
    }

    fn find(&self, name: &str) -> Outcome<Handle> {
        let is_named = |handle: &&Handle| {
            self.object(**handle).is_some_and(|object| {
                object.name.eq_ignore_ascii_case(name) || object.stem().eq_ignore_ascii_case(name)
            })
        };
        // A body that its player has left can share a name with the next.
        let rank = |handle: &&Handle| {
            self.object(**handle)
                .map(|object| (object.is_dead, object.player == NONE, object.serial))
        };
        if let Some(handle) = self.order.iter().filter(is_named).min_by_key(rank) {
            return Ok(*handle);
        }
        let stem = name
            .rsplit_once(':')
            .filter(|(_, number)| number.parse::<u32>().is_ok())
            .map_or(name, |(stem, _)| stem);
        let labels = self.program.labels().chain(["body"]);
        if OBJECT_TYPES.find(stem).is_some()
            || labels.clone().any(|label| label.eq_ignore_ascii_case(stem))
        {
            return Err(Refusal::Ignored(format!("there is no {name} now")));
        }
        let error = Error::new(format_args!("no object can be named `{name}`"));
        let error = error.help("name an object by its label or type, and its number: `flag:1`");
        Err(error
            .suggest(stem, labels.map(str::to_owned).chain(OBJECT_TYPES.names().map(str::to_owned)))
            .into())
    }

    fn placement(
        &self,
        label: Option<&str>,
        kind: Option<&str>,
        team: Option<&str>,
        user_data: Option<i16>,
    ) -> Result<Placement> {
        let known = |label: &str| {
            let found = self.program.labels().find(|known| known.eq_ignore_ascii_case(label));
            found.map(Into::into).ok_or_else(|| {
                Error::new(format_args!("no `map_object` has the label `{label}`"))
                    .suggest(label, self.program.labels())
            })
        };
        Ok(Placement {
            label: label.map(known).transpose()?,
            kind: kind.map_or(Ok(AREA), |kind| listed(&OBJECT_TYPES, kind))?,
            team: team.map_or(Ok(layout::team(layout::NEUTRAL)), team_named)?,
            user_data: user_data.unwrap_or(0).into(),
        })
    }

    fn reading(&mut self, object: Handle, of: &str, value: i32, trace: &mut Trace) -> Result<()> {
        const READINGS: [&str; 6] =
            ["health", "shield", "power", "position", "speed", "orientation"];
        let of =
            READINGS.into_iter().find(|name| name.eq_ignore_ascii_case(of)).ok_or_else(|| {
                Error::new(format_args!("an object has no reading of `{of}`"))
                    .help(format_args!("use one of {}", READINGS.join(", ")))
            })?;
        self.change(object, |object| match of {
            "speed" => object.speed = Some(value),
            "orientation" => object.orientation = Some(value),
            "health" | "shield" => object.is_vitality_known = true,
            _ => {}
        });
        if let Some((offset, _)) = OBJECT_CELLS.iter().find(|(_, name)| *name == of) {
            self.edit(object as usize + offset, value, trace);
        }
        Ok(())
    }

    /// A timer by its full name, a global by its own, or a member of every owner.
    fn timers_named(&self, name: &str) -> Outcome<Vec<usize>> {
        let names: Vec<_> =
            self.timer_cells().map(|cell| (cell, self.cell_name(cell).to_string())).collect();
        for wanted in [name.to_owned(), format!("global.{name}")] {
            if let Some((cell, _)) = names.iter().find(|(_, known)| *known == wanted) {
                return Ok(vec![*cell]);
            }
        }
        let cells: Vec<_> = names
            .iter()
            .filter(|(_, known)| known.ends_with(&format!("].{name}")))
            .map(|(cell, _)| *cell)
            .collect();
        let member = name.rsplit_once("].").map_or(name, |(_, member)| member);
        let mut members =
            Scope::ALL[1..].iter().flat_map(|scope| self.program.variables(*scope, Type::Timer));
        if cells.is_empty() && !members.any(|timer| *timer.name == *member) {
            return Err(Error::new(format_args!("there is no timer `{name}`"))
                .suggest(name, self.program.timer_names())
                .into());
        }
        require(!cells.is_empty(), || format!("nothing has the timer {name} now"))?;
        Ok(cells)
    }
}

fn no_such_player(number: u8) -> Error {
    Error::new(format_args!(
        "there is no player {number}: they are numbered from 0 to {}",
        PLAYER_COUNT - 1
    ))
}
