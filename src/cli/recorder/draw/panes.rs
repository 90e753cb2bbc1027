//! The trace, the state and the inputs.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Paragraph};

use super::{pane, plain};
use crate::Kind;
use crate::cli::recorder::app::App;
use crate::cli::recorder::log::Moment;
use crate::event::codec::EventRef;
use crate::report::trace::style_of;
use crate::text::counted;

fn filtered_pane(title: &str, app: &App<'_>) -> Block<'static> {
    match app.filter.text.as_str() {
        "" => pane(title),
        filter => pane(title).title(plain(&format!(" /{filter} ")).yellow().not_dim()),
    }
}

/// The latest events, the newest at the foot.
pub(super) fn trace(frame: &mut Frame<'_>, area: Rect, app: &App<'_>) {
    let block = filtered_pane("Trace", app);
    let moments = app.session.log().moments.iter().rev();
    let newest_first = moments.flat_map(|moment| moment_lines(app, moment).into_iter().rev());
    let mut lines: Vec<_> = newest_first.take(block.inner(area).height.into()).collect();
    lines.reverse();
    if app.session.tick() == 0 {
        lines.push("Tick 0 has not run yet.".dim().into());
    }
    frame.render_widget(Paragraph::new(lines).block(block), area);
}

fn moment_lines(app: &App<'_>, moment: &Moment) -> Vec<Line<'static>> {
    let width = app.session.tick().to_string().len();
    let is_latest = moment.tick + moment.repeats + 1 == app.session.tick();
    let tick = Span::from(format!("{:>width$} ", moment.tick));
    let tick = if is_latest { tick.bold() } else { tick.dim() };
    let events = moment.events().filter(|event| app.filter.passes(event));
    let mut lines: Vec<_> = events.map(|event| event_line(app, tick.clone(), &event)).collect();
    if moment.repeats > 0 && !lines.is_empty() {
        let again = format!("{:width$} the same for {}", "", counted(moment.repeats, "more tick"));
        lines.push(again.dim().italic().into());
    }
    lines
}

fn event_line(app: &App<'_>, tick: Span<'static>, event: &EventRef<'_>) -> Line<'static> {
    let colour = match style_of(event.kind).get_fg_color() {
        Some(anstyle::Color::Ansi(colour)) => Color::Indexed(colour as u8),
        _ => Color::Reset,
    };
    let name = plain(&app.filter.label(event.subject()));
    let name = if event.kind == Kind::Fire { name.bold() } else { name };
    let mut line = Line::from(vec![tick, format!("{:<7}", event.kind).fg(colour), name]);
    for (name, value) in event.values() {
        let name = match name {
            "value" if event.kind == Kind::Set => " = ".into(),
            "value" => " ".into(),
            _ => format!(" {name}="),
        };
        line.extend([plain(&name).dim(), plain(&value.to_string())]);
    }
    line
}

/// Variables and timers. Those that have changed since the start come first.
pub(super) fn state(frame: &mut Frame<'_>, area: Rect, app: &mut App<'_>) {
    let mut state = app.session.state();
    state.retain(|(name, _)| app.filter.passes_subject(name));
    let (changed, same): (Vec<_>, Vec<_>) =
        state.into_iter().partition(|(name, value)| app.first_state.get(name) != Some(value));
    let mut block = filtered_pane("Variables and timers", app);
    let inner = block.inner(area);
    let hidden = (changed.len() + same.len()).saturating_sub(inner.height.into());
    app.scroll = app.scroll.min(hidden);
    if hidden > 0 {
        block = block.title_bottom(Line::from(format!(" ↑↓ {hidden} more ")).right_aligned());
    }
    frame.render_widget(block, area);
    let entries = changed.iter().map(|it| (it, true)).chain(same.iter().map(|it| (it, false)));
    for (((name, value), is_changed), row) in entries.skip(app.scroll).zip(inner.rows()) {
        let (name, value) = (plain(&app.filter.label(name)), plain(&format!(" {value}")));
        let (name, value) =
            if is_changed { (name, value.cyan()) } else { (name.dim(), value.dim()) };
        // A long value leaves the name at least half of the row.
        let room = usize::from(row.width).saturating_sub(value.width());
        let start = room.max(name.width().min(usize::from(row.width / 2))) as u16;
        frame.render_widget(name, Rect { width: start, ..row });
        frame.render_widget(value, Rect { x: row.x + start, width: row.width - start, ..row });
    }
}

/// The inputs around the present tick. Those still to come are dim.
pub(super) fn inputs(frame: &mut Frame<'_>, area: Rect, app: &App<'_>) {
    let (inputs, applied) = (app.session.inputs(), app.session.applied());
    let block = pane(&counted(inputs.len(), "input"));
    let height = usize::from(block.inner(area).height);
    let end = (applied + height / 2).max(height).min(inputs.len());
    let width = inputs.last().map_or(0, |last| last.tick.to_string().len());
    let lines = (end.saturating_sub(height)..end).map(|index| {
        let timed = &inputs[index];
        let text = plain(timed.input.text());
        let text = if index < applied { text.magenta() } else { text.dim() };
        Line::from(vec![format!("{:>width$} ", timed.tick).dim(), text])
    });
    frame.render_widget(Paragraph::new(lines.collect::<Vec<_>>()).block(block), area);
}
