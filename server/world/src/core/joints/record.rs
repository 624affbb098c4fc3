//! A joint in a form that stays true as its bodies move, and the way to it from a scene's form and back.

use std::sync::Arc;

use ballroom_physics::{self as physics, JointSpec, Pose, Spring, Stiffness};
use ballroom_protocol::{
    BodyId, PlayerId, PropId,
    prop::{Attachment, JointProp},
    range::LENGTH,
    scene::{BodyRef, Joint, JointKind, Motor, Xy},
};
use glam::Vec2;

use crate::{
    core::{Core, bodies::exportable, players::Keys},
    math::{direction, wrap_angle},
};

/// Hertz and damping ratio of a spring whose scene gives neither: a slow, endless bounce.
const PLAIN_SPRING: (f32, f32) = (1.0, 0.0);
/// Likewise for a wheel: a car's suspension.
const SUSPENSION: (f32, f32) = (4.0, 0.7);
/// Metres, and radians, by which a joint may be off and still count as holding.
const TOLERANCE: f32 = 0.02;

#[derive(Clone)]
pub(crate) struct JointRecord {
    pub(crate) id: PropId,
    /// The joint as it was described. Its bodies, anchors, axis and length are out of date; the fields below replace them.
    pub(super) joint: Arc<Joint>,
    pub(super) ends: [Attachment; 2],
    /// In the first body's coordinates.
    pub(super) axis: Vec2,
    pub(super) length: f32,
    /// The angle between the bodies from which a hinge's limits count.
    pub(super) rest_angle: f32,
    pub(crate) owner: Option<PlayerId>,
}

impl JointRecord {
    pub(crate) const BYTES: usize = size_of::<Self>() + size_of::<Joint>();

    pub(crate) fn new(joint: &Joint, bodies: [Option<BodyId>; 2], owner: Option<PlayerId>, core: &mut Core) -> Self {
        let [a, b] = bodies.map(|body| core.pose(body));
        let (anchor, anchor_b) = (joint.anchor.map(Vec2::from), joint.anchor_b.map(Vec2::from));
        let points = if !has_one_anchor(joint.kind) {
            [anchor.unwrap_or(a.position), anchor_b.unwrap_or(b.position)]
        } else {
            let anchor = anchor.unwrap_or(if bodies[1].is_some() { b.position } else { a.position });
            [anchor, anchor_b.unwrap_or(anchor)]
        };
        Self {
            id: core.props.reserve(),
            joint: Arc::new(joint.clone()),
            ends: [0, 1].map(|end| Attachment { body: bodies[end], at: [a, b][end].to_local(points[end]).into() }),
            axis: direction(-a.angle).rotate(joint.axis.map_or(Vec2::Y, Vec2::from).normalize()),
            length: joint.length.unwrap_or(valid_length(path_length(points, joint.over))),
            rest_angle: b.angle - a.angle,
            owner,
        }
    }

