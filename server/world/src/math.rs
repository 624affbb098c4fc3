//! Time, angles and hashing, with the same bits on every platform.
//!
//! The standard library's sines and exponentials come from the system, and differ in their last bit. `clippy.toml`
//! forbids them, and glam's methods that call them, in favour of `libm`.

pub(crate) use ballroom_physics::{TICK, rotation as direction, wrap_angle};
pub use ballroom_protocol::TICKS_PER_SECOND;
use glam::Vec2;

/// Returns the whole number of ticks nearest to a time.
pub(crate) const fn ticks(seconds: f32) -> u64 {
    (seconds * TICKS_PER_SECOND as f32).round() as u64
}

/// Returns a vector's angle from the x axis.
pub(crate) fn angle_of(vector: Vec2) -> f32 {
    libm::atan2f(vector.y, vector.x)
}

/// Returns one of a sequence of points that spreads evenly outwards from the origin, with π of area for each.
pub(crate) fn spiral(place: u16) -> Vec2 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    direction(f32::from(place) * GOLDEN_ANGLE) * f32::from(place).sqrt()
}

pub(crate) fn square(value: f32) -> f32 {
    value * value
}

/// Resizes and turns about a point, and then moves.
#[derive(Clone, Copy)]
pub(crate) struct Similarity {
    pub(crate) scale: f32,
    pub(crate) turn: f32,
    pub(crate) about: Vec2,
    pub(crate) by: Vec2,
}

impl Similarity {
    /// In this form, a point that is only moved is not rounded on its way to `about` and back.
    pub(crate) fn apply(self, point: Vec2) -> Vec2 {
        point + self.by + (direction(self.turn) * self.scale - Vec2::X).rotate(point - self.about)
    }
}

/// FNV-1a, a word at a time. The standard library's hasher may change between releases.
pub(crate) struct StateHasher(u64);

impl StateHasher {
    pub(crate) fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    pub(crate) fn words(&mut self, words: impl IntoIterator<Item = u64>) {
        self.0 = words.into_iter().fold(self.0, |hash, word| (hash ^ word).wrapping_mul(0x100_0000_01b3));
    }

    /// Adding zero makes the two signs of zero alike, on which processors differ.
    pub(crate) fn floats(&mut self, values: impl IntoIterator<Item = f32>) {
        self.words(values.into_iter().map(|value| (value + 0.0).to_bits().into()));
    }

    pub(crate) fn finish(self) -> u64 {
        self.0
    }
}
