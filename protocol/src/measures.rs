//! What a class measures: the answer to a `measure` command.

use serde::{Deserialize, Serialize};

use crate::{defaults::is_default, state::BodyState};

/// The room's totals, and one body's figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Measures {
    /// The totals. In a room of many thousands of bodies they may be a few ticks old.
    pub totals: Totals,
    /// The body that was asked for, if it exists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub body: Option<BodyMeasures>,
}

/// Sums over the bodies that forces move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Totals {
    /// The world's tick when they were taken.
    pub tick: u64,
    /// Joules of travel and spin.
    pub kinetic: f64,
    /// Joules in springs, and of height above the origin.
    pub potential: f64,
    /// Kilogram metres a second.
    pub momentum: [f64; 2],
}

/// One body's motion and material.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct BodyMeasures {
    /// Where it is and how it moves.
    pub state: BodyState,
    /// Kilograms.
    pub mass: f32,
    /// Its bounciness.
    pub restitution: f32,
    /// Its grip.
    pub friction: f32,
}
