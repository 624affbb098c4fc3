//! Finds what overlaps each sensor, or passed through it during a step.

use std::collections::BTreeSet;

use super::{Contact, Engine, bodies::Body};
use crate::{
    BodyHandle, Kind, TICK, Touch,
    collide::{overlap_pieces, separate_pieces},
    geometry::Isometry,
    shape::Piece,
    tolerance::{MAX_SCALE, TOUCH_SEPARATION},
};

/// Pieces that sensors may look at in one tick, beyond four for each part. Only sensors piled on one spot need more.
const SENSING_BUDGET: usize = 50_000;

/// The share of that which even the shortest step gets, since it has as many pieces to look at.
const LEAST_SHARE: f32 = 0.25;

/// Conservative advancement gives up after this many, which only a long graze takes.
const MAX_ADVANCES: usize = 24;

#[derive(Clone, Default)]
pub(super) struct Sensors {
    pub all: BTreeSet<BodyHandle>,
    /// The sensor whose turn is first, if the last step ran out of budget.
    next: Option<BodyHandle>,
}

impl Engine {
    /// Adds what the sensors find in a step of `seconds`. Returns those that had a turn.
    pub(super) fn sense_in_turn(&mut self, seconds: f32, found: &mut Vec<Contact>) -> Vec<BodyHandle> {
        let share = (seconds / TICK).max(LEAST_SHARE);
        let (all, mut budget) =
            (&self.sensors.all, ((SENSING_BUDGET + 4 * self.parts.list.len()) as f32 * share) as usize);
        let mut turns: Vec<BodyHandle> = all.iter().copied().collect();
        turns.rotate_left(self.sensors.next.map_or(0, |next| all.range(..next).count()));
        let mut count = 0;
        while budget > 0 && count < turns.len() {
            budget = budget.saturating_sub(self.sense(turns[count], found));
            count += 1;
        }
        self.sensors.next = turns.get(count).copied();
        turns.truncate(count);
        turns
    }

    /// Returns how many pieces it looked at.
    fn sense(&self, handle: BodyHandle, found: &mut Vec<Contact>) -> usize {
        let (sensor, mut looked_at) = (&self.bodies[handle], 0);
        for piece in sensor.spec.shape.pieces() {
            let swept = self.swept_bounds(sensor, piece);
            self.each_piece_near(swept.grown(self.broad_phase.max_slack()), |other, body, other_piece| {
                looked_at += 1;
                let both_fixed = sensor.spec.kind == Kind::Fixed && body.spec.kind == Kind::Fixed;
                if body.spec.sensor || both_fixed || !sensor.spec.filter.admits(body.spec.filter) {
                    return;
                }
                let overlap = overlap_pieces(piece, self.shape_frame(sensor), other_piece, self.shape_frame(body));
                // A pair that was touching, and no longer is, has only parted.
                let is_passing = || {
                    swept.intersects(self.swept_bounds(body, other_piece)) && !self.events.are_touching(handle, other)
                };
                let passage =
                    || is_passing().then(|| self.first_touch([(sensor, piece), (body, other_piece)])).flatten();
                if let Some(Touch { point, normal, .. }) = overlap.or_else(passage) {
                    let speed = (self.velocity_at(handle, point) - self.velocity_at(other, point)).dot(normal).abs();
                    found.push(Contact { a: handle, b: Some(other), point, normal, speed, sensor: true });
                }
            });
        }
        looked_at
    }

    /// The frame of a body's shape at some share of the way through its last step.
    fn shape_frame_during(&self, body: &Body, share: f32) -> Isometry {
        let frame = self.frame_during(body.slot, share);
        Isometry { origin: frame.to_world(-body.pivot), ..frame }
    }

    /// The most that turning moved any of a body's surface in its last step. A ball's stays where it is.
    fn turning_distance(&self, body: &Body, piece: &Piece) -> f32 {
        self.slots.last_delta[body.slot].rotation.abs() * (piece.reach_from(body.pivot) - piece.radius)
    }

    fn swept_bounds(&self, body: &Body, piece: &Piece) -> crate::Bounds {
        let (end, back) = (piece.bounds(self.shape_frame(body)), self.slots.last_delta[body.slot].translation);
        let turning = self.turning_distance(body, piece).min(2.0 * self.slots.properties[body.slot].radius);
        end.union(crate::Bounds { min: end.min - back, max: end.max - back }).grown(turning)
    }

    /// Where two pieces first met in the last step, by conservative advancement.
    fn first_touch(&self, [(a, piece_a), (b, piece_b)]: [(&Body, &Piece); 2]) -> Option<Touch> {
        let translation = self.slots.last_delta[b.slot].translation - self.slots.last_delta[a.slot].translation;
        let turning = self.turning_distance(a, piece_a) + self.turning_distance(b, piece_b);
        let tolerance = self.slots.size[a.slot].min(self.slots.size[b.slot]).min(MAX_SCALE) * TOUCH_SEPARATION / 4.0;
        let mut share = 0.0;
        for _ in 0..MAX_ADVANCES {
            let touch =
                separate_pieces(piece_a, self.shape_frame_during(a, share), piece_b, self.shape_frame_during(b, share));
            let closing = turning - translation.dot(touch.normal);
            share -= touch.depth / closing;
            if touch.depth >= 0.0 || closing > 0.0 && share < 1.0 && touch.depth > -tolerance {
                return Some(touch);
            } else if closing <= 0.0 || share >= 1.0 {
                break;
            }
        }
        None
    }
}
