//! Knots against rigid bodies. Each pushes the other, so cloth catches a ball and sags under it.

use ballroom_physics::Kinematics;
use ballroom_protocol::BodyId;
use glam::{Vec2, Vec3A, Vec3Swizzles};

use super::{
    mesh::Mesh,
    solver::{Knot, SUBSTEP, SUBSTEPS},
};
use crate::{
    core::{Nearby, View},
    math::TICK,
};

/// Metres a second. A knot that is found deep inside a body is eased out rather than shot out.
const MAX_PUSH_OUT_SPEED: f32 = 40.0;
/// The most knot travel, in knot spacings, that is allowed for when looking for bodies.
const LOOKAHEAD: f32 = 4.0;

/// The bodies near one cloth, for one tick. Copies of them move in step with the knots; what the knots did to the
/// copies is then given to the real ones as a force.
pub(super) struct Contacts {
    nearby: Nearby,
    knot_radius: f32,
    inverse_knot_mass: f32,
    /// The impulse and the angular impulse that each obstacle has had.
    impulses: Vec<(Vec2, f32)>,
}

impl Contacts {
    /// The cloth passes through its `carriers`, which are in the order of ids.
    pub(super) fn find(mesh: &Mesh, view: &mut View, carriers: &[BodyId]) -> Self {
        let points: Vec<Vec2> = mesh.positions.iter().map(|position| position.xy()).collect();
        let fastest = mesh.velocities.iter().map(|velocity| velocity.length_squared()).fold(0.0, f32::max).sqrt();
        let margin = 2.0 * mesh.knot_radius + (fastest * TICK).min(LOOKAHEAD * mesh.spacing.x);
        let nearby = Nearby::find(view, &points, margin, SUBSTEPS as usize, carriers);
        let impulses = vec![(Vec2::ZERO, 0.0); nearby.obstacles.len()];
        Self { nearby, knot_radius: mesh.knot_radius, inverse_knot_mass: mesh.knot_mass.recip(), impulses }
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
            let Some((normal, depth)) = obstacle.penetration(at, self.knot_radius) else { continue };
            let depth = depth.min(MAX_PUSH_OUT_SPEED * SUBSTEP);
            let slip =
                ((knot.moved - knot.before).xy() - obstacle.velocity_at(at) * SUBSTEP).reject_from_normalized(normal);
            let parting = normal * depth - slip.clamp_length_max(obstacle.friction * depth);

            // The parting is shared by mass. Times a mass, a distance is an impulse times the substep.
            let arm = at - obstacle.state.position;
            let turning = obstacle.inverse_inertia * arm.length_squared();
            let correction = parting / (self.inverse_knot_mass + obstacle.inverse_mass + turning);
            knot.moved += Vec3A::from((correction * self.inverse_knot_mass).extend(0.0));
            let (moved, turned) =
                (-correction * obstacle.inverse_mass, -arm.perp_dot(correction) * obstacle.inverse_inertia);
            let Kinematics { position, angle, velocity, spin } = &mut obstacle.state;
            (*position, *velocity) = (*position + moved, *velocity + moved / SUBSTEP);
            (*angle, *spin) = (*angle + turned, *spin + turned / SUBSTEP);
            self.impulses[index].0 -= correction / SUBSTEP;
            self.impulses[index].1 -= arm.perp_dot(correction) / SUBSTEP;
        }
    }

    pub(super) fn apply_to_bodies(self, view: &mut View) {
        for (obstacle, (impulse, angular_impulse)) in self.nearby.obstacles.iter().zip(self.impulses) {
            if obstacle.inverse_mass > 0.0 && impulse != Vec2::ZERO {
                view.apply_force(obstacle.id, impulse / TICK, angular_impulse / TICK);
            }
        }
    }
}
