//! A particle of liquid.

use glam::Vec2;

/// Cells. Particles keep this far from solids and walls.
pub const SKIN: f32 = 0.125;

/// The coefficient of friction between a particle and a solid that it runs into, which stops drops sliding for ever.
const FRICTION: f32 = 0.15;

/// A square of liquid whose side is the spacing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    /// Where it is.
    pub position: Vec2,
    /// Its velocity.
    pub velocity: Vec2,
    /// How far it will move on the next tick.
    pub(crate) travel: Vec2,
    /// From 0 to 1. It is only for show.
    pub(crate) foam: f32,
    /// The area that it holds open for small bodies, in its own areas.
    pub(crate) swelling: f32,
    /// The caller's own number for it.
    pub tag: u16,
    /// The caller's own too: 0 at first.
    pub mark: u16,
}

impl Particle {
    /// A particle that starts to move on the step after its first, by when what is near it is known.
    pub fn new(position: Vec2, velocity: Vec2, tag: u16) -> Self {
        Self { position, velocity, travel: Vec2::ZERO, foam: 0.0, swelling: 0.0, tag, mark: 0 }
    }

    /// Stops its motion into a surface, and returns the change in its velocity.
    pub(crate) fn land(&mut self, normal: Vec2, surface_velocity: Vec2) -> Vec2 {
        let relative = surface_velocity - self.velocity;
        let speed = normal.dot(relative).max(0.0);
        let change =
            normal * speed + normal.perp() * normal.perp_dot(relative).max(-FRICTION * speed).min(FRICTION * speed);
        self.velocity += change;
        change
    }
}
