//! Knots against rigid bodies. Each pushes the other, so cloth catches a ball and sags under it.

use ballroom_physics::State;
use ballroom_protocol::BodyId;
use glam::{Vec2, Vec3A, Vec3Swizzles};

use super::{
    solver::{Knot, SUBSTEP},
    weave::Weave,
};
use crate::{TICK, effects::obstacles::Nearby, room::Room};

/// Metres a second. A knot that is found deep inside a body is eased out rather than shot out.
const FASTEST_ESCAPE: f32 = 40.0;
/// The most knot travel, in knot spacings, that is allowed for when looking for bodies.
const LOOKAHEAD: f32 = 4.0;

/// The bodies near one cloth, for one tick. Copies of them move in step with the knots; what the knots did to the
/// copies is then given to the real ones as a force.
pub(super) struct Contacts {
    nearby: Nearby,
    knot_radius: f32,
    inverse_knot_mass: f32,
    /// The impulse and the angular impulse that each obstacle has had.
    felt: Vec<(Vec2, f32)>,
}

impl Contacts {
    /// The cloth passes through the bodies that carry it.
    pub(super) fn find(weave: &Weave, room: &Room, carriers: &[BodyId]) -> Self {
        let points: Vec<Vec2> = weave.positions.iter().map(|position| position.xy()).collect();
        let fastest = weave.velocities.iter().map(|velocity| velocity.length_squared()).fold(0.0, f32::max).sqrt();
        let margin = 2.0 * weave.knot_radius + (fastest * TICK).min(LOOKAHEAD * weave.spacing.x);
        let nearby = Nearby::find(room, &points, margin, |id| !carriers.contains(&id));
        let felt = vec![(Vec2::ZERO, 0.0); nearby.obstacles.len()];
        Self { nearby, knot_radius: weave.knot_radius, inverse_knot_mass: weave.knot_mass.recip(), felt }
    }

    /// One substep: moves the obstacles on, and parts them from the knots.
    pub(super) fn solve(&mut self, knots: &mut [Knot]) {
        self.nearby.obstacles.iter_mut().for_each(|obstacle| obstacle.coast(SUBSTEP));
        for &(knot, index) in &self.nearby.pairs {
            let (obstacle, knot) = (&mut self.nearby.obstacles[index], &mut knots[knot]);
            let at = (knot.start + knot.moved).xy();
            if !knot.is_free {
                continue;
            }
            let Some((normal, depth)) = obstacle.way_out(at, self.knot_radius) else { continue };
            let depth = depth.min(FASTEST_ESCAPE * SUBSTEP);
            let slip =
                ((knot.moved - knot.before).xy() - obstacle.velocity_at(at) * SUBSTEP).reject_from_normalized(normal);
            let parting = normal * depth - slip.clamp_length_max(obstacle.friction * depth);

            // The parting is shared by mass. Times a mass, a distance is an impulse times the substep.
            let arm = at - obstacle.state.position;
            let turning = obstacle.inverse_inertia * arm.length_squared();
            let shove = parting / (self.inverse_knot_mass + obstacle.inverse_mass + turning);
            knot.moved += Vec3A::from((shove * self.inverse_knot_mass).extend(0.0));
            let (moved, turned) = (-shove * obstacle.inverse_mass, -arm.perp_dot(shove) * obstacle.inverse_inertia);
            let State { position, angle, velocity, spin } = &mut obstacle.state;
            (*position, *velocity) = (*position + moved, *velocity + moved / SUBSTEP);
            (*angle, *spin) = (*angle + turned, *spin + turned / SUBSTEP);
            self.felt[index].0 -= shove / SUBSTEP;
            self.felt[index].1 -= arm.perp_dot(shove) / SUBSTEP;
        }
    }

    pub(super) fn push_back(self, room: &mut Room) {
        for (obstacle, (impulse, twist)) in self.nearby.obstacles.iter().zip(self.felt) {
            if obstacle.inverse_mass > 0.0 && impulse != Vec2::ZERO {
                room.engine.apply_force(obstacle.handle, impulse / TICK, twist / TICK);
            }
        }
    }
}
