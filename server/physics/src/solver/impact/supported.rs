//! Impacts on bodies that rest on something, are jointed, or meet at several points.
//!
//! First comes the compression: the impulses `λ` that stop the impact's points with no support closing and no joint
//! opening. With `A = J M⁻¹ Jᵀ` over all of those constraints, that is a linear complementarity problem. A bounce then
//! applies `(1 + e) λ`. This is Moreau's impact law, which never adds energy while `e ≤ 1`.

use std::collections::VecDeque;

use glam::DVec3;

use super::{
    jacobian::Jacobian,
    lcp::Problem,
    rebound::{Approach, Rebound},
    supports::{Constraint, ConstraintRole, JointLane, LaneId, Supports},
};
use crate::{
    lanes::each_lane,
    slots::{SolverBodies, StepContext},
    solver::{AnyRow, GroupId, Solver},
    tier::Tier,
};

/// Multiplications that take as long as reading one row, which is the unit of the budget.
const MULTIPLICATIONS_PER_ROW: usize = 8;

const FRICTION_ITERATIONS: usize = 4;

impl Solver {
    /// Resolves a group's remaining impacts. Once the `budget` is spent, their bodies bounce as if they were alone.
    pub fn resolve_supported_impacts(
        &mut self,
        group: GroupId,
        tier: Tier,
        bodies: &mut SolverBodies,
        context: &StepContext,
        budget: &mut usize,
    ) {
        if !std::mem::take(&mut self.group_mut(group).has_impacts) {
            return;
        }
        let rows = self.group(group).rows().enumerate();
        let mut impacts: VecDeque<LaneId> = rows
            .flat_map(|(row, it)| each_lane(it.status.impending).map(move |lane| LaneId { group, row, lane }))
            .collect();
        while *budget > 0
            && let Some(impact) = impacts.pop_front()
        {
            let (row, bit, mut work) = (self.row_mut(impact), 1 << impact.lane, impact.row / 4);
            if row.status.impending & bit != 0 {
                let slots = row.bodies.slots_in(impact.lane);
                row.update_ball_normal(impact.lane, slots, bodies, context);
                let is_bouncy = row.status.inelastic & bit == 0;
                if self.resolve_with_supports(impact, tier, bodies, context, &mut work).is_none() {
                    self.row_mut(impact).resolve_alone(impact.lane, bodies, context);
                }
                if is_bouncy {
                    work += self.group(group).row_count();
                    impacts.extend(self.following_impacts(impact, slots, bodies, context));
                }
            }
            *budget = budget.saturating_sub(work + 1);
        }
        for row in self.group_mut(group).rows_mut().filter(|_| *budget == 0) {
            each_lane(row.status.impending).for_each(|lane| row.resolve_alone(lane, bodies, context));
        }
    }

    /// Marks and returns the bounces that an impact's two `slots` now have in this same substep, as in Newton's cradle.
    fn following_impacts(
        &mut self,
        last: LaneId,
        slots: [usize; 2],
        bodies: &mut SolverBodies,
        context: &StepContext,
    ) -> Vec<LaneId> {
        let mut found = Vec::new();
        for (index, row) in self.group_mut(last.group).rows_mut().enumerate() {
            let idle = row.status.enabled & !row.status.inelastic & !row.status.impending;
            let struck = slots.iter().filter(|&&slot| idle != 0 && bodies.motion[slot].inverse_mass > 0.0);
            for lane in each_lane(idle & struck.fold(0, |lanes, &slot| lanes | row.bodies.lanes_with(slot))) {
                let (id, pair) = (LaneId { row: index, lane, ..last }, row.bodies.slots_in(lane));
                if id == last || row.is_support(lane, bodies, context) {
                    continue;
                }
                let closes = |(_, jacobian, _): (usize, Jacobian, f32)| jacobian.speed(bodies) < 0.0;
                if row.impending_points(lane, pair, bodies, &context.timing).any(closes) {
                    row.deactivate(lane, bodies);
                    row.status.impending |= 1 << lane;
                    found.push(id);
                }
            }
        }
        found
    }

    fn row_mut(&mut self, id: LaneId) -> &mut AnyRow {
        self.group_mut(id.group).rows_mut().nth(id.row).expect("rows stay put during a step")
    }

