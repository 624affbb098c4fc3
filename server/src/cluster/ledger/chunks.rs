//! Bytes of any length in a stream, as messages that are never changed.

use std::error::Error;

use async_nats::jetstream::context::PublishError;
use async_nats::jetstream::stream::{Config, RawMessageErrorKind, Stream};
use async_nats::jetstream::{self, ErrorCode};
use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::cluster::bucket::unreachable;
use crate::cluster::nats::part_bytes;
use crate::room::RoomId;
use crate::store::StoreError;

const STREAM: &str = "ballroom-chunks";

/// Chunks of one blob that are on their way at once.
const IN_FLIGHT: usize = 4;

/// A room's chunks are on two shelves, since a scene outlasts the saves that follow it.
#[derive(Clone, Copy)]
pub enum Shelf {
    Scene,
    /// The save, and the edits after it.
    Save,
}

/// Where some bytes are.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Blob {
    sequences: Vec<u64>,
    checksum: u32,
    pub length: usize,
}

impl Blob {
    pub fn start(&self) -> u64 {
        self.sequences.iter().copied().min().unwrap_or(0)
    }
}

pub struct Chunks {
    jetstream: jetstream::Context,
    stream: Stream<()>,
}

impl Chunks {
    /// It has no limit of its own, since NATS keeps to one by dropping the oldest messages, which are somebody's room.
    pub fn config() -> Config {
        Config { name: STREAM.into(), subjects: vec!["ballroom.chunks.>".into()], ..Config::default() }
    }

    pub async fn open(jetstream: jetstream::Context) -> anyhow::Result<Self> {
        Ok(Self { stream: jetstream.get_stream_no_info(STREAM).await?, jetstream })
    }

    pub async fn total_bytes(&self) -> Result<usize, StoreError> {
        Ok(self.stream.get_info().await.map_err(unreachable)?.state.bytes as usize)
    }

    pub async fn write(&self, room: &RoomId, shelf: Shelf, bytes: &[u8]) -> Result<Blob, StoreError> {
        let write = async |chunk: &[u8]| {
            Ok(self.jetstream.publish(subject(room, shelf), Bytes::copy_from_slice(chunk)).await?.await?.sequence)
        };
        let mut blob = Blob { sequences: Vec::new(), checksum: crc32fast::hash(bytes), length: bytes.len() };
        let mut failure = None;
        let mut writes =
            stream::iter(bytes.chunks(part_bytes(&self.jetstream.client()))).map(write).buffered(IN_FLIGHT);
        while let Some(written) = writes.next().await {
            match written.map_err(declined) {
                Ok(sequence) => blob.sequences.push(sequence),
                Err(error @ StoreError::Unreachable(_)) => return Err(error),
                // Those still on their way may fit, and must be found to be taken back.
                Err(error) => failure = Some(error),
            }
        }
        self.keep_if(failure.map_or(Ok(()), Err), [&blob]).await.map(|()| blob)
    }

    /// Unlike a purge, this lets NATS compact its files. A failure leaves litter, for a sweep.
    pub async fn remove(&self, blobs: impl IntoIterator<Item = &Blob>) {
        let remove = async |sequence| {
            // The client's own call has NATS overwrite the message with noise first.
            let request = json!({ "seq": sequence, "no_erase": true });
            let _ = self.jetstream.request::<_, _, IgnoredAny>(format!("STREAM.MSG.DELETE.{STREAM}"), &request).await;
        };
        stream::iter(blobs.into_iter().flat_map(|blob| &blob.sequences)).for_each_concurrent(IN_FLIGHT, remove).await;
    }

    /// Takes blobs back if the change that they were written for is sure not to have been made.
    pub async fn keep_if<T>(
        &self,
        outcome: Result<T, StoreError>,
        blobs: impl IntoIterator<Item = &Blob>,
    ) -> Result<T, StoreError> {
        if let Err(StoreError::Full | StoreError::Taken | StoreError::Elsewhere) = outcome {
            self.remove(blobs).await;
        }
        outcome
    }

    pub async fn read(&self, blob: &Blob) -> Result<Vec<u8>, StoreError> {
        let reads = stream::iter(&blob.sequences).map(|sequence| self.stream.get_raw_message(*sequence));
        let chunks = reads.buffered(IN_FLIGHT).map_ok(|message| Vec::from(message.payload));
        let bytes = chunks.try_concat().await.map_err(|error| match error.kind() {
            RawMessageErrorKind::NoMessageFound => StoreError::Damaged("a part of it is missing".into()),
            _ => unreachable(error),
        })?;
        let is_intact = crc32fast::hash(&bytes) == blob.checksum;
        is_intact.then_some(bytes).ok_or_else(|| StoreError::Damaged("a part of it fails its checksum".into()))
    }

    /// Drops what is on a shelf before a sequence, which takes what crashes and time-outs have left there.
    pub async fn sweep(&self, room: &RoomId, shelf: Shelf, before: u64) {
        // NATS takes a sequence below 2 to mean everything.
        if before > 1 {
            let _ = self.stream.purge().filter(subject(room, shelf)).sequence(before).await;
        }
    }
}

fn subject(room: &RoomId, shelf: Shelf) -> String {
    format!("ballroom.chunks.{room}.{}", if let Shelf::Scene = shelf { "scene" } else { "save" })
}

fn declined(error: PublishError) -> StoreError {
    match error.source().and_then(|source| source.downcast_ref()).map(jetstream::Error::error_code) {
        Some(
            ErrorCode::STREAM_STORE_FAILED | ErrorCode::ACCOUNT_RESOURCES_EXCEEDED | ErrorCode::INSUFFICIENT_RESOURCES,
        ) => StoreError::Full,
        _ => unreachable(error),
    }
}
