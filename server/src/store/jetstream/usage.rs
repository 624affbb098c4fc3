//! How much is stored across the whole cluster: in all, and by the rooms of each address.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use ballroom_protocol::RoomId;
use ballroom_protocol::msgpack::decode;
use parking_lot::Mutex;

use super::chunks::Chunks;
use crate::nats::bucket::{Bucket, back_off};
use crate::store::{StorageQuota, StoreError};

/// Several nodes may change one account at once, and all but one must then try again.
const TRIES: u64 = 48;

/// How long a node goes by its own count of the total. The store can pass its limit by what others add in this time.
const RECOUNT: Duration = Duration::from_secs(1);

pub struct StoreUsage {
    bucket: Bucket,
    quota: StorageQuota,
    /// The bytes stored in all, and when NATS was last asked.
    total: Mutex<Option<(usize, Instant)>>,
}

impl StoreUsage {
    pub fn new(bucket: Bucket, quota: StorageQuota) -> Self {
        Self { bucket, quota, total: Mutex::default() }
    }

    /// Checks that the store may grow by this much. A full one still takes a save that is no bigger than the last.
    pub async fn reserve(&self, growth: usize, chunks: &Chunks) -> Result<(), StoreError> {
        let take = || {
            let mut total = self.total.lock();
            let fits = |(bytes, counted): &&mut (usize, Instant)| {
                counted.elapsed() < RECOUNT && bytes + growth <= self.quota.total
            };
            total.as_mut().filter(fits).map(|(bytes, _)| *bytes += growth)
        };
        if growth == 0 || take().is_some() {
            return Ok(());
        }
        let bytes = chunks.total_bytes().await?;
        *self.total.lock() = Some((bytes, Instant::now()));
        take().ok_or(StoreError::Full)
    }

    pub async fn of_address(&self, creator: &str) -> Result<usize, StoreError> {
        Ok(self.read(&key(creator)).await?.0.values().sum())
    }

    /// [`Self::charge`], unless the room does not fit in its creator's quota.
    pub async fn charge_new_room(&self, creator: Option<&str>, room: &RoomId, charge: usize) -> Result<(), StoreError> {
        self.update(creator, room, charge, true).await
    }

    /// Sets what a room costs its creator, if it has one. A charge of zero removes its entry.
    pub async fn charge(&self, creator: Option<&str>, room: &RoomId, charge: usize) -> Result<(), StoreError> {
        self.update(creator, room, charge, false).await
    }

    async fn update(
        &self,
        creator: Option<&str>,
        room: &RoomId,
        charge: usize,
        is_new: bool,
    ) -> Result<(), StoreError> {
        let Some(key) = creator.map(key) else { return Ok(()) };
        for tries in 0..TRIES {
            let (mut charges, revision) = self.read(&key).await?;
            charges.insert(room.to_string(), charge);
            if is_new {
                self.quota.check_new_room(charges.values().sum())?;
            }
            charges.retain(|_, charge| *charge > 0);
            match self.bucket.swap(&key, &charges, revision).await? {
                Some(revision) if charges.is_empty() => return Ok(self.bucket.remove(&key, revision).await?),
                Some(_) => return Ok(()),
                None => back_off(tries).await,
            }
        }
        Err(StoreError::Failed("too many rooms from one address are changing at once".into()))
    }

    /// The charge for each room of an address, and their revision.
    async fn read(&self, key: &str) -> Result<(BTreeMap<String, usize>, u64), StoreError> {
        let (charges, revision) = self.bucket.read(key).await?;
        Ok((charges.as_deref().map(decode).transpose()?.unwrap_or_default(), revision))
    }
}

fn key(creator: &str) -> String {
    format!("account.{}", ballroom_room::digest(creator))
}
