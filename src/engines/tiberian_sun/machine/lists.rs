//! The general and house lists, walked without visiting the tags that cannot fire.
//!
//! After an offer, a tag goes to sleep if each of its triggers has a reason not to fire. The
//! trigger waits on that one reason, a frame or a [`Signal`], and wakes the tag when it comes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use super::super::events::{ANY, REMEMBERS, Test};
use super::super::program::{Program, Variable};
use super::slots::Slots;
use super::{Game, Offer, Turn};
use crate::{Error, Result};

/// How often one house tag may fire in a row before it is taken to fire for ever.
const REFIRINGS_MAX: usize = 10_000;

/// Frames, earliest first, each with what is due then.
pub(super) type Alarms = BinaryHeap<Reverse<(i64, usize)>>;

/// A change that can make a failing event pass.
#[derive(Clone, Copy)]
pub(super) enum Signal {
    Variable(Variable),
    Timer,
    Light,
    /// A house lost an object.
    Loss(usize),
    /// A house's money, power, buildings or discovery changed.
    House(usize),
}

impl Signal {
    fn index(self) -> usize {
        match self {
            Self::Variable(variable) => variable.0,
            Self::Timer => Variable::COUNT,
            Self::Light => Variable::COUNT + 1,
            Self::Loss(house) => Variable::COUNT + 2 + 2 * house,
            Self::House(house) => Variable::COUNT + 3 + 2 * house,
        }
    }
}

/// What a failing event is waiting for, from the most to the least likely to come.
pub(super) enum Wait {
    Signal(Signal),
    Frame(i64),
    /// An offer of its own, or nothing at all. Such offers wake the tag themselves.
    Offer,
}

#[derive(Clone)]
pub(super) struct Lists {
    /// The tag in each slot. Slots never move; the game's index is a count of the living ones.
    order: Arc<Vec<usize>>,
    living: Slots,
    awake: Slots,
    alarms: Alarms,
    /// For each signal, the first of a chain of triggers that wait on it.
    waiting: Vec<Option<usize>>,
    /// The slots emptied during the current offer.
    emptied: Vec<usize>,
    /// Two triggers that are exchanged for one frame.
    swap: Option<(usize, usize)>,
}

impl Lists {
    pub fn new(program: &Program) -> Self {
        let slots = program.layout.slots.len();
        Self {
            order: program.layout.slots.clone(),
            living: Slots::full(slots),
            awake: Slots::full(slots),
            alarms: Alarms::new(),
            waiting: vec![None; Signal::Loss(program.houses.list.len()).index()],
            emptied: Vec::new(),
            swap: None,
        }
    }

    pub fn is_restless(&self) -> bool {
        !self.awake.is_empty() || self.swap.is_some()
    }

    pub fn next_alarm(&self) -> Option<i64> {
        self.alarms.peek().map(|alarm| alarm.0.0)
    }

    pub fn remove(&mut self, slot: usize) {
        self.living.remove(slot);
        self.awake.remove(slot);
        self.emptied.push(slot);
    }

    /// The tags of a list, in order.
    pub fn tags(&self, list: Range<usize>) -> Vec<usize> {
        list.filter(|&slot| self.living.contains(slot)).map(|slot| self.order[slot]).collect()
    }
}

impl Game {
    pub(super) fn wake(&mut self, tag: usize) {
        let tag = &self.tags[tag];
        if !tag.is_dead {
            tag.slots.into_iter().flatten().for_each(|slot| self.lists.awake.insert(slot));
        }
    }

    pub(super) fn signal(&mut self, signal: Signal) {
        let mut next = self.lists.waiting[signal.index()].take();
        while let Some(index) = next {
            let trigger = &mut self.triggers[index];
            next = trigger.next_waiting.take();
            trigger.is_waiting = false;
            self.wake(self.triggers[index].tag);
        }
    }

