//! Rooms in JetStream, and which node holds each.
//!
//! A room is immutable chunks and one manifest that points at them. Checking a lease and then writing would not be
//! atomic, so nothing counts until the manifest has been swapped for the revision that the writer last saw. Taking a
//! room over is such a swap too, after which its last holder can change nothing.

mod chunks;
mod manifests;
mod quota;

use std::collections::HashMap;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::join_all;
use tokio::runtime::Handle;

pub use chunks::Chunks;
pub use manifests::Whereabouts;

use super::bucket::Bucket;
use super::lease::Lease;
use crate::config::Limits;
use crate::room::RoomId;
use crate::store::{Change, Storage, StoreError, StoredRoom, decode, encode};
use chunks::Shelf;
use manifests::{Contents, Manifests};
use quota::{Quota, charge_for};

pub struct Ledger {
    pub manifests: Manifests,
    chunks: Chunks,
    quota: Quota,
    runtime: Handle,
}

impl Storage for Arc<Ledger> {
    /// Takes the room for this node, unless another has it.
    fn load(&mut self, room: &RoomId) -> Result<Option<StoredRoom>, StoreError> {
        self.runtime.block_on(async {
            let Some(contents) = self.manifests.claim(room).await? else { return Ok(None) };
            self.read(contents).await.map(Some)
        })
    }

    fn write(&mut self, changes: &[(RoomId, Change)]) -> Vec<Result<(), StoreError>> {
        let mut by_room = HashMap::<_, Vec<_>>::new();
        changes.iter().for_each(|(room, change)| by_room.entry(room).or_default().push(change));
        let writes =
            by_room.into_iter().map(async |(room, changes)| (room, self.make_all(room, &changes).await.into_iter()));
        let mut results: HashMap<_, _> = self.runtime.block_on(join_all(writes)).into_iter().collect();
        changes.iter().filter_map(|(room, _)| results.get_mut(room)?.next()).collect()
    }
}

impl Ledger {
    pub fn new(bucket: Bucket, chunks: Chunks, lease: Arc<Lease>, limits: &Limits) -> Self {
        let quota = Quota::new(bucket.clone(), limits);
        Self { manifests: Manifests::new(bucket, lease), chunks, quota, runtime: Handle::current() }
    }

    async fn read(&self, Contents { creator, scene, save, edits }: Contents) -> Result<StoredRoom, StoreError> {
        let (scene, save) = tokio::try_join!(self.chunks.read(&scene), self.chunks.read(&save))?;
        let mut room = StoredRoom { creator, scene, save, edits: Vec::new() };
        for batch in &edits {
            room.edits.extend(decode::<Vec<Bytes>>(&self.chunks.read(batch).await?)?.into_iter().map(Vec::from));
        }
        Ok(room)
    }

    /// Edits that follow each other share one write.
    async fn make_all(&self, room: &RoomId, changes: &[&Change]) -> Vec<Result<(), StoreError>> {
        let mut results = Vec::new();
        for run in changes.chunk_by(|first, second| first.as_edit().and(second.as_edit()).is_some()) {
            let result = match run[0] {
                Change::Create { creator, scene, save } => self.create(room, creator.clone(), scene, save).await,
                Change::Save { scene, save } => self.save(room, scene.as_deref(), save).await,
                Change::Append(_) => self.append(room, run.iter().filter_map(|change| change.as_edit())).await,
                Change::Rename(new) => self.rename(room, new).await,
                Change::Delete => self.delete(room).await,
                Change::Release => self.manifests.release(room).await,
            };
            results.extend(std::iter::repeat_n(result, run.len()));
        }
        results
    }

    async fn create(
        &self,
        room: &RoomId,
        creator: Option<String>,
        scene: &[u8],
        save: &[u8],
    ) -> Result<(), StoreError> {
        let vacancy = self.manifests.find_vacancy(room).await?;
        self.quota.charge(creator.as_deref(), room, charge_for(scene.len() + save.len())).await?;
        let write = async {
            let scene = self.chunks.write(room, Shelf::Scene, scene).await?;
            let save = self.chunks.keep_if(self.chunks.write(room, Shelf::Save, save).await, [&scene]).await?;
            let contents = Contents { creator: creator.clone(), scene, save, edits: Vec::new() };
            let created = self.manifests.create(room, vacancy, &contents).await;
            self.chunks.keep_if(created, [&contents.scene, &contents.save]).await
        };
        let result = write.await;
        if result.is_err() {
            let _ = self.quota.charge(creator.as_deref(), room, 0).await;
        }
        result
    }

    async fn save(&self, room: &RoomId, new_scene: Option<&[u8]>, save: &[u8]) -> Result<(), StoreError> {
        let Contents { creator, mut scene, save: old_save, .. } = self.manifests.contents(room)?;
        let charge = charge_for(new_scene.map_or(scene.length, <[u8]>::len) + save.len());
        if charge != charge_for(scene.length + old_save.length) {
            self.quota.charge(creator.as_deref(), room, charge).await?;
        }
        if let Some(bytes) = new_scene {
            scene = self.chunks.write(room, Shelf::Scene, bytes).await?;
        }
        let fresh_scene = new_scene.map(|_| scene.clone());
        let save = self.chunks.keep_if(self.chunks.write(room, Shelf::Save, save).await, &fresh_scene).await?;
        let contents = Contents { creator, scene, save, edits: Vec::new() };
        let replaced = self.manifests.replace(room, &contents).await;
        self.chunks.keep_if(replaced, fresh_scene.iter().chain([&contents.save])).await?;

        if let Some(scene) = fresh_scene {
            self.chunks.sweep(room, Shelf::Scene, scene.start()).await;
        }
        self.chunks.sweep(room, Shelf::Save, contents.save.start()).await;
        Ok(())
    }

    async fn append(&self, room: &RoomId, edits: impl Iterator<Item = &[u8]>) -> Result<(), StoreError> {
        let mut contents = self.manifests.contents(room)?;
        let batch = encode(&edits.map(Bytes::copy_from_slice).collect::<Vec<_>>());
        contents.edits.push(self.chunks.write(room, Shelf::Save, &batch).await?);
        self.chunks.keep_if(self.manifests.replace(room, &contents).await, contents.edits.last()).await
    }

    async fn rename(&self, room: &RoomId, new: &RoomId) -> Result<(), StoreError> {
        let StoredRoom { creator, scene, save, edits } = self.read(self.manifests.contents(room)?).await?;
        self.create(new, creator, &scene, &save).await?;
        if !edits.is_empty() {
            self.append(new, edits.iter().map(Vec::as_slice)).await?;
        }
        self.manifests.release(new).await?;
        self.delete(room).await
    }

    async fn delete(&self, room: &RoomId) -> Result<(), StoreError> {
        let Contents { creator, scene, save, edits } = self.manifests.contents(room)?;
        self.manifests.delete(room).await?;
        // Anything later belongs to a new room of the same name.
        self.chunks.sweep(room, Shelf::Scene, scene.end()).await;
        self.chunks.sweep(room, Shelf::Save, edits.last().unwrap_or(&save).end()).await;
        self.quota.charge(creator.as_deref(), room, 0).await
    }
}
