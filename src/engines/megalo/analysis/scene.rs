//! The parts of a match that the search can act on.

use super::needs::Needs;
use crate::engines::megalo::Input;
use crate::engines::megalo::machine::{Hand, World};
use crate::engines::megalo::program::Type;
use crate::engines::megalo::program::layout::{self, Handle, NONE};

const PLAYERS_MAX: usize = 6;
const OBJECTS_MAX: usize = 12;

pub struct Scene<'a> {
    pub world: &'a World,
    pub players: Vec<u8>,
    /// Objects that a player could take.
    pub items: Vec<Handle>,
    /// Objects whose boundaries the script may test, those that it has singled out first.
    pub areas: Vec<Handle>,
}

impl<'a> Scene<'a> {
    pub fn of(world: &'a World) -> Self {
        let variables =
            world.owners().flat_map(|owner| World::variable_cells(&world.program, owner));
        let held = variables.filter(|(_, ty, variable)| *ty == Type::Object && variable.networked);
        let held: Vec<_> = held.map(|(cell, ..)| world.cells[cell]).collect();
        let objects =
            || world.order.iter().filter_map(|handle| Some((*handle, world.object(*handle)?)));
        let filters = world.program.survey().area_filters;

        let areas = objects().filter(|(handle, object)| {
            let is_of_interest =
                held.contains(handle) || object.filters & filters != 0 || !object.is_placed;
            is_of_interest && world.member(*handle, layout::BOUNDED) != 0 && !object.is_dead
        });
        let mut areas: Vec<_> = areas.map(|(handle, _)| handle).collect();
        areas.sort_by_key(|area| !held.contains(area));
        areas.truncate(OBJECTS_MAX);

        let items =
            objects().filter(|(handle, object)| world.is_loose(*handle) && object.is_portable());
        let mut items: Vec<_> = items.map(|(handle, _)| handle).collect();
        items.sort_by_key(|item| world.object(*item).is_some_and(|item| item.is_placed));
        items.truncate(OBJECTS_MAX);
        Self {
            world,
            players: world.present().take(PLAYERS_MAX).map(|number| number as u8).collect(),
            items,
            areas,
        }
    }

    pub fn name(&self, object: Handle) -> String {
        self.world.handle_name(object).into_owned()
    }

    pub fn body(&self, player: u8) -> Handle {
        self.world.body(layout::player(player.into()))
    }

    pub fn is_alive(&self, player: u8) -> bool {
        self.body(player) != NONE
    }

    pub fn team(&self, player: u8) -> Handle {
        self.world.member(layout::player(player.into()), layout::TEAM)
    }

    pub fn are_allies(&self, player: u8, other: u8) -> bool {
        player == other || self.team(player) != NONE && self.team(player) == self.team(other)
    }

    pub fn enemy_of(&self, player: u8) -> u8 {
        self.players
            .iter()
            .copied()
            .find(|other| !self.are_allies(player, *other))
            .unwrap_or(player)
    }

    pub fn may_take(&self, player: u8, item: Handle) -> bool {
        self.world.may_take(layout::player(player.into()), item)
    }

    pub fn enter(&self, player: u8, area: Handle) -> Input {
        Input::Enter { player, area: self.name(area) }
    }

    pub fn pick_up(&self, player: u8, item: Handle) -> Input {
        Input::PickUp { player, object: self.name(item) }
    }

    pub fn destroy(&self, object: Handle) -> Input {
        Input::Destroy { object: self.name(object), killer: self.players.first().copied() }
    }

    /// A living player of each of two sides.
    pub fn rivals(&self) -> Vec<u8> {
        let living = || self.players.iter().copied().filter(|player| self.is_alive(*player));
        let Some(first) = living().next() else { return Vec::new() };
        [first].into_iter().chain(living().find(|other| !self.are_allies(first, *other))).collect()
    }

    pub fn is_carrying(&self, player: u8) -> bool {
        let held = self.world.object(self.world.held(self.body(player), Hand::Primary));
        held.is_some_and(|held| held.is_objective())
    }

    pub fn is_mentioned(&self, object: Handle, needs: &Needs) -> bool {
        self.world.object(object).is_some_and(|object| {
            object.filters & needs.filters != 0 || needs.kinds.contains(&object.kind)
        })
    }
}
