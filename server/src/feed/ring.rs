//! The latest stretch of a stream, which each reader goes through at its own pace.

use std::collections::VecDeque;

/// Always kept, whatever their size, so that a watcher who is served several at a time never misses one.
const FEWEST_ENTRIES: usize = 12;

/// Two seconds at the highest rate. Nobody wants to be shown more of the past than that.
const MOST_ENTRIES: usize = 120;

#[derive(Debug, Default)]
pub struct Ring<T> {
    entries: VecDeque<T>,
    bytes: usize,
    /// The position of the oldest entry. Positions count every entry ever pushed.
    start: u64,
}

impl<T: AsRef<[u8]> + Clone + Default> Ring<T> {
    /// Adds an entry, and forgets the oldest ones past `budget_bytes`. An empty one is no entry.
    pub fn push(&mut self, entry: T, budget_bytes: usize) {
        if entry.as_ref().is_empty() {
            return;
        }
        self.bytes += entry.as_ref().len();
        self.entries.push_back(entry);
        while self.entries.len() > MOST_ENTRIES || (self.entries.len() > FEWEST_ENTRIES && self.bytes > budget_bytes) {
            self.bytes -= self.entries.pop_front().map_or(0, |oldest| oldest.as_ref().len());
            self.start += 1;
        }
    }

    /// Forgets everything, and passes over a position, so that every reader finds that it has missed something.
    pub fn leave_gap(&mut self) {
        *self = Self { start: self.end() + 1, ..Self::default() };
    }

    pub fn start(&self) -> u64 {
        self.start
    }

    /// The position that the next entry will have.
    pub fn end(&self) -> u64 {
        self.start + self.entries.len() as u64
    }

    /// The entries from `position` on, unless some of them are already forgotten.
    pub fn since(&self, position: u64) -> Option<impl Iterator<Item = T>> {
        Some(self.entries.range(position.checked_sub(self.start)? as usize..).cloned())
    }
}
