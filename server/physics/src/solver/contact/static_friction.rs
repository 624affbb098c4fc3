//! Gives a contact its coefficient of rest, for the steps in which it is not sliding.
//!
//! With the tangent speed `vt`, the normal speed `vn` and the change `Δvt` that the step is expected to bring, a contact
//! comes to rest if any of these holds:
//!
//! ```text
//! |vt| ≤ ε                   it is still
//! |vt| ≤ μs max(−vn, 0)      it lands within its cone of friction
//! vt (vt + Δvt) ≤ 0          it comes to a stop in this step
//! ```
//!
//! The solver leaves a little slip, so a contact stays at rest until it breaks away: it speeds up against all of its
//! friction, or is given more slip than that removes in a step.

use super::{AnyRow, flag};
use crate::{
    slots::{SolverBodies, StepContext},
    solver::impact::Jacobian,
    timing::SUBSTEPS,
};

/// `ε`, in scales a second.
const REST_SPEED: f32 = 0.02;

/// The share of its limit from which friction counts as used up.
const SATURATED: f32 = 0.98;

impl AnyRow {
    /// `bodies` are all of them, and have been warm started.
    pub fn apply_static_friction(&mut self, bodies: &SolverBodies, context: &StepContext) {
        for lane in 0..self.occupied().count() {
            let slots = self.bodies.slots_in(lane);
            let [a, b] = slots.map(|slot| context.sqrt_static_friction[slot]);
            let coefficient = if self.flags[lane] & flag::WALL != 0 { b } else { a } * b;
            if coefficient == self.friction[lane] {
                continue;
            }
            let central = Jacobian::central(&self.bodies, lane, slots, self.normal.get(lane));
            let tangent = central.tangent_at(&self.points[0], lane);
            let (slip, closing) = (tangent.speed(bodies), -central.normal_at(&self.points[0], lane).speed(bodies));
            let change = (slip - tangent.speed_in(bodies.previous)) * SUBSTEPS as f32;
            let limit = coefficient * self.points.iter().map(|point| point.normal_impulse[lane]).sum::<f32>();
            let resistance = -slip.signum() * self.points.iter().map(|point| point.tangent_impulse[lane]).sum::<f32>();
            let breaks_away = slip * tangent.speed_gain(bodies) > 0.0 && resistance >= SATURATED * limit
                || slip.abs() > limit * central.inverse_mass(bodies) * SUBSTEPS as f32;
            let is_at_rest = self.flags[lane] & flag::AT_REST != 0 && !breaks_away
                || slip.abs() <= (REST_SPEED * self.scale_in(lane)).max(coefficient * closing)
                || slip * (slip + change) <= 0.0;
            self.flags[lane] &= !flag::AT_REST;
            if is_at_rest {
                self.flags[lane] |= flag::AT_REST;
                self.friction[lane] = coefficient;
            }
        }
    }
}