    pub(super) fn ring_alarms(&mut self) {
        while let Some(&Reverse((frame, index))) = self.lists.alarms.peek()
            && frame <= self.frame
        {
            self.lists.alarms.pop();
            if self.triggers[index].alarm.take_if(|alarm| *alarm == frame).is_some() {
                self.wake(self.triggers[index].tag);
            }
        }
    }

    /// Puts a tag to sleep, unless another offer could change something.
    fn settle(&mut self, program: &Program, tag: usize) {
        let mut is_restless = self.settings.never_sleeps;
        for index in self.tags[tag].triggers.clone() {
            is_restless |= self.triggers[index].is_armed() && !self.park(program, index);
        }
        if !is_restless {
            self.tags[tag]
                .slots
                .into_iter()
                .flatten()
                .for_each(|slot| self.lists.awake.remove(slot));
        }
    }

    /// Makes a trigger wait on a reason why it cannot fire. Gives `false` if it has none.
    fn park(&mut self, program: &Program, index: usize) -> bool {
        let trigger = &self.triggers[index];
        let definition = &program.triggers[trigger.definition];
        let mut wait = None;
        for (position, event) in definition.events.iter().enumerate() {
            if trigger.is_marked(position) {
                continue;
            }
            if self.passes(program, trigger, event, &Offer::of(ANY)) {
                // The next offer will mark this, whether or not the trigger fires.
                if matches!(event.test, Test::Built(_)) {
                    return false;
                }
                continue;
            }
            wait = Some(match (wait, self.wait_of(program, trigger, event)) {
                (Some(Wait::Offer), _) | (_, Wait::Offer) => Wait::Offer,
                (Some(Wait::Frame(one)), Wait::Frame(other)) => Wait::Frame(one.max(other)),
                (Some(Wait::Frame(frame)), _) | (_, Wait::Frame(frame)) => Wait::Frame(frame),
                (earlier, signal) => earlier.unwrap_or(signal),
            });
        }
        let can_fire = self.tags[trigger.tag].can_fire(program);
        let trigger = &mut self.triggers[index];
        match wait {
            Some(Wait::Frame(frame)) if trigger.alarm.is_none_or(|alarm| alarm > frame) => {
                trigger.alarm = Some(frame);
                self.lists.alarms.push(Reverse((frame, index)));
            }
            // One that is waiting already is still held up by what it waits on.
            Some(Wait::Signal(signal)) if !trigger.is_waiting => {
                trigger.is_waiting = true;
                trigger.next_waiting = self.lists.waiting[signal.index()].replace(index);
            }
            Some(_) => {}
            // Satisfying a tag that cannot fire does nothing, except to restart a countdown.
            None => {
                let remembers = definition.events.iter().any(|event| event.has(REMEMBERS));
                return !(can_fire || remembers && definition.has_countdown());
            }
        }
        true
    }

    /// Exchanges two trigger instances for the next frame, if they are in one chain or one list.
    pub fn swap(&mut self, program: &Program, first: usize, second: usize) -> bool {
        self.undo_swap(program);
        let [one, other] = [first, second].map(|index| &self.tags[self.triggers[index].tag]);
        let lists =
            |tag: &super::Tag| tag.slots.map(|slot| slot.map(|s| program.layout.list_of(s)));
        let share_a_list =
            lists(one).into_iter().zip(lists(other)).any(|(a, b)| a.is_some() && a == b);
        let can_swap = !one.is_dead && !other.is_dead && (share_a_list || std::ptr::eq(one, other));
        if can_swap {
            self.lists.swap = Some((first, second));
            self.exchange_slots(program);
        }
        can_swap
    }

    pub(super) fn undo_swap(&mut self, program: &Program) {
        self.exchange_slots(program);
        self.lists.swap = None;
    }

