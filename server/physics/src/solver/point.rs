//! Point constraints hold two anchors together. They make hinges, welds and hands.
//!
//! Both directions are solved at once, with the 2×2 effective mass `K⁻¹`. For the separation `C` of the anchors:
//!
//! ```text
//! K = (1/mA + 1/mB) I + rA⊥ rA⊥ᵀ / IA + rB⊥ rB⊥ᵀ / IB
//! solve:  λ = mass_scale (λ − K⁻¹ (Ċ + bias_rate C))
//! relax:  λ = λ − K⁻¹ Ċ
//! ```

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::Vec2;

use super::{Anchors, anchors::AnchorColumns, body_pair::BodyPair, colouring::Colouring};
use crate::{
    lanes::{Bits, Column, Column2, LoadLanes, Wide2, each_lane, finite_or_zero, inverse},
    slots::{SolverBodies, StepContext},
    timing::{Softness, Timing},
};

#[derive(Clone, Copy)]
pub enum PointConstraint {
    Rigid,
    /// A spring with a limit in newtons. Its speed is not relaxed away.
    Spring {
        hertz: f32,
        damping_ratio: f32,
        max_force: f32,
    },
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct PointRow {
    hertz: Column,
    damping_ratio: Column,
    max_force: Column,
    pub anchors: AnchorColumns,
    bias_rate: Column,
    mass_scale: Column,
    /// Now.
    pub arms: [Column2; 2],
    separation: Column2,
    pub impulse: Column2,
    /// Summed over the group's `loaded_seconds`.
    pub total_impulse: Column2,
    pub rigid: Bits,
    springs: Bits,
}

impl PointRow {
    pub fn put(&mut self, lane: usize, anchors: &Anchors, constraint: PointConstraint) {
        self.anchors.put(lane, anchors);
        match constraint {
            PointConstraint::Rigid => self.rigid |= 1 << lane,
            PointConstraint::Spring { hertz, damping_ratio, max_force } => {
                self.springs |= 1 << lane;
                (self.hertz[lane], self.damping_ratio[lane], self.max_force[lane]) = (hertz, damping_ratio, max_force);
            }
        }
    }

    pub fn lanes(&self) -> Bits {
        self.rigid | self.springs
    }

    /// Brings the arms and the separation up to date.
    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, bodies: &SolverBodies) -> [Wide2<S>; 2] {
        let state = self.anchors.state(simd, bodies.delta);
        self.arms = [state.arms[0].to_column(), state.arms[1].to_column()];
        self.separation = state.separation.to_column();
        state.arms
    }

    fn set_softness(&mut self, timing: &Timing) {
        self.bias_rate.fill(timing.joint.bias_rate);
        self.mass_scale.fill(timing.joint.mass_scale);
        for lane in each_lane(self.springs) {
            let softness = Softness::new(self.hertz[lane], self.damping_ratio[lane], timing.substep);
            (self.bias_rate[lane], self.mass_scale[lane]) = (softness.bias_rate, softness.mass_scale);
        }
    }
}

impl Colouring<PointRow> {
    #[simd]
    pub fn prepare<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, context: &StepContext) {
        for row in self.rows_mut() {
            row.anchors.prepare(simd, context);
            row.set_softness(&context.timing);
            let impulse =
                Wide2::new(finite_or_zero(simd.wide(&row.impulse.x)), finite_or_zero(simd.wide(&row.impulse.y)));
            row.impulse = impulse.to_column();
            let (arms, mut previous) = (row.update(simd, bodies), row.anchors.bodies.load(simd, bodies.previous));
            apply_impulse(&mut previous, arms, -impulse);
            row.anchors.bodies.store(bodies.previous, previous);
        }
    }

    #[simd]
    pub fn solve<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, timing: &Timing) {
        for row in self.rows_mut() {
            let (mut pair, old) = (row.anchors.bodies.load(simd, bodies.motion), simd.wide2(&row.impulse));
            let arms = [simd.wide2(&row.arms[0]), simd.wide2(&row.arms[1])];
            let bias = simd.wide2(&row.separation) * simd.wide(&row.bias_rate);
            let mut impulse = (old + stopping_impulse(&pair, arms, bias)) * simd.wide(&row.mass_scale);
            if row.springs != 0 {
                let limited = impulse.clamp_length_max(simd.wide(&row.max_force) * timing.substep);
                impulse = Wide2::select(simd.mask(row.springs), limited, impulse);
            }
            apply_impulse(&mut pair, arms, impulse - old);
            row.impulse = impulse.to_column();
            row.anchors.bodies.store(bodies.motion, pair);
        }
    }

    #[simd]
    pub fn relax<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies) {
        let zero = Wide2::all(simd, Vec2::ZERO);
        for row in self.rows_mut() {
            let (old_arms, old) = ([simd.wide2(&row.arms[0]), simd.wide2(&row.arms[1])], simd.wide2(&row.impulse));
            let arms = row.update(simd, bodies);

            // The next warm start must turn the bodies by the new arms, or a swinging chain loses energy.
            let mut previous = row.anchors.bodies.load(simd, bodies.previous);
            previous
                .apply_angular_impulse((old_arms[0] - arms[0]).perp_dot(old), (old_arms[1] - arms[1]).perp_dot(old));
            row.anchors.bodies.store(bodies.previous, previous);

            let mut pair = row.anchors.bodies.load(simd, bodies.motion);
            let change = Wide2::select(simd.mask(row.springs), zero, stopping_impulse(&pair, arms, zero));
            apply_impulse(&mut pair, arms, change);
            row.impulse = (old + change).to_column();
            row.total_impulse = (simd.wide2(&row.total_impulse) + (old + change)).to_column();
            row.anchors.bodies.store(bodies.motion, pair);
        }
    }
}

/// `−K⁻¹ (Ċ + bias)`.
#[inline(always)]
fn stopping_impulse<S: Simd>(
    BodyPair { a, b }: &BodyPair<S>,
    [arm_a, arm_b]: [Wide2<S>; 2],
    bias: Wide2<S>,
) -> Wide2<S> {
    let error = (b.velocity + arm_b.perp() * b.spin) - (a.velocity + arm_a.perp() * a.spin) + bias;
    // Scaled by the pair's mass, so that the determinant neither overflows nor vanishes.
    let mass = inverse(a.inverse_mass + b.inverse_mass);
    let (turn_a, turn_b) = (arm_a * (a.inverse_inertia * mass), arm_b * (b.inverse_inertia * mass));
    // The 2×2 inverse, written as sums of positive terms. The usual form cancels to nothing on a very long arm.
    let determinant = turn_a.dot(arm_a) + turn_b.dot(arm_b) + turn_a.perp_dot(turn_b) * arm_a.perp_dot(arm_b) + 1.0;
    -(error + turn_a * arm_a.dot(error) + turn_b * arm_b.dot(error)) * (mass / determinant)
}

#[inline(always)]
fn apply_impulse<S: Simd>(pair: &mut BodyPair<S>, [arm_a, arm_b]: [Wide2<S>; 2], impulse: Wide2<S>) {
    pair.apply_linear_impulse(impulse, impulse);
    pair.apply_angular_impulse(arm_a.perp_dot(impulse), arm_b.perp_dot(impulse));
}
