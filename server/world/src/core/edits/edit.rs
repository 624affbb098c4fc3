//! One edit, which may touch many bodies and joints. It is made whole or not at all, and making it gives the edit that
//! reverses it. Undo and redo are both just that.

use std::collections::{BTreeMap, BTreeSet};

use ballroom_physics::{Kinematics, Pose};
use ballroom_protocol::{BodyId, PlayerId, PropId, scene::Body};
use glam::Vec2;

use crate::{
    budget::{Usage, description_bytes},
    core::{Core, bodies::NewBody, joints::JointRecord},
    error::Invalid,
    shapes,
};

/// The new id of each body that an edit added.
pub(crate) type NewIds = BTreeMap<BodyId, BodyId>;

#[derive(Clone, Default)]
pub(super) struct Edit {
    pub(super) removed_joints: Vec<PropId>,
    pub(super) removed_bodies: Vec<BodyId>,
    /// By the id that each had, which is how `added_joints` know it.
    pub(super) added_bodies: BTreeMap<BodyId, AddedBody>,
    pub(super) changed_bodies: BTreeMap<BodyId, Change<Body>>,
    pub(super) changed_joints: BTreeMap<PropId, Change<JointRecord>>,
    pub(super) added_joints: Vec<JointRecord>,
    /// Whether the joints of what it changes adjust to fit.
    pub(super) refits_joints: bool,
    /// The drag that it undoes, if it undoes one.
    pub(super) gesture: Option<u32>,
}

#[derive(Clone)]
pub(super) struct AddedBody {
    pub(super) body: Body,
    pub(super) owner: Option<PlayerId>,
    /// Square metres.
    pub(super) area: f32,
}

/// It sets only the fields in which `to` differs from `from`. So it leaves alone what others have changed since, and
/// motion that it had no part in.
#[derive(Clone)]
pub(super) struct Change<T> {
    pub(super) from: T,
    pub(super) to: T,
}

impl Change<Body> {
    fn applied_to(&self, now: &Body) -> Body {
        let (Self { from, to }, mut body) = (self, now.clone());
        copy_changes!(from => to, body: name, shape, position, angle, velocity, spin, restitution, friction);
        copy_changes!(from => to, body: static_friction, attracts, fixed, color);
        // A body has only one of these, so they change together.
        if (from.mass, from.density) != (to.mass, to.density) {
            (body.mass, body.density) = (to.mass, to.density);
        }
        body
    }
}

impl Edit {
    pub(super) fn bytes(&self) -> usize {
        let changed = self.changed_bodies.values().flat_map(|change| [&change.from, &change.to]);
        let bodies = self.added_bodies.values().map(|added| &added.body).chain(changed);
        bodies.map(|body| size_of::<Body>() + description_bytes(body)).sum::<usize>()
            + JointRecord::BYTES * (self.added_joints.len() + 2 * self.changed_joints.len())
            + size_of::<BodyId>() * (self.removed_bodies.len() + self.removed_joints.len())
    }

    /// Follows bodies that came back under new ids.
    pub(super) fn rename(&mut self, new_ids: &NewIds) {
        let renamed = |id| new_ids.get(&id).copied().unwrap_or(id);
        self.removed_bodies.iter_mut().for_each(|id| *id = renamed(*id));
        self.changed_bodies =
            std::mem::take(&mut self.changed_bodies).into_iter().map(|(id, change)| (renamed(id), change)).collect();
        let changed = self.changed_joints.values_mut().flat_map(|change| [&mut change.from, &mut change.to]);
        changed.chain(&mut self.added_joints).for_each(|joint| joint.rename(renamed));
    }
}

/// An edit whose bodies are built, and that the room has space for.
pub(super) struct PreparedEdit {
    pub(super) edit: Edit,
    /// One for each of its added bodies.
    pub(super) added: Vec<NewBody>,
    pub(super) rebuilt: Vec<(BodyId, NewBody)>,
    /// Those that only change place or speed. Unlike a rebuilt one, this takes no memory in a pause.
    moved: Vec<(BodyId, Kinematics)>,
    /// The changes that put its changed bodies back.
    reversed: BTreeMap<BodyId, Change<Body>>,
}

impl Core {
    /// Whether nothing is left for an edit to do, since all that it names has gone.
    pub(super) fn is_obsolete(&self, edit: &Edit) -> bool {
        let has_body = |id| self.bodies.get(id).is_some();
        edit.added_bodies.is_empty()
            && !edit.removed_bodies.iter().chain(edit.changed_bodies.keys()).copied().any(has_body)
            && !edit.removed_joints.iter().chain(edit.changed_joints.keys()).any(|&id| self.joints.get(id).is_some())
            && !edit.added_joints.iter().any(|joint| joint.bodies().all(has_body))
    }

