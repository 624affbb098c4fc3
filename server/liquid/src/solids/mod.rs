//! Rigid bodies, as the liquid meets them.
//!
//! A body that the grid can resolve is an [obstacle](obstacles): particles collide with it, and it [cuts](cut_cells)
//! cells and takes part in the pressure solve. A [small](small_bodies) one has buoyancy and drag worked out for it.

mod cut_cells;
mod obstacles;
mod piece;
mod reactions;
mod small_bodies;

use glam::Vec2;

pub use self::{
    cut_cells::CutCells,
    obstacles::{Collisions, Hit, Obstacles, PlacedPiece},
    piece::BodyPiece,
    reactions::Reactions,
    small_bodies::{SmallBodies, Stirrer},
};

/// A rigid body at one moment.
#[derive(Clone, Debug)]
pub struct ImmersedBody {
    /// Names it from tick to tick.
    pub id: u32,
    /// Its shape, where it is now.
    pub pieces: Vec<BodyPiece>,
    /// The point that it turns about.
    pub centre: Vec2,
    /// The cosine and sine of its angle.
    pub rotation: Vec2,
    /// The velocity of its centre.
    pub velocity: Vec2,
    /// Radians a second, anticlockwise.
    pub spin: f32,
    /// It is 0 for a body that forces do not move.
    pub inverse_mass: f32,
    /// It is 0 for a body that torques do not turn.
    pub inverse_inertia: f32,
    /// The acceleration that gravity gives it.
    pub gravity: Vec2,
}
