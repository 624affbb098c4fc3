//! What the workbench's commands ask for. A joint is known by the id of the prop that shows it.

use serde::{Deserialize, Serialize};

use crate::{
    BodyId, PropId,
    defaults::{is_default, is_one, one},
    range::*,
    scene::{Motor, Xy},
};

/// The most bodies, and separately joints, that one command may name.
pub const MAX_SELECTION: usize = 1_000;

/// Some bodies and joints. Those that are gone are passed over.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Selection {
    /// The bodies.
    pub bodies: Vec<BodyId>,
    /// The joints.
    pub joints: Vec<PropId>,
}

/// Resizes and turns some bodies and joints about a point, and then moves them.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Transform {
    /// The bodies. Their joints adjust to fit, except that a spring stretches.
    pub bodies: Vec<BodyId>,
    /// The joints whose points on the ground go along too.
    pub joints: Vec<PropId>,
    /// How far they move.
    pub by: Xy,
    /// How far they turn, anticlockwise.
    pub turn: f32,
    /// How many times larger they become.
    #[serde_with(skip_apply)]
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub scale: f32,
    /// The point that turning and resizing leave where it is.
    pub about: Xy,
    /// Any number. If the sender's last edit had the same one, this replaces it, so that a whole drag is one edit.
    pub gesture: Option<u32>,
}

ranges! { struct Transform { by: POSITION, turn: ANGLE, scale: 0.001..=1_000.0, about: POSITION } }

/// Changes to a joint. What is left out stays as it is.
#[serde_with::apply(Option => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct JointEdit {
    /// The joint.
    pub id: PropId,
    /// Its name. An empty one takes its name away.
    pub name: Option<String>,
    /// Its length.
    pub length: Option<f32>,
    /// A spring's newtons a metre.
    pub stiffness: Option<f32>,
    /// Its damping ratio.
    pub damping: Option<f32>,
    /// A gear's ratio.
    pub ratio: Option<f32>,
    /// The newtons past which it breaks. At 0 it never does.
    pub break_force: Option<f32>,
    /// Its motor. One of no strength takes its motor away.
    pub motor: Option<Motor>,
}
