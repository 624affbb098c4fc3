//! Cloth and rope: knots joined by threads.

use serde::{Deserialize, Serialize};

use super::{Xy, dots::white};
use crate::{
    Color,
    defaults::{is_default, one},
    range::*,
    word::word_enum,
};

/// A sheet of knots, or with one row of them a rope. It folds in depth, but bodies meet it as they see it.
#[serde_with::apply(Option => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Cloth {
    /// Where its top-left corner starts.
    pub position: Xy,
    /// Its width and height when flat. A rope's height is its thickness.
    pub size: Xy,
    /// How many knots it has across and down.
    pub knots: [u32; 2],
    /// How far it starts turned about that corner.
    #[serde(default, skip_serializing_if = "is_default")]
    pub angle: f32,
    /// The share of its width that starts gathered in pleats, so that it drapes between its pins.
    #[serde(default, skip_serializing_if = "is_default")]
    pub slack: f32,
    /// The knots that are held where they start.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pins: Vec<Pin>,
    /// The mass of it all.
    #[serde(default = "one")]
    pub mass: f32,
    /// From 0, for elastic, to 1, for threads that barely stretch.
    #[serde(default = "one")]
    pub stiffness: f32,
    /// How quickly its motion through the air dies away, per second.
    #[serde(default = "usual_damping")]
    pub damping: f32,
    /// A thread breaks at this many times its length. Left out, only a cut breaks it.
    pub tear: Option<f32>,
    /// Seconds after the last break at which it sews itself together. Left out, it never does.
    pub mend: Option<f32>,
    /// Its colours.
    #[serde(default = "white")]
    pub colors: Vec<Color>,
    /// How they are laid out.
    #[serde(default)]
    pub pattern: Pattern,
    /// Its shape and motion now, which an exported scene holds. Left out, it starts flat and still.
    pub state: Option<ClothState>,
}

ranges! {
    struct Cloth {
        position: POSITION,
        size: LENGTH,
        knots: 1.0..=10_000.0,
        angle: ANGLE,
        slack: 0.0..=0.9,
        mass: MASS,
        stiffness: SHARE,
        damping: 0.0..=100.0,
        tear: 1.05..=100.0,
        mend: PERIOD,
    }
}

fn usual_damping() -> f32 {
    0.5
}

/// A knot, or a block of knots, that is held.
#[serde_with::apply(Option => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Pin {
    /// The knot's column and row, counted from 0 at the top left.
    pub knot: [u32; 2],
    /// The opposite corner of the block.
    pub to: Option<[u32; 2]>,
    /// The name of a body that carries it. Left out, it stays where it is.
    pub body: Option<String>,
}

word_enum! {
    /// How a cloth's colours are laid out.
    #[derive(Default)]
    Pattern {
        /// Blended from the top-left corner to the bottom-right.
        #[default]
        Blend,
        /// A level stripe of each.
        Stripes,
        /// An upright band of each.
        Bands,
        /// Squares, in turn.
        Checks,
    }
}

/// A cloth at one moment. Knots are listed row by row, as x, y and depth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct ClothState {
    /// Where each knot is.
    pub positions: Vec<[f32; 3]>,
    /// How each moves.
    pub velocities: Vec<[f32; 3]>,
    /// The broken threads, each as the two knots that it joined.
    #[serde(default, skip_serializing_if = "is_default")]
    pub broken: Vec<[u32; 2]>,
}

ranges! { struct ClothState { positions: -1e6..=1e6, velocities: -1e6..=1e6 } }
