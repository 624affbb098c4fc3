//! Edits of many bodies and joints at once: moving, turning, resizing, duplicating and deleting.

use std::collections::{BTreeMap, BTreeSet};

use ballroom_protocol::{
    BodyId, PropId,
    command::{Selection, Transform},
    scene::Body,
};
use glam::Vec2;

use super::{
    edit::{AddedBody, Change, Edit},
    may_change,
};
use crate::{
    actor::Actor,
    budget::Growth,
    check,
    core::{Core, bodies::BodyRecord, joints::JointRecord},
    error::Refusal,
    math::{Similarity, wrap_angle},
    setup::Origin,
};

impl Core {
    pub(crate) fn transform(&mut self, actor: Actor, transform: &Transform) -> Result<(), Refusal> {
        let Transform { by, turn, scale, about, gesture, .. } = *transform;
        let map = Similarity { by: by.into(), turn, scale, about: about.into() };
        let (bodies, joints) = self.own_parts(actor, &transform.bodies, &transform.joints)?;
        // A drag says where things are now, from where they were when it began.
        let begun = self.undo.gesture(actor.person, gesture);
        let mut edit = Edit { refits_joints: true, ..Edit::default() };
        let mut reverse = Edit { gesture, ..edit.clone() };
        for &id in &bodies {
            let now = self.export_body(self.record(id));
            let Body { shape, position, angle, velocity, spin, .. } =
                begun.and_then(|edit| edit.changed_bodies.get(&id)).map_or(&now, |change| &change.to).clone();
            let start = Body { shape, position, angle, velocity, spin, ..now.clone() };
            let end = transformed(&start, map);
            self.check_changed(actor, &end, true)?;
            edit.changed_bodies.insert(id, Change { from: now, to: end.clone() });
            reverse.changed_bodies.insert(id, Change { from: end, to: start });
        }
        for now in joints {
            let start = begun.and_then(|edit| edit.changed_joints.get(&now.id)).map_or(&now, |change| &change.to);
            let end = start.transformed(map, now.poses(self), now.bodies().any(|id| bodies.contains(&id)));
            let from = begun.and_then(|edit| edit.changed_joints.get(&now.id)).map_or(&now, |change| &change.from);
            edit.changed_joints.insert(now.id, Change { from: from.clone(), to: end.clone() });
            reverse.changed_joints.insert(now.id, Change { from: end, to: start.clone() });
        }
        let prepared = self.prepare_edit(edit)?;
        self.check_guest_share(actor, &prepared)?;
        self.make_edit(prepared);
        self.remember(actor, reverse);
        Ok(())
    }

    /// Copies bodies, with the joints among them and to the ground. Returns the first copy; the rest follow it in order.
    pub(crate) fn duplicate(&mut self, actor: Actor, bodies: &[BodyId], by: Vec2) -> Result<Option<BodyId>, Refusal> {
        let map = Similarity { by, turn: 0.0, scale: 1.0, about: Vec2::ZERO };
        let mut added_bodies = BTreeMap::new();
        for record in self.selected(bodies).filter(|record| record.is_saved()) {
            // The copy is the actor's, so its words would be shown.
            if record.owner != Some(actor.person) && self.hides_words_of(record) {
                return Err(Refusal::forbidden("the host has hidden that body's words, so it cannot be copied"));
            }
            let body = Body { name: None, start: None, ..transformed(&self.export_body(record), map) };
            self.check_changed(actor, &body, true)?;
            added_bodies.insert(record.id, AddedBody { body, owner: Some(actor.person), area: record.area });
        }
        if added_bodies.is_empty() {
            return Err(gone());
        }
        let mut added_joints = self.joints_among(added_bodies.keys().copied(), std::iter::empty());
        added_joints.retain(|joint| joint.bodies().all(|id| added_bodies.contains_key(&id)));
        let mut prepared = self.prepare_edit(Edit { added_bodies, added_joints, ..Edit::default() })?;
        self.check_guest_share(actor, &prepared)?;
        for joint in &mut prepared.edit.added_joints {
            *joint = joint.transformed(map, joint.poses(self), true);
            (joint.id, joint.owner) = (self.props.reserve(), Some(actor.person));
        }
        let (reverse, new_ids) = self.make_edit(prepared);
        self.remember(actor, reverse);
        Ok(new_ids.into_values().next())
    }

