//! Blobs in the stream of chunks. A chunk is one message, and is never changed.

use std::error::Error;

use async_nats::jetstream::context::PublishError;
use async_nats::jetstream::stream::{RawMessageErrorKind, Stream};
use async_nats::jetstream::{self, ErrorCode};
use ballroom_protocol::RoomId;
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::nats::chunking::{self, IN_FLIGHT};
use crate::nats::provisioning::CHUNKS;
use crate::store::StoreError;

/// A room's chunks are under three subjects, since scenes and versions outlast the saves that follow them.
#[derive(Clone, Copy)]
pub enum BlobKind {
    Scene,
    /// The save, and the edits after it.
    Save,
    Version,
}

/// Where some bytes are.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Blob {
    sequences: Vec<u64>,
    checksum: u32,
    pub length: usize,
}

impl Blob {
    pub fn start(&self) -> Option<u64> {
        self.sequences.iter().copied().min()
    }
}

pub struct Chunks {
    jetstream: jetstream::Context,
    stream: Stream<()>,
}

impl Chunks {
    pub async fn open(jetstream: jetstream::Context) -> anyhow::Result<Self> {
        Ok(Self { stream: jetstream.get_stream_no_info(CHUNKS).await?, jetstream })
    }

    pub async fn total_bytes(&self) -> Result<usize, StoreError> {
        Ok(self.stream.get_info().await.map_err(unreachable)?.state.bytes as usize)
    }

    pub async fn write(&self, room: &RoomId, kind: BlobKind, bytes: &[u8]) -> Result<Blob, StoreError> {
        let write = async |chunk: &[u8]| {
            Ok(self.jetstream.publish(subject(room, kind), Bytes::copy_from_slice(chunk)).await?.await?.sequence)
        };
        let mut blob = Blob { sequences: Vec::new(), checksum: chunking::checksum(bytes), length: bytes.len() };
        let mut failure = None;
        let mut writes = stream::iter(chunking::split(&self.jetstream.client(), bytes)).map(write).buffered(IN_FLIGHT);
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

    /// Removes blobs that this node has neither written nor read, so that their sequences may be another room's by now.
    pub async fn remove_if_intact(&self, room: &RoomId, blobs: impl IntoIterator<Item = &Blob>) {
        for blob in blobs {
            if self.read(room, blob).await.is_ok() {
                self.remove([blob]).await;
            }
        }
    }

    /// Removes chunks by sequence, which unlike a purge lets NATS compact its files. A failure leaves them for a purge.
    pub async fn remove(&self, blobs: impl IntoIterator<Item = &Blob>) {
        let remove = async |sequence| {
            // The client's own call has NATS overwrite the message with noise first.
            let request = json!({ "seq": sequence, "no_erase": true });
            let _ = self.jetstream.request::<_, _, IgnoredAny>(format!("STREAM.MSG.DELETE.{CHUNKS}"), &request).await;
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

    /// If NATS has lost its latest messages, it has given their sequences to others, which may be another room's.
    pub async fn read(&self, room: &RoomId, blob: &Blob) -> Result<Vec<u8>, StoreError> {
        let subjects = &[BlobKind::Scene, BlobKind::Save, BlobKind::Version].map(|kind| subject(room, kind));
        let missing = || StoreError::damaged("a part of it is missing");
        let fetch = async |sequence: u64| match self.stream.get_raw_message(sequence).await {
            Ok(message) if subjects.iter().any(|subject| **subject == *message.subject) => Ok(message.payload),
            Ok(_) => Err(missing()),
            Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => Err(missing()),
            Err(error) => Err(unreachable(error)),
        };
        let bytes = chunking::join(blob.sequences.iter().copied().map(fetch), blob.checksum).await?;
        bytes.ok_or_else(|| StoreError::damaged("a part of it fails its checksum"))
    }

    /// Drops the chunks of one kind before a sequence, which takes those that crashes and time-outs have left.
    pub async fn purge(&self, room: &RoomId, kind: BlobKind, before: Option<u64>) {
        // NATS takes a sequence below 2 to mean everything.
        if let Some(before @ 2..) = before {
            let _ = self.stream.purge().filter(subject(room, kind)).sequence(before).await;
        }
    }
}

fn subject(room: &RoomId, kind: BlobKind) -> String {
    let kind = match kind {
        BlobKind::Scene => "scene",
        BlobKind::Save => "save",
        BlobKind::Version => "version",
    };
    format!("ballroom.chunks.{room}.{kind}")
}

fn unreachable(error: impl Error) -> StoreError {
    StoreError::Unreachable(error.to_string())
}

fn declined(error: PublishError) -> StoreError {
    match error.source().and_then(|source| source.downcast_ref()).map(jetstream::Error::error_code) {
        Some(
            ErrorCode::STREAM_STORE_FAILED | ErrorCode::ACCOUNT_RESOURCES_EXCEEDED | ErrorCode::INSUFFICIENT_RESOURCES,
        ) => StoreError::Full,
        _ => unreachable(error),
    }
}
