//! Extra copies of a heavy world between the starts of its segments, kept near the tick that the room is at. Most
//! rewinds go a few seconds from there, and replay only from the checkpoint before their target.

use std::ops::Range;
use std::sync::Arc;

use ballroom_world::World;

use super::segment::{SEGMENT_TICKS, Segment};
use crate::TICK_RATE;

/// Ticks between checkpoints. Making one lengthens its tick, which this keeps to under one tick in a hundred.
const SPACING: u64 = 2 * TICK_RATE;

/// Enough to cover one segment.
const MOST: usize = (SEGMENT_TICKS / SPACING - 1) as usize;

/// A lighter world replays a whole segment in a moment, and a server may hold very many of those.
const LEAST_WEIGHT: usize = 1000;

/// Each is the world just after a step, before that tick's inputs.
#[derive(Clone, Default)]
pub struct Checkpoints(Vec<Arc<World>>);

impl Checkpoints {
    /// Whether a world that has just stepped, within `segment`, is to be copied.
    pub fn is_due(world: &World, segment: &Segment) -> bool {
        let age = world.tick() - segment.start.tick();
        age.is_multiple_of(SPACING) && age < SEGMENT_TICKS && world.weight() >= LEAST_WEIGHT
    }

    /// What a full set of them would weigh.
    pub fn wanted_weight(world: &World) -> usize {
        if world.weight() >= LEAST_WEIGHT { MOST * world.copy_weight() } else { 0 }
    }

    /// Copies `world` if it fits in `spare_weight`, in place of the checkpoints that are furthest from it.
    pub fn add(&mut self, world: &World, spare_weight: usize) {
        let left = spare_weight.checked_sub(world.copy_weight());
        self.0.sort_by_key(|checkpoint| checkpoint.tick().abs_diff(world.tick()));
        self.0.truncate(MOST - 1);
        self.trim_to(left.unwrap_or(0));
        if left.is_some() {
            self.0.insert(0, Arc::new(world.clone()));
        }
    }

    /// Forgets those that are not of these ticks, and then as many as do not fit in `spare_weight`.
    pub fn keep(&mut self, ticks: Range<u64>, spare_weight: usize) {
        self.0.retain(|checkpoint| ticks.contains(&checkpoint.tick()));
        self.trim_to(spare_weight);
    }

    /// The copy from which `segment` reaches `target` soonest.
    pub fn best_start(&self, segment: &Segment, target: u64) -> Arc<World> {
        let copies = self.0.iter().filter(|checkpoint| checkpoint.tick() <= target).chain([&segment.start]);
        copies.max_by_key(|copy| copy.tick()).unwrap_or(&segment.start).clone()
    }

    pub fn trim_to(&mut self, weight: usize) {
        while self.0.iter().map(|checkpoint| checkpoint.copy_weight()).sum::<usize>() > weight {
            self.0.pop();
        }
    }
}
