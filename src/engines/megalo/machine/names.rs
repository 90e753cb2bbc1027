//! What the trace calls cells and their values.

use std::borrow::Cow;
use std::fmt;

use super::{SECOND, World};
use crate::engines::megalo::program::layout::{self, Handle, NONE, STRIDE};
use crate::engines::megalo::program::reference::CLOCKS;
use crate::engines::megalo::program::words::TEAMS;
use crate::engines::megalo::program::{Builtin, Scope, Type};
use crate::{Kind, State, Trace, Value};

const SIDE_CELLS: [(usize, &str); 5] = [
    (layout::TEAM, "team"),
    (layout::SCORE, "score"),
    (layout::MONEY, "money"),
    (layout::RATING, "rating"),
    (layout::FIRETEAM, "fireteam"),
];

pub const OBJECT_CELLS: [(usize, &str); 8] = [
    (layout::TEAM, "team"),
    (layout::USER_DATA, "user_data"),
    (layout::HEALTH, "health"),
    (layout::SHIELD, "shield"),
    (layout::HEALTH_MAX, "maximum_health"),
    (layout::SHIELD_MAX, "maximum_shield"),
    (layout::POWER, "power"),
    (layout::POSITION, "position"),
];

/// `global.count`, `player[0].score`, `object[flag:1].fuse.rate`.
pub struct CellName<'a>(&'a World, usize);

impl fmt::Display for CellName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(world, cell) = *self;
        let (owner, ty, name) = world.describe(cell);
        match layout::type_of(owner) {
            Some(Type::Player) => write!(f, "{}.", world.handle_name(owner))?,
            Some(kind) => write!(f, "{}[{}].", kind.name(), world.handle_name(owner))?,
            None if cell < layout::CLOCKS => f.write_str("global.")?,
            None => {}
        }
        write!(f, "{name}{}", if is_rate(ty, cell) { ".rate" } else { "" })
    }
}

fn is_rate(ty: Type, cell: usize) -> bool {
    ty == Type::Timer && cell % 2 == 1
}

/// An exact fraction as a whole number if it is one, and otherwise as a decimal.
fn fraction(numerator: i32, denominator: i32) -> Value<'static> {
    match numerator % denominator {
        0 => (numerator / denominator).into(),
        _ => ((i64::from(numerator) * 1000 / i64::from(denominator)) as f64 / 1000.0).into(),
    }
}