    /// Counts an impact among the loads that a joint has borne.
    fn add_to_total(&mut self, joint: JointLane, impulse: f32) {
        match joint {
            JointLane::Point(id, axis) => {
                let row = self.group_mut(id.group).points.rows_mut().nth(id.row).expect("rows stay put during a step");
                row.total_impulse.set(id.lane, row.total_impulse.get(id.lane) + axis * impulse);
            }
            JointLane::Scalar(id, sign) => {
                let row = self.group_mut(id.group).scalars.rows_mut().nth(id.row).expect("rows stay put during a step");
                row.total_impulse[id.lane] += sign * impulse;
            }
        }
    }

    /// Returns `None`, and changes nothing, if the impact is better resolved as that of a pair.
    fn resolve_with_supports(
        &mut self,
        impact: LaneId,
        tier: Tier,
        bodies: &mut SolverBodies,
        context: &StepContext,
        work: &mut usize,
    ) -> Option<()> {
        let row = self.group(impact.group).rows().nth(impact.row)?;
        let (scale, is_inelastic) = (row.scale_in(impact.lane), row.status.inelastic & 1 << impact.lane != 0);
        let Supports { bodies: slots, constraints, .. } =
            Supports::find(self, (impact, row), tier, bodies, context, work)?;
        // The soft solver stops a lone pair well by itself.
        let is_lone_pair =
            constraints.iter().all(|it| matches!(it.role, ConstraintRole::Impact { lane, .. } if lane == impact));
        if constraints.len() < 2 || is_inelastic && is_lone_pair {
            return None;
        }
        let (problem, mut multiplications) = (problem(&constraints, bodies), constraints.len().pow(2));
        let impulses = problem.solve(&mut multiplications);
        *work += multiplications / MULTIPLICATIONS_PER_ROW;
        let impulses = impulses?;
        let (approach, speed_after) = mean_approach(&constraints, &impulses, &problem.speeds_after(&impulses), bodies)?;
        let rebound = match is_inelastic {
            true => Rebound { speed: -approach.speed, separation: -approach.separation },
            false => approach.rebound(scale, &context.timing)?,
        };

        let [speed_factor, pose_factor] =
            [rebound.speed, rebound.separation].map(|it| it / (speed_after - approach.speed));
        for (slot, change) in slots.iter().zip(velocity_changes(&slots, &constraints, &impulses, bodies)) {
            bodies.change_velocity(*slot, change.as_vec3() * speed_factor);
            bodies.change_pose(*slot, change.as_vec3() * pose_factor);
        }
        apply_friction(&constraints, &impulses, speed_factor, bodies);
        for (constraint, &impulse) in constraints.iter().zip(&impulses) {
            if let Some(joint) = constraint.joint {
                self.add_to_total(joint, impulse as f32 * speed_factor);
            }
            if let ConstraintRole::Impact { lane: id, .. } = constraint.role {
                let (row, bit) = (self.row_mut(id), 1 << id.lane);
                (row.status.impending, row.status.touched) = (row.status.impending & !bit, row.status.touched | bit);
                if row.status.inelastic & bit != 0 {
                    row.activate(id.lane, constraint.jacobian.bodies, bodies);
                }
            }
        }
        Some(())
    }
}

impl AnyRow {
    /// Takes a lane from the soft solver, and its impulses out of the warm start.
    fn deactivate(&mut self, lane: usize, bodies: &mut SolverBodies) {
        let central = Jacobian::central(&self.bodies, lane, self.bodies.slots_in(lane), self.normal.get(lane));
        self.status.active &= !(1 << lane);
        for point in &mut self.points {
            central.normal_at(point, lane).forget_impulse(bodies, std::mem::take(&mut point.normal_impulse[lane]));
            central.tangent_at(point, lane).forget_impulse(bodies, std::mem::take(&mut point.tangent_impulse[lane]));
        }
    }

    fn resolve_alone(&mut self, lane: usize, bodies: &mut SolverBodies, context: &StepContext) {
        self.status.impending &= !(1 << lane);
        if self.status.inelastic & 1 << lane == 0 {
            self.bounce_pair(lane, self.bodies.slots_in(lane), bodies, &context.timing);
        }
    }
}

