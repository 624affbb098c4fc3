//! Joints that break under too great a load.

use ballroom_physics::{JointHandle, JointKind};
use ballroom_protocol::event::Event;

use crate::core::{Core, TriggerCause, TriggerCauseKind};

impl Core {
    /// Newtons. A gear bears only a torque, which counts as the force at its wheel's rim.
    pub(in crate::core) fn load_of(&self, joint: JointHandle) -> f32 {
        let (load, spec) = (self.engine.joint_load(joint), self.engine.joint_spec(joint));
        match (spec.kind, spec.b) {
            (JointKind::Gear { .. }, Some(wheel)) => load.torque.abs() / self.record_of(wheel).reach,
            _ => load.forces[0].length().max(load.forces[1].length()),
        }
    }

    /// Breaks each joint whose mean load over the last tick passed its `break_force`.
    pub(in crate::core) fn break_joints(&mut self) {
        let overloaded = self.joints.breakable.iter().filter_map(|(&id, &limit)| {
            let force = self.load_of(self.joints.records[&id].1);
            (force > limit).then_some((id, force))
        });
        for (id, force) in overloaded.collect::<Vec<_>>() {
            let Some(joint) = self.remove_joint(id) else { continue };
            let (ids, credit) = (joint.ends(), self.credit_of(&Vec::from_iter(joint.bodies())));
            let bodies = ids.map(|id| Some(self.bodies.get(id?)?.body.clone()));
            let names = bodies.each_ref().map(|body| body.as_ref()?.name.clone());
            self.report(Event::JointBroke { ids, names, force });
            for body in bodies.into_iter().flatten() {
                self.note_cause(TriggerCause { kind: TriggerCauseKind::Break(body), credit, impulse: 0.0 });
            }
        }
    }
}
