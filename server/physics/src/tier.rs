//! Tiers: the two sets of bodies that are stepped at different rates.

use std::ops::{Index, IndexMut};

/// Bodies of different tiers never push each other, so each tier takes its own number of steps in a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tier {
    /// All bodies, unless a large world has a few that need shorter steps than the rest.
    #[default]
    Base,
    /// Those few.
    Fine,
}

impl Tier {
    pub const ALL: [Self; 2] = [Self::Base, Self::Fine];
}

/// A value for each tier.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PerTier<T>(pub [T; 2]);

impl<T> Index<Tier> for PerTier<T> {
    type Output = T;

    fn index(&self, tier: Tier) -> &T {
        &self.0[tier as usize]
    }
}

impl<T> IndexMut<Tier> for PerTier<T> {
    fn index_mut(&mut self, tier: Tier) -> &mut T {
        &mut self.0[tier as usize]
    }
}
