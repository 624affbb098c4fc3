//! The props that the room shows.

use std::{collections::BTreeMap, sync::Arc};

use ballroom_protocol::{PropId, prop::Prop};

/// Everything that is seen but is not a body. A prop keeps its `Arc` until it changes, which is how the encoder
/// knows not to send it again.
#[derive(Clone, Default)]
pub(crate) struct Props {
    shown: BTreeMap<PropId, Arc<Prop>>,
    next_id: u32,
}

impl Props {
    /// An id for a prop that is shown later, or on and off.
    pub(crate) fn reserve(&mut self) -> PropId {
        self.next_id += 1;
        PropId(self.next_id)
    }

    pub(crate) fn add(&mut self, prop: Prop) -> PropId {
        let id = self.reserve();
        self.set(id, prop);
        id
    }

    /// Shows a prop. Setting what is already shown costs viewers nothing.
    pub(crate) fn set(&mut self, id: PropId, prop: Prop) {
        if self.shown.get(&id).is_none_or(|shown| **shown != prop) {
            self.shown.insert(id, Arc::new(prop));
        }
    }

    /// Shows a prop, or hides it.
    pub(crate) fn show(&mut self, id: PropId, prop: Option<Prop>) {
        match prop {
            Some(prop) => self.set(id, prop),
            None => self.remove(id),
        }
    }

    pub(crate) fn remove(&mut self, id: PropId) {
        self.shown.remove(&id);
    }

    pub(crate) fn shown(&self) -> &BTreeMap<PropId, Arc<Prop>> {
        &self.shown
    }
}