/// Only the impact's own closing speed is stopped here. Whatever else closes is the soft solver's to handle.
fn problem(constraints: &[Constraint], bodies: &SolverBodies) -> Problem {
    let mut problem = Problem::default();
    for (index, Constraint { role, jacobian, .. }) in constraints.iter().enumerate() {
        let responses = [0, 1].map(|side| jacobian.response(bodies, side).as_dvec3());
        let coupling = |other: &Constraint| -> f64 {
            let shared = [[0, 0], [0, 1], [1, 0], [1, 1]]
                .into_iter()
                .filter(|&[a, b]| jacobian.bodies[a] == other.jacobian.bodies[b]);
            shared.map(|[a, b]| responses[a].dot(other.jacobian.side(b).as_dvec3())).sum()
        };
        problem
            .rows
            .push(constraints[..=index].iter().map(coupling).enumerate().filter(|entry| entry.1 != 0.0).collect());
        problem.bilateral.push(matches!(role, ConstraintRole::Bilateral));
        problem.speeds.push(f64::from(match role {
            ConstraintRole::Impact { .. } => jacobian.speed(bodies),
            ConstraintRole::Unilateral => jacobian.speed(bodies).max(0.0),
            ConstraintRole::Bilateral => 0.0,
        }));
    }
    problem
}

/// The impact's points as one, each weighted by its impulse, and their speed after the compression. Returns `None` if
/// that could not stop them, as when scenery crushes a body against a wall.
fn mean_approach(
    constraints: &[Constraint],
    impulses: &[f64],
    speeds_after: &[f64],
    bodies: &SolverBodies,
) -> Option<(Approach, f32)> {
    let impacts = || {
        constraints
            .iter()
            .zip(impulses)
            .zip(speeds_after)
            .filter(|((it, _), _)| matches!(it.role, ConstraintRole::Impact { .. }))
    };
    let total: f64 = impacts().map(|((_, impulse), _)| impulse).sum();
    let (mut mean, mut mean_after) = (Approach::default(), 0.0);
    for ((Constraint { role, jacobian, .. }, impulse), &after) in impacts() {
        let (weight, &ConstraintRole::Impact { separation, restitution, .. }) = ((impulse / total) as f32, role) else {
            continue;
        };
        // Winding an overlap back along a straight line would lift a pendulum for nothing.
        mean.separation += weight * separation.max(0.0);
        mean.speed += weight * jacobian.speed(bodies);
        mean.gain += weight * jacobian.speed_gain(bodies);
        mean.restitution += weight * restitution;
        mean_after += weight * after as f32;
    }
    // The supports were taken to be still. If they are not, large impulses on them would do work.
    let power: f64 =
        constraints.iter().zip(impulses).map(|(it, impulse)| impulse * f64::from(it.jacobian.speed(bodies))).sum();
    let is_sound = (power / total / f64::from(mean.speed) - 1.0).abs() < 0.25;
    (is_sound && mean.speed < 0.0 && mean_after > mean.speed / 100.0).then_some((mean, mean_after))
}

/// `M⁻¹ Jᵀ λ` for each of `slots`. A light body's large impulses nearly cancel, so they are summed in double precision.
fn velocity_changes(
    slots: &[usize],
    constraints: &[Constraint],
    impulses: &[f64],
    bodies: &SolverBodies,
) -> Vec<DVec3> {
    let mut changes = vec![DVec3::ZERO; slots.len()];
    for (Constraint { jacobian, .. }, &impulse) in constraints.iter().zip(impulses) {
        for side in 0..2 {
            if let Some(body) = slots.iter().position(|&slot| slot == jacobian.bodies[side]) {
                changes[body] += jacobian.response(bodies, side).as_dvec3() * impulse;
            }
        }
    }
    changes
}

fn apply_friction(constraints: &[Constraint], impulses: &[f64], factor: f32, bodies: &mut SolverBodies) {
    let mut totals = vec![0.0; constraints.len()];
    debug_assert!(factor.is_finite(), "the compression changed the impact's speed");
    for _ in 0..FRICTION_ITERATIONS {
        for ((constraint, &impulse), total) in constraints.iter().zip(impulses).zip(&mut totals) {
            if let Some((tangent, friction)) = constraint.friction
                && friction * factor * impulse as f32 > 0.0
            {
                tangent.apply_friction(bodies, total, friction * factor * impulse as f32);
            }
        }
    }
}
