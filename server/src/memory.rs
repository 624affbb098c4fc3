//! The server's limits on memory, over all rooms and all addresses. `docs/deploy.md` adds them up.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::config::{Limits, MEGABYTE};

/// The fewest bodies that a room counts as, so that a quota of bodies also bounds the number of rooms.
pub const SMALLEST_ROOM: usize = 500;

pub struct Memory {
    /// The weight of every loaded world but that of `main`, which must always fit.
    pub worlds: Arc<Semaphore>,
    /// The weight of what those rooms keep for rewinding.
    pub history: Arc<Semaphore>,
    /// The kilobytes of uploads that are being received and of exports that are being sent.
    pub transfers: Arc<Semaphore>,
}

impl Memory {
    pub fn new(limits: &Limits) -> Self {
        let pool = |size| Arc::new(Semaphore::new(size));
        let weight = limits.max_rooms * SMALLEST_ROOM + limits.max_operator_bodies;
        Self {
            worlds: pool(weight),
            history: pool(weight),
            transfers: pool((256 + 16 * limits.max_scene_mb) * MEGABYTE / 1024),
        }
    }
}

/// A part of a pool, which is given back when this is dropped.
pub struct Reservation(OwnedSemaphorePermit);

impl Reservation {
    pub fn empty(pool: &Arc<Semaphore>) -> Self {
        Self(pool.clone().try_acquire_many_owned(0).expect("a pool is never closed"))
    }

    pub fn size(&self) -> usize {
        self.0.num_permits()
    }

    /// The most that it could be now.
    pub fn ceiling(&self) -> usize {
        self.size() + self.0.semaphore().available_permits()
    }

    /// Returns false, and changes nothing, if the pool has too little left.
    #[must_use]
    pub fn resize(&mut self, size: usize) -> bool {
        match size.checked_sub(self.size()).map(u32::try_from) {
            None => self.0.split(self.size() - size).is_some(),
            Some(Ok(0)) => true,
            Some(Ok(more)) => {
                self.0.semaphore().clone().try_acquire_many_owned(more).map(|more| self.0.merge(more)).is_ok()
            }
            Some(Err(_)) => false,
        }
    }
}
