//! Decodes the operands of a condition or an action.

use super::Decoder;
use super::bits::damaged;
use crate::Result;
use crate::engines::megalo::program::call::Table;
use crate::engines::megalo::program::reference::numbered_variable;
use crate::engines::megalo::program::words::{self, Wire, Words};
use crate::engines::megalo::program::{
    Arg, Base, Builtin, Context, Member, Param, Ref, Scope, Spec, Type, Version,
};

/// The three types that own variables, in the order that most references list them.
const OWNERS: [Type; 3] = [Type::Player, Type::Object, Type::Team];

impl Decoder<'_> {
    pub(super) fn args<K: Copy>(&mut self, spec: &Spec<K>) -> Result<Vec<Arg>> {
        self.require(spec.since, spec.name)?;
        let mut args = vec![Arg::Absent; spec.fields.len()];
        for position in 0..args.len() {
            let position = spec.wire_order.get(position).copied().unwrap_or(position);
            let arg = self.arg(spec.fields[position].param)?;
            if !spec.ends_after(&args[..position]) {
                args[position] = arg;
            }
        }
        Ok(args)
    }

    fn arg(&mut self, param: Param) -> Result<Arg> {
        Ok(match param {
            Param::In(ty) | Param::Out(ty) => Arg::Ref(self.reference(ty)?),
            Param::Scale => Arg::Ref(self.reference(Type::Number)?),
            Param::AnyIn | Param::AnyOut => {
                let types = [Type::Number, Type::Player, Type::Object, Type::Team, Type::Timer];
                let ty =
                    *types.get(self.bits.take(3)?).ok_or_else(|| unknown("type of operand"))?;
                Arg::Ref(self.reference(ty)?)
            }
            Param::Word(words) | Param::Unchecked(words) => self.word(words)?,
            Param::Rate => self.word(&words::RATES)?,
            Param::Meter => self.word(&words::METERS)?,
            Param::Purchases => self.word(&words::PURCHASES)?,
            Param::Declared(table, wire) => {
                let index = self.bits.index(wire)?;
                Arg::word(
                    index,
                    usize::try_from(index)
                        .map_or("none".into(), |index| self.declared(table, index)),
                )
            }
            Param::Flag if self.bits.flag()? => Arg::Flag,
            Param::Flag => Arg::Absent,
            Param::Bool => Arg::Ref(Ref::plain(Base::Number(self.bits.take(1)? as i32))),
            Param::Literal(wire) => Arg::Ref(Ref::plain(Base::Number(self.bits.index(wire)?))),
            Param::Offset => {
                Arg::Offset([self.bits.signed(8)?, self.bits.signed(8)?, self.bits.signed(8)?])
            }
            Param::Text | Param::LastingText => {
                let text = self.string()?.unwrap_or_default();
                let types = [Type::Player, Type::Team, Type::Object, Type::Number, Type::Timer];
                let mut operands = Vec::new();
                for _ in 0..self.bits.take(2)? {
                    if let Ok(index) = usize::try_from(self.bits.index(Wire::Biased(3))?) {
                        let ty = *types.get(index).ok_or_else(|| unknown("type of operand"))?;
                        operands.push(self.reference(ty)?);
                    }
                }
                Arg::Text { text, operands }
            }
        })
    }

    fn word(&mut self, list: &Words) -> Result<Arg> {
        let mut index = self.bits.index(list.wire)?;
        list.get(index).ok_or_else(|| unknown(list.what))?;
        // MCC put its two shifts where `abs` had been.
        if std::ptr::eq(list, &words::OPERATIONS) && self.program.version < Version::Mcc {
            match index {
                words::LEFT_SHIFT => index = words::ABS,
                words::RIGHT_SHIFT.. => self.require(Version::Mcc, &list.name(index))?,
                _ => {}
            }
        }
        let operands = list.operands(index).iter().map(|ty| self.reference(*ty));
        Ok(Arg::listed(list, index, operands.collect::<Result<_>>()?))
    }

    fn declared(&mut self, table: Table, index: usize) -> String {
        match table {
            Table::Filter => self.used.filter(index),
            Table::Traits => self.used.traits(index),
            Table::Widget => self.used.widget(index),
            Table::Requisition => format!("palette{index}"),
            Table::ObjectMember(ty) => numbered_variable(Scope::Object, ty, index),
        }
    }

    pub(super) fn reference(&mut self, ty: Type) -> Result<Ref> {
        match ty {
            Type::Number => self.number(),
            Type::Timer => match self.bits.take(3)? {
                0 => self.global(ty, 3),
                owner @ 1..=3 => {
                    self.variable([Type::Player, Type::Team, Type::Object][owner - 1], ty, 2)
                }
                clock @ 4..=6 => Ok(Ref::plain(Base::Clock(clock - 4))),
                _ => Err(unknown("timer")),
            },
            Type::Player => {
                let form = self.bits.take(2)?;
                self.player(form)
            }
            Type::Team => match self.bits.take(3)? {
                0 => Ok(Ref::plain(self.root(ty)?)),
                owner @ 1..=3 => {
                    self.variable(OWNERS[owner - 1], ty, if owner == 2 { 1 } else { 2 })
                }
                owner @ 4..=5 => self.builtin_member(OWNERS[owner - 4], Member::Team),
                _ => Err(unknown("team")),
            },
            Type::Object => match self.bits.take(3)? {
                0 => Ok(Ref::plain(self.root(ty)?)),
                owner @ 1..=3 => {
                    self.variable(OWNERS[owner - 1], ty, if owner == 3 { 3 } else { 2 })
                }
                form => Ok(Ref { body: true, ty, ..self.player(form - 4)? }),
            },
        }
    }

    fn player(&mut self, form: usize) -> Result<Ref> {
        match form {
            0 => Ok(Ref::plain(self.root(Type::Player)?)),
            owner => self.variable(OWNERS[owner - 1], Type::Player, 2),
        }
    }

    fn number(&mut self) -> Result<Ref> {
        let plain = |base| Ok(Ref::plain(base));
        match self.bits.take(6)? {
            0 => plain(Base::Number(self.bits.signed(16)?)),
            owner @ 1..=3 => self.variable(OWNERS[owner - 1], Type::Number, 3),
            4 => self.global(Type::Number, 4),
            5 => plain(Base::Option(self.used.option(self.bits.take(4)?))),
            6 => self.builtin_member(Type::Object, Member::UserData),
            7 => self.builtin_member(Type::Team, Member::Score),
            8 => self.builtin_member(Type::Player, Member::Score),
            9 => self.builtin_member(Type::Player, Member::Money),
            10 => self.builtin_member(Type::Player, Member::Rating),
            form @ (11 | 12) => {
                let base = self.root(if form == 11 { Type::Player } else { Type::Team })?;
                let index = self.bits.take(2)?;
                Ok(dotted(base, &self.used.stat(index), Member::Stat(index)))
            }
            // `symmetric_gametype` has two numbers: one to read, and one to write in `pregame`.
            form @ 13..=42 => {
                let builtin = Builtin::all().nth(form - if form < 15 { 13 } else { 14 });
                plain(Base::Builtin(builtin.ok_or_else(|| unknown("number"))?))
            }
            43 => plain(Base::Context(Context::DamageType)),
            44 => {
                let index = self.bits.take(4)?;
                plain(self.temporary(Type::Number, index)?)
            }
            _ => Err(unknown("number")),
        }
    }

    fn global(&mut self, ty: Type, width: u32) -> Result<Ref> {
        let index = self.bits.take(width)?;
        self.used.variable(Scope::Global, ty, index);
        Ok(Ref::plain(Base::Global(ty, index)))
    }

    fn temporary(&self, ty: Type, index: usize) -> Result<Base> {
        self.require(Version::Mcc, "temporary")?;
        Ok(Base::Temporary(ty, index))
    }

    fn variable(&mut self, owner: Type, ty: Type, width: u32) -> Result<Ref> {
        let (base, index) = (self.root(owner)?, self.bits.take(width)?);
        let name = self.used.variable(owner.scope().unwrap_or(Scope::Global), ty, index);
        Ok(dotted(base, &name, Member::Variable(ty, index)))
    }

    fn builtin_member(&mut self, owner: Type, member: Member) -> Result<Ref> {
        let named = Member::NAMED.iter().find(|(_, named, _)| *named == member);
        Ok(dotted(self.root(owner)?, named.map_or("", |(name, ..)| name), member))
    }

    /// A handle with no dot in it.
    fn root(&mut self, ty: Type) -> Result<Base> {
        use Context::*;
        let (fixed, globals, contexts): (_, _, &[_]) = match ty {
            Type::Player => (16, 8, &[Player, LocalPlayer, TargetPlayer, KillingPlayer]),
            Type::Team => (9, 8, &[Team, LocalTeam, TargetTeam]),
            // Nobody knows what the last of these is. Like the HUD's target, it is always none.
            _ => (0, 16, &[Object, TargetObject, DeadObject, KillingObject, TargetObject]),
        };
        let Some(index) = self.bits.take(5)?.checked_sub(1) else { return Ok(Base::None(ty)) };
        if index < fixed {
            return Ok(if ty == Type::Team { Base::Team(index) } else { Base::Player(index) });
        }
        let index = index - fixed;
        if index < globals {
            self.used.variable(Scope::Global, ty, index);
            return Ok(Base::Global(ty, index));
        }
        match contexts.get(index - globals) {
            Some(context) => Ok(Base::Context(*context)),
            None => self.temporary(ty, index - globals - contexts.len()),
        }
    }
}

fn dotted(base: Base, name: &str, member: Member) -> Ref {
    Ref::new(format!("{}.{name}", base.plain_name()), base, Some(member))
}

pub(super) fn unknown(what: &str) -> crate::Error {
    damaged(format_args!("it has an unknown {what}"))
}
