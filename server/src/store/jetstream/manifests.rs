//! The one record of each room that changes: who holds it, since which epoch, and where its bytes are.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::SystemTime;

use ballroom_protocol::RoomId;
use ballroom_protocol::msgpack::decode_versioned;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::chunks::Blob;
use crate::nats::bucket::{Bucket, back_off};
use crate::nats::lease::{Lease, NodeId};
use crate::random;
use crate::store::StoreError;

/// The version of [`Manifest`]. Each save carries a version of its own.
const FORMAT: u32 = 1;

/// Stands for an epoch that is not known until the manifest has been written.
const JUST_TAKEN: u64 = 0;

#[derive(Clone, Serialize, Deserialize)]
struct Manifest {
    format: u32,
    #[serde(rename = "whereabouts")]
    ownership: Ownership,
    /// `None` once the room is deleted, until the manifest itself is gone.
    contents: Option<Contents>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Ownership {
    /// It holds the room for as long as its lease lasts.
    pub holder: Option<NodeId>,
    /// The revision at which it took the room, so it only ever rises. That revision itself holds [`JUST_TAKEN`].
    pub epoch: u64,
    /// Tells the room from others that had its name.
    #[serde(rename = "birth")]
    pub incarnation: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Contents {
    pub creator: Option<String>,
    pub scene: Blob,
    pub save: Blob,
    /// Each is a list of edits.
    pub edits: Vec<Blob>,
    /// How many times the room has been started from this save.
    pub runs: u32,
    /// Oldest first.
    #[serde(default)]
    pub backups: Vec<Backup>,
    /// Each with its number.
    #[serde(default)]
    pub versions: Vec<(u32, Blob)>,
}

/// An earlier save, to fall back on if NATS loses the latest.
#[derive(Clone, Serialize, Deserialize)]
pub struct Backup {
    /// When it ceased to be the latest.
    pub since: SystemTime,
    pub scene: Blob,
    pub save: Blob,
}

impl Contents {
    pub fn version_blobs(&self) -> impl Iterator<Item = &Blob> {
        self.versions.iter().map(|(_, blob)| blob)
    }

    pub fn version_bytes(&self) -> usize {
        self.version_blobs().map(|blob| blob.length).sum()
    }

    pub fn backup_blobs(&self) -> impl Iterator<Item = &Blob> {
        self.backups.iter().flat_map(|backup| [&backup.scene, &backup.save])
    }

    /// All but those of the backups and the versions.
    pub fn blobs(&self) -> impl Iterator<Item = &Blob> {
        [&self.scene, &self.save].into_iter().chain(&self.edits)
    }
}

/// A manifest as this node last wrote it.
#[derive(Clone)]
struct Held {
    ownership: Ownership,
    contents: Contents,
    revision: u64,
}

pub struct Manifests {
    bucket: Bucket,
    lease: Arc<Lease>,
    held: Mutex<HashMap<RoomId, Held>>,
}

impl Manifests {
    pub fn new(bucket: Bucket, lease: Arc<Lease>) -> Self {
        Self { bucket, lease, held: Mutex::default() }
    }

    /// `None` if there is no such room.
    pub async fn ownership(&self, room: &RoomId) -> Result<Option<Ownership>, StoreError> {
        Ok(self.read(room).await?.0.map(|(ownership, _)| ownership))
    }

    /// How this node holds a room, if it believes that it does.
    pub fn held_as(&self, room: &RoomId) -> Option<Ownership> {
        self.held.lock().get(room).map(|held| held.ownership)
    }

    /// For when the lease that they were held under has gone.
    pub fn forget_all(&self) {
        self.held.lock().clear();
    }

    pub(super) fn contents(&self, room: &RoomId) -> Result<Contents, StoreError> {
        self.held(room).map(|held| held.contents)
    }

    /// Takes a room, unless a living node has it. Returns it as it was found.
    pub(super) async fn claim(&self, room: &RoomId) -> Result<Option<Contents>, StoreError> {
        if let Ok(contents) = self.contents(room) {
            return Ok(Some(contents));
        }
        let node = self.lease.node()?;
        let (Some((Ownership { holder, incarnation, .. }, contents)), revision) = self.read(room).await? else {
            return Ok(None);
        };
        if let Some(other) = holder.filter(|holder| *holder != node)
            && self.lease.is_alive(other).await?
        {
            return Err(StoreError::Elsewhere);
        }
        let ownership = Ownership { holder: Some(node), epoch: JUST_TAKEN, incarnation };
        let started = Contents { runs: contents.runs + 1, ..contents.clone() };
        self.take(room, Held { ownership, contents: started, revision }, StoreError::Elsewhere).await?;
        Ok(Some(contents))
    }

    /// The revision to [`Self::create`] a room at.
    pub(super) async fn revision_if_absent(&self, room: &RoomId) -> Result<u64, StoreError> {
        let (found, revision) = self.read(room).await?;
        if found.is_some() { Err(StoreError::Taken) } else { Ok(revision) }
    }

    pub(super) async fn create(&self, room: &RoomId, revision: u64, contents: &Contents) -> Result<(), StoreError> {
        let ownership =
            Ownership { holder: Some(self.lease.node()?), epoch: JUST_TAKEN, incarnation: random::number() };
        self.take(room, Held { ownership, contents: contents.clone(), revision }, StoreError::Taken).await
    }

    pub(super) async fn replace(&self, room: &RoomId, contents: &Contents) -> Result<(), StoreError> {
        let held = self.held(room)?;
        let revision = self.rewrite(room, &held, held.ownership, Some(contents.clone())).await?;
        self.held.lock().insert(room.clone(), Held { contents: contents.clone(), revision, ..held });
        Ok(())
    }

    pub(super) async fn release(&self, room: &RoomId) -> Result<(), StoreError> {
        let Ok(held) = self.held(room) else { return Ok(()) };
        self.held.lock().remove(room);
        let unheld = Ownership { holder: None, ..held.ownership };
        // Either it was saved as it stopped, or it never started.
        let contents = Contents { runs: held.contents.runs.saturating_sub(1), ..held.contents.clone() };
        self.rewrite(room, &held, unheld, Some(contents)).await.map(drop)
    }

    pub(super) async fn delete(&self, room: &RoomId) -> Result<(), StoreError> {
        let held = self.held(room)?;
        self.held.lock().remove(room);
        let revision = self.rewrite(room, &held, held.ownership, None).await?;
        let _ = self.bucket.remove(&key(room), revision).await;
        Ok(())
    }

    async fn take(&self, room: &RoomId, held: Held, conflict: StoreError) -> Result<(), StoreError> {
        let manifest = Manifest { format: FORMAT, ownership: held.ownership, contents: Some(held.contents.clone()) };
        let revision = self.bucket.swap(&key(room), &manifest, held.revision).await?.ok_or(conflict)?;
        let ownership = Ownership { epoch: revision, ..held.ownership };
        self.held.lock().insert(room.clone(), Held { ownership, revision, ..held });
        Ok(())
    }

    /// Changes the manifest of a room that this node holds, and returns its new revision. If another node has
    /// taken the room, this node's lease was not good after all, so it is given up.
    async fn rewrite(
        &self,
        room: &RoomId,
        held: &Held,
        ownership: Ownership,
        contents: Option<Contents>,
    ) -> Result<u64, StoreError> {
        let (manifest, mut revision) = (Manifest { format: FORMAT, ownership, contents }, held.revision);
        loop {
            if let Some(revision) = self.bucket.swap(&key(room), &manifest, revision).await? {
                return Ok(revision);
            }
            match self.read(room).await? {
                // An earlier write of ours timed out, and was made all the same or is still under way.
                (Some((found, _)), later) if found == held.ownership && later >= revision => {
                    revision = later;
                    back_off(1).await;
                }
                _ => {
                    held.ownership.holder.into_iter().for_each(|node| self.lease.forfeit(node));
                    return Err(StoreError::Elsewhere);
                }
            }
        }
    }

    pub(super) async fn read(&self, room: &RoomId) -> Result<(Option<(Ownership, Contents)>, u64), StoreError> {
        let (bytes, revision) = self.bucket.read(&key(room)).await?;
        let manifest = bytes.map(|bytes| decode_versioned::<Manifest>(&bytes, FORMAT)).transpose()?;
        let Some(Manifest { mut ownership, contents: Some(contents), .. }) = manifest else {
            return Ok((None, revision));
        };
        if ownership.epoch == JUST_TAKEN {
            ownership.epoch = revision;
        }
        Ok((Some((ownership, contents)), revision))
    }

    fn held(&self, room: &RoomId) -> Result<Held, StoreError> {
        let node = self.lease.node()?;
        let held = self.held.lock().get(room).cloned();
        held.filter(|held| held.ownership.holder == Some(node)).ok_or(StoreError::Elsewhere)
    }
}

fn key(room: &RoomId) -> String {
    format!("room.{room}")
}
