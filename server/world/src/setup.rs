//! What a world needs besides its scene.

use ballroom_protocol::BodyId;

use crate::budget::Usage;

/// The part of a budget, in circles, that is left for effects and complex shapes when a room has all its bodies and
/// joints.
const SPARE_BUDGET: usize = 25_000;

/// What a world needs besides its scene.
#[derive(Clone, Copy, Debug, Default)]
pub struct Setup {
    /// Seeds every random choice.
    pub seed: u64,
    /// The id of the scene's first body. The rest follow in order.
    pub first_body: BodyId,
    /// How much the room may hold.
    pub limits: WorldLimits,
    /// Where the scene came from.
    pub origin: Origin,
}

/// Where a scene came from, which decides how strictly it is checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// Anyone. Every check applies.
    #[default]
    Visitor,
    /// Whoever runs the server. A file may be of any size.
    Operator,
    /// The server's own store. It was accepted once, so it is checked only for damage, and may pass the budget.
    Store,
}

/// How much a room may hold. Past any of these, a scene or a command is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorldLimits {
    /// Bodies in the room.
    pub bodies: usize,
    /// Joints in the room.
    pub joints: usize,
    /// Corners of all shapes together. A circle counts as one, and a bitmap's cell as one.
    pub vertices: usize,
    /// Entries in any other list of a scene, such as labels or triggers.
    pub parts: usize,
    /// Bodies, and separately joints, that one guest may have added.
    pub per_guest: usize,
}

impl Default for WorldLimits {
    fn default() -> Self {
        Self { bodies: 250_000, joints: 250_000, vertices: 2_000_000, parts: 256, per_guest: 500 }
    }
}

impl WorldLimits {
    /// For what was already accepted once, or is yet to meet a room's own limits.
    pub(crate) const NONE: Self =
        Self { bodies: usize::MAX, joints: usize::MAX, vertices: usize::MAX, parts: usize::MAX, per_guest: usize::MAX };

    /// The most that everything in the room may use together.
    pub fn budget(&self) -> Usage {
        Usage::CIRCLE * self.bodies.saturating_add(self.joints).saturating_add(SPARE_BUDGET)
    }
}
