//! The limits on stored rooms. Each backend keeps its own counts, and both judge them here.
//!
//! The quota of an address refuses only a new room. A save is never refused for it, since the room has already accepted
//! what the save holds. Rooms ask for the address's usage instead, and refuse to grow when it is used up.

use super::StoreError;
use crate::config::{Limits, MEGABYTE};

/// Charges rise in steps of this many bytes, so that most saves change nothing and the quota bounds the number of rooms.
const CHARGE_STEP: usize = 16 * 1024;

/// In bytes.
#[derive(Clone, Copy)]
pub struct StorageQuota {
    pub total: usize,
    pub per_address: usize,
}

/// What a room of this size counts as.
pub fn charge_for(bytes: usize) -> usize {
    bytes.next_multiple_of(CHARGE_STEP)
}

impl StorageQuota {
    pub fn new(limits: &Limits) -> Self {
        Self { total: limits.max_store_mb * MEGABYTE, per_address: limits.max_store_mb_per_address * MEGABYTE }
    }

    /// Checks a new room, with which the rooms of its creator's address come to `used`.
    pub fn check_new_room(&self, used: usize) -> Result<(), StoreError> {
        if used > self.per_address { Err(StoreError::OverQuota) } else { Ok(()) }
    }
}
