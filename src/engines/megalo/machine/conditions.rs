//! Tests conditions.

use super::timers::Gap;
use super::{Machine, World};
use crate::engines::megalo::Species;
use crate::engines::megalo::program::layout::{self, NONE};
use crate::engines::megalo::program::words::compare;
use crate::engines::megalo::program::{Asks, Condition, Member, Ref, Type};

impl Machine<'_> {
    #[inline]
    pub(super) fn holds(&mut self, condition: &Condition) -> bool {
        let holds = match condition.kind {
            Asks::If => {
                self.compare(condition.reference(0), condition.word(1), condition.reference(2))
            }
            _ => self.world.answers(condition),
        };
        holds != condition.negated
    }

    #[inline]
    fn compare(&mut self, left: &Ref, comparison: i32, right: &Ref) -> bool {
        match (left.ty, right.ty) {
            (Type::Timer, Type::Timer) => compare(self.gap(left, Some(right)), comparison, 0),
            _ => compare(self.number(left), comparison, self.number(right)),
        }
    }

    /// A reference's value, with a timer's in whole seconds.
    #[inline(always)]
    pub(super) fn number(&mut self, reference: &Ref) -> i32 {
        let value = self.world.read(reference);
        if reference.ty == Type::Timer {
            self.world.timers.read_roughly.extend(self.world.address(reference));
            return World::seconds(value);
        }
        if matches!(reference.member, Some(Member::Rating)) {
            self.world.assume(self.trace, "rating", value);
        }
        value
    }

    /// How far a timer is above another, exactly; or, with no other, its exact value.
    pub(super) fn gap(&mut self, timer: &Ref, other: Option<&Ref>) -> i32 {
        let cell =
            |timer: Option<&Ref>| timer.and_then(|timer| self.world.address(timer)).unwrap_or(0);
        let cells = [cell(Some(timer)), cell(other)];
        let gap = self.world.cells[cells[0]] - self.world.cells[cells[1]];
        // Any movement at all changes a copy.
        self.world
            .timers
            .read_exactly
            .push(Gap { cells, size: if other.is_some() { gap } else { 0 } });
        gap
    }
}

impl World {
    /// Any condition but `if`, before its `not`.
    fn answers(&self, condition: &Condition) -> bool {
        let operand = |position| self.read(condition.reference(position));
        let player = || self.player(operand(0));
        let object = || self.object(operand(0));
        match condition.kind {
            Asks::If | Asks::Never => false,
            Asks::Expired => operand(0) == 0,
            Asks::Died => player()
                .and_then(|player| player.death)
                .is_some_and(|death| death.how & condition.word(1) != 0),
            Asks::InArea => self.is_in_area(operand(0), operand(1)),
            Asks::IsType => object().is_some_and(|object| object.kind == condition.word(1)),
            Asks::TeamActive => operand(0) != NONE && self.team_size(operand(0)) > 0,
            Asks::MatchesFilter => usize::try_from(condition.word(1))
                .is_ok_and(|filter| self.matches(operand(0), filter)),
            Asks::PlayerActive => self.body(operand(0)) != NONE,
            Asks::EquipmentActive => object().is_some_and(|object| object.is_in_use),
            Asks::Spartan => player().is_some_and(|player| player.species == Species::Spartan),
            Asks::Elite => player().is_some_and(|player| player.species == Species::Elite),
            Asks::OutOfBounds => self
                .carriers(operand(0))
                .filter_map(|handle| self.object(handle))
                .any(|object| object.is_out_of_bounds),
            Asks::Assisted => {
                let death = self.player(operand(1)).and_then(|victim| victim.death);
                death.is_some_and(|death| death.assist != NONE && death.assist == operand(0))
            }
            Asks::Disposition => {
                let teams = [operand(0), operand(2)];
                let is_neutral =
                    teams.contains(&NONE) || teams.contains(&layout::team(layout::NEUTRAL));
                condition.word(1)
                    == if is_neutral {
                        0
                    } else if teams[0] == teams[1] {
                        1
                    } else {
                        2
                    }
            }
        }
    }
}
