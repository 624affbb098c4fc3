//! The bodies that effects take an interest in, which the core must know before it adds any.

use std::collections::BTreeSet;

use ballroom_protocol::scene::Body;

#[derive(Clone, Default)]
pub(crate) struct Watched {
    /// Those whose contacts the engine must report.
    pub(crate) contacts: Selector,
    /// Those that may be respawned, so that an export must keep their start.
    pub(crate) starts: Selector,
    /// Those that the rules refer to, which `clear` leaves.
    pub(crate) needed: Selector,
}

/// Picks bodies by name or tag.
#[derive(Clone, Default)]
pub(crate) struct Selector {
    words: BTreeSet<String>,
    everything: bool,
}

impl Selector {
    /// Adds the bodies with this name or tag; or with none, all bodies.
    pub(crate) fn add(&mut self, word: Option<&String>) {
        self.everything |= word.is_none();
        self.words.extend(word.cloned());
    }

    pub(super) fn includes(&self, body: &Body) -> bool {
        self.everything || [&body.name, &body.tag].into_iter().flatten().any(|word| self.words.contains(word))
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.everything && self.words.is_empty()
    }
}
