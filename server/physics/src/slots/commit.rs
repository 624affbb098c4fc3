//! Ends a step: adds each body's movement to its pose, and notes the bodies that need a closer look.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{ContactProperties, DeltaPose, Motion, REGION, Slots};
use crate::{
    Bounds, MAX_SPEED, MAX_SPIN,
    geometry::Isometry,
    lanes::{
        Column, LANES, LoadLanes, Wide, Wide2, bits, each_lane, finite_or_zero, inverse, load, store, wrap_angles,
    },
    tier::Tier,
    tolerance::MAX_SCALE,
};

/// Scales a second. A body whose every point is slower may come to sleep.
const SLEEP_SPEED: f32 = 0.5;

/// Metres or radians a second. Anything slower is stopped, before it decays into subnormal numbers, which are slow.
const NO_SPEED: f32 = 1e-7;

/// One region's slots, about to take up the step's movement.
pub struct RegionCommit<'a> {
    first: usize,
    frame: &'a mut [[Isometry; LANES]],
    angle: &'a mut [Column],
    motion: &'a mut [[Motion; LANES]],
    delta: &'a mut [[DeltaPose; LANES]],
    last_delta: &'a mut [[DeltaPose; LANES]],
    sleep_time: &'a mut [Column],
    properties: &'a [[ContactProperties; LANES]],
    range: &'a [[Bounds; LANES]],
    inradius: &'a [Column],
    size: &'a [Column],
}

/// What a commit noticed.
#[derive(Default)]
pub struct CommitReport {
    /// Slots that ended outside their range.
    pub outside: Vec<usize>,
    /// Slots that moved far enough to have passed into something. Listed only on request.
    pub fast: Vec<usize>,
    /// The farthest that any point of any body moved.
    pub farthest: f32,
}

impl Slots {
    pub fn region_commits(&mut self, tier: Tier) -> impl Iterator<Item = RegionCommit<'_>> {
        const GROUPS: usize = REGION / LANES;
        let slots = self.tier_range(tier);
        let groups = || slots.start / LANES..slots.end / LANES;
        let mut frame = self.frame.groups_mut()[groups()].chunks_mut(GROUPS);
        let mut angle = self.angle.groups_mut()[groups()].chunks_mut(GROUPS);
        let mut motion = self.motion.groups_mut()[groups()].chunks_mut(GROUPS);
        let mut delta = self.delta.groups_mut()[groups()].chunks_mut(GROUPS);
        let mut last_delta = self.last_delta.groups_mut()[groups()].chunks_mut(GROUPS);
        let mut sleep_time = self.sleep_time.groups_mut()[groups()].chunks_mut(GROUPS);
        let (properties, range) = (self.properties.groups(), self.range.groups());
        let (inradius, size) = (self.inradius.groups(), self.size.groups());
        groups().step_by(GROUPS).map_while(move |group| {
            Some(RegionCommit {
                first: group * LANES,
                frame: frame.next()?,
                angle: angle.next()?,
                motion: motion.next()?,
                delta: delta.next()?,
                last_delta: last_delta.next()?,
                sleep_time: sleep_time.next()?,
                properties: &properties[group..],
                range: &range[group..],
                inradius: &inradius[group..],
                size: &size[group..],
            })
        })
    }
}

impl RegionCommit<'_> {
    #[simd]
    pub fn commit<S: Simd>(self, simd: S, step: f32, list_fast: bool) -> CommitReport {
        let mut report = CommitReport::default();
        let (zero, mut farthest) = (simd.all(0.0), simd.all(0.0));
        // A body that is struck harder than its top speed allows may move this far, and no farther.
        let max_translation = simd.all(2.0 * MAX_SPEED * step);
        for group in 0..self.frame.len() {
            let [.., radius] = load(simd, &self.properties[group]);
            let max_spin = (inverse(radius) * MAX_SPEED).max(MAX_SPIN);
            let max_rotation = max_spin * (2.0 * step);
            let ([x, y, ..], [dx, dy, turn, _]) = (load(simd, &self.frame[group]), load(simd, &self.delta[group]));
            let (start, turn) = (Wide2::new(x, y), finite_or_zero(turn).max(-max_rotation).min(max_rotation));
            let translation = Wide2::new(finite_or_zero(dx), finite_or_zero(dy)).clamp_length_max(max_translation);
            let (end, angle) = (start + translation, wrap_angles(simd.wide(&self.angle[group]) + turn));
            let (rotation, remainder) = (Wide2::from_angle(angle), translation - (end - start));
            store(&mut self.frame[group], [end.x, end.y, rotation.x, rotation.y]);
            self.angle[group] = angle.to_array();
            store(&mut self.last_delta[group], [translation.x, translation.y, turn, zero]);
            store(&mut self.delta[group], [remainder.x, remainder.y, zero, zero]);

            let [vx, vy, spin, inverse_mass] = load(simd, &self.motion[group]);
            let velocity = Wide2::new(flush(vx), flush(vy)).clamp_length_max(simd.all(MAX_SPEED));
            let spin = flush(spin).max(-max_spin).min(max_spin);
            store(&mut self.motion[group], [velocity.x, velocity.y, spin, inverse_mass]);

            let swept = (end - start).length() + turn.abs().min(2.0) * radius;
            let slow = simd.wide(&self.size[group]).min(MAX_SCALE) * SLEEP_SPEED;
            let is_slow = swept.simd_lt(slow * step) & velocity.length_squared().simd_lt(slow * slow);
            self.sleep_time[group] = is_slow.select(simd.wide(&self.sleep_time[group]) + step, zero).to_array();
            farthest = farthest.max(swept);

            let first = self.first + group * LANES;
            let [left, bottom, right, top] = load(simd, &self.range[group]);
            let outside = end.x.simd_lt(left) | end.y.simd_lt(bottom) | end.x.simd_gt(right) | end.y.simd_gt(top);
            report.outside.extend(each_lane(bits(outside)).map(|lane| first + lane));
            if list_fast {
                let fast = swept.simd_gt(simd.wide(&self.inradius[group]) * 0.5) & inverse_mass.simd_gt(0.0);
                report.fast.extend(each_lane(bits(fast)).map(|lane| first + lane));
            }
        }
        report.farthest = farthest.reduce_max();
        report
    }
}

#[inline(always)]
fn flush<S: Simd>(speed: Wide<S>) -> Wide<S> {
    speed.abs().simd_gt(NO_SPEED).select(finite_or_zero(speed), speed.simd.all(0.0))
}
