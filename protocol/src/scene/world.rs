//! The room as a whole, and the rectangles within it.

use serde::{Deserialize, Serialize};

use super::{Span, Xy};
use crate::{
    defaults::{is_default, yes},
    range::*,
    word::word_enum,
};

/// Metres. A smaller room or region has no space for the engine's contact margins.
pub const MIN_SIDE: f32 = 0.1;
/// The share of its speed that a body keeps at a wall.
const BOUNCE: Range = 0.0..=10.0;

/// The room's size and its laws.
#[serde_with::apply(Option => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct WorldSettings {
    /// Width and height.
    pub size: Xy,
    /// The acceleration of a falling body.
    #[serde(default = "earth_gravity")]
    pub gravity: Xy,
    /// The constant `G`. `G m1 m2 / r²` acts on each pair of bodies of which at least one `attracts`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gravitation: f32,
    /// The air's velocity. It moves cloth, snow, rain, and whatever has `drag`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wind: Xy,
    /// What happens to a body at the room's edge.
    #[serde(default)]
    pub boundary: Boundary,
    /// For `"bounce"`: the share of its speed that a body keeps, in place of its restitution. It may exceed 1.
    pub bounce: Option<f32>,
    /// For `"respawn"`: where bodies come back. Without one, each returns to its start.
    pub nozzle: Option<Nozzle>,
    /// Whether bodies at rest stop being simulated until something disturbs them.
    #[serde(default = "yes")]
    pub sleep: bool,
    /// The engine's steps in each tick. Left out, every tick takes as many as it needs to be right.
    pub resolution: Option<u32>,
    /// Snapshots a second. Left out, it is 60 in a small room and 30 in a big one.
    pub snapshot_rate: Option<f32>,
    /// The backdrop.
    #[serde(default, skip_serializing_if = "is_default")]
    pub theme: Theme,
}

ranges! {
    struct WorldSettings {
        size: MIN_SIDE..=100_000.0,
        gravity: RATE,
        gravitation: GRAVITATION,
        wind: RATE,
        bounce: BOUNCE,
        resolution: 1.0..=64.0,
        snapshot_rate: 1.0..=60.0,
    }
}

fn earth_gravity() -> Xy {
    [0.0, -9.81]
}

impl WorldSettings {
    /// The defaults, for a room of the given size.
    pub fn new(size: Xy) -> Self {
        Self {
            size,
            gravity: earth_gravity(),
            gravitation: 0.0,
            wind: [0.0; 2],
            boundary: Boundary::Bounce,
            bounce: None,
            nozzle: None,
            sleep: true,
            resolution: None,
            snapshot_rate: None,
            theme: Theme::default(),
        }
    }
}

word_enum! {
    /// What happens to a body at an edge.
    #[derive(Default)]
    Boundary {
        /// The edge is a wall.
        #[default]
        Bounce,
        /// Once fully outside, it comes in at the opposite edge.
        Wrap,
        /// Once fully outside, it is removed.
        Remove,
        /// Once fully outside, it comes back at the nozzle, or at its start.
        Respawn,
    }
}

word_enum! {
    /// A backdrop.
    #[derive(Default)]
    Theme {
        /// An evening sky.
        #[default]
        Dusk,
        /// A black sky over a distant town.
        Night,
        /// Stars, and no ground.
        Space,
        /// A plain board with a one-metre grid.
        Slate,
    }
}

/// Where respawned bodies appear, and how they are thrown.
#[derive(Clone, Debug, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Nozzle {
    /// Where they appear.
    pub position: Xy,
    /// The range of their speeds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub speed: Span,
    /// Their heading, anticlockwise from the x axis.
    #[serde(default, skip_serializing_if = "is_default")]
    pub angle: f32,
    /// How far the heading varies to either side.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spread: f32,
}

ranges! { struct Nozzle { position: POSITION, speed: SPEED, angle: ANGLE, spread: SPREAD } }

/// A rectangle with its own boundary rule, which applies to the bodies that start inside it.
#[serde_with::apply(Option => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Region {
    /// What a body's `region` calls it.
    pub name: String,
    /// The bottom-left corner.
    pub min: Xy,
    /// The top-right corner.
    pub max: Xy,
    /// What happens to a body at its edge.
    #[serde(default)]
    pub boundary: Boundary,
    /// As the world's `bounce`.
    pub bounce: Option<f32>,
    /// As the world's `nozzle`.
    pub nozzle: Option<Nozzle>,
}

ranges! { struct Region { min: POSITION, max: POSITION, bounce: BOUNCE } }
