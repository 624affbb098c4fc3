//! How much is stored across the whole cluster: in all, and by the rooms of each address.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Chunks;
use crate::cluster::bucket::Bucket;
use crate::config::{Limits, MEGABYTE};
use crate::keys;
use crate::room::RoomId;
use crate::store::{SMALLEST_CHARGE, StoreError, decode};

/// Several nodes may change one account at once, and all but one must then try again.
const TRIES: usize = 32;

/// How long a node goes by its own count of the total. The store can pass its limit by what others add in this time.
const RECOUNT: Duration = Duration::from_secs(1);

pub struct Quota {
    bucket: Bucket,
    most_bytes: usize,
    most_in_all: usize,
    /// The bytes stored in all, and when NATS was last asked.
    total: Mutex<Option<(usize, Instant)>>,
}

/// What a room of this size counts as. It rises in steps, so that most saves change nothing.
pub fn charge_for(bytes: usize) -> usize {
    bytes.next_multiple_of(SMALLEST_CHARGE)
}

impl Quota {
    pub fn new(bucket: Bucket, limits: &Limits) -> Self {
        let [most_bytes, most_in_all] =
            [limits.max_store_mb_per_address, limits.max_store_mb].map(|most| most * MEGABYTE);
        Self { bucket, most_bytes, most_in_all, total: Mutex::default() }
    }

    /// Checks that the store may grow by this much. A full one still takes a save that is no bigger than the last.
    pub async fn make_space(&self, growth: usize, chunks: &Chunks) -> Result<(), StoreError> {
        let take = || {
            let mut total = self.total.lock();
            let fits = |(bytes, counted): &&mut (usize, Instant)| {
                counted.elapsed() < RECOUNT && bytes + growth <= self.most_in_all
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

    /// Sets what a room costs its creator, if it has one. A charge of nothing strikes it off.
    pub async fn charge(&self, creator: Option<&str>, room: &RoomId, charge: usize) -> Result<(), StoreError> {
        let Some(creator) = creator else { return Ok(()) };
        let key = format!("account.{}", keys::digest(creator));
        for _ in 0..TRIES {
            let (account, revision) = self.bucket.read(&key).await?;
            let mut account: BTreeMap<String, usize> = account.as_deref().map(decode).transpose()?.unwrap_or_default();
            let has_grown = charge > account.insert(room.to_string(), charge).unwrap_or(0);
            if has_grown && account.values().sum::<usize>() > self.most_bytes {
                return Err(StoreError::OverQuota);
            }
            account.retain(|_, charge| *charge > 0);
            if let Some(revision) = self.bucket.swap(&key, &account, revision).await? {
                return if account.is_empty() { self.bucket.remove(&key, revision).await } else { Ok(()) };
            }
        }
        Err(StoreError::Failed("too many rooms from one address are changing at once".into()))
    }
}
