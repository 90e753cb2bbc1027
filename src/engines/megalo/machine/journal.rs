//! What the triggers wrote on a tick, and which of those writes are news.
//!
//! Scripts restate most things on every tick, and use globals as scratch paper. So each turn's
//! writes to a cell are first netted to one change, and then:
//!
//! - a setting is news if the tick as a whole changed it, and only its last change is shown;
//! - a `local` global is news only if the tick as a whole changed it;
//! - any other change is news unless the same turn wrote the same value on the tick before;
//! - a cell that has any news, or that the tick changed, always has its last change shown, so the
//!   trace never leaves a stale value.

use foldhash::{HashMap, HashSet};

use super::World;
use crate::engines::megalo::program::layout::{Handle, NONE};

/// One run of a top-level trigger's body.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Turn {
    pub trigger: u32,
    pub instance: Handle,
}

impl Turn {
    pub const ENGINE: Self = Self { trigger: u32::MAX, instance: NONE };

    pub fn of(trigger: usize, instance: Handle) -> Self {
        Self { trigger: trigger as u32, instance }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Variable,
    /// A timer's value or rate, which the engine also changes between ticks.
    Timer,
    /// A timer's value copied from another, which is news once a second and not on every tick.
    TimerCopy,
    /// The digest of an action's operands.
    Setting,
    /// A cell that is never traced.
    Hidden,
    /// No cell: an action that is news whenever it runs.
    OneOff,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Write {
    pub turn: Turn,
    pub cell: u32,
    pub old: i32,
    pub new: i32,
    pub sort: Sort,
    /// For a setting or a one-off: the action, and where its operands' values start.
    pub action: u16,
    pub operands: u32,
}

impl Write {
    fn is_change(&self) -> bool {
        match self.sort {
            Sort::TimerCopy => World::seconds(self.old) != World::seconds(self.new),
            Sort::Hidden => false,
            _ => self.old != self.new,
        }
    }
}

#[derive(Clone, Default)]
pub struct Journal {
    pub writes: Vec<Write>,
    pub operands: Vec<i32>,
    /// The writes of the last tick that ran, and any edits since.
    pub previous: Vec<Write>,
    /// Nothing but timers has changed since that tick.
    pub is_comparable: bool,
}

/// What a tick did to one cell.
struct Course {
    before: i32,
    /// The latest write to it, by position.
    last: usize,
    /// Its latest change that still stands.
    last_change: Option<usize>,
    /// The change before that, in case the same turn takes the latest back.
    earlier_change: Option<usize>,
    /// Whether changes other than its last may be news.
    is_open: bool,
    has_news: bool,
}

impl Journal {
    pub fn note_edit(&mut self, cell: usize, new: i32) {
        let (turn, sort) = (Turn::ENGINE, Sort::Hidden);
        self.previous.push(Write {
            turn,
            cell: cell as u32,
            old: new,
            new,
            sort,
            action: 0,
            operands: 0,
        });
    }

    /// Whether this tick did exactly what the last did, and so has no news.
    pub fn repeats(&self) -> bool {
        self.is_comparable
            && self.writes == self.previous
            && self.writes.iter().all(|write| write.sort != Sort::OneOff)
    }

    pub fn close(&mut self) {
        std::mem::swap(&mut self.writes, &mut self.previous);
        self.writes.clear();
        self.operands.clear();
        self.is_comparable = true;
    }

    /// The writes to show, in order. Each is the last of its turn to its cell.
    pub fn news(&self, is_scratch: impl Fn(usize) -> bool) -> Vec<Write> {
        let (netted, mut courses) = self.net();
        let mut repeated = HashSet::default();
        for write in &self.previous {
            if let Some(course) = courses.get_mut(&write.cell)
                && matches!(netted[course.last].sort, Sort::Timer | Sort::TimerCopy)
            {
                // What the engine did to a timer since is not the script's doing.
                course.before = write.new;
            }
        }
        for (cell, course) in &mut courses {
            let last = netted[course.last];
            course.has_news = course.before != last.new;
            course.is_open =
                last.sort != Sort::Setting && (course.has_news || !is_scratch(*cell as usize));
        }
        let is_open = |courses: &HashMap<u32, Course>, cell| {
            courses.get(&cell).is_some_and(|course| course.is_open)
        };
        for write in self.previous.iter().filter(|write| is_open(&courses, write.cell)) {
            repeated.insert((write.turn, write.cell, write.new));
        }

        let mut news = Vec::new();
        for (position, write) in netted.iter().enumerate().filter(|(_, write)| write.is_change()) {
            let is_news = courses.get_mut(&write.cell).is_none_or(|course| {
                let is_novel =
                    course.is_open && !repeated.contains(&(write.turn, write.cell, write.new));
                course.has_news |= is_novel;
                is_novel || course.has_news && course.last_change == Some(position)
            });
            news.extend(is_news.then_some(*write));
        }
        news
    }

    /// Nets each turn's writes to a cell into its last, and follows each cell that was changed.
    fn net(&self) -> (Vec<Write>, HashMap<u32, Course>) {
        let mut netted = self.writes.clone();
        let mut courses = HashMap::<u32, Course>::default();
        for position in 0..netted.len() {
            let write = netted[position];
            if matches!(write.sort, Sort::OneOff | Sort::Hidden) {
                continue;
            }
            let Some(course) = courses.get_mut(&write.cell) else {
                if write.old != write.new {
                    let last_change = write.is_change().then_some(position);
                    let (before, last, earlier_change) = (write.old, position, None);
                    courses.insert(
                        write.cell,
                        Course {
                            before,
                            last,
                            last_change,
                            earlier_change,
                            is_open: false,
                            has_news: false,
                        },
                    );
                }
                continue;
            };
            if netted[course.last].turn == write.turn {
                netted[position].old = netted[course.last].old;
                netted[course.last].sort = Sort::Hidden;
            } else {
                course.earlier_change = course.last_change;
            }
            course.last = position;
            course.last_change =
                netted[position].is_change().then_some(position).or(course.earlier_change);
        }
        (netted, courses)
    }
}
