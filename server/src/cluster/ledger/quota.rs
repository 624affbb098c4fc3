//! How much the rooms of each address have stored, across the whole cluster.

use std::collections::BTreeMap;

use crate::cluster::bucket::Bucket;
use crate::config::{Limits, MEGABYTE};
use crate::keys;
use crate::room::RoomId;
use crate::store::{SMALLEST_CHARGE, StoreError, decode};

/// Several nodes may change one account at once, and all but one must then try again.
const TRIES: usize = 32;

pub struct Quota {
    bucket: Bucket,
    most_bytes: usize,
}

/// What a room of this size counts as. It rises in steps, so that most saves change nothing.
pub fn charge_for(bytes: usize) -> usize {
    bytes.next_multiple_of(SMALLEST_CHARGE)
}

impl Quota {
    pub fn new(bucket: Bucket, limits: &Limits) -> Self {
        Self { bucket, most_bytes: limits.max_store_mb_per_address * MEGABYTE }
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
