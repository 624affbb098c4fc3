//! Gathers the constraints that share an impact: its own points, and the contacts and joints that hold its bodies.

use glam::Vec2;

use super::{PILE_WORK, jacobian::Jacobian};
use crate::{
    lanes::each_lane,
    slots::{REGION, SolverBodies, StepContext},
    solver::{AnyRow, Group, GroupId, Solver},
    tier::Tier,
    tolerance::TOUCH_SEPARATION,
};

/// The search outward stops at this many constraints, or when this many bodies wait their turn. Solving costs the first
/// times the square of the second, so a tall stack is followed to the ground and a wide pile is not.
const MAX_CONSTRAINTS: usize = 192;
const MAX_FRONTIER: usize = 12;

/// The share of a body's weight below which a contact's load is only a touch.
const LEAST_LOAD: f32 = 0.1;

/// Where a constraint is stored.
#[derive(Clone, Copy, PartialEq)]
pub struct LaneId {
    pub group: GroupId,
    /// Among the group's rows of contacts, or of one kind of joint constraint.
    pub row: usize,
    pub lane: usize,
}

#[derive(Clone, Copy)]
pub enum ConstraintRole {
    /// A point that is about to touch.
    Impact { lane: LaneId, separation: f32, restitution: f32 },
    /// A contact that touches, or a limit that is reached. It can only push.
    Unilateral,
    /// A joint.
    Bilateral,
}

/// Where a joint's constraint is stored, and what a unit impulse adds to its total there.
#[derive(Clone, Copy)]
pub enum JointLane {
    Point(LaneId, Vec2),
    Scalar(LaneId, f32),
}

pub struct Constraint {
    pub role: ConstraintRole,
    pub jacobian: Jacobian,
    /// A contact's tangent and coefficient.
    pub friction: Option<(Jacobian, f32)>,
    pub joint: Option<JointLane>,
}

impl AnyRow {
    /// Whether a lane passes a blow on at once. Bouncy bodies that only touch pass it on by a bounce of their own.
    pub(super) fn is_support(&self, lane: usize, bodies: &SolverBodies, context: &StepContext) -> bool {
        let least = LEAST_LOAD * (context.environment.gravity.length() + self.scale_in(lane)) * context.timing.substep;
        let is_loaded = self.points.iter().any(|point| point.normal_impulse[lane] > least * point.normal_mass[lane]);
        let is_on_scenery = self.bodies.slots_in(lane).iter().any(|&slot| bodies.motion[slot].inverse_mass == 0.0);
        self.status.active & 1 << lane != 0 && (is_loaded || is_on_scenery || self.status.inelastic & 1 << lane != 0)
    }
}

/// A breadth-first search from an impact. Bodies are named by their slots.
pub struct Supports<'a, 'b> {
    solver_bodies: &'a SolverBodies<'b>,
    context: &'a StepContext<'a>,
    /// The two bodies of the impact, and its seconds from now.
    pair: [usize; 2],
    time: f32,
    /// The dynamic bodies reached. Those before `searched` have had their constraints added.
    pub bodies: Vec<usize>,
    searched: usize,
    pub constraints: Vec<Constraint>,
}

impl<'a, 'b> Supports<'a, 'b> {
    /// Returns `None` if there is no longer an impact, or if it is one on a pile. Adds the rows that it read to `work`.
    pub fn find(
        solver: &Solver,
        (impact, row): (LaneId, &AnyRow),
        tier: Tier,
        solver_bodies: &'a SolverBodies<'b>,
        context: &'a StepContext<'a>,
        work: &mut usize,
    ) -> Option<Self> {
        let pair = row.bodies.slots_in(impact.lane);
        let (_, jacobian, separation) =
            row.impending_points(impact.lane, pair, solver_bodies, &context.timing).next()?;
        let time = separation / -jacobian.speed(solver_bodies);
        let mut found =
            Self { solver_bodies, context, pair, time, bodies: Vec::new(), searched: 0, constraints: Vec::new() };
        found.add_contact(impact, row, true);
        while let Some(&slot) = found.bodies.get(found.searched)
            && found.constraints.len() < MAX_CONSTRAINTS
            && found.bodies.len() - found.searched <= MAX_FRONTIER
        {
            if context.demand[slot].island_work >= PILE_WORK {
                return None;
            }
            for id in [GroupId::Region(slot / REGION), GroupId::Border(tier)] {
                *work += solver.group(id).row_count() + solver.group(id).constraint_count() / 64;
                found.add_contacts_of(slot, id, solver.group(id), impact);
                found.add_joints_of(slot, id, solver.group(id));
            }
            found.searched += 1;
        }
        Some(found)
    }

    /// Whether a constraint between these slots has yet to be added.
    fn is_new(&self, slots: [usize; 2]) -> bool {
        !self.bodies[..self.searched].iter().any(|body| slots.contains(body))
    }

