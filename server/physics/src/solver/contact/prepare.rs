//! Readies contact rows for a step: finds their manifolds and effective masses, and warm starts them.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    cache::Geometry,
    row::{Point, Row, flag},
    solve::{closes_hard, will_touch},
    storage::Contacts,
};
use crate::{
    collide::{OutlineAndDisc, Outlines, Placement, Sweep, TwoHulls, balls, time_of_impact_manifold},
    lanes::{LoadLanes, Wide2, bits, gather, having, inverse},
    slots::{SolverBodies, StepContext},
    solver::body_pair::BodyPair,
};

/// Each of these returns whether an impact is impending.
impl Contacts<1> {
    #[simd]
    pub fn prepare_balls<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, context: &StepContext) -> bool {
        let mut impending = false;
        for row in self.rows_mut() {
            let (pair, placement, sweep) = row.load_bodies(simd, bodies, context);
            let geometry = Geometry::new(balls(placement.offset, &sweep));
            impending |= row.prepare::<S, true>(simd, bodies, context, pair, geometry);
        }
        impending
    }

    #[simd]
    pub fn prepare_discs<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, context: &StepContext) -> bool {
        let (parts, mut impending) = (context.parts, false);
        for row in self.rows_mut() {
            let (pair, placement, mut sweep) = row.load_bodies(simd, bodies, context);
            let [x, y, radius_b, _] = gather(simd, &parts.circles, &row.parts[1]);
            sweep.radius_b = x.abs() + y.abs();
            let (mut geometry, stale) = row.cached_geometry(&placement, &sweep, &context.timing);
            if stale.any_true() {
                let [.., radius_a, _] = gather(simd, &parts.circles, &row.parts[0]);
                let outline = Outlines::gather(simd, &parts.corners, &row.outlines[0]);
                let pieces = OutlineAndDisc { outline, radius_a, centre_b: Wide2::new(x, y), radius_b };
                row.refresh(&mut geometry, stale, &placement, time_of_impact_manifold(&pieces, placement, sweep));
            }
            impending |= row.prepare::<S, false>(simd, bodies, context, pair, geometry);
        }
        impending
    }
}

impl Contacts<2> {
    #[simd]
    pub fn prepare_hulls<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, context: &StepContext) -> bool {
        let mut impending = false;
        for row in self.rows_mut() {
            let (pair, placement, sweep) = row.load_bodies(simd, bodies, context);
            let (mut geometry, stale) = row.cached_geometry(&placement, &sweep, &context.timing);
            if stale.any_true() {
                let pieces = TwoHulls {
                    a: Outlines::gather(simd, &context.parts.corners, &row.outlines[0]),
                    b: Outlines::gather(simd, &context.parts.corners, &row.outlines[1]),
                    scale: row.scale(simd),
                };
                row.refresh(&mut geometry, stale, &placement, time_of_impact_manifold(&pieces, placement, sweep));
                row.match_points(&geometry);
            }
            impending |= row.prepare::<S, false>(simd, bodies, context, pair, geometry);
        }
        impending
    }
}

