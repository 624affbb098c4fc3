//! Who sends a command, and what comes of it.

use ballroom_protocol::{BodyId, PlayerId};

/// Who sent a command. They need not have joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Actor {
    /// Who they are.
    pub player: PlayerId,
    /// Whether they have shown the room's host key.
    pub is_host: bool,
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
