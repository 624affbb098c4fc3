//! Moves bodies: the passes over slots that open a step, run in each substep, and close it.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::Vec2;

use super::{Drift, Motion, Moving, REGION, Resistance, Slots, Traits};
use crate::{
    Bounds, MAX_SPEED, MAX_SPIN, TICK,
    geometry::Frame,
    lanes::{Column, LANES, Load, Wide, Wide2, bits, each_lane, load, sane, store, wrap_angles},
    tuning::SUBSTEP,
};

/// Metres a second. A body whose every point is slower is calm, and may come to sleep.
const CALM_SPEED: f32 = 0.05;

/// Metres or radians a second. Anything slower is stopped, before it decays into subnormal numbers, which are slow.
const NO_SPEED: f32 = 1e-7;

/// The most that one step may move and turn a body, even when it is struck harder than its top speed allows.
const MAX_SHIFT: f32 = 2.0 * MAX_SPEED * TICK;
const MAX_TURN: f32 = 2.0 * MAX_SPIN * TICK;

#[derive(Clone, Copy)]
pub struct Air {
    pub gravity: Vec2,
    pub wind: Vec2,
}

impl Moving<'_> {
    /// Sets `previous` back by one substep of gravity and resistance, so that repeating the difference applies them.
    #[simd]
    pub fn accelerate<S: Simd>(&mut self, simd: S, resistance: &[Resistance], air: Air) {
        let groups = self.motion.as_chunks().0.iter().zip(self.previous.as_chunks_mut().0);
        for ((motion, previous), resistance) in groups.zip(resistance.as_chunks().0) {
            let [x, y, spin, inverse_mass] = load(simd, motion);
            let [gravity_scale, drag, spin_drag, deceleration] = load(simd, resistance);
            let velocity = Wide2::new(x, y);
            let mut pull =
                Wide2::all(simd, air.gravity) * gravity_scale + (Wide2::all(simd, air.wind) - velocity) * drag;
            if deceleration.simd_gt(0.0).any_true() {
                pull = pull - (velocity * (1.0 / TICK) + pull).clamp_length_max(deceleration);
            }
            let before = velocity - pull * SUBSTEP;
            store(previous, [before.x, before.y, spin + spin * spin_drag * SUBSTEP, inverse_mass]);
        }
    }

    /// Repeats the last substep's change in velocity. That applies every force and warm starts every constraint,
    /// without visiting one of them.
    #[simd]
    pub fn extrapolate<S: Simd>(&mut self, simd: S) {
        let (motion, previous) = (cast_slice_mut::<_, Column>(self.motion), cast_slice_mut::<_, Column>(self.previous));
        for (motion, previous) in motion.iter_mut().zip(previous) {
            let (now, before) = (simd.wide(motion), simd.wide(previous));
            (*motion, *previous) = ((now + (now - before)).to_array(), now.to_array());
        }
    }

    /// Moves every body at its velocity for one substep.
    #[simd]
    pub fn advance<S: Simd>(&mut self, simd: S) {
        let seconds = Wide::block_splat([SUBSTEP, SUBSTEP, SUBSTEP, 0.0].simd_into(simd));
        for (drift, motion) in cast_slice_mut::<_, Column>(self.drift).iter_mut().zip(cast_slice(self.motion)) {
            *drift = (simd.wide(drift) + simd.wide(motion) * seconds).to_array();
        }
    }
}

/// One region's slots, about to take up the step's movement.
pub struct Committing<'a> {
    first: usize,
    frame: &'a mut [[Frame; LANES]],
    angle: &'a mut [Column],
    motion: &'a mut [[Motion; LANES]],
    drift: &'a mut [[Drift; LANES]],
    travel: &'a mut [[Drift; LANES]],
    calm: &'a mut [Column],
    traits: &'a [[Traits; LANES]],
    range: &'a [[Bounds; LANES]],
    core: &'a [Column],
}

/// What a commit noticed.
#[derive(Default)]
pub struct Arrivals {
    /// Slots that ended outside their range.
    pub outside: Vec<usize>,
    /// Slots that moved far enough to have passed into something. Listed only on request.
    pub fast: Vec<usize>,
    /// The farthest that any point of any body moved.
    pub farthest: f32,
}

