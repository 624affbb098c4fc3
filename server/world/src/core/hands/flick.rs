//! Works out the speed of a flick from drags that the network may have delayed and bunched.
//!
//! Arrival times say little about any one drag: six may land on one tick. Over several arrivals, though, they give
//! the rate at which the client sends, and the last few positions at that rate give the speed.

use std::collections::VecDeque;

use glam::Vec2;

use crate::math::TICK;

/// Drags remembered: a second's worth from a usual client.
const HISTORY: usize = 64;
/// Ticks of motion that a flick is measured over. Fewer would pick up jitter, and more the backswing.
const WINDOW: f32 = 5.0;
/// A wait of more ticks than this for each drag is the hand resting, not the client's send rate.
const REST: f32 = 9.0;

/// The recent path of a hand.
#[derive(Clone, Default)]
pub(super) struct Flick {
    drags: VecDeque<(u64, Vec2)>,
}

impl Flick {
    pub(super) fn record(&mut self, tick: u64, at: Vec2) {
        if self.drags.len() == HISTORY {
            self.drags.pop_front();
        }
        self.drags.push_back((tick, at));
    }

    /// The hand's velocity, or nothing if it had come to rest.
    pub(super) fn velocity(&mut self, now: u64) -> Option<Vec2> {
        let drags = &*self.drags.make_contiguous();
        let &(last_tick, end) = drags.last()?;
        let rate = SendRate::of(drags);
        if (now - last_tick) as f32 > REST.max(1.5 * rate.longest_gap) {
            return None;
        }
        let steps = ((WINDOW / rate.interval).round() as usize).max(1).min(rate.steps);
        let (_, start) = drags[drags.len() - 1 - steps];
        (steps > 0).then(|| (end - start) / (steps as f32 * rate.interval * TICK))
    }
}

/// How the drags since the hand last rested were sent.
struct SendRate {
    /// Ticks from one to the next.
    interval: f32,
    /// The most ticks between two arrivals.
    longest_gap: f32,
    /// How many moves there have been.
    steps: usize,
}

impl SendRate {
    fn of(drags: &[(u64, Vec2)]) -> Self {
        let (mut ticks, mut timed, mut longest_gap) = (0.0, 0, 0.0_f32);
        let mut bunches = drags.chunk_by(|a, b| a.0 == b.0).rev().peekable();
        let mut untimed = 0;
        while let Some(bunch) = bunches.next() {
            match bunches.peek().map(|earlier| (bunch[0].0 - earlier[0].0) as f32) {
                Some(gap) if gap <= REST * bunch.len() as f32 => {
                    ticks += gap;
                    timed += bunch.len();
                    longest_gap = longest_gap.max(gap);
                }
                _ => {
                    untimed = bunch.len();
                    break;
                }
            }
        }
        // A gesture that arrived all at once has no rate to measure. Screens send one drag a frame.
        let interval = if timed == 0 { 1.0 } else { ticks / timed as f32 };
        Self { interval, longest_gap, steps: timed + untimed - 1 }
    }
}
