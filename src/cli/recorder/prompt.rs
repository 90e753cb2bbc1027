//! The line at the foot of the screen that takes an input, a time or a filter.

use ratatui::crossterm::event::{Event, KeyCode, KeyEvent};
use tui_input::backend::crossterm::EventHandler;

use super::complete::{Completion, Vocabulary};
use crate::{Error, Rate, Result};

pub(super) enum Purpose {
    Input(Vocabulary),
    GoTo,
    Filter,
}

pub(super) struct Prompt {
    pub purpose: Purpose,
    pub line: tui_input::Input,
    pub completions: Vec<Completion>,
    /// The completion that the arrows are on. Until they are used, Enter takes the line as typed.
    pub selected: Option<usize>,
}

impl Prompt {
    pub fn new(purpose: Purpose, text: &str) -> Self {
        let mut prompt =
            Self { purpose, line: text.into(), completions: Vec::new(), selected: None };
        prompt.refresh();
        prompt
    }

    /// Takes any key but Esc, and gives whether it hands the line in.
    pub fn press(&mut self, key: KeyEvent) -> bool {
        let count = self.completions.len();
        let moved = |by: usize, from: usize| (count > 0).then(|| (from + by) % count);
        match key.code {
            KeyCode::Enter if self.selected.is_none() => return true,
            KeyCode::Enter | KeyCode::Tab => {
                if let Some(completion) = self.completions.get(self.selected.unwrap_or(0)) {
                    self.line = completion.line.as_str().into();
                    self.refresh();
                }
            }
            KeyCode::Down => self.selected = moved(1, self.selected.unwrap_or(count.max(1) - 1)),
            KeyCode::Up => self.selected = moved(count.max(1) - 1, self.selected.unwrap_or(0)),
            _ => {
                self.line.handle_event(&Event::Key(key));
                self.refresh();
            }
        }
        false
    }

    fn refresh(&mut self) {
        self.selected = None;
        if let Purpose::Input(vocabulary) = &self.purpose {
            self.completions = vocabulary.complete(self.line.value());
        }
    }
}

/// Reads a tick (`450`) or a game time (`2:30`), which a sign makes relative to `now`.
pub(super) fn destination(text: &str, now: u64, rate: Rate) -> Result<u64> {
    let text = text.trim();
    let amount = text.strip_prefix(['+', '-']).unwrap_or(text);
    let parts: Result<Vec<u64>, _> = amount.split(':').map(|part| part.trim().parse()).collect();
    let ticks = match parts.as_deref() {
        Ok([ticks]) => *ticks,
        Ok(clock @ ([_, _] | [_, _, _])) => {
            let carry = |sum: u64, part: &u64| sum.saturating_mul(60).saturating_add(*part);
            let seconds = clock.iter().fold(0, carry);
            let ticks = rate.ticks_in(seconds);
            ticks + u64::from(rate.time_of(ticks).as_secs() < seconds)
        }
        _ => return Err(Error::new("give a tick or a time, such as 450, 2:30, +100 or -0:10")),
    };
    Ok(match text.chars().next() {
        Some('+') => now.saturating_add(ticks),
        Some('-') => now.saturating_sub(ticks),
        _ => ticks,
    })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(" 450 ", Some(450))]
    #[case("2:30", Some(2250))]
    #[case("1:00:00", Some(54_000))]
    #[case("+0:02", Some(130))]
    #[case("-101", Some(0))]
    #[case("soon", None)]
    #[case("1:2:3:4", None)]
    fn reads_ticks_and_times(#[case] text: &str, #[case] tick: Option<u64>) {
        assert_eq!(destination(text, 100, Rate::per_second(15)).ok(), tick);
    }

    #[test]
    fn a_time_between_two_ticks_is_the_later_one() {
        assert_eq!(destination("0:01", 0, Rate::every_millis(55)).unwrap(), 19);
    }
}
