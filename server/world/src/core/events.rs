//! What has happened: events for the log and for scripts, and new contacts for effects.

use ballroom_physics::ContactEvent;
use ballroom_protocol::{BodyId, event::Event};
use glam::Vec2;

use super::Core;

/// Events kept until someone takes them. Later ones are only counted.
const MAX_EVENTS: usize = 1_024;

#[derive(Clone, Default)]
pub(super) struct Events {
    log: Vec<Event>,
    dropped: usize,
    /// The contacts that began on this tick, among bodies that report them.
    pub(super) new_contacts: Vec<NewContact>,
}

/// Two bodies beginning to touch.
#[derive(Clone, Copy)]
pub(crate) struct NewContact {
    pub(crate) touched: BodyId,
    pub(crate) visitor: BodyId,
    /// Points from the touched body to the visitor.
    pub(crate) normal: Vec2,
}

impl NewContact {
    pub(crate) fn reversed(self) -> Self {
        Self { touched: self.visitor, visitor: self.touched, normal: -self.normal }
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

    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events.log)
    }

    pub(crate) fn take_dropped_events(&mut self) -> usize {
        std::mem::take(&mut self.events.dropped)
    }

    pub(super) fn collect_contacts(&mut self) {
        self.events.new_contacts.clear();
        for &event in self.engine.contact_events() {
            let (ContactEvent::Began(contact) | ContactEvent::Ended(contact)) = event;
            let touching = matches!(event, ContactEvent::Began(_));
            // The other may be a wall, or either may have been removed.
            let find = |body: Option<_>| body.filter(|&body| self.engine.contains(body)).map(|body| self.id_of(body));
            let ids = [Some(contact.a), contact.b].map(find);
            let [Some(a), Some(b)] = ids.map(|id| self.bodies.get(id?)) else { continue };
            if touching {
                self.events.new_contacts.push(NewContact { touched: a.id, visitor: b.id, normal: contact.normal });
            }
            if a.body.report_contacts || b.body.report_contacts {
                let names = || [a, b].map(|record| record.body.name.clone());
                self.events.push(|| Event::Contact { ids: [a.id, b.id], names: names(), touching });
            }
        }
    }
}
