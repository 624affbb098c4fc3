//! Rooms in JetStream, and which node holds each.
//!
//! A room is immutable chunks and one manifest that points at them. Checking a lease and then writing would not be
//! atomic, so nothing counts until the manifest has been swapped for the revision that the writer last saw. Taking a
//! room over is such a swap too, after which its last holder can change nothing.

mod chunks;
mod manifests;
mod usage;

use std::collections::HashMap;
use std::sync::Arc;

use async_nats::jetstream;
use ballroom_protocol::RoomId;
use ballroom_protocol::msgpack::{decode, encode};
use bytes::Bytes;
use chunks::{BlobKind, Chunks};
use futures_util::future::join_all;
pub use manifests::Ownership;
use manifests::{Contents, Manifests};
use tokio::runtime::Handle;
use usage::Usage;

use super::quota::charge_for;
use super::{Change, Storage, StorageQuota, StoreError, StoredRoom};
use crate::nats::bucket::Bucket;
use crate::nats::lease::Lease;

pub struct JetStreamStore {
    pub manifests: Manifests,
    chunks: Chunks,
    usage: Usage,
    lease: Arc<Lease>,
    runtime: Handle,
}

impl Storage for Arc<JetStreamStore> {
    /// Takes each room for this node, unless another has it.
    fn load(&mut self, rooms: &[RoomId]) -> Vec<Result<Option<StoredRoom>, StoreError>> {
        let load = async |room| match self.manifests.claim(room).await? {
            Some(contents) => self.read(contents).await.map(Some),
            None => Ok(None),
        };
        self.runtime.block_on(join_all(rooms.iter().map(|room| self.lease.while_held(load(room)))))
    }

    fn write(&mut self, changes: &[(RoomId, Change)]) -> Vec<Result<(), StoreError>> {
        let mut by_room = HashMap::<_, Vec<_>>::new();
        changes.iter().for_each(|(room, change)| by_room.entry(room).or_default().push(change));
        let writes =
            by_room.into_iter().map(async |(room, changes)| (room, self.apply_all(room, &changes).await.into_iter()));
        let mut results: HashMap<_, _> = self.runtime.block_on(join_all(writes)).into_iter().collect();
        changes.iter().filter_map(|(room, _)| results.get_mut(room)?.next()).collect()
    }
}

