//! The record of one of a room's earlier versions. It is written together with the first save that lists it.

use std::collections::BTreeMap;
use std::sync::Arc;

use ballroom_protocol::PlayerId;
use ballroom_world::{SavedWorld, WorldSnapshot};
use serde::{Deserialize, Serialize};

use super::packing::pack;
use crate::source::SceneSource;

/// All that `restore` brings back.
#[derive(Serialize, Deserialize)]
pub struct VersionRecord<W = SavedWorld> {
    pub source: SceneSource,
    pub builders: BTreeMap<PlayerId, PlayerId>,
    pub world: W,
}

/// A version that the store may not have yet.
#[derive(Clone)]
pub struct UnsavedVersion {
    pub number: u32,
    pub record: Arc<VersionRecord<WorldSnapshot>>,
    pub progress: VersionStatus,
}

/// How far a version has got towards the store.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VersionStatus {
    Waiting,
    /// A save has carried it, and each will until one succeeds.
    Sent,
    /// It is of a world that the store was refusing, so no save carries it.
    InMemoryOnly,
}

impl UnsavedVersion {
    pub fn encode(&self) -> Vec<u8> {
        let VersionRecord { source, builders, world } = &*self.record;
        pack(&VersionRecord { source: source.clone(), builders: builders.clone(), world: world.save() })
    }
}

/// What a save does to a room's stored versions.
#[derive(Default)]
pub struct VersionChanges {
    /// Each takes the place of any that has its number.
    pub added: Vec<(u32, Vec<u8>)>,
    /// Every version that is not listed here is deleted.
    pub kept: Vec<u32>,
}
