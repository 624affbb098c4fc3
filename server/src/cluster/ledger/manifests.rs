//! The one record of each room that changes: who holds it, since which epoch, and where its bytes are.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::chunks::Blob;
use crate::cluster::bucket::Bucket;
use crate::cluster::lease::{Lease, NodeId};
use crate::room::RoomId;
use crate::store::{StoreError, decode_versioned};

/// The version of [`Manifest`]. Each save carries a version of its own.
const FORMAT: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
struct Manifest {
    format: u32,
    whereabouts: Whereabouts,
    /// `None` once the room is deleted, until the manifest itself is gone.
    contents: Option<Contents>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Whereabouts {
    /// It holds the room for as long as its lease lasts.
    pub holder: Option<NodeId>,
    /// It rises each time that a node takes the room.
    pub epoch: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Contents {
    pub creator: Option<String>,
    pub scene: Blob,
    pub save: Blob,
    /// Each is a list of edits.
    pub edits: Vec<Blob>,
}

/// A manifest as this node last wrote it.
#[derive(Clone)]
struct Held {
    whereabouts: Whereabouts,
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
    pub async fn whereabouts(&self, room: &RoomId) -> Result<Option<Whereabouts>, StoreError> {
        Ok(self.read(room).await?.0.map(|(whereabouts, _)| whereabouts))
    }

    /// The epoch under which this node holds a room.
    pub fn epoch(&self, room: &RoomId) -> Option<u64> {
        self.held.lock().get(room).map(|held| held.whereabouts.epoch)
    }

    /// For when the lease that they were held under has gone.
    pub fn forget_all(&self) {
        self.held.lock().clear();
    }

    pub(super) fn contents(&self, room: &RoomId) -> Result<Contents, StoreError> {
        self.held(room).map(|held| held.contents)
    }

    pub(super) async fn claim(&self, room: &RoomId) -> Result<Option<Contents>, StoreError> {
        if let Ok(contents) = self.contents(room) {
            return Ok(Some(contents));
        }
        let node = self.node()?;
        let (Some((Whereabouts { holder, epoch }, contents)), revision) = self.read(room).await? else {
            return Ok(None);
        };
        if let Some(other) = holder.filter(|holder| *holder != node)
            && self.lease.is_alive(other).await?
        {
            return Err(StoreError::Elsewhere);
        }
        let whereabouts = Whereabouts { holder: Some(node), epoch: epoch + 1 };
        self.take(room, Held { whereabouts, contents: contents.clone(), revision }, StoreError::Elsewhere).await?;
        Ok(Some(contents))
    }

    /// The revision to [`Self::create`] a room at.
    pub(super) async fn find_vacancy(&self, room: &RoomId) -> Result<u64, StoreError> {
        let (found, revision) = self.read(room).await?;
        if found.is_some() { Err(StoreError::Taken) } else { Ok(revision) }
    }

    pub(super) async fn create(&self, room: &RoomId, revision: u64, contents: &Contents) -> Result<(), StoreError> {
        let whereabouts = Whereabouts { holder: Some(self.node()?), epoch: 1 };
        self.take(room, Held { whereabouts, contents: contents.clone(), revision }, StoreError::Taken).await
    }

    pub(super) async fn replace(&self, room: &RoomId, contents: &Contents) -> Result<(), StoreError> {
        let held = self.held(room)?;
        let revision = self.rewrite(room, &held, held.whereabouts, Some(contents.clone())).await?;
        self.held.lock().insert(room.clone(), Held { contents: contents.clone(), revision, ..held });
        Ok(())
    }

    pub(super) async fn release(&self, room: &RoomId) -> Result<(), StoreError> {
        let Ok(held) = self.held(room) else { return Ok(()) };
        self.held.lock().remove(room);
        let unheld = Whereabouts { holder: None, ..held.whereabouts };
        self.rewrite(room, &held, unheld, Some(held.contents.clone())).await.map(drop)
    }

    pub(super) async fn delete(&self, room: &RoomId) -> Result<(), StoreError> {
        let held = self.held(room)?;
        self.held.lock().remove(room);
        let revision = self.rewrite(room, &held, held.whereabouts, None).await?;
        let _ = self.bucket.remove(&key(room), revision).await;
        Ok(())
    }

    async fn take(&self, room: &RoomId, held: Held, conflict: StoreError) -> Result<(), StoreError> {
        let manifest =
            Manifest { format: FORMAT, whereabouts: held.whereabouts, contents: Some(held.contents.clone()) };
        let revision = self.bucket.swap(&key(room), &manifest, held.revision).await?.ok_or(conflict)?;
        self.held.lock().insert(room.clone(), Held { revision, ..held });
        Ok(())
    }

    /// Changes the manifest of a room that this node holds, and answers with its new revision.
    async fn rewrite(
        &self,
        room: &RoomId,
        held: &Held,
        whereabouts: Whereabouts,
        contents: Option<Contents>,
    ) -> Result<u64, StoreError> {
        let (manifest, mut revision) = (Manifest { format: FORMAT, whereabouts, contents }, held.revision);
        loop {
            if let Some(revision) = self.bucket.swap(&key(room), &manifest, revision).await? {
                return Ok(revision);
            }
            match self.read(room).await? {
                // An earlier write of ours timed out, and was made all the same.
                (Some((found, _)), later) if found == held.whereabouts && later > revision => revision = later,
                _ => {
                    self.lease.forfeit();
                    return Err(StoreError::Elsewhere);
                }
            }
        }
    }

    async fn read(&self, room: &RoomId) -> Result<(Option<(Whereabouts, Contents)>, u64), StoreError> {
        let (bytes, revision) = self.bucket.read(&key(room)).await?;
        let manifest = bytes.map(|bytes| decode_versioned::<Manifest>(&bytes, FORMAT)).transpose()?;
        Ok((manifest.and_then(|manifest| Some((manifest.whereabouts, manifest.contents?))), revision))
    }

    fn held(&self, room: &RoomId) -> Result<Held, StoreError> {
        let node = self.node()?;
        let held = self.held.lock().get(room).cloned();
        held.filter(|held| held.whereabouts.holder == Some(node)).ok_or(StoreError::Elsewhere)
    }

    fn node(&self) -> Result<NodeId, StoreError> {
        self.lease.holder().ok_or_else(|| StoreError::Unreachable("this node has lost its lease".into()))
    }
}

fn key(room: &RoomId) -> String {
    format!("room.{room}")
}
