//! The actions that make, move and remove objects. One that does nothing leaves no event.

use super::journal::Sort;
use super::players::Death;
use super::{Hand, Machine};
use crate::engines::megalo::program::actions::Deed;
use crate::engines::megalo::program::layout::{self, Handle, NONE};
use crate::engines::megalo::program::{Action, Type};

impl Machine<'_> {
    pub(super) fn deed(&mut self, index: usize, action: &Action, deed: Deed) {
        let operand = |position: usize| {
            let reference = action.args.get(position).and_then(|arg| arg.refs().first());
            reference.map_or(NONE, |reference| self.world.read(reference))
        };
        let (first, second) = (operand(0), operand(1));
        // An action that is given a player acts on the body.
        let is_player = action.refs().next().is_some_and(|reference| reference.ty == Type::Player);
        let subject = if is_player { self.world.body(first) } else { first };
        self.work += self.world.order.len() as u64 / 4;
        match deed {
            Deed::Create => self.create(index, action, second),
            Deed::MapScript => {
                self.world.assume(self.trace, action.spec.name, "map scripts do nothing");
                self.one_off(index);
            }
            Deed::Possess if first != NONE => self.possess(index, first, second),
            _ if subject == NONE => {}
            Deed::Tunnel if second != NONE => {
                let tunnel = self.make(index, action.word(2), None);
                if tunnel != NONE {
                    self.world.set_member(tunnel, layout::BOUNDED, 1);
                }
                self.store(action.reference(4), tunnel);
            }
            Deed::Delete => {
                self.one_off(index);
                self.world.delete(subject);
            }
            Deed::Destroy if self.world.object(subject).is_some_and(|object| !object.is_dead) => {
                self.one_off(index);
                self.destroy(subject);
            }
            Deed::Attach if self.world.can_carry(second, subject) => {
                self.attach(index, action, subject, second)
            }
            Deed::Detach => self.attach(index, action, subject, NONE),
            Deed::Seat if self.is_new_load(second, subject) => {
                self.one_off(index);
                self.world.board(subject, second);
            }
            Deed::HandOver if self.is_new_load(subject, second) => {
                self.one_off(index);
                self.world.hand_over(subject, second, true);
            }
            Deed::Give => self.give(index, action, subject),
            Deed::Drop => self.drop_weapon(
                index,
                action,
                self.world.held(subject, Hand::weapon(action.word(1))),
            ),
            _ => {}
        }
    }

    fn is_new_load(&self, carrier: Handle, load: Handle) -> bool {
        self.world.can_carry(carrier, load) && self.world.carriers(load).nth(1) != Some(carrier)
    }

    /// Makes an object, and journals the action with the object as one more operand.
    fn make(&mut self, index: usize, kind: i32, label: Option<&str>) -> Handle {
        let made = if kind < 0 { NONE } else { self.world.create(kind, label, 0) };
        if made != NONE {
            self.one_off(index);
            self.world.journal.operands.push(made);
        } else if kind >= 0 {
            self.world.assume(self.trace, "object_limit", super::objects::OBJECTS_MAX as u32);
        }
        made
    }

    fn create(&mut self, index: usize, action: &Action, at: Handle) {
        let program = self.program;
        let label = usize::try_from(action.word(3))
            .ok()
            .and_then(|filter| program.filters[filter].label.as_deref());
        let made = self.make(index, action.word(0), label);
        if made != NONE && at != NONE {
            self.world.put_beside(made, at);
            if self.world.member(at, layout::BOUNDED) != 0 {
                self.world.enter(made, at);
            }
        }
        if let Some(result) = action.output() {
            self.store(result, made);
        }
    }

    pub(super) fn destroy(&mut self, object: Handle) {
        self.world.kill(Death { object, ..Death::default() });
    }

    /// Scripts that move objects detach and attach them on every tick, so these are settings.
    fn attach(&mut self, index: usize, action: &Action, child: Handle, parent: Handle) {
        let old = self.world.member(child, layout::PARENT);
        let is_carried_otherwise = old == NONE && self.world.carriers(child).nth(1).is_some();
        let places = self.world.within.len();
        if parent != old || is_carried_otherwise {
            self.world.release(child);
            if parent != NONE {
                self.world.within.retain(|(object, _)| *object != child);
            } else if old != NONE {
                // Attaching and detaching is how a script takes an object to another.
                self.world.enter(child, old);
            }
            self.world.set_member(child, layout::PARENT, old);
            self.write(child as usize + layout::PARENT, parent, Sort::Hidden);
        }
        self.world.restless |= is_carried_otherwise || places != self.world.within.len();
        let cell = child as usize + action.slot;
        match (is_carried_otherwise, parent) {
            (true, NONE) => self.one_off(index),
            (false, NONE) if old == NONE => {}
            (false, NONE) => _ = self.remember(index, cell, 0),
            _ => _ = self.remember(index, cell, self.digest(action).0),
        }
    }

    fn possess(&mut self, index: usize, player: Handle, body: Handle) {
        let is_free = self
            .world
            .object(body)
            .is_some_and(|body| body.is_biped() && !body.is_dead && body.player == NONE);
        if is_free && self.world.player(player).is_some_and(|player| player.is_present) {
            self.one_off(index);
            self.world.possess(player, body);
        }
    }

    fn give(&mut self, index: usize, action: &Action, body: Handle) {
        const SECONDARY: i32 = 1;
        let has_room = self.world.held(body, Hand::Secondary) == NONE;
        if has_room && self.world.object(body).is_some_and(|body| body.is_biped() && !body.is_dead)
        {
            let weapon = self.make(index, action.word(1), None);
            if weapon != NONE {
                self.world.hand_over(body, weapon, action.word(2) != SECONDARY);
            }
        }
    }

    fn drop_weapon(&mut self, index: usize, action: &Action, weapon: Handle) {
        if self.world.release(weapon) {
            self.one_off(index);
            if action.has(2) {
                self.world.delete(weapon);
            }
        }
    }
}
