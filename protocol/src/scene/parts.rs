//! The smaller parts of a scene: crowds, labels, fireworks and overlays.

use serde::{Deserialize, Serialize};

use super::{Body, Span, Xy};
use crate::{
    Color,
    defaults::{is_default, is_one, one},
    word::word_enum,
};

/// Copies of one body, scattered over a rectangle and clear of other bodies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Fill {
    /// How many.
    pub count: u32,
    /// The body to copy. Its position is the middle of the rectangle.
    pub body: Body,
    /// The rectangle's width and height.
    pub size: Xy,
    /// The range of factors by which the shape is scaled. Small ones are the more common.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scale: Option<Span>,
    /// The range of speeds, in any direction, added to the body's velocity.
    #[serde(default, skip_serializing_if = "is_default")]
    pub speed: Option<Span>,
    /// The range of spins.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spin: Option<Span>,
    /// The range of densities.
    #[serde(default, skip_serializing_if = "is_default")]
    pub density: Option<Span>,
    /// The range of restitutions.
    #[serde(default, skip_serializing_if = "is_default")]
    pub restitution: Option<Span>,
    /// The colours to use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub colors: Vec<Color>,
    /// How the colours are laid out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub paint: Paint,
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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Label {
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

/// How rockets behave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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

impl Default for Fireworks {
    fn default() -> Self {
        Self { tap: true, auto: None, push: 7.0 }
    }
}

/// The engine's workings, drawn over the room.
#[derive(Clone, Debug, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Overlays {
    /// Lights the bodies that overlap or lie under a pointer, and marks each overlap's point and normal.
    #[serde(default, skip_serializing_if = "is_default")]
    pub touches: bool,
    /// Marks the point and normal of each contact that the solver holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub contacts: bool,
    /// Draws the spatial index, and counts the pairs that it tests.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cells: bool,
    /// Draws an arrow on each moving body.
    #[serde(default, skip_serializing_if = "is_default")]
    pub velocities: bool,
    /// Draws the last two seconds of each moving body's path.
    #[serde(default, skip_serializing_if = "is_default")]
    pub trails: bool,
    /// Lights the bodies in a square of this side round each pointer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: Option<f32>,
}
