//! The props of what is not rigid: emitters, weather, dots and cloth. Each has [data](super::PropData).

use serde::{Deserialize, Serialize};

use crate::{
    Color,
    defaults::is_default,
    scene::{Pattern, Spray},
};

/// Ticks between the samples of an emitter's path.
pub const EMITTER_SAMPLE_TICKS: u64 = 4;

/// A source of particles. The viewer works out each one from the prop's id and the time.
#[serde_with::apply(Option => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct EmitterProp {
    /// The caption under its handle.
    pub label: Option<String>,
    /// What comes out.
    pub sprays: Vec<Spray>,
    /// Ticks between bursts, counted from the start of a run. Left out, it runs steadily.
    pub every: Option<u64>,
    /// The world's tick at the start of each run whose particles may still be alive, and at its end if it has one.
    pub runs: Vec<(i64, Option<i64>)>,
    /// Whether its first spray splashes off what it hits.
    pub splashes: bool,
}

/// Gusts, rain and snow. The viewer works out each drop and flake from the time.
#[serde_with::apply(Option => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct WeatherProp {
    /// Pairs of a share and a rate. The wind is the scene's, times 1 plus the sum of each share × sin(rate × seconds).
    pub gusts: Vec<[f32; 2]>,
    /// How hard it rains, from 0 to 1, in a scene that has rain.
    pub rain: Option<f32>,
    /// How hard it snows, from 0 to 1, in a scene that has snow.
    pub snow: Option<f32>,
}

/// A picture made of dots. Its data is their positions, in the order of their homes from left to right.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct DotsProp {
    /// A dot's radius.
    pub radius: f32,
    /// The colours that run from the first dot to the last.
    pub colors: Vec<Color>,
}

/// A cloth, or with one row of knots a rope.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ClothProp {
    /// How many knots it has across and down.
    pub knots: [u32; 2],
    /// A rope's thickness.
    pub thickness: f32,
    /// Its colours.
    pub colors: Vec<Color>,
    /// How they are laid out.
    pub pattern: Pattern,
    /// The knots that pins hold.
    pub pinned: Vec<u32>,
}
