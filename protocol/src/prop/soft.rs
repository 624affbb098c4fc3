//! The props of what is not rigid: emitters, weather, dots and cloth. Each has a point set.

use serde::{Deserialize, Serialize};

use crate::{
    Color,
    defaults::is_default,
    scene::{Pattern, Spray},
};

/// Ticks between the samples of an emitter's path.
pub const EMITTER_SAMPLE_TICKS: u64 = 4;

/// A source of particles. The viewer works out each one from the prop's id and the time.
///
/// Its point set is a ring of where it has been: the point at `tick / 4`, modulo the ring's length, is where it was on
/// that tick. If it splashes, a second ring follows: the seconds that the jet flew from there before it hit something,
/// and the angle of that surface's normal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct EmitterProp {
    /// The caption under its handle.
    #[serde(default, skip_serializing_if = "is_default")]
    pub label: Option<String>,
    /// What comes out.
    pub sprays: Vec<Spray>,
    /// Ticks between bursts, counted from the start of a run. Left out, it runs steadily.
    #[serde(default, skip_serializing_if = "is_default")]
    pub every: Option<u64>,
    /// The world's tick at the start of each run whose particles may still be alive, and at its end if it has one.
    pub runs: Vec<(i64, Option<i64>)>,
    /// Whether its first spray splashes off what it hits.
    pub splashes: bool,
}

/// Gusts, rain and snow. The viewer works out each drop and flake from the time.
///
/// If snow can lie, its point set holds the height of the surface and the snow's depth at even intervals across the
/// room: first for the ground, then for the topmost fixed body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct WeatherProp {
    /// Pairs of a share and a rate. The wind is the stage's, times 1 plus the sum of each share × sin(rate × seconds).
    pub gusts: Vec<[f32; 2]>,
    /// How hard it rains, from 0 to 1, in a scene that has rain.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rain: Option<f32>,
    /// How hard it snows, from 0 to 1, in a scene that has snow.
    #[serde(default, skip_serializing_if = "is_default")]
    pub snow: Option<f32>,
}

/// A picture made of dots. Its point set is the dots, in the order of their homes from left to right.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct DotsProp {
    /// A dot's radius.
    pub radius: f32,
    /// The colours that run from the first dot to the last.
    pub colors: Vec<Color>,
}

/// A cloth, or with one row of knots a rope.
///
/// Its point set is the knots, row by row, and then a second point for each: its depth towards the viewer, and the sum
/// of 1 if its thread to the right is broken and 2 if its thread downwards is.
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
