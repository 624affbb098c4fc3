//! Adding, changing and removing joints.

use glam::Vec2;
use slotmap::SlotMap;

use super::{Engine, bodies::Body, joint_rows::JointRows};
use crate::{BodyHandle, JointHandle, JointKind, JointSpec, Kind, Motor, geometry::Isometry, solver::OVERFLOW};

#[derive(Clone)]
pub(super) struct Joint {
    pub spec: JointSpec,
    /// Each end, in its shape's coordinates; or in the world's, for the ground.
    pub anchors: [Vec2; 2],
    /// A slider's or wheel's direction, in the first body's frame.
    pub axis: Vec2,
    /// The second body's angle less the first's, when it was added.
    pub reference_angle: f32,
    pub rows: JointRows,
    /// Its constraints when it was added, and whether its bodies then had too many for each to find a colour.
    constraint_count: u32,
    is_crowded: bool,
}

impl Joint {
    pub fn bodies(&self) -> impl Iterator<Item = BodyHandle> + use<> {
        self.spec.a.into_iter().chain(self.spec.b)
    }

    /// The ground is the first blank slot.
    pub fn slots(&self, bodies: &SlotMap<BodyHandle, Body>) -> [usize; 2] {
        [self.spec.a, self.spec.b].map(|body| body.map_or(0, |body| bodies[body].slot))
    }

    pub fn motor(&self) -> Option<Motor> {
        match self.spec.kind {
            JointKind::Hinge { motor, .. } | JointKind::Slider { motor, .. } | JointKind::Wheel { motor, .. } => motor,
            JointKind::Rod { .. }
            | JointKind::Rope { .. }
            | JointKind::Spring { .. }
            | JointKind::Weld { .. }
            | JointKind::Pulley { .. }
            | JointKind::Gear { .. }
            | JointKind::Pull { .. } => None,
        }
    }

    /// The rows that it may have to itself.
    fn lone_rows(&self) -> usize {
        if self.is_crowded { self.constraint_count as usize } else { 0 }
    }

    /// Whether it keeps its bodies awake.
    pub fn is_driven(&self) -> bool {
        matches!(self.spec.kind, JointKind::Pull { .. })
            || self.motor().is_some_and(|motor| motor.speed * motor.strength != 0.0)
    }
}

impl Engine {
    /// Adds a joint. One that has no dynamic body, or the same body at both ends, does nothing.
    pub fn add_joint(&mut self, mut spec: JointSpec) -> JointHandle {
        let (ends, axis) = match spec.kind {
            JointKind::Hinge { anchor, .. } | JointKind::Weld { anchor } => ([anchor; 2], Vec2::Y),
            JointKind::Slider { anchor, axis, .. } | JointKind::Wheel { anchor, axis, .. } => ([anchor; 2], axis),
            JointKind::Rod { anchors, .. }
            | JointKind::Rope { anchors, .. }
            | JointKind::Spring { anchors, .. }
            | JointKind::Pulley { anchors, .. } => (anchors, Vec2::Y),
            JointKind::Gear { .. } => (self.end_frames(&spec).map(|frame| frame.origin), Vec2::Y),
            JointKind::Pull { anchor, target, .. } => {
                (spec.a, spec.b) = (None, spec.a.or(spec.b));
                ([target, anchor], Vec2::Y)
            }
        };
        let frames = self.end_frames(&spec);
        let [angle_a, angle_b] = [spec.a, spec.b].map(|body| body.map_or(0.0, |body| self.pose(body).angle));
        let mut joint = Joint {
            spec,
            anchors: [0, 1].map(|side| frames[side].to_local(ends[side])),
            axis: frames[0].unrotate(axis.normalize_or(Vec2::Y)),
            reference_angle: angle_b - angle_a,
            rows: JointRows::default(),
            constraint_count: 0,
            is_crowded: false,
        };
        joint.constraint_count = joint.count_constraints();
        let movable = joint.bodies().map(|body| &self.bodies[body]).filter(|body| body.spec.kind == Kind::Dynamic);
        joint.is_crowded = movable.map(|body| body.constraints).sum::<u32>() >= OVERFLOW as u32;
        self.lone_joint_rows += joint.lone_rows();
        let handle = self.joints.insert(joint);
        for body in self.joints[handle].bodies() {
            self.bodies[body].constraints += self.joints[handle].constraint_count;
            self.bodies[body].joints.push(handle);
            self.parts.edit_chain(self.bodies[body].first_part, |parts, part| parts.list[part as usize].jointed = true);
        }
        self.invalidate_joint(handle);
        self.reconsider_contacts(&spec);
        handle
    }