impl Slots {
    pub fn committing(&mut self) -> impl Iterator<Item = Committing<'_>> {
        const GROUPS: usize = REGION / LANES;
        let mut frame = self.frame.groups_mut().chunks_mut(GROUPS);
        let mut angle = self.angle.groups_mut().chunks_mut(GROUPS);
        let mut motion = self.motion.groups_mut().chunks_mut(GROUPS);
        let mut drift = self.drift.groups_mut().chunks_mut(GROUPS);
        let mut travel = self.travel.groups_mut().chunks_mut(GROUPS);
        let mut calm = self.calm.groups_mut().chunks_mut(GROUPS);
        let (traits, range, core) = (self.traits.groups(), self.range.groups(), self.core.groups());
        (0..).map_while(move |region| {
            Some(Committing {
                first: region * REGION,
                frame: frame.next()?,
                angle: angle.next()?,
                motion: motion.next()?,
                drift: drift.next()?,
                travel: travel.next()?,
                calm: calm.next()?,
                traits: &traits[region * GROUPS..],
                range: &range[region * GROUPS..],
                core: &core[region * GROUPS..],
            })
        })
    }
}

impl Committing<'_> {
    #[simd]
    pub fn commit<S: Simd>(self, simd: S, list_fast: bool) -> Arrivals {
        let mut arrivals = Arrivals::default();
        let (zero, mut farthest) = (simd.all(0.0), simd.all(0.0));
        for group in 0..self.frame.len() {
            let ([x, y, ..], [shift_x, shift_y, turn, _]) =
                (load(simd, &self.frame[group]), load(simd, &self.drift[group]));
            let (start, turn) = (Wide2::new(x, y), sane(turn).max(-MAX_TURN).min(MAX_TURN));
            let shift = Wide2::new(sane(shift_x), sane(shift_y)).clamp_length_max(simd.all(MAX_SHIFT));
            let (end, angle) = (start + shift, wrap_angles(simd.wide(&self.angle[group]) + turn));
            let (rotation, leftover) = (Wide2::from_angle(angle), shift - (end - start));
            store(&mut self.frame[group], [end.x, end.y, rotation.x, rotation.y]);
            self.angle[group] = angle.to_array();
            store(&mut self.travel[group], [shift.x, shift.y, turn, zero]);
            store(&mut self.drift[group], [leftover.x, leftover.y, zero, zero]);

            let [vx, vy, spin, inverse_mass] = load(simd, &self.motion[group]);
            let velocity = Wide2::new(flush(vx), flush(vy)).clamp_length_max(simd.all(MAX_SPEED));
            let spin = flush(spin).max(-MAX_SPIN).min(MAX_SPIN);
            store(&mut self.motion[group], [velocity.x, velocity.y, spin, inverse_mass]);

            let [.., reach] = load(simd, &self.traits[group]);
            let distance = (end - start).length();
            let swept = distance + turn.abs().min(2.0) * reach;
            let is_calm = swept.simd_lt(CALM_SPEED * TICK) & velocity.length_squared().simd_lt(CALM_SPEED * CALM_SPEED);
            self.calm[group] = is_calm.select(simd.wide(&self.calm[group]) + 1.0, zero).to_array();
            farthest = farthest.max(swept);

            let first = self.first + group * LANES;
            let [left, bottom, right, top] = load(simd, &self.range[group]);
            let outside = end.x.simd_lt(left) | end.y.simd_lt(bottom) | end.x.simd_gt(right) | end.y.simd_gt(top);
            arrivals.outside.extend(each_lane(bits(outside)).map(|lane| first + lane));
            if list_fast {
                let fast = swept.simd_gt(simd.wide(&self.core[group]) * 0.5) & inverse_mass.simd_gt(0.0);
                arrivals.fast.extend(each_lane(bits(fast)).map(|lane| first + lane));
            }
        }
        arrivals.farthest = farthest.reduce_max();
        arrivals
    }
}

#[inline(always)]
fn flush<S: Simd>(speed: Wide<S>) -> Wide<S> {
    speed.abs().simd_gt(NO_SPEED).select(sane(speed), speed.simd.all(0.0))
}
