//! Questions about the machine that the game is running on. Each is an assumption.

use super::strings::get;
use super::{Command, guess};
use crate::engines::ohrrpgce::game::bytes::text;

pub(super) const COMMANDS: &[Command] = &[
    guess(553, "runningondesktop", |play, _| Some(play.assume("runningondesktop", &[], 1))),
    guess(735, "windowisfocused", |play, _| Some(play.assume("windowisfocused", &[], 1))),
    guess(627, "checkgameexists", |play, a| {
        let path = text(get(play, a[0])?).into_owned();
        Some(play.assume_about("checkgameexists", &path, 0))
    }),
    // An answer is a number, so 0 has to stand for a setting that is not there.
    guess(764, "readenvironment", |play, a| {
        let key = text(get(play, a[1])?).into_owned();
        let value = play.assume_about("readenvironment", &key, 0);
        let setting = if value == 0 { String::new() } else { value.to_string() };
        play.state.strings.set(a[0], setting.into()).and(Some(value))
    }),
];
