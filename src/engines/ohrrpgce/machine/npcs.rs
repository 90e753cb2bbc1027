//! The NPCs on the map: finding them, and setting them off.

use std::sync::Arc;

use super::heroes::Walker;
use super::schedule::Cause;
use super::{Play, State};
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::extra::Extra;
use crate::engines::ohrrpgce::game::fields::TriggerKind;
use crate::engines::ohrrpgce::game::map::{
    Activation, NPC_SLOTS, NpcDefinition, NpcId, Placement, npc_word,
};
use crate::engines::ohrrpgce::game::point::{Direction, Point, TILE};

/// The values of an NPC's setting for what it does when spoken to.
const TURNS_BACK: i32 = 1;
const NEVER_TURNS: i32 = 2;

#[derive(Clone)]
pub struct Npc {
    pub slot: usize,
    pub id: NpcId,
    /// Its tags allow it, and its one-time flag is off.
    pub present: bool,
    pub position: Point,
    pub direction: Direction,
    pub walker: Walker,
    pub extra: Extra,
    pub ignores_walls: bool,
    pub obstructs: bool,
    pub usable: bool,
    pub moves: bool,
    /// It follows walls, and is waiting for someone to get out of the way.
    pub gives_way: bool,
    /// Ticks until it looks for a path again, after finding none.
    pub path_delay: i32,
}

impl Npc {
    pub fn placed(placement: &Placement) -> Self {
        Self {
            slot: placement.slot,
            id: placement.id,
            present: true,
            position: placement.tile * TILE,
            direction: placement.direction,
            walker: Walker::default(),
            extra: Extra::default(),
            ignores_walls: false,
            obstructs: true,
            usable: true,
            moves: true,
            gives_way: false,
            path_delay: 0,
        }
    }

    /// The number by which scripts name this one copy.
    pub fn reference(&self) -> i32 {
        !(self.slot as i32)
    }

    pub fn walk(&mut self, direction: Direction, tiles: i32) {
        self.direction = direction;
        self.walker.walk(direction, tiles);
    }
}

#[derive(Clone, Copy)]
pub struct Speaker {
    pub slot: usize,
    turn_back: Option<Direction>,
}

impl State {
    pub fn find_definition(&self, id: NpcId) -> Option<&NpcDefinition> {
        if id.shared { &self.shared_definitions } else { &self.map.definitions }.at(id.number)
    }

    /// An NPC with no definition is never present, so the blank is never acted on.
    pub fn definition(&self, id: NpcId) -> &NpcDefinition {
        self.find_definition(id).unwrap_or(&NpcDefinition([0; _]))
    }

    pub fn definition_mut(&mut self, id: NpcId) -> Option<&mut NpcDefinition> {
        Arc::make_mut(if id.shared {
            &mut self.shared_definitions
        } else {
            &mut self.map.definitions
        })
        .at_mut(id.number)
    }

    pub fn present_npcs(&self) -> impl Iterator<Item = &Npc> {
        self.npcs.iter().filter(|npc| npc.present)
    }

    pub fn npc_in_slot(&self, slot: usize) -> Option<usize> {
        self.npcs.binary_search_by_key(&slot, |npc| npc.slot).ok()
    }

    pub fn first_copy(&self, id: NpcId) -> Option<usize> {
        self.npcs.iter().position(|npc| npc.present && npc.id == id)
    }

    /// Finds an NPC as scripts name one: by a negative reference, or as the first copy of one of the map's definitions.
    pub fn find_npc(&self, reference: i32) -> Option<usize> {
        match reference {
            ..0 => self.npc_in_slot(!reference as usize),
            number => self.first_copy(NpcId { number, shared: false }),
        }
    }

    /// Takes the highest free slot or, failing that, the highest of an NPC that is absent.
    pub fn create_npc(&mut self, id: NpcId, tile: Point, direction: Direction) -> Option<i32> {
        self.find_definition(id)?;
        let free = (0..NPC_SLOTS).rfind(|&slot| self.npc_in_slot(slot).is_none());
        let slot = free.or_else(|| Some(self.npcs.iter().rfind(|npc| !npc.present)?.slot))?;
        let npc = Npc::placed(&Placement { slot, id, tile: self.map.confine(tile, 1), direction });
        let reference = npc.reference();
        self.npcs.retain(|npc| npc.slot != slot);
        self.npcs.insert(self.npcs.partition_point(|npc| npc.slot < slot), npc);
        Some(reference)
    }

