//! What a game assumes, and the answers that are worth giving.

use std::collections::{BTreeMap, BTreeSet};

use crate::engines::ohrrpgce::commands::{self, Class};
use crate::engines::ohrrpgce::game::Game;
use crate::engines::ohrrpgce::script::uses::Use;

/// What the built-in screens ask.
const SCREENS: [&str; 5] = ["inn", "savemenu", "loadmenu", "itemsmenu", "quitmenu"];
/// A command that is compared with more numbers than this is tried with only so many.
const ANSWERS_MAX: usize = 12;

/// The names that `answer` takes, each with no, yes, and the numbers that scripts test it for.
pub type Questions = BTreeMap<String, BTreeSet<i32>>;

impl Game {
    pub fn questions(&self) -> &Questions {
        self.questions.get_or_init(|| {
            let no_and_yes = || BTreeSet::from([0, 1]);
            let mut questions = Questions::from(SCREENS.map(|name| (name.into(), no_and_yes())));
            for used in self.scripts.all.iter().flat_map(|script| &script.uses) {
                let (id, value) = match *used {
                    Use::Command(id, _) => (id, 0),
                    Use::Tested(id, value) => (id, value),
                    _ => continue,
                };
                if commands::class(id) == Class::Assumed {
                    let own = || self.scripts.command_name(id);
                    let name = commands::name(id).map_or_else(own, String::from);
                    let answers = questions.entry(name).or_insert_with(no_and_yes);
                    answers.extend((answers.len() < ANSWERS_MAX).then_some(value));
                }
            }
            questions
        })
    }
}
