//! Tag and trigger instances: offers, marks, countdowns, firing and death.

use std::ops::Range;

use super::super::actions::Op;
use super::super::events::{ELAPSED, MARKS, RANDOM_DELAY, REMEMBERS};
use super::super::program::{Cell, Persistence, Program, SECOND, Variable};
use super::{Game, Turn};
use crate::{Error, Result};

/// How deep triggers may set each other off within one firing.
const DEPTH_MAX: usize = 100;
/// How many firings one frame or input may have, beyond a few for each trigger.
const FIRINGS_MAX: usize = 100_000;
/// Destroying an Allow Win tag puts the verdict off by this many frames.
const ALLOW_WIN_DELAY: i64 = 4 * SECOND;

#[derive(Clone)]
pub(in super::super) struct Tag {
    pub definition: usize,
    /// Its own instances of its chain's triggers, in link order.
    pub triggers: Range<usize>,
    /// The team whose private instance this is.
    pub team: Option<usize>,
    /// The objects and cells that hold it, with any that died holding it.
    pub attached: usize,
    pub is_dead: bool,
    pub(super) slots: [Option<usize>; 2],
    is_busy: bool,
    is_freed: bool,
}

#[derive(Clone)]
pub(in super::super) struct Trigger {
    pub definition: usize,
    pub tag: usize,
    pub is_enabled: bool,
    pub is_doomed: bool,
    /// The frame on which its countdown reaches zero.
    pub due: i64,
    pub fired_on: Option<i64>,
    /// The trigger type that last disabled or destroyed it, or killed its tag.
    pub(super) stopped_by: Option<usize>,
    pub(super) alarm: Option<i64>,
    pub(super) is_waiting: bool,
    pub(super) next_waiting: Option<usize>,
    marks: u32,
    is_freed: bool,
    /// The next instance of the same type.
    next: Option<usize>,
}

/// Something to free at the end of the frame.
#[derive(Clone, Copy)]
pub(super) enum Doomed {
    Tag(usize),
    Trigger(usize),
}

/// An event handed to a tag, with what it happened to.
#[derive(Clone, Copy, Default)]
pub(in super::super) struct Offer {
    pub event: i32,
    pub object: Option<usize>,
    /// The owner of the object, or of the untracked unit that stands in for one.
    pub house: Option<usize>,
    pub cell: Option<Cell>,
    pub attacker: Option<usize>,
    /// The type of a team that has left the map.
    pub team: Option<usize>,
}

impl Offer {
    pub fn of(event: i32) -> Self {
        Self { event, ..Self::default() }
    }
}

impl Tag {
    pub fn is_listed(&self) -> bool {
        self.slots != [None; 2]
    }

    /// Whether a trigger that is satisfied now would run.
    pub fn can_fire(&self, program: &Program) -> bool {
        match program.tags[self.definition].persistence {
            Persistence::Volatile | Persistence::Persistent => true,
            Persistence::Semi => self.attached == 1,
            Persistence::Invalid => false,
        }
    }
}

impl Trigger {
    pub fn is_armed(&self) -> bool {
        self.is_enabled && !self.is_doomed
    }

    pub fn is_marked(&self, position: usize) -> bool {
        self.marks & mark(position) != 0
    }
}

/// The game has 32 marks, and its shift wraps.
fn mark(position: usize) -> u32 {
    1 << (position % 32)
}

impl Game {
    pub(super) fn make_tag(
        &mut self,
        program: &Program,
        definition: usize,
        team: Option<usize>,
    ) -> usize {
        let (tag, first) = (self.tags.len(), self.triggers.len());
        let chain = &program.tags[definition].chain;
        self.tags.push(Tag {
            definition,
            triggers: first..first + chain.len(),
            team,
            attached: 0,
            is_dead: false,
            slots: [None; 2],
            is_busy: false,
            is_freed: false,
        });
        for (index, &definition) in (first..).zip(chain) {
            self.triggers.push(Trigger {
                definition,
                tag,
                is_enabled: program.triggers[definition].starts_enabled
                    && self.allows(program, definition),
                is_doomed: false,
                due: 0,
                fired_on: None,
                stopped_by: None,
                alarm: None,
                is_waiting: false,
                next_waiting: None,
                marks: 0,
                is_freed: false,
                next: None,
            });
            let ends = self.instances[definition].get_or_insert((index, index));
            let last = std::mem::replace(&mut ends.1, index);
            self.triggers[last].next = (last != index).then_some(index);
            self.restart_countdown(program, index);
        }
        tag
    }

    /// Whether a trigger type is switched on at this difficulty. The original game never looks.
    pub fn allows(&self, program: &Program, definition: usize) -> bool {
        self.settings.is_original
            || program.triggers[definition].difficulties[self.settings.difficulty]
    }

    /// Every instance that a trigger type has had, in the order of creation.
    pub fn instances(&self, definition: usize) -> impl Iterator<Item = usize> {
        let first = self.instances[definition].map(|(first, _)| first);
        std::iter::successors(first, |&index| self.triggers[index].next)
    }

