//! Races, each with both of its outcomes.

use super::difference::when;
use super::style::{BAD, BOLD, GOOD, Rows, paint};
use super::why::place;
use crate::analysis::names::Names;
use crate::analysis::races::{Firing, Outcome, Races, TRIES_MAX, Variable};
use crate::text::{Plain, counted, some};
use crate::{Rate, Value};

const RACES_MAX: usize = 5;
const ITEMS_MAX: usize = 3;

pub(crate) fn render(found: &Races, names: &Names<'_>, rate: Rate, all: bool) -> String {
    let (races_max, items_max) =
        if all { (usize::MAX, usize::MAX) } else { (RACES_MAX, ITEMS_MAX) };
    let when = |tick| when(tick, Some(&rate.clock(tick)));
    let mut text = String::new();
    for race in found.races.iter().take(races_max) {
        text += &format!("{} {}\n", paint(BAD, "RACE"), paint(BOLD, when(race.tick)));
        let mut rows = Rows::default();
        for (key, subject) in ["first", "second"].iter().zip(&race.subjects) {
            rows.push(
                key,
                format_args!("{}{}", names.quoted(subject), place(&names.location(subject))),
            );
        }
        let Outcome { firings, state, error } = &race.outcome;
        for (side, key) in ["as written", "swapped"].into_iter().enumerate() {
            let mut lines = Vec::new();
            if let Some(firings) = firings {
                for (owner, list) in [&firings.written, &firings.swapped].into_iter().enumerate() {
                    for Firing { subject, otherwise } in list.iter().take(items_max) {
                        let tick = if owner == side { Some(firings.tick) } else { *otherwise };
                        lines.push(match tick {
                            Some(tick) => {
                                format!("{} fires on {}", names.quoted(subject), when(tick))
                            }
                            None => {
                                format!("{} does not fire, then or later", names.quoted(subject))
                            }
                        });
                    }
                    if list.len() > items_max {
                        lines.push(format!("… and {} more", list.len() - items_max));
                    }
                }
            }
            if !state.is_empty() {
                let values = state.iter().map(|variable| value(variable, side, names));
                lines.push(format!("ends with {}", some(values, items_max)));
            }
            match (error, side) {
                (Some(_), 0) => lines.push("runs to the end".into()),
                (Some(error), _) => lines.push(format!("stops: {error}")),
                (None, _) => {}
            }
            rows.push(key, lines.join("\n"));
        }
        text += &format!("{rows}\n");
    }
    if found.races.len() > races_max {
        text += &format!("… and {} more (--all lists them)\n", found.races.len() - races_max);
    }
    let verdict = match found.races.len() {
        0 => paint(GOOD, "no races".to_owned()),
        count => paint(BAD, counted(count, "race")),
    };
    text += &format!(
        "{verdict} among {} sharing a tick and some state\n",
        counted(found.pairs, "pair")
    );
    if found.pairs_cut_short > 0 {
        let pairs = counted(found.pairs_cut_short, "pair");
        text +=
            &format!("{pairs} met on more ticks than the first {TRIES_MAX}, which were tried\n");
    }
    text
}

fn value(variable: &Variable, side: usize, names: &Names<'_>) -> String {
    let label = names.label(&variable.name).map(|label| format!(" \"{}\"", Plain(&label)));
    let value = [&variable.written, &variable.swapped][side].as_ref();
    let value = value.map_or("unset".into(), Value::to_string);
    format!("{}{} = {value}", Plain(&variable.name), label.unwrap_or_default())
}
