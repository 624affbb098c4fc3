//! What a liquid and its room are like.

use glam::{UVec2, Vec2};

/// What a liquid is like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FluidSettings {
    /// The room's width and height. Its bottom-left corner is the origin.
    pub size: Vec2,
    /// Metres between particles at rest.
    pub spacing: f32,
    /// Kilograms a square metre.
    pub density: f32,
}

impl FluidSettings {
    /// The columns and rows of the grid, whose cells are about two spacings wide.
    pub fn cells(self) -> UVec2 {
        (self.size / (2.0 * self.spacing)).round().as_uvec2().max(UVec2::splat(2))
    }
}

/// What the room's edges do to particles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    /// They hold them in.
    Walls,
    /// One that leaves is removed.
    Remove,
    /// One that leaves comes in at the opposite edge.
    Wrap,
}
