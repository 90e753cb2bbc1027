//! Taking the terminal over, hearing keys and signals, and giving the terminal back.

use std::io::{self, BufWriter, Stdout, Write};
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyModifiers};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};
use ratatui::{Frame, Terminal};
use signal_hook::{consts, flag};

use crate::{Error, Result};

/// How often a waiting thread looks at the flags.
pub(super) const GLANCE: Duration = Duration::from_millis(50);
/// How long an engine has to finish its tick after an interruption.
const GRACE: Duration = Duration::from_secs(3);

#[derive(Clone, Default)]
struct Flags {
    interrupted: Arc<AtomicBool>,
    given_back: Arc<AtomicBool>,
}

/// The terminal is as it was found again once this is dropped, in a panic too.
pub(super) struct Screen {
    /// Dropping it would print, and so panic, if the terminal has been hung up on.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    events: Receiver<Event>,
    flags: Flags,
}

pub(super) enum Heard {
    Event(Event),
    Nothing,
    /// Ctrl-C, a signal, or a terminal that has gone.
    Interruption,
}

impl Screen {
    /// `last_words` are printed if the process has to be ended because the engine is stuck.
    pub fn open(last_words: String) -> Result<Self> {
        Self::take_over(last_words).map_err(unusable)
    }

    fn take_over(last_words: String) -> io::Result<Self> {
        let terminal = Terminal::new(CrosstermBackend::new(BufWriter::new(io::stdout())))?;
        let (flags, (sender, events)) = (Flags::default(), mpsc::channel());
        let screen = Self { terminal: ManuallyDrop::new(terminal), events, flags: flags.clone() };
        for signal in consts::TERM_SIGNALS {
            flag::register_conditional_default(*signal, flags.given_back.clone())?;
            flag::register(*signal, flags.interrupted.clone())?;
        }
        #[cfg(unix)]
        flag::register(consts::SIGHUP, flags.interrupted.clone())?;
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen)?;
        let watched = flags.clone();
        thread::spawn(move || end_if_stuck(&watched, &last_words));
        thread::spawn(move || read_keys(&flags, &sender));
        Ok(screen)
    }

    /// Keys that were pressed before an interruption are heard before it.
    pub fn listen(&self, patience: Duration) -> Heard {
        match self.events.recv_timeout(patience) {
            Ok(event) => Heard::Event(event),
            Err(RecvTimeoutError::Timeout) if !self.flags.interrupted.load(SeqCst) => {
                Heard::Nothing
            }
            Err(_) => Heard::Interruption,
        }
    }

    pub fn draw(&mut self, paint: impl FnOnce(&mut Frame<'_>)) -> Result<()> {
        self.terminal.draw(paint).map(drop).map_err(unusable)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.flags.given_back.store(true, SeqCst);
        // The reader hangs up when it stops, and from then on cannot take what is typed next.
        while self.events.recv_timeout(GLANCE * 4).is_ok() {}
        give_back();
    }
}

/// This has its own thread because reading can fail to return once the terminal has gone.
fn read_keys(flags: &Flags, events: &Sender<Event>) -> io::Result<()> {
    while !flags.given_back.load(SeqCst) {
        if !event::poll(GLANCE)? {
            continue;
        }
        match event::read()? {
            Event::Key(key)
                if (key.code, key.modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL) =>
            {
                flags.interrupted.store(true, SeqCst);
            }
            event => events.send(event).map_err(io::Error::other)?,
        }
    }
    Ok(())
}

/// Without this, an engine in an endless loop would leave a terminal that ignores Ctrl-C.
fn end_if_stuck(flags: &Flags, last_words: &str) {
    let mut waited = Duration::ZERO;
    while !flags.given_back.load(SeqCst) {
        if waited >= GRACE {
            give_back();
            let _ = writeln!(io::stderr(), "{last_words}");
            std::process::exit(2);
        }
        thread::sleep(GLANCE);
        if flags.interrupted.load(SeqCst) {
            waited += GLANCE;
        }
    }
}

/// Nothing can be done about a terminal that no longer answers.
fn give_back() {
    let _ = terminal::disable_raw_mode();
    let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
}

fn unusable(error: io::Error) -> Error {
    Error::new(format!("the terminal cannot be used: {error}"))
}
