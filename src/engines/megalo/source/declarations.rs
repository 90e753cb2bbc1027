//! The elements that declare names for triggers to use.

use std::sync::Arc;

use super::Compiler;
use super::lexer::{Kind, Token};
use crate::Result;
use crate::engines::megalo::program::version::{FILTERS_MAX, STATS_MAX, WIDGETS_MAX};
use crate::engines::megalo::program::words::{OBJECT_TYPES, TEAMS};
use crate::engines::megalo::program::{Base, Filter, Ref, Scope, Type, Variable};

const LANGUAGES: [&str; 12] = [
    "english",
    "japanese",
    "german",
    "french",
    "spanish",
    "mexican_spanish",
    "italian",
    "korean",
    "traditional_chinese",
    "simplified_chinese",
    "portuguese",
    "polish",
];

const POSITIONS: [&str; 12] = [
    "top_left",
    "top_center",
    "top_right",
    "high_left",
    "high_center",
    "high_right",
    "low_left",
    "low_center",
    "low_right",
    "bottom_left",
    "bottom_center",
    "bottom_right",
];

impl Compiler<'_> {
    pub(super) fn string_table(&mut self, keyword: &Token) -> Result<()> {
        let language = self.cursor.choice("a language", &LANGUAGES)?;
        self.entries(keyword, |this| {
            let name = this.cursor.name()?;
            let text: Arc<str> = (*this.cursor.of_kind(Kind::Text, "a string")?.text).into();
            let (known, languages) =
                this.strings.entry(name.text.to_string()).or_insert((text.clone(), 0));
            if *languages & 1 << language != 0 {
                let message =
                    format!("`{}` already has a string in {}", name.text, LANGUAGES[language]);
                return Err(this.cursor.error(&name, message));
            }
            *languages |= 1 << language;
            if language == 0 {
                *known = text;
            }
            Ok(())
        })
    }

    pub(super) fn constant_entry(&mut self) -> Result<()> {
        self.cursor.choice("`number`", &["number"])?;
        let name = self.cursor.name()?;
        let value = self.integer();
        // It is declared even so, or each use would be one more error.
        self.constants.insert(name.text.to_string(), *value.as_ref().unwrap_or(&0));
        value.map(drop)
    }

    pub(super) fn variables(&mut self, keyword: &Token) -> Result<()> {
        let scope = Scope::ALL[self.cursor.choice("a scope", &Scope::ALL.map(Scope::name))?];
        self.entries(keyword, |this| this.variable(scope))
    }

    fn variable(&mut self, scope: Scope) -> Result<()> {
        let networked =
            self.cursor.choice("how it is networked", &["local", "networked", "networked_high"])?
                > 0;
        let ty = Type::ALL[self.cursor.choice("a type", &Type::ALL.map(Type::name))?];
        let name = self.cursor.name()?;
        let declared = self.program.variables(scope, ty);
        let what = format!("{} {} variables", scope.name(), ty.name());
        self.room(&name, declared.len(), self.program.version.slots(scope, ty), &what)?;
        let is_repeat = declared.iter().any(|variable| *variable.name == *name.text);
        self.note_repeat(&name, is_repeat);

        let initial = self.reference(if ty.is_handle() { ty } else { Type::Number });
        let kept = initial.clone().unwrap_or_else(|_| Ref::blank(ty));
        let variable = Variable { name: (*name.text).into(), networked, initial: kept };
        self.program.variables_mut(scope, ty).push(variable);
        let initial = initial?;
        if !initial.is_fixed() || matches!(initial.base, Base::Player(_)) {
            let error = self
                .cursor
                .error(&name, format_args!("`{}` cannot start as `{initial}`", name.text));
            return Err(error.help("start it as a constant, an option, a team or `none`"));
        }
        if ty == Type::Timer && !networked {
            return Err(self
                .cursor
                .error(&name, "a timer cannot be `local`")
                .help("make it `networked`"));
        }
        Ok(())
    }

    pub(super) fn note_repeat(&mut self, name: &Token, is_repeat: bool) {
        if is_repeat {
            let message = format!(
                "`{}` is declared twice; both take a slot, and only one can be used",
                name.text
            );
            self.oddity("duplicate-name", name, message, "rename or remove one of them");
        }
    }

    /// Takes a name for a list that has a limit.
    pub(super) fn declare(
        &mut self,
        list: fn(&mut Self) -> &mut Vec<Arc<str>>,
        most: usize,
        what: &str,
    ) -> Result<()> {
        let name = self.cursor.name()?;
        let declared = list(self).len();
        let is_repeat = list(self).iter().any(|known| **known == *name.text);
        if is_repeat && self.derived {
            // It replaces the base's.
            return Ok(());
        }
        self.note_repeat(&name, is_repeat);
        match self.room(&name, declared, most, what) {
            Ok(()) => list(self).push((*name.text).into()),
            Err(error) => self.report(error),
        }
        Ok(())
    }

    pub(super) fn widget(&mut self) -> Result<()> {
        self.declare(|this| &mut this.program.widgets, WIDGETS_MAX, "widgets")?;
        self.cursor.choice("a position", &POSITIONS).map(drop)
    }

    pub(super) fn stat(&mut self) -> Result<()> {
        self.declare(|this| &mut this.program.stats, STATS_MAX, "stats")?;
        self.cursor.choice("a format", &["number", "delta", "percentage", "timer"])?;
        self.string()?;
        self.cursor.choice("a grouping", &["none", "team"])?;
        self.integer_in(-1..=1).map(drop)
    }

    pub(super) fn map_object(&mut self, keyword: &Token) -> Result<()> {
        let name = self.cursor.name()?;
        let mut filter = Filter { name: (*name.text).into(), ..Filter::default() };
        let read = self.entries(keyword, |this| {
            match this
                .cursor
                .choice("a criterion", &["label", "type", "team", "user_data", "min"])?
            {
                0 => filter.label = Some(this.string()?).filter(|label| !label.is_empty()),
                1 => filter.kind = Some(this.listed(&OBJECT_TYPES)?).filter(|kind| *kind >= 0),
                2 if this.cursor.eat("each").is_some() => filter.team = None,
                2 => filter.team = this.listed(&TEAMS)?.try_into().ok(),
                3 => filter.user_data = Some(this.integer()?),
                _ => filter.min = this.integer_in(0..=127)? as usize,
            }
            Ok(())
        });
        let is_repeat = self.program.filters.iter().any(|known| known.name == filter.name);
        self.note_repeat(&name, is_repeat);
        self.room(&name, self.program.filters.len(), FILTERS_MAX, "map objects")?;
        self.program.filters.push(filter);
        read
    }
}
