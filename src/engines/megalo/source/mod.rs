//! The front end for MegaloEdit source.
//!
//! How many tokens a construct takes can depend on what was declared before it, so one pass both
//! parses and resolves names. After an error it skips to the next line that can start something.

mod cursor;
mod declarations;
mod game_options;
mod includes;
mod lexer;
mod lobby;
mod operands;
mod references;
mod triggers;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cursor::Cursor;
use lexer::Token;
use triggers::Nesting;

use super::program::version::STRINGS_MAX;
use super::program::{Builtin, Oddity, Program, Scope, Type, Version};
use crate::{Error, Files, Result};

const ELEMENTS: [&str; 18] = [
    "include",
    "localized_include",
    "base",
    "string_table",
    "constants",
    "variables",
    "engine_data",
    "teams",
    "map_object",
    "game_options",
    "hud_widgets",
    "game_stats",
    "loadout",
    "loadout_palette",
    "requisition_palette",
    "map_permissions",
    "player_rating",
    "trigger",
];

/// What a file with a `base` inherits and cannot add to.
const INHERITED: [&str; 6] =
    ["variables", "trigger", "hud_widgets", "map_object", "game_stats", "requisition_palette"];

/// Past so many errors, more are of no use.
const ERRORS_MAX: usize = 100;

pub(super) fn compile(
    files: &Files,
    file: &Path,
    bytes: &[u8],
    version: Version,
) -> Result<Program> {
    let mut compiler = Compiler {
        files,
        cursor: Cursor::new(file, ""),
        program: Program { version, ..Program::default() },
        errors: Vec::new(),
        open_files: Vec::new(),
        read_files: BTreeSet::new(),
        bytes_read: 0,
        derived: false,
        strings: BTreeMap::new(),
        used_strings: BTreeSet::new(),
        constants: BTreeMap::from([("false".into(), 0), ("true".into(), 1)]),
        loadouts: Vec::new(),
        palettes: Vec::new(),
        requisitions: Vec::new(),
        nesting: Nesting::default(),
    };
    compiler.file(file, bytes)?;
    compiler.finish()
}

struct Compiler<'a> {
    files: &'a Files,
    cursor: Cursor,
    program: Program,
    errors: Vec<Error>,
    /// The chain of includes that leads here.
    open_files: Vec<PathBuf>,
    read_files: BTreeSet<PathBuf>,
    bytes_read: usize,
    /// A `base` has been read.
    derived: bool,
    /// Each symbol's text, and a bit for each language that has it.
    strings: BTreeMap<String, (Arc<str>, u16)>,
    used_strings: BTreeSet<Arc<str>>,
    constants: BTreeMap<String, i32>,
    loadouts: Vec<Arc<str>>,
    palettes: Vec<Arc<str>>,
    requisitions: Vec<Arc<str>>,
    nesting: Nesting,
}