    /// The next instance of a type that is not doomed. Walking by this sees those made on the way.
    pub(super) fn next_instance(
        &mut self,
        definition: usize,
        after: Option<usize>,
    ) -> Option<usize> {
        let mut next = match after {
            Some(index) => self.triggers[index].next,
            None => {
                // Instances that are gone are dropped from the front, so that a team type raised
                // again and again does not slow every action that names its trigger.
                let (first, last) = self.instances[definition].as_mut()?;
                while self.triggers[*first].is_freed && first != last {
                    *first = self.triggers[*first].next?;
                }
                Some(*first)
            }
        };
        while let Some(index) = next.filter(|&index| self.triggers[index].is_doomed) {
            next = self.triggers[index].next;
        }
        next
    }

    /// Events are visited last to first and share one countdown, so the first written wins.
    pub(super) fn restart_countdown(&mut self, program: &Program, index: usize) {
        let trigger = &mut self.triggers[index];
        for event in program.triggers[trigger.definition].events.iter().rev() {
            let seconds = match event.id {
                ELAPSED => i64::from(event.number),
                RANDOM_DELAY => {
                    i64::from(event.number / 2) + i64::from(self.random.between(0, event.number))
                }
                _ => continue,
            };
            trigger.due = self.frame + SECOND * seconds;
        }
    }

    /// Disabled triggers restart too, and the order decides which gets which random number.
    pub(super) fn restart_countdowns_of(&mut self, program: &Program, variable: Variable) {
        let types = program.layout.restarts[variable.0].iter();
        let mut instances: Vec<_> =
            types.flat_map(|&definition| self.instances(definition)).collect();
        instances.retain(|&index| !self.triggers[index].is_freed);
        instances.sort_by_key(|&index| (self.triggers[index].tag, std::cmp::Reverse(index)));
        for index in instances {
            self.restart_countdown(program, index);
            self.wake(self.triggers[index].tag);
        }
    }

    /// Tests a trigger's events, all of them, and leaves the marks that the test leaves.
    fn is_satisfied(
        &mut self,
        program: &Program,
        index: usize,
        offer: &Offer,
        is_persistent: bool,
    ) -> bool {
        let (mut remembers, mut all_pass) = (is_persistent, true);
        let events = &program.triggers[self.triggers[index].definition].events;
        for (position, event) in events.iter().enumerate().rev() {
            let trigger = &self.triggers[index];
            if trigger.is_marked(position) {
                continue;
            }
            if self.passes(program, trigger, event, offer) {
                remembers |= event.has(REMEMBERS);
                if remembers && event.has(MARKS) {
                    self.triggers[index].marks |= mark(position);
                }
            } else {
                all_pass = false;
            }
        }
        if all_pass && remembers {
            self.restart_countdown(program, index);
        }
        all_pass
    }

    pub(super) fn doom_trigger(&mut self, index: usize, by: usize) {
        self.triggers[index].is_doomed = true;
        self.triggers[index].stopped_by = Some(by);
        self.doomed.push(Doomed::Trigger(index));
    }

    /// Queues a tag to be freed. It can fire until then.
    pub(super) fn doom_tag(&mut self, tag: usize, by: Option<usize>) {
        for trigger in &mut self.triggers[self.tags[tag].triggers.clone()] {
            if !trigger.is_doomed {
                trigger.stopped_by = by;
            }
        }
        self.doomed.push(Doomed::Tag(tag));
    }

    /// Takes a tag out of every list, object and cell.
    fn kill(&mut self, tag: usize) {
        if !std::mem::replace(&mut self.tags[tag].is_dead, true) {
            self.tags[tag].slots.into_iter().flatten().for_each(|slot| self.lists.remove(slot));
        }
    }

    pub(super) fn count_attachment(&mut self, tag: usize, change: isize) {
        self.tags[tag].attached = self.tags[tag].attached.saturating_add_signed(change);
        self.wake(tag);
    }
}

