//! The "extra data" array that slices, NPCs, zones and menu items carry for scripts.

use std::sync::Arc;

use super::bytes::count;
use super::reload::Node;

const LENGTH_MAX: usize = 1_000_000;
/// For all the arrays in a game's files, and again for all the arrays and texts of a game in play.
pub const BYTES_MAX: usize = 128 << 20;

/// Three zeros until it is written. A negative index counts from the end.
#[derive(Clone, Default, Hash)]
pub struct Extra(Option<Arc<Vec<i32>>>);

impl Extra {
    pub fn from_values(values: &[i32]) -> Self {
        Self(Some(Arc::new(values.to_vec())))
    }

    /// Reads the stored form: a length, then values and repeats of the last value.
    pub fn read(node: &Node) -> Self {
        let length = count(node.integer()).min(LENGTH_MAX);
        let mut values = Vec::new();
        for run in &node.children {
            let (value, repeats) = match run.name {
                b"repeat" => (values.last().copied().unwrap_or(0), count(run.integer())),
                _ => (run.integer(), 1),
            };
            values.resize((values.len() + repeats).min(length), value);
        }
        values.resize(length, 0);
        Self(Some(Arc::new(values)))
    }

    /// The memory that the arrays in a document would take. A few bytes can ask for a long one.
    pub fn bytes_in(node: &Node) -> usize {
        match node.name {
            b"extra" | b"extravec" => count(node.integer()).min(LENGTH_MAX) * size_of::<i32>(),
            _ => node.children.iter().map(Self::bytes_in).fold(0, usize::saturating_add),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.values())
    }

    pub fn values(&self) -> &[i32] {
        self.0.as_ref().map_or(&[0; 3], |values| values)
    }

    fn values_mut(&mut self) -> &mut Vec<i32> {
        Arc::make_mut(self.0.get_or_insert_with(|| Arc::new(vec![0; 3])))
    }

    pub fn len(&self) -> i32 {
        self.values().len() as i32
    }

    fn counted_from_start(&self, index: i32) -> i32 {
        if index < 0 { index + self.len() } else { index }
    }

    fn position(&self, index: i32) -> Option<usize> {
        let index = self.counted_from_start(index);
        (0..self.len()).contains(&index).then_some(index as usize)
    }

    pub fn get(&self, index: i32) -> Option<i32> {
        Some(self.values()[self.position(index)?])
    }

    pub fn set(&mut self, index: i32, value: i32) -> Option<()> {
        let index = self.position(index)?;
        self.values_mut()[index] = value;
        Some(())
    }

    pub fn resize(&mut self, length: i32) -> Option<()> {
        let length = usize::try_from(length).ok().filter(|&length| length <= LENGTH_MAX)?;
        self.values_mut().resize(length, 0);
        Some(())
    }

    /// Returns the new length.
    pub fn append(&mut self, value: i32) -> Option<i32> {
        self.resize(self.len() + 1)?;
        self.set(-1, value)?;
        Some(self.len())
    }

    pub fn insert(&mut self, index: i32, value: i32) -> Option<()> {
        let index = self.position(index).filter(|_| self.values().len() < LENGTH_MAX)?;
        self.values_mut().insert(index, value);
        Some(())
    }

    pub fn remove(&mut self, index: i32) -> Option<i32> {
        let index = self.position(index)?;
        Some(self.values_mut().remove(index))
    }

    /// Returns the first value removed.
    pub fn remove_range(&mut self, first: i32, end: i32) -> Option<i32> {
        let (first, end) = (self.counted_from_start(first), self.counted_from_start(end));
        if first == end {
            return Some(0);
        }
        if first < 0 || first > end || end > self.len() {
            return None;
        }
        self.values_mut().drain(first as usize..end as usize).next()
    }

    pub fn find(&self, value: i32, from: i32) -> i32 {
        let from = self.counted_from_start(from).max(0);
        (from..self.len()).find(|&index| self.values()[index as usize] == value).unwrap_or(-1)
    }
}
