//! Runs a program, a tick at a time.
//!
//! Triggers write to a journal, from which the tick's events are chosen once all have run. When
//! two ticks in a row write the same, the script is asleep: it is not run again until an input, a
//! timer or something due could make it do otherwise.

mod actions;
mod conditions;
mod deeds;
mod explain;
mod facts;
mod inputs;
mod journal;
mod map;
mod names;
mod objects;
mod players;
mod report;
mod rounds;
mod timers;
mod world;

use explain::Reasons;
use journal::{Sort, Turn};
pub(super) use objects::Hand;
pub(super) use timers::SECOND;
pub(super) use world::World;

use super::program::layout::{self, Handle, NONE};
use super::program::{Block, Context, Each, Program, Statement, Trigger, When};
use crate::{Error, Result, Trace};

pub(super) const TICKS_PER_SECOND: u64 = 60;

/// Statements and objects looked at in one tick. Shipped gametypes need thousands.
const WORK_MAX: u64 = 5_000_000;
/// Compiled triggers can call themselves.
const DEPTH_MAX: u32 = 400;

/// One tick of the script, as it runs.
pub(super) struct Machine<'a> {
    program: &'a Program,
    world: &'a mut World,
    trace: &'a mut Trace,
    turn: Turn,
    work: u64,
    depth: u32,
    /// The instances that the loops in progress have yet to visit.
    queue: Vec<Handle>,
    reasons: Reasons<'a>,
}

/// The tick has passed one of its limits.
struct Runaway;

impl<'a> Machine<'a> {
    #[inline]
    pub fn step(program: &'a Program, world: &'a mut World, trace: &'a mut Trace) -> Result<()> {
        let is_awake = !world.asleep || world.clock >= world.due || trace.watching();
        if is_awake {
            let reasons = Reasons::new(trace);
            Machine {
                program,
                world,
                trace,
                turn: Turn::ENGINE,
                work: 0,
                depth: 0,
                queue: Vec::new(),
                reasons,
            }
            .tick()?;
            if world.end_round_if_over(trace) {
                return Ok(());
            }
        }
        world.advance_timers(is_awake);
        world.clock += 1;
        world.work += 1;
        Ok(())
    }

    #[inline(never)]
    fn tick(&mut self) -> Result<()> {
        self.world.begin_tick(self.trace);
        // Deaths that a trigger causes from here on belong to the next tick.
        let deaths = std::mem::take(&mut self.world.deaths);
        self.lift_traits();
        if std::mem::take(&mut self.world.is_new_round) {
            if self.world.round() == 0 {
                self.event(When::Pregame)?;
            }
            self.event(When::Initialization)?;
            self.event(When::LocalInitialization)?;
        }
        for when in std::mem::take(&mut self.world.migrations) {
            self.event(when)?;
        }
        for death in &deaths {
            if death.object != NONE && self.world.exists(death.object) {
                self.world.show_death(Some(death));
                self.event(When::ObjectDeath)?;
                self.world.show_death(None);
            }
        }
        let swapped = self.world.swap.take();
        for index in 0..self.program.triggers.len() {
            let index = match swapped {
                Some((first, second)) if index == first => second,
                Some((first, second)) if index == second => first,
                _ => index,
            };
            self.poll(index)?;
        }
        self.report();
        self.world.end_tick(&deaths);
        if swapped.is_some() {
            self.world.disturb();
        }
        self.world.work += self.work;
        Ok(())
    }

    /// Traits last for one tick.
    fn lift_traits(&mut self) {
        for player in (0..layout::PLAYER_COUNT).map(layout::player) {
            for cell in (player as usize + layout::TRAITS..).take(self.program.traits.len()) {
                if self.world.cells[cell] != 0 {
                    self.write(cell, 0, Sort::Setting);
                }
            }
        }
    }

    fn event(&mut self, when: When) -> Result<()> {
        self.world.disturb();
        let mut handlers =
            self.program.triggers.iter().enumerate().filter(|(_, trigger)| trigger.when == when);
        handlers.try_for_each(|(index, trigger)| self.trigger(index, trigger))
    }

    fn poll(&mut self, index: usize) -> Result<()> {
        let trigger = &self.program.triggers[index];
        let period = trigger.interval.map(|seconds| u64::from(seconds) * TICKS_PER_SECOND);
        if let Some(period) = period {
            self.world.wake_at((self.world.clock + 1).next_multiple_of(period));
        }
        if trigger.when.is_every_tick()
            && period.is_none_or(|period| self.world.clock.is_multiple_of(period))
        {
            return self.trigger(index, trigger);
        }
        self.explain_not_due(trigger);
        Ok(())
    }

    fn trigger(&mut self, index: usize, trigger: &'a Trigger) -> Result<()> {
        self.turn = Turn::of(index, NONE);
        if trigger.when == When::ObjectDeath {
            self.turn = Turn::of(index, self.world.cells[Context::DeadObject.cell()]);
        }
        self.reasons.begin(trigger, self.trace);
        let ran = self.block(&self.program.blocks[trigger.block]);
        self.explain_no_turn(trigger);
        ran.map_err(|Runaway| {
            let what = match self.depth > DEPTH_MAX {
                true => format!("calls itself more than {DEPTH_MAX} deep"),
                false => format!("takes the tick past its limit of {WORK_MAX} steps"),
            };
            Error::new(format_args!("trigger `{}` {what}", trigger.subject))
                .at(trigger.location.clone())
        })
    }

    fn block(&mut self, block: &'a Block) -> Result<(), Runaway> {
        self.depth += 1;
        if self.depth > DEPTH_MAX || self.work > WORK_MAX {
            return Err(Runaway);
        }
        match block.each.context() {
            None => self.body(block)?,
            Some(context) => self.each(block, context.cell())?,
        }
        self.depth -= 1;
        Ok(())
    }

    /// A loop visits what there was when it began, less whatever has been deleted since.
    fn each(&mut self, block: &'a Block, context: usize) -> Result<(), Runaway> {
        let (outer, start) = (self.world.cells[context], self.queue.len());
        self.work += self.world.instances(block.each, &mut self.queue) / 4;
        if block.each == Each::RandomPlayer {
            self.world.shuffle(&mut self.queue[start..]);
            if self.world.settings.picks_one {
                self.queue.truncate(start + 1);
            }
        }
        for position in start..self.queue.len() {
            if self.work > WORK_MAX {
                return Err(Runaway);
            }
            let instance = self.queue[position];
            if self.world.exists(instance) {
                if self.depth == 1 {
                    self.turn.instance = instance;
                }
                self.world.cells[context] = instance;
                self.body(block)?;
            }
        }
        self.queue.truncate(start);
        self.world.cells[context] = if self.world.exists(outer) { outer } else { NONE };
        Ok(())
    }

    #[inline]
    fn body(&mut self, block: &'a Block) -> Result<(), Runaway> {
        if self.reasons.wanted {
            return self.explained_body(block);
        }
        for statement in &block.statements {
            if !self.statement(statement)? {
                break;
            }
        }
        Ok(())
    }

    /// Runs a statement, and says whether its block goes on.
    #[inline]
    fn statement(&mut self, statement: &'a Statement) -> Result<bool, Runaway> {
        self.work += 1;
        match statement {
            Statement::Test(group) => {
                return Ok(group.iter().any(|condition| self.holds(condition)));
            }
            Statement::Action(index) => self.act(*index),
            Statement::Block(index) => self.block(&self.program.blocks[*index])?,
        }
        Ok(true)
    }
}
