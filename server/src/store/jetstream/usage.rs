//! How much is stored across the whole cluster: in all, and by the rooms of each address.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use ballroom_protocol::RoomId;
use ballroom_protocol::msgpack::decode;
use parking_lot::Mutex;

use super::chunks::Chunks;
use crate::nats::bucket::Bucket;
use crate::store::{StorageQuota, StoreError};

/// Several nodes may change one account at once, and all but one must then try again.
const TRIES: usize = 32;

/// How long a node goes by its own count of the total. The store can pass its limit by what others add in this time.
const RECOUNT: Duration = Duration::from_secs(1);

pub struct Usage {
    bucket: Bucket,
    quota: StorageQuota,
    /// The bytes stored in all, and when NATS was last asked.
    total: Mutex<Option<(usize, Instant)>>,
}

impl Usage {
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

    /// Sets what a room costs its creator, if it has one. A charge of zero removes its entry.
    pub async fn charge(&self, creator: Option<&str>, room: &RoomId, charge: usize) -> Result<(), StoreError> {
        let Some(creator) = creator else { return Ok(()) };
        let key = format!("account.{}", ballroom_room::digest(creator));
        for _ in 0..TRIES {
            let (account, revision) = self.bucket.read(&key).await?;
            let mut account: BTreeMap<String, usize> = account.as_deref().map(decode).transpose()?.unwrap_or_default();
            let before = account.insert(room.to_string(), charge).unwrap_or(0);
            self.quota.check_address(before, charge, account.values().sum())?;
            account.retain(|_, charge| *charge > 0);
            if let Some(revision) = self.bucket.swap(&key, &account, revision).await? {
                return if account.is_empty() { Ok(self.bucket.remove(&key, revision).await?) } else { Ok(()) };
            }
        }
        Err(StoreError::Failed("too many rooms from one address are changing at once".into()))
    }
}
