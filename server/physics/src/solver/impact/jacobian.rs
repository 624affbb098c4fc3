//! One constraint's Jacobian, without SIMD. The equations are those of [`crate::solver::body_pair`].

use glam::{Vec2, Vec3};

use crate::{
    slots::{Motion, SolverBodies},
    solver::{body_pair::BodyColumns, contact::Point},
};

#[derive(Clone, Copy)]
pub struct Jacobian {
    /// Into the tables of the [`SolverBodies`] that it is used with.
    pub bodies: [usize; 2],
    pub inverse_inertias: [f32; 2],
    pub linear: Vec2,
    pub angular: [f32; 2],
}

impl Jacobian {
    /// Along `linear`, through both pivots.
    #[inline(always)]
    pub fn central(columns: &BodyColumns, lane: usize, bodies: [usize; 2], linear: Vec2) -> Self {
        let inverse_inertias = [columns.inverse_inertias[0][lane], columns.inverse_inertias[1][lane]];
        Self { bodies, inverse_inertias, linear, angular: [0.0; 2] }
    }

    /// The same normal, at a contact's point.
    #[inline(always)]
    pub fn normal_at(self, point: &Point, lane: usize) -> Self {
        Self { angular: [point.angular[0][lane], point.angular[1][lane]], ..self }
    }

    /// The tangent to this normal, at a contact's point.
    #[inline(always)]
    pub fn tangent_at(self, point: &Point, lane: usize) -> Self {
        let angular = [point.tangent_angular[0][lane], point.tangent_angular[1][lane]];
        Self { linear: self.linear.perp(), angular, ..self }
    }

    /// One body's part of `J`, as x, y and spin.
    #[inline(always)]
    pub fn side(&self, side: usize) -> Vec3 {
        self.linear.extend(self.angular[side]) * if side == 0 { -1.0 } else { 1.0 }
    }

    /// One body's part of `M⁻¹ Jᵀ`.
    #[inline(always)]
    pub fn response(&self, bodies: &SolverBodies, side: usize) -> Vec3 {
        self.side(side) * Vec2::splat(bodies.motion[self.bodies[side]].inverse_mass).extend(self.inverse_inertias[side])
    }

    #[inline(always)]
    pub fn speed(&self, bodies: &SolverBodies) -> f32 {
        self.speed_in(bodies.motion)
    }

    #[inline(always)]
    pub fn speed_in(&self, motions: &[Motion]) -> f32 {
        let [a, b] = self.bodies.map(|body| motions[body]);
        (b.velocity - a.velocity).dot(self.linear) + (b.spin * self.angular[1] - a.spin * self.angular[0])
    }

    /// How much the pivots' speed along it grows in each substep, from gravity and everything else that pushes.
    #[inline(always)]
    pub fn speed_gain(&self, bodies: &SolverBodies) -> f32 {
        let [a, b] = self.bodies.map(|body| bodies.motion[body].velocity - bodies.previous[body].velocity);
        (b - a).dot(self.linear)
    }

    #[inline(always)]
    pub fn inverse_mass(&self, bodies: &SolverBodies) -> f32 {
        self.side(0).dot(self.response(bodies, 0)) + self.side(1).dot(self.response(bodies, 1))
    }

    #[inline(always)]
    pub fn apply_impulse(&self, bodies: &mut SolverBodies, impulse: f32) {
        for side in 0..2 {
            bodies.change_velocity(self.bodies[side], self.response(bodies, side) * impulse);
        }
    }

    /// Stops the warm start from repeating an impulse.
    #[inline(always)]
    pub fn forget_impulse(&self, bodies: &mut SolverBodies, impulse: f32) {
        for side in 0..2 {
            let change = self.response(bodies, side) * impulse;
            let previous = &mut bodies.previous[self.bodies[side]];
            (previous.velocity, previous.spin) = (previous.velocity + change.truncate(), previous.spin + change.z);
        }
    }

    /// Moves the bodies as an impulse would speed them up.
    #[inline(always)]
    pub fn displace(&self, bodies: &mut SolverBodies, amount: f32) {
        for side in 0..2 {
            bodies.change_pose(self.bodies[side], self.response(bodies, side) * amount);
        }
    }

    /// Coulomb friction along a tangent. `total` is the impulse so far, which stays within `limit`.
    #[inline(always)]
    pub fn apply_friction(&self, bodies: &mut SolverBodies, total: &mut f32, limit: f32) {
        let new = (*total - self.speed(bodies) / self.inverse_mass(bodies)).clamp(-limit, limit);
        self.apply_impulse(bodies, new - std::mem::replace(total, new));
    }
}

impl SolverBodies<'_> {
    /// The previous velocity changes too, or the warm start would repeat the change.
    #[inline(always)]
    pub(super) fn change_velocity(&mut self, body: usize, change: Vec3) {
        for motion in [&mut self.motion[body], &mut self.previous[body]] {
            motion.velocity += change.truncate();
            motion.spin += change.z;
        }
    }

    #[inline(always)]
    pub(super) fn change_pose(&mut self, body: usize, change: Vec3) {
        self.delta[body].translation += change.truncate();
        self.delta[body].rotation += change.z;
    }
}
