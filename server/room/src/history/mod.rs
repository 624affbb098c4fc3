//! A room's recent past, for rewinding and for export.
//!
//! The world is deterministic, so no positions are recorded. A [`Timeline`] is the present world and a list of
//! segments, each a copy of the world and the inputs that followed it. Any tick is reached by replaying one segment.
//! A copy's size is counted in *weight*: about how many round bodies would take as much memory, or as much work.

mod checkpoints;
mod job;
mod replay;
mod segment;
mod timeline;

pub use job::{BuiltTimeline, TimelineJob};
pub use replay::History;
pub use segment::WorldInput;
pub use timeline::Timeline;

/// How far back a room can go, in ticks.
const REACH: u64 = 60 * crate::TICK_RATE;
