//! The smaller parts of a scene: crowds, labels, fireworks and overlays.

use serde::{Deserialize, Serialize};

use super::{Body, Span, Xy};
use crate::{
    Color,
    defaults::{is_default, is_one, one},
    range::*,
    word::word_enum,
};

/// Copies of one body, scattered over a rectangle and clear of other bodies.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Fill {
    /// How many.
    #[serde_with(skip_apply)]
    pub count: u32,
    /// The body to copy. Its position is the middle of the rectangle.
    #[serde_with(skip_apply)]
    pub body: Body,
    /// The rectangle's width and height.
    #[serde_with(skip_apply)]
    pub size: Xy,
    /// The range of factors by which the shape is scaled. Small ones are the more common.
    pub scale: Option<Span>,
    /// The range of speeds, in any direction, added to the body's velocity.
    pub speed: Option<Span>,
    /// The range of spins.
    pub spin: Option<Span>,
    /// The range of densities.
    pub density: Option<Span>,
    /// The range of restitutions.
    pub restitution: Option<Span>,
    /// The colours to use.
    pub colors: Vec<Color>,
    /// How the colours are laid out.
    pub paint: Paint,
}

ranges! {
    struct Fill {
        size: LENGTH,
        scale: 0.01..=100.0,
        speed: SPEED,
        spin: SPIN,
        density: MASS,
        restitution: SHARE,
    }
}

word_enum! {
    /// How a fill's colours are laid out.
    #[derive(Default)]
    Paint {
        /// Each body takes one by chance.
        #[default]
        Random,
        /// They blend from left to right.
        Across,
        /// They blend from bottom to top.
        Upward,
        /// They blend from the smallest body to the largest.
        Size,
    }
}

/// Text at a fixed place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Label {
    /// What the `label` action calls it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// What it says.
    pub text: String,
    /// Where its middle is.
    pub position: Xy,
    /// Its size, as a multiple of the usual one.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub scale: f32,
    /// Its colour.
    #[serde(default, skip_serializing_if = "is_default")]
    pub color: Option<Color>,
}

ranges! { struct Label { position: POSITION, scale: 0.1..=20.0 } }

/// How rockets behave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(default, deny_unknown_fields)]
pub struct Fireworks {
    /// Whether tapping the sky launches one.
    pub tap: bool,
    /// The mean seconds between rockets that launch by themselves while nobody else launches any.
    #[serde(skip_serializing_if = "is_default")]
    pub auto: Option<f32>,
    /// The speed that a burst gives a body at its centre.
    pub push: f32,
}

ranges! { struct Fireworks { auto: 0.1..=86_400.0, push: SPEED } }

impl Default for Fireworks {
    fn default() -> Self {
        Self { tap: true, auto: None, push: 7.0 }
    }
}

/// The engine's workings, drawn over the room.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Overlays {
    /// Lights the bodies that overlap or lie under a pointer, and marks each overlap's point and normal.
    pub touches: bool,
    /// Marks the point and normal of each contact that the solver holds.
    pub contacts: bool,
    /// Draws the spatial index, and counts the pairs that it tests.
    pub cells: bool,
    /// Draws an arrow on each moving body.
    pub velocities: bool,
    /// Draws the last two seconds of each moving body's path.
    pub trails: bool,
    /// Lights the bodies in a square of this side round each pointer.
    pub range: Option<f32>,
}

ranges! { struct Overlays { range: LENGTH } }
