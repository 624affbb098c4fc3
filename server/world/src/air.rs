//! The air, which is how one effect moves another: the wind, and the puffs of blasts and jets.

use glam::Vec2;

use crate::room::Room;

/// The air on this tick.
#[derive(Clone, Default)]
pub(crate) struct Air {
    /// What gusts add to the stage's wind.
    pub(crate) gust: Vec2,
    /// Raised since the last step began. Light things feel them on the next.
    pub(crate) puffs: Vec<Puff>,
}

impl Room {
    /// The air's velocity now.
    pub(crate) fn wind(&self) -> Vec2 {
        Vec2::from(self.stage.settings.wind) + self.air.gust
    }
}

/// A sudden change of velocity for whatever is light and near, fading to nothing at its radius.
#[derive(Clone, Copy)]
pub(crate) struct Puff {
    pub(crate) centre: Vec2,
    pub(crate) radius: f32,
    /// The speed away from the centre.
    pub(crate) outward: f32,
    /// The velocity in one direction.
    pub(crate) onward: Vec2,
}

impl Puff {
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
