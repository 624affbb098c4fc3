//! Taking back a player's edits, latest first.

use std::collections::{BTreeMap, VecDeque};

use ballroom_protocol::{BodyId, PlayerId, PropId, command::BodyEdit, scene::Body};

use crate::{Actor, Outcome, Refusal, joints::Link, room::Room};

/// Edits that one player can take back.
const UNDO_DEPTH: usize = 50;
/// Players whose edits are remembered. Past it, the one who edited longest ago is forgotten.
const UNDO_PLAYERS: usize = 256;

/// An edit, with what it takes to reverse it.
#[derive(Clone)]
pub(super) enum Edit {
    Spawned(BodyId),
    Removed {
        id: BodyId,
        body: Box<Body>,
        owner: Option<PlayerId>,
        links: Vec<Link>,
    },
    /// The body as it was, and what was asked.
    Changed(BodyId, Box<(Body, BodyEdit)>),
    Tied(PropId),
    Cut(Vec<Link>),
}

#[derive(Clone, Default)]
pub(crate) struct History(BTreeMap<PlayerId, VecDeque<(u64, Edit)>>);

impl History {
    /// Follows a body that came back under a new id.
    fn rename(&mut self, old: BodyId, new: BodyId) {
        for (_, edit) in self.0.values_mut().flatten() {
            match edit {
                Edit::Spawned(id) | Edit::Changed(id, _) if *id == old => *id = new,
                Edit::Removed { links, .. } | Edit::Cut(links) => {
                    links.iter_mut().for_each(|link| link.rename(old, new))
                }
                _ => {}
            }
        }
    }
}

impl Room {
    pub(crate) fn undo(&mut self, actor: Actor) -> Result<Outcome, Refusal> {
        // An edit to something that has since gone is passed over.
        while let Some((tick, edit)) = self.history.0.get_mut(&actor.player).and_then(VecDeque::pop_back) {
            match self.reverse(edit.clone()) {
                Ok(None) => {}
                Ok(Some(outcome)) => return Ok(outcome),
                Err(refusal) => {
                    self.history.0.entry(actor.player).or_default().push_back((tick, edit));
                    return Err(refusal);
                }
            }
        }
        Err(Refusal::not_found("you have nothing to undo"))
    }

    /// Whether a player's next undo would bring back something that was taken away.
    pub(crate) fn undo_brings_back(&self, player: PlayerId) -> bool {
        let mut edits = self.history.0.get(&player).into_iter().flatten().rev();
        let next = edits.find(|(_, edit)| !self.has_lapsed(edit));
        matches!(next, Some((_, Edit::Removed { .. } | Edit::Cut(_))))
    }

    fn has_lapsed(&self, edit: &Edit) -> bool {
        match edit {
            Edit::Spawned(id) | Edit::Changed(id, _) => self.bodies.get(*id).is_none(),
            Edit::Tied(id) => !self.joints.contains(*id),
            Edit::Removed { .. } | Edit::Cut(_) => false,
        }
    }

    fn reverse(&mut self, edit: Edit) -> Result<Option<Outcome>, Refusal> {
        let reversed = match edit {
            _ if self.has_lapsed(&edit) => false,
            Edit::Spawned(id) => {
                self.remove_and_report(&[id]);
                true
            }
            Edit::Changed(id, change) => {
                let now = self.export_body(self.bodies.get(id).ok_or(Refusal::no_such_body(id))?);
                self.replace_body(id, unedited(change.0, &change.1, &now)).map(|()| true)?
            }
            Edit::Tied(id) => self.remove_link(id).is_some(),
            Edit::Cut(links) => self.restore_links(links) > 0,
            Edit::Removed { id: old_id, body, owner, mut links } => {
                self.check_space_for(&body)?;
                let id = self.add_body(*body, owner)?;
                links.iter_mut().for_each(|link| link.rename(old_id, id));
                self.restore_links(links);
                self.history.rename(old_id, id);
                return Ok(Some(Outcome { id: Some(id), edit: true }));
            }
        };
        Ok(reversed.then_some(Outcome::EDIT))
    }

    pub(super) fn remember(&mut self, actor: Actor, edit: Edit) {
        let players = &mut self.history.0;
        let edits = players.entry(actor.player).or_default();
        if edits.len() == UNDO_DEPTH {
            edits.pop_front();
        }
        edits.push_back((self.tick, edit));
        if players.len() > UNDO_PLAYERS {
            let stalest = players.iter().min_by_key(|(_, edits)| edits.back().map(|(tick, _)| *tick));
            players.remove(&stalest.map_or(actor.player, |(&player, _)| player));
        }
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
