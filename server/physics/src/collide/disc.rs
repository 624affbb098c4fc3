//! A hull or a disc, against a disc.

use fearless_simd::prelude::*;

use super::{Best, Collide, Edge, Manifold, ManifoldPoint, Outlines, Placement};
use crate::lanes::{LoadLanes, Wide, Wide2};

pub struct OutlineAndDisc<S: Simd> {
    pub outline: Outlines<S>,
    /// The first piece's radius, which counts only where it is a disc.
    pub radius_a: Wide<S>,
    /// The second piece, in its body's frame.
    pub centre_b: Wide2<S>,
    pub radius_b: Wide<S>,
}

impl<S: Simd> Collide<S, 1> for OutlineAndDisc<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn collide(&self, placement: &Placement<S>) -> Manifold<S, 1> {
        let arm_b = placement.rotation_b.rotate(self.centre_b);
        let centre = placement.rotation_a.unrotate(placement.offset + arm_b);
        let mut facing = Best::new(&self.outline);
        for index in 0..self.outline.count {
            let edge = self.outline.edge(index);
            facing.offer(edge, edge.normal.dot(centre - edge.from));
        }

        let (Edge { from, to, normal }, height) = (facing.edge, facing.score);
        let is_disc = normal.length_squared().simd_eq(0.0);
        let (before, beyond) = (normal.perp_dot(centre - from).simd_lt(0.0), normal.perp_dot(centre - to).simd_gt(0.0));
        let at_corner = is_disc | height.simd_gt(0.0) & (before | beyond);
        let from_corner = centre - Wide2::select(beyond, to, from);
        let normal = Wide2::select(at_corner, from_corner.normalize(), normal);
        let distance =
            at_corner.select(normal.dot(from_corner), height) - is_disc.select(self.radius_a, height.simd.all(0.0));

        let (normal, separation) = (placement.rotation_a.rotate(normal), distance - self.radius_b);
        let point = ManifoldPoint {
            anchor_a: placement.offset + arm_b - normal * distance,
            anchor_b: arm_b - normal * self.radius_b,
            separation,
        };
        Manifold { normal, separation, flipped: separation.simd.mask(0), points: [point] }
    }
}
