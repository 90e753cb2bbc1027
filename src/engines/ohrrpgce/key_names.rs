//! The names of keys: those by which recordings give them, and those that the game shows.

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

/// The controls, from -9 up.
const CONTROLS: [&str; 10] =
    ["Cancel", "Flee", "Menu", "Use", "Right", "Left", "Down", "Up", "Any Key", "None"];
/// A gamepad's buttons, from 128 up. Those that are left out go by number.
const BUTTONS: &str = "A,B,X,Y,Left Stick,Right Stick,Back,Guide,Start,L1,R1,L2,R2,,,,Left,Right,Up,Down,\
    R Stick Left,R Stick Right,R Stick Up,R Stick Down";

/// What the game itself calls a key, a control or a button. With `in_words`, so is punctuation.
pub fn shown(code: i32, in_words: bool) -> Option<String> {
    Some(match code {
        -9..=0 => CONTROLS[(code + 9) as usize].into(),
        1..=127 => match all().find(|&(_, other)| i32::from(other) == code) {
            Some((name, _)) => capitalised(spelt_out(name, in_words)),
            None => format!("Scancode {code}"),
        },
        128..=163 => match BUTTONS.split(',').nth(code as usize - 128) {
            None | Some("") => format!("Gamepad Button {}", code - 127),
            Some(button) => format!("Gamepad {button}"),
        },
        _ => return None,
    })
}

fn spelt_out(name: &str, in_words: bool) -> &str {
    match (name, in_words) {
        ("[", true) => "left_bracket",
        ("]", true) => "right_bracket",
        (";", true) => "semicolon",
        ("'", true) => "quote",
        ("`", true) => "backquote",
        ("\\", true) => "backslash",
        (",", true) => "comma",
        (".", true) => "period",
        ("/", true) => "slash",
        ("numpad_*", _) => "numpad_asterisk",
        ("numpad_-", _) => "numpad_minus",
        ("numpad_+", _) => "numpad_plus",
        ("numpad_/", _) => "numpad_slash",
        ("numpad_.", _) => "numpad_period",
        ("raw_alt", _) => "unfiltered_alt",
        ("left_meta", _) => "left_Command/Win",
        ("right_meta", _) => "right_Command/Win",
        ("meta", _) => "Command/Win",
        _ => name,
    }
}

fn capitalised(name: &str) -> String {
    let words = name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]);
    words.collect::<Vec<_>>().join(" ")
}
