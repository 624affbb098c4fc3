//! Joints between bodies.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Key, Span, Xy};
use crate::{Color, defaults::is_default, word::word_enum};

word_enum! {
    /// What a joint allows.
    JointKind {
        /// The bodies turn about `anchor`. Takes `limits` and `motor`.
        Hinge,
        /// `anchor` and `anchor_b` stay `length` apart.
        Rod,
        /// `anchor` and `anchor_b` stay at most `length` apart.
        Rope,
        /// `anchor` and `anchor_b` are drawn to `length` apart. Takes `stiffness` or `frequency`, and `damping`.
        Spring,
        /// `b` slides along `axis` without turning. Takes `limits` and `motor`.
        Slider,
        /// The bodies move as one.
        Weld,
        /// `b` turns freely on a spring along `axis`. Takes `frequency`, `damping`, `limits` and `motor`.
        Wheel,
    }
}

/// Names a body: by its name, or by its place in `bodies`, counting from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "a body's name, or its place in `bodies` counting from 0")]
pub enum BodyRef {
    /// The body's place in `bodies`.
    Index(u32),
    /// The body's name.
    Name(String),
}

/// A joint. Points and directions are in world coordinates. Jointed bodies do not collide with each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Joint {
    /// What it allows.
    pub kind: JointKind,
    /// The first body. Left out, it is the ground.
    #[serde(default, skip_serializing_if = "is_default")]
    pub a: Option<BodyRef>,
    /// The second body. Left out, it is the ground.
    #[serde(default, skip_serializing_if = "is_default")]
    pub b: Option<BodyRef>,
    /// Where the bodies are joined; for a rod, rope or spring, the end on `a`. Left out, it is a body's position.
    #[serde(default, skip_serializing_if = "is_default")]
    pub anchor: Option<Xy>,
    /// For a rod, rope or spring: the end on `b`. Left out, it is `b`'s position.
    #[serde(default, skip_serializing_if = "is_default")]
    pub anchor_b: Option<Xy>,
    /// For a rod, rope or spring: its length. Left out, it is the distance between the ends.
    #[serde(default, skip_serializing_if = "is_default")]
    pub length: Option<f32>,
    /// For a slider or wheel: the direction of travel. Left out, it is up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub axis: Option<Xy>,
    /// How far `b` may turn (hinge) or travel (slider, wheel) each way from where it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub limits: Option<Span>,
    /// For a spring: newtons a metre.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stiffness: Option<f32>,
    /// For a spring or wheel: bounces a second, whatever the masses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub frequency: Option<f32>,
    /// For a spring or wheel: the damping ratio. 0 bounces for ever, and 1 does not overshoot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub damping: Option<f32>,
    /// Drives a hinge, slider or wheel.
    #[serde(default, skip_serializing_if = "is_default")]
    pub motor: Option<Motor>,
    /// Its colour.
    #[serde(default, skip_serializing_if = "is_default")]
    pub color: Option<Color>,
}

impl Joint {
    /// A joint with every default.
    pub fn new(kind: JointKind, a: Option<BodyRef>, b: Option<BodyRef>) -> Self {
        Self {
            kind,
            a,
            b,
            anchor: None,
            anchor_b: None,
            length: None,
            axis: None,
            limits: None,
            stiffness: None,
            frequency: None,
            damping: None,
            motor: None,
            color: None,
        }
    }
}

/// Drives `b` relative to `a`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Motor {
    /// Radians or metres a second. Left out, the joint runs free unless one of `keys` is held.
    #[serde(default, skip_serializing_if = "is_default")]
    pub speed: Option<f32>,
    /// The most torque or force that it can give.
    pub strength: f32,
    /// The speed while anyone holds each key, such as `{ left = 20, right = -20 }`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keys: BTreeMap<Key, f32>,
}
