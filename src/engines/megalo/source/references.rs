//! Resolves names: numbers, strings, and references to variables.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Compiler;
use super::lexer::{Kind, Token};
use crate::Result;
use crate::engines::megalo::program::reference::CLOCKS;
use crate::engines::megalo::program::words::{SOUNDS, TEAMS, Words};
use crate::engines::megalo::program::{
    Base, Builtin, Context, Member, Ref, Scope, Type, Version, When,
};

impl Compiler<'_> {
    pub(super) fn integer(&mut self) -> Result<i32> {
        let token = self.cursor.operand("a number")?;
        self.integer_of(&token)
    }

    pub(super) fn integer_in(&mut self, range: RangeInclusive<i32>) -> Result<i32> {
        let token = self.cursor.operand("a number")?;
        let number = self.integer_of(&token)?;
        if !range.contains(&number) {
            return Err(self.cursor.error(
                &token,
                format_args!("this must be from {} to {}", range.start(), range.end()),
            ));
        }
        Ok(number)
    }

    pub(super) fn integer_of(&self, token: &Token) -> Result<i32> {
        match token.kind {
            Kind::Integer => (token.text.parse::<i16>().map(i32::from))
                .map_err(|_| self.cursor.error(token, "a number must be from -32768 to 32767")),
            Kind::Word => self.constant(token).ok_or_else(|| {
                if self.own_names().iter().any(|(name, _)| *name == &*token.text) {
                    let error = self.cursor.unexpected(token, "a number or a constant");
                    return error.help("this is fixed when compiled, so it cannot be a variable");
                }
                self.cursor.unknown(token, "constant", self.constants.keys())
            }),
            _ => Err(self.cursor.unexpected(token, "a whole number")),
        }
    }

    pub(super) fn constant(&self, token: &Token) -> Option<i32> {
        let boolean =
            || ["false", "true"].iter().position(|name| token.is(name)).map(|value| value as i32);
        self.constants.get(&*token.text).copied().or_else(boolean)
    }

    pub(super) fn decimal(&mut self) -> Result<f64> {
        let token = self.cursor.operand("a number")?;
        match token.kind {
            Kind::Integer | Kind::Decimal => {
                token.text.parse().map_err(|_| self.cursor.unexpected(&token, "a number"))
            }
            _ => self.integer_of(&token).map(f64::from),
        }
    }

    /// A string's symbol or literal, where the gametype keeps it outside the script's own table.
    pub(super) fn unstored_string(&mut self) -> Result<(Token, Arc<str>)> {
        let token = self.cursor.operand("a string")?;
        let text = match self.strings.get(&*token.text) {
            _ if token.kind == Kind::Text => (*token.text).into(),
            Some((text, _)) => text.clone(),
            None => return Err(self.cursor.unknown(&token, "string", self.strings.keys())),
        };
        Ok((token, text))
    }

    pub(super) fn string(&mut self) -> Result<Arc<str>> {
        let (token, text) = self.unstored_string()?;
        self.use_string(&token, &text);
        Ok(text)
    }

    /// The index of a word of a list.
    pub(super) fn listed(&mut self, words: &Words) -> Result<i32> {
        let token = self.cursor.operand(format_args!("the {}", words.what))?;
        let by_constant = || words.find(&self.constant(&token)?.to_string());
        (words.find(&token.text).or_else(by_constant)).ok_or_else(|| {
            let names: Vec<_> = words.names().collect();
            let error = self.cursor.unknown(&token, words.what, [""; 0]);
            let error = if names.len() <= 16 {
                error.help(format_args!("use one of {}", names.join(", ")))
            } else {
                error
            };
            match &*token.text.to_ascii_lowercase() {
                "not" if self.cursor.peek_is("equal_to") => {
                    error.help("`not_equal_to` is one word")
                }
                _ if token.kind == Kind::Text && std::ptr::eq(words, &SOUNDS) => {
                    error.help("a sound's name, or `none`, goes before a message's text")
                }
                _ => error.suggest(&token.text, names),
            }
        })
    }

    pub(super) fn declared_in(
        &mut self,
        list: fn(&Self) -> &Vec<Arc<str>>,
        what: &str,
    ) -> Result<(usize, Arc<str>)> {
        let names = list(self).clone();
        self.one_of(&names, what)
    }

    pub(super) fn one_of(&mut self, names: &[Arc<str>], what: &str) -> Result<(usize, Arc<str>)> {
        let token = self.cursor.operand(format_args!("the {what}"))?;
        let index = names.iter().position(|name| **name == *token.text);
        index
            .map(|index| (index, names[index].clone()))
            .ok_or_else(|| self.cursor.unknown(&token, what, names))
    }

    pub(super) fn available(&self, token: &Token, versions: RangeInclusive<Version>) -> Result<()> {
        let version = self.program.version;
        if versions.contains(&version) {
            return Ok(());
        }
        let nearest = version.clamp(*versions.start(), *versions.end());
        let error = self
            .cursor
            .error(token, format_args!("version {version} does not have `{}`", token.text));
        Err(error.help(format_args!("version {nearest} has it: run with `version={nearest}`")))
    }

    /// A reference of one type.
    pub(super) fn reference(&mut self, ty: Type) -> Result<Ref> {
        let (token, readings) = self.readings(ty.with_article())?;
        let exact = readings.iter().find(|reading| reading.ty == ty).cloned();
        exact.or_else(|| readings.iter().find_map(|reading| reading.coerce(ty))).ok_or_else(|| {
            let found =
                if readings[0].is_none() { "no value" } else { readings[0].ty.with_article() };
            self.cursor.error(
                &token,
                format_args!("expected {}, but `{}` is {found}", ty.with_article(), readings[0]),
            )
        })
    }

    /// All that the next reference can mean, likeliest first: one name can be of several types.
    pub(super) fn readings(&mut self, what: &str) -> Result<(Token, Vec<Ref>)> {
        let root = self.cursor.operand(what)?;
        let bases = match root.kind {
            Kind::Integer => vec![Base::Number(self.integer_of(&root)?)],
            Kind::Word => self.bases(&root)?,
            _ => return Err(self.cursor.unexpected(&root, what)),
        };
        let name = |base: Base| match base {
            Base::Global(..) | Base::Temporary(..) | Base::Option(_) => root.text.to_string(),
            _ => base.plain_name(),
        };
        if self.cursor.eat(".").is_none() {
            return Ok((
                root.clone(),
                bases.into_iter().map(|base| Ref::new(name(base), base, None)).collect(),
            ));
        }
        let field = self.cursor.name()?;
        let token = self.cursor.taken_since(&root);
        if self.cursor.peek_is(".") {
            let error = self.cursor.error(&token, "a reference can have only one dot");
            return Err(error.help("put this part in a `temporary` first"));
        }
        let mut readings = Vec::new();
        for base in &bases {
            let members = self.members(base.ty()).into_iter();
            let named = members.filter(|(known, member)| match member {
                Member::Variable(..) | Member::Stat(_) => **known == *field.text,
                _ => field.is(known),
            });
            readings.extend(named.map(|(known, member)| {
                Ref::new(format!("{}.{known}", name(*base)), *base, Some(member))
            }));
        }
        if readings.is_empty() {
            let ty = bases[0].ty();
            let error = self
                .cursor
                .error(&field, format_args!("{} has no `{}`", ty.with_article(), field.text));
            if ty == Type::Player && field.is("body") {
                return Err(error.help("where an object is wanted, a player stands for their body"));
            }
            return Err(
                error.suggest(&field.text, self.members(ty).into_iter().map(|(name, _)| name))
            );
        }
        Ok((token, readings))
    }

    fn members(&self, owner: Type) -> Vec<(&str, Member)> {
        let Some(scope) = owner.scope() else { return Vec::new() };
        let mut members = Vec::new();
        for ty in Type::ALL {
            let variables = self.program.variables(scope, ty).iter().enumerate();
            members.extend(
                variables.map(|(index, variable)| (&*variable.name, Member::Variable(ty, index))),
            );
        }
        if owner != Type::Object {
            members.extend(
                self.program
                    .stats
                    .iter()
                    .enumerate()
                    .map(|(index, name)| (&**name, Member::Stat(index))),
            );
        }
        let builtins = Member::NAMED.into_iter().filter(|(.., owners)| owners.contains(&owner));
        members.extend(builtins.map(|(name, member, _)| (name, member)));
        members
    }

    /// The author's own names, in the order in which they hide each other.
    fn own_names(&self) -> Vec<(&str, Base)> {
        let mut names: Vec<_> =
            self.nesting.temporaries.iter().rev().map(|(name, base)| (&**name, *base)).collect();
        for ty in Type::ALL {
            let globals = self.program.variables(Scope::Global, ty).iter().enumerate();
            let globals =
                globals.map(|(index, variable)| (&*variable.name, Base::Global(ty, index)));
            // Of two with one name the official compiler takes the last, unless they are timers.
            if ty == Type::Timer { names.extend(globals) } else { names.extend(globals.rev()) }
        }
        let options = self.program.options.user.iter().enumerate();
        names.extend(options.map(|(index, option)| (&*option.name, Base::Option(index))));
        names
    }

    fn bases(&self, token: &Token) -> Result<Vec<Base>> {
        let own = self.own_names();
        let mut bases: Vec<_> =
            own.iter().filter(|(name, _)| *name == &*token.text).map(|(_, base)| *base).collect();
        bases.extend(self.constant(token).map(Base::Number));
        bases.extend(language_names().filter(|(name, _)| token.is(name)).map(|(_, base)| base));
        match bases.first() {
            Some(Base::Context(context)) => self.check_context(token, *context).map(|()| bases),
            Some(_) => Ok(bases),
            None => {
                let known = own
                    .iter()
                    .map(|(name, _)| *name)
                    .chain(self.constants.keys().map(String::as_str));
                let known: Vec<_> = known.chain(language_names().map(|(name, _)| name)).collect();
                Err(self.cursor.undeclared(token, known))
            }
        }
    }

    fn check_context(&self, token: &Token, context: Context) -> Result<()> {
        let in_death = self.nesting.when == Some(When::ObjectDeath);
        let place = match context {
            _ if !context.is_transient() || self.nesting.contexts.contains(&context) => {
                return Ok(());
            }
            Context::Player => "a `player` or `random_player` trigger or loop",
            Context::Team => "a `team` trigger or loop",
            Context::Object if !in_death => "an `object` or `map_object` trigger or loop",
            _ if in_death => return Ok(()),
            _ => "an `object_death` trigger",
        };
        Err(self
            .cursor
            .error(token, format_args!("`{}` has a value only inside {place}", token.text)))
    }
}

fn language_names<'a>() -> impl Iterator<Item = (&'a str, Base)> {
    let teams = TEAMS.names().enumerate().map(|(index, name)| (name, Base::Team(index)));
    (teams.chain([("none", Base::None(Type::Object))]))
        .chain(Context::NAMED.map(|(name, context, _)| (name, Base::Context(context))))
        .chain(Builtin::all().map(|builtin| (builtin.name(), Base::Builtin(builtin))))
        .chain(CLOCKS.into_iter().enumerate().map(|(index, name)| (name, Base::Clock(index))))
}
