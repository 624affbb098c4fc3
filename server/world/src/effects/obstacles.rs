//! The rigid bodies among a cloud of points, as cloth and dots meet them.

use ballroom_physics::{BodyHandle, Bounds, Shape, State};
use ballroom_protocol::BodyId;
use foldhash::HashMap;
use glam::Vec2;

use crate::{TICK, room::Room};

/// Points that share one query of the engine. Neighbours in a list lie close together, so their box is small.
const GROUP: usize = 32;
/// Metres a second. A body that is faster may be noticed a tick late.
const FASTEST_EXPECTED: f32 = 40.0;

/// A copy of a body, which can be moved on between the engine's steps.
pub(super) struct Obstacle {
    pub(super) handle: BodyHandle,
    pub(super) state: State,
    /// Both are 0 for a body that forces do not move.
    pub(super) inverse_mass: f32,
    pub(super) inverse_inertia: f32,
    pub(super) friction: f32,
    gravity: Vec2,
    /// The cosine and sine of its angle.
    heading: Vec2,
    shape: Shape,
    reach: f32,
}

impl Obstacle {
    fn new(room: &Room, handle: BodyHandle) -> Self {
        let (record, shape) = (room.record_of(handle), room.engine.spec(handle).shape.clone());
        let inverse = |value: f32| if record.is_free() && value > 0.0 { value.recip() } else { 0.0 };
        Self {
            handle,
            state: room.engine.state(handle),
            inverse_mass: inverse(room.engine.mass(handle)),
            inverse_inertia: if record.body.lock_rotation { 0.0 } else { inverse(room.engine.inertia(handle)) },
            gravity: room.stage.gravity() * if record.is_free() { record.body.gravity_scale } else { 0.0 },
            heading: Vec2::from_angle(room.engine.state(handle).angle),
            friction: record.body.friction,
            reach: shape.reach(),
            shape,
        }
    }

    /// The direction and the distance by which a disc at `at` must move to be clear of this, if it is not.
    pub(super) fn way_out(&self, at: Vec2, radius: f32) -> Option<(Vec2, f32)> {
        let offset = at - self.state.position;
        if offset.length_squared() > (self.reach + radius).powi(2) {
            return None;
        }
        let nearest = self.shape.nearest(Vec2::new(self.heading.x, -self.heading.y).rotate(offset));
        (nearest.distance < radius).then(|| (self.heading.rotate(nearest.normal), radius - nearest.distance))
    }

    /// Moves it on as if nothing but gravity acted on it.
    pub(super) fn coast(&mut self, seconds: f32) {
        self.state.velocity += self.gravity * seconds;
        self.state.position += self.state.velocity * seconds;
        self.state.angle += self.state.spin * seconds;
        self.heading = Vec2::from_angle(self.state.angle);
    }

    pub(super) fn velocity_at(&self, point: Vec2) -> Vec2 {
        self.state.velocity + self.state.spin * (point - self.state.position).perp()
    }
}

/// The solid bodies that some points may meet in the coming tick.
#[derive(Default)]
pub(super) struct Nearby {
    pub(super) obstacles: Vec<Obstacle>,
    /// A point's index, and an obstacle's.
    pub(super) pairs: Vec<(usize, usize)>,
}

impl Nearby {
    /// `margin` covers a point's radius and its own travel.
    pub(super) fn find(room: &Room, points: &[Vec2], margin: f32, counts: impl Fn(BodyId) -> bool) -> Self {
        let mut nearby = Self::default();
        let search = margin + FASTEST_EXPECTED * TICK;
        if points.is_empty() || room.engine.in_bounds(bounds(points, search)).is_empty() {
            return nearby;
        }
        let mut known = HashMap::default();
        for (group, members) in points.chunks(GROUP).enumerate() {
            let area = bounds(members, 0.0);
            for handle in room.engine.in_bounds(area.grown(search)) {
                let found = known.entry(handle).or_insert_with(|| {
                    (!room.engine.spec(handle).sensor && counts(room.id_of(handle))).then(|| {
                        let obstacle = Obstacle::new(room, handle);
                        let speed = obstacle.state.velocity.length() + obstacle.state.spin.abs() * obstacle.reach;
                        nearby.obstacles.push(obstacle);
                        (nearby.obstacles.len() - 1, margin + speed * TICK)
                    })
                });
                let Some((index, probe)) = *found else { continue };
                let obstacle = &nearby.obstacles[index];
                // Most bodies are far slower than the search allowed for.
                if area.grown(obstacle.reach + probe).contains(obstacle.state.position) {
                    let near = |member: &usize| obstacle.way_out(members[*member], probe).is_some();
                    nearby.pairs.extend((0..members.len()).filter(near).map(|member| (group * GROUP + member, index)));
                }
            }
        }
        nearby
    }
}

pub(super) fn bounds(points: &[Vec2], margin: f32) -> Bounds {
    let (min, max) = points.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &point| (min.min(point), max.max(point)));
    Bounds { min: min - margin, max: max + margin }
}
