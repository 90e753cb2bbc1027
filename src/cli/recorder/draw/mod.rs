//! The screen: a status line and a timeline, the panes, and a foot of keys or a prompt.

mod overlays;
mod panes;
mod scene;

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length, Percentage};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Padding, Paragraph, Wrap};

use super::app::{App, Message, Mode};
use super::motion::Motion;
use super::prompt::{Prompt, Purpose};
use crate::cli::output;
use crate::text::Plain;

/// The most lines that a message takes from the panes.
const MESSAGE_LINES_MAX: usize = 7;

pub(super) fn draw(frame: &mut Frame<'_>, app: &mut App<'_>, title: &str) {
    let message = message(app);
    let width = usize::from(frame.area().width).max(1);
    let lines: usize = message.iter().map(|line| line.width().div_ceil(width).max(1)).sum();
    let rows =
        [Length(1), Length(1), Fill(1), Length(lines.min(MESSAGE_LINES_MAX) as u16), Length(1)];
    let [status, timeline, body, message_area, foot] = frame.area().layout(&Layout::vertical(rows));
    draw_status(frame, status, app, title);
    frame.render_widget(timeline_of(app, timeline.width), timeline);
    draw_panes(frame, body, app);
    frame.render_widget(Paragraph::new(message).wrap(Wrap { trim: false }), message_area);
    match &app.mode {
        Mode::Prompt(prompt) => {
            draw_prompt(frame, foot, prompt, app.session.tick());
            overlays::completions(frame, body, prompt);
        }
        _ => frame.render_widget(keys(app, foot.width), foot),
    }
    if matches!(app.mode, Mode::Help) {
        overlays::help(frame, body, app.has_keys());
    }
    if !output::has_colour() {
        let area = frame.area();
        frame.buffer_mut().set_style(area, Style::new().fg(Color::Reset));
    }
}

fn draw_panes(frame: &mut Frame<'_>, area: Rect, app: &mut App<'_>) {
    let side = Length((area.width / 3).min(48));
    let [mut trace, side] = area.layout(&Layout::horizontal([Fill(1), side]));
    if let Some(view) = app.session.machine().view() {
        let [picture, below] = trace.layout(&Layout::vertical([Percentage(62), Fill(1)]));
        scene::draw(frame, picture, &*view, matches!(app.mode, Mode::Play));
        trace = below;
    }
    let [state, inputs] = side.layout(&Layout::vertical([Percentage(62), Fill(1)]));
    panes::trace(frame, trace, app);
    panes::state(frame, state, app);
    panes::inputs(frame, inputs, app);
}

fn draw_status(frame: &mut Frame<'_>, area: Rect, app: &App<'_>, title: &str) {
    let (session, rate) = (&app.session, app.session.machine().rate());
    let speed = if app.speed == 1.0 { String::new() } else { format!("×{} ", app.speed) };
    let badge = match (app.motion, &app.mode) {
        (Some(_), Mode::Play) => format!(" PLAYING {speed}").red(),
        (Some(Motion::Run { .. }), _) => format!(" RUNNING {speed}").green(),
        (Some(_), _) => " SEEKING ".yellow(),
        (None, _) if session.machine().ended() => " ENDED ".magenta(),
        (None, _) => format!(" PAUSED {speed}").blue(),
    };
    let (tick, length) = (session.tick(), session.length().max(session.tick()));
    let position = Line::from(vec![
        format!(" tick {tick} ").bold(),
        format!(" {} / {} ", rate.clock(tick), rate.clock(length)).into(),
    ]);
    let [left, right] =
        area.layout(&Layout::horizontal([Fill(1), Length(position.width() as u16)]));
    frame.render_widget(Line::from(vec![badge.reversed().bold(), " ".into(), plain(title)]), left);
    frame.render_widget(position, right);
}

/// The whole recording on one line, with a dot where it has inputs.
fn timeline_of(app: &App<'_>, width: u16) -> Line<'static> {
    let (session, width) = (&app.session, u64::from(width.saturating_sub(2)));
    let length = session.length().max(session.tick()).max(1);
    let column_of = |tick: u64| tick * width.saturating_sub(1) / length;
    let has_input = |column: u64| {
        let first = session.inputs().partition_point(|timed| column_of(timed.tick) < column);
        session.inputs().get(first).is_some_and(|timed| column_of(timed.tick) == column)
    };
    let now = column_of(session.tick());
    let cells = (0..width).map(|column| match (column.cmp(&now), has_input(column)) {
        (std::cmp::Ordering::Equal, _) => "█".bold(),
        (_, true) => "●".magenta(),
        (std::cmp::Ordering::Less, _) => "━".blue(),
        (std::cmp::Ordering::Greater, _) => "─".dim(),
    });
    std::iter::once(" ".into()).chain(cells).collect()
}

fn message(app: &App<'_>) -> Vec<Line<'static>> {
    match &app.message {
        None => Vec::new(),
        Some(Message::Note(note)) => vec![format!(" {note}").yellow().into()],
        Some(Message::Error(error)) => {
            error.to_string().lines().map(|line| format!(" {line}").red().into()).collect()
        }
    }
}

fn draw_prompt(frame: &mut Frame<'_>, area: Rect, prompt: &Prompt, tick: u64) {
    let question = match prompt.purpose {
        Purpose::Input(_) => format!(" input on tick {tick}: "),
        Purpose::GoTo => " go to tick or time: ".into(),
        Purpose::Filter => " show only: ".into(),
    };
    let [left, right] = area.layout(&Layout::horizontal([Length(question.len() as u16), Fill(1)]));
    let scroll = prompt.line.visual_scroll(usize::from(right.width.saturating_sub(1)));
    frame.render_widget(question.cyan().bold(), left);
    frame.render_widget(
        Paragraph::new(plain(prompt.line.value())).scroll((0, scroll as u16)),
        right,
    );
    let column = prompt.line.visual_cursor().saturating_sub(scroll) as u16;
    frame.set_cursor_position((right.x.saturating_add(column), right.y));
}

/// As many keys as fit, leaving out the least needed.
fn keys(app: &App<'_>, width: u16) -> Line<'static> {
    let mut keys = vec![
        ("i", "input"),
        ("space", if app.motion.is_some() { "pause" } else { "run" }),
        ("←→", "step"),
        ("n", "next event"),
        ("p", "previous"),
        ("g", "go to"),
        ("u", "undo"),
        ("/", "filter"),
    ];
    let mut last = vec![("?", "help"), ("q", "save and quit")];
    if matches!(app.mode, Mode::Play) {
        keys = vec![("←↑↓→ enter space esc", "go to the game")];
        last = vec![("tab", "pause")];
    } else if app.has_keys() {
        keys.insert(0, ("tab", "play"));
    }
    loop {
        let spans =
            |&(key, what): &(&str, &str)| [format!(" {key}").bold(), format!(" {what} ").dim()];
        let line: Line<'_> = keys.iter().chain(&last).flat_map(spans).collect();
        if line.width() <= usize::from(width) || keys.pop().is_none() {
            return line;
        }
    }
}

fn pane(title: &str) -> Block<'static> {
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(Style::new().dim())
        .padding(Padding::horizontal(1))
        .title(plain(&format!(" {title} ")).not_dim().bold())
}

/// The content's text, which must not drive the terminal.
fn plain(text: &str) -> Span<'static> {
    Plain(text).to_string().into()
}
