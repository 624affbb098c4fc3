//! How much a room may hold.

/// How much a room may hold. Past any of these, a scene or a command is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorldLimits {
    /// Bodies in the room.
    pub bodies: usize,
    /// Joints in the room.
    pub joints: usize,
    /// Corners of all shapes together. A circle counts as one, and a bitmap's cell as one.
    pub vertices: usize,
    /// Knots of all cloths and ropes together.
    pub knots: usize,
    /// Dots of all pictures together.
    pub dots: usize,
    /// Entries in any other list of a scene, such as labels or triggers.
    pub parts: usize,
    /// Bodies, and separately joints, that one guest may have added.
    pub per_guest: usize,
    /// Rockets waiting, climbing or fading at once.
    pub rockets: usize,
}

impl Default for WorldLimits {
    fn default() -> Self {
        Self {
            bodies: 250_000,
            joints: 250_000,
            vertices: 2_000_000,
            knots: 40_000,
            dots: 200_000,
            parts: 256,
            per_guest: 500,
            rockets: 1_000,
        }
    }
}

impl WorldLimits {
    /// For what was already accepted once, or is yet to meet a room's own limits.
    pub(crate) const NONE: Self = Self {
        bodies: usize::MAX,
        joints: usize::MAX,
        vertices: usize::MAX,
        knots: usize::MAX,
        dots: usize::MAX,
        parts: usize::MAX,
        per_guest: usize::MAX,
        rockets: usize::MAX,
    };
}