impl JetStreamStore {
    pub async fn open(
        bucket: Bucket,
        jetstream: jetstream::Context,
        lease: Arc<Lease>,
        quota: StorageQuota,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            chunks: Chunks::open(jetstream).await?,
            usage: Usage::new(bucket.clone(), quota),
            manifests: Manifests::new(bucket, lease.clone()),
            lease,
            runtime: Handle::current(),
        })
    }

    async fn read(&self, Contents { creator, scene, save, edits, runs }: Contents) -> Result<StoredRoom, StoreError> {
        let (scene, save) = tokio::try_join!(self.chunks.read(&scene), self.chunks.read(&save))?;
        let mut room = StoredRoom { creator, scene, save, edits: Vec::new(), unsaved_runs: runs };
        for batch in &edits {
            room.edits.extend(decode::<Vec<Bytes>>(&self.chunks.read(batch).await?)?.into_iter().map(Vec::from));
        }
        Ok(room)
    }

    /// Edits that follow each other share one write.
    async fn apply_all(&self, room: &RoomId, changes: &[&Change]) -> Vec<Result<(), StoreError>> {
        let mut results = Vec::new();
        for run in changes.chunk_by(|first, second| first.as_edit().and(second.as_edit()).is_some()) {
            results.extend(std::iter::repeat_n(self.lease.while_held(self.apply(room, run)).await, run.len()));
        }
        results
    }

    async fn apply(&self, room: &RoomId, run: &[&Change]) -> Result<(), StoreError> {
        match run[0] {
            Change::Create { creator, scene, save } => self.create(room, creator.clone(), scene, save).await,
            Change::Save { scene, save } => self.save(room, scene.as_deref(), save).await,
            Change::Append(_) => self.append(room, run.iter().filter_map(|change| change.as_edit())).await,
            Change::Rename(new) => self.rename(room, new).await,
            Change::Delete => self.delete(room).await,
            Change::Release => self.manifests.release(room).await,
        }
    }

    async fn create(
        &self,
        room: &RoomId,
        creator: Option<String>,
        scene: &[u8],
        save: &[u8],
    ) -> Result<(), StoreError> {
        let revision = self.manifests.revision_if_absent(room).await?;
        self.usage.reserve(scene.len() + save.len(), &self.chunks).await?;
        self.usage.charge(creator.as_deref(), room, charge_for(scene.len() + save.len())).await?;
        let write = async {
            let scene = self.chunks.write(room, BlobKind::Scene, scene).await?;
            let save = self.chunks.keep_if(self.chunks.write(room, BlobKind::Save, save).await, [&scene]).await?;
            let contents = Contents { creator: creator.clone(), scene, save, edits: Vec::new(), runs: 1 };
            let created = self.manifests.create(room, revision, &contents).await;
            self.chunks.keep_if(created, [&contents.scene, &contents.save]).await
        };
        let result = write.await;
        // The room may be there all the same: another request may have made it, or a write that timed out.
        if result.is_err()
            && let Ok((found, _)) = self.manifests.read(room).await
        {
            let theirs = found.map(|(_, contents)| contents).filter(|contents| contents.creator == creator);
            let _ = self.usage.charge(creator.as_deref(), room, theirs.as_ref().map_or(0, charge_of)).await;
        }
        result
    }

    async fn save(&self, room: &RoomId, new_scene: Option<&[u8]>, save: &[u8]) -> Result<(), StoreError> {
        let old = self.manifests.contents(room)?;
        // A holder's first save puts right whatever the last one left half done.
        let is_first = old.runs > 0;
        let length = new_scene.map_or(old.scene.length, <[u8]>::len) + save.len();
        self.usage.reserve(length.saturating_sub(old.blobs().map(|blob| blob.length).sum()), &self.chunks).await?;
        let charge = charge_for(length);
        if is_first || charge != charge_of(&old) {
            self.usage.charge(old.creator.as_deref(), room, charge).await?;
        }
        let new_scene = match new_scene {
            Some(bytes) => Some(self.chunks.write(room, BlobKind::Scene, bytes).await?),
            None => None,
        };
        let save = self.chunks.keep_if(self.chunks.write(room, BlobKind::Save, save).await, &new_scene).await?;
        let scene = new_scene.as_ref().unwrap_or(&old.scene).clone();
        let new = Contents { creator: old.creator.clone(), scene, save, edits: Vec::new(), runs: 0 };
        self.chunks.keep_if(self.manifests.replace(room, &new).await, new_scene.iter().chain([&new.save])).await?;

        self.chunks.remove(old.blobs().filter(|blob| **blob != new.scene)).await;
        if is_first {
            self.chunks.purge(room, BlobKind::Scene, new.scene.start()).await;
            self.chunks.purge(room, BlobKind::Save, new.save.start()).await;
        }
        Ok(())
    }

    async fn append(&self, room: &RoomId, edits: impl Iterator<Item = &[u8]>) -> Result<(), StoreError> {
        let mut contents = self.manifests.contents(room)?;
        let batch = encode(&edits.map(Bytes::copy_from_slice).collect::<Vec<_>>());
        self.usage.reserve(batch.len(), &self.chunks).await?;
        contents.edits.push(self.chunks.write(room, BlobKind::Save, &batch).await?);
        self.chunks.keep_if(self.manifests.replace(room, &contents).await, contents.edits.last()).await
    }

    async fn rename(&self, room: &RoomId, new: &RoomId) -> Result<(), StoreError> {
        let StoredRoom { creator, scene, save, edits, .. } = self.read(self.manifests.contents(room)?).await?;
        self.create(new, creator, &scene, &save).await?;
        if !edits.is_empty() {
            self.append(new, edits.iter().map(Vec::as_slice)).await?;
        }
        self.manifests.release(new).await?;
        self.delete(room).await
    }

    async fn delete(&self, room: &RoomId) -> Result<(), StoreError> {
        let contents = self.manifests.contents(room)?;
        // In this order, a failure half-way leaves nobody paying for a room that is gone.
        self.usage.charge(contents.creator.as_deref(), room, 0).await?;
        self.manifests.delete(room).await?;
        self.chunks.remove(contents.blobs()).await;
        Ok(())
    }
}

fn charge_of(contents: &Contents) -> usize {
    charge_for(contents.scene.length + contents.save.length)
}
