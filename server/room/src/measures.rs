//! Serves `measure`. Summing a room visits every body, so one sum serves everyone who asks for a while.

use ballroom_protocol::BodyId;
use ballroom_protocol::measures::{Measures, Totals};
use ballroom_world::World;

/// The most bodies summed per tick, on average. That takes about a hundredth of a tick.
const BODIES_PER_TICK: usize = 5_000;

#[derive(Default)]
pub struct MeasureCache {
    totals: Totals,
    ticks_until_stale: usize,
}

impl MeasureCache {
    pub fn tick(&mut self) {
        self.ticks_until_stale = self.ticks_until_stale.saturating_sub(1);
    }

    pub fn measure(&mut self, world: &World, body: Option<BodyId>) -> Measures {
        if self.ticks_until_stale == 0 {
            *self = Self { totals: world.totals(), ticks_until_stale: 1 + world.body_count() / BODIES_PER_TICK };
        }
        Measures { totals: self.totals, body: body.and_then(|id| world.measure_body(id)) }
    }
}
