//! Where rooms last. A room is stored as one save, a log of the edits made since, and its earlier versions.
//!
//! All storage work happens in order on one thread, so no tick ever waits for a disk. Changes that arrive while a
//! write is under way share the next one.

pub mod jetstream;
mod quota;
mod sqlite;
mod worker;

use ballroom_protocol::message::Refused;
use ballroom_protocol::msgpack::RecordError;
use ballroom_protocol::{ErrorCode, RoomId};
use ballroom_room::VersionChanges;
pub use quota::StorageQuota;
pub use sqlite::SqliteStore;
pub use worker::Store;

use crate::errors;
use crate::nats::NatsError;

/// Something that keeps rooms. It sees only bytes.
pub trait Storage: Send + 'static {
    fn load(&mut self, rooms: &[RoomId]) -> Vec<Result<Option<StoredRoom>, StoreError>>;

    /// One of the versions of a room that has been loaded.
    fn load_version(&mut self, room: &RoomId, number: u32) -> Result<Option<Vec<u8>>, StoreError>;

    /// What the rooms of a creator's address count as, in bytes.
    fn usage(&mut self, creator: &str) -> Result<usize, StoreError>;

    /// Makes each room's changes in order, and returns, with the outcome of each, once they are durable.
    fn write(&mut self, changes: &[(RoomId, Change)]) -> Vec<Result<(), StoreError>>;
}

pub struct StoredRoom {
    /// The address whose quota the room counts against.
    pub creator: Option<String>,
    /// The scene that the room started from, which seldom changes and is not rewritten with each save.
    pub scene: Vec<u8>,
    pub save: Vec<u8>,
    pub edits: Vec<Vec<u8>>,
    /// How many times other nodes have run the room from this save, without getting as far as the next.
    pub unsaved_runs: u32,
}

pub enum Change {
    Create {
        creator: Option<String>,
        scene: Vec<u8>,
        save: Vec<u8>,
    },
    /// Replaces the save, and empties the log. The scene and the versions change with it, if they are given.
    Save {
        scene: Option<Vec<u8>>,
        save: Vec<u8>,
        versions: Option<VersionChanges>,
    },
    Append(Vec<u8>),
    Rename(RoomId),
    Delete,
    /// Lets another node load the room.
    Release,
}

impl Change {
    pub fn as_edit(&self) -> Option<&[u8]> {
        if let Self::Append(edit) = self { Some(edit) } else { None }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum StoreError {
    #[error("a room with this id already exists")]
    Taken,
    #[error("the rooms made from this address have used up their storage; delete one")]
    OverQuota,
    #[error("the disk is full, or the store has reached --max-store-mb")]
    Full,
    #[error("another server has it open; stop that one, or give this one its own --data")]
    InUse,
    #[error(transparent)]
    Record(#[from] RecordError),
    #[error("another node has the room")]
    Elsewhere,
    #[error("NATS failed ({0})")]
    Unreachable(String),
    #[error("{0}")]
    Failed(String),
}

impl StoreError {
    fn damaged(cause: impl ToString) -> Self {
        RecordError::Damaged(cause.to_string()).into()
    }

    /// What a client is told when a write has failed.
    pub fn not_saved(self) -> Refused {
        match self {
            Self::Taken => ErrorCode::Taken.because(self),
            _ => ErrorCode::NotSaved.because(format_args!("not saved: {self}")),
        }
    }

    /// What a client is told when a read has failed.
    pub fn not_loaded(self) -> Refused {
        match self {
            Self::Elsewhere | Self::Unreachable(_) => errors::elsewhere(),
            _ => ErrorCode::Internal.because(format_args!("the room cannot be loaded: {self}")),
        }
    }
}

impl From<NatsError> for StoreError {
    fn from(NatsError(cause): NatsError) -> Self {
        Self::Unreachable(cause)
    }
}