    pub(crate) fn delete(&mut self, actor: Actor, selection: &Selection) -> Result<(), Refusal> {
        let (bodies, joints) = self.own_parts(actor, &selection.bodies, &selection.joints)?;
        let joints: Vec<PropId> = joints.iter().map(|joint| joint.id).collect();
        let reverse = self.remove_parts(&Vec::from_iter(bodies), &joints);
        self.remember(actor, reverse);
        Ok(())
    }

    /// What copies of these bodies and their joints would add.
    pub(crate) fn growth_of_copies(&self, bodies: &[BodyId]) -> Growth {
        let records = || self.selected(bodies);
        let joints = self.joints_among(bodies.iter().copied(), std::iter::empty()).len();
        Growth {
            weight: joints + records().map(|record| record.usage.in_bodies()).sum::<usize>(),
            area: records().map(|record| record.area).sum::<f32>(),
        }
    }

    /// What a resize would add. A drag scales from the sizes that it began with.
    pub(crate) fn growth_of_resize(&self, actor: Actor, resize: &Transform) -> Growth {
        let begun = self.undo.gesture(actor.person, resize.gesture);
        let added = self.selected(&resize.bodies).map(|record| {
            let start = begun.and_then(|edit| edit.changed_bodies.get(&record.id));
            let area = start.map_or(record.area, |change| record.area_as(&change.to.shape));
            area * resize.scale * resize.scale - record.area
        });
        Growth { weight: 1, area: added.sum() }
    }

    /// Those of the bodies that still exist, once each however often a command names them.
    fn selected(&self, bodies: &[BodyId]) -> impl Iterator<Item = &BodyRecord> + use<'_> {
        BTreeSet::from_iter(bodies.iter().copied()).into_iter().filter_map(|id| self.bodies.get(id))
    }

    /// Those of the bodies and joints that still exist, if the actor may change them all.
    fn own_parts(
        &self,
        actor: Actor,
        bodies: &[BodyId],
        joints: &[PropId],
    ) -> Result<(BTreeSet<BodyId>, Vec<JointRecord>), Refusal> {
        let bodies: BTreeSet<BodyId> = self.selected(bodies).map(|record| record.id).collect();
        bodies.iter().try_for_each(|&id| self.own_body(actor, id).map(drop))?;
        let joints = self.joints_among(std::iter::empty(), joints.iter().copied());
        if joints.iter().any(|joint| !may_change(actor, joint.owner)) {
            return Err(Refusal::forbidden("only the host, or whoever added it, can change or remove that joint"));
        }
        if bodies.is_empty() && joints.is_empty() { Err(gone()) } else { Ok((bodies, joints)) }
    }

    pub(super) fn own_joint(&self, actor: Actor, id: PropId) -> Result<JointRecord, Refusal> {
        Ok(self.own_parts(actor, &[], &[id])?.1.remove(0))
    }

    /// Checks a body that a command has changed or copied.
    pub(super) fn check_changed(&self, actor: Actor, body: &Body, has_moved: bool) -> Result<(), Refusal> {
        self.check_allowed(actor, body)?;
        check::body(body, Origin::Visitor)?;
        if has_moved {
            self.check_inside(body)?;
        }
        Ok(())
    }
}

fn gone() -> Refusal {
    Refusal::not_found("what you selected has been removed")
}

fn transformed(body: &Body, map: Similarity) -> Body {
    Body {
        shape: body.shape.scaled(map.scale),
        position: map.apply(body.position.into()).into(),
        angle: if map.turn == 0.0 { body.angle } else { wrap_angle(body.angle + map.turn) },
        ..body.clone()
    }
}
