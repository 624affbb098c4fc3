//! A key-value bucket of MessagePack values, each changed only by compare-and-swap.

use async_nats::jetstream::kv::{Store, UpdateErrorKind};
use async_nats::jetstream::stream::LastRawMessageErrorKind;
use bytes::Bytes;
use serde::Serialize;

use crate::store::{StoreError, encode};

/// The revision of a key that does not exist.
pub const ABSENT: u64 = 0;

#[derive(Clone)]
pub struct Bucket(Store);

impl Bucket {
    pub fn new(store: Store) -> Self {
        Self(store)
    }

    /// A key's value and revision. It asks the leader, since the bucket's own `get` may ask a replica that is behind.
    pub async fn read(&self, key: &str) -> Result<(Option<Bytes>, u64), StoreError> {
        match self.0.stream.get_last_raw_message_by_subject(&self.subject(key)).await {
            Ok(message) => Ok((Some(message.payload), message.sequence)),
            Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => Ok((None, ABSENT)),
            Err(error) => Err(unreachable(error)),
        }
    }

    /// Writes a value unless the key has changed since `revision`, and answers with the new revision if it did write.
    pub async fn swap(&self, key: &str, value: &impl Serialize, revision: u64) -> Result<Option<u64>, StoreError> {
        match self.0.update(key, encode(value).into(), revision).await {
            Ok(revision) => Ok(Some(revision)),
            Err(error) if error.kind() == UpdateErrorKind::WrongLastRevision => Ok(None),
            Err(error) => Err(unreachable(error)),
        }
    }

    /// Removes a key unless it has changed since `revision`. The bucket's own `delete` would leave a marker for ever.
    pub async fn remove(&self, key: &str, revision: u64) -> Result<(), StoreError> {
        self.0.stream.purge().filter(self.subject(key)).sequence(revision + 1).await.map(drop).map_err(unreachable)
    }

    fn subject(&self, key: &str) -> String {
        format!("{}{key}", self.0.prefix)
    }
}

pub fn unreachable(error: impl std::error::Error) -> StoreError {
    StoreError::Unreachable(error.to_string())
}
