//! What the host has forbidden, as it bears on the things that guests have already made.

use std::collections::BTreeSet;

use ballroom_protocol::PlayerId;

/// Whose words and rockets a world must not show. The default forbids nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Moderation {
    /// The persons whom the host has removed.
    pub removed: BTreeSet<PlayerId>,
    /// While messages are off, the guests who own bodies. `None` while they are on.
    pub muted_builders: Option<BTreeSet<PlayerId>>,
    /// Whether guests may only watch.
    pub guests_watch: bool,
    /// Whether the forbidden words of bodies go for good, as they do in a copy of the room.
    pub erases: bool,
}

impl Moderation {
    /// Whether the words of a person who is known to be a guest are forbidden.
    pub(crate) fn mutes_guest(&self, guest: PlayerId) -> bool {
        self.muted_builders.is_some() || self.removed.contains(&guest)
    }

    /// The same for a body's owner, who may be a host.
    pub(crate) fn mutes_owner(&self, owner: PlayerId) -> bool {
        self.muted_builders.as_ref().is_some_and(|guests| guests.contains(&owner)) || self.removed.contains(&owner)
    }
}
