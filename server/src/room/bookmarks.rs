//! Extra copies of a heavy world between the starts of its chapters, kept near the tick that the room is at. Most
//! rewinds go a few seconds from there, and replay only from the bookmark before their target.

use std::ops::Range;
use std::sync::Arc;

use ballroom_world::World;

use super::chapter::{CHAPTER_TICKS, Chapter};
use crate::pool::PULSE_RATE;

/// Ticks between bookmarks. Making one lengthens its tick, which this keeps to under one tick in a hundred.
const SPACING: u64 = 2 * PULSE_RATE;

/// Enough to cover one chapter.
const MOST: usize = (CHAPTER_TICKS / SPACING - 1) as usize;

/// A lighter world replays a whole chapter in a moment, and a server may hold very many of those.
const LEAST_WEIGHT: usize = 1000;

/// Each is the world just after a step, before that tick's inputs.
#[derive(Clone, Default)]
pub struct Bookmarks(Vec<Arc<World>>);

impl Bookmarks {
    /// Whether a world that has just stepped, within `chapter`, is to be copied.
    pub fn is_due(world: &World, chapter: &Chapter) -> bool {
        let age = world.tick() - chapter.start.tick();
        age.is_multiple_of(SPACING) && age < CHAPTER_TICKS && world.weight() >= LEAST_WEIGHT
    }

    /// Copies `world` if it fits in `spare_weight`, in place of the bookmarks that are furthest from it.
    pub fn add(&mut self, world: &World, spare_weight: usize) {
        let left = spare_weight.checked_sub(world.weight());
        self.0.sort_by_key(|bookmark| bookmark.tick().abs_diff(world.tick()));
        self.0.truncate(MOST - 1);
        self.shed_to(left.unwrap_or(0));
        if left.is_some() {
            self.0.insert(0, Arc::new(world.clone()));
        }
    }

    /// Forgets those that are not of these ticks, and then as many as do not fit in `spare_weight`.
    pub fn keep(&mut self, ticks: Range<u64>, spare_weight: usize) {
        self.0.retain(|bookmark| ticks.contains(&bookmark.tick()));
        self.shed_to(spare_weight);
    }

    /// The copy from which `chapter` reaches `target` soonest.
    pub fn best_start(&self, chapter: &Chapter, target: u64) -> Arc<World> {
        let copies = self.0.iter().filter(|bookmark| bookmark.tick() <= target).chain([&chapter.start]);
        copies.max_by_key(|copy| copy.tick()).unwrap_or(&chapter.start).clone()
    }

    fn shed_to(&mut self, weight: usize) {
        while self.0.iter().map(|bookmark| bookmark.weight()).sum::<usize>() > weight {
            self.0.pop();
        }
    }
}