impl<const POINTS: usize> Row<[Point; POINTS]> {
    /// Looks up both bodies, and mixes their materials.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn load_bodies<S: Simd>(
        &mut self,
        simd: S,
        bodies: &SolverBodies,
        context: &StepContext,
    ) -> (BodyPair<S>, Placement<S>, Sweep<S>) {
        let ([slots_a, slots_b], flags) = (&self.bodies.slots, simd.indices(&self.flags));
        let [ax, ay, cosine_a, sine_a] = gather(simd, context.frame, slots_a);
        let [bx, by, cosine_b, sine_b] = gather(simd, context.frame, slots_b);
        let [inertia_a, friction_a, restitution_a, radius_a] = gather(simd, context.properties, slots_a);
        let [inertia_b, friction_b, restitution_b, radius_b] = gather(simd, context.properties, slots_b);
        self.friction = (having(flags, flag::WALL).select(friction_b, friction_a) * friction_b).to_array();
        self.restitution =
            having(flags, flag::OWN_RESTITUTION).select(restitution_a, restitution_a.max(restitution_b)).to_array();
        self.bodies.inverse_inertias = [inertia_a.to_array(), inertia_b.to_array()];

        let pair = self.bodies.load(simd, bodies.motion);
        let (rotation_a, rotation_b) = (Wide2::new(cosine_a, sine_a), Wide2::new(cosine_b, sine_b));
        let sweep = Sweep {
            velocity: pair.b.velocity - pair.a.velocity,
            spin_a: pair.a.spin,
            spin_b: pair.b.spin,
            radius_a,
            radius_b,
            size: simd.wide(&self.size),
            seconds: context.timing.step,
        };
        (pair, Placement { offset: Wide2::new(bx - ax, by - ay), rotation_a, rotation_b }, sweep)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prepare<S: Simd, const BALLS: bool>(
        &mut self,
        simd: S,
        bodies: &mut SolverBodies,
        context: &StepContext,
        pair: BodyPair<S>,
        geometry: Geometry<S, POINTS>,
    ) -> bool {
        if context.prefetch {
            self.prefetch_to_prepare(BALLS);
        }
        let (normal, flags, timing) = (geometry.normal, simd.indices(&self.flags), &context.timing);
        self.normal = normal.to_column();
        for (point, found) in self.points.iter_mut().zip(geometry.points) {
            if !BALLS {
                point.angular = [found.angular[0].to_array(), found.angular[1].to_array()];
            }
            point.tangent_angular = [found.tangent_angular[0].to_array(), found.tangent_angular[1].to_array()];
            point.normal_mass = inverse(pair.inverse_mass(point.normal_jacobian::<S, BALLS>(normal))).to_array();
            point.tangent_mass = inverse(pair.inverse_mass(point.tangent_jacobian(normal))).to_array();
            point.base_separation = found.separation.to_array();
        }
        if having(flags, flag::NEEDS_ALLOWANCE | flag::HAS_ALLOWANCE).any_true()
            || timing.stiffness > 1.0 && self.is_crushed(simd, timing)
        {
            self.apply_allowance(&pair, bodies.previous, timing);
        }
        let mut remainder = simd.all(0.0);
        if timing.stiffness > 1.0 {
            // What rounding left out of the poses. A stiff contact far from the origin would turn it into jitter.
            let [ax, ay, ..] = gather(simd, bodies.delta, &self.bodies.locals[0]);
            let [bx, by, ..] = gather(simd, bodies.delta, &self.bodies.locals[1]);
            remainder = Wide2::new(bx - ax, by - ay).dot(normal);
        }

        let (scale, mut closing) = (self.scale(simd), simd.all(0.0));
        let (mut loaded, mut touching, mut hard) = (simd.mask(0), simd.mask(0), simd.mask(0));
        for point in &mut self.points {
            let separation = simd.wide(&point.base_separation) + remainder;
            point.separation = separation.to_array();
            let speed = pair.speed(point.normal_jacobian::<S, BALLS>(normal));
            let touches = will_touch(separation, speed, timing);
            loaded |= simd.wide(&point.normal_impulse).simd_gt(0.0);
            touching |= touches;
            hard |= touches & closes_hard(point, speed, scale);
            closing = closing.max(-speed);
        }

        let in_use = bits(self.in_use(simd));
        let inelastic = in_use & bits(simd.wide(&self.restitution).simd_le(0.0));
        let status = &mut self.status;
        (status.prepared, status.enabled, status.touched) = (in_use, in_use, 0);
        (status.active, status.inelastic) = (inelastic | bits(loaded), inelastic);
        status.impending = bits(touching) & in_use & !status.active | bits(hard) & inelastic;
        (status.flipped, status.balls) = (bits(geometry.flipped), BALLS);
        status.seamed = having(flags, flag::both(flag::SEAMED)).any_true();
        status.has_scenery = having(flags, flag::both(flag::SCENERY)).any_true();
        status.reported = having(flags, flag::REPORTED).any_true();
        if status.reported {
            self.closing = closing.to_array();
        }
        if loaded.any_true() {
            self.warm_start::<S, BALLS>(simd, bodies, normal);
        }
        self.status.impending != 0
    }

    /// Takes the last step's impulses out of the previous velocities, so that each substep applies them again.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn warm_start<S: Simd, const BALLS: bool>(&self, simd: S, bodies: &mut SolverBodies, normal: Wide2<S>) {
        let mut previous = self.bodies.load(simd, bodies.previous);
        for point in &self.points {
            previous.apply_impulse(point.normal_jacobian::<S, BALLS>(normal), -simd.wide(&point.normal_impulse));
            previous.apply_impulse(point.tangent_jacobian(normal), -simd.wide(&point.tangent_impulse));
        }
        self.bodies.store(bodies.previous, previous);
    }
}