    fn exchange_slots(&mut self, program: &Program) {
        let Some((first, second)) = self.lists.swap else { return };
        let tags = [first, second].map(|index| self.triggers[index].tag);
        for list in 0..2 {
            let [Some(one), Some(other)] = tags.map(|tag| self.tags[tag].slots[list]) else {
                continue;
            };
            if !program.layout.list_of(one).contains(&other) {
                continue;
            }
            Arc::make_mut(&mut self.lists.order).swap(one, other);
            for (tag, slot) in tags.into_iter().zip([other, one]) {
                self.tags[tag].slots[list] = Some(slot);
                self.lists.remove(slot);
                if !self.tags[tag].is_dead {
                    self.lists.living.insert(slot);
                    self.wake(tag);
                }
            }
        }
    }

    /// The trigger that is examined in the place of this one of its chain.
    pub(super) fn in_place_of(&self, index: usize) -> usize {
        match self.lists.swap {
            Some((one, other)) if self.triggers[one].tag == self.triggers[other].tag => {
                [(one, other), (other, one)]
                    .iter()
                    .find(|pair| pair.0 == index)
                    .map_or(index, |p| p.1)
            }
            _ => index,
        }
    }
}

impl Turn<'_> {
    /// Makes an offer to the tags of whole lists, as the game's loops over their indices do.
    pub(super) fn walk(&mut self, slots: Range<usize>, offer: &Offer) -> Result<()> {
        let mut from = slots.start;
        while let Some(slot) = self.game.lists.awake.next(from).filter(|&slot| slot < slots.end) {
            from = self.visit(slot, offer)?;
        }
        Ok(())
    }

    /// Offers a team's departure to the general list, last to first.
    pub(super) fn walk_general_back(&mut self, offer: &Offer) -> Result<()> {
        self.wake_listeners(offer.event);
        let mut end = self.program.layout.general().end;
        while let Some(slot) = self.game.lists.awake.previous(end) {
            self.offer_in_turn(self.game.lists.order[slot], offer)?;
            end = slot;
        }
        Ok(())
    }

    /// Wakes the listed tags that wait on an event which is about to be offered to a whole list.
    pub(super) fn wake_listeners(&mut self, event: i32) {
        let listeners = self.program.layout.listeners.get(&event);
        listeners.into_iter().flatten().for_each(|&tag| self.game.wake(tag));
    }

    /// Offers to one slot's tag, and gives the slot from which the walk goes on.
    fn visit(&mut self, slot: usize, offer: &Offer) -> Result<usize> {
        let list = self.program.layout.list_of(slot);
        let tag = self.game.lists.order[slot];
        for _ in 0..REFIRINGS_MAX {
            // After a firing, a house's loop steps its index back, unless the index is 0.
            let steps_back =
                offer.event == ANY && self.game.lists.living.next(list.start) != Some(slot);
            self.game.lists.emptied.clear();
            let fired = self.offer_in_turn(tag, offer)?;
            // Each tag that left from here or before has moved the rest down by one index.
            let emptied = &self.game.lists.emptied;
            let shift = emptied.iter().filter(|&gone| (list.start..=slot).contains(gone)).count();
            let Some(skips) = (shift + usize::from(!(fired && steps_back))).checked_sub(1) else {
                continue;
            };
            if !self.game.tags[tag].is_dead {
                self.game.settle(self.program, tag);
            }
            let mut next = slot + 1;
            for _ in 0..skips {
                if let Some(skipped) = self.game.lists.living.next(next).filter(|&s| s < list.end) {
                    self.miss_by_skip(self.game.lists.order[skipped], tag, offer);
                    next = skipped + 1;
                }
            }
            return Ok(next);
        }
        Err(self.refires_for_ever(tag))
    }

    fn refires_for_ever(&self, tag: usize) -> Error {
        let chain = &self.game.triggers[self.game.tags[tag].triggers.clone()];
        let firing = chain.iter().filter(|trigger| trigger.fired_on == Some(self.game.frame));
        self.runaway(firing.map(|trigger| trigger.definition), "fire for ever on one frame").help(
            "a persistent tag that is not first in its house's list is offered its events again \
             each time it fires, so the game hangs; make the tag volatile, or have the trigger \
             disable itself",
        )
    }
}
