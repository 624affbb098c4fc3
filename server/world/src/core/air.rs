//! The air, through which one effect moves another: gusts, and the impulses of blasts and jets.

use glam::Vec2;

/// The air on this tick.
#[derive(Clone, Default)]
pub(super) struct Air {
    /// What gusts add to the steady wind.
    pub(super) gust: Vec2,
    /// Raised since the last step began. Light things feel them on the next.
    pub(super) impulses: Vec<AirImpulse>,
}

/// A sudden change of velocity for whatever is light and near, fading to nothing at its radius.
#[derive(Clone, Copy)]
pub(crate) struct AirImpulse {
    pub(crate) centre: Vec2,
    pub(crate) radius: f32,
    /// The speed away from the centre.
    pub(crate) outward: f32,
    /// The velocity in one direction.
    pub(crate) onward: Vec2,
}

impl AirImpulse {
    pub(crate) fn kick_at(&self, point: Vec2) -> Vec2 {
        let offset = point - self.centre;
        if offset.length_squared() >= self.radius * self.radius {
            return Vec2::ZERO;
        }
        (1.0 - offset.length() / self.radius) * (self.onward + self.outward * offset.normalize_or(Vec2::Y))
    }

    /// Whether it reaches into a box.
    pub(crate) fn reaches(&self, min: Vec2, max: Vec2) -> bool {
        self.centre.max(min).min(max).distance_squared(self.centre) < self.radius * self.radius
    }
}
