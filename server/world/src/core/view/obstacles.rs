//! The rigid bodies among a cloud of points, for effects that are made of particles.

use ballroom_physics::{Bounds, Kinematics, Shape};
use ballroom_protocol::BodyId;
use foldhash::HashMap;
use glam::Vec2;

use super::{BodyView, View};
use crate::math::{TICK, direction, square};

/// Points that share one query of the engine. Neighbours in a list lie close together, so their box is small.
const GROUP: usize = 32;
/// Metres a second. A body that is faster may be noticed a tick late.
const MAX_EXPECTED_SPEED: f32 = 40.0;
/// The tests that copying a body is worth, and that keeping a pair is. They bound the memory of both.
const COPY_TESTS: usize = 16;
const PAIR_TESTS: usize = 4;

/// A copy of a body, which can be moved on between the engine's steps.
pub(crate) struct Obstacle {
    pub(crate) id: BodyId,
    pub(crate) state: Kinematics,
    /// Both are 0 for a body that forces do not move.
    pub(crate) inverse_mass: f32,
    pub(crate) inverse_inertia: f32,
    pub(crate) friction: f32,
    gravity: Vec2,
    /// The cosine and sine of its angle.
    heading: Vec2,
    shape: Shape,
    reach: f32,
}

impl Obstacle {
    fn new(body: BodyView, gravity: Vec2) -> Self {
        let (description, state, is_free) = (body.description(), body.state(), body.is_free());
        let inverse = |value: f32| if value > 0.0 { value.recip() } else { 0.0 };
        Self {
            id: body.id(),
            state,
            inverse_mass: if is_free { inverse(body.mass()) } else { 0.0 },
            inverse_inertia: if is_free && !description.lock_rotation { inverse(body.inertia()) } else { 0.0 },
            gravity: gravity * if is_free { description.gravity_scale } else { 0.0 },
            heading: direction(state.angle),
            friction: description.friction,
            reach: body.shape().reach(),
            shape: body.shape().clone(),
        }
    }

    /// The direction and the distance by which a disc at `at` must move to be clear of this, if it is not.
    pub(crate) fn penetration(&self, at: Vec2, radius: f32) -> Option<(Vec2, f32)> {
        let offset = at - self.state.position;
        if offset.length_squared() > square(self.reach + radius) {
            return None;
        }
        let nearest = self.shape.nearest(Vec2::new(self.heading.x, -self.heading.y).rotate(offset));
        (nearest.distance < radius).then(|| (self.heading.rotate(nearest.normal), radius - nearest.distance))
    }

    /// Moves it on as if nothing but gravity acted on it.
    pub(crate) fn coast(&mut self, seconds: f32) {
        self.state.velocity += self.gravity * seconds;
        self.state.position += self.state.velocity * seconds;
        self.state.angle += self.state.spin * seconds;
        self.heading = direction(self.state.angle);
    }

    pub(crate) fn velocity_at(&self, point: Vec2) -> Vec2 {
        self.state.velocity + self.state.spin * (point - self.state.position).perp()
    }
}

/// The solid bodies that some points may meet in the coming tick.
#[derive(Default)]
pub(crate) struct Nearby {
    pub(crate) obstacles: Vec<Obstacle>,
    /// A point's index, and an obstacle's.
    pub(crate) pairs: Vec<(usize, usize)>,
}

impl Nearby {
    /// `margin` covers a point's radius and its own travel. Each pair that is found will be tested `uses` more times,
    /// and is paid for here. When the allowance of tests runs out, the remaining points meet nothing.
    /// The `ignored` bodies are in the order of ids.
    pub(crate) fn find(view: &mut View, points: &[Vec2], margin: f32, uses: usize, ignored: &[BodyId]) -> Self {
        let mut nearby = Self::default();
        let search = margin + MAX_EXPECTED_SPEED * TICK;
        if points.is_empty() || view.bodies_in(bounds_of(points, search)).next().is_none() {
            return nearby;
        }
        let mut known = HashMap::default();
        for (group, members) in points.chunks(GROUP).enumerate() {
            let area = bounds_of(members, 0.0);
            for handle in view.search(|| view.0.engine.in_bounds(area.grown(search))) {
                let mut tests = 0;
                let found = known.entry(handle).or_insert_with(|| {
                    let body = view.wrap(handle);
                    (!body.is_sensor() && ignored.binary_search(&body.id()).is_err()).then(|| {
                        let obstacle = Obstacle::new(body, view.gravity());
                        let speed = obstacle.state.velocity.length() + obstacle.state.spin.abs() * obstacle.reach;
                        tests += COPY_TESTS + uses + obstacle.shape.piece_count();
                        nearby.obstacles.push(obstacle);
                        (nearby.obstacles.len() - 1, margin + speed * TICK)
                    })
                });
                let Some((index, probe)) = *found else { continue };
                let (obstacle, before) = (&nearby.obstacles[index], nearby.pairs.len());
                let pieces = obstacle.shape.piece_count();
                // Most bodies are far slower than the search allowed for.
                if area.grown(obstacle.reach + probe).contains(obstacle.state.position) {
                    let near = |member: &usize| obstacle.penetration(members[*member], probe).is_some();
                    nearby.pairs.extend((0..members.len()).filter(near).map(|member| (group * GROUP + member, index)));
                    tests += members.len() * pieces + (nearby.pairs.len() - before) * (PAIR_TESTS + uses * pieces);
                }
                if !view.spend(tests) {
                    nearby.pairs.truncate(before);
                    return nearby;
                }
            }
        }
        nearby
    }
}

/// Returns the rectangle that holds these points, grown by `margin`.
pub(crate) fn bounds_of(points: &[Vec2], margin: f32) -> Bounds {
    let (min, max) = points.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &point| (min.min(point), max.max(point)));
    Bounds { min: min - margin, max: max + margin }
}
