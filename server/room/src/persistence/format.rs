//! The stored records, in MessagePack with named fields. Renaming a field here changes the format.

use std::time::SystemTime;

use ballroom_protocol::command::Command;
use ballroom_protocol::msgpack::encode;
use ballroom_protocol::{BodyId, PlayerId};
use ballroom_world::WorldSnapshot;
use serde::{Deserialize, Serialize};

use crate::meta::RoomMeta;
use crate::source::SceneSource;

/// The version of [`SaveRecord`] and [`EditRecord`]. Version 1 lacks only fields that have defaults.
pub const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
pub struct SaveRecord<W = ballroom_world::SavedWorld> {
    pub format: u32,
    #[serde(rename = "charter")]
    pub meta: RoomMeta,
    pub next_body: BodyId,
    /// Whether the room stopped right after this save.
    pub is_last: bool,
    pub time: SystemTime,
    /// Left out of a built-in scene that nobody has edited.
    pub world: Option<W>,
}

#[derive(Serialize, Deserialize)]
pub struct EditRecord {
    pub player: PlayerId,
    /// The id that a spawn was about to take.
    pub next_body: BodyId,
    pub command: Command,
}

/// A room's state at one moment.
pub struct SaveContents {
    pub meta: RoomMeta,
    pub next_body: BodyId,
    pub is_last: bool,
    pub world: Option<WorldSnapshot>,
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
    },
    /// Goes on the end of the log.
    Edit(Vec<u8>),
}

impl SaveContents {
    pub fn encode_save(self, time: SystemTime) -> Vec<u8> {
        let Self { meta, next_body, is_last, world, .. } = self;
        encode(&SaveRecord { format: FORMAT, meta, next_body, is_last, time, world: world.map(|world| world.save()) })
    }
}

impl PendingRecord {
    pub(crate) fn save(contents: SaveContents) -> Self {
        Self(Contents::Save(contents.into()))
    }

    pub(crate) fn edit(player: PlayerId, next_body: BodyId, command: Command) -> Self {
        Self(Contents::Edit(EditRecord { player, next_body, command }))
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
                Record::Save { scene: save.source.as_ref().map(encode), save: save.encode_save(taken) }
            }
            Contents::Edit(edit) => Record::Edit(encode(&edit)),
        }
    }
}