impl World {
    pub fn cell_name(&self, cell: usize) -> CellName<'_> {
        CellName(self, cell)
    }

    /// A cell's owner, type and own name.
    fn describe(&self, cell: usize) -> (Handle, Type, &str) {
        let (owner, offset) = ((cell - cell % STRIDE) as Handle, cell % STRIDE);
        let variable = |scope, (ty, index): (Type, usize)| {
            (owner, ty, &*self.program.variables(scope, ty)[index].name)
        };
        match layout::type_of(owner).and_then(Type::scope) {
            None if cell < layout::CLOCKS => variable(Scope::Global, layout::global_at(cell)),
            None if cell < layout::OPTIONS => {
                (NONE, Type::Timer, CLOCKS[(cell - layout::CLOCKS) / 2])
            }
            None => (
                NONE,
                Type::Number,
                Builtin::all().find(|builtin| builtin.cell() == cell).map_or("", Builtin::name),
            ),
            Some(scope) if offset < layout::TEAM => variable(scope, layout::member_at(offset)),
            Some(Scope::Player | Scope::Team)
                if (layout::STATS..layout::MONEY).contains(&offset) =>
            {
                (owner, Type::Number, &self.program.stats[offset - layout::STATS])
            }
            Some(scope) => {
                let cells = if scope == Scope::Object { &OBJECT_CELLS[..] } else { &SIDE_CELLS };
                let name =
                    cells.iter().find(|(known, _)| *known == offset).map_or("", |(_, name)| name);
                (owner, if offset == layout::TEAM { Type::Team } else { Type::Number }, name)
            }
        }
    }

    pub fn handle_name(&self, handle: Handle) -> Cow<'_, str> {
        match layout::type_of(handle) {
            Some(Type::Team) => TEAMS.name(layout::index_of(handle) as i32),
            Some(Type::Player) => format!("player[{}]", layout::index_of(handle)).into(),
            _ => self.object(handle).map_or("none", |object| &object.name).into(),
        }
    }

    pub(super) fn value(&self, ty: Type, value: i32) -> Value<'_> {
        match ty {
            Type::Number => value.into(),
            Type::Timer => fraction(value, SECOND),
            _ => self.handle_name(value).into(),
        }
    }

    fn cell_value(&self, cell: usize, value: i32) -> Value<'_> {
        match self.describe(cell) {
            (_, ty, _) if is_rate(ty, cell) => fraction(value, super::timers::REAL_TIME),
            (_, ty, _) => self.value(ty, value),
        }
    }

    pub(super) fn trace_set(&self, cell: usize, value: i32, trace: &mut Trace) {
        trace.set(&self.cell_name(cell).to_string(), self.cell_value(cell, value));
    }

    pub(super) fn trace_expiry(&self, cell: usize, trace: &mut Trace) {
        let (name, rate) = (self.cell_name(cell).to_string(), self.cell_name(cell + 1).to_string());
        trace
            .set(&name, 0)
            .because(Kind::Set, &name)
            .because(Kind::Set, &rate)
            .note(|| "it ran out".into());
    }

    pub fn list(&self, state: &mut State) {
        if state.is_comparing() {
            self.order.iter().for_each(|handle| state.put_all(&self.handle_name(*handle)));
        }
        let mut put = |cell: usize| match state.is_comparing() {
            true => state.put_all(&(cell as u32, self.cells[cell])),
            false => state.put(self.cell_name(cell), &self.cell_value(cell, self.cells[cell])),
        };
        [Builtin::ROUND_INDEX, Builtin::SYMMETRIC]
            .into_iter()
            .for_each(|builtin| put(builtin.cell()));
        (layout::CLOCKS..layout::CLOCKS + 2 * CLOCKS.len()).for_each(&mut put);
        for owner in self.owners() {
            for (cell, ty, _) in Self::variable_cells(&self.program, owner) {
                (cell..=cell + usize::from(ty == Type::Timer)).for_each(&mut put);
            }
            let stats = layout::STATS..layout::STATS + self.program.stats.len();
            let offsets: Vec<_> = match layout::type_of(owner) {
                Some(Type::Team) => [layout::SCORE].into_iter().chain(stats).collect(),
                Some(Type::Player) => {
                    [layout::TEAM, layout::SCORE, layout::MONEY, layout::FIRETEAM]
                        .into_iter()
                        .chain(stats)
                        .collect()
                }
                Some(_) => OBJECT_CELLS.map(|(offset, _)| offset).into(),
                None => Vec::new(),
            };
            offsets.into_iter().for_each(|offset| put(owner as usize + offset));
        }
        state.put("match.random", &self.random);
        for (winner, wins) in self.wins.iter().filter(|(winner, _)| **winner != NONE) {
            state.put(format_args!("match.wins[{}]", self.handle_name(*winner)), wins);
        }
        for number in self.present() {
            let player = &self.players[number];
            state.put(format_args!("player[{number}].spree"), &player.spree);
            let wait = player.respawn_at.map_or(0, |clock| clock.saturating_sub(self.clock));
            state.put(format_args!("player[{number}].ticks_to_spawn"), &wait);
            state.put(
                format_args!("player[{number}].body"),
                &self.handle_name(self.body(layout::player(number))),
            );
        }
        for (handle, carrier) in
            self.order.iter().filter_map(|handle| Some((*handle, self.carriers(*handle).nth(1)?)))
        {
            state.put(
                format_args!("object[{}].carrier", self.handle_name(handle)),
                &self.handle_name(carrier),
            );
        }
        for (object, area) in &self.within {
            state.put(
                format_args!(
                    "object[{}].in[{}]",
                    self.handle_name(*object),
                    self.handle_name(*area)
                ),
                &true,
            );
        }
    }
}
