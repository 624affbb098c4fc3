//! Breaks each joint into a pin and some axes, and seats them in the solver's rows.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{Engine, joints::Joint};
use crate::{
    JointHandle, JointKind, Kind, Motor, Spring, Stiffness,
    solver::{Axis, Ends, GroupId, Law, Link, Measure, Pin, Seat},
    tuning::{JOINT, Softness},
};

/// A slider's and a wheel's: two to hold it, two limits and a motor.
const MAX_AXES: usize = 5;

/// A joint's constraints. Each keeps its place in the array, so that its impulse outlives a change to the others.
#[derive(Default)]
struct Constraints {
    pin: Option<Pin>,
    axes: [Option<Axis>; MAX_AXES],
}

/// Where a joint's constraints are in the solver, and their impulses while they are not.
#[derive(Clone, Default)]
pub(super) struct Seating {
    group: Option<GroupId>,
    pin: Option<Seat>,
    axes: [Option<Seat>; MAX_AXES],
    pin_impulse: Vec2,
    axis_impulses: [f32; MAX_AXES],
}

impl Joint {
    pub fn is_seated(&self) -> bool {
        self.seating.group.is_some()
    }

    /// `mass` is the pair's reduced mass.
    fn constraints(&self, mass: f32) -> Constraints {
        let axis = |measure, law| Some(Axis { measure, law });
        let rigid_pin = Some(Pin { softness: JOINT, max_force: None });
        let (along, across, angle) =
            (Measure::Travel(self.axis), Measure::Travel(self.axis.perp()), Measure::Angle(self.reference_angle));
        let drive = |measure| self.motor().and_then(|motor| axis(measure, Law::Motor(motor)));
        let bound = |measure, limits: Option<[f32; 2]>| match limits {
            Some([lower, upper]) => [axis(measure, Law::AtLeast(lower)), axis(measure, Law::AtMost(upper))],
            None => [None; 2],
        };
        let alone = |only| [only, None, None, None, None];
        let (pin, axes) = match self.spec.kind {
            JointKind::Hinge { limits, .. } => {
                // Measured from the middle of the range, the angle wraps as far as can be from both limits.
                let middle = limits.map_or(0.0, |[lower, upper]| lower.midpoint(upper));
                let centred = limits.map(|limits| limits.map(|limit| limit - middle));
                let [lower, upper] = bound(Measure::Angle(self.reference_angle + middle), centred);
                (rigid_pin, [drive(angle), lower, upper, None, None])
            }
            JointKind::Rod { length, .. } => (None, alone(axis(Measure::Distance, Law::Equal(length)))),
            JointKind::Rope { length, .. } => (None, alone(axis(Measure::Distance, Law::AtMost(length)))),
            JointKind::Spring { length, spring, .. } => {
                (None, alone(axis(Measure::Distance, spring_law(spring, length, mass))))
            }
            JointKind::Slider { limits, .. } => {
                let [lower, upper] = bound(along, limits);
                (None, [drive(along), lower, upper, axis(angle, Law::Equal(0.0)), axis(across, Law::Equal(0.0))])
            }
            JointKind::Weld { .. } => (rigid_pin, alone(axis(angle, Law::Equal(0.0)))),
            JointKind::Wheel { spring, limits, .. } => {
                let [lower, upper] = bound(along, limits);
                (
                    None,
                    [
                        drive(angle),
                        axis(along, spring_law(spring, 0.0, mass)),
                        lower,
                        upper,
                        axis(across, Law::Equal(0.0)),
                    ],
                )
            }
            JointKind::Pull { hertz, damping_ratio, max_force, max_torque, .. } => (
                Some(Pin { softness: Softness::new(hertz, damping_ratio), max_force: Some(max_force) }),
                alone(axis(angle, Law::Motor(Motor { speed: 0.0, strength: max_torque }))),
            ),
        };
        Constraints { pin, axes }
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
    /// Seats every joint that has a dynamic body awake, if any has come, gone, slept or woken.
    pub(super) fn lay_out_joints(&mut self) {
        if !self.joints_changed {
            return;
        }
        self.clear_joint_rows();
        for handle in self.joints.keys().collect::<Vec<_>>() {
            let joint = &self.joints[handle];
            let is_moved = |body| self.bodies[body].rest.is_awake() && self.bodies[body].spec.kind == Kind::Dynamic;
            if joint.spec.a != joint.spec.b && joint.bodies().any(is_moved) {
                self.write_joint(handle);
            }
        }
        self.joints_changed = false;
    }

    /// Empties the joint rows, keeping each joint's impulses.
    pub(super) fn clear_joint_rows(&mut self) {
        for Joint { seating, .. } in self.joints.values_mut() {
            let Some(group) = seating.group.take().map(|group| self.solver.group(group)) else { continue };
            seating.pin_impulse =
                seating.pin.take().map_or(Vec2::ZERO, |seat| group.pins.row(seat).impulse.get(seat.lane));
            for (seat, impulse) in seating.axes.iter_mut().zip(&mut seating.axis_impulses) {
                *impulse = seat.take().map_or(0.0, |seat| group.axes.row(seat).impulse[seat.lane]);
            }
        }
        for group in self.solver.groups_mut() {
            (group.pins, group.axes) = Default::default();
        }
        self.joints_changed = true;
    }

    /// Brings a joint's lanes up to date after a change of target or motor speed.
    pub(super) fn retune_joint(&mut self, handle: JointHandle) {
        self.wake_jointed(handle);
        if self.joints[handle].is_seated() && !self.joints_changed {
            self.write_joint(handle);
        }
    }

    /// Writes a joint's constraints to their lanes, first finding seats for those that have none.
    fn write_joint(&mut self, handle: JointHandle) {
        let joint = &mut self.joints[handle];
        let (bodies, slots) =
            ([joint.spec.a, joint.spec.b].map(|body| body.map(|body| &self.bodies[body])), joint.slots(&self.bodies));
        let (id, link) = Link::new(
            slots.map(|slot| slot as u32),
            bodies.map(|body| body.map_or(Kind::Fixed, |body| body.spec.kind)),
        );
        let ends = Ends {
            link,
            anchors: [0, 1].map(|side| joint.anchors[side] - bodies[side].map_or(Vec2::ZERO, |body| body.pivot)),
        };
        let mass = 1.0 / slots.iter().map(|&slot| self.slots.motion[slot].inverse_mass).sum::<f32>();
        let (Constraints { pin, axes }, seating, group) =
            (joint.constraints(mass), &mut joint.seating, self.solver.group(id));

        seating.group = Some(id);
        if let Some(pin) = pin {
            let seat = *seating.pin.get_or_insert_with(|| {
                let seat = group.pins.seat(group.pins.free_colour(&link), &link);
                group.pins.row(seat).impulse.set(seat.lane, seating.pin_impulse);
                seat
            });
            group.pins.row(seat).put(seat.lane, &ends, &pin);
        }
        for ((axis, seat), &impulse) in axes.iter().zip(&mut seating.axes).zip(&seating.axis_impulses) {
            let Some(axis) = axis else { continue };
            let seat = *seat.get_or_insert_with(|| {
                let seat = group.axes.seat(group.axes.free_colour(&link), &link);
                group.axes.row(seat).impulse[seat.lane] = impulse;
                seat
            });
            group.axes.row(seat).put(seat.lane, &ends, axis);
        }
    }
}
