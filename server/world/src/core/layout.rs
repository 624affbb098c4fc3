//! Making a scene's bodies and joints anew in a room that is running.

use ballroom_protocol::{
    BodyId,
    scene::{BodyRef, Layout},
};

use super::{Core, joints::JointRecord};

impl Core {
    /// Returns the bodies and joints as they are now.
    pub(super) fn layout(&self) -> Layout {
        let snapshot = self.snapshot();
        Layout { bodies: snapshot.bodies(|_| true).collect(), joints: snapshot.joints() }
    }

    /// Replaces the scene's own bodies and joints with those of a checked layout. What players have added stays.
    pub(super) fn rebuild(&mut self, layout: &Layout) {
        let old: Vec<BodyId> =
            self.bodies.saved().filter(|record| record.owner.is_none()).map(|record| record.id).collect();
        self.remove_bodies(&old);
        // A player's body may have taken a name, or the space, meanwhile.
        let ids: Vec<_> = layout.bodies.iter().map(|body| self.add_body(body.clone(), None).ok()).collect();
        for joint in &layout.joints {
            let ends = [&joint.a, &joint.b].map(|end| match end {
                None => Some(None),
                Some(BodyRef::Name(name)) => self.bodies.named(name).map(Some),
                Some(BodyRef::Index(index)) => ids[*index as usize].map(Some),
            });
            if let ([Some(a), Some(b)], Ok(())) = (ends, self.check_space_for_joints(1)) {
                let joint = JointRecord::new(joint, [a, b], None, self);
                self.add_joint(joint);
            }
        }
    }
}
