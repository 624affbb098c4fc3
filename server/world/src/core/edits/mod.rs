//! Building: adding, changing and removing things, and who may.

mod undo;

use ballroom_protocol::{
    BodyId, PlayerId, PropId,
    command::BodyEdit,
    scene::{Body, Joint, JointKind},
};
use glam::Vec2;

use self::undo::Edit;
pub(crate) use self::undo::UndoStacks;
use super::{
    Core,
    bodies::{BodyRecord, NewBody},
    joints::JointRecord,
};
use crate::{actor::Actor, budget::Usage, check, error::Refusal, setup::Origin, shapes};

/// Vertices in a guest's shape: enough for one drawn by hand.
const GUEST_VERTICES: usize = 256;
/// The share of the room's area that a guest's shape may cover.
const GUEST_AREA: f32 = 0.2;
/// The work that a guest's bodies may take together, as a multiple of how many bodies they may add.
const GUEST_WORK: usize = 2;

impl Core {
    pub(crate) fn spawn(&mut self, actor: Actor, body: &Body) -> Result<BodyId, Refusal> {
        self.check_allowed(actor, body)?;
        if !actor.is_host && self.bodies.owned_by(actor.person).bodies >= self.limits.per_guest {
            let message = format!("you have added {} bodies, which is the limit; remove some", self.limits.per_guest);
            return Err(Refusal::quota(message, None));
        }
        let new = self.check_inside(body).and_then(|()| self.prepare_body(body.clone()));
        let new = new.map_err(|fault| fault.under("body"))?;
        self.check_guest_share(actor, &new, Usage::default())?;
        let id = self.insert_body(new, Some(actor.person));
        self.remember(actor, Edit::Spawned(id));
        Ok(id)
    }

    pub(crate) fn remove(&mut self, actor: Actor, id: BodyId) -> Result<(), Refusal> {
        let (body, owner) = self.own_body(actor, id)?;
        let joints = self.joints.of(id).cloned().collect();
        self.remove_and_report(&[id]);
        self.remember(actor, Edit::Removed { id, body: Box::new(body), owner, joints });
        Ok(())
    }

    pub(crate) fn edit(&mut self, actor: Actor, edit: &BodyEdit) -> Result<(), Refusal> {
        let (old, _) = self.own_body(actor, edit.id)?;
        let new = edited(&old, edit);
        self.check_allowed(actor, &new)?;
        check::body(&new, Origin::Visitor)?;
        if edit.position.is_some() || edit.fixed.is_some() {
            self.check_inside(&new)?;
        }
        let new = self.prepare_change(edit.id, new)?;
        self.check_guest_share(actor, &new, self.record(edit.id).usage)?;
        self.change_body(new);
        self.remember(actor, Edit::Changed(edit.id, Box::new((old, edit.clone()))));
        Ok(())
    }

    pub(crate) fn pin(&mut self, actor: Actor, at: Vec2) -> Result<(), Refusal> {
        let mut under = self.bodies_at(at).into_iter();
        let top = under.find(|&id| self.bodies.get(id).is_some_and(|record| record.is_free()));
        let top = top.ok_or_else(|| Refusal::not_found("there is nothing loose there to pin"))?;
        let behind = self.bodies_at(at).into_iter().find(|&id| id != top && self.contains(id, at));
        self.tie(actor, JointKind::Hinge, [(behind, at), (Some(top), at)])
    }

    pub(crate) fn rope(&mut self, actor: Actor, from: Vec2, to: Vec2) -> Result<(), Refusal> {
        let ends = [from, to].map(|point| (self.bodies_at(point).first().copied(), point));
        let is_loose =
            |id: Option<BodyId>| id.and_then(|id| self.bodies.get(id)).is_some_and(|record| record.is_free());
        if ends[0].0 == ends[1].0 || !ends.iter().any(|&(id, _)| is_loose(id)) || from.distance(to) < 0.01 {
            return Err(Refusal::not_found("a rope needs a loose body at one end, and something else at the other"));
        }
        self.tie(actor, JointKind::Rope, ends)
    }

