//! A contact's geometry as the solver uses it, and how long that is kept.
//!
//! A contact with a hull keeps its Jacobian until its bodies have moved by about twice its depth. That spares a resting
//! pile its collision tests. It also keeps the pile still: a light polygon squeezed between others would overshoot each
//! fresh normal, and rattle for ever.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::row::{Point, Row, flag};
use crate::{
    collide::{Manifold, Placement, Sweep},
    lanes::{Column2, LoadLanes, Mask, Wide, Wide2, having},
    timing::Timing,
    tolerance::TOUCH_SEPARATION,
};

/// Scales that the bodies of even the lightest contact may move before its manifold is found again. It shrinks
/// with stiffness as depths do, since a normal that lags keeps a rocking body going.
const LEAST_TOLERANCE: f32 = 0.005;

/// Metres more for each metre of depth. The error that this allows is of the second order.
const TOLERANCE_PER_DEPTH: f32 = 2.0;

/// And for each metre that they are apart, which is too little for them to have met.
const TOLERANCE_PER_SEPARATION: f32 = 0.25;

/// Scales by which a new point must be nearer to take over an old one's impulses. Without it, two points that nearly
/// coincide would pile theirs on one.
const MATCH_MARGIN: f32 = 0.01;

/// The cosine within which a new normal counts as the old one. Past it, the old impulses would push the wrong way.
const SAME_NORMAL: f32 = 0.7;

#[derive(Clone, Copy)]
pub struct PointGeometry<S: Simd> {
    pub angular: [Wide<S>; 2],
    pub tangent_angular: [Wide<S>; 2],
    pub separation: Wide<S>,
}

#[derive(Clone, Copy)]
pub struct Geometry<S: Simd, const POINTS: usize> {
    pub normal: Wide2<S>,
    pub flipped: Mask<S>,
    pub points: [PointGeometry<S>; POINTS],
}

/// How the bodies lay when each lane's manifold was found.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct CachedPlacement {
    offset: Column2,
    rotations: [Column2; 2],
}

impl<S: Simd, const POINTS: usize> Geometry<S, POINTS> {
    #[inline(always)]
    pub fn new(Manifold { normal, flipped, points: found, separation }: Manifold<S, POINTS>) -> Self {
        let mut points =
            [PointGeometry { angular: [separation; 2], tangent_angular: [separation; 2], separation }; POINTS];
        for (point, found) in points.iter_mut().zip(&found) {
            *point = PointGeometry {
                angular: [found.anchor_a.perp_dot(normal), found.anchor_b.perp_dot(normal)],
                tangent_angular: [found.anchor_a.dot(normal), found.anchor_b.dot(normal)],
                separation: found.separation,
            };
        }
        Self { normal, flipped, points }
    }
}

