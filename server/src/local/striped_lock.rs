//! Keeps a room from being in memory twice: whoever moves one between memory and the store holds its lock.

use std::hash::{BuildHasher, RandomState};

use ballroom_protocol::RoomId;
use tokio::sync::{Mutex, MutexGuard, RwLock, RwLockReadGuard, RwLockWriteGuard};

/// Rooms share this many locks, which is also the most that are loaded at once.
const LOCKS: usize = 64;

pub struct StripedLock {
    /// Whether the server has stopped. Every move holds it for reading.
    has_stopped: RwLock<bool>,
    locks: [Mutex<()>; LOCKS],
    hasher: RandomState,
}

pub type RoomGuard<'a> = (MutexGuard<'a, ()>, RwLockReadGuard<'a, bool>);

impl StripedLock {
    pub fn new() -> Self {
        Self { has_stopped: RwLock::new(false), locks: [(); LOCKS].map(Mutex::new), hasher: RandomState::new() }
    }

    /// `None` once the server has stopped.
    pub async fn lock(&self, room: &RoomId) -> Option<RoomGuard<'_>> {
        let lock = self.locks[self.hasher.hash_one(room) as usize % LOCKS].lock().await;
        let has_stopped = self.has_stopped.read().await;
        (!*has_stopped).then_some((lock, has_stopped))
    }

    /// Waits for every move to end, and holds off others. Setting the value to `true` holds them off for good.
    pub async fn lock_all(&self) -> RwLockWriteGuard<'_, bool> {
        self.has_stopped.write().await
    }
}