    fn tie(&mut self, actor: Actor, kind: JointKind, ends: [(Option<BodyId>, Vec2); 2]) -> Result<(), Refusal> {
        if !actor.is_host && self.joints.owned_by(actor.person) >= self.limits.per_guest {
            let message = format!("you have added {} joints, which is the limit; cut some", self.limits.per_guest);
            return Err(Refusal::quota(message, None));
        }
        self.check_space_for_joints(1)?;
        let [(a, anchor), (b, anchor_b)] = ends.map(|(body, point)| (body, Some(point.into())));
        let joint = Joint { anchor, anchor_b, ..Joint::new(kind, None, None) };
        let joint = JointRecord::new(&joint, [a, b], Some(actor.person), self);
        let id = self.add_joint(joint);
        self.remember(actor, Edit::Tied(id));
        Ok(())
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
        let joints = self.take_joints(&allowed);
        self.remember(actor, Edit::Cut(joints));
        Ok(true)
    }

    pub(crate) fn clear(&mut self) {
        let is_clutter = |record: &BodyRecord| record.is_free() && !self.watched.needed.includes(&record.body);
        let doomed = self.bodies.saved().filter(|record| is_clutter(record) || record.owner.is_some());
        self.remove_bodies(&doomed.map(|record| record.id).collect::<Vec<_>>());
        self.remove_joints(|joint| joint.owner.is_some());
        self.undo = UndoStacks::default();
    }

    pub(crate) fn remove_added_by(&mut self, player: PlayerId) {
        let theirs = self.bodies.records().iter().filter(|record| record.owner == Some(player));
        self.remove_bodies(&theirs.map(|record| record.id).collect::<Vec<_>>());
        self.remove_joints(|joint| joint.owner == Some(player));
        self.undo.forget(player);
    }

    pub(crate) fn area_added_by(&self, player: PlayerId) -> f32 {
        self.bodies.owned_by(player).area as f32
    }

    /// A body as it is now and its owner, if the actor may change it.
    fn own_body(&self, actor: Actor, id: BodyId) -> Result<(Body, Option<PlayerId>), Refusal> {
        let record = self.bodies.get(id).ok_or(Refusal::no_such_body(id))?;
        if record.avatar_of.is_some() {
            return Err(Refusal::forbidden("that is a player's avatar, and it goes when they do"));
        }
        if !may_change(actor, record.owner) {
            return Err(Refusal::forbidden("only the host, or whoever added it, can change or remove that body"));
        }
        Ok((self.export_body(record), record.owner))
    }

    /// Keeps one guest from filling the room with a single body.
    fn check_allowed(&self, actor: Actor, body: &Body) -> Result<(), Refusal> {
        let longest_reach = self.environment.size().max_element();
        if body.shape.reach() > longest_reach && !actor.is_host {
            return Err(Refusal::invalid(format!("shape: it may reach at most {longest_reach} m from its position")));
        }
        if shapes::vertex_count(&body.shape) > GUEST_VERTICES && !actor.is_host {
            return Err(Refusal::invalid(format!("shape: a guest's may have at most {GUEST_VERTICES} vertices")));
        }
        Ok(())
    }

    /// The same, for what shows only once a body is built. It takes the place of one that used `old`.
    fn check_guest_share(&self, actor: Actor, new: &NewBody, old: Usage) -> Result<(), Refusal> {
        if actor.is_host {
            return Ok(());
        }
        let largest = GUEST_AREA * self.environment.size().element_product();
        if new.area > largest {
            let cause = format!("a guest's shape may cover at most a fifth of the room, which is {largest:.1} m²");
            return Err(Refusal::invalid(cause));
        }
        let (now, most) = (self.bodies.owned_by(actor.person).usage, self.limits.per_guest.saturating_mul(GUEST_WORK));
        if (now - old + new.usage).in_bodies() > most.max(now.in_bodies()) {
            let cause =
                format!("your shapes may have {most} convex pieces together; remove some, or draw simpler ones");
            return Err(Refusal::quota(cause, None));
        }
        Ok(())
    }
}

fn may_change(actor: Actor, owner: Option<PlayerId>) -> bool {
    actor.is_host || owner == Some(actor.person)
}

fn edited(old: &Body, edit: &BodyEdit) -> Body {
    Body {
        shape: edit.shape.as_ref().unwrap_or(&old.shape).clone(),
        position: edit.position.unwrap_or(old.position),
        angle: edit.angle.unwrap_or(old.angle),
        velocity: edit.velocity.unwrap_or(old.velocity),
        spin: edit.spin.unwrap_or(old.spin),
        mass: edit.mass.or(old.mass),
        density: old.density.filter(|_| edit.mass.is_none()),
        restitution: edit.restitution.unwrap_or(old.restitution),
        friction: edit.friction.unwrap_or(old.friction),
        fixed: edit.fixed.unwrap_or(old.fixed),
        color: edit.color.or(old.color),
        ..old.clone()
    }
}
