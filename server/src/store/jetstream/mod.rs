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
use std::time::{Duration, SystemTime};

use async_nats::jetstream;
use ballroom_protocol::RoomId;
use ballroom_protocol::msgpack::{decode, encode};
use ballroom_room::VersionChanges;
use bytes::Bytes;
use chunks::{Blob, BlobKind, Chunks};
use futures_util::future::join_all;
pub use manifests::Ownership;
use manifests::{Backup, Contents, Manifests};
use tokio::runtime::Handle;
use usage::StoreUsage;

use super::quota::charge_for;
use super::{Change, Storage, StorageQuota, StoreError, StoredRoom};
use crate::nats::bucket::Bucket;
use crate::nats::lease::Lease;

/// Longer than the two minutes for which NATS, by default, leaves a write unsynced. Of two backups this far apart, the
/// older one is on disk.
const BACKUP_INTERVAL: Duration = Duration::from_secs(150);

pub struct JetStreamStore {
    pub manifests: Manifests,
    chunks: Chunks,
    usage: StoreUsage,
    lease: Arc<Lease>,
    runtime: Handle,
}

impl Storage for Arc<JetStreamStore> {
    /// Takes each room for this node, unless another has it.
    fn load(&mut self, rooms: &[RoomId]) -> Vec<Result<Option<StoredRoom>, StoreError>> {
        let load = async |room| match self.manifests.claim(room).await? {
            Some(contents) => self.read_or_fall_back(room, contents).await.map(Some),
            None => Ok(None),
        };
        self.runtime.block_on(join_all(rooms.iter().map(|room| self.lease.while_held(load(room)))))
    }

    fn load_version(&mut self, room: &RoomId, number: u32) -> Result<Option<Vec<u8>>, StoreError> {
        let versions = self.manifests.contents(room)?.versions;
        let Some((_, blob)) = versions.into_iter().find(|(kept, _)| *kept == number) else { return Ok(None) };
        self.runtime.block_on(self.lease.while_held(self.chunks.read(room, &blob))).map(Some)
    }

