//! The keyboard.

use super::{Arguments, Command, action, done, query, test};
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::keys::{Keyboard, Keys};
use crate::engines::ohrrpgce::machine::schedule::Wait;

pub(super) const COMMANDS: &[Command] = &[
    action(9, "waitforkey", |play, a| {
        let code = match a[0] {
            old @ 0..=5 if play.game.scripts.old_key_numbers => -2 - old,
            6.. if play.game.scripts.old_key_numbers => -1,
            code => code,
        };
        done(play.wait(Wait::Key { keys: Keys::from_code(code)?.awaited(), mutes_keypress: true }))
    }),
    action(244, "waitforscancode", |play, a| {
        done(play.wait(Wait::Key { keys: Keys::from_code(a[0])?.awaited(), mutes_keypress: false }))
    }),
    query(30, "keyval", |play, a| {
        let (is_down, is_press) =
            (of_hold(play, a, Keyboard::is_down)?, of_press(play, a, Keyboard::is_press)?);
        Some(i32::from(is_down) | i32::from(is_press) << 1)
    }),
    test(235, "keyispressed", |play, a| of_press(play, a, Keyboard::is_active)),
    test(676, "keypress", |play, a| of_press(play, a, Keyboard::is_press)),
    test(677, "newkeypress", |play, a| of_press(play, a, Keyboard::is_new_press)),
    query(747, "keypresstime", |play, a| of_hold(play, a, Keyboard::held_for)),
    action(531, "getinputtext", typed_text),
    action(532, "enableinputtext", |play, a| done(play.state.takes_text = a.flag(0))),
    test(533, "inputtextenabled", |play, _| Some(play.state.takes_text)),
];

/// The second argument is a player, and only the first has the keyboard.
fn keys(a: &Arguments) -> Option<Keys> {
    Keys::from_code(a[0]).map(|keys| if a[1] <= 1 { keys } else { Keys::default() })
}

fn of_press<T>(play: &mut Play, a: &Arguments, question: fn(&Keyboard, Keys) -> T) -> Option<T> {
    play.offer_press(keys(a)?);
    Some(question(&play.state.session.keyboard, keys(a)?))
}

fn of_hold<T>(play: &mut Play, a: &Arguments, question: fn(&Keyboard, Keys) -> T) -> Option<T> {
    play.offer_hold(keys(a)?);
    Some(question(&play.state.session.keyboard, keys(a)?))
}

fn typed_text(play: &mut Play, a: &Arguments) -> Option<()> {
    let typed = play.state.takes_text.then(|| play.state.session.keyboard.text().to_vec())?;
    play.state.strings.set(a[0], typed)
}
