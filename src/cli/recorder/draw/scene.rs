//! The engine's picture of the game, with its text boxes and menus.

use ratatui::Frame;
use ratatui::layout::Constraint::Length;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, List, ListState, Paragraph};

use super::{pane, plain};
use crate::input::Input;
use crate::text::Plain;
use crate::{Panel, View};

pub(super) fn draw(frame: &mut Frame<'_>, area: Rect, view: &dyn View<Input>, has_keyboard: bool) {
    let inner = pane("").inner(area);
    if inner.is_empty() {
        return;
    }
    let scene = view.scene(inner.width.into(), inner.height.into());
    let mut block =
        pane(&scene.title).title_bottom(plain(&format!(" {} ", scene.legend)).reset().dim());
    if has_keyboard {
        block = block.border_style(Style::new().red());
    }
    frame.render_widget(block, area);
    let paint = |row: &String| Plain(row).to_string().chars().map(cell).collect();
    let rows: Vec<Line<'_>> = scene.rows.iter().map(paint).collect();
    let (width, height) = size(&rows);
    frame.render_widget(Paragraph::new(rows), inner.centered(Length(width), Length(height)));
    for (depth, panel) in scene.panels.iter().enumerate() {
        draw_panel(frame, inner, panel, depth.min(4) as u16);
    }
}

/// Colours follow the habits of games that are drawn in characters.
fn cell(character: char) -> Span<'static> {
    let span = Span::from(character.to_string());
    match character {
        '@' | '^' | 'v' | '<' | '>' => span.yellow().bold(),
        '.' | ',' | '·' => span.dim(),
        '!' => span.red(),
        _ if character.is_alphanumeric() => span.green().bold(),
        _ => span.blue(),
    }
}

/// Panels sit at the foot of the picture, each a little above the one that it covers.
fn draw_panel(frame: &mut Frame<'_>, within: Rect, panel: &Panel, depth: u16) {
    let lines: Vec<Line<'_>> = panel.lines.iter().map(|line| plain(line).into()).collect();
    let (width, height) = size(&lines);
    let width = width.max(size(&[plain(&panel.title).into()]).0).saturating_add(6);
    let height = height.saturating_add(2);
    let x = within.x + within.width.saturating_sub(width) / 2 + 2 * depth;
    let y = within.bottom().saturating_sub(height.saturating_add(depth));
    let area = Rect::new(x, y, width, height).clamp(within);
    let list = List::new(lines).block(pane(&panel.title).border_style(Style::new().cyan()));
    let list = list.highlight_symbol("> ").highlight_style(Style::new().reversed());
    frame.render_widget(Clear, area);
    frame.render_stateful_widget(
        list,
        area,
        &mut ListState::default().with_selected(panel.selected),
    );
}

pub(super) fn size(lines: &[Line<'_>]) -> (u16, u16) {
    let narrow = |number: usize| number.try_into().unwrap_or(u16::MAX);
    (narrow(lines.iter().map(Line::width).max().unwrap_or(0)), narrow(lines.len()))
}
