//! Adding, changing and cutting joints.

use ballroom_protocol::{
    BodyId, PlayerId, PropId,
    command::{Command, JointEdit},
    scene::{BodyRef, Joint, JointKind},
};
use glam::Vec2;

use super::{
    Direction,
    edit::{Change, Edit},
    may_change,
};
use crate::{
    actor::Actor,
    check,
    core::{Core, joints::JointRecord},
    error::{Invalid, Refusal},
    setup::Origin,
};

type Ends = [Option<BodyId>; 2];

impl Core {
    /// Adds checked joints, as one edit. They name bodies by name or by id.
    pub(crate) fn add_joints(&mut self, actor: Actor, joints: &[Joint]) -> Result<(), Refusal> {
        let mut found = Vec::new();
        for (index, joint) in joints.iter().enumerate() {
            let ends = self.ends_of(joint)?;
            check::joint_ends(ends).map_err(|fault: Invalid| fault.under_item("joints", index))?;
            found.push((joint.clone(), ends));
        }
        self.connect(actor, found)
    }

    pub(crate) fn edit_joint(&mut self, actor: Actor, edit: &JointEdit) -> Result<(), Refusal> {
        let from = self.own_joint(actor, edit.id)?;
        let to = from.edited(edit);
        let described = to.export(to.poses(self), |id| BodyRef::Index(id.0));
        check::joint_values(&Joint { length: edit.length.or(described.length), ..described }, Origin::Visitor)?;
        let edit = Edit { changed_joints: [(edit.id, Change { from, to })].into(), ..Edit::default() };
        let (reverse, _) = self.make_edit(self.prepare_edit(edit)?);
        self.remember(actor, reverse);
        Ok(())
    }

    pub(crate) fn pin(&mut self, actor: Actor, at: Vec2) -> Result<(), Refusal> {
        self.connect(actor, vec![(between(JointKind::Hinge, at, at), self.ends_of_pin(at)?)])
    }

    pub(crate) fn rope(&mut self, actor: Actor, from: Vec2, to: Vec2) -> Result<(), Refusal> {
        self.connect(actor, vec![(between(JointKind::Rope, from, to), self.ends_of_rope(from, to)?)])
    }

    /// How many ties a checked command would add.
    pub(crate) fn ties_in(&self, actor: Actor, command: &Command) -> usize {
        let ends = match *command {
            Command::Pin { at } => Vec::from_iter(self.ends_of_pin(at.into())),
            Command::Rope { from, to } => Vec::from_iter(self.ends_of_rope(from.into(), to.into())),
            Command::Join { ref joints } => joints.iter().flat_map(|joint| self.ends_of(joint)).collect(),
            Command::Undo => return self.ties_in_undo(actor.person, Direction::Undo),
            Command::Redo => return self.ties_in_undo(actor.person, Direction::Redo),
            _ => return 0,
        };
        ends.into_iter().filter(|&ends| self.is_tie(actor.person, ends)).count()
    }

    pub(crate) fn ties_of(&self, player: PlayerId) -> usize {
        self.joints.ties_of(player).count()
    }

    pub(crate) fn remove_ties_of(&mut self, player: PlayerId) {
        self.take_joints(&Vec::from_iter(self.joints.ties_of(player)));
    }

    /// Cuts the joints that a stroke crosses, and returns whether there were any.
    pub(crate) fn cut(&mut self, actor: Actor, from: Vec2, to: Vec2) -> Result<bool, Refusal> {
        let crossed = self.joints_crossing(from, to);
        let allowed: Vec<PropId> =
            crossed.iter().filter(|(_, owner)| may_change(actor, *owner)).map(|&(id, _)| id).collect();
        if allowed.is_empty() {
            let refusal = Refusal::forbidden("only the host, or whoever tied it, can cut that");
            return if crossed.is_empty() { Ok(false) } else { Err(refusal) };
        }
        let reverse = self.remove_parts(&[], &allowed);
        self.remember(actor, reverse);
        Ok(true)
    }

    fn connect(&mut self, actor: Actor, joints: Vec<(Joint, Ends)>) -> Result<(), Refusal> {
        let mut tied = joints.iter().flat_map(|(_, ends)| ends).filter_map(|&id| self.bodies.get(id?));
        if !actor.is_host && self.has_teams() && tied.any(|record| self.is_in_play(&record.body) || !record.is_saved())
        {
            return Err(Refusal::forbidden("that is part of the game, so only the host can tie it"));
        }
        self.check_guest_joints(actor, joints.len())?;
        self.check_space_for_joints(joints.len())?;
        let add = |(joint, ends): (Joint, Ends)| {
            let record = JointRecord::new(&joint, ends, Some(actor.person), self);
            self.add_joint(record)
        };
        let removed_joints = joints.into_iter().map(add).collect();
        self.remember(actor, Edit { removed_joints, ..Edit::default() });
        Ok(())
    }

    fn ends_of_pin(&self, at: Vec2) -> Result<Ends, Refusal> {
        let mut under = self.bodies_at(at).into_iter();
        let top = under.find(|&id| self.bodies.get(id).is_some_and(|record| record.is_free()));
        let top = top.ok_or_else(|| Refusal::not_found("there is nothing loose there to pin"))?;
        let behind = self.bodies_containing(at).filter(|&id| id != top).max();
        Ok([behind, Some(top)])
    }

    fn ends_of_rope(&self, from: Vec2, to: Vec2) -> Result<Ends, Refusal> {
        let ends = [from, to].map(|point| self.bodies_at(point).first().copied());
        let is_loose =
            |id: Option<BodyId>| id.and_then(|id| self.bodies.get(id)).is_some_and(|record| record.is_free());
        if ends[0] == ends[1] || !ends.into_iter().any(is_loose) || from.distance(to) < 0.01 {
            return Err(Refusal::not_found("a rope needs a loose body at one end, and something else at the other"));
        }
        Ok(ends)
    }

    fn ends_of(&self, joint: &Joint) -> Result<Ends, Refusal> {
        Ok([self.find_end(joint.a.as_ref())?, self.find_end(joint.b.as_ref())?])
    }

    fn find_end(&self, end: Option<&BodyRef>) -> Result<Option<BodyId>, Refusal> {
        let find = |end: &BodyRef| match end {
            BodyRef::Index(id) => {
                self.bodies.get(BodyId(*id)).map(|body| body.id).ok_or(Refusal::no_such_body(BodyId(*id)))
            }
            BodyRef::Name(name) => {
                self.bodies.named(name).ok_or_else(|| Refusal::not_found(format!("no body is named {name:?}")))
            }
        };
        end.map(find).transpose()
    }
}

fn between(kind: JointKind, from: Vec2, to: Vec2) -> Joint {
    Joint { anchor: Some(from.into()), anchor_b: Some(to.into()), ..Joint::new(kind, None, None) }
}
