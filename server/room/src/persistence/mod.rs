//! How a room outlasts its process.
//!
//! A room is stored as three kinds of record: its *scene* source, one *save* of its whole state, and a log of the
//! *edits* made since that save.

mod format;
mod load;
mod schedule;

pub use format::{PendingRecord, Record, RecordKind, SaveContents};
pub use load::{Loaded, Records, load, read_meta};
pub use schedule::SaveSchedule;
