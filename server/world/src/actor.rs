//! Who sends a command, and what comes of it.

use ballroom_protocol::{BodyId, PlayerId};

/// Who sent a command. They need not have joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Actor {
    /// Whose hands, keys and avatar it is for.
    pub player: PlayerId,
    /// Who owns what it adds, and has the limits. One person may be several players, and has the id of their first.
    pub person: PlayerId,
    /// Whether they have shown the room's host key.
    pub is_host: bool,
}

impl Actor {
    /// A guest who is one player.
    pub const fn guest(player: PlayerId) -> Self {
        Self { player, person: player, is_host: false }
    }

    /// A host who is one player.
    pub const fn host(player: PlayerId) -> Self {
        Self { is_host: true, ..Self::guest(player) }
    }
}

/// What a command did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// The body that it made.
    pub id: Option<BodyId>,
    /// Whether it changed what the room is made of, and so must be stored.
    pub edit: bool,
}

impl Outcome {
    pub(crate) const PLAY: Self = Self { id: None, edit: false };
    pub(crate) const EDIT: Self = Self { id: None, edit: true };
}
