//! Finds the bodies that joints connect, and what ties them to the ground.

use ballroom_physics::{BodyHandle, Bounds, JointHandle, JointKind, Kind, Pose};
use ballroom_protocol::{BodyId, scene::Boundary};
use foldhash::HashSet;
use glam::Vec2;

use crate::core::{
    Core,
    bodies::{as_state, start_of},
};

/// The sine of the greatest angle at which a move still counts as along a rail.
const ALONG_RAIL: f32 = 1e-4;

/// Moving bodies that joints connect. Fixed bodies count as the ground, and hands do not count.
#[derive(Default)]
pub(super) struct Group {
    /// In the order of ids.
    pub(super) members: Vec<BodyId>,
    joints: Vec<JointHandle>,
    /// Whether it is tied to the ground.
    pub(super) is_tethered: bool,
    /// Whether walls keep one of its bodies in.
    is_walled_in: bool,
    /// The axis of each slider or wheel without limits that joins it to the ground. It can leave along those.
    pub(super) rails: Vec<Vec2>,
}

impl Group {
    /// If not, its bodies may still swing outside and back.
    pub(super) fn can_leave(&self) -> bool {
        !self.is_tethered && !self.is_walled_in
    }

    pub(super) fn can_shift_by(&self, shift: Vec2) -> bool {
        self.rails.iter().all(|rail| rail.perp_dot(shift).abs() <= ALONG_RAIL * shift.length())
    }
}

impl Core {
    /// Returns a body's group, unless the body is gone or its group is among those already `seen`.
    pub(super) fn group_of(&self, id: BodyId, seen: &mut HashSet<BodyHandle>) -> Option<Group> {
        let first = self.bodies.get(id)?.handle;
        let moves = |body: &BodyHandle| self.engine.spec(*body).kind != Kind::Fixed;
        if self.engine.joints_of(first).is_empty() || !moves(&first) {
            return Some(Group { members: vec![id], ..Group::default() });
        }
        let mut unvisited = seen.insert(first).then(|| vec![first])?;
        let mut group = Group::default();
        while let Some(body) = unvisited.pop() {
            let record = self.record_of(body);
            group.members.push(record.id);
            group.is_walled_in |= record.is_free() && self.regions.get(record.region).boundary == Boundary::Bounce;
            for &joint in self.engine.joints_of(body) {
                let spec = self.engine.joint_spec(joint);
                let other = if spec.a == Some(body) { spec.b } else { spec.a };
                group.is_tethered |= matches!(spec.kind, JointKind::Pulley { .. });
                match (other.filter(moves), spec.kind) {
                    (_, JointKind::Pull { .. }) => continue,
                    (Some(other), _) => unvisited.extend(seen.insert(other).then_some(other)),
                    (
                        None,
                        JointKind::Slider { axis, limits: None, .. } | JointKind::Wheel { axis, limits: None, .. },
                    ) => {
                        group.rails.push(axis);
                    }
                    (None, _) => group.is_tethered = true,
                }
                group.joints.push(joint);
            }
        }
        group.members.sort_unstable();
        Some(group)
    }

    /// Returns a rectangle that holds the group however its bodies are turned.
    pub(super) fn extent(&self, group: &Group) -> Bounds {
        let each = group.members.iter().map(|&id| {
            let record = self.record(id);
            Bounds::around(self.engine.pose(record.handle).position, Vec2::splat(record.reach))
        });
        each.reduce(Bounds::union).expect("a group has a body")
    }

    /// Whether every joint would hold if each body were at its own start. An effect's hinges always do, since it adds
    /// them with their bodies.
    pub(super) fn joints_hold_at_start(&self, group: &Group) -> bool {
        let start = |body: Option<BodyId>| match body.map(|id| self.record(id)) {
            Some(record) if !record.body.fixed => as_state(start_of(&record.body)).pose(),
            Some(record) => self.engine.pose(record.handle),
            None => Pose::default(),
        };
        let mut records = group.joints.iter().filter_map(|&handle| self.joints.with_handle(handle));
        records.all(|joint| joint.holds(joint.ends().map(start)))
    }
}
