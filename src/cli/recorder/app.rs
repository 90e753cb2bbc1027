//! What each key does.

use std::time::{Duration, Instant};

use foldhash::HashMap;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::complete::{self, Vocabulary};
use super::filter::Filter;
use super::log::Moment;
use super::motion::{Motion, Stop};
use super::prompt::{self, Prompt, Purpose};
use super::session::Session;
use super::terminal::GLANCE;
use crate::analysis::names::Names;
use crate::engine::shape::Shape;
use crate::input::{Input, SlotInput};
use crate::text::counted;
use crate::{Error, Result, Value};

const SPEEDS: std::ops::RangeInclusive<f64> = 0.125..=64.0;
const PAGE_SECONDS: u64 = 10;
/// How many of the latest inputs are offered again at the prompt.
const HISTORY: usize = 100;

pub(super) enum Mode {
    /// Keys move through time.
    Control,
    /// Keys go to the game.
    Play,
    Prompt(Prompt),
    Help,
    Quit,
}

pub(super) enum Message {
    Note(String),
    Error(Error),
}

pub(super) struct App<'a> {
    pub session: Session<'a>,
    pub filter: Filter<'a>,
    pub mode: Mode,
    pub motion: Option<Motion>,
    pub speed: f64,
    pub message: Option<Message>,
    /// The state before tick 0, to show first what has changed since.
    pub first_state: HashMap<String, Value<'static>>,
    /// How many lines of the state are scrolled out of sight.
    pub scroll: usize,
}

impl<'a> App<'a> {
    /// Sets out for tick `start`.
    pub fn new(session: Session<'a>, names: Names<'a>, start: u64) -> Self {
        Self {
            filter: Filter { names, text: String::new() },
            mode: Mode::Control,
            motion: Some(Motion::Seek(start)),
            speed: 1.0,
            message: None,
            first_state: session.state().into_iter().collect(),
            scroll: 0,
            session,
        }
    }

    /// Whether the game can be played with its own keys.
    pub fn has_keys(&self) -> bool {
        let view = self.session.machine().view();
        view.is_some_and(|view| {
            ["up", "left", "enter", "space"].iter().any(|k| view.key(k).is_some())
        })
    }

    /// How long there is nothing to do unless a key is pressed.
    pub fn patience(&self) -> Duration {
        match self.motion {
            None => GLANCE,
            Some(run @ Motion::Run { .. }) if run.due(&self.session) <= self.session.tick() => {
                GLANCE / 4
            }
            Some(_) => Duration::ZERO,
        }
    }

    /// Does a slice of the motion in progress, and gives whether there is anything new to show.
    pub fn proceed(&mut self) -> Result<bool> {
        let Some(motion) = self.motion else { return Ok(false) };
        let (before, filter) = (self.session.tick(), &self.filter);
        let is_news = |moment: &Moment| moment.events().any(|event| filter.passes(&event));
        let Some(stop) = motion.proceed(&mut self.session, is_news)? else {
            let second = self.session.machine().rate().ticks_in(1);
            if matches!(motion, Motion::Run { .. })
                && self.session.tick() >= self.session.length() + second
            {
                self.session.keep()?;
            }
            return Ok(self.session.tick() != before);
        };
        self.pause()?;
        match (stop, motion) {
            (Stop::Arrived, _) => {}
            (Stop::Failed(error), _) => self.message = Some(Message::Error(error)),
            (Stop::GameOver, _) => self.note("The game has ended. Go back, load a save, or quit."),
            (Stop::NoNews, Motion::Previous { .. }) => self.note("There is no earlier event."),
            (Stop::NoNews, _) => {
                self.note("Without an input, nothing new happens in the next hour.")
            }
        }
        Ok(true)
    }

