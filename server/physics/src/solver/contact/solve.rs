//! The two passes over contacts in each substep, by projected Gauss-Seidel on accumulated impulses.
//!
//! For a point with separation `s`, normal speed `vn`, tangent speed `vt` and effective masses `mn` and `mt`:
//!
//! ```text
//! solve, before bodies move:   λn = max(0, λn − mn (vn + s / h))                         if s > 0
//!                              λn = max(0, mass_scale (λn − mn (vn + bias_rate s)))      otherwise
//! relax, after they move:      λn = max(0, λn − mn (vn + max(s, 0) / h))
//!                              λt = clamp(λt − mt vt, −μ λn, μ λn)
//! ```
//!
//! The first line is a speculative contact: bodies that are still apart may close their separation and no more. The
//! second pushes an overlap apart. Relaxing takes that speed away again, so that it does not become a bounce.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{row::Point, storage::Contacts};
use crate::{
    lanes::{LoadLanes, Mask, Wide, Wide2, bits, gather},
    slots::{SolverBodies, StepContext},
    solver::body_pair::BodyPair,
    timing::Timing,
    tolerance::{MAX_PUSH_SPEED, TOUCH_SEPARATION},
};

/// Scales a second. Solving two points in turn favours the second, which would spin a box that lands flat, so a row
/// that had to change a speed by this much is solved again.
const REPEAT_SPEED: f32 = 2.0;

const MAX_ITERATIONS: usize = 4;

/// Scales a second. An inelastic point that closes faster is an impact, and not just a load.
const HARD_IMPACT_SPEED: f32 = 5.0;

/// Gravity can close the last of a gap before the impact is seen, which loads the point by up to this share of it.
const EARLY_LOAD: f32 = 0.1;

/// Whether the last change in impulse calls for another iteration.
#[inline(always)]
fn needs_repeat<S: Simd>(points: &[Point], last_change: Wide<S>, scale: Wide<S>) -> bool {
    let [_, second] = points else { return false };
    last_change.abs().simd_gt(scale.simd.wide(&second.normal_mass) * scale * REPEAT_SPEED).any_true()
}

/// Each lane's bias rate and mass scale.
#[inline(always)]
pub fn contact_softness<S: Simd>(pair: &BodyPair<S>, timing: &Timing, points: usize) -> (Wide<S>, Wide<S>) {
    let (simd, scenery, moving) = (pair.a.spin.simd, timing.scenery_contact, timing.contact(points));
    let on_scenery = pair.a.inverse_mass.min(pair.b.inverse_mass).simd_eq(0.0);
    (
        on_scenery.select(simd.all(scenery.bias_rate), simd.all(moving.bias_rate)),
        on_scenery.select(simd.all(scenery.mass_scale), simd.all(moving.mass_scale)),
    )
}

/// The lanes in which a point will touch within the coming substep.
#[inline(always)]
pub fn will_touch<S: Simd>(separation: Wide<S>, speed: Wide<S>, timing: &Timing) -> Mask<S> {
    (separation + speed.min(0.0) * timing.substep).simd_lt(0.0)
}

/// The lanes in which a point that bears almost no load closes fast.
#[inline(always)]
pub fn closes_hard<S: Simd>(point: &Point, speed: Wide<S>, scale: Wide<S>) -> Mask<S> {
    let (load, mass) = (speed.simd.wide(&point.normal_impulse), speed.simd.wide(&point.normal_mass));
    speed.simd_lt(scale * -HARD_IMPACT_SPEED) & load.simd_le(mass * speed * -EARLY_LOAD)
}

