//! Breaks each joint into a point constraint and some scalar ones, and writes them to the solver's rows.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{Engine, joints::Joint};
use crate::{
    JointHandle, JointKind, Kind, Motor, Spring, Stiffness,
    solver::{
        Anchors, BodyIndices, Coordinate, GroupId, Law, Location, PointConstraint, Pulley, ScalarConstraint, Solver,
    },
};

/// A slider's and a wheel's: two to hold it, two limits and a motor.
const MAX_SCALARS: usize = 5;

/// The share of a pulley's rope that is always left on each side. An end that reached its point would have no direction.
const PULLEY_CLEARANCE: f32 = 0.02;

/// A joint's constraints. Each keeps its place in the array, so that its impulse outlives a change to the others.
#[derive(Default)]
struct Constraints {
    point: Option<PointConstraint>,
    scalars: [Option<ScalarConstraint>; MAX_SCALARS],
}

/// Where a joint's constraints are in the solver, and their forces while they are not.
#[derive(Clone, Default)]
pub(super) struct JointRows {
    group: Option<GroupId>,
    point: Option<Location>,
    scalars: [Option<Location>; MAX_SCALARS],
    point_force: Vec2,
    scalar_forces: [f32; MAX_SCALARS],
}

impl Joint {
    pub fn is_in_rows(&self) -> bool {
        self.rows.group.is_some()
    }

    /// The mean force in the last tick of its point constraint, and of each scalar one.
    pub fn mean_forces(&self, solver: &Solver) -> (Vec2, impl Iterator<Item = (Coordinate, f32)>) {
        let rows = &self.rows;
        let (mut point, mut scalars) = (rows.point_force, rows.scalar_forces);
        if let Some(group) = rows.group.map(|group| solver.group(group)).filter(|group| group.loaded_seconds > 0.0) {
            if let Some(at) = rows.point {
                point = group.points.rows_in(at.colour)[at.row].total_impulse.get(at.lane) / group.loaded_seconds;
            }
            for (force, at) in scalars.iter_mut().zip(rows.scalars).filter_map(|(force, at)| Some((force, at?))) {
                *force = group.scalars.rows_in(at.colour)[at.row].total_impulse[at.lane] / group.loaded_seconds;
            }
        }
        let constraints = self.constraints(1.0).scalars.into_iter().zip(scalars);
        (point, constraints.filter_map(|(constraint, force)| Some((constraint?.coordinate, force))))
    }

    pub fn count_constraints(&self) -> u32 {
        let Constraints { point, scalars } = self.constraints(1.0);
        (point.iter().count() + scalars.iter().flatten().count()) as u32
    }

    /// `mass` is the pair's reduced mass.
    fn constraints(&self, mass: f32) -> Constraints {
        let scalar = |coordinate, law| Some(ScalarConstraint { coordinate, law });
        let rigid = Some(PointConstraint::Rigid);
        let (along, across, angle) = (
            Coordinate::Travel(self.axis),
            Coordinate::Travel(self.axis.perp()),
            Coordinate::Angle(self.reference_angle),
        );
        let drive = |coordinate| self.motor().and_then(|motor| scalar(coordinate, Law::Motor(motor)));
        let bound = |coordinate, limits: Option<[f32; 2]>| match limits {
            Some([lower, upper]) => [scalar(coordinate, Law::AtLeast(lower)), scalar(coordinate, Law::AtMost(upper))],
            None => [None; 2],
        };
        let alone = |only| [only, None, None, None, None];
        let (point, scalars) = match self.spec.kind {
            JointKind::Hinge { limits, .. } => {
                // Measured from the middle of the range, the angle wraps as far as can be from both limits.
                let middle = limits.map_or(0.0, |[lower, upper]| lower.midpoint(upper));
                let centred = limits.map(|limits| limits.map(|limit| limit - middle));
                let [lower, upper] = bound(Coordinate::Angle(self.reference_angle + middle), centred);
                (rigid, [drive(angle), lower, upper, None, None])
            }
            JointKind::Rod { length, .. } => (None, alone(scalar(Coordinate::Distance, Law::Equal(length)))),
            JointKind::Rope { length, .. } => (None, alone(scalar(Coordinate::Distance, Law::AtMost(length)))),
            JointKind::Spring { length, spring, .. } => {
                (None, alone(scalar(Coordinate::Distance, spring_law(spring, length, mass))))
            }
            JointKind::Slider { limits, .. } => {
                let [lower, upper] = bound(along, limits);
                (None, [drive(along), lower, upper, scalar(angle, Law::Equal(0.0)), scalar(across, Law::Equal(0.0))])
            }
            JointKind::Weld { .. } => (rigid, alone(scalar(angle, Law::Equal(0.0)))),
            JointKind::Wheel { spring, limits, .. } => {
                let [lower, upper] = bound(along, limits);
                (
                    None,
                    [
                        drive(angle),
                        scalar(along, spring_law(spring, 0.0, mass)),
                        lower,
                        upper,
                        scalar(across, Law::Equal(0.0)),
                    ],
                )
            }
            JointKind::Pulley { over, length, .. } => {
                let rope = |weights, most| scalar(Coordinate::Pulley(Pulley { over, weights }), Law::AtMost(most));
                let one_side = length * (1.0 - PULLEY_CLEARANCE);
                (None, [rope([1.0, 0.0], one_side), rope([0.0, 1.0], one_side), rope([1.0; 2], length), None, None])
            }
            JointKind::Gear { ratio } => (None, alone(scalar(Coordinate::Geared(ratio), Law::Equal(0.0)))),
            JointKind::Pull { hertz, damping_ratio, max_force, max_torque, .. } => (
                Some(PointConstraint::Spring { hertz, damping_ratio, max_force }),
                alone(scalar(angle, Law::Motor(Motor { speed: 0.0, strength: max_torque }))),
            ),
        };
        Constraints { point, scalars }
    }
}

