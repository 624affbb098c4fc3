//! Building: adding, changing and removing things, and who may.

mod edit;
mod joining;
mod selection;
mod undo;

use ballroom_protocol::{BodyId, PlayerId, command::BodyEdit, scene::Body};

use self::edit::{Change, Edit, PreparedEdit};
pub(crate) use self::undo::{Direction, UndoStacks};
use super::{
    Core,
    bodies::{BodyRecord, NewBody},
};
use crate::{actor::Actor, budget::Usage, error::Refusal, shapes};

/// Vertices in a guest's shape: enough for one drawn by hand.
const GUEST_VERTICES: usize = 256;
/// The share of the room's area that a guest's shape may cover.
const GUEST_AREA: f32 = 0.2;
/// A guest's bodies that may attract. Each adds to the work of every other body in the room.
const GUEST_ATTRACTORS: usize = 16;
/// The work that a guest's bodies may take together, as a multiple of how many bodies they may add.
const GUEST_WORK: usize = 2;

impl Core {
    pub(crate) fn spawn(&mut self, actor: Actor, body: &Body) -> Result<BodyId, Refusal> {
        self.check_allowed(actor, body)?;
        self.check_guest_bodies(actor, 1)?;
        let new = self.check_inside(body).and_then(|()| self.prepare_body(body.clone()));
        let new = new.map_err(|fault| fault.under("body"))?;
        self.check_guest_shapes(actor, [(&new, Usage::default())])?;
        let id = self.insert_body(new, Some(actor.person));
        self.remember(actor, Edit { removed_bodies: vec![id], ..Edit::default() });
        Ok(id)
    }

    pub(crate) fn remove(&mut self, actor: Actor, id: BodyId) -> Result<(), Refusal> {
        self.own_body(actor, id)?;
        let reverse = self.remove_parts(&[id], &[]);
        self.remember(actor, reverse);
        Ok(())
    }