impl<const POINTS: usize> Contacts<POINTS>
where
    [Point; POINTS]: Zeroable,
{
    #[simd]
    pub fn solve<S: Simd, const BALLS: bool>(&mut self, simd: S, bodies: &mut SolverBodies, context: &StepContext) {
        let timing = &context.timing;
        for row in self.rows_mut() {
            if row.status.active == 0 {
                continue;
            }
            if context.prefetch {
                row.prefetch_to_solve(BALLS);
            }
            let (mut pair, normal) = (row.bodies.load(simd, bodies.motion), simd.wide2(&row.normal));
            let (bias_rate, mass_scale) = contact_softness(&pair, timing, POINTS);
            let (solved, scale) = (simd.mask(row.status.active & row.status.enabled), row.scale(simd));
            for _ in 0..MAX_ITERATIONS {
                let mut change = simd.all(0.0);
                for point in &mut row.points {
                    let (jacobian, separation) =
                        (point.normal_jacobian::<S, BALLS>(normal), simd.wide(&point.separation));
                    let (old, apart) = (simd.wide(&point.normal_impulse), separation.simd_gt(0.0));
                    let push_out = (separation * bias_rate).max(scale * -MAX_PUSH_SPEED);
                    let bias = apart.select(separation * timing.inverse_substep, push_out);
                    let rigid = old - simd.wide(&point.normal_mass) * (pair.speed(jacobian) + bias);
                    let impulse = solved.select(apart.select(rigid, rigid * mass_scale).max(0.0), simd.all(0.0));
                    change = impulse - old;
                    pair.apply_impulse(jacobian, change);
                    point.normal_impulse = impulse.to_array();
                }
                if !needs_repeat(&row.points, change, scale) {
                    break;
                }
            }
            row.bodies.store(bodies.motion, pair);
        }
    }

    /// Returns whether an impact is impending, which it notes only if asked to `look_ahead`.
    #[simd]
    pub fn relax<S: Simd, const BALLS: bool>(
        &mut self,
        simd: S,
        bodies: &mut SolverBodies,
        context: &StepContext,
        look_ahead: bool,
    ) -> bool {
        let (timing, mut any_impending) = (&context.timing, false);
        for row in self.rows_mut() {
            if row.status.active == 0 && !look_ahead {
                continue;
            }
            if context.prefetch && row.status.active != 0 {
                row.prefetch_to_relax(BALLS);
            }
            let (mut pair, normal) = (row.bodies.load(simd, bodies.motion), simd.wide2(&row.normal));
            let [ax, ay, turn_a, _] = gather(simd, bodies.delta, &row.bodies.locals[0]);
            let [bx, by, turn_b, _] = gather(simd, bodies.delta, &row.bodies.locals[1]);
            let (parted, scale) = (Wide2::new(bx - ax, by - ay).dot(normal), row.scale(simd));

            let (mut separations, mut touching, mut hard) = ([parted; POINTS], simd.mask(0), simd.mask(0));
            let mut near = simd.mask(0);
            for (point, separation) in row.points.iter().zip(&mut separations) {
                let jacobian = point.normal_jacobian::<S, BALLS>(normal);
                *separation += simd.wide(&point.base_separation);
                if let Some([angular_a, angular_b]) = jacobian.angular {
                    *separation += turn_b * angular_b - turn_a * angular_a;
                }
                let speed = pair.speed(jacobian);
                let touches = will_touch(*separation, speed, timing);
                touching |= touches;
                if row.status.inelastic != 0 {
                    hard |= touches & closes_hard(point, speed, scale);
                }
                near |= separation.simd_lt(scale * TOUCH_SEPARATION);
            }
            let hard = bits(hard) & row.status.inelastic;

            if row.status.active != 0 {
                // The normal holds only for this step, so it must not slow what would touch after it.
                let near_or_soon = if look_ahead { !0 } else { bits(near) };
                let solved = simd.mask(row.status.active & row.status.enabled & near_or_soon & !hard);
                let mut pressed = simd.mask(0);
                for _ in 0..MAX_ITERATIONS {
                    let mut change = simd.all(0.0);
                    for (point, separation) in row.points.iter_mut().zip(separations) {
                        let (jacobian, old) =
                            (point.normal_jacobian::<S, BALLS>(normal), simd.wide(&point.normal_impulse));
                        let bias = separation.max(0.0) * timing.inverse_substep;
                        let rigid = old - simd.wide(&point.normal_mass) * (pair.speed(jacobian) + bias);
                        let impulse = solved.select(rigid.max(0.0), simd.all(0.0));
                        change = impulse - old;
                        pair.apply_impulse(jacobian, change);
                        point.normal_impulse = impulse.to_array();
                        pressed |= impulse.simd_gt(0.0) | separation.simd_lt(0.0);
                    }
                    if !needs_repeat(&row.points, change, scale) {
                        break;
                    }
                }
                for (point, separation) in row.points.iter_mut().zip(separations) {
                    let (jacobian, old) = (point.tangent_jacobian(normal), simd.wide(&point.tangent_impulse));
                    let limit = simd.wide(&row.friction) * simd.wide(&point.normal_impulse);
                    let impulse = (old - simd.wide(&point.tangent_mass) * pair.speed(jacobian)).max(-limit).min(limit);
                    pair.apply_impulse(jacobian, impulse - old);
                    point.tangent_impulse = impulse.to_array();
                    point.separation = separation.to_array();
                }
                row.bodies.store(bodies.motion, pair);
                row.status.active = row.status.active & row.status.enabled & bits(pressed) | row.status.inelastic;
            }
            row.status.touched |= bits(near) & row.status.enabled;
            if look_ahead {
                row.status.impending = (bits(touching) & !row.status.active | hard) & row.status.enabled;
                any_impending |= row.status.impending != 0;
            }
        }
        any_impending
    }
}
