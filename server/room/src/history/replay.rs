//! The past, for export.

use std::collections::VecDeque;
use std::sync::Arc;

use ballroom_world::World;

use super::REACH;
use super::segment::Segment;

/// A room's past, to be replayed on another thread.
pub struct History {
    pub(super) segments: VecDeque<Arc<Segment>>,
    pub(super) end: u64,
}

impl History {
    /// The world's tick at which it ends.
    pub fn end(&self) -> u64 {
        self.end
    }

    /// How many ticks it holds.
    pub fn ticks(&self) -> u64 {
        self.segments.front().map_or(0, |oldest| self.end.saturating_sub(oldest.start.tick()).min(REACH))
    }

    /// Shows `visit` the world at each of the last `ticks`, oldest first.
    pub fn replay<E>(&self, ticks: u64, mut visit: impl FnMut(&mut World) -> Result<(), E>) -> Result<(), E> {
        let start = self.end.saturating_sub(ticks.min(REACH));
        let ends = self.segments.iter().skip(1).map(|next| next.start.tick().min(self.end)).chain([self.end]);
        for (segment, end) in self.segments.iter().zip(ends).filter(|(_, end)| *end > start) {
            segment.replay(&segment.start, end, |world| if world.tick() > start { visit(world) } else { Ok(()) })?;
        }
        Ok(())
    }
}
