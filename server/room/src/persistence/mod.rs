//! How a room outlasts its process.
//!
//! A room is stored as four kinds of record: its *scene* source, one *save* of its whole state, a log of the *edits*
//! made since that save, and its earlier *versions*.

mod format;
mod load;
mod packing;
mod schedule;
mod versions;

pub use format::{PendingRecord, Record, RecordKind, SaveContents};
pub use load::{Loaded, Records, load, read_meta};
pub use packing::{pack, unpack};
pub use schedule::SaveSchedule;
pub use versions::{UnsavedVersion, VersionChanges, VersionRecord, VersionStatus};
