//! Links each event to the one that caused it, in memory that does not grow with the run.

use std::sync::Arc;

use foldhash::HashMap;

use crate::event::codec::{self, EventRef};
use crate::{Event, Kind};

/// A chain that reaches this length is cut down to its first link and its latest few.
const DEPTH_MAX: u32 = 96;
const DEPTH_KEPT: usize = 24;

/// An event, and the chain of events that led to it.
#[derive(Clone)]
pub(crate) struct Cause {
    pub tick: u64,
    /// The event's place in the run, counted from where causes were first collected.
    pub serial: u64,
    /// The step from the parent to this event, in the author's words.
    pub note: Option<String>,
    pub parent: Option<Arc<Cause>>,
    /// Whether links between the parent and this event were left out.
    pub after_gap: bool,
    bytes: Box<[u8]>,
    depth: u32,
}

impl Cause {
    pub fn event_ref(&self) -> EventRef<'_> {
        codec::events(&self.bytes).next().expect("a cause holds one event")
    }

    pub fn event(&self) -> Event {
        self.event_ref().to_event(self.tick)
    }

    /// This event and its causes, earliest first.
    pub fn chain(&self) -> Vec<&Self> {
        let mut chain: Vec<_> =
            std::iter::successors(Some(self), |cause| cause.parent.as_deref()).collect();
        chain.reverse();
        chain
    }

    fn shortened(&self) -> Arc<Self> {
        let chain = self.chain();
        let latest = &chain[chain.len() - DEPTH_KEPT..];
        latest.iter().fold(Arc::new(chain[0].clone()), |parent, link| {
            Arc::new(Self {
                depth: parent.depth + 1,
                after_gap: parent.depth == 0,
                parent: Some(parent),
                ..(*link).clone()
            })
        })
    }
}

/// The event being emitted, which can still gain values and causes.
struct Draft {
    tick: u64,
    start: usize,
    named: Option<Arc<Cause>>,
    note: Option<String>,
}

#[derive(Default)]
pub(super) struct Story {
    draft: Option<Draft>,
    /// The latest event of each kind and subject.
    latest: [HashMap<Box<[u8]>, Arc<Cause>>; Kind::ALL.len()],
    latest_input: Option<Arc<Cause>>,
    /// The input being applied, if this phase is one's.
    input: Option<Arc<Cause>>,
    /// The input or firing whose work is being emitted.
    actor: Option<Arc<Cause>>,
    this_tick: Vec<Arc<Cause>>,
    count: u64,
}

impl Story {
    #[inline]
    pub fn begin_tick(&mut self) {
        self.draft = None;
        self.this_tick.clear();
    }

    pub fn this_tick(&self) -> &[Arc<Cause>] {
        &self.this_tick
    }

    #[inline]
    pub fn new_phase(&mut self, bytes: &[u8]) {
        self.close(bytes);
        self.input = None;
        self.actor = None;
    }

    pub fn resume(&mut self, bytes: &[u8], trigger: &str) {
        self.close(bytes);
        self.actor = self.find(Kind::Fire, trigger.as_bytes()).cloned();
    }

    pub fn open(&mut self, bytes: &[u8], tick: u64) {
        self.close(bytes);
        self.draft = Some(Draft { tick, start: bytes.len(), named: None, note: None });
    }

    /// Names the latest event of a kind and subject or, with no kind, the latest input.
    pub fn because(&mut self, kind: Option<Kind>, subject: &str) {
        let found = match kind {
            Some(kind) => self.find(kind, subject.as_bytes()).cloned(),
            None => self.latest_input.clone(),
        };
        if let Some(draft) = &mut self.draft {
            let both = draft.named.take().into_iter().chain(found);
            draft.named = both.max_by_key(|cause| cause.serial);
        }
    }

    pub fn note(&mut self, note: String) {
        if let Some(draft) = &mut self.draft {
            draft.note = Some(note);
        }
    }

    fn find(&self, kind: Kind, subject: &[u8]) -> Option<&Arc<Cause>> {
        self.latest[kind as usize - 1].get(subject)
    }

    fn default_parent(&self, event: &EventRef<'_>) -> Option<&Arc<Cause>> {
        match event.kind {
            Kind::Input => None,
            Kind::Fire => {
                let fired = || self.find(Kind::Fire, event.subject).map_or(0, |fire| fire.tick);
                let queued = self.find(Kind::Queue, event.subject);
                queued.filter(|queue| queue.tick >= fired()).or(self.input.as_ref())
            }
            Kind::End => self.find(Kind::Fire, event.subject).or(self.actor.as_ref()),
            _ => self.actor.as_ref(),
        }
    }

    #[inline]
    fn close(&mut self, bytes: &[u8]) {
        if let Some(draft) = self.draft.take() {
            self.add(draft, bytes);
        }
    }

    fn add(&mut self, draft: Draft, bytes: &[u8]) {
        let Some(event) = codec::events(&bytes[draft.start..]).next() else { return };
        let parent = draft.named.or_else(|| self.default_parent(&event).cloned());
        let parent =
            parent.map(|parent| if parent.depth < DEPTH_MAX { parent } else { parent.shortened() });
        let cause = Arc::new(Cause {
            tick: draft.tick,
            serial: self.count,
            note: draft.note,
            depth: parent.as_ref().map_or(0, |parent| parent.depth + 1),
            parent,
            after_gap: false,
            bytes: event.bytes.into(),
        });
        self.count += 1;
        if event.kind == Kind::Input {
            self.input = Some(cause.clone());
            self.latest_input = Some(cause.clone());
        }
        if matches!(event.kind, Kind::Input | Kind::Fire) {
            self.actor = Some(cause.clone());
        }
        let latest = &mut self.latest[event.kind as usize - 1];
        match latest.get_mut(event.subject) {
            Some(slot) => *slot = cause.clone(),
            None => drop(latest.insert(event.subject.into(), cause.clone())),
        }
        self.this_tick.push(cause);
    }
}
