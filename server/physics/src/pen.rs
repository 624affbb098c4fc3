//! Pens: rectangles that keep their own bodies in, or notice them leaving.

use crate::Bounds;

/// Names a pen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PenId(pub(crate) u32);

impl PenId {
    /// The pen as large as the world.
    pub const WORLD: Self = Self(0);
}

/// What a pen's edges do to the bodies that belong to it. Other bodies never notice them.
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
pub(crate) struct Pen {
    pub bounds: Bounds,
    pub walls: Walls,
}
