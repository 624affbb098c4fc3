//! The world's one random number generator.

use std::f32::consts::TAU;

use ballroom_protocol::scene::Span;
use glam::Vec2;

use crate::math::direction;

/// A seeded generator whose whole state is one number, so that it can be saved.
#[derive(Clone)]
pub(crate) struct Random(fastrand::Rng);

impl Random {
    pub(crate) fn new(state: u64) -> Self {
        Self(fastrand::Rng::with_seed(state))
    }

    pub(crate) fn state(&self) -> u64 {
        self.0.get_seed()
    }

    pub(crate) fn seed(&mut self) -> u32 {
        self.0.u32(..)
    }

    pub(crate) fn within(&mut self, [least, greatest]: Span) -> f32 {
        least + (greatest - least) * self.0.f32()
    }

    /// From `-spread` to `spread`.
    pub(crate) fn around_zero(&mut self, spread: f32) -> f32 {
        self.within([-spread, spread])
    }

    pub(crate) fn direction(&mut self) -> Vec2 {
        direction(self.within([0.0, TAU]))
    }

    /// One of `choices`, which must not be empty.
    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.u32(..choices.len() as u32) as usize]
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        self.0.shuffle(items);
    }
}
