//! What is drawn over the panes: completions, and the list of keys.

use ratatui::Frame;
use ratatui::layout::Constraint::Length;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Clear, List, ListState, Paragraph};

use super::scene::size;
use super::{pane, plain};
use crate::cli::recorder::prompt::Prompt;

const COMPLETIONS_SHOWN: usize = 10;

const PLAY_KEY: (&str, &str) = ("tab", "play with the game's own keys, or stop");
const KEYS: [(&str, &str); 14] = [
    ("i  enter", "type an input; tab completes, ; separates"),
    ("space", "run at game speed, or pause"),
    ("+  -", "run faster, slower"),
    ("→  ←", "one tick on, back"),
    ("]  [  pgdn  pgup", "ten seconds on, back"),
    ("n  p", "the next event, the previous one"),
    ("g", "go to a tick or a time: 450, 2:30, -0:10"),
    ("home  end", "the start, the end"),
    ("x", "end the recording here"),
    ("u", "undo the last input or cut"),
    ("/", "show, and stop at, only some names"),
    ("↑  ↓", "scroll the variables"),
    ("q", "save, and offer to bless"),
    ("ctrl-c", "save and leave"),
];

pub(super) fn completions(frame: &mut Frame<'_>, within: Rect, prompt: &Prompt) {
    let (count, selected) = (prompt.completions.len(), prompt.selected);
    let shown = COMPLETIONS_SHOWN.min(within.height.saturating_sub(2).into());
    let first = (selected.unwrap_or(0) + 1).saturating_sub(shown);
    let completions = prompt.completions.iter().skip(first).take(shown);
    let words: Vec<Line<'_>> = completions.clone().map(|it| plain(&it.word).into()).collect();
    let column = usize::from(size(&words).0) + 2;
    let with_hint = |(mut line, hint): (Line<'static>, &str)| {
        line.extend([" ".repeat(column.saturating_sub(line.width())).into(), plain(hint).dim()]);
        line
    };
    let lines: Vec<_> =
        words.into_iter().zip(completions.map(|it| &*it.hint)).map(with_hint).collect();
    let (width, height @ 1..) = size(&lines) else { return };
    let area = Rect::new(within.x, within.bottom(), width.saturating_add(4).max(30), height + 2);
    let block = pane("tab completes").border_style(Style::new().cyan());
    let block = block.title_bottom(Line::from(format!(" ↑↓ {count} ")).right_aligned());
    let list = List::new(lines).block(block).highlight_style(Style::new().reversed());
    let mut state =
        ListState::default().with_selected(selected.map(|index| index - first.min(index)));
    frame.render_widget(Clear, area.clamp(within));
    frame.render_stateful_widget(list, area.clamp(within), &mut state);
}

pub(super) fn help(frame: &mut Frame<'_>, within: Rect, has_keys: bool) {
    let keys = has_keys.then_some(PLAY_KEY).into_iter().chain(KEYS);
    let line =
        |(key, what): (&str, &'static str)| vec![format!("{key:<18}").bold(), what.into()].into();
    let mut lines: Vec<Line<'_>> = keys.map(line).collect();
    lines.extend(["".into(), "An input in the past starts a new branch from there.".dim().into()]);
    let (width, height) = size(&lines);
    let area = within.centered(Length(width + 4), Length(height + 2));
    frame.render_widget(Clear, area);
    let block = pane("Keys").border_style(Style::new().cyan());
    frame.render_widget(Paragraph::new(lines).block(block), area);
}