    /// Removes a joint. Does nothing if it is already gone, as it is once either of its bodies is.
    ///
    /// Of a body's many joints, the newest is the quickest to remove.
    pub fn remove_joint(&mut self, handle: JointHandle) {
        if self.joints.contains_key(handle) {
            self.invalidate_joint(handle);
            let joint = self.joints.remove(handle).expect("it was just found");
            self.lone_joint_rows -= joint.lone_rows();
            for body in joint.bodies() {
                self.bodies[body].constraints -= joint.constraint_count;
                let joints = &mut self.bodies[body].joints;
                joints.remove(joints.iter().rposition(|&other| other == handle).expect("a body lists its joints"));
                let (jointed, first_part) = (!joints.is_empty(), self.bodies[body].first_part);
                self.parts.edit_chain(first_part, |parts, part| parts.list[part as usize].jointed = jointed);
            }
            self.reconsider_contacts(&joint.spec);
        }
    }

    /// Whether the handle still names a joint.
    pub fn contains_joint(&self, handle: JointHandle) -> bool {
        self.joints.contains_key(handle)
    }

    /// What the joint was made from, with its present motor and target.
    pub fn joint_spec(&self, handle: JointHandle) -> &JointSpec {
        &self.joints[handle].spec
    }

    /// The joints that hold a body.
    pub fn joints_of(&self, body: BodyHandle) -> &[JointHandle] {
        &self.bodies[body].joints
    }

    /// Where the joint's two ends are now. For a pull, the first is the target.
    pub fn joint_anchors(&self, handle: JointHandle) -> [Vec2; 2] {
        let joint = &self.joints[handle];
        let frames = self.end_frames(&joint.spec);
        [0, 1].map(|side| frames[side].to_world(joint.anchors[side]))
    }

    /// Changes the motor of a hinge, slider or wheel. Other joints have none.
    pub fn set_motor(&mut self, handle: JointHandle, new: Option<Motor>) {
        let (JointKind::Hinge { motor, .. } | JointKind::Slider { motor, .. } | JointKind::Wheel { motor, .. }) =
            &mut self.joints[handle].spec.kind
        else {
            return;
        };
        let old = std::mem::replace(motor, new);
        if old.is_some() != new.is_some() {
            self.invalidate_joint(handle);
        } else if old != new {
            self.update_joint(handle);
        }
    }

    /// Moves the target of a pull. Other joints have none.
    pub fn set_target(&mut self, handle: JointHandle, new: Vec2) {
        let joint = &mut self.joints[handle];
        if let JointKind::Pull { target, .. } = &mut joint.spec.kind {
            (*target, joint.anchors[0]) = (new, new);
            self.update_joint(handle);
        }
    }

    pub(super) fn end_frames(&self, spec: &JointSpec) -> [Isometry; 2] {
        [spec.a, spec.b].map(|body| body.map_or(Isometry::IDENTITY, |body| self.shape_frame(&self.bodies[body])))
    }

    /// Wakes a joint's bodies, and has the next step lay out the rows again.
    pub(super) fn invalidate_joint(&mut self, handle: JointHandle) {
        self.wake_jointed(handle);
        (self.joints_changed, self.schedule.is_stale) = (true, true);
    }

    pub(super) fn wake_jointed(&mut self, handle: JointHandle) {
        for body in self.joints[handle].bodies() {
            self.wake_island_of(body);
            self.slots.sleep_time[self.bodies[body].slot] = 0.0;
        }
    }

    /// Has two bodies' contacts found afresh, since a joint decides whether they collide.
    fn reconsider_contacts(&mut self, spec: &JointSpec) {
        if let (Some(a), Some(b)) = (spec.a, spec.b) {
            let simpler = if self.spec(a).kind == crate::Kind::Dynamic { a } else { b };
            self.parts.chain(self.bodies[simpler].first_part).for_each(|part| self.broad_phase.renew(part));
        }
    }

    /// Whether a joint keeps two bodies from colliding.
    pub(super) fn are_jointed(&self, a: BodyHandle, b: BodyHandle) -> bool {
        let (on_a, on_b) = (self.joints_of(a), self.joints_of(b));
        let (fewer, other) = if on_a.len() <= on_b.len() { (on_a, b) } else { (on_b, a) };
        let mut joints = fewer.iter().map(|&joint| &self.joints[joint]);
        joints.any(|it| !matches!(it.spec.kind, JointKind::Pulley { .. }) && it.bodies().any(|body| body == other))
    }
}
