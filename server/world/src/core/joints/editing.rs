//! How a joint changes when it is edited, or when its bodies are moved by an edit.

use std::sync::Arc;

use ballroom_physics::Pose;
use ballroom_protocol::{
    command::JointEdit,
    scene::{Joint, JointKind},
};
use glam::Vec2;

use super::record::{JointRecord, valid_length};
use crate::{
    core::bodies::exportable,
    math::{Similarity, direction},
};

impl JointRecord {
    pub(crate) fn edited(&self, edit: &JointEdit) -> Self {
        let old = &*self.joint;
        let joint = Joint {
            name: edit.name.clone().or(old.name.clone()).filter(|name| !name.is_empty()),
            stiffness: edit.stiffness.or(old.stiffness),
            frequency: old.frequency.filter(|_| edit.stiffness.is_none()),
            damping: edit.damping.or(old.damping),
            ratio: edit.ratio.or(old.ratio),
            break_force: edit.break_force.map_or(old.break_force, |force| (force != 0.0).then_some(force)),
            motor: edit.motor.clone().map_or(old.motor.clone(), |motor| (motor.strength != 0.0).then_some(motor)),
            ..old.clone()
        };
        Self { joint: Arc::new(joint), length: edit.length.unwrap_or(self.length), ..self.clone() }
    }

    /// Sets the fields in which `to` differs from `from`.
    pub(crate) fn copy_changes(&mut self, from: &Self, to: &Self) {
        copy_changes!(from => to, self: axis, length);
        for (end, (from, to)) in self.ends.iter_mut().zip(from.ends.iter().zip(&to.ends)) {
            copy_changes!(from => to, end: at);
        }
        let (from, to, joint) = (&from.joint, &to.joint, Arc::make_mut(&mut self.joint));
        copy_changes!(from => to, joint: name, over, ratio, break_force, damping, motor);
        // A spring has only one of these, so they change together.
        if (from.stiffness, from.frequency) != (to.stiffness, to.frequency) {
            (joint.stiffness, joint.frequency) = (to.stiffness, to.frequency);
        }
    }

    /// The joint with its points on the ground mapped. One that holds its bodies at one point goes as a whole, unless
    /// a body is mapped too and so takes it along.
    pub(crate) fn transformed(&self, map: Similarity, poses: [Pose; 2], is_carried: bool) -> Self {
        let (mut joint, points) = (self.clone(), self.points(poses));
        for (index, end) in joint.ends.iter_mut().enumerate() {
            if end.body.is_none() || self.has_one_anchor() && !is_carried {
                end.at = exportable(poses[index].to_local(map.apply(points[index])));
            }
        }
        if let Some(over) = self.joint.over {
            Arc::make_mut(&mut joint.joint).over = Some(over.map(|point| exportable(map.apply(point.into()))));
        }
        if self.ends[0].body.is_none() {
            joint.axis = direction(map.turn).rotate(self.axis);
        }
        if self.joint.kind == JointKind::Spring {
            joint.length = valid_length(self.length * map.scale);
        }
        joint
    }

    /// Adjusts it to bodies that have been moved and scaled, so that it pulls on them no more than it did as `old`.
    /// A spring stretches instead.
    pub(crate) fn refit(&mut self, old: &Self, before: [Pose; 2], after: [Pose; 2], scales: [f32; 2]) {
        for (end, scale) in self.ends.iter_mut().zip(scales) {
            end.at = exportable(Vec2::from(end.at) * scale);
        }
        self.rest_angle += (after[1].angle - after[0].angle) - (before[1].angle - before[0].angle);
        if self.has_one_anchor() {
            // It stays at the same place on `b`. A sprung wheel or a slider keeps its travel.
            let (stays, follows) = if self.ends[1].body.is_some() { (1, 0) } else { (0, 1) };
            let (points, old_axis) = (old.points(before), old.world_axis(before));
            let travel = (old_axis * Vec2::new(1.0, -1.0)).rotate(points[follows] - points[stays]);
            let point = self.points(after)[stays] + self.world_axis(after).rotate(travel);
            self.ends[follows].at = exportable(after[follows].to_local(point));
        } else if self.spans_a_gap() && self.joint.kind != JointKind::Spring {
            self.length = valid_length(self.length + self.span(after) - old.span(before));
        }
    }
}
