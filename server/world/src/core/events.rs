//! What has happened: events for the log and for scripts, and new contacts and causes for effects.

use std::sync::Arc;

use ballroom_physics::{BodyHandle, Contact, ContactEvent, Kind};
use ballroom_protocol::{
    BodyId,
    event::Event,
    scene::{Body, Key},
};
use glam::Vec2;

use super::{Core, Credit};

/// Events kept until someone takes them. Later ones are only counted.
const MAX_EVENTS: usize = 1_024;

#[derive(Clone, Default)]
pub(super) struct Events {
    log: Vec<Event>,
    dropped: usize,
    /// The contacts that began on this tick, among bodies that report them.
    pub(super) new_contacts: Vec<NewContact>,
    /// Kept until the rules take them.
    pub(super) causes: Vec<TriggerCause>,
}

/// Something other than a contact that can set a trigger off.
#[derive(Clone)]
pub(crate) struct TriggerCause {
    pub(crate) kind: TriggerCauseKind,
    pub(crate) credit: Credit,
    /// Newton seconds.
    pub(crate) impulse: f32,
}

#[derive(Clone)]
pub(crate) enum TriggerCauseKind {
    Key(Key),
    Strike(Arc<Body>),
    Break(Arc<Body>),
}

/// Two bodies beginning to touch.
#[derive(Clone, Copy)]
pub(crate) struct NewContact {
    pub(crate) touched: BodyId,
    pub(crate) visitor: BodyId,
    /// Points from the touched body to the visitor.
    pub(crate) normal: Vec2,
    /// Newton seconds.
    pub(crate) impulse: f32,
}

impl NewContact {
    pub(crate) fn reversed(self) -> Self {
        Self { touched: self.visitor, visitor: self.touched, normal: -self.normal, ..self }
    }
}

impl Events {
    /// The event is made only if it will be kept.
    fn push(&mut self, event: impl FnOnce() -> Event) {
        if self.log.len() < MAX_EVENTS {
            self.log.push(event());
        } else {
            self.dropped = self.dropped.saturating_add(1);
        }
    }
}

impl Core {
    pub(super) fn report(&mut self, event: Event) {
        self.events.push(|| event);
    }

    pub(super) fn note_cause(&mut self, cause: TriggerCause) {
        if self.events.causes.len() < MAX_EVENTS {
            self.events.causes.push(cause);
        }
    }

    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events.log)
    }

    pub(crate) fn take_dropped_events(&mut self) -> usize {
        std::mem::take(&mut self.events.dropped)
    }

    pub(super) fn collect_contacts(&mut self) {
        for index in 0..self.engine.contact_events().len() {
            let event = self.engine.contact_events()[index];
            let (ContactEvent::Began(contact) | ContactEvent::Ended(contact)) = event;
            let touching = matches!(event, ContactEvent::Began(_));
            // The other may be a wall, or either may have been removed.
            let find = |body: Option<_>| body.filter(|&body| self.engine.contains(body)).map(|body| self.id_of(body));
            let ids = [Some(contact.a), contact.b].map(find);
            let [Some(a), Some(b)] = ids.map(|id| self.bodies.get(id?)) else { continue };
            let (ids, impulse) = ([a.id, b.id], if touching { self.impulse_of(&contact) } else { 0.0 });
            if a.body.report_contacts || b.body.report_contacts {
                let (player, team) = self.name_credit(self.credit_of(&ids));
                let names = || [a, b].map(|record| record.body.name.clone());
                self.events.push(|| Event::Contact { ids, names: names(), touching, impulse, player, team });
            }
            if touching {
                let [touched, visitor] = ids;
                self.events.new_contacts.push(NewContact { touched, visitor, normal: contact.normal, impulse });
            }
            if touching && !contact.sensor {
                self.pass_touch(ids);
            }
        }
    }

    /// Returns the impulse with which two bodies that have just met, alone and head-on, would stop closing and bounce.
    pub(super) fn impulse_of(&self, contact: &Contact) -> f32 {
        let bodies = || [Some(contact.a), contact.b].into_iter().flatten();
        let is_free = |&body: &BodyHandle| self.engine.spec(body).kind == Kind::Dynamic;
        let inverse_mass: f32 = bodies().filter(is_free).map(|body| self.engine.mass(body).recip()).sum();
        let restitution = bodies().map(|body| self.engine.spec(body).material.restitution).fold(0.0, f32::max);
        if contact.sensor || inverse_mass == 0.0 {
            0.0
        } else {
            (1.0 + restitution) * contact.speed.max(0.0) / inverse_mass
        }
    }
}
