//! Readies contact rows for a step: finds their manifolds and masses, and warm starts them.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    contact::{Contacts, OUT_OF_REACH, Point, Row, flag},
    geometry::Geometry,
    pair::{Line, Pair},
};
use crate::{
    collide::{Approach, OutlineAndDisc, Outlines, Placement, TwoHulls, balls, first_touch},
    lanes::{Load, Wide, Wide2, bits, gather, having, inverse, prefetch_beyond},
    parts::Parts,
    slots::{Moving, Placed},
    tuning::SUBSTEP,
};

/// Each of these returns whether a lane is arriving.
impl Contacts<1> {
    #[simd]
    pub fn prepare_balls<S: Simd>(&mut self, simd: S, moving: &mut Moving, placed: Placed) -> bool {
        let mut arriving = false;
        for row in self.rows_mut() {
            let (pair, placement, approach) = row.meet(simd, moving, placed);
            let manifold = balls(placement.offset, approach.velocity, approach.reach_a, approach.reach_b);
            arriving |= row.set_up::<S, true>(simd, moving, pair, Geometry::new(manifold));
        }
        arriving
    }

    #[simd]
    pub fn prepare_discs<S: Simd>(&mut self, simd: S, moving: &mut Moving, placed: Placed, parts: &Parts) -> bool {
        let mut arriving = false;
        for row in self.rows_mut() {
            let (pair, placement, mut approach) = row.meet(simd, moving, placed);
            let [x, y, radius_b, _] = gather(simd, &parts.place, &row.parts[1]);
            approach.reach_b = x.abs() + y.abs();
            let (mut geometry, stale) = row.recall(&placement, &approach);
            if stale.any_true() {
                let [.., radius_a, _] = gather(simd, &parts.place, &row.parts[0]);
                let outline = Outlines::gather(simd, &parts.corners, &row.outlines[0]);
                let pieces = OutlineAndDisc { outline, radius_a, centre_b: Wide2::new(x, y), radius_b };
                row.refresh(&mut geometry, stale, &placement, first_touch(&pieces, placement, approach));
            }
            arriving |= row.set_up::<S, false>(simd, moving, pair, geometry);
        }
        arriving
    }
}

impl Contacts<2> {
    #[simd]
    pub fn prepare_hulls<S: Simd>(&mut self, simd: S, moving: &mut Moving, placed: Placed, parts: &Parts) -> bool {
        let mut arriving = false;
        for row in self.rows_mut() {
            let (pair, placement, approach) = row.meet(simd, moving, placed);
            let (mut geometry, stale) = row.recall(&placement, &approach);
            if stale.any_true() {
                let [a, b] = &row.outlines;
                let pieces = TwoHulls {
                    a: Outlines::gather(simd, &parts.corners, a),
                    b: Outlines::gather(simd, &parts.corners, b),
                };
                row.refresh(&mut geometry, stale, &placement, first_touch(&pieces, placement, approach));
                row.follow_points(&geometry);
            }
            arriving |= row.set_up::<S, false>(simd, moving, pair, geometry);
        }
        arriving
    }
}

impl<const POINTS: usize> Row<[Point; POINTS]> {
    /// Looks up both bodies, and mixes their materials.
    #[inline(always)]
    fn meet<S: Simd>(&mut self, simd: S, moving: &Moving, placed: Placed) -> (Pair<S>, Placement<S>, Approach<S>) {
        let [slots_a, slots_b] = &self.links.slots;
        let [ax, ay, cosine_a, sine_a] = gather(simd, placed.frame, slots_a);
        let [bx, by, cosine_b, sine_b] = gather(simd, placed.frame, slots_b);
        let [inertia_a, grip_a, restitution_a, reach_a] = gather(simd, placed.traits, slots_a);
        let [inertia_b, grip_b, restitution_b, reach_b] = gather(simd, placed.traits, slots_b);
        // A wall is always the first of its pair.
        let is_wall = grip_a.simd_lt(0.0);
        let is_overruled = is_wall & restitution_a.simd_ge(0.0);
        self.friction = (is_wall.select(grip_b, grip_a) * grip_b).to_array();
        self.restitution = is_overruled.select(restitution_a, restitution_a.max(restitution_b)).to_array();
        self.links.inverse_inertias = [inertia_a.to_array(), inertia_b.to_array()];

        let pair = self.links.load(simd, moving.motion);
        let (rotation_a, rotation_b) = (Wide2::new(cosine_a, sine_a), Wide2::new(cosine_b, sine_b));
        let velocity = pair.b.velocity - pair.a.velocity;
        (
            pair,
            Placement { offset: Wide2::new(bx - ax, by - ay), rotation_a, rotation_b },
            Approach { velocity, spin_a: pair.a.spin, spin_b: pair.b.spin, reach_a, reach_b },
        )
    }

