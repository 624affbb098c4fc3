//! The limits on stored rooms. Each backend keeps its own counts, and both judge them here.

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

    /// Checks a change in a room's charge, after which the rooms of its creator's address come to `used`.
    pub fn check_address(&self, before: usize, after: usize, used: usize) -> Result<(), StoreError> {
        if after > before && used > self.per_address { Err(StoreError::OverQuota) } else { Ok(()) }
    }
}
