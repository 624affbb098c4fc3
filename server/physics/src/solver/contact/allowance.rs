//! Parts overlaps gently.
//!
//! A stiff contact that starts deep, or one that is suddenly made stiffer, would throw its bodies. So the depth that
//! its present impulse does not account for becomes an *allowance*, which the solver ignores and which then shrinks:
//!
//! ```text
//! allowance = depth − λ (1 − mass_scale) / (mass_scale bias_rate mn)
//! ```
//!
//! So does the depth of a crushed contact beyond that at which it pushes hardest.
//!
//! Jointed bodies can interlock, so that no push parts them, and forcing it would wind them up like a spring. Their
//! allowance shrinks only as they come apart, to which a weak force urges them.

use fearless_simd::prelude::*;

use super::{
    row::{Point, Row, flag},
    solve::contact_softness,
};
use crate::{
    TICK,
    lanes::{LoadLanes, having, inverse},
    slots::Motion,
    solver::body_pair::BodyPair,
    timing::Timing,
    tolerance::MAX_PUSH_SPEED,
};

/// The share of an allowance that goes each second, between bodies that are free to part.
const DECAY_RATE: f32 = 6.0;

/// The most speed and acceleration with which jointed bodies are urged apart, in scales and seconds.
const URGING_SPEED: f32 = 2.0;
const URGING_ACCELERATION: f32 = 100.0;

/// Scales. A smaller allowance is dropped.
const NEGLIGIBLE: f32 = 0.001;

impl<const POINTS: usize> Row<[Point; POINTS]> {
    /// Sets or shrinks each allowance, and adds it to the base separation.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply_allowance<S: Simd>(&mut self, pair: &BodyPair<S>, previous: &mut [Motion], timing: &Timing) {
        let simd = pair.a.spin.simd;
        let (flags, scale, zero) = (simd.indices(&self.flags), self.scale(simd), simd.all(0.0));
        let (bias_rate, mass_scale) = contact_softness(pair, timing, POINTS);
        let max_depth = scale * MAX_PUSH_SPEED / bias_rate;
        let depth_per_speed = (-mass_scale + 1.0) / (mass_scale * bias_rate);
        let is_jointed = having(flags, flag::JOINTED[0]) & having(flags, flag::JOINTED[1]);
        let (is_new, was_kept) = (having(flags, flag::NEEDS_ALLOWANCE), having(flags, flag::HAS_ALLOWANCE));

        let (mut remains, mut before, normal) =
            (simd.mask(0), self.bodies.load(simd, previous), simd.wide2(&self.normal));
        for point in &mut self.points {
            let depth = -simd.wide(&point.base_separation);
            let loaded_depth =
                simd.wide(&point.normal_impulse) * inverse(simd.wide(&point.normal_mass)) * depth_per_speed;
            let old = is_new.select(depth - loaded_depth, was_kept.select(simd.wide(&point.allowance), zero));
            let old = old.max(depth - max_depth).min(depth);

            // A contact that already pushes its hardest is not hurried.
            let speed = (old * DECAY_RATE).min(scale * MAX_PUSH_SPEED) * ((old - depth) * inverse(max_depth) + 1.0);
            let allowance = is_jointed.select(old, old - speed * timing.step);
            let is_kept = allowance.simd_gt(scale * NEGLIGIBLE);
            point.allowance = is_kept.select(allowance, zero).to_array();
            point.base_separation = (simd.wide(&point.allowance) - depth).to_array();
            remains |= is_kept;

            let jacobian = point.normal_jacobian::<S, false>(normal);
            let shortfall = speed.min(scale * URGING_SPEED) - pair.speed(jacobian);
            // Bodies that close fast are about to bounce, and would keep what they were given.
            let is_urged = is_jointed & is_kept & shortfall.simd_lt(scale * (2.0 * URGING_SPEED));
            let gain =
                (shortfall * (timing.substep / TICK)).min(scale * (URGING_ACCELERATION * timing.substep)).max(0.0);
            before.apply_impulse(jacobian, is_urged.select(-gain * simd.wide(&point.normal_mass), zero));
        }
        self.bodies.store(previous, before);
        let others = flags & !(flag::NEEDS_ALLOWANCE | flag::HAS_ALLOWANCE);
        self.flags = remains.select(others | flag::HAS_ALLOWANCE, others).to_array();
    }

    /// Whether any lane is deeper than it can push back from.
    #[inline(always)]
    pub fn is_crushed<S: Simd>(&self, simd: S, timing: &Timing) -> bool {
        let (limit, mut any) = (self.scale(simd) * (-MAX_PUSH_SPEED / timing.contact(POINTS).bias_rate), simd.mask(0));
        for point in &self.points {
            any |= simd.wide(&point.base_separation).simd_lt(limit);
        }
        (any & self.in_use(simd)).any_true()
    }
}
