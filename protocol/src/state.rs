//! A body's exact state, as scripts read it.

use serde::{Deserialize, Serialize};

use crate::{BodyId, PlayerId, defaults::is_default, scene::Xy};

/// Where a body is and how it moves, unquantised.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct BodyState {
    /// The body.
    pub id: BodyId,
    /// Its name, if it has one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// Whose avatar it is, or whose figure it is part of.
    #[serde(default, skip_serializing_if = "is_default")]
    pub player: Option<PlayerId>,
    /// Where its shape's origin is.
    pub position: Xy,
    /// How far it is turned, anticlockwise.
    pub angle: f32,
    /// Metres a second.
    pub velocity: Xy,
    /// Radians a second.
    pub spin: f32,
}
