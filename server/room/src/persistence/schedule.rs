//! Decides when a room is saved, and whether an edit can be logged instead.

use super::RecordKind;
use crate::TICK_RATE;
use crate::reply::Confirmation;

/// Clock ticks between saves of a moving room. With the time that a write takes, a crash loses under 2 s of motion.
const INTERVAL: u64 = TICK_RATE * 5 / 4;

/// The same when nothing outlasts the process, and a save serves only to recover from a panic.
const INTERVAL_IN_MEMORY: u64 = TICK_RATE * 30;

/// The most logged edits that may wait for the store. Any more wait for the next save.
const MOST_EDITS_IN_FLIGHT: usize = 1024;

#[derive(Default)]
pub struct SaveSchedule {
    interval: u64,
    due: u64,
    has_changed: bool,
    has_new_scene: bool,
    /// Replied to once the next save is stored.
    waiting: Vec<Confirmation>,
    saves_in_flight: usize,
    edits_in_flight: usize,
    /// The store may lack something, so the log cannot be trusted until a save has succeeded.
    has_failed: bool,
    /// The world has changed in a way that later edits may depend on, and that the log does not hold.
    has_unlogged_edit: bool,
    /// A save in flight holds such a change, and may yet fail.
    is_log_base_unsure: bool,
}

impl SaveSchedule {
    pub fn new(is_durable: bool) -> Self {
        let interval = if is_durable { INTERVAL } else { INTERVAL_IN_MEMORY };
        Self { interval, ..Self::default() }
    }

    /// Whether the latest write failed.
    pub fn is_failing(&self) -> bool {
        self.has_failed
    }

    pub fn is_saving(&self) -> bool {
        self.saves_in_flight > 0
    }

    pub fn note_change(&mut self) {
        self.has_changed = true;
    }

    pub fn note_unlogged_edit(&mut self) {
        self.has_unlogged_edit = true;
    }

    pub fn note_new_scene(&mut self) {
        self.has_new_scene = true;
    }

    pub fn confirm_by_save(&mut self, confirmation: Confirmation) {
        self.waiting.push(confirmation);
    }

    pub fn take_waiting(&mut self) -> Vec<Confirmation> {
        std::mem::take(&mut self.waiting)
    }

    /// Returns whether an edit may be logged now, and if so counts it as in flight.
    pub fn start_edit(&mut self) -> bool {
        // The log is replayed on the stored save, so it cannot follow an edit that is still waiting for its own.
        let is_log_complete = !self.has_failed && !self.has_unlogged_edit && self.waiting.is_empty();
        let may_log = is_log_complete && !self.is_log_base_unsure && self.edits_in_flight < MOST_EDITS_IN_FLIGHT;
        self.edits_in_flight += usize::from(may_log);
        may_log
    }

    /// Returns whether to save now: it is time or an edit is waiting, and the last save has been written.
    pub fn poll_due(&mut self, clock: u64) -> bool {
        let is_stale = (self.has_changed || self.has_failed) && clock >= self.due;
        let is_due = self.saves_in_flight == 0 && (is_stale || !self.waiting.is_empty());
        if is_due {
            self.due = clock + self.interval;
        }
        is_due
    }

    /// Counts a save as in flight, and returns whether it must include the scene.
    pub fn start_save(&mut self) -> bool {
        let may_lack_scene = std::mem::take(&mut self.has_new_scene) || self.has_failed || self.saves_in_flight > 0;
        self.saves_in_flight += 1;
        self.is_log_base_unsure |= self.has_unlogged_edit || !self.waiting.is_empty();
        (self.has_changed, self.has_unlogged_edit) = (false, false);
        may_lack_scene
    }

    pub fn finish(&mut self, kind: RecordKind, succeeded: bool) {
        match kind {
            RecordKind::Save => {
                self.saves_in_flight -= 1;
                self.has_failed = !succeeded;
                self.is_log_base_unsure &= self.is_saving();
            }
            RecordKind::Edit => {
                self.edits_in_flight -= 1;
                self.has_failed |= !succeeded;
            }
        }
    }
}
