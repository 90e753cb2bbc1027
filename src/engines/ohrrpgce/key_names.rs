//! The names by which recordings give keys.

use super::machine::keys::key;
use crate::{Error, Result};

/// Runs of names, each with the scancode of its first.
const RUNS: &[(u8, &str)] = &[
    (
        1,
        "esc 1 2 3 4 5 6 7 8 9 0 - = backspace tab q w e r t y u i o p [ ] enter ctrl a s d f g h j k l ; ' ` left_shift \\",
    ),
    (
        44,
        "z x c v b n m , . / right_shift numpad_* raw_alt space caps_lock f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 num_lock scroll_lock",
    ),
    (71, "home up page_up numpad_- left"),
    (77, "right numpad_+ end down page_down insert delete"),
    (87, "f11 f12"),
    (
        91,
        "left_meta right_meta context f13 f14 f15 shift left_alt right_alt left_ctrl right_ctrl numpad_/ numpad_enter",
    ),
    (104, "numpad_7 numpad_8 numpad_9"),
    (108, "numpad_4 numpad_5 numpad_6"),
    (112, "numpad_1 numpad_2 numpad_3 numpad_0 numpad_. print_screen pause alt any_enter meta"),
];

/// Other names: the game's controls, each as its usual key, and common spellings.
const ALIASES: &[(&str, u8)] = &[
    ("use", key::ENTER),
    ("menu", key::ESC),
    ("cancel", key::ESC),
    ("escape", key::ESC),
    ("return", key::ENTER),
];

pub fn all() -> impl Iterator<Item = (&'static str, u8)> {
    RUNS.iter()
        .flat_map(|&(first, names)| names.split(' ').zip(first..))
        .chain(ALIASES.iter().copied())
}

/// A key with no name is `#` and its scancode.
pub fn name(code: u8) -> String {
    all()
        .find(|&(_, other)| other == code)
        .map_or_else(|| format!("#{code}"), |(name, _)| name.into())
}

pub fn scancode(name: &str) -> Result<u8> {
    let named = all().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, code)| code);
    let numbered = || name.strip_prefix('#')?.parse().ok().filter(|&code| code <= key::LAST);
    named.or_else(numbered).ok_or_else(|| {
        Error::new(format!("there is no key called {name:?}"))
            .help("keys have names such as \"up\", \"enter\", \"esc\", \"space\", \"a\" and \"f1\"")
            .suggest(name, all().map(|(name, _)| name))
    })
}
