//! Dots that make a picture, scatter, and find their way home.

use serde::{Deserialize, Serialize};

use super::Xy;
use crate::{Color, range::*};

/// A dot for each solid cell of a bitmap. They flee from pointers, blasts and bodies, and push nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Dots {
    /// The rows from top to bottom. A space, `.` or `0` is empty, and any other character is a dot.
    pub rows: Vec<String>,
    /// Where the middle of the picture is.
    pub position: Xy,
    /// The width and height that the picture is scaled to fit within.
    pub size: Xy,
    /// The colours that run across it from left to right.
    #[serde(default = "white")]
    pub colors: Vec<Color>,
    /// How many times a second a dot would swing about its home.
    #[serde(default = "usual_frequency")]
    pub frequency: f32,
    /// How soon it stops swinging: 0 is never, and at 1 it does not overshoot.
    #[serde(default = "usual_damping")]
    pub damping: f32,
}

ranges! { struct Dots { position: POSITION, size: LENGTH, frequency: 0.0..=30.0, damping: 0.0..=10.0 } }

pub(super) fn white() -> Vec<Color> {
    vec![Color::hex(0xffffff)]
}

fn usual_frequency() -> f32 {
    0.45
}

fn usual_damping() -> f32 {
    0.55
}
