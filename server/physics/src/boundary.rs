//! Boundaries: rectangles that keep their own bodies in, or notice them leaving.

use crate::Bounds;

/// Names a boundary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BoundaryId(pub(crate) u32);

impl BoundaryId {
    /// The edges of the world.
    pub const WORLD: Self = Self(0);
}

/// What a boundary does to the bodies that belong to it. Other bodies never notice it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Walls {
    /// They hold bodies in, with each body's own friction.
    Solid {
        /// Replaces each body's own restitution. It may exceed 1.
        restitution: Option<f32>,
    },
    /// They let bodies out, and [`Engine::escaped`](crate::Engine::escaped) lists those that are wholly outside.
    Open,
}

#[derive(Clone, Copy)]
pub(crate) struct Boundary {
    pub bounds: Bounds,
    pub walls: Walls,
}