    pub fn allows(&self, definition: &NpcDefinition) -> bool {
        let used = self.one_time_flags.get(definition.0[npc_word::ONE_TIME_FLAG] as usize);
        !used && self.tags_allow(npc_word::TAGS.map(|word| definition.0[word]))
    }

    pub fn update_presence(&mut self) {
        for index in 0..self.npcs.len() {
            self.npcs[index].present = self
                .find_definition(self.npcs[index].id)
                .is_some_and(|definition| self.allows(definition));
        }
        self.schedule.fuel -= self.npcs.len() as i64;
    }

    /// The NPC that is on, entering or leaving the tile ahead of the hero. One that is leaving comes back.
    pub fn npc_to_use(&mut self) -> Option<usize> {
        let hero = self.hero(0);
        let ahead = self.map.wrap(hero.position + hero.direction.step() * TILE, TILE);
        for (index, npc) in self.npcs.iter().enumerate() {
            if !npc.present
                || !npc.usable
                || self.definition(npc.id).activation() == Activation::StepOn
            {
                continue;
            }
            let mid_step = (npc.position.x % TILE != 0) != (npc.position.y % TILE != 0);
            let (end, step) = (
                self.map.confine(npc.position + npc.walker.go, TILE),
                npc.walker.go.map(i32::signum) * TILE,
            );
            if npc.position == ahead || mid_step && end == ahead {
                return Some(index);
            }
            if mid_step && end - step == ahead {
                self.npcs[index].walker.go = npc.walker.go - step;
                return Some(index);
            }
        }
        None
    }

    /// Ends a conversation.
    pub fn release_speaker(&mut self) {
        if let Some(Speaker { slot, turn_back: Some(direction) }) = self.speaker.take()
            && let Some(npc) = self.npc_in_slot(slot)
        {
            self.npcs[npc].direction = direction;
        }
    }
}

impl Play<'_> {
    /// Activates an NPC as if the hero had walked up to it.
    pub fn reach_npc(&mut self, id: NpcId, kind: TriggerKind) -> Result<(), &'static str> {
        let npc = self.state.first_copy(id).ok_or("that NPC is not on this map now")?;
        if !self.state.npcs[npc].usable {
            return Err("a script has made that NPC unusable");
        }
        self.activate_npc(npc, Some(kind));
        Ok(())
    }

    /// `by_hero` says how the hero set it off. Without it, a script did, and the NPC does not turn.
    pub fn activate_npc(&mut self, index: usize, by_hero: Option<TriggerKind>) {
        let Npc { slot, id, direction, .. } = self.state.npcs[index];
        let words = self.state.definition(id).0;
        let event = self.trace.set("npc", id.number);
        let event = if id.shared { event.with("global", true) } else { event };
        if by_hero.is_some() {
            event.because_of_input();
        }
        if words[npc_word::ITEM] > 0 {
            self.give_item(words[npc_word::ITEM] - 1, 1);
            self.update_party_tags();
        }
        let turns = by_hero.is_some() && words[npc_word::FACING] != NEVER_TURNS;
        if turns {
            self.state.npcs[index].direction = self.state.hero(0).direction.turn(2);
        }
        self.set_one_time_flag(words[npc_word::ONE_TIME_FLAG], true);
        let arguments = [words[npc_word::SCRIPT_ARGUMENT], self.state.npcs[index].reference()];
        self.trigger(
            by_hero.unwrap_or(TriggerKind::NpcUse),
            words[npc_word::SCRIPT],
            &arguments,
            Cause::Set("npc"),
        );
        if words[npc_word::VEHICLE] > 0 {
            self.mount(index, false);
        }
        if words[npc_word::TEXT_BOX] > 0 {
            // An NPC that talks stays until it has finished, whatever happens to its tags.
            let turn_back = (turns && words[npc_word::FACING] == TURNS_BACK).then_some(direction);
            self.state.speaker = Some(Speaker { slot, turn_back });
            self.open_box_because(words[npc_word::TEXT_BOX], Some("npc"));
            self.state.refresh_menus();
        } else {
            self.tags_changed();
        }
    }
}
