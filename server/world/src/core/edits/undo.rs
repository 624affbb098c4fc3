//! Taking back a player's edits, latest first.

use std::collections::{BTreeMap, VecDeque};

use ballroom_protocol::{BodyId, PlayerId, PropId, command::BodyEdit, scene::Body};

use crate::{
    actor::{Actor, Outcome},
    budget::description_bytes,
    core::{Core, joints::JointRecord},
    error::Refusal,
};

/// Edits that one player can take back.
const UNDO_DEPTH: usize = 50;
/// Players whose edits are remembered. Past it, the one who edited longest ago is forgotten.
const UNDO_PLAYERS: usize = 256;
/// Memory for all players' edits. Past it, whoever has the most loses their oldest.
const UNDO_BYTES: usize = 4 << 20;

/// An edit, with what it takes to reverse it.
#[derive(Clone)]
pub(super) enum Edit {
    Spawned(BodyId),
    Removed {
        id: BodyId,
        body: Box<Body>,
        owner: Option<PlayerId>,
        joints: Vec<JointRecord>,
    },
    /// The body as it was, and what was asked.
    Changed(BodyId, Box<(Body, BodyEdit)>),
    Tied(PropId),
    Cut(Vec<JointRecord>),
}

impl Edit {
    fn bytes(&self) -> usize {
        let body_bytes = |body| size_of::<Body>() + description_bytes(body);
        match self {
            Self::Spawned(_) | Self::Tied(_) => 0,
            Self::Removed { body, joints, .. } => body_bytes(body) + joints.len() * JointRecord::BYTES,
            Self::Changed(_, change) => body_bytes(&change.0) + size_of::<BodyEdit>(),
            Self::Cut(joints) => joints.len() * JointRecord::BYTES,
        }
    }
}

/// Each player's edits, oldest first, with the tick of each.
#[derive(Clone, Default)]
pub(crate) struct UndoStacks {
    stacks: BTreeMap<PlayerId, VecDeque<(u64, Edit)>>,
    bytes: usize,
}

impl UndoStacks {
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    fn push(&mut self, player: PlayerId, tick: u64, edit: Edit) {
        if self.stacks.get(&player).is_some_and(|stack| stack.len() == UNDO_DEPTH) {
            self.forget_oldest(player);
        }
        while self.bytes > 0 && self.bytes + edit.bytes() > UNDO_BYTES {
            let sizes =
                self.stacks.iter().map(|(&id, stack)| (stack.iter().map(|(_, edit)| edit.bytes()).sum::<usize>(), id));
            self.forget_oldest(sizes.max().expect("some stack holds those bytes").1);
        }
        self.bytes += edit.bytes();
        self.stacks.entry(player).or_default().push_back((tick, edit));
        if self.stacks.len() > UNDO_PLAYERS {
            let stalest = self.stacks.iter().min_by_key(|(_, stack)| stack.back().map(|(tick, _)| *tick));
            self.forget(stalest.map_or(player, |(&id, _)| id));
        }
    }

    pub(super) fn forget(&mut self, player: PlayerId) {
        self.stacks.remove(&player).into_iter().flatten().for_each(|(_, edit)| self.bytes -= edit.bytes());
    }

    fn pop(&mut self, player: PlayerId) -> Option<(u64, Edit)> {
        self.stacks.get_mut(&player)?.pop_back().inspect(|(_, edit)| self.bytes -= edit.bytes())
    }

    fn forget_oldest(&mut self, player: PlayerId) {
        let oldest = self.stacks.get_mut(&player).and_then(VecDeque::pop_front);
        self.bytes -= oldest.map_or(0, |(_, edit)| edit.bytes());
    }

    /// Follows a body that came back under a new id.
    fn rename(&mut self, old: BodyId, new: BodyId) {
        for (_, edit) in self.stacks.values_mut().flatten() {
            match edit {
                Edit::Spawned(id) | Edit::Changed(id, _) if *id == old => *id = new,
                Edit::Removed { joints, .. } | Edit::Cut(joints) => {
                    joints.iter_mut().for_each(|joint| joint.rename(old, new))
                }
                _ => {}
            }
        }
    }
}

impl Core {
    pub(crate) fn undo(&mut self, actor: Actor) -> Result<Outcome, Refusal> {
        // An edit to something that has since gone is passed over.
        while let Some((tick, edit)) = self.undo.pop(actor.person) {
            match self.reverse(edit.clone()) {
                Ok(None) => {}
                Ok(Some(outcome)) => return Ok(outcome),
                Err(refusal) => {
                    self.undo.push(actor.person, tick, edit);
                    return Err(refusal);
                }
            }
        }
        Err(Refusal::not_found("you have nothing to undo"))
    }

    /// Whether a player's next undo may make the world larger.
    pub(crate) fn undo_grows(&self, player: PlayerId) -> bool {
        let mut edits = self.undo.stacks.get(&player).into_iter().flatten().rev();
        let next = edits.find(|(_, edit)| !self.is_obsolete(edit));
        next.is_some_and(|(_, edit)| match edit {
            Edit::Removed { .. } | Edit::Cut(_) => true,
            Edit::Changed(_, change) => change.1.shape.is_some() || change.1.fixed.is_some(),
            Edit::Spawned(_) | Edit::Tied(_) => false,
        })
    }

    fn is_obsolete(&self, edit: &Edit) -> bool {
        match edit {
            Edit::Spawned(id) | Edit::Changed(id, _) => self.bodies.get(*id).is_none(),
            Edit::Tied(id) => !self.joints.contains(*id),
            Edit::Removed { .. } | Edit::Cut(_) => false,
        }
    }

    fn reverse(&mut self, edit: Edit) -> Result<Option<Outcome>, Refusal> {
        let reversed = match edit {
            _ if self.is_obsolete(&edit) => false,
            Edit::Spawned(id) => {
                self.remove_and_report(&[id]);
                true
            }
            Edit::Changed(id, change) => {
                let now = self.export_body(self.bodies.get(id).ok_or(Refusal::no_such_body(id))?);
                self.change_body(self.prepare_change(id, unedited(change.0, &change.1, &now))?);
                true
            }
            Edit::Tied(id) => self.remove_joint(id).is_some(),
            Edit::Cut(joints) => {
                self.check_space_for_joints(joints.len())?;
                self.restore_joints(joints) > 0
            }
            Edit::Removed { id: old_id, body, owner, mut joints } => {
                self.check_space_for_joints(joints.len())?;
                let id = self.add_body(*body, owner)?;
                joints.iter_mut().for_each(|joint| joint.rename(old_id, id));
                self.restore_joints(joints);
                self.undo.rename(old_id, id);
                return Ok(Some(Outcome { id: Some(id), edit: true }));
            }
        };
        Ok(reversed.then_some(Outcome::EDIT))
    }

    pub(super) fn remember(&mut self, actor: Actor, edit: Edit) {
        self.undo.push(actor.person, self.tick, edit);
    }
}

/// A body as it was before an edit, except that the motion which the edit left alone goes on.
fn unedited(old: Body, edit: &BodyEdit, now: &Body) -> Body {
    Body {
        position: edit.position.map_or(now.position, |_| old.position),
        angle: edit.angle.map_or(now.angle, |_| old.angle),
        velocity: edit.velocity.map_or(now.velocity, |_| old.velocity),
        spin: edit.spin.map_or(now.spin, |_| old.spin),
        clock: now.clock,
        ..old
    }
}
