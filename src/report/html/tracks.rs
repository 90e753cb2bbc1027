//! The events of one run, or of two side by side, in the columns that the page reads.

use std::borrow::Borrow;
use std::hash::Hash;
use std::ops::Range;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use serde::Serialize;
use similar::Algorithm;

use super::source::Source;
use crate::analysis::names::Names;
use crate::event::codec::EventRef;
use crate::event::word::Word;
use crate::report::style::shortened;
use crate::trace::Cause;
use crate::{Catalog, Kind, Location};

/// After this long, what is left of a tick is shown as all different.
const ALIGN_TIME_MAX: Duration = Duration::from_millis(100);
const LISTING_CHARACTERS_MAX: usize = 4000;
/// The row of a cause that comes before the ticks that are shown.
const NO_ROW: i64 = -1;

/// `page/model.js` documents the fields.
#[derive(Default, Serialize)]
pub(super) struct Tracks {
    pub from: u64,
    pub to: u64,
    pub rate: Option<(u32, u32)>,
    sides: Vec<Side>,
    shapes: Table<Vec<u8>, Shape>,
    subjects: Table<String, Subject>,
    notes: Table<String, String>,
    #[serde(skip)]
    rows: usize,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Side {
    title: String,
    has_causes: bool,
    tick: Vec<u64>,
    shape: Vec<usize>,
    row: Vec<i64>,
    cause: Vec<usize>,
    note: Vec<usize>,
    /// The index of each event, by its serial number.
    #[serde(skip)]
    places: HashMap<u64, usize>,
}

/// An event apart from its tick. Most runs have few different ones.
#[derive(Serialize)]
struct Shape {
    kind: Kind,
    subject: usize,
    phase: String,
    values: String,
}

#[derive(Default, Serialize)]
struct Subject {
    name: String,
    label: String,
    location: Option<Location>,
    listing: Option<String>,
}

/// Items that are each stored once, and known by their index.
#[derive(Serialize)]
#[serde(transparent)]
struct Table<K, T> {
    items: Vec<T>,
    #[serde(skip)]
    places: HashMap<K, usize>,
}

impl<K, T> Default for Table<K, T> {
    fn default() -> Self {
        Self { items: Vec::new(), places: HashMap::default() }
    }
}

impl<K: Hash + Eq, T> Table<K, T> {
    fn index<Q>(&mut self, key: &Q, make: impl FnOnce() -> T) -> usize
    where
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
        K: Borrow<Q>,
    {
        self.places.get(key).copied().unwrap_or_else(|| {
            self.places.insert(key.to_owned(), self.items.len());
            self.items.push(make());
            self.items.len() - 1
        })
    }
}

impl Tracks {
    /// Reads a span of ticks, and ends it early on the tick that reaches `rows_max`.
    pub fn read(sources: &mut [Source], ticks: Range<u64>, rows_max: usize) -> Self {
        let side = |source: &Source| Side {
            title: source.title.clone(),
            has_causes: source.has_causes(),
            ..Side::default()
        };
        let sides = sources.iter().map(side).collect();
        let mut tracks = Self { from: ticks.start, to: ticks.end, sides, ..Self::default() };
        while let Some(tick) = sources.iter().filter_map(Source::tick).min() {
            if tick >= ticks.end || tracks.rows >= rows_max {
                tracks.to = tick.min(ticks.end);
                break;
            }
            if tick >= ticks.start {
                tracks.add_tick(sources, tick);
            }
            sources
                .iter_mut()
                .filter(|source| source.tick() == Some(tick))
                .for_each(Source::advance);
        }
        tracks
    }

    /// Gives the subjects their labels, places and definitions.
    pub fn name(&mut self, catalogs: &[&dyn Catalog]) {
        let names = Names::new(catalogs.iter().copied());
        for Subject { name, label, location, listing } in &mut self.subjects.items {
            *label = names.label(name).unwrap_or_else(|| name.clone());
            *location = names.location(name);
            let text =
                names.trigger(name).and_then(|_| catalogs.iter().find_map(|it| it.listing(name)));
            *listing = text.map(|text| shortened(&text, LISTING_CHARACTERS_MAX));
        }
    }

    fn add_tick(&mut self, sources: &[Source], tick: u64) {
        let mut added = Vec::new();
        for (side, source) in sources.iter().enumerate() {
            let mut events = Vec::new();
            if source.tick() == Some(tick) {
                for (event, cause) in source.events() {
                    events.push(self.add_event(side, tick, event, cause));
                }
            }
            added.push(events);
        }
        let shapes_of = |side: usize| -> Vec<_> {
            added[side].iter().map(|event| self.sides[side].shape[*event]).collect()
        };
        let (old, new) = (shapes_of(0), shapes_of(sources.len() - 1));
        for spans in aligned(&old, &new) {
            let height = spans[0].len().max(spans[1].len());
            for ((side, events), span) in self.sides.iter_mut().zip(&added).zip(spans) {
                for (event, row) in events[span].iter().zip(self.rows..) {
                    side.row[*event] = row as i64;
                }
            }
            self.rows += height;
        }
    }

    /// Adds an event with no row, after those of its causes that are not there yet.
    fn add_event(
        &mut self,
        side: usize,
        tick: u64,
        event: EventRef<'_>,
        cause: Option<&Cause>,
    ) -> usize {
        let parent = cause.and_then(|cause| cause.parent.as_deref()).map(|parent| {
            let known = self.sides[side].places.get(&parent.serial).copied();
            known.unwrap_or_else(|| {
                self.add_event(side, parent.tick, parent.event_ref(), Some(parent))
            })
        });
        let note = cause.and_then(|cause| cause.note.as_deref()).unwrap_or_default();
        let note =
            if cause.is_some_and(|cause| cause.after_gap) { &format!("… {note}") } else { note };
        let (shape, note) = (self.shape(event), self.notes.index(note, || note.to_owned()));
        let side = &mut self.sides[side];
        let index = side.tick.len();
        side.tick.push(tick);
        side.shape.push(shape);
        side.row.push(NO_ROW);
        side.cause.push(parent.map_or(0, |parent| index - parent));
        side.note.push(note);
        side.places.extend(cause.map(|cause| (cause.serial, index)));
        index
    }

    fn shape(&mut self, event: EventRef<'_>) -> usize {
        self.shapes.index(event.bytes, || {
            let name = event.subject();
            let subject =
                self.subjects.index(name, || Subject { name: name.into(), ..Subject::default() });
            let values = event.values().map(|(name, value)| match name {
                "value" if event.kind == Kind::Set => format!("= {value}"),
                "value" => value.to_string(),
                _ => format!("{}={value}", Word(name)),
            });
            let values = values.collect::<Vec<_>>().join(" ");
            Shape { kind: event.kind, subject, phase: event.phase().into(), values }
        })
    }
}

/// The spans of two lists that stand beside each other.
fn aligned(old: &[usize], new: &[usize]) -> Vec<[Range<usize>; 2]> {
    if old == new {
        return vec![[0..old.len(), 0..new.len()]];
    }
    let deadline = Some(Instant::now() + ALIGN_TIME_MAX);
    let steps = similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline);
    steps.iter().map(|step| [step.old_range(), step.new_range()]).collect()
}
