//! Impacts between two bodies that touch nothing else. Each region resolves its own, in parallel.

use glam::Vec2;

use super::{PILE_WORK, jacobian::Jacobian, rebound::Approach};
use crate::{
    lanes::each_lane,
    slots::{SolverBodies, StepContext},
    solver::{AnyRow, Group, flag},
    timing::Timing,
    tolerance::{MAX_PUSH_SPEED, TINY},
};

/// In a group of fewer contacts, it is as quick to look for supports as to guess whether there are any.
const SMALL_GROUP: usize = 256;

/// Seconds. A pair that will leave its overlap this soon needs no push.
const PARTING_TIME: f32 = 0.25;

/// Scales of overlap that need no push at all.
const SLOP: f32 = 0.005;

/// Sizes of overlap that only a heap has. The soft solver parts one sooner, since it builds up a pressure.
const HEAP_DEPTH: f32 = 0.25;

impl Group {
    /// Leaves impending the lanes that may have supports.
    pub fn resolve_isolated_impacts(&mut self, bodies: &mut SolverBodies, context: &StepContext) {
        if !std::mem::take(&mut self.has_impacts) {
            return;
        }
        let suspect_all = self.contact_count() < SMALL_GROUP && self.rows().any(|row| row.status.active != 0);
        let mut any_left = false;
        // A `for` loop would pay for the nested iterators at every row.
        self.rows_mut().filter(|row| row.status.impending != 0).for_each(|row| {
            for lane in each_lane(std::mem::take(&mut row.status.impending)) {
                let locals = row.bodies.locals_in(lane).map(|local| local as usize);
                let is_in_pile = |slot: &usize| context.demand[*slot].island_work >= PILE_WORK;
                let is_suspect = suspect_all || row.may_be_supported(lane, locals, bodies, context);
                if is_suspect && !row.bodies.slots_in(lane).iter().any(is_in_pile) {
                    row.status.impending |= 1 << lane;
                    any_left = true;
                } else if row.status.inelastic & 1 << lane == 0 {
                    row.update_ball_normal(lane, locals, bodies, context);
                    row.bounce_pair(lane, locals, bodies, &context.timing);
                }
            }
        });
        self.has_impacts = any_left;
    }
}

impl AnyRow {
    /// False only for two plain bodies in free fall that can meet at just one point.
    #[inline(always)]
    fn may_be_supported(&self, lane: usize, locals: [usize; 2], bodies: &SolverBodies, context: &StepContext) -> bool {
        const SPECIAL: u32 =
            flag::WALL | flag::both(flag::JOINTED) | flag::both(flag::SEAMED) | flag::both(flag::SCENERY);
        let falls_freely = |(slot, local): (usize, usize)| {
            let fall = context.environment.gravity * (context.free_forces[slot].gravity_scale * context.timing.substep);
            let gain = bodies.motion[local].velocity - bodies.previous[local].velocity;
            gain.distance_squared(fall) <= 0.01 * fall.length_squared()
        };
        let meets_flat =
            || self.points.len() > 1 && self.impending_points(lane, locals, bodies, &context.timing).count() > 1;
        self.flags[lane] & SPECIAL != 0
            || !self.bodies.slots_in(lane).into_iter().zip(locals).all(falls_freely)
            || meets_flat()
    }

    /// The number, Jacobian and separation of each of a lane's points that will touch within the coming substep.
    #[inline(always)]
    pub(super) fn impending_points(
        &self,
        lane: usize,
        indices: [usize; 2],
        bodies: &SolverBodies,
        timing: &Timing,
    ) -> impl Iterator<Item = (usize, Jacobian, f32)> + use<> {
        let central = Jacobian::central(&self.bodies, lane, indices, self.normal.get(lane));
        let deltas = indices.map(|body| bodies.delta[body]);
        let mut found = [None; 2];
        for (number, (point, found)) in self.points.iter().zip(&mut found).enumerate() {
            let (jacobian, separation) =
                (central.normal_at(point, lane), point.separation_after(lane, central.linear, deltas));
            let touches = separation + jacobian.speed(bodies).min(0.0) * timing.substep < 0.0;
            *found = touches.then_some((number, jacobian, separation));
        }
        found.into_iter().flatten()
    }

