//! Reads the operands of a condition or an action, as its signature describes them.

use std::sync::Arc;

use super::Compiler;
use super::lexer::{Kind, Token};
use crate::Result;
use crate::engines::megalo::program::call::{Table, placeholders};
use crate::engines::megalo::program::words::{self, Words};
use crate::engines::megalo::program::{
    Arg, Base, Builtin, Field, Param, Ref, Scope, Spec, Type, Version, When,
};

fn number(value: i32) -> Arg {
    Arg::Ref(Ref::plain(Base::Number(value)))
}

/// Two operands as types that can be assigned or compared, if there are such.
fn agree(left: &Ref, right: &Ref) -> Option<(Ref, Ref)> {
    if !left.ty.is_handle() && !right.ty.is_handle() {
        return Some((left.clone(), right.clone()));
    }
    let as_left = || Some((left.clone(), right.coerce(left.ty)?));
    let as_right = || Some((left.coerce(right.ty)?, right.clone()));
    if left.is_none() { as_right() } else { as_left().or_else(as_right) }
}

impl Compiler<'_> {
    pub(super) fn args<K: Copy>(&mut self, spec: &Spec<K>) -> Result<Vec<Arg>> {
        let fields = spec.fields;
        if let [first, Field { param: Param::Word(words), .. }, Field { param: Param::AnyIn, .. }] =
            fields
        {
            return self.pair(matches!(first.param, Param::AnyOut), words);
        }
        let mut args = vec![Arg::Absent; fields.len()];
        let mut position = 0;
        while position < fields.len() && !spec.ends_after(&args[..position]) {
            let keyed = fields[position..].iter().take_while(|field| field.keyed).count();
            if keyed == 0 {
                args[position] = self.arg(fields[position].param)?;
            } else if spec.name == "create_object" {
                self.positional_creation(fields, &mut args)?;
            }
            while let Some(found) =
                (position..position + keyed).find(|at| self.cursor.peek_is(fields[*at].name))
            {
                self.cursor.advance();
                args[found] = self.arg(fields[found].param)?;
            }
            position += keyed.max(1);
        }
        Ok(args)
    }

    /// Version 49 can write `create_object "type" result place`.
    fn positional_creation(&mut self, fields: &[Field], args: &mut [Arg]) -> Result<()> {
        let is_positional = |next: &Token| {
            !next.starts_line
                && !next.is_any(&super::cursor::STATEMENTS)
                && !fields.iter().any(|field| next.is(field.name))
        };
        if self.program.version == Version::Alpha && self.cursor.peek().is_some_and(is_positional) {
            args[2] = self.arg(fields[2].param)?;
            args[1] = self.arg(fields[1].param)?;
        }
        Ok(())
    }

    /// `a set_to b` or `a less_than b`.
    fn pair(&mut self, assigns: bool, operators: &Words) -> Result<Vec<Arg>> {
        let (left_token, lefts) = self.readings(if assigns { "a variable" } else { "a value" })?;
        let operator_token = self.cursor.peek().cloned();
        let operator = self.arg_word(operators)?;
        let (right_token, rights) = self.readings("a value")?;
        let mut pairs =
            lefts.iter().flat_map(|left| rights.iter().filter_map(|right| agree(left, right)));
        let (left, right) = pairs.find(|(left, _)| !(assigns && left.body)).ok_or_else(|| {
            let describe = |operand: &Ref| match operand.is_none() {
                true => "`none`".to_owned(),
                false => format!("`{operand}`, {}", operand.ty.with_article()),
            };
            let (left, right) = (describe(&lefts[0]), describe(&rights[0]));
            let message = match assigns {
                true => format!("{left}, cannot be set to {right}"),
                false => format!("{left}, cannot be compared with {right}"),
            };
            self.cursor.error(&right_token, message)
        })?;
        if assigns {
            self.check_writable(&left_token, &left)?;
        }
        let allowed: &[i32] =
            if assigns { &[words::SET_TO] } else { &[words::EQUAL_TO, words::NOT_EQUAL_TO] };
        if let (Some(token), Arg::Word { index, .. }) = (operator_token, &operator)
            && left.ty.is_handle()
            && !allowed.contains(index)
        {
            let names: Vec<_> =
                allowed.iter().map(|index| format!("`{}`", operators.name(*index))).collect();
            return Err(self.cursor.error(
                &token,
                format_args!("{} takes only {}", left.ty.with_article(), names.join(" or ")),
            ));
        }
        Ok(vec![Arg::Ref(left), operator, Arg::Ref(right)])
    }

    fn check_writable(&self, token: &Token, target: &Ref) -> Result<()> {
        if target.base == Base::Builtin(Builtin::SYMMETRIC)
            && self.nesting.when != Some(When::Pregame)
        {
            return Err(self
                .cursor
                .error(token, "`symmetric_gametype` can be set only in `pregame`"));
        }
        if target.is_writable() {
            return Ok(());
        }
        let part = if target.body { "the body of " } else { "" };
        Err(self.cursor.error(token, format_args!("{part}`{target}` cannot be changed")))
    }

    fn arg(&mut self, param: Param) -> Result<Arg> {
        Ok(match param {
            Param::In(ty) => Arg::Ref(self.reference(ty)?),
            Param::AnyIn | Param::AnyOut => Arg::Ref(self.readings("a value")?.1.remove(0)),
            Param::Out(ty) => {
                let first = self.cursor.peek().cloned();
                let target = self.reference(ty)?;
                // `none` is how a script says that it does not want the result.
                if let Some(first) = first.filter(|_| !target.is_none()) {
                    self.check_writable(&self.cursor.taken_since(&first), &target)?;
                }
                Arg::Ref(target)
            }
            Param::Word(words) => self.arg_word(words)?,
            Param::Declared(table, _) => self.declared(table)?,
            Param::Unchecked(_) => Arg::word(0, &*self.cursor.operand("a name")?.text),
            Param::Flag => Arg::Flag,
            Param::Bool => number((self.integer()? != 0).into()),
            Param::Literal(_) => number(self.integer_in(-1..=127)?),
            Param::Offset => Arg::Offset([
                self.integer_in(-128..=127)?,
                self.integer_in(-128..=127)?,
                self.integer_in(-128..=127)?,
            ]),
            Param::Rate => {
                let step = self.decimal()? * 20.0;
                let distance = |index: &usize| {
                    (f64::from(words::RATE_STEPS[*index]) - step.clamp(-200.0, 200.0)).abs()
                };
                let nearest =
                    (0..words::RATE_STEPS.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
                Arg::listed(&words::RATES, nearest.unwrap_or(0) as i32, Vec::new())
            }
            Param::Scale if self.cursor.peek_kind() == Some(Kind::Decimal) => {
                number((self.decimal()? * 100.0).round().clamp(-32768.0, 32767.0) as i32)
            }
            Param::Scale => Arg::Ref(self.reference(Type::Number)?),
            Param::Meter => self.meter()?,
            Param::Purchases => {
                let when = self.cursor.choice("when", &["alive", "dead", "both"])?;
                let what = self
                    .cursor
                    .choice("what can be bought", &["weapons", "equipment", "vehicles", "all"])?;
                Arg::listed(
                    &words::PURCHASES,
                    ([1, 2, 4, 7][what] * [1, 8, 9][when]) & 31,
                    Vec::new(),
                )
            }
            Param::Text => self.text(false)?,
            Param::LastingText => self.text(true)?,
        })
    }

    fn arg_word(&mut self, list: &Words) -> Result<Arg> {
        let token = self.cursor.peek().cloned();
        let index = self.listed(list)?;
        if let (Some(token), words::LEFT_SHIFT | words::RIGHT_SHIFT) = (token, index)
            && std::ptr::eq(list, &words::OPERATIONS)
        {
            self.available(&token, Version::Mcc..=Version::Mcc)?;
        }
        let operands = list.operands(index).iter().map(|ty| self.reference(*ty));
        Ok(Arg::listed(list, index, operands.collect::<Result<_>>()?))
    }

    fn declared(&mut self, table: Table) -> Result<Arg> {
        let program = &self.program;
        let (names, what): (Vec<Arc<str>>, _) = match table {
            Table::Filter => {
                (program.filters.iter().map(|filter| filter.name.clone()).collect(), "map object")
            }
            Table::Traits => (program.traits.clone(), "set of traits"),
            Table::Widget => (program.widgets.clone(), "widget"),
            Table::Requisition => return Ok(Arg::word(0, &*self.cursor.name()?.text)),
            Table::ObjectMember(ty) => {
                let variables = program.variables(Scope::Object, ty).iter();
                (variables.map(|variable| variable.name.clone()).collect(), "object variable")
            }
        };
        if table != Table::Traits && self.cursor.eat("none").is_some() {
            return Ok(Arg::word(-1, "none"));
        }
        let (index, name) = self.one_of(&names, what)?;
        Ok(Arg::word(index as i32, name))
    }

    fn meter(&mut self) -> Result<Arg> {
        if self.cursor.eat("off").is_some() {
            return Ok(Arg::listed(&words::METERS, 0, Vec::new()));
        }
        let start = self.cursor.position;
        if let Ok(timer) = self.reference(Type::Timer) {
            return Ok(Arg::listed(&words::METERS, 2, vec![timer]));
        }
        self.cursor.position = start;
        Ok(Arg::listed(
            &words::METERS,
            1,
            vec![self.reference(Type::Number)?, self.reference(Type::Number)?],
        ))
    }

    fn text(&mut self, lasting: bool) -> Result<Arg> {
        let (token, text) = self.unstored_string()?;
        self.use_string(&token, &text);
        if placeholders(&text).count() > 2 {
            return Err(self.cursor.error(&token, "a string can have at most two placeholders"));
        }
        let mut operands = Vec::new();
        for (_, ty) in placeholders(&text) {
            let operand = self.reference(ty)?;
            if lasting && matches!(operand.base, Base::Context(context) if context.is_transient()) {
                let message = format!(
                    "this text stays on screen, after `{}` has lost its value",
                    operand.base.plain_name()
                );
                let error = self.cursor.error(&self.cursor.taken_since(&token), message);
                return Err(error.help("use a global variable, or `local_player`"));
            }
            operands.push(operand);
        }
        Ok(Arg::Text { text, operands })
    }
}
