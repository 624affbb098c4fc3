//! Water: where it starts, and where it comes in and goes out.

use serde::{Deserialize, Serialize};

use super::Xy;
use crate::{
    Color,
    defaults::{is_default, is_yes, yes},
    range::*,
};

/// Metres between particles. Any finer, and gravity would move one too far in a tick.
pub const LIQUID_SPACING: Range = 0.01..=1_000.0;
/// Metres a second along one axis. The solver slows a particle further if it would cross 16 spacings in a tick.
const FLOW: Range = -1e6..=1e6;

/// Water that fills a rectangle at the start. All of a room's mixes, so it has one spacing, density and colour.
#[serde_with::apply(Option => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Liquid {
    /// The rectangle's centre.
    pub position: Xy,
    /// Its width and height. Fixed bodies in it stay dry inside.
    pub size: Xy,
    /// Between particles, at rest. Left out, it is 0.1 in a room of 32 by 18, and in proportion in others.
    pub spacing: Option<f32>,
    /// Kilograms a square metre, as for bodies. Left out, it is 2, so an ordinary body floats half under.
    pub density: Option<f32>,
    /// Its colour.
    pub color: Option<Color>,
    /// How it moves at the start.
    #[serde(default, skip_serializing_if = "is_default")]
    pub velocity: Xy,
    /// Whether players poured it, so that any of them may soak it up and `clear` removes it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub poured: bool,
    /// Its particles now, which an exported scene holds. They take the rectangle's place.
    pub state: Option<LiquidState>,
}

ranges! {
    struct Liquid { position: POSITION, size: THICKNESS, spacing: LIQUID_SPACING, density: MASS, velocity: VELOCITY }
}

/// A liquid's particles at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct LiquidState {
    /// Where each is.
    pub positions: Vec<Xy>,
    /// How each moves.
    pub velocities: Vec<Xy>,
}

ranges! { struct LiquidState { positions: POSITION, velocities: FLOW } }

/// A source of water. Any player can turn it on and off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct WaterTap {
    /// The middle of its mouth.
    pub position: Xy,
    /// The width of its stream.
    pub width: f32,
    /// The velocity with which the water leaves it.
    pub velocity: Xy,
    /// Whether it runs.
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub on: bool,
}

ranges! { struct WaterTap { position: POSITION, width: LENGTH, velocity: VELOCITY } }

/// A rectangle in which water vanishes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Drain {
    /// Its centre.
    pub position: Xy,
    /// Its width and height.
    pub size: Xy,
}

ranges! { struct Drain { position: POSITION, size: LENGTH } }
