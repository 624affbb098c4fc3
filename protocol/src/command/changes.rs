//! What `edit` and `tune` can change.

use serde::{Deserialize, Serialize};

use crate::{
    BodyId, Color,
    defaults::is_default,
    scene::{Overlays, Shape, Xy},
};

/// Changes to a body. What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct BodyEdit {
    /// The body.
    pub id: BodyId,
    /// Its name. An empty one takes its name away.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// Its outline.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shape: Option<Shape>,
    /// Where it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Option<Xy>,
    /// How far it is turned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub angle: Option<f32>,
    /// Its velocity.
    #[serde(default, skip_serializing_if = "is_default")]
    pub velocity: Option<Xy>,
    /// Its spin.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spin: Option<f32>,
    /// Its mass.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mass: Option<f32>,
    /// Its bounciness.
    #[serde(default, skip_serializing_if = "is_default")]
    pub restitution: Option<f32>,
    /// Its grip.
    #[serde(default, skip_serializing_if = "is_default")]
    pub friction: Option<f32>,
    /// Its grip at rest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub static_friction: Option<f32>,
    /// Whether its mass pulls on other bodies.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attracts: Option<bool>,
    /// Whether it never moves.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fixed: Option<bool>,
    /// Its colour.
    #[serde(default, skip_serializing_if = "is_default")]
    pub color: Option<Color>,
}

/// Changes to the room. What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    /// The acceleration of a falling body.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gravity: Option<Xy>,
    /// The constant `G`, for bodies that attract.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gravitation: Option<f32>,
    /// The air's velocity.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wind: Option<Xy>,
    /// The overlays to show.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overlays: Option<Overlays>,
}