    /// Does all that can fail. The parts of the edit whose bodies or joints have gone are left out.
    pub(super) fn prepare_edit(&self, mut edit: Edit) -> Result<PreparedEdit, Invalid> {
        let will_exist = |id| self.bodies.get(id).is_some() || edit.added_bodies.contains_key(&id);
        edit.added_joints.retain(|joint| joint.bodies().all(will_exist));
        self.check_space_for_joints(edit.added_joints.len())?;

        let added = edit.added_bodies.values().map(|added| self.prepare_body(added.body.clone()));
        let added = added.collect::<Result<Vec<_>, _>>()?;
        let mut usage = added.iter().fold(Usage::JOINT * edit.added_joints.len(), |sum, new| sum + new.usage);
        let mut vertices = edit.added_bodies.values().map(|added| shapes::vertex_count(&added.body.shape)).sum();

        let (mut rebuilt, mut moved, mut reversed) = (Vec::new(), Vec::new(), BTreeMap::new());
        for (&id, change) in &edit.changed_bodies {
            let Some(record) = self.bodies.get(id) else { continue };
            let now = self.export_body(record);
            let body = change.applied_to(&now);
            let Body { position, angle, velocity, spin, .. } = body;
            if record.is_free() && body == (Body { position, angle, velocity, spin, ..now.clone() }) {
                moved.push((id, Kinematics { position: position.into(), angle, velocity: velocity.into(), spin }));
            } else {
                let new = self.prepare_change(id, body.clone())?;
                usage += new.usage - Usage { bytes: 0, ..record.usage };
                vertices += shapes::vertex_count(&body.shape).saturating_sub(shapes::vertex_count(&now.shape));
                rebuilt.push((id, new));
            }
            reversed.insert(id, Change { from: body, to: now });
        }
        // Each has been checked by itself.
        if added.len() + rebuilt.len() + edit.added_joints.len() > 1 {
            self.check_space_for_bodies(added.len(), vertices)?;
            let bodies = edit.added_bodies.values().map(|added| &added.body);
            let attractors = bodies.filter(|body| body.attracts).count();
            self.check_budget(usage + self.attraction_growth(added.len(), attractors))?;
        }
        Ok(PreparedEdit { edit, added, rebuilt, moved, reversed })
    }

    /// Makes the edit that was last prepared, and returns the one that reverses it.
    pub(super) fn make_edit(&mut self, prepared: PreparedEdit) -> (Edit, NewIds) {
        let PreparedEdit { edit, added, rebuilt, moved, reversed } = prepared;
        let mut reverse = Edit {
            changed_bodies: reversed,
            refits_joints: edit.refits_joints,
            ..self.remove_parts(&edit.removed_bodies, &edit.removed_joints)
        };

        // What a joint costs depends on whether its bodies are fixed, and is found as it is added.
        let refitted =
            edit.changed_bodies.iter().filter(|(_, change)| edit.refits_joints || change.from.fixed != change.to.fixed);
        let refitted = refitted.map(|(&id, _)| id);
        let joints = self.joints_among(refitted, edit.changed_joints.keys().copied());
        let before: Vec<_> = joints.iter().map(|joint| (joint.poses(self), self.reaches(joint))).collect();
        for (id, state) in moved {
            self.drop_bodies(|held| held == id);
            self.engine.set_state(self.record(id).handle, state);
            self.jumped.insert(id);
        }
        rebuilt.into_iter().for_each(|(_, new)| self.change_body(new));
        for (old, (poses, reaches)) in joints.into_iter().zip(before) {
            let mut new = old.clone();
            if let Some(Change { from, to }) = edit.changed_joints.get(&old.id) {
                new.copy_changes(from, to);
                reverse.changed_joints.insert(old.id, Change { from: new.clone(), to: old.clone() });
            }
            if edit.refits_joints {
                let after: [Pose; 2] = old.poses(self);
                new.refit(&old, poses, after, (self.reaches(&old) / reaches).into());
            }
            self.remove_joint(old.id);
            self.add_joint(new);
        }

        let insert = |((&old, added), new): ((_, &AddedBody), _)| (old, self.insert_body(new, added.owner));
        let new_ids: NewIds = edit.added_bodies.iter().zip(added).map(insert).collect();
        reverse.removed_bodies = new_ids.values().copied().collect();
        for mut joint in edit.added_joints {
            joint.rename(|id| new_ids.get(&id).copied().unwrap_or(id));
            reverse.removed_joints.push(self.add_joint(joint));
        }
        (reverse, new_ids)
    }

    /// Removes those of the bodies and joints that exist, and returns the edit that brings them back.
    pub(super) fn remove_parts(&mut self, bodies: &[BodyId], joints: &[PropId]) -> Edit {
        let going: Vec<_> = self.joints_among(bodies.iter().copied(), joints.iter().copied());
        let added_bodies = bodies.iter().filter_map(|&id| Some((id, self.as_added(id)?))).collect();
        self.take_joints(&going.iter().map(|joint| joint.id).collect::<Vec<_>>());
        self.remove_and_report(bodies);
        Edit { added_bodies, added_joints: going, ..Edit::default() }
    }

    pub(super) fn as_added(&self, id: BodyId) -> Option<AddedBody> {
        let record = self.bodies.get(id)?;
        Some(AddedBody { body: self.export_body(record), owner: record.owner, area: record.area })
    }

    /// The joints of these bodies, and these joints too, oldest first.
    pub(super) fn joints_among(
        &self,
        bodies: impl Iterator<Item = BodyId>,
        joints: impl Iterator<Item = PropId>,
    ) -> Vec<JointRecord> {
        let handles = bodies.filter_map(|id| self.bodies.get(id)).flat_map(|body| self.engine.joints_of(body.handle));
        let of_bodies = handles.filter_map(|&handle| self.joints.with_handle(handle)).map(|joint| joint.id);
        let ids: BTreeSet<PropId> = of_bodies.chain(joints).collect();
        ids.into_iter().filter_map(|id| self.joints.get(id).cloned()).collect()
    }

    /// How far the body at each end reaches. The ground counts as 1.
    fn reaches(&self, joint: &JointRecord) -> Vec2 {
        joint.ends().map(|end| end.map_or(1.0, |id| self.record(id).reach.max(f32::MIN_POSITIVE))).into()
    }
}