    /// A ball that was struck since its normal was found meets the other somewhere else, and may already have done so.
    pub(super) fn update_ball_normal(
        &mut self,
        lane: usize,
        [a, b]: [usize; 2],
        bodies: &SolverBodies,
        context: &StepContext,
    ) {
        let (Some(point), true) = (self.points.first_mut(), self.status.balls) else { return };
        let ([slot_a, slot_b], step) = (self.bodies.slots_in(lane), context.timing.step);
        let start = context.frame[slot_b].origin - context.frame[slot_a].origin;
        let offset = start + (bodies.delta[b].translation - bodies.delta[a].translation);
        let velocity = bodies.motion[b].velocity - bodies.motion[a].velocity;
        let (reach, closing) = (point.tangent_angular[0][lane] - point.tangent_angular[1][lane], -offset.dot(velocity));
        let discriminant = closing * closing - velocity.length_squared() * (offset.length_squared() - reach * reach);
        let time = (closing - discriminant.max(0.0).sqrt()) / velocity.length_squared().max(TINY);
        if closing > 0.0 && time > -step {
            let normal = (offset + velocity * time.min(step)).normalize_or(Vec2::Y);
            self.normal.set(lane, normal);
            point.base_separation[lane] = normal.dot(start) - reach;
            point.separation[lane] = normal.dot(offset) - reach;
        }
    }

    /// Bounces a lane's two bodies as if they were alone, or hands the lane to the soft solver.
    pub(super) fn bounce_pair(&mut self, lane: usize, indices: [usize; 2], bodies: &mut SolverBodies, timing: &Timing) {
        // Two points that touch together act as one between them.
        let central = Jacobian::central(&self.bodies, lane, indices, self.normal.get(lane));
        let (mut count, mut separation, mut angular, mut tangent_angular) = (0.0, 0.0, Vec2::ZERO, Vec2::ZERO);
        for (number, jacobian, own_separation) in self.impending_points(lane, indices, bodies, timing) {
            (count, separation, angular) =
                (count + 1.0, separation + own_separation, angular + Vec2::from(jacobian.angular));
            tangent_angular += Vec2::from(central.tangent_at(&self.points[number], lane).angular);
        }
        if count == 0.0 {
            return;
        }
        self.status.touched |= 1 << lane;
        let (normal, scale) = (Jacobian { angular: (angular / count).into(), ..central }, self.scale_in(lane));
        let approach = Approach {
            separation: separation / count,
            speed: normal.speed(bodies),
            gain: normal.speed_gain(bodies),
            restitution: self.restitution[lane],
        };
        let (mass, depth_to_come) =
            (1.0 / normal.inverse_mass(bodies), -approach.separation - approach.speed * PARTING_TIME);

        if let Some(rebound) = approach.rebound(scale, timing) {
            normal.apply_impulse(bodies, mass * rebound.speed);
            normal.displace(bodies, mass * rebound.separation);
            let limit = self.friction[lane] * mass * rebound.speed;
            if limit > 0.0 {
                let tangent =
                    Jacobian { linear: central.linear.perp(), angular: (tangent_angular / count).into(), ..central };
                tangent.apply_friction(bodies, &mut 0.0, limit);
            }
        } else if approach.speed < approach.flight_speed() || depth_to_come > HEAP_DEPTH * self.size[lane] {
            self.activate(lane, indices, bodies);
        } else if depth_to_come > SLOP * scale {
            // Nothing presses them together, so moving them apart is enough, and changes no energy.
            normal.displace(bodies, mass * (-approach.separation / 4.0).min(MAX_PUSH_SPEED * scale * timing.substep));
        }
    }

    /// Has the soft solver take up a lane from where its bodies are now.
    pub(super) fn activate(&mut self, lane: usize, indices: [usize; 2], bodies: &SolverBodies) {
        let (normal, deltas) = (self.normal.get(lane), indices.map(|body| bodies.delta[body]));
        self.status.active |= 1 << lane;
        for point in &mut self.points {
            point.separation[lane] = point.separation_after(lane, normal, deltas);
        }
    }
}
