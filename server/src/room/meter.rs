//! Answers `measure`. Summing a room visits every body, so one sum serves everyone who asks for a while.

use ballroom_protocol::BodyId;
use ballroom_protocol::measures::{Measures, Totals};
use ballroom_world::World;

/// The most bodies summed per pulse, on average. That takes about a hundredth of one.
const BODIES_PER_PULSE: usize = 5_000;

#[derive(Default)]
pub struct Meter {
    totals: Totals,
    pulses_until_stale: usize,
}

impl Meter {
    pub fn pass_time(&mut self) {
        self.pulses_until_stale = self.pulses_until_stale.saturating_sub(1);
    }

    pub fn measure(&mut self, world: &World, body: Option<BodyId>) -> Measures {
        if self.pulses_until_stale == 0 {
            *self = Self { totals: world.totals(), pulses_until_stale: 1 + world.body_count() / BODIES_PER_PULSE };
        }
        Measures { totals: self.totals, body: body.and_then(|id| world.measure_body(id)) }
    }
}
