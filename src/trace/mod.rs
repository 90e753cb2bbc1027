//! What an engine writes its events to.

mod causes;
mod misses;
mod paths;

use std::borrow::Cow;

pub(crate) use causes::Cause;
use causes::Story;
use misses::Misses;
pub(crate) use misses::{Miss, Watch};
pub use paths::Fork;
use paths::Paths;
pub(crate) use paths::Waypoint;

use crate::event::codec;
use crate::{Kind, Value};

/// Takes the events of the current tick.
///
/// ```
/// # use tickproof::{Kind, Trace};
/// # fn example(trace: &mut Trace) {
/// trace.phase("triggers");
/// trace.fire("open_gate").because(Kind::Set, "keys").note(|| "all keys are held".into());
/// trace.set("gate.open", true);
/// trace.effect("sound").with("name", "creak").with("volume", 80);
/// # }
/// ```
///
/// Phases, kinds, subjects and values are hashed, so they should say what happened in the content's
/// own stable names. Causes, notes and near misses are not hashed, and are only collected when
/// something needs explaining: in a passing check they cost one branch each.
///
/// By default an event is caused by the latest `fire` or input of its phase, and a `fire` by the
/// `queue` event of its subject, or else by the input being applied.
#[derive(Default)]
pub struct Trace {
    bytes: Vec<u8>,
    phase: Cow<'static, str>,
    story: Option<Box<Story>>,
    misses: Option<Box<Misses>>,
    paths: Option<Box<Paths>>,
    tick: u64,
    assumed: u64,
}

impl Trace {
    /// Names the part of the tick that later events belong to.
    ///
    /// The phase is `input` as each input is applied, and `tick` as the step begins.
    #[inline]
    pub fn phase(&mut self, name: impl Into<Cow<'static, str>>) {
        self.phase = name.into();
        if let Some(story) = &mut self.story {
            story.new_phase(&self.bytes);
        }
    }

    /// A trigger was triggered, and will run later.
    #[inline(always)]
    pub fn queue(&mut self, trigger: &str) -> Emitted<'_> {
        self.emit(Kind::Queue, trigger)
    }

    /// A trigger starts to run.
    #[inline(always)]
    pub fn fire(&mut self, trigger: &str) -> Emitted<'_> {
        self.emit(Kind::Fire, trigger)
    }

    /// A variable took a new value.
    #[inline(always)]
    pub fn set<'v>(&mut self, variable: &str, value: impl Into<Value<'v>>) -> Emitted<'_> {
        self.emit(Kind::Set, variable).with("value", value)
    }

    /// Something was done to the world outside the model.
    #[inline(always)]
    pub fn effect(&mut self, name: &str) -> Emitted<'_> {
        self.emit(Kind::Effect, name)
    }

    /// The logic read something that is not modelled. Every summary counts these.
    #[inline(always)]
    pub fn assume(&mut self, name: &str) -> Emitted<'_> {
        self.emit(Kind::Assume, name)
    }

    /// A triggered script, a round or the game finished.
    #[inline(always)]
    pub fn end(&mut self, subject: &str) -> Emitted<'_> {
        self.emit(Kind::End, subject)
    }

    /// An event of any kind.
    #[inline(always)]
    pub fn emit(&mut self, kind: Kind, subject: &str) -> Emitted<'_> {
        if let Some(story) = &mut self.story {
            story.open(&self.bytes, self.tick);
        }
        self.assumed += u64::from(kind == Kind::Assume);
        codec::write_head(&mut self.bytes, &self.phase, kind, subject);
        Emitted(self)
    }

    /// Says that later events are again the work of a trigger that fired earlier: after a wait, or
    /// after a trigger that it set off has finished. This affects causes only.
    #[inline]
    pub fn resume(&mut self, trigger: &str) {
        if let Some(story) = &mut self.story {
            story.resume(&self.bytes, trigger);
        }
    }

    /// Whether causes are being collected, for engines that must work to find one.
    #[inline]
    pub fn explaining(&self) -> bool {
        self.story.is_some()
    }

    /// Whether near misses are wanted for any trigger. An engine that lets triggers sleep should
    /// then look at those that [`watches`](Self::watches) names. Its events must not change.
    #[inline]
    pub fn watching(&self) -> bool {
        self.misses.is_some()
    }

    /// Whether near misses are wanted from this tick on, and were not before. A miss that is as far
    /// off as it can be needs giving only then.
    pub fn starts_watching(&mut self) -> bool {
        self.misses.as_mut().is_some_and(|misses| misses.is_first(self.tick))
    }

    /// Whether near misses are wanted for this trigger.
    #[inline]
    pub fn watches(&self, trigger: &str) -> bool {
        self.misses.as_ref().is_some_and(|misses| misses.wants(trigger))
    }

    /// Reports that a trigger could have fired now, and why it did not, in the author's words.
    ///
    /// `closeness` runs from 0 (nothing held) to 100 (everything held, and it lost its turn).
    /// `reason` is called only for a watched trigger's nearest miss so far.
    #[inline]
    pub fn miss(&mut self, trigger: &str, closeness: u8, reason: impl FnOnce() -> String) {
        if let Some(misses) = &mut self.misses {
            misses.offer(self.tick, trigger, closeness, reason);
        }
    }

    /// Whether a search is following the way through the content's code, so that
    /// [`reach`](Self::reach) and [`fork`](Self::fork) are wanted.
    #[inline]
    pub fn searching(&self) -> bool {
        self.paths.is_some()
    }

    /// Reports that the code at a place is about to run, for content whose events do not tell its
    /// branches apart. `init` makes recordings for such places as it does for triggers.
    ///
    /// `place` is a number under 2²⁴ that is the same in every run of this content, such as an
    /// address, and `trigger` is the one that is running. Neither is hashed.
    #[inline(always)]
    pub fn reach(&mut self, place: u32, trigger: &str) {
        if let Some(paths) = &mut self.paths
            && !paths.has_reached(place)
        {
            paths.reach(self.tick, place, trigger);
        }
    }

    /// Reports which `way` a question was answered at a place. If a search has seen only one way
    /// there, it asks [`Explore::detours`](crate::Explore::detours) for the other.
    #[inline]
    pub fn fork(&mut self, place: u64, way: bool, fork: impl FnOnce() -> Fork) {
        if let Some(paths) = &mut self.paths
            && paths.forks.len() < paths::FORKS_MAX
            && paths.forks.insert((place, way))
        {
            paths.fresh.push((self.tick, Waypoint::Fork { place, way, fork: fork() }));
        }
    }
}

