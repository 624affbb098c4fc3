//! Pins hold two points together. They make hinges, welds and hands.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{Ends, colours::Colours, ends::EndsRow, pair::Pair};
use crate::{
    lanes::{Column, Column2, Load, Wide2, inverse, sane},
    slots::{Moving, Placed},
    tuning::{SUBSTEP, Softness},
};

#[derive(Clone, Copy)]
pub struct Pin {
    pub softness: Softness,
    /// Newtons. A pin with a limit is a spring, whose speed is not relaxed away.
    pub max_force: Option<f32>,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct PinRow {
    ends: EndsRow,
    bias_rate: Column,
    mass_scale: Column,
    /// Zero where there is no limit.
    max_impulse: Column,
    /// The arms and span now.
    arms: [Column2; 2],
    span: Column2,
    pub impulse: Column2,
}

impl PinRow {
    pub fn put(&mut self, lane: usize, ends: &Ends, pin: &Pin) {
        self.ends.put(lane, ends);
        (self.bias_rate[lane], self.mass_scale[lane]) = (pin.softness.bias_rate, pin.softness.mass_scale);
        self.max_impulse[lane] = pin.max_force.map_or(0.0, |force| (force * SUBSTEP).max(f32::MIN_POSITIVE));
    }

    /// Brings the arms and span up to date.
    #[inline(always)]
    fn follow<S: Simd>(&mut self, simd: S, moving: &Moving) -> [Wide2<S>; 2] {
        let stretch = self.ends.stretch(simd, moving.drift);
        (self.arms, self.span) = ([stretch.arms[0].to_column(), stretch.arms[1].to_column()], stretch.span.to_column());
        stretch.arms
    }
}

impl Colours<PinRow> {
    #[simd]
    pub fn prepare<S: Simd>(&mut self, simd: S, moving: &mut Moving, placed: Placed) {
        for row in self.rows_mut() {
            row.ends.prepare(simd, placed);
            row.impulse = Wide2::new(sane(simd.wide(&row.impulse.x)), sane(simd.wide(&row.impulse.y))).to_column();
            let (arms, mut previous) = (row.follow(simd, moving), row.ends.links.load(simd, moving.previous));
            apply(&mut previous, arms, -simd.wide2(&row.impulse));
            row.ends.links.store(moving.previous, previous);
        }
    }

    #[simd]
    pub fn push<S: Simd>(&mut self, simd: S, moving: &mut Moving) {
        for row in self.rows_mut() {
            let (mut pair, old) = (row.ends.links.load(simd, moving.motion), simd.wide2(&row.impulse));
            let (arms, limit) = ([simd.wide2(&row.arms[0]), simd.wide2(&row.arms[1])], simd.wide(&row.max_impulse));
            let bias = simd.wide2(&row.span) * simd.wide(&row.bias_rate);
            let mut impulse = (old + stopping_impulse(&pair, arms, bias)) * simd.wide(&row.mass_scale);
            if limit.simd_gt(0.0).any_true() {
                impulse = Wide2::select(limit.simd_gt(0.0), impulse.clamp_length_max(limit), impulse);
            }
            apply(&mut pair, arms, impulse - old);
            row.impulse = impulse.to_column();
            row.ends.links.store(moving.motion, pair);
        }
    }

    #[simd]
    pub fn relax<S: Simd>(&mut self, simd: S, moving: &mut Moving) {
        let zero = Wide2::all(simd, glam::Vec2::ZERO);
        for row in self.rows_mut() {
            let (old_arms, old) = ([simd.wide2(&row.arms[0]), simd.wide2(&row.arms[1])], simd.wide2(&row.impulse));
            let arms = row.follow(simd, moving);

            // The next warm start must turn the bodies by the new arms, or a swinging chain loses energy.
            let mut previous = row.ends.links.load(simd, moving.previous);
            previous.twist((old_arms[0] - arms[0]).perp_dot(old), (old_arms[1] - arms[1]).perp_dot(old));
            row.ends.links.store(moving.previous, previous);

            let mut pair = row.ends.links.load(simd, moving.motion);
            let change =
                Wide2::select(simd.wide(&row.max_impulse).simd_gt(0.0), zero, stopping_impulse(&pair, arms, zero));
            apply(&mut pair, arms, change);
            row.impulse = (old + change).to_column();
            row.ends.links.store(moving.motion, pair);
        }
    }
}

/// The impulse that makes the ends' relative velocity cancel `bias`.
#[inline(always)]
fn stopping_impulse<S: Simd>(Pair { a, b }: &Pair<S>, [arm_a, arm_b]: [Wide2<S>; 2], bias: Wide2<S>) -> Wide2<S> {
    let error = (b.velocity + arm_b.perp() * b.spin) - (a.velocity + arm_a.perp() * a.spin) + bias;
    // Scaled by the pair's mass, so that the determinant neither overflows nor vanishes.
    let mass = inverse(a.inverse_mass + b.inverse_mass);
    let (turn_a, turn_b) = (arm_a * (a.inverse_inertia * mass), arm_b * (b.inverse_inertia * mass));
    // The 2×2 inverse, written as sums of positive terms. The usual form cancels to nothing on a very long arm.
    let determinant = turn_a.dot(arm_a) + turn_b.dot(arm_b) + turn_a.perp_dot(turn_b) * arm_a.perp_dot(arm_b) + 1.0;
    -(error + turn_a * arm_a.dot(error) + turn_b * arm_b.dot(error)) * (mass / determinant)
}

#[inline(always)]
fn apply<S: Simd>(pair: &mut Pair<S>, [arm_a, arm_b]: [Wide2<S>; 2], impulse: Wide2<S>) {
    pair.shove(impulse);
    pair.twist(arm_a.perp_dot(impulse), arm_b.perp_dot(impulse));
}
