//! The way that content takes through its code, as far as a search needs to know it.

use std::any::Any;
use std::sync::Arc;

use foldhash::HashSet;

/// Higher places wrap around, which bounds the memory that they take.
const PLACES: u32 = 1 << 24;

/// Far more than a stretch of real play meets. Later ones are passed over.
pub(super) const FORKS_MAX: usize = 8192;

/// A question that content asked, such as whether a key is down, and that play could have answered
/// otherwise. An engine gives one to [`Trace::fork`](crate::Trace::fork), and gets it back in
/// [`Explore::detours`](crate::Explore::detours).
#[derive(Clone)]
pub struct Fork {
    question: Arc<dyn Any + Send + Sync>,
    pub(crate) needs_time: bool,
}

impl Fork {
    /// One whose answer an input can change on the spot. Detours start on the tick that asks it,
    /// once that tick's other inputs are applied.
    pub fn at_once(question: impl Any + Send + Sync) -> Self {
        Self { question: Arc::new(question), needs_time: false }
    }

    /// One whose answer takes play to change. Detours start some time before it is asked, and must
    /// find their own way back to it.
    pub fn in_time(question: impl Any + Send + Sync) -> Self {
        Self { question: Arc::new(question), needs_time: true }
    }

    /// What was wrapped, if it is of this type.
    pub fn question<T: Any>(&self) -> Option<&T> {
        self.question.downcast_ref()
    }
}

/// Something that play has come by for the first time.
pub(crate) enum Waypoint {
    Code { place: u32, trigger: Box<str> },
    Fork { place: u64, way: bool, fork: Fork },
}

#[derive(Default)]
pub(crate) struct Paths {
    /// A bit for each place, since this is asked in the innermost loop of an interpreter.
    code: Vec<u64>,
    pub(super) forks: HashSet<(u64, bool)>,
    /// Each with its tick, until the search takes them.
    pub fresh: Vec<(u64, Waypoint)>,
}

impl Paths {
    #[inline(always)]
    pub(super) fn has_reached(&self, place: u32) -> bool {
        let (index, bit) = word_and_bit(place);
        self.code.get(index).is_some_and(|word| word & bit != 0)
    }

    #[cold]
    pub(super) fn reach(&mut self, tick: u64, place: u32, trigger: &str) {
        let (index, bit) = word_and_bit(place);
        self.code.resize(self.code.len().max(index + 1), 0);
        self.code[index] |= bit;
        self.fresh.push((tick, Waypoint::Code { place, trigger: trigger.into() }));
    }

    pub fn forget(&mut self) {
        self.code.clear();
        self.forks.clear();
        self.fresh.clear();
    }
}

#[inline(always)]
fn word_and_bit(place: u32) -> (usize, u64) {
    ((place % PLACES) as usize / 64, 1 << (place % 64))
}