fn spring_law(spring: Spring, rest: f32, mass: f32) -> Law {
    let stiffness = match spring.stiffness {
        Stiffness::Constant(stiffness) => stiffness,
        Stiffness::Hertz(hertz) => mass * (TAU * hertz) * (TAU * hertz),
    };
    Law::Spring { rest, stiffness, damping: 2.0 * spring.damping_ratio * (stiffness * mass).sqrt() }
}

impl Engine {
    /// Writes every joint that has a dynamic body awake, if any has come, gone, slept or woken.
    pub(super) fn layout_joints(&mut self) {
        if !self.joints_changed {
            return;
        }
        self.clear_joint_rows();
        for handle in self.joints.keys().collect::<Vec<_>>() {
            let joint = &self.joints[handle];
            let is_moved = |body| self.bodies[body].activity.is_awake() && self.bodies[body].spec.kind == Kind::Dynamic;
            if joint.spec.a != joint.spec.b && joint.bodies().any(is_moved) {
                self.write_joint(handle);
            }
        }
        self.joints_changed = false;
    }

    /// Empties the joint rows, keeping each joint's forces.
    pub(super) fn clear_joint_rows(&mut self) {
        for Joint { rows, .. } in self.joints.values_mut() {
            let Some(group) = rows.group.take().map(|group| self.solver.group_mut(group)) else { continue };
            let rate = group.timing.inverse_substep;
            rows.point_force =
                rows.point.take().map_or(Vec2::ZERO, |at| group.points.row(at).impulse.get(at.lane) * rate);
            for (location, force) in rows.scalars.iter_mut().zip(&mut rows.scalar_forces) {
                *force = location.take().map_or(0.0, |at| group.scalars.row(at).impulse[at.lane] * rate);
            }
        }
        for group in self.solver.groups_mut() {
            (group.points, group.scalars, group.loaded_seconds) = Default::default();
        }
        self.joints_changed = true;
    }

    /// Brings a joint's lanes up to date after a change of target or motor speed.
    pub(super) fn update_joint(&mut self, handle: JointHandle) {
        self.wake_jointed(handle);
        if self.joints[handle].is_in_rows() && !self.joints_changed {
            self.write_joint(handle);
        }
    }

    /// Writes a joint's constraints to their lanes, first finding lanes for those that have none.
    fn write_joint(&mut self, handle: JointHandle) {
        let joint = &mut self.joints[handle];
        let (bodies, slots) =
            ([joint.spec.a, joint.spec.b].map(|body| body.map(|body| &self.bodies[body])), joint.slots(&self.bodies));
        let (id, indices) = BodyIndices::new(
            slots.map(|slot| slot as u32),
            bodies.map(|body| body.map_or(Kind::Fixed, |body| body.spec.kind)),
            &self.slots,
        );
        let anchors = Anchors {
            bodies: indices,
            local: [0, 1].map(|side| joint.anchors[side] - bodies[side].map_or(Vec2::ZERO, |body| body.pivot)),
        };
        let mass = 1.0 / slots.iter().map(|&slot| self.slots.motion[slot].inverse_mass).sum::<f32>();
        let (Constraints { point, scalars }, rows, group) =
            (joint.constraints(mass), &mut joint.rows, self.solver.group_mut(id));

        rows.group = Some(id);
        if let Some(point) = point {
            let at = *rows.point.get_or_insert_with(|| {
                let at = group.points.allocate(group.points.free_colour(&indices), &indices);
                group.points.row(at).impulse.set(at.lane, rows.point_force * group.timing.substep);
                at
            });
            group.points.row(at).put(at.lane, &anchors, point);
        }
        for ((scalar, location), &force) in scalars.into_iter().zip(&mut rows.scalars).zip(&rows.scalar_forces) {
            let Some(scalar) = scalar else { continue };
            let at = *location.get_or_insert_with(|| {
                let at = group.scalars.allocate(group.scalars.free_colour(&indices), &indices);
                group.scalars.row(at).impulse[at.lane] = force * group.timing.substep;
                at
            });
            group.scalars.row(at).put(at.lane, &anchors, scalar);
        }
    }
}
