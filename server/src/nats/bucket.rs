//! A key-value bucket of MessagePack values, each changed only by compare-and-swap.

use std::error::Error;
use std::time::Duration;

use async_nats::jetstream::kv::{Store, UpdateError, UpdateErrorKind};
use async_nats::jetstream::stream::Config;
use async_nats::jetstream::{self, ErrorCode};
use ballroom_protocol::msgpack::encode;
use bytes::Bytes;
use serde::Serialize;

use super::NatsError;
use crate::random;

/// The revision of a key that does not exist.
pub const ABSENT: u64 = 0;

#[derive(Clone)]
pub struct Bucket(Store);

impl Bucket {
    /// The stream beneath a bucket. The client's own way to make one fails on nats-server 2.9, and would let a
    /// replica that is behind answer reads.
    pub fn config(name: &str, max_age: Duration) -> Config {
        Config {
            name: format!("KV_{name}"),
            subjects: vec![format!("$KV.{name}.>")],
            max_messages_per_subject: 1,
            max_age,
            allow_direct: false,
            ..Config::default()
        }
    }

    pub fn new(store: Store) -> Self {
        Self(store)
    }

    /// A key's value and revision.
    pub async fn read(&self, key: &str) -> Result<(Option<Bytes>, u64), NatsError> {
        let entry = self.0.entry(key).await.map_err(NatsError::new)?;
        Ok(entry.map_or((None, ABSENT), |entry| (Some(entry.value), entry.revision)))
    }

    /// Writes a value unless the key has changed since `revision`, and returns the new revision if it did write.
    pub async fn swap(&self, key: &str, value: &impl Serialize, revision: u64) -> Result<Option<u64>, NatsError> {
        match self.0.update(key, encode(value).into(), revision).await {
            Ok(revision) => Ok(Some(revision)),
            Err(error) if is_conflict(&error) => Ok(None),
            Err(error) => Err(NatsError::new(error)),
        }
    }

    /// Removes a key unless it has changed since `revision`. The bucket's own `delete` would leave a marker for ever.
    pub async fn remove(&self, key: &str, revision: u64) -> Result<(), NatsError> {
        let subject = format!("{}{key}", self.0.prefix);
        self.0.stream.purge().filter(subject).sequence(revision + 1).await.map(drop).map_err(NatsError::new)
    }
}

/// A replicated bucket has a code of its own for a conflict with a write that is still under way.
fn is_conflict(error: &UpdateError) -> bool {
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    let mut codes = causes.filter_map(|cause| cause.downcast_ref()).map(jetstream::Error::error_code);
    error.kind() == UpdateErrorKind::WrongLastRevision
        || codes.any(|code| code == ErrorCode::STREAM_WRONG_LAST_SEQUENCE_CONSTANT)
}

/// Waits after a conflict: for a random time, so that writers take turns, and for longer after each try.
pub async fn back_off(tries: u64) {
    tokio::time::sleep(Duration::from_millis(random::number() % (2 * tries + 2))).await;
}
