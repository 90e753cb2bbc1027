//! Turns a tick's news into events.

use std::collections::BTreeSet;

use super::journal::{Sort, Turn, Write};
use super::{Machine, World};
use crate::engines::megalo::analysis::variable_name;
use crate::engines::megalo::program::actions::Deed;
use crate::engines::megalo::program::call::placeholders;
use crate::engines::megalo::program::layout::{self, STRIDE};
use crate::engines::megalo::program::{Arg, Base, Does, Param, Ref, Scope, Type};
use crate::{Trace, Value};

impl Machine<'_> {
    /// Traces the tick, and lets the script sleep if the next would only repeat it.
    pub(super) fn report(&mut self) {
        let repeats = self.world.journal.repeats();
        if !repeats {
            let is_scratch = |cell: usize| {
                let variable =
                    |(ty, index): (Type, usize)| &self.program.variables(Scope::Global, ty)[index];
                cell < layout::CLOCKS && !variable(layout::global_at(cell)).networked
            };
            let news = self.world.journal.news(is_scratch);
            self.work += 2 * self.world.journal.writes.len() as u64 + 30 * news.len() as u64;
            for writes in news.chunk_by(|a, b| a.turn == b.turn) {
                self.fire(writes[0].turn);
                writes.iter().for_each(|write| self.world.trace_write(write, self.trace));
            }
        }
        self.world.journal.close();
        self.world.asleep = repeats && !self.world.restless;
    }

    fn fire(&mut self, turn: Turn) {
        let Some(trigger) = self.program.triggers.get(turn.trigger as usize) else {
            return self.trace.phase("world");
        };
        self.trace.phase(
            trigger
                .when
                .event_name()
                .filter(|_| !trigger.when.is_every_tick())
                .unwrap_or("triggers"),
        );
        let mut fire = self.trace.fire(&trigger.subject);
        if let Some(ty) = layout::type_of(turn.instance) {
            fire = fire.with(ty.name(), self.world.field_value(ty, turn.instance));
        }
        self.reasons.name_causes(turn, trigger.when, fire);
    }
}

impl World {
    /// The triggers that changed something on the last tick, even if only for a moment.
    pub fn writers(&self) -> BTreeSet<usize> {
        let changes = self.journal.previous.iter().filter(|write| write.old != write.new);
        changes.map(|write| write.turn.trigger as usize).collect()
    }

    /// As [`value`](Self::value), under a name that already says that it is a player.
    fn field_value(&self, ty: Type, value: i32) -> Value<'_> {
        match layout::type_of(value) {
            Some(Type::Player) if ty == Type::Player => (layout::index_of(value) as u8).into(),
            _ => self.value(ty, value),
        }
    }

    fn trace_write(&self, write: &Write, trace: &mut Trace) {
        let cell = write.cell as usize;
        match write.sort {
            Sort::Setting if write.turn == Turn::ENGINE => {
                let (player, traits) = (cell - cell % STRIDE, cell % STRIDE - layout::TRAITS);
                let event = trace
                    .effect("lift_player_traits")
                    .with("player", self.field_value(Type::Player, player as i32));
                event.with("traits", &*self.program.traits[traits]);
            }
            Sort::Setting | Sort::OneOff => self.trace_action(write, trace),
            _ => self.trace_set(cell, write.new, trace),
        }
    }

    fn trace_action(&self, write: &Write, trace: &mut Trace) {
        let action = &self.program.actions[usize::from(write.action)];
        let mut values = self.journal.operands[write.operands as usize..].iter().copied();
        let show = |reference: &Ref, value: i32| match reference.ty {
            Type::Timer if write.sort == Sort::Setting && value != 0 => {
                self.cell_name(value as usize).to_string()
            }
            Type::Timer => World::seconds(value).to_string(),
            Type::Number => value.to_string(),
            _ => self.handle_name(value).into_owned(),
        };
        let mut event = trace.effect(action.spec.name);
        for (field, arg) in action.spec.fields.iter().zip(&action.args) {
            let mut operands =
                arg.refs().iter().zip(values.by_ref().take(arg.refs().len()).collect::<Vec<_>>());
            let value: Value = match (arg, field.param) {
                (Arg::Absent, _) | (_, Param::Out(_)) => continue,
                (Arg::Flag, _) => true.into(),
                (Arg::Offset([x, y, z]), _) => format!("{x},{y},{z}").into(),
                (Arg::Ref(reference), _) => {
                    self.field_value(reference.ty, operands.next().map_or(0, |(_, value)| value))
                }
                (Arg::Text { text, .. }, _) => {
                    fill(text, operands.map(|(reference, value)| show(reference, value))).into()
                }
                (Arg::Word { name, .. }, _) => {
                    // `player[0]` and `defenders` need no word before them.
                    let is_plain = matches!(arg.refs(), [only] if only.ty.is_handle());
                    let name = (!is_plain).then(|| name.to_string());
                    let words: Vec<_> = name
                        .into_iter()
                        .chain(operands.map(|(reference, value)| show(reference, value)))
                        .collect();
                    words.join(" ").into()
                }
            };
            event = event.with(field.name, value);
            if matches!(field.param, Param::LastingText | Param::Meter) {
                // The screen follows these as they change, so which they are matters too.
                let is_variable = |reference: &&Ref| {
                    reference.ty == Type::Number
                        && (reference.member.is_some()
                            || matches!(reference.base, Base::Global(..)))
                };
                let variables = arg.refs().iter().filter(is_variable);
                let names: Vec<_> = variables
                    .filter_map(|variable| variable_name(&self.program, variable))
                    .collect();
                if !names.is_empty() {
                    event = event.with("follows", names.join(" "));
                }
            }
        }
        if let (Does::World(Deed::Create | Deed::Tunnel | Deed::Give), Some(made)) =
            (action.kind, values.next())
        {
            event.with("made", self.handle_name(made));
        }
    }
}

/// A string with its placeholders filled in.
fn fill(text: &str, operands: impl Iterator<Item = String>) -> String {
    let (mut filled, mut copied) = (String::new(), 0);
    for ((at, _), operand) in placeholders(text).zip(operands) {
        filled += &text[copied..at];
        filled += &operand;
        copied = at + 2;
    }
    (filled + &text[copied..]).replace("\r\n", "\n")
}