    #[inline(always)]
    fn set_up<S: Simd, const CENTRED: bool>(
        &mut self,
        simd: S,
        moving: &mut Moving,
        pair: Pair<S>,
        geometry: Geometry<S, POINTS>,
    ) -> bool {
        if moving.is_large {
            let [prepared, _] = Self::stretches(CENTRED);
            prefetch_beyond(self, prepared);
        }
        let (normal, flags) = (geometry.normal, simd.indices(&self.flags));
        let in_use = self.in_use(simd);
        let dull = in_use & simd.wide(&self.restitution).simd_le(0.0);
        let mut loaded = simd.mask(0);
        for point in &self.points {
            loaded |= simd.wide(&point.normal_impulse).simd_gt(0.0);
        }
        let engaged = dull | loaded;

        self.normal = normal.to_column();
        let (mut arriving, mut closing) = (simd.mask(0), simd.all(0.0));
        for (point, found) in self.points.iter_mut().zip(geometry.spots) {
            if !CENTRED {
                point.levers = [found.levers[0].to_array(), found.levers[1].to_array()];
            }
            point.tangent_levers = [found.tangent_levers[0].to_array(), found.tangent_levers[1].to_array()];
            let line: Line<S> = point.normal_line::<S, CENTRED>(normal);
            point.normal_mass = inverse(pair.give(line)).to_array();
            point.tangent_mass = inverse(pair.give(point.tangent_line(normal))).to_array();
            point.base_gap = in_use.select(found.gap, simd.all(OUT_OF_REACH)).to_array();
            point.gap = engaged.select(found.gap, simd.all(OUT_OF_REACH)).to_array();
            let speed = pair.speed(line);
            arriving |= arrives(found.gap, speed);
            closing = closing.max(-speed);
        }

        let status = &mut self.status;
        (status.engaged, status.dull, status.touched) = (bits(engaged), bits(dull), 0);
        status.flipped = bits(geometry.flipped);
        status.arriving = bits(arriving & in_use & !engaged);
        status.seamed = having(flags, flag::SEAMED[0] | flag::SEAMED[1]).any_true();
        status.guarded = having(flags, flag::GUARDED[0] | flag::GUARDED[1]).any_true();
        status.reported = having(flags, flag::REPORTED).any_true();
        if status.reported {
            self.closing = closing.to_array();
        }
        if loaded.any_true() {
            self.warm_start::<S, CENTRED>(simd, moving, normal);
        }
        self.status.arriving != 0
    }

    /// Takes the last step's impulses out of the previous velocities, so that extrapolating applies them again.
    #[inline(always)]
    fn warm_start<S: Simd, const CENTRED: bool>(&self, simd: S, moving: &mut Moving, normal: Wide2<S>) {
        let mut previous = self.links.load(simd, moving.previous);
        for point in &self.points {
            previous.push(point.normal_line::<S, CENTRED>(normal), -simd.wide(&point.normal_impulse));
            previous.push(point.tangent_line(normal), -simd.wide(&point.tangent_impulse));
        }
        self.links.store(moving.previous, previous);
    }
}

/// Whether a gap will be closed after one more substep.
#[inline(always)]
pub fn arrives<S: Simd>(gap: Wide<S>, speed: Wide<S>) -> crate::lanes::Mask<S> {
    (gap + speed.min(0.0) * SUBSTEP).simd_lt(0.0)
}
