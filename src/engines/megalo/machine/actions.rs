//! Runs actions: assignments, scores, timers and settings.

use super::journal::{Sort, Write};
use super::timers::from_seconds;
use super::world::mix;
use super::{Machine, TICKS_PER_SECOND, World};
use crate::engines::megalo::program::actions::Also;
use crate::engines::megalo::program::layout::{self, Handle, NONE};
use crate::engines::megalo::program::words::{self, RATE_STEPS, SET_TO, calculate};
use crate::engines::megalo::program::{Action, Base, Does, Member, Ref, Type, When};

const PLAYER_SCORE_MAX: i32 = 30_000;

impl Machine<'_> {
    #[inline]
    pub(super) fn act(&mut self, index: usize) {
        let action = &self.program.actions[index];
        match action.kind {
            Does::Set => self.set(action.reference(0), action.word(1), action.reference(2)),
            Does::SetRate => {
                if let Some(cell) = self.writable(action.reference(0)) {
                    self.write(cell + 1, RATE_STEPS[action.word(1) as usize], Sort::Timer);
                }
            }
            Does::Setting(also) => self.setting(index, action, also),
            _ => self.act_rarely(index, action),
        }
    }

    #[inline(never)]
    fn act_rarely(&mut self, index: usize, action: &Action) {
        let first = || self.world.read(action.reference(0));
        match action.kind {
            Does::Set | Does::SetRate | Does::Setting(_) | Does::Nest | Does::Nothing => {}
            Does::Get(fact) => self.get(action, fact),
            Does::World(deed) => self.deed(index, action, deed),
            Does::OneOff => self.one_off(index),
            Does::SetScore => self.set_score(action),
            Does::Store(offset) => self.store_member(action, first(), offset),
            Does::ResetTimer => {
                if let Some(cell) = self.writable(action.reference(0)) {
                    self.write(cell, self.world.timer_start(cell), Sort::Timer);
                }
            }
            Does::EndRound => {
                if !std::mem::replace(&mut self.world.round_was_ended, true) {
                    self.one_off(index);
                }
            }
            Does::Random => {
                let bound = self.number(action.reference(0));
                let drawn = if bound > 0 { self.world.draw(bound as u32) } else { 0 };
                self.store(action.reference(1), drawn as i32);
            }
            Does::Traits => {
                let player = first();
                if player != NONE {
                    self.remember(
                        index,
                        player as usize + layout::TRAITS + action.word(1) as usize,
                        1,
                    );
                }
            }
            Does::Fetch(offset) => {
                let owner = first();
                let is_unknown =
                    self.world.object(owner).is_some_and(|object| !object.is_vitality_known);
                if is_unknown && matches!(offset, layout::HEALTH | layout::SHIELD) {
                    self.world.assume(self.trace, action.spec.name, "no damage taken");
                }
                self.store(action.reference(1), self.world.member(owner, offset));
            }
        }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, cell: usize, new: i32, sort: Sort) {
        let old = std::mem::replace(&mut self.world.cells[cell], new);
        self.world.journal.writes.push(Write {
            turn: self.turn,
            cell: cell as u32,
            old,
            new,
            sort,
            action: 0,
            operands: 0,
        });
    }

    /// The cell of a variable, unless it is on an object that has no room for it.
    #[inline(always)]
    fn writable(&mut self, target: &Ref) -> Option<usize> {
        let cell = self.world.address(target)?;
        let owner = cell - usize::from(target.offset.unwrap_or(0));
        (owner < layout::OBJECTS || self.world.claim(owner as Handle)).then_some(cell)
    }

    #[inline]
    fn set(&mut self, target: &Ref, operation: i32, source: &Ref) {
        if target.ty == Type::Timer {
            return self.set_timer(target, operation, source);
        }
        // A compiled gametype can mix types that the source language does not let it.
        if target.ty != source.ty && (target.ty.is_handle() || source.ty.is_handle()) {
            return;
        }
        let mut value = self.number(source);
        if operation != SET_TO && target.ty == Type::Number {
            value = self.calculate(self.world.read(target), operation, value);
        }
        self.store(target, value);
    }

    fn calculate(&mut self, left: i32, operation: i32, right: i32) -> i32 {
        calculate(left, operation, right).unwrap_or_else(|| {
            self.world.assume(self.trace, "division_by_zero", "it changes nothing");
            left
        })
    }

    fn set_timer(&mut self, target: &Ref, operation: i32, source: &Ref) {
        let Some(cell) = self.writable(target).filter(|_| !source.ty.is_handle()) else { return };
        let old = self.world.cells[cell];
        if source.ty == Type::Timer && operation == SET_TO {
            let time = self.gap(source, None);
            return self.write(cell, time, Sort::TimerCopy);
        }
        let seconds = self.number(source);
        let whole = World::seconds(old);
        let new = from_seconds(self.calculate(whole, operation, seconds));
        // Adding and subtracting keep the part of a second that has run.
        let has_run = if operation <= 1 { from_seconds(whole) - old } else { 0 };
        self.write(cell, (new - has_run).max(0), Sort::Timer);
    }

    /// Assigns to anything but a timer.
    #[inline]
    pub(super) fn store(&mut self, target: &Ref, value: i32) {
        let value = match target.ty {
            _ if !target.is_writable() => return,
            Type::Number => self.program.version.narrow(value),
            Type::Team if value != NONE && !self.world.teams_in_match[layout::index_of(value)] => {
                return;
            }
            _ => value,
        };
        match (target.member, target.base) {
            (None, Base::Temporary(..)) => self.world.cells[target.cell as usize] = value,
            (None, Base::Builtin(builtin)) => self.declare_symmetry(builtin.cell(), value),
            (None, _) => self.write(target.cell as usize, value, Sort::Variable),
            (Some(Member::Variable(..)), _) => {
                if let Some(cell) = self.writable(target) {
                    self.write(cell, value, Sort::Variable);
                }
            }
            (Some(member), _) => self.store_builtin(target, member, value),
        }
    }

    /// Only `pregame` can. It is news whatever the value was, because a compiled gametype stores
    /// the result of its last run and source does not.
    #[cold]
    fn declare_symmetry(&mut self, cell: usize, value: i32) {
        let trigger = self.program.triggers.get(self.turn.trigger as usize);
        if trigger.is_some_and(|trigger| trigger.when == When::Pregame) {
            if self.world.journal.writes.iter().all(|write| write.cell as usize != cell) {
                self.world.cells[cell] = -1;
            }
            self.write(cell, (value != 0).into(), Sort::Variable);
        }
    }

    fn store_builtin(&mut self, target: &Ref, member: Member, value: i32) {
        let Some(cell) = self.world.address(target) else { return };
        let owner = (cell - member.offset()) as Handle;
        match member {
            Member::Score => self.score(owner, value),
            Member::Team if self.world.player(owner).is_some() && self.world.has_teams() => {}
            Member::Team => self.write(cell, value, Sort::Variable),
            _ => self.write(cell, (value as i16).into(), Sort::Variable),
        }
    }

    fn set_score(&mut self, action: &Action) {
        let points = self.number(action.reference(1));
        let owners: Vec<_> = match action.args[2].refs() {
            [owner] => vec![self.world.read(owner)],
            _ => self.world.present().map(layout::player).collect(),
        };
        for owner in owners.into_iter().filter(|owner| *owner != NONE) {
            let score =
                self.calculate(self.world.member(owner, layout::SCORE), action.word(0), points);
            self.score(owner, score);
        }
    }

    /// A player's points also count for their team.
    fn score(&mut self, owner: Handle, score: i32) {
        let is_player = self.world.player(owner).is_some();
        let score = score
            .clamp(i16::MIN.into(), if is_player { PLAYER_SCORE_MAX } else { i16::MAX.into() });
        let gain = score - self.world.member(owner, layout::SCORE);
        self.write(owner as usize + layout::SCORE, score, Sort::Variable);
        let team = self.world.member(owner, layout::TEAM);
        if is_player && team != NONE && self.world.has_teams() {
            self.score(team, self.world.member(team, layout::SCORE) + gain);
        }
    }

    fn store_member(&mut self, action: &Action, owner: Handle, offset: usize) {
        if owner == NONE {
            return;
        }
        let (operation, operand) =
            if action.args.len() == 3 { (action.word(1), 2) } else { (SET_TO, 1) };
        let operand = self.number(action.reference(operand));
        let value = self.calculate(self.world.member(owner, offset), operation, operand);
        let is_object = self.world.object(owner).is_some();
        let value = if is_object { value.clamp(0, i16::MAX.into()) } else { (value as i16).into() };
        self.write(owner as usize + offset, value, Sort::Variable);
        if is_object && offset == layout::POSITION {
            self.world.arrivals.remove(&owner);
        }
        if is_object && offset == layout::HEALTH && value == 0 {
            self.destroy(owner);
        }
    }

    /// An action's operands as the trace will show them. A timer on the screen is shown by name,
    /// since it runs on there without the script.
    #[inline(always)]
    fn operand(&self, reference: &Ref, lasting: bool) -> i32 {
        match reference.ty {
            Type::Timer if lasting => self.world.address(reference).unwrap_or(0) as i32,
            _ => self.world.read(reference),
        }
    }

    fn journal(&mut self, index: usize, cell: usize, (old, new): (i32, i32), sort: Sort) {
        let operands = self.world.journal.operands.len() as u32;
        for reference in self.program.actions[index].refs() {
            let value = self.operand(reference, sort == Sort::Setting);
            self.world.journal.operands.push(value);
        }
        let (turn, cell, action) = (self.turn, cell as u32, index as u16);
        self.world.journal.writes.push(Write { turn, cell, old, new, sort, action, operands });
    }

    pub(super) fn one_off(&mut self, index: usize) {
        self.journal(index, 0, (0, 1), Sort::OneOff);
    }

    /// Keeps a setting's digest, and says whether it changed.
    #[inline]
    pub(super) fn remember(&mut self, index: usize, cell: usize, digest: i32) -> bool {
        let old = std::mem::replace(&mut self.world.cells[cell], digest);
        if old != digest {
            self.journal(index, cell, (old, digest), Sort::Setting);
        }
        old != digest
    }

    /// A digest of an action's operands that is never 0, and the first of them that is a handle.
    #[inline]
    pub(super) fn digest(&self, action: &Action) -> (i32, Option<Handle>) {
        let (mut digest, mut owner) = (action.digest, None);
        for arg in &action.args {
            for reference in arg.refs() {
                let mut value = self.operand(reference, true);
                if owner.is_none() && reference.ty.is_handle() {
                    owner = Some(value);
                } else if reference.ty == Type::Object {
                    value = self.world.object(value).map_or(0, |object| object.serial as i32);
                }
                digest = mix(digest ^ u64::from(value as u32));
            }
        }
        (if digest as i32 == 0 { 1 } else { digest as i32 }, owner)
    }

    fn setting(&mut self, index: usize, action: &Action, also: Also) {
        let (digest, owner) = self.digest(action);
        let widget = || usize::try_from(action.word(0)).ok();
        let cell = match (also, owner) {
            (Also::Widget, _) => widget().map(|widget| layout::SCREEN + 4 * widget + action.slot),
            (Also::Interpolator, _) => {
                let number =
                    self.world.read(action.reference(0)) as usize % layout::INTERPOLATOR_COUNT;
                Some(layout::SCREEN + layout::INTERPOLATORS + number)
            }
            (_, None) => Some(layout::SCREEN + action.slot),
            (_, Some(owner)) if owner == NONE || !self.world.claim(owner) => None,
            (Also::WidgetShown, Some(player)) => {
                widget().map(|widget| player as usize + layout::WIDGETS_SHOWN + widget)
            }
            (_, Some(owner)) => Some(owner as usize + action.slot),
        };
        if cell.is_some_and(|cell| self.remember(index, cell, digest)) {
            self.take_effect(action, also, owner.unwrap_or(NONE));
        }
    }

    /// Tells the world of the few settings that bear on it.
    fn take_effect(&mut self, action: &Action, also: Also, object: Handle) {
        let operand = |position| self.world.read(action.reference(position));
        let (offset, value) = match also {
            Also::Boundary => (layout::BOUNDED, action.word(1)),
            Also::Invincible => (layout::INVINCIBLE, operand(1)),
            Also::Pickup => (layout::TAKERS, self.world.takers(action)),
            Also::Animate => {
                let arrival = self.world.clock + operand(2).max(0) as u64 * TICKS_PER_SECOND;
                let position = operand(1).max(0);
                self.world.arrivals.insert(object, (arrival, position));
                return;
            }
            _ => return,
        };
        self.write(object as usize + offset, value, Sort::Hidden);
    }
}

impl World {
    /// A pickup filter as one number: 0 for anyone, one more than an audience, or the one player.
    fn takers(&self, action: &Action) -> i32 {
        match action.args[1].refs() {
            [player, allowed] if self.read(allowed) != 0 && self.read(player) != NONE => {
                self.read(player)
            }
            [_, _] => words::NO_ONE + 1,
            _ => action.word(1) + 1,
        }
    }

    pub fn may_take(&self, player: Handle, object: Handle) -> bool {
        let is_ally = self.member(player, layout::TEAM) == self.member(object, layout::TEAM);
        match self.member(object, layout::TAKERS) - 1 {
            words::NO_ONE => false,
            words::ALLIES => is_ally,
            words::ENEMIES => !is_ally,
            takers => layout::type_of(takers + 1).is_none() || takers + 1 == player,
        }
    }
}