impl<const POINTS: usize> Row<[Point; POINTS]> {
    /// The geometry last found, with its separations brought up to date, and the lanes for which that will not do.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn cached_geometry<S: Simd>(
        &self,
        now: &Placement<S>,
        sweep: &Sweep<S>,
        timing: &Timing,
    ) -> (Geometry<S, POINTS>, Mask<S>) {
        let simd = now.offset.x.simd;
        let (normal, shift) = (simd.wide2(&self.normal), now.offset - simd.wide2(&self.cached.offset));
        let turn_a = simd.wide2(&self.cached.rotations[0]).unrotate(now.rotation_a);
        let turn_b = simd.wide2(&self.cached.rotations[1]).unrotate(now.rotation_b);

        let (mut depth, mut apart) = (simd.all(0.0), simd.all(f32::INFINITY));
        let mut points =
            [PointGeometry { angular: [depth; 2], tangent_angular: [depth; 2], separation: depth }; POINTS];
        for (geometry, point) in points.iter_mut().zip(&self.points) {
            let angular = [simd.wide(&point.angular[0]), simd.wide(&point.angular[1])];
            let tangent_angular = [simd.wide(&point.tangent_angular[0]), simd.wide(&point.tangent_angular[1])];
            let cached = simd.wide(&point.cached_separation);
            let separation = cached + normal.dot(shift) + (turn_b.y * angular[1] - turn_a.y * angular[0]);
            *geometry = PointGeometry { angular, tangent_angular, separation };
            (depth, apart) = (depth.max(-separation.max(cached)), apart.min(separation.min(cached)));
        }
        let moved = shift.x.abs() + shift.y.abs() + turn_a.y.abs() * sweep.radius_a + turn_b.y.abs() * sweep.radius_b;
        let has_spun = turn_a.x.simd_lt(0.5) | turn_b.x.simd_lt(0.5) & sweep.radius_b.simd_gt(0.0);
        let tolerance = depth * TOLERANCE_PER_DEPTH + apart.max(0.0) * TOLERANCE_PER_SEPARATION;
        let has_moved =
            moved.simd_gt(tolerance + self.scale(simd) * (LEAST_TOLERANCE / (timing.stiffness * timing.stiffness)));
        let stale = (has_spun | has_moved | !simd.mask(self.status.prepared)) & self.in_use(simd);
        (Geometry { normal, flipped: simd.mask(self.status.flipped), points }, stale)
    }

    /// Takes the `stale` lanes of `geometry` from a fresh manifold.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn refresh<S: Simd>(
        &mut self,
        geometry: &mut Geometry<S, POINTS>,
        stale: Mask<S>,
        now: &Placement<S>,
        manifold: Manifold<S, POINTS>,
    ) {
        let (fresh, simd) = (Geometry::new(manifold), now.offset.x.simd);
        let scale = self.scale(simd);
        let (was_prepared, flags) = (stale & simd.mask(self.status.prepared), simd.indices(&self.flags));
        let has_turned = was_prepared & fresh.normal.dot(geometry.normal).simd_lt(SAME_NORMAL);
        let mut has_jumped = has_turned;
        geometry.normal = Wide2::select(stale, fresh.normal, geometry.normal);
        geometry.flipped = stale & fresh.flipped | !stale & geometry.flipped;
        for ((kept, fresh), point) in geometry.points.iter_mut().zip(&fresh.points).zip(&mut self.points) {
            for side in 0..2 {
                kept.angular[side] = stale.select(fresh.angular[side], kept.angular[side]);
                kept.tangent_angular[side] = stale.select(fresh.tangent_angular[side], kept.tangent_angular[side]);
            }
            has_jumped |= was_prepared & fresh.separation.simd_lt(kept.separation.min(0.0) - scale * TOUCH_SEPARATION);
            for impulse in [&mut point.normal_impulse, &mut point.tangent_impulse] {
                *impulse = has_turned.select(simd.all(0.0), simd.wide(impulse)).to_array();
            }
            kept.separation = stale.select(fresh.separation, kept.separation);
            point.cached_separation = stale.select(fresh.separation, simd.wide(&point.cached_separation)).to_array();
        }
        let is_jointed = having(flags, flag::JOINTED[0]) & having(flags, flag::JOINTED[1]);
        self.flags = (has_jumped & is_jointed).select(flags | flag::NEEDS_ALLOWANCE, flags).to_array();
        let CachedPlacement { offset, rotations: [rotation_a, rotation_b] } = &mut self.cached;
        for (column, value) in [(offset, now.offset), (rotation_a, now.rotation_a), (rotation_b, now.rotation_b)] {
            *column = Wide2::select(stale, value, simd.wide2(column)).to_column();
        }
    }
}

impl Row<[Point; 2]> {
    /// Hands each point's impulses to the nearest new point. When a box rolls, its corner changes places in the pair.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn match_points<S: Simd>(&mut self, Geometry { points, normal, .. }: &Geometry<S, 2>) {
        let simd = normal.x.simd;
        let (zero, margin) = (Wide2::all(simd, glam::Vec2::ZERO), self.scale(simd) * MATCH_MARGIN);
        let mut inherited = [zero; 2];
        for (own, old) in self.points.iter().enumerate() {
            let place = simd.wide(&old.angular[1]);
            let impulses = Wide2::new(simd.wide(&old.normal_impulse), simd.wide(&old.tangent_impulse));
            let crosses =
                ((points[1 - own].angular[1] - place).abs() + margin).simd_lt((points[own].angular[1] - place).abs());
            inherited[own] = inherited[own] + Wide2::select(crosses, zero, impulses);
            inherited[1 - own] = inherited[1 - own] + Wide2::select(crosses, impulses, zero);
        }
        for (point, impulses) in self.points.iter_mut().zip(inherited) {
            (point.normal_impulse, point.tangent_impulse) = (impulses.x.to_array(), impulses.y.to_array());
        }
    }
}
