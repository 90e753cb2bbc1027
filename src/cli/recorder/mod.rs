//! Recording by playing in a terminal.
//!
//! `session` holds the recording and `playhead` the game; `app` turns keys into calls on them, and
//! `draw` shows the result.

mod app;
mod complete;
mod draw;
mod filter;
mod log;
mod motion;
mod playhead;
mod prompt;
mod session;
mod terminal;

use std::time::Duration;

use ratatui::crossterm::event::Event;

use self::app::{App, Mode};
use self::session::Session;
use self::terminal::{Heard, Screen};
use super::draft::{self, Draft};
use crate::Result;
use crate::analysis::names::Names;
use crate::replay::{Script, guarded};
use crate::report::style;

/// How the user left the recorder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Quit,
    Interrupted,
}

/// Lets the user go on with a draft from tick `start`. However this returns, the terminal is as it
/// was and the draft has every input.
pub(super) fn play(script: Script, draft: &mut Draft, start: u64) -> Result<Ending> {
    let title = style::path(&draft.output);
    let recover = draft::how_to_recover(draft.journal.path());
    let last_words = format!("error: the engine does not answer\n  help: {recover}");
    // The names borrow from a game of their own, because the session replaces its game as it seeks.
    let unplayed = script.start()?;
    let session = Session::new(script, &mut draft.recording, &mut draft.journal)?;
    let mut app = guarded(|| Ok(App::new(session, Names::new(unplayed.machine.catalog()), start)))?;
    let mut screen = Screen::open(last_words)?;
    let ending = guarded(|| interact(&mut app, &mut screen, &title));
    let kept = app.session.keep();
    ending.and_then(|ending| kept.map(|()| ending))
}

fn interact(app: &mut App<'_>, screen: &mut Screen, title: &str) -> Result<Ending> {
    let mut is_stale = true;
    loop {
        is_stale |= app.proceed()?;
        // Every key that is waiting is taken before the next picture.
        match screen.listen(if is_stale { Duration::ZERO } else { app.patience() }) {
            Heard::Interruption => return Ok(Ending::Interrupted),
            Heard::Event(Event::Key(key)) if key.is_release() => {}
            Heard::Event(event) => {
                is_stale = true;
                event.as_key_event().map_or(Ok(()), |key| app.press(key))?;
            }
            Heard::Nothing if is_stale => {
                is_stale = false;
                screen.draw(|frame| draw::draw(frame, app, title))?;
            }
            Heard::Nothing => {}
        }
        if matches!(app.mode, Mode::Quit) {
            return Ok(Ending::Quit);
        }
    }
}