/// The harness's side.
impl Trace {
    #[inline]
    pub(crate) fn begin_tick(&mut self, tick: u64) {
        self.tick = tick;
        self.bytes.clear();
        if let Some(story) = &mut self.story {
            story.begin_tick();
        }
    }

    #[inline]
    pub(crate) fn end_tick(&mut self) {
        if let Some(story) = &mut self.story {
            story.new_phase(&self.bytes);
        }
    }

    /// Adds an event that is already in canonical form.
    pub(crate) fn emit_bytes(&mut self, event: &[u8]) -> Emitted<'_> {
        if let Some(story) = &mut self.story {
            story.open(&self.bytes, self.tick);
        }
        self.bytes.extend_from_slice(event);
        Emitted(self)
    }

    pub(crate) fn current_phase(&self) -> &str {
        &self.phase
    }

    #[inline]
    pub(crate) fn frame(&self) -> codec::Frame<'_> {
        codec::Frame { tick: self.tick, bytes: &self.bytes }
    }

    /// How many `assume` events there have been.
    pub(crate) fn assumed(&self) -> u64 {
        self.assumed
    }

    /// Collects causes from here on.
    pub(crate) fn explain(&mut self) {
        self.story.get_or_insert_default();
    }

    /// Each event of the latest tick with its chain of causes, if they are being collected.
    pub(crate) fn causes(&self) -> &[std::sync::Arc<Cause>] {
        self.story.as_ref().map_or(&[], |story| story.this_tick())
    }

    /// Collects near misses from here on.
    pub(crate) fn watch(&mut self, watch: Watch) {
        self.misses = Some(Box::new(Misses::new(watch)));
    }

    /// Collects waypoints from here on, as if none had been seen.
    pub(crate) fn search(&mut self) {
        self.paths.get_or_insert_default().forget();
    }

    /// The waypoints since this was last called, each with its tick.
    pub(crate) fn take_waypoints(&mut self) -> impl Iterator<Item = (u64, Waypoint)> {
        self.paths.iter_mut().flat_map(|paths| paths.fresh.drain(..))
    }

    /// Stops watching, and gives each watched trigger's nearest miss.
    pub(crate) fn take_misses(&mut self) -> foldhash::HashMap<String, Miss> {
        self.misses.take().map(|misses| misses.nearest).unwrap_or_default()
    }
}

/// The event just emitted, to which values and causes can be added.
pub struct Emitted<'a>(&'a mut Trace);

impl Emitted<'_> {
    /// Adds a named value. Values are hashed in the order given.
    #[inline(always)]
    pub fn with<'v>(self, name: &str, value: impl Into<Value<'v>>) -> Self {
        codec::write_value(&mut self.0.bytes, name, &value.into());
        self
    }

    /// Names a cause: the latest earlier event of that kind and subject, if there is one.
    ///
    /// Causes go by name so that an engine need not remember them. Name every event that the
    /// trigger was waiting on; the most recent of them is taken as the one that tipped it.
    #[inline]
    pub fn because(self, kind: Kind, subject: &str) -> Self {
        if let Some(story) = &mut self.0.story {
            story.because(Some(kind), subject);
        }
        self
    }

    /// Names the latest input, of whatever name, as a cause.
    #[inline]
    pub fn because_of_input(self) -> Self {
        if let Some(story) = &mut self.0.story {
            story.because(None, "");
        }
        self
    }

    /// Adds the step between the cause and this event in the author's words: `timer expired`.
    #[inline]
    pub fn note(self, note: impl FnOnce() -> String) -> Self {
        if let Some(story) = &mut self.0.story {
            story.note(note());
        }
        self
    }
}
