//! A trace for people: the text of a golden, with game time, labels and places as comments.

use anstyle::{AnsiColor, Style};

use super::style::{BOLD, DIM, paint};
use crate::analysis::names::Names;
use crate::event::codec::EventRef;
use crate::event::word::take_word;
use crate::golden::Annotate;
use crate::text::{Plain, mark_quoted};
use crate::{Kind, Rate};

pub(crate) struct Comments<'a> {
    pub names: &'a Names<'a>,
    pub rate: Rate,
}

impl Annotate for Comments<'_> {
    fn tick(&self, tick: u64) -> String {
        self.rate.clock(tick)
    }

    fn event(&self, event: &EventRef<'_>) -> Option<String> {
        let subject = Some(event.subject()).filter(|_| event.kind != Kind::Input)?;
        let label = self.names.label(subject).map(|label| format!("\"{}\"", Plain(&label)));
        let place = self.names.location(subject).filter(|_| event.kind == Kind::Fire);
        match (label, place) {
            (Some(label), Some(place)) => Some(format!("{label}  {place}")),
            (label, place) => label.or(place.map(|place| place.to_string())),
        }
    }
}

pub(crate) fn style_of(kind: Kind) -> Style {
    match kind {
        Kind::Input => AnsiColor::Magenta.on_default().bold(),
        Kind::Fire => AnsiColor::Green.on_default().bold(),
        Kind::Queue | Kind::End => AnsiColor::Blue.on_default(),
        Kind::Set => AnsiColor::Cyan.on_default(),
        Kind::Effect => Style::new(),
        Kind::Assume => AnsiColor::Yellow.on_default(),
    }
}

/// Adds colour to whole lines of a trace. It is added last because the checksum covers the text.
pub(crate) fn colour(text: &str) -> String {
    let line = |line: &str| {
        let is_mark = |&(at, c, quoted): &(usize, char, bool)| {
            c == '#' && !quoted && line[..at].ends_with(' ')
        };
        let (code, comment) =
            line.split_at(mark_quoted(line).find(is_mark).map_or(line.len(), |(at, ..)| at));
        let (mut event, mut values);
        event = code;
        let code = if code.starts_with("tick ") {
            let (ticks, hash) = code.split_at(code.trim_end().rfind(' ').unwrap_or(0));
            format!("{}{}", paint(BOLD, ticks), paint(DIM, hash))
        } else if code.starts_with(' ') && take_word(&mut event).is_some() {
            values = event;
            let word = take_word(&mut values).unwrap_or_default();
            let kind =
                Kind::ALL.into_iter().find(|kind| kind.name() == word).unwrap_or(Kind::Effect);
            take_word(&mut values);
            let (phase, head) =
                (&code[..code.len() - event.len()], &event[..event.len() - values.len()]);
            format!("{}{}{values}", paint(DIM, phase), paint(style_of(kind), head))
        } else {
            paint(DIM, code).to_string()
        };
        format!("{code}{}\n", paint(DIM, comment))
    };
    text.lines().map(line).collect()
}
