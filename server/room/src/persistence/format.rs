//! The stored records, in MessagePack with named fields. Renaming a field here changes the format.

use std::time::SystemTime;

use ballroom_protocol::command::Command;
use ballroom_protocol::msgpack::encode;
use ballroom_protocol::{BodyId, PlayerId};
use ballroom_world::WorldSnapshot;
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::packing::pack;
use super::versions::{UnsavedVersion, VersionChanges};
use crate::meta::RoomMeta;
use crate::source::SceneSource;

/// The version of [`SaveRecord`] and [`EditRecord`]. Versions 1 and 2 lack only fields that have defaults.
pub const FORMAT: u32 = 3;

#[derive(Serialize, Deserialize)]
pub struct SaveRecord<W = ballroom_world::SavedWorld, M = RoomMeta> {
    pub format: u32,
    #[serde(rename = "charter")]
    pub meta: M,
    pub next_body: BodyId,
    /// Whether the room stopped right after this save.
    pub is_last: bool,
    pub time: SystemTime,
    /// The world, [packed](pack).
    pub packed_world: Option<Bytes>,
    /// Where formats 1 and 2 have it, unless it was a built-in scene that nobody had edited.
    pub world: Option<W>,
}

#[derive(Serialize, Deserialize)]
pub struct EditRecord {
    /// The person.
    pub player: PlayerId,
    /// The id that a spawn was about to take.
    pub next_body: BodyId,
    pub command: Command,
    /// For a guest, their entry among the room's builders.
    pub builder: Option<PlayerId>,
}

/// A room's state at one moment.
pub struct SaveContents {
    pub meta: RoomMeta,
    pub next_body: BodyId,
    pub is_last: bool,
    pub world: WorldSnapshot,
    pub unsaved_versions: Vec<UnsavedVersion>,
    /// Given if the store may not have it yet.
    pub source: Option<SceneSource>,
}

/// Something to store. Taking it from a room is quick; encoding it is slow, and can be done on another thread.
pub struct PendingRecord(Contents);

enum Contents {
    Save(Box<SaveContents>),
    Edit(EditRecord),
}

/// Which kind of [`Record`] something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    /// A [`Record::Save`].
    Save,
    /// A [`Record::Edit`].
    Edit,
}

/// The bytes to store.
pub enum Record {
    /// Replaces the stored save, and empties the log.
    Save {
        /// Replaces the stored scene.
        scene: Option<Vec<u8>>,
        /// The save.
        save: Vec<u8>,
        /// Left out, the versions stay as they are.
        versions: Option<VersionChanges>,
    },
    /// Goes on the end of the log.
    Edit(Vec<u8>),
}

impl SaveContents {
    pub fn encode_save(self, time: SystemTime) -> Vec<u8> {
        let Self { meta, next_body, is_last, world, .. } = self;
        let packed_world = Some(pack(&world.streamed_save()).into());
        encode(&SaveRecord::<()> { format: FORMAT, meta, next_body, is_last, time, packed_world, world: None })
    }

    fn version_changes(&self) -> Option<VersionChanges> {
        (!self.unsaved_versions.is_empty()).then(|| VersionChanges {
            added: self.unsaved_versions.iter().map(|unsaved| (unsaved.number, unsaved.encode())).collect(),
            kept: self.meta.versions.newest_first().map(|kept| kept.version).collect(),
        })
    }
}

impl PendingRecord {
    pub(crate) fn save(contents: SaveContents) -> Self {
        Self(Contents::Save(contents.into()))
    }

    pub(crate) fn edit(player: PlayerId, builder: Option<PlayerId>, next_body: BodyId, command: Command) -> Self {
        Self(Contents::Edit(EditRecord { player, next_body, command, builder }))
    }

    /// What to tell [`Room::stored`](crate::Room::stored).
    pub fn kind(&self) -> RecordKind {
        match self.0 {
            Contents::Save(_) => RecordKind::Save,
            Contents::Edit(_) => RecordKind::Edit,
        }
    }

    /// `taken` is when the room gave it out.
    pub fn encode(self, taken: SystemTime) -> Record {
        match self.0 {
            Contents::Save(save) => {
                let (scene, versions) = (save.source.as_ref().map(encode), save.version_changes());
                Record::Save { scene, versions, save: save.encode_save(taken) }
            }
            Contents::Edit(edit) => Record::Edit(encode(&edit)),
        }
    }
}