    pub(crate) fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.ends.iter().filter_map(|end| end.body)
    }

    /// Follows bodies that came back under new ids.
    pub(crate) fn rename(&mut self, renamed: impl Fn(BodyId) -> BodyId) {
        self.ends.iter_mut().for_each(|end| end.body = end.body.map(&renamed));
    }

    pub(super) fn has_one_anchor(&self) -> bool {
        has_one_anchor(self.joint.kind)
    }

    pub(super) fn spans_a_gap(&self) -> bool {
        spans_a_gap(self.joint.kind)
    }

    pub(super) fn break_force(&self) -> Option<f32> {
        self.joint.break_force
    }

    pub(super) fn motor(&self) -> Option<&Motor> {
        self.joint.motor.as_ref()
    }

    /// The body at each end, or none for the ground.
    pub(crate) fn ends(&self) -> [Option<BodyId>; 2] {
        self.ends.map(|end| end.body)
    }

    pub(crate) fn poses(&self, core: &Core) -> [Pose; 2] {
        self.ends().map(|body| core.pose(body))
    }

    /// Where its ends are when its bodies are in these poses.
    pub(super) fn points(&self, poses: [Pose; 2]) -> [Vec2; 2] {
        [0, 1].map(|end| poses[end].to_world(self.ends[end].at.into()))
    }

    /// The straight stretches that it runs through.
    pub(super) fn segments(&self, poses: [Pose; 2]) -> impl Iterator<Item = [Vec2; 2]> {
        segments(self.points(poses), self.joint.over)
    }

    /// The length that it would have if it were just taut.
    pub(super) fn span(&self, poses: [Pose; 2]) -> f32 {
        path_length(self.points(poses), self.joint.over)
    }

    /// Its limits, with a hinge's counted from the present angle.
    fn limits(&self, [a, b]: [Pose; 2]) -> Option<[f32; 2]> {
        let limits = self.joint.limits?;
        if self.joint.kind != JointKind::Hinge {
            return Some(limits);
        }
        let middle = limits[0].midpoint(limits[1]);
        let turned = middle + wrap_angle(b.angle - a.angle - self.rest_angle - middle);
        Some(limits.map(|limit| limit - turned))
    }

    /// Whether bodies in these poses are where it lets them be, so that it would not pull them violently.
    pub(crate) fn holds(&self, poses: [Pose; 2]) -> bool {
        let [a, b] = self.points(poses);
        let (gap, axis) = (b - a, self.world_axis(poses));
        let turned = wrap_angle(poses[1].angle - poses[0].angle - self.rest_angle).abs();
        let beyond_limits =
            |value: f32| self.limits(poses).map_or(0.0, |[lower, upper]| (lower - value).max(value - upper));
        let off_axis = axis.perp_dot(gap).abs().max(beyond_limits(axis.dot(gap)));
        let error = match self.joint.kind {
            JointKind::Hinge => gap.length().max(beyond_limits(0.0)),
            JointKind::Rod => (gap.length() - self.length).abs(),
            JointKind::Rope | JointKind::Pulley => self.span(poses) - self.length,
            JointKind::Spring | JointKind::Gear => 0.0,
            JointKind::Slider => off_axis.max(turned),
            JointKind::Weld => gap.length().max(turned),
            JointKind::Wheel => off_axis,
        };
        error <= TOLERANCE
    }

    pub(super) fn world_axis(&self, [a, _]: [Pose; 2]) -> Vec2 {
        direction(a.angle).rotate(self.axis)
    }

    /// The joint as a scene would describe it, with its bodies in these poses.
    pub(crate) fn export(&self, poses: [Pose; 2], refer_to: impl Fn(BodyId) -> BodyRef) -> Joint {
        let [anchor, anchor_b] = self.points(poses);
        let has_axis = matches!(self.joint.kind, JointKind::Slider | JointKind::Wheel);
        Joint {
            a: self.ends[0].body.map(&refer_to),
            b: self.ends[1].body.map(&refer_to),
            anchor: Some(exportable(anchor)),
            anchor_b: (!self.has_one_anchor() || anchor != anchor_b).then_some(exportable(anchor_b)),
            length: self.spans_a_gap().then_some(self.length),
            axis: has_axis.then(|| self.world_axis(poses).into()),
            limits: self.limits(poses),
            ..Joint::clone(&self.joint)
        }
    }

    /// The joint as the engine wants it. If it has one anchor, its ends must be together.
    pub(super) fn spec(&self, core: &Core) -> JointSpec {
        let poses = self.poses(core);
        let (anchors, length, axis) = (self.points(poses), self.length, self.world_axis(poses));
        let (anchor, limits) = (anchors[0], self.limits(poses));
        let motor = self.motor().map(|motor| drive(motor, core.players.keys));
        let spring = |(hertz, damping_ratio)| Spring {
            stiffness: (self.joint.stiffness.map(Stiffness::Constant))
                .unwrap_or(Stiffness::Hertz(self.joint.frequency.unwrap_or(hertz))),
            damping_ratio: self.joint.damping.unwrap_or(damping_ratio),
        };
        let kind = match self.joint.kind {
            JointKind::Hinge => physics::JointKind::Hinge { anchor, limits, motor },
            JointKind::Rod => physics::JointKind::Rod { anchors, length },
            JointKind::Rope => physics::JointKind::Rope { anchors, length },
            JointKind::Spring => physics::JointKind::Spring { anchors, length, spring: spring(PLAIN_SPRING) },
            JointKind::Slider => physics::JointKind::Slider { anchor, axis, limits, motor },
            JointKind::Pulley => {
                let over = self.joint.over.expect("a checked pulley has them").map(Vec2::from);
                // The engine leaves out the stretch between the two points.
                physics::JointKind::Pulley { anchors, over, length: valid_length(length - over[0].distance(over[1])) }
            }
            JointKind::Gear => physics::JointKind::Gear { ratio: self.joint.ratio.expect("a checked gear has one") },
            JointKind::Weld => physics::JointKind::Weld { anchor },
            JointKind::Wheel => physics::JointKind::Wheel { anchor, axis, spring: spring(SUSPENSION), limits, motor },
        };
        let [a, b] = self.ends.map(|end| core.handle(end.body));
        JointSpec { a, b, kind }
    }

    pub(super) fn prop(&self) -> JointProp {
        let ([a, b], length) = (self.ends, if self.spans_a_gap() { self.length } else { 0.0 });
        JointProp { kind: self.joint.kind, a, b, over: self.joint.over, length, color: self.joint.color }
    }
}

/// Whether its two ends are held apart by a `length`.
fn spans_a_gap(kind: JointKind) -> bool {
    matches!(kind, JointKind::Rod | JointKind::Rope | JointKind::Spring | JointKind::Pulley)
}

/// Whether its two ends meet, when it is at rest.
fn has_one_anchor(kind: JointKind) -> bool {
    match kind {
        JointKind::Hinge | JointKind::Slider | JointKind::Weld | JointKind::Wheel => true,
        JointKind::Rod | JointKind::Rope | JointKind::Spring | JointKind::Pulley | JointKind::Gear => false,
    }
}

fn segments([a, b]: [Vec2; 2], over: Option<[Xy; 2]>) -> impl Iterator<Item = [Vec2; 2]> {
    let later = over.into_iter().flatten().map(Vec2::from).chain([b]);
    later.scan(a, |from, to| Some([std::mem::replace(from, to), to]))
}

fn path_length(ends: [Vec2; 2], over: Option<[Xy; 2]>) -> f32 {
    segments(ends, over).map(|[from, to]| from.distance(to)).sum()
}

pub(super) fn valid_length(length: f32) -> f32 {
    length.clamp(*LENGTH.start(), *LENGTH.end())
}

/// What a motor does while these keys are held. Keys that disagree cancel out.
pub(super) fn drive(motor: &Motor, keys: Keys) -> physics::Motor {
    let held = motor.keys.iter().filter(|&(&key, _)| keys.holds(key)).map(|(_, &speed)| speed);
    let speed = held.reduce(|sum, speed| sum + speed).or(motor.speed);
    physics::Motor { speed: speed.unwrap_or(0.0), strength: speed.map_or(0.0, |_| motor.strength) }
}
