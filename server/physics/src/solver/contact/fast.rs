//! Finds the moving pairs that are about to collide at a speed that is high for their size.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{AnyRow, flag};
use crate::{
    collide::closest_approach,
    lanes::{LoadLanes, Wide2, bits, each_lane, gather, having},
    slots::Slots,
};

#[derive(Clone, Copy)]
pub struct FastPair {
    pub slots: [usize; 2],
    /// Their relative travel in the time that was asked about, in metres and in sizes of the smaller.
    pub distance: f32,
    pub sizes: f32,
}

impl AnyRow {
    /// Adds the pairs whose bounding circles meet within `seconds`, over a relative travel of more than `min_sizes`.
    #[simd]
    pub fn find_fast<S: Simd>(&self, simd: S, slots: &Slots, seconds: f32, min_sizes: f32, found: &mut Vec<FastPair>) {
        let [slots_a, slots_b] = &self.bodies.slots;
        let ([ax, ay, ..], [bx, by, ..]) = (gather(simd, &slots.motion, slots_a), gather(simd, &slots.motion, slots_b));
        let (velocity, size) = (Wide2::new(bx - ax, by - ay), simd.wide(&self.size));
        let distance = velocity.length() * seconds;
        // What bounces off something at rest strikes nothing that it does not already look ahead to.
        let first_is_still =
            having(simd.indices(&self.flags), flag::WALL | flag::SCENERY[0]) & (ax.abs() + ay.abs()).simd_eq(0.0);
        let second_is_still = having(simd.indices(&self.flags), flag::SCENERY[1]) & (bx.abs() + by.abs()).simd_eq(0.0);
        let is_fast = distance.simd_gt(size * min_sizes) & !first_is_still & !second_is_still;
        if is_fast.any_true() {
            let ([ax, ay, ..], [bx, by, ..]) =
                (gather(simd, &slots.frame, slots_a), gather(simd, &slots.frame, slots_b));
            let reach = gather(simd, &slots.properties, slots_a)[3] + gather(simd, &slots.properties, slots_b)[3];
            let nearest = closest_approach(Wide2::new(bx - ax, by - ay), velocity, seconds);
            found.extend(each_lane(bits(is_fast & nearest.simd_lt(reach))).map(|lane| FastPair {
                slots: self.bodies.slots_in(lane),
                distance: distance[lane],
                sizes: distance[lane] / size[lane],
            }));
        }
    }
}
