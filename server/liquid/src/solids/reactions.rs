//! What the liquid does to each body in a tick, and how it expects that body to move.
//!
//! The pressure solve treats a body as free, but contacts, joints and hands may hold it. What they did on the last
//! tick shows in its change of velocity. As far as that cancelled its weight and the liquid's push, it is expected to
//! go on. Otherwise a stone on the bottom would seem to sink anew on every tick, and pump the liquid for ever.

use glam::{Vec2, Vec3A};

use super::{Hit, ImmersedBody};
use crate::{TICK, layout::GridLayout};

/// Cells. A loose body that reaches less far from its centre is too small for the grid.
const SMALL: f32 = 1.75;
/// A lighter body responds as if it had this share of the liquid's density, since the solve is not exact.
const MIN_RELATIVE_DENSITY: f32 = 0.02;

/// Motions and impulses are vectors of x, y and the angular part.
#[derive(Clone, Copy)]
pub struct Reaction {
    id: u32,
    pub is_small: bool,
    pub centre: Vec2,
    rotation: Vec2,
    /// The centre and rotation a tick ago.
    earlier: [Vec2; 2],
    pub reach: f32,
    pub motion: Vec3A,
    /// The motion that is expected after the next tick, with the liquid's impulses so far.
    pub expected: Vec3A,
    /// The inverses of its mass, twice, and of its moment of inertia.
    pub mobility: Vec3A,
    /// Its true mass over the mass that it responds with.
    lightness: f32,
    /// The part of `expected` that the liquid caused.
    change: Vec3A,
    received: Vec3A,
}

impl Reaction {
    pub fn add(&mut self, impulse: Vec3A) {
        self.received += impulse;
        self.change += impulse * self.mobility;
        self.expected += impulse * self.mobility;
    }

    /// An impulse at a point, with its moment.
    pub fn at(&self, point: Vec2, impulse: Vec2) -> Vec3A {
        impulse.extend((point - self.centre).perp_dot(impulse)).into()
    }

    pub fn velocity_at(&self, point: Vec2, motion: Vec3A) -> Vec2 {
        motion.truncate() + (point - self.centre).perp() * motion.z
    }

    pub fn is_free(&self) -> bool {
        self.mobility.x > 0.0
    }

    pub fn impulse(&self) -> Vec3A {
        self.received * self.lightness
    }

    /// The rotation, and then the shift, that take a point on it from where it was a tick ago to where it is.
    pub fn displacement(&self) -> [Vec2; 2] {
        let [centre, rotation] = self.earlier;
        if self.earlier == [self.centre, self.rotation] {
            return [Vec2::X, Vec2::ZERO];
        }
        let turn = self.rotation.rotate(Vec2::new(rotation.x, -rotation.y));
        [turn, self.centre - turn.rotate(centre)]
    }
}

#[derive(Clone, Default)]
pub struct Reactions {
    /// One for each body, in their order.
    pub list: Vec<Reaction>,
}

impl Reactions {
    pub fn begin(&mut self, bodies: &[ImmersedBody], density: f32, layout: GridLayout) {
        debug_assert!(bodies.is_sorted_by_key(|body| body.id), "the last tick's are found in one pass");
        let mut last_tick = std::mem::take(&mut self.list).into_iter().peekable();
        self.list.extend(bodies.iter().map(|body| {
            while last_tick.next_if(|last| last.id < body.id).is_some() {}
            let last = last_tick.next_if(|last| last.id == body.id);
            let area = body.pieces.iter().map(|piece| piece.area).sum::<f32>();
            let reach = body.pieces.iter().map(|piece| piece.reach_from(body.centre)).fold(0.0, f32::max);
            let lightness = (body.inverse_mass * area * density * MIN_RELATIVE_DENSITY).max(1.0).recip();
            let (motion, fall) = (Vec3A::from(body.velocity.extend(body.spin)), (body.gravity * TICK).extend(0.0));
            let support = last.filter(|_| body.inverse_mass > 0.0).map_or(Vec3A::ZERO, |last| {
                let unopposed = Vec3A::from(fall) + last.change;
                (motion - last.motion - unopposed).clamp((-unopposed).min(Vec3A::ZERO), (-unopposed).max(Vec3A::ZERO))
            });
            // A body that is not about where its velocity would take it was put there, and swept nothing along.
            let expected_start = body.centre - body.velocity * TICK;
            let travelled = last.filter(|last| {
                last.centre.distance(expected_start) < 2.0 * layout.side + last.motion.truncate().length() * TICK
            });
            Reaction {
                id: body.id,
                is_small: body.inverse_mass > 0.0 && reach < SMALL * layout.side,
                centre: body.centre,
                rotation: body.rotation,
                earlier: travelled.map_or([expected_start, body.rotation], |last| [last.centre, last.rotation]),
                reach,
                motion,
                expected: motion + Vec3A::from(fall) + support,
                mobility: Vec3A::new(body.inverse_mass, body.inverse_mass, body.inverse_inertia) * lightness,
                lightness,
                change: Vec3A::ZERO,
                received: Vec3A::ZERO,
            }
        }));
    }

    /// Gives bodies the momentum that particles lost on them. Each particle met its body as if that could not move, so
    /// the sum is scaled to what a collision with all of them at once would give.
    pub fn take_hits<'a>(&mut self, hits: impl Iterator<Item = &'a Hit>, particle_mass: f32) {
        let mut totals = vec![(Vec3A::ZERO, 0.0); self.list.len()];
        for hit in hits {
            let reaction = &self.list[hit.body];
            let unit = reaction.at(hit.point, hit.change.normalize_or_zero());
            totals[hit.body].0 -= reaction.at(hit.point, hit.change * particle_mass);
            totals[hit.body].1 += crate::poisson::dot(unit, unit * reaction.mobility) * particle_mass;
        }
        for (reaction, (impulse, relative_mass)) in self.list.iter_mut().zip(totals) {
            reaction.add(impulse / (1.0 + relative_mass));
        }
    }
}