    fn add_contacts_of(&mut self, slot: usize, group_id: GroupId, group: &Group, impact: LaneId) {
        for (index, row) in group.rows().enumerate() {
            let candidates = (row.status.active | row.status.impending) & row.status.enabled;
            for lane in each_lane(if candidates == 0 { 0 } else { candidates & row.bodies.lanes_with(slot) }) {
                let id = LaneId { group: group_id, row: index, lane };
                if id != impact && self.is_new(row.bodies.slots_in(lane)) {
                    self.add_contact(id, row, row.status.impending & 1 << lane != 0 && self.is_simultaneous(row, lane));
                }
            }
        }
    }

    /// Whether a lane is the same two bodies meeting at another place, at the same moment. All scenery is one body.
    fn is_simultaneous(&self, row: &AnyRow, lane: usize) -> bool {
        let (slots, bodies) = (row.bodies.slots_in(lane), self.solver_bodies);
        let movable = |slots: [usize; 2]| {
            let [a, b] = slots.map(|slot| Some(slot).filter(|&slot| bodies.motion[slot].inverse_mass > 0.0));
            [a.min(b), a.max(b)]
        };
        let mut points = row.impending_points(lane, slots, bodies, &self.context.timing);
        let tolerance = row.scale_in(lane) * TOUCH_SEPARATION;
        movable(slots) == movable(self.pair)
            && points
                .any(|(_, jacobian, separation)| (separation + jacobian.speed(bodies) * self.time).abs() < tolerance)
    }

    fn add_contact(&mut self, id: LaneId, row: &AnyRow, is_impact: bool) {
        let (lane, bodies) = (id.lane, self.solver_bodies);
        let central = Jacobian::central(&row.bodies, lane, row.bodies.slots_in(lane), row.normal.get(lane));
        for point in &row.points {
            let jacobian = central.normal_at(point, lane);
            let separation =
                point.separation_after(lane, central.linear, central.bodies.map(|slot| bodies.delta[slot]));
            let role = if is_impact && separation + jacobian.speed(bodies).min(0.0) * self.context.timing.substep < 0.0
            {
                ConstraintRole::Impact { lane: id, separation, restitution: row.restitution[lane] }
            } else if row.is_support(lane, bodies, self.context) && separation < row.scale_in(lane) * TOUCH_SEPARATION {
                ConstraintRole::Unilateral
            } else {
                continue;
            };
            self.add(Constraint {
                role,
                jacobian,
                friction: Some((central.tangent_at(point, lane), row.friction[lane])),
                joint: None,
            });
        }
    }

    /// Springs and motors give way to an impact, so they are left out. A pulley's rope is left to the soft solver.
    fn add_joints_of(&mut self, slot: usize, id: GroupId, group: &Group) {
        for (index, row) in group.points.rows().enumerate() {
            let columns = &row.anchors.bodies;
            for lane in each_lane(row.rigid & columns.lanes_with(slot)) {
                for axis in [Vec2::X, Vec2::Y].into_iter().take(if self.is_new(columns.slots_in(lane)) { 2 } else { 0 })
                {
                    let angular = [0, 1].map(|side| row.arms[side].get(lane).perp_dot(axis));
                    let jacobian =
                        Jacobian { angular, ..Jacobian::central(columns, lane, columns.slots_in(lane), axis) };
                    let joint = Some(JointLane::Point(LaneId { group: id, row: index, lane }, axis));
                    self.add(Constraint { role: ConstraintRole::Bilateral, jacobian, friction: None, joint });
                }
            }
        }
        for (index, row) in group.scalars.rows().enumerate() {
            let columns = &row.anchors.bodies;
            for lane in each_lane((row.equalities | row.limits) & !row.pulleys & columns.lanes_with(slot)) {
                let (role, sign) = match row.impulse[lane] {
                    _ if !self.is_new(columns.slots_in(lane)) => continue,
                    _ if row.equalities & 1 << lane != 0 => (ConstraintRole::Bilateral, 1.0),
                    0.0 => continue,
                    impulse => (ConstraintRole::Unilateral, impulse.signum()),
                };
                let central = Jacobian::central(columns, lane, columns.slots_in(lane), row.linear.get(lane) * sign);
                let angular = [0, 1].map(|side| row.angular[side][lane] * sign);
                let joint = Some(JointLane::Scalar(LaneId { group: id, row: index, lane }, sign));
                self.add(Constraint { role, jacobian: Jacobian { angular, ..central }, friction: None, joint });
            }
        }
    }

    fn add(&mut self, constraint: Constraint) {
        // A constraint that cannot move its bodies, such as a weld's angle between two that never turn, does nothing.
        if self.constraints.len() < MAX_CONSTRAINTS && constraint.jacobian.inverse_mass(self.solver_bodies) > 0.0 {
            for slot in constraint.jacobian.bodies {
                if self.solver_bodies.motion[slot].inverse_mass > 0.0 && !self.bodies.contains(&slot) {
                    self.bodies.push(slot);
                }
            }
            self.constraints.push(constraint);
        }
    }
}