    fn usage(&mut self, creator: &str) -> Result<usize, StoreError> {
        self.runtime.block_on(self.lease.while_held(self.usage.of_address(creator)))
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
            usage: StoreUsage::new(bucket.clone(), quota),
            manifests: Manifests::new(bucket, lease.clone()),
            lease,
            runtime: Handle::current(),
        })
    }

    async fn read(&self, room: &RoomId, contents: &Contents) -> Result<StoredRoom, StoreError> {
        let (scene, save) =
            tokio::try_join!(self.chunks.read(room, &contents.scene), self.chunks.read(room, &contents.save))?;
        let mut edits = Vec::new();
        for batch in &contents.edits {
            edits.extend(decode::<Vec<Bytes>>(&self.chunks.read(room, batch).await?)?.into_iter().map(Vec::from));
        }
        Ok(StoredRoom { creator: contents.creator.clone(), scene, save, edits, unsaved_runs: contents.runs })
    }

    /// If a part of the room is lost, goes back to its newest save that is whole.
    async fn read_or_fall_back(&self, room: &RoomId, found: Contents) -> Result<StoredRoom, StoreError> {
        let damage = match self.read(room, &found).await {
            Err(damage @ StoreError::Record(_)) => damage,
            outcome => return outcome,
        };
        let backups = found.backups.iter().rev().map(|backup| (&backup.scene, &backup.save));
        for (scene, save) in std::iter::once((&found.scene, &found.save)).chain(backups) {
            // The room has run on from that save, so its ticks and ids must skip ahead.
            let (scene, save, runs) = (scene.clone(), save.clone(), found.runs + 1);
            let earlier = Contents { scene, save, edits: Vec::new(), runs, ..found.clone() };
            match self.read(room, &earlier).await {
                Err(StoreError::Record(_)) => {}
                Err(error) => return Err(error),
                Ok(stored) => {
                    tracing::error!(%room, "NATS has lost part of a room, so it is back at an earlier save");
                    return self
                        .manifests
                        .replace(room, &Contents { runs: runs + 1, ..earlier })
                        .await
                        .map(|()| stored);
                }
            }
        }
        Err(damage)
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
            Change::Save { scene, save, versions } => self.save(room, scene.as_deref(), save, versions.as_ref()).await,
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
        self.usage.charge_new_room(creator.as_deref(), room, charge_for(scene.len() + save.len())).await?;
        let write = async {
            let scene = self.chunks.write(room, BlobKind::Scene, scene).await?;
            let save = self.chunks.keep_if(self.chunks.write(room, BlobKind::Save, save).await, [&scene]).await?;
            let (edits, backups, versions) = Default::default();
            let contents = Contents { creator: creator.clone(), scene, save, edits, runs: 1, backups, versions };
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

    async fn save(
        &self,
        room: &RoomId,
        new_scene: Option<&[u8]>,
        save: &[u8],
        changes: Option<&VersionChanges>,
    ) -> Result<(), StoreError> {
        let old = self.manifests.contents(room)?;
        // A holder's first save puts right whatever the last one left half done.
        let is_first = old.runs > 0;
        let added = changes.map_or(&[][..], |changes| &changes.added);
        let stays = |number: &u32| {
            changes.is_none_or(|changes| changes.kept.contains(number)) && added.iter().all(|(new, _)| new != number)
        };
        let (mut versions, dropped): (Vec<_>, _) =
            old.versions.clone().into_iter().partition(|(number, _)| stays(number));
        let version_bytes =
            versions.iter().map(|(_, blob)| blob.length).chain(added.iter().map(|(_, bytes)| bytes.len()));
        let length = new_scene.map_or(old.scene.length, <[u8]>::len) + save.len() + version_bytes.sum::<usize>();
        let backups = self.reserve_for_save(&old, length, new_scene.is_some()).await?;
        let charge = charge_for(length);
        if is_first || charge != charge_of(&old) {
            self.usage.charge(old.creator.as_deref(), room, charge).await?;
        }

        let mut written = Vec::new();
        let mut write = async |kind, bytes| {
            let blob = self.chunks.keep_if(self.chunks.write(room, kind, bytes).await, &written).await?;
            written.push(blob.clone());
            Ok::<_, StoreError>(blob)
        };
        for (number, bytes) in added {
            versions.push((*number, write(BlobKind::Version, &bytes[..]).await?));
        }
        let scene = match new_scene {
            Some(bytes) => write(BlobKind::Scene, bytes).await?,
            None => old.scene.clone(),
        };
        let save = write(BlobKind::Save, save).await?;
        let new = Contents { creator: old.creator.clone(), scene, save, edits: Vec::new(), runs: 0, backups, versions };
        self.chunks.keep_if(self.manifests.replace(room, &new).await, &written).await?;

        let is_unused = |blob: &&Blob| !new.blobs().chain(new.backup_blobs()).any(|kept| kept == *blob);
        self.chunks.remove(old.blobs().filter(is_unused)).await;
        self.chunks
            .remove_if_intact(room, old.backup_blobs().filter(is_unused).chain(dropped.iter().map(|(_, blob)| blob)))
            .await;
        if is_first {
            let kept =
                || new.backups.iter().map(|backup| (&backup.scene, &backup.save)).chain([(&new.scene, &new.save)]);
            self.chunks.purge(room, BlobKind::Scene, kept().filter_map(|(scene, _)| scene.start()).min()).await;
            self.chunks.purge(room, BlobKind::Save, kept().filter_map(|(_, save)| save.start()).min()).await;
            let oldest_version = new.version_blobs().chain([&new.save]).filter_map(Blob::start).min();
            self.chunks.purge(room, BlobKind::Version, oldest_version).await;
        }
        Ok(())
    }

    /// Reserves space for a room to become `length` bytes, and returns the backups that it then keeps. The save that is
    /// being replaced becomes one if the newest is old enough to be on disk, and if the store has space for it.
    async fn reserve_for_save(
        &self,
        old: &Contents,
        length: usize,
        has_new_scene: bool,
    ) -> Result<Vec<Backup>, StoreError> {
        let growth = length.saturating_sub(old.blobs().map(|blob| blob.length).sum::<usize>() + old.version_bytes());
        let newest = old.backups.last();
        if newest.is_none_or(|backup| backup.since.elapsed().is_ok_and(|age| age > BACKUP_INTERVAL)) {
            let kept = old.save.length + if has_new_scene { old.scene.length } else { 0 };
            if self.usage.reserve(growth + kept, &self.chunks).await.is_ok() {
                let backup = Backup { since: SystemTime::now(), scene: old.scene.clone(), save: old.save.clone() };
                return Ok(newest.cloned().into_iter().chain([backup]).collect());
            }
        }
        self.usage.reserve(growth, &self.chunks).await.map(|()| old.backups.clone())
    }

    async fn append(&self, room: &RoomId, edits: impl Iterator<Item = &[u8]>) -> Result<(), StoreError> {
        self.append_batch(room, &encode(&edits.map(Bytes::copy_from_slice).collect::<Vec<_>>())).await
    }

    async fn append_batch(&self, room: &RoomId, batch: &[u8]) -> Result<(), StoreError> {
        let mut contents = self.manifests.contents(room)?;
        self.usage.reserve(batch.len(), &self.chunks).await?;
        contents.edits.push(self.chunks.write(room, BlobKind::Save, batch).await?);
        self.chunks.keep_if(self.manifests.replace(room, &contents).await, contents.edits.last()).await
    }

    /// A damaged room is renamed too, with what can be read of it.
    async fn rename(&self, room: &RoomId, new: &RoomId) -> Result<(), StoreError> {
        let contents = self.manifests.contents(room)?;
        let salvage = async |blob| match self.chunks.read(room, blob).await {
            Err(StoreError::Record(_)) => Ok(Vec::new()),
            read => read,
        };
        let save = salvage(&contents.save).await?;
        self.create(new, contents.creator.clone(), &salvage(&contents.scene).await?, &save).await?;
        let mut versions = VersionChanges::default();
        for (number, blob) in &contents.versions {
            versions.added.push((*number, salvage(blob).await?));
        }
        if !versions.added.is_empty() {
            self.save(new, None, &save, Some(&versions)).await?;
        }
        for batch in &contents.edits {
            self.append_batch(new, &salvage(batch).await?).await?;
        }
        self.manifests.release(new).await?;
        self.delete(room).await
    }

    async fn delete(&self, room: &RoomId) -> Result<(), StoreError> {
        let contents = self.manifests.contents(room)?;
        // In this order, a failure half-way leaves nobody paying for a room that is gone.
        self.usage.charge(contents.creator.as_deref(), room, 0).await?;
        self.manifests.delete(room).await?;
        self.chunks
            .remove_if_intact(room, contents.blobs().chain(contents.backup_blobs()).chain(contents.version_blobs()))
            .await;
        Ok(())
    }
}

fn charge_of(contents: &Contents) -> usize {
    charge_for(contents.scene.length + contents.save.length + contents.version_bytes())
}
