//! Which earlier versions a room keeps, and which of them `undo` goes back to. The list is part of the room's save.

use ballroom_protocol::hosting::{Version, VersionReason};
use serde::{Deserialize, Serialize};

const MOST_VERSIONS: usize = 20;

/// These stay however full the storage is, so that a room can always start over, and doing so twice loses nothing.
const FEWEST_VERSIONS: usize = 2;

/// The most that a room's versions may take together before they are compressed, as estimated from their weight.
const MOST_BYTES: usize = 32 << 20;

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    version: Version,
    bytes: usize,
    is_pristine: bool,
    is_in_memory_only: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct VersionList {
    /// Oldest first.
    entries: Vec<Entry>,
    last_number: u32,
    /// Whether no player has changed the world since it was set up or cleared.
    pub is_pristine: bool,
    /// The versions that `undo` goes back through, the next one last.
    undo_stack: Vec<u32>,
    /// The edits that anyone has made since the last version and has not undone.
    later_edits: u32,
}

impl VersionList {
    pub fn newest_first(&self) -> impl Iterator<Item = Version> {
        self.entries.iter().rev().map(|entry| entry.version)
    }

    pub fn contains(&self, number: u32) -> bool {
        self.newest_first().any(|kept| kept.version == number)
    }

    /// Adds a version of about `bytes`, and returns its number. Older ones make way for it if the room has too many, or
    /// has less than that to `spare`.
    pub fn add(&mut self, reason: VersionReason, time: u64, bodies: usize, bytes: usize, spare: usize) -> u32 {
        let total = |entries: &[Entry]| entries.iter().map(|entry| entry.bytes).sum::<usize>();
        let most_bytes = MOST_BYTES.min(total(&self.entries).saturating_add(spare));
        while self.entries.len() >= FEWEST_VERSIONS
            && (self.entries.len() >= MOST_VERSIONS || total(&self.entries) + bytes > most_bytes)
        {
            // Resetting again and again must not push out the version that holds someone's work.
            let oldest_pristine = self.entries.iter().position(|entry| entry.is_pristine);
            self.entries.remove(oldest_pristine.unwrap_or(0));
        }
        self.last_number += 1;
        let version = Version { version: self.last_number, time, reason, bodies: bodies as u32 };
        self.entries.push(Entry { version, bytes, is_pristine: self.is_pristine, is_in_memory_only: false });
        self.prune_undo_stack();
        self.last_number
    }

    /// Says that the newest version will not be stored.
    pub fn mark_in_memory_only(&mut self) {
        self.entries.last_mut().into_iter().for_each(|newest| newest.is_in_memory_only = true);
    }

    /// For a list that has been read from the store.
    pub fn forget_unstored(&mut self) {
        self.entries.retain(|entry| !entry.is_in_memory_only);
        self.prune_undo_stack();
    }

    fn prune_undo_stack(&mut self) {
        self.undo_stack.retain(|number| self.entries.iter().any(|entry| entry.version.version == *number));
    }

    /// The version that a host's `undo` restores, once the world has nothing of theirs to take back.
    ///
    /// Other people's edits would go with it, and so would those that the world forgot in a restart. One is allowed,
    /// since a dropped picture is a `keep` and one edit. More would be a surprise, and are left to `restore`.
    pub fn next_to_undo(&self) -> Option<u32> {
        self.undo_stack.last().copied().filter(|_| self.later_edits <= 1)
    }

    /// Makes the newest version the next to undo.
    pub fn push_undo(&mut self) {
        self.undo_stack.push(self.last_number);
        self.later_edits = 0;
    }

    /// Takes note that `undo` has restored this version.
    pub fn pop_undo(&mut self, number: u32) {
        self.undo_stack.retain(|&other| other < number);
        self.later_edits = 0;
    }

    pub fn note_edit(&mut self, is_undo: bool) {
        self.later_edits = self.later_edits.saturating_add_signed(if is_undo { -1 } else { 1 });
    }
}