impl Turn<'_> {
    /// Hands an event to a tag outside the tag's turn in a list.
    pub(super) fn offer(&mut self, tag: usize, offer: &Offer) -> Result<bool> {
        // A mark that this leaves may be all that the tag was waiting for.
        self.game.wake(tag);
        self.offer_in_turn(tag, offer)
    }

    /// Gives whether any trigger ran.
    pub(super) fn offer_in_turn(&mut self, tag: usize, offer: &Offer) -> Result<bool> {
        let instance = &mut self.game.tags[tag];
        if instance.is_dead || std::mem::replace(&mut instance.is_busy, true) {
            return Ok(false);
        }
        self.game.work += 4;
        let persistence = self.program.tags[instance.definition].persistence;
        let is_persistent = persistence == Persistence::Persistent;
        let (mut fired, mut detaches) = (None, false);
        for place in instance.triggers.clone().rev() {
            let index = self.game.in_place_of(place);
            let is_satisfied = self.game.triggers[index].is_armed()
                && self.game.is_satisfied(self.program, index, offer, is_persistent);
            if is_satisfied && self.game.tags[tag].can_fire(self.program) {
                self.fire(index, Some(offer))?;
                let definition = self.game.triggers[index].definition;
                if !is_persistent {
                    self.game.doom_trigger(index, definition);
                }
                fired = Some(definition);
                detaches |= persistence == Persistence::Volatile;
            } else {
                self.miss(index, offer);
                detaches |= is_satisfied && persistence == Persistence::Semi;
            }
        }
        self.game.tags[tag].is_busy = false;
        if detaches {
            self.detach(tag, offer);
        }
        if fired.is_some() && !is_persistent {
            self.game.kill(tag);
            self.game.doom_tag(tag, fired);
        }
        Ok(fired.is_some())
    }

    /// The offer's cell is cleared whichever tag is on it.
    fn detach(&mut self, tag: usize, offer: &Offer) {
        if let Some(object) = offer.object.filter(|&object| self.game.tag_on(object) == Some(tag)) {
            self.game.attach(object, None);
        }
        if let Some(cell) = offer.cell.and_then(|cell| self.program.cell_index(cell))
            && let Some(holder) = self.game.tag_in_cell(self.program, cell)
        {
            self.game.cleared_cells[cell] = true;
            self.game.count_attachment(holder, -1);
        }
    }

    /// Runs a trigger's actions. With no offer, it is being forced.
    pub(super) fn fire(&mut self, index: usize, offer: Option<&Offer>) -> Result<()> {
        let definition = &self.program.triggers[self.game.triggers[index].definition];
        self.firings += 1;
        if self.game.running.len() >= DEPTH_MAX
            || self.firings > FIRINGS_MAX + 4 * self.program.triggers.len()
        {
            return Err(self.endless_loop(index));
        }
        self.game.work += 8 + 4 * definition.actions.len() as u64;
        self.announce(index, offer);
        self.game.triggers[index].fired_on = Some(self.game.frame);
        let firings = &mut self.game.firings[self.game.triggers[index].definition];
        *firings = firings.saturating_add(1);
        self.game.running.push(index);
        let was_scripted = std::mem::take(&mut self.is_scripted);
        for action in &definition.actions {
            self.trace.resume(&definition.id);
            self.act(action, index)?;
        }
        self.is_scripted = was_scripted;
        self.game.running.pop();
        Ok(())
    }

    /// The trigger type whose actions are running.
    pub(super) fn acting(&self) -> Option<usize> {
        self.game.running.last().map(|&index| self.game.triggers[index].definition)
    }

    fn endless_loop(&self, index: usize) -> Error {
        let running = &self.game.running;
        let start = running.iter().rposition(|&earlier| earlier == index);
        let types = running[start.unwrap_or(0)..].iter().map(|&i| self.game.triggers[i].definition);
        match start {
            Some(_) => self.runaway(types, "fire without end, each forced by the last").help(
                "the game crashes when a trigger forces itself, directly or through others; \
                 disable a trigger before it forces the next",
            ),
            None => self.runaway(types, "set off too many others at once").help(format!(
                "the limits are {DEPTH_MAX} triggers deep, and {FIRINGS_MAX} firings in one frame"
            )),
        }
    }

    /// An error that names triggers, and points at the first.
    pub(super) fn runaway(&self, types: impl Iterator<Item = usize>, what: &str) -> Error {
        let triggers: Vec<_> = types.map(|index| &self.program.triggers[index]).collect();
        let names: Vec<_> = triggers.iter().take(8).map(|t| format!("{t} ({})", t.id)).collect();
        let more = if triggers.len() > names.len() { ", ..." } else { "" };
        let error = Error::new(format!("runaway triggers {what}: {}{more}", names.join(", ")));
        triggers
            .first()
            .into_iter()
            .fold(error, |error, first| error.at(self.program.at(first.line)))
    }

    pub(super) fn free_doomed(&mut self) {
        for next in 0..self.game.doomed.len() {
            match self.game.doomed[next] {
                Doomed::Trigger(index) => self.game.triggers[index].is_freed = true,
                Doomed::Tag(tag) => self.free_tag(tag),
            }
        }
        self.game.doomed.clear();
    }

    pub(super) fn free_tag(&mut self, tag: usize) {
        let (game, program) = (&mut *self.game, self.program);
        if std::mem::replace(&mut game.tags[tag].is_freed, true) {
            return;
        }
        game.kill(tag);
        let chain = &mut game.triggers[game.tags[tag].triggers.clone()];
        // A trigger that fired has been freed before its tag, and so lifts no block.
        let head = chain.iter().rfind(|trigger| !trigger.is_freed);
        let owner = head.and_then(|head| program.triggers[head.definition].owner);
        for trigger in chain {
            (trigger.is_doomed, trigger.is_freed) = (true, true);
        }
        if owner == Some(program.houses.player)
            && program.chain(game.tags[tag].definition).any(|trigger| trigger.does(Op::AllowWin))
        {
            game.verdict.due = game.frame + ALLOW_WIN_DELAY;
            if let Some(blocks) = game.verdict.blocks.checked_sub(1) {
                game.verdict.blocks = blocks;
                self.trace.set("win_blocks", blocks as u64);
            }
        }
    }
}
