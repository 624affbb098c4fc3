//! Gusts, rain and snow.

use serde::{Deserialize, Serialize};

use crate::{defaults::is_default, range::*};

/// What the sky is doing. Rain and snow push nothing.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Weather {
    /// How far the world's `wind` rises and falls, as a share of itself.
    pub gusts: f32,
    /// How hard it rains, from 0 to 1. If it is given, players can change it.
    pub rain: Option<f32>,
    /// How hard it snows, from 0 to 1. If it is given, players can change it.
    pub snow: Option<f32>,
    /// The depth of the snow that already lies on the ground, at even intervals from left to right.
    pub ground_snow: Vec<f32>,
    /// The same, for the snow on top of fixed bodies.
    pub roof_snow: Vec<f32>,
}

ranges! { struct Weather { gusts: 0.0..=5.0, rain: SHARE, snow: SHARE, ground_snow: THICKNESS, roof_snow: THICKNESS } }