impl Compiler<'_> {
    fn elements(&mut self) {
        while let Some(keyword) = self.cursor.advance() {
            if let Err(error) = self.element(&keyword) {
                self.report(error);
                self.cursor.skip_until(|token| token.starts_line && token.is_any(&ELEMENTS));
            }
        }
    }

    fn element(&mut self, keyword: &Token) -> Result<()> {
        let name = ELEMENTS.into_iter().find(|name| keyword.is(name)).ok_or_else(|| {
            let error =
                self.cursor.unexpected(keyword, "an element, such as `trigger` or `variables`");
            if keyword.is("end") {
                error.help("this `end` closes nothing")
            } else {
                error.suggest(&keyword.text, ELEMENTS)
            }
        })?;
        if self.derived && INHERITED.contains(&name) {
            let error = self
                .cursor
                .error(keyword, format_args!("a file with a `base` cannot add `{name}`"));
            self.report(
                error.help("move it to the base's source, or `include` that source instead"),
            );
        }
        match name {
            "include" | "localized_include" => self.include(name == "include"),
            "base" => self.base(keyword),
            "string_table" => self.string_table(keyword),
            "constants" => self.entries(keyword, Self::constant_entry),
            "variables" => self.variables(keyword),
            "map_object" => self.map_object(keyword),
            "game_options" => self.entries(keyword, Self::game_option),
            "hud_widgets" => self.entries(keyword, Self::widget),
            "game_stats" => self.entries(keyword, Self::stat),
            "trigger" => self.trigger(keyword),
            _ => self.lobby_element(name, keyword),
        }
    }

    /// Reads entries up to `end`. An entry with an error costs the rest of its line.
    fn entries(
        &mut self,
        opener: &Token,
        mut entry: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        while self.cursor.eat("end").is_none() {
            let (start, at_element) = (self.cursor.position, self.cursor.at_element());
            // An element's name is not reserved, so it ends this one only if it is no entry.
            let read =
                if self.cursor.peek().is_some() { entry(self) } else { Err(self.unclosed(opener)) };
            match read {
                Ok(()) => {}
                Err(_) if at_element => {
                    self.cursor.position = start;
                    return Err(self.unclosed(opener));
                }
                Err(error) => {
                    self.report(error);
                    self.cursor.position = self.cursor.position.max(start + 1);
                    self.cursor.skip_until(|token| token.starts_line || token.is("end"));
                }
            }
        }
        Ok(())
    }

    fn unclosed(&self, opener: &Token) -> Error {
        self.cursor.error(opener, format_args!("this `{}` has no `end`", opener.text))
    }

    fn report(&mut self, error: Error) {
        match self.errors.len() {
            ..ERRORS_MAX => self.errors.push(error),
            ERRORS_MAX => {
                self.errors.push(Error::new(format_args!("stopped after {ERRORS_MAX} errors")))
            }
            _ => {}
        }
        if self.errors.len() > ERRORS_MAX {
            self.cursor.skip_until(|_| false);
        }
    }

    /// Reports the one thing that takes a count past its limit.
    fn limit(&mut self, token: &Token, count: usize, most: usize, what: &str) {
        if count == most + 1 {
            self.report(self.too_many(token, most, what));
        }
    }

    /// As [`limit`](Self::limit), for declarations, of which each one past the limit is refused.
    fn room(&self, token: &Token, count: usize, most: usize, what: &str) -> Result<()> {
        if count < most { Ok(()) } else { Err(self.too_many(token, most, what)) }
    }

    fn too_many(&self, token: &Token, most: usize, what: &str) -> Error {
        let version = self.program.version;
        self.cursor.error(token, format_args!("too many {what}: version {version} allows {most}"))
    }

    fn use_string(&mut self, token: &Token, text: &Arc<str>) {
        if !text.is_empty() && self.used_strings.insert(text.clone()) {
            self.limit(token, self.used_strings.len(), STRINGS_MAX, "strings");
            if text.contains(char::REPLACEMENT_CHARACTER) {
                let message = format!("{text:?} has lost letters: its file is not in UTF-8");
                self.oddity("encoding", token, message, "save that file as UTF-8");
            }
        }
    }

    fn oddity(&mut self, rule: &'static str, token: &Token, message: String, fix: &str) {
        let subject = match self.nesting.when {
            Some(_) => Ok(self.program.triggers.len()),
            None => Err(token.text.to_string()),
        };
        let location = self.cursor.location(token);
        self.program.oddities.push(Oddity { rule, subject, message, fix: fix.into(), location });
    }

    fn finish(mut self) -> Result<Program> {
        // Temporaries take the global slots that are left, so this waits for every declaration.
        let version = self.program.version;
        for (ty, needs) in Type::ALL.into_iter().zip(std::mem::take(&mut self.nesting.needs)) {
            let declared = self.program.variables(Scope::Global, ty).len();
            let room = version.temporaries(ty) + version.slots(Scope::Global, ty) - declared;
            self.errors.extend(needs.into_iter().nth(room).map(|error| {
                error.help(format_args!("version {version} has room for {room} at once, beside the {declared} declared as globals"))
            }));
        }
        if self.program.actions.iter().any(|action| action.spec.name == "set_loadout_palette") {
            self.program.options.default_to(Builtin::LOADOUT_TIME, 10);
        }
        Error::all(self.errors).map_or(Ok(self.program), Err)
    }
}