    pub(crate) fn edit(&mut self, actor: Actor, edit: &BodyEdit) -> Result<(), Refusal> {
        let from = self.export_body(self.own_body(actor, edit.id)?);
        let to = edited(&from, edit);
        self.check_changed(actor, &to, edit.position.is_some() || edit.fixed.is_some())?;
        let prepared =
            self.prepare_edit(Edit { changed_bodies: [(edit.id, Change { from, to })].into(), ..Edit::default() })?;
        self.check_guest_share(actor, &prepared)?;
        let (reverse, _) = self.make_edit(prepared);
        self.remember(actor, reverse);
        Ok(())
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

    /// A body's record, if the actor may change it.
    fn own_body(&self, actor: Actor, id: BodyId) -> Result<&BodyRecord, Refusal> {
        let record = self.bodies.get(id).ok_or(Refusal::no_such_body(id))?;
        if record.avatar_of.is_some() {
            return Err(Refusal::forbidden("that is a player's avatar, and it goes when they do"));
        }
        if !may_change(actor, record.owner) {
            return Err(Refusal::forbidden("only the host, or whoever added it, can change or remove that body"));
        }
        Ok(record)
    }

    /// Whether a match's rules would act on this body.
    fn is_in_play(&self, body: &Body) -> bool {
        self.has_teams() && self.watched.needed.includes(body)
    }

    /// Keeps one guest from filling the room with a single body, or from adding a ball that scores.
    fn check_allowed(&self, actor: Actor, body: &Body) -> Result<(), Refusal> {
        if !actor.is_host && self.is_in_play(body) {
            return Err(Refusal::forbidden("the game's rules use that name or tag, so only the host can give it"));
        }
        let longest_reach = self.environment.size().max_element();
        if body.shape.reach() > longest_reach && !actor.is_host {
            return Err(Refusal::invalid(format!("shape: it may reach at most {longest_reach} m from its position")));
        }
        if shapes::vertex_count(&body.shape) > GUEST_VERTICES && !actor.is_host {
            return Err(Refusal::invalid(format!("shape: a guest's may have at most {GUEST_VERTICES} vertices")));
        }
        Ok(())
    }

    /// Keeps a guest within their limits, for all that an edit adds and changes.
    fn check_guest_share(&self, actor: Actor, prepared: &PreparedEdit) -> Result<(), Refusal> {
        self.check_guest_bodies(actor, prepared.added.len())?;
        self.check_guest_joints(actor, prepared.edit.added_joints.len())?;
        let rebuilt = prepared.rebuilt.iter().map(|(id, new)| (new, self.record(*id).usage));
        self.check_guest_shapes(actor, prepared.added.iter().map(|new| (new, Usage::default())).chain(rebuilt))
    }

    fn check_guest_bodies(&self, actor: Actor, more: usize) -> Result<(), Refusal> {
        self.check_guest_count(actor, self.bodies.owned_by(actor.person).bodies, more, "bodies")
    }

    fn check_guest_joints(&self, actor: Actor, more: usize) -> Result<(), Refusal> {
        self.check_guest_count(actor, self.joints.owned_by(actor.person), more, "joints")
    }

    fn check_guest_count(&self, actor: Actor, owned: usize, more: usize, what: &str) -> Result<(), Refusal> {
        let most = self.limits.per_guest;
        if !actor.is_host && more > 0 && owned + more > most {
            let cause = format!("you have added {owned} {what}, and the limit is {most}; remove some");
            return Err(Refusal::quota(cause, None));
        }
        Ok(())
    }

    /// Checks what shows only once bodies are built. Each comes with the usage of the one that it replaces.
    fn check_guest_shapes<'a>(
        &self,
        actor: Actor,
        bodies: impl IntoIterator<Item = (&'a NewBody, Usage)>,
    ) -> Result<(), Refusal> {
        if actor.is_host {
            return Ok(());
        }
        let largest = GUEST_AREA * self.environment.size().element_product();
        let (mut added, mut replaced) = (Usage::default(), Usage::default());
        let mut attractors = self.bodies.owned_by(actor.person).attractors;
        for (new, old) in bodies {
            let attracted = self.bodies.get(BodyId(new.spec.tag)).is_some_and(|record| record.body.attracts);
            if new.body.attracts && !attracted {
                attractors += 1;
                if attractors > GUEST_ATTRACTORS {
                    let cause = format!("at most {GUEST_ATTRACTORS} of your bodies may attract; remove one");
                    return Err(Refusal::quota(cause, None));
                }
            }
            if new.area > largest {
                let cause = format!("a guest's shape may cover at most a fifth of the room, which is {largest:.1} m²");
                return Err(Refusal::invalid(cause));
            }
            (added, replaced) = (added + new.usage, replaced + old);
        }
        let (now, most) = (self.bodies.owned_by(actor.person).usage, self.limits.per_guest.saturating_mul(GUEST_WORK));
        if (now - replaced + added).in_bodies() > most.max(now.in_bodies()) {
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
        name: edit.name.clone().or(old.name.clone()).filter(|name| !name.is_empty()),
        shape: edit.shape.as_ref().unwrap_or(&old.shape).clone(),
        position: edit.position.unwrap_or(old.position),
        angle: edit.angle.unwrap_or(old.angle),
        velocity: edit.velocity.unwrap_or(old.velocity),
        spin: edit.spin.unwrap_or(old.spin),
        mass: edit.mass.or(old.mass),
        density: old.density.filter(|_| edit.mass.is_none()),
        restitution: edit.restitution.unwrap_or(old.restitution),
        friction: edit.friction.unwrap_or(old.friction),
        static_friction: edit.static_friction.or(old.static_friction),
        attracts: edit.attracts.unwrap_or(old.attracts),
        fixed: edit.fixed.unwrap_or(old.fixed),
        color: edit.color.or(old.color),
        ..old.clone()
    }
}
