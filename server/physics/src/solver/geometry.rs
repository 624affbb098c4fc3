//! A contact's geometry as the solver uses it, and how long that is kept.
//!
//! A contact with a hull keeps its normal and levers until its bodies have moved by about twice its depth. That
//! spares a resting pile its collision tests. It also keeps the pile still: a light polygon squeezed between others
//! would overshoot each fresh normal, and rattle for ever.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::contact::{Point, Row};
use crate::{
    collide::{Approach, Manifold, Placement},
    lanes::{Column2, Load, Mask, Wide, Wide2},
};

/// Metres that the bodies of even the lightest contact may move before it is measured again.
const LEAST_TOLERANCE: f32 = 0.0005;

/// Metres more for each metre of depth. The error that this allows is of the second order.
const TOLERANCE_PER_DEPTH: f32 = 2.0;

#[derive(Clone, Copy)]
pub struct Spot<S: Simd> {
    pub levers: [Wide<S>; 2],
    pub tangent_levers: [Wide<S>; 2],
    pub gap: Wide<S>,
}

#[derive(Clone, Copy)]
pub struct Geometry<S: Simd, const POINTS: usize> {
    pub normal: Wide2<S>,
    pub flipped: Mask<S>,
    pub spots: [Spot<S>; POINTS],
}

/// How the bodies lay when each lane was measured. A rotation of zero is far from any real one, so it means never.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Measured {
    offset: Column2,
    rotations: [Column2; 2],
}

impl Measured {
    pub fn forget(&mut self, lane: usize) {
        self.rotations[0].set(lane, glam::Vec2::ZERO);
    }
}

impl<S: Simd, const POINTS: usize> Geometry<S, POINTS> {
    #[inline(always)]
    pub fn new(Manifold { normal, flipped, points, separation }: Manifold<S, POINTS>) -> Self {
        let mut spots = [Spot { levers: [separation; 2], tangent_levers: [separation; 2], gap: separation }; POINTS];
        for (spot, point) in spots.iter_mut().zip(&points) {
            *spot = Spot {
                levers: [point.anchor_a.perp_dot(normal), point.anchor_b.perp_dot(normal)],
                tangent_levers: [point.anchor_a.dot(normal), point.anchor_b.dot(normal)],
                gap: point.gap,
            };
        }
        Self { normal, flipped, spots }
    }
}

impl<const POINTS: usize> Row<[Point; POINTS]> {
    /// The geometry last measured, with its gaps brought up to date, and the lanes for which that will not do.
    #[inline(always)]
    pub fn recall<S: Simd>(&self, now: &Placement<S>, approach: &Approach<S>) -> (Geometry<S, POINTS>, Mask<S>) {
        let simd = now.offset.x.simd;
        let (normal, shift) = (simd.wide2(&self.normal), now.offset - simd.wide2(&self.measured.offset));
        let turn_a = simd.wide2(&self.measured.rotations[0]).unrotate(now.rotation_a);
        let turn_b = simd.wide2(&self.measured.rotations[1]).unrotate(now.rotation_b);

        let mut depth = simd.all(0.0);
        let mut spots = [Spot { levers: [depth; 2], tangent_levers: [depth; 2], gap: depth }; POINTS];
        for (spot, point) in spots.iter_mut().zip(&self.points) {
            let levers = [simd.wide(&point.levers[0]), simd.wide(&point.levers[1])];
            let tangent_levers = [simd.wide(&point.tangent_levers[0]), simd.wide(&point.tangent_levers[1])];
            let gap =
                simd.wide(&point.measured_gap) + normal.dot(shift) + (turn_b.y * levers[1] - turn_a.y * levers[0]);
            (*spot, depth) =
                (Spot { levers, tangent_levers, gap }, depth.max(-gap.max(simd.wide(&point.measured_gap))));
        }
        let moved =
            shift.x.abs() + shift.y.abs() + turn_a.y.abs() * approach.reach_a + turn_b.y.abs() * approach.reach_b;
        let has_spun = turn_a.x.simd_lt(0.5) | turn_b.x.simd_lt(0.5) & approach.reach_b.simd_gt(0.0);
        let stale = has_spun | moved.simd_gt(depth * TOLERANCE_PER_DEPTH + LEAST_TOLERANCE);
        (Geometry { normal, flipped: simd.mask(self.status.flipped), spots }, stale & self.in_use(simd))
    }

    /// Takes the `stale` lanes of `geometry` from a fresh manifold.
    #[inline(always)]
    pub fn refresh<S: Simd>(
        &mut self,
        geometry: &mut Geometry<S, POINTS>,
        stale: Mask<S>,
        now: &Placement<S>,
        manifold: Manifold<S, POINTS>,
    ) {
        let (fresh, simd) = (Geometry::new(manifold), now.offset.x.simd);
        geometry.normal = Wide2::select(stale, fresh.normal, geometry.normal);
        geometry.flipped = stale & fresh.flipped | !stale & geometry.flipped;
        for ((spot, fresh), point) in geometry.spots.iter_mut().zip(&fresh.spots).zip(&mut self.points) {
            for side in 0..2 {
                spot.levers[side] = stale.select(fresh.levers[side], spot.levers[side]);
                spot.tangent_levers[side] = stale.select(fresh.tangent_levers[side], spot.tangent_levers[side]);
            }
            spot.gap = stale.select(fresh.gap, spot.gap);
            point.measured_gap = stale.select(fresh.gap, simd.wide(&point.measured_gap)).to_array();
        }
        let Measured { offset, rotations: [rotation_a, rotation_b] } = &mut self.measured;
        for (column, value) in [(offset, now.offset), (rotation_a, now.rotation_a), (rotation_b, now.rotation_b)] {
            *column = Wide2::select(stale, value, simd.wide2(column)).to_column();
        }
    }
}

impl Row<[Point; 2]> {
    /// Hands each point's impulses to the nearest new point. When a box rolls, its corner changes places in the pair.
    #[inline(always)]
    pub fn follow_points<S: Simd>(&mut self, Geometry { spots, normal, .. }: &Geometry<S, 2>) {
        let simd = normal.x.simd;
        let zero = Wide2::all(simd, glam::Vec2::ZERO);
        let mut inherited = [zero; 2];
        for (own, old) in self.points.iter().enumerate() {
            let (lever, impulses) = (
                simd.wide(&old.levers[1]),
                Wide2::new(simd.wide(&old.normal_impulse), simd.wide(&old.tangent_impulse)),
            );
            // The margin keeps two points that nearly coincide from piling their impulses on one.
            let crosses =
                ((spots[1 - own].levers[1] - lever).abs() + 0.001).simd_lt((spots[own].levers[1] - lever).abs());
            inherited[own] = inherited[own] + Wide2::select(crosses, zero, impulses);
            inherited[1 - own] = inherited[1 - own] + Wide2::select(crosses, impulses, zero);
        }
        for (point, impulses) in self.points.iter_mut().zip(inherited) {
            (point.normal_impulse, point.tangent_impulse) = (impulses.x.to_array(), impulses.y.to_array());
        }
    }
}