    pub fn press(&mut self, key: KeyEvent) -> Result<()> {
        let is_chord = key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT);
        match &mut self.mode {
            Mode::Prompt(_) if key.code == KeyCode::Esc => self.leave_prompt(),
            Mode::Prompt(prompt) => {
                self.message = None;
                let is_handed_in = prompt.press(key);
                if matches!(prompt.purpose, Purpose::Filter) {
                    self.filter.text = prompt.line.value().to_lowercase();
                    self.scroll = 0;
                }
                if is_handed_in {
                    self.hand_in()?;
                }
            }
            _ if is_chord => {}
            Mode::Control => self.control(key.code)?,
            Mode::Play if key.code == KeyCode::Tab => self.pause()?,
            Mode::Play => self.play(key.code)?,
            Mode::Help | Mode::Quit => self.mode = Mode::Control,
        }
        Ok(())
    }

    fn control(&mut self, key: KeyCode) -> Result<()> {
        let was_moving = self.motion.is_some();
        // A step or a page counts from where a seek is heading, so that quick presses add up.
        let from = match self.motion {
            Some(Motion::Seek(tick)) => tick,
            _ => self.session.tick(),
        };
        let page = self.session.machine().rate().ticks_in(PAGE_SECONDS);
        self.message = None;
        match key {
            KeyCode::Char(' ') if was_moving => self.pause()?,
            KeyCode::Char(' ') => self.run(),
            KeyCode::Tab if self.has_keys() => {
                self.mode = Mode::Play;
                self.run();
            }
            KeyCode::Right | KeyCode::Char('.') => {
                self.start(Motion::Seek(from.saturating_add(1)))?
            }
            KeyCode::Left | KeyCode::Char(',') => {
                self.start(Motion::Seek(from.saturating_sub(1)))?
            }
            KeyCode::PageDown | KeyCode::Char(']') => {
                self.start(Motion::Seek(from.saturating_add(page)))?
            }
            KeyCode::PageUp | KeyCode::Char('[') => {
                self.start(Motion::Seek(from.saturating_sub(page)))?
            }
            KeyCode::Home => self.start(Motion::Seek(0))?,
            KeyCode::End => {
                self.start(Motion::Seek(self.session.length().max(self.session.tick())))?
            }
            KeyCode::Char('n') => self.start(Motion::Next { from: self.session.tick() })?,
            KeyCode::Char('p') => self.start(Motion::Previous { from: self.session.tick() })?,
            KeyCode::Char('+' | '=') => self.set_speed(self.speed * 2.0),
            KeyCode::Char('-') => self.set_speed(self.speed / 2.0),
            KeyCode::Down => self.scroll += 1,
            KeyCode::Up => self.scroll = self.scroll.saturating_sub(1),
            KeyCode::Char('i' | ':') | KeyCode::Enter => {
                self.ask(Purpose::Input(self.vocabulary()))?
            }
            KeyCode::Char('g') => self.ask(Purpose::GoTo)?,
            KeyCode::Char('/') => self.ask(Purpose::Filter)?,
            KeyCode::Char('u') => self.undo()?,
            KeyCode::Char('x') => {
                self.pause()?;
                self.session.cut()?;
                self.note("The recording now ends here. Press u to undo.");
            }
            KeyCode::Char('?' | 'h') => self.mode = Mode::Help,
            KeyCode::Char('q') => self.mode = Mode::Quit,
            KeyCode::Esc => {
                self.pause()?;
                self.filter.text.clear();
            }
            _ => {}
        }
        Ok(())
    }

    fn play(&mut self, key: KeyCode) -> Result<()> {
        let view = self.session.machine().view();
        let Some(input) = view.zip(key_name(key)).and_then(|(view, name)| view.key(&name)) else {
            return Ok(());
        };
        if !self.enter(vec![input])? {
            return self.pause();
        }
        // Each key takes a tick. If keys outrun the clock, the clock catches up, and none is lost.
        if self.motion.is_some_and(|run| run.due(&self.session) + 1 < self.session.tick()) {
            self.run();
        }
        Ok(())
    }

    /// Gives whether the game took the inputs.
    fn enter(&mut self, inputs: Vec<Input>) -> Result<bool> {
        let later = self.session.inputs().len() - self.session.applied();
        if let Some(error) = self.session.enter(inputs)? {
            self.message = Some(Message::Error(error));
            return Ok(false);
        }
        if later > 0 {
            self.note(&format!(
                "A new branch replaces {}. Press u to undo.",
                counted(later, "later input")
            ));
        }
        Ok(true)
    }

    fn undo(&mut self) -> Result<()> {
        self.pause()?;
        match self.session.undo()? {
            Some(tick) => {
                self.motion = Some(Motion::Seek(tick));
                self.note(&format!("The change on tick {tick} is undone."));
            }
            None => self.note("There is nothing to undo."),
        }
        Ok(())
    }

    fn ask(&mut self, purpose: Purpose) -> Result<()> {
        self.pause()?;
        let text = if matches!(purpose, Purpose::Filter) { &self.filter.text } else { "" };
        self.mode = Mode::Prompt(Prompt::new(purpose, text));
        Ok(())
    }

    fn leave_prompt(&mut self) {
        if let Mode::Prompt(Prompt { purpose: Purpose::Filter, .. }) = self.mode {
            self.filter.text.clear();
        }
        (self.mode, self.message) = (Mode::Control, None);
    }

    /// A line that is refused stays at the prompt, to be mended.
    fn hand_in(&mut self) -> Result<()> {
        let Mode::Prompt(prompt) = &self.mode else { return Ok(()) };
        let line = prompt.line.value().trim();
        let is_done = match prompt.purpose {
            Purpose::Filter => Ok(true),
            _ if line.is_empty() => Ok(true),
            Purpose::GoTo => {
                let rate = self.session.machine().rate();
                match prompt::destination(line, self.session.tick(), rate) {
                    Ok(tick) => Ok(self.start(Motion::Seek(tick)).map(|()| true)?),
                    Err(error) => Err(error),
                }
            }
            Purpose::Input(_) => {
                let texts = complete::split(line, ';').into_iter().map(str::trim);
                let read = |text| Input::read(self.session.model(), &complete::closed(text));
                match texts.filter(|text| !text.is_empty()).map(read).collect() {
                    Ok(inputs) => Ok(self.enter(inputs)?),
                    Err(error) => Err(error),
                }
            }
        };
        match is_done {
            Ok(true) => self.mode = Mode::Control,
            Ok(false) => {}
            Err(error) => self.message = Some(Message::Error(error)),
        }
        Ok(())
    }

    fn vocabulary(&self) -> Vocabulary {
        let machine = self.session.machine();
        let shapes = [self.session.model().shape(), Shape::of::<SlotInput>()];
        let variants = shapes.into_iter().flat_map(|shape| match shape {
            Shape::Choice(variants) => variants,
            _ => Vec::new(),
        });
        let given =
            self.session.inputs().iter().rev().take(HISTORY).map(|timed| timed.input.clone());
        let sensible = machine.explore().map(|explore| explore.candidates()).unwrap_or_default();
        // What was saved can be loaded.
        let examples = given.chain(sensible).flat_map(|input| {
            let load = input.text().strip_prefix("save(").map(|slot| format!("load({slot}").into());
            std::iter::once(input.text().clone()).chain(load)
        });
        Vocabulary {
            shape: Shape::Choice(variants.collect()),
            names: machine.catalog().map(|catalog| catalog.names()).unwrap_or_default(),
            examples: examples.collect(),
        }
    }

    /// Makes a first slice at once, so that a short motion is over before the next key is read.
    fn start(&mut self, motion: Motion) -> Result<()> {
        self.pause()?;
        self.motion = Some(motion);
        self.proceed().map(drop)
    }

    fn run(&mut self) {
        let (from, since) = (self.session.tick(), Instant::now());
        self.motion = Some(Motion::Run { from, since, speed: self.speed });
    }

    fn pause(&mut self) -> Result<()> {
        self.motion = None;
        if matches!(self.mode, Mode::Play) {
            self.mode = Mode::Control;
        }
        self.session.keep()
    }

    fn set_speed(&mut self, speed: f64) {
        self.speed = speed.clamp(*SPEEDS.start(), *SPEEDS.end());
        if matches!(self.motion, Some(Motion::Run { .. })) {
            self.run();
        }
    }

    fn note(&mut self, text: &str) {
        self.message = Some(Message::Note(text.to_owned()));
    }
}

/// A key as [`View::key`](crate::View::key) names it.
fn key_name(key: KeyCode) -> Option<String> {
    let name = match key {
        KeyCode::Up => "up",
        KeyCode::Down => "down",
        KeyCode::Left => "left",
        KeyCode::Right => "right",
        KeyCode::Enter => "enter",
        KeyCode::Char(' ') => "space",
        KeyCode::Esc => "esc",
        KeyCode::BackTab => "tab",
        KeyCode::Backspace => "backspace",
        KeyCode::Char(character) => return Some(character.to_lowercase().collect()),
        _ => return None,
    };
    Some(name.to_owned())
}
