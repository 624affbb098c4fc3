//! Joints between bodies.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, de};

use super::{Key, Span, Xy};
use crate::{Color, defaults::is_default, range::*, word::word_enum};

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
        /// One rope of `length` runs from `anchor`, `over` two fixed points, to `anchor_b`. It can go slack.
        Pulley,
        /// `b` spins at `-ratio` times `a`'s spin.
        Gear,
    }
}

/// Names a body: by its name, or by its place in `bodies`, counting from 0.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum BodyRef {
    /// The body's place in `bodies`.
    Index(u32),
    /// The body's name.
    Name(String),
}

/// Serde's own code for an untagged enum first reads the whole value, however large a wrong one is.
impl<'de> Deserialize<'de> for BodyRef {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NameOrIndex;

        impl de::Visitor<'_> for NameOrIndex {
            type Value = BodyRef;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("a body's name, or its place in `bodies` counting from 0")
            }

            fn visit_u64<E: de::Error>(self, index: u64) -> Result<BodyRef, E> {
                index
                    .try_into()
                    .map(BodyRef::Index)
                    .map_err(|_| E::invalid_value(de::Unexpected::Unsigned(index), &self))
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<BodyRef, E> {
                Ok(BodyRef::Name(name.to_owned()))
            }
        }

        deserializer.deserialize_any(NameOrIndex)
    }
}

/// A joint. Points and directions are in world coordinates. Jointed bodies do not collide with each other, unless
/// the joint is a pulley.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Joint {
    /// What it allows.
    #[serde_with(skip_apply)]
    pub kind: JointKind,
    /// What the workbench calls it.
    pub name: Option<String>,
    /// The first body. Left out, it is the ground.
    pub a: Option<BodyRef>,
    /// The second body. Left out, it is the ground.
    pub b: Option<BodyRef>,
    /// Where the bodies are joined; for one with a `length`, the end on `a`. Left out, it is a body's position.
    pub anchor: Option<Xy>,
    /// For one with a `length`: the end on `b`. Left out, it is `b`'s position.
    pub anchor_b: Option<Xy>,
    /// For a rod, rope, spring or pulley: its length. Left out, it is the length that it has at the start.
    pub length: Option<f32>,
    /// For a pulley: the two points that its rope runs over, from `a` to `b`.
    pub over: Option<[Xy; 2]>,
    /// For a gear: the turns of `b` for each turn of `a`, the other way round. A negative one turns them alike.
    pub ratio: Option<f32>,
    /// For a slider or wheel: the direction of travel. Left out, it is up.
    pub axis: Option<Xy>,
    /// How far `b` may turn (hinge) or travel (slider, wheel) each way from where it is.
    pub limits: Option<Span>,
    /// For a spring: newtons a metre.
    pub stiffness: Option<f32>,
    /// For a spring or wheel: bounces a second, whatever the masses.
    pub frequency: Option<f32>,
    /// For a spring or wheel: the damping ratio. 0 bounces for ever, and 1 does not overshoot.
    pub damping: Option<f32>,
    /// Drives a hinge, slider or wheel.
    pub motor: Option<Motor>,
    /// The newtons past which it breaks.
    pub break_force: Option<f32>,
    /// Its colour.
    pub color: Option<Color>,
}

ranges! {
    struct Joint {
        anchor: POSITION,
        anchor_b: POSITION,
        length: LENGTH,
        over: POSITION,
        ratio: -1_000.0..=1_000.0,
        axis: POSITION,
        limits: POSITION,
        stiffness: 1e-6..=1e12,
        frequency: 0.001..=1000.0,
        damping: 0.0..=100.0,
        break_force: STRENGTH,
    }
}

impl Joint {
    /// A joint with every default.
    pub fn new(kind: JointKind, a: Option<BodyRef>, b: Option<BodyRef>) -> Self {
        Self {
            kind,
            name: None,
            a,
            b,
            anchor: None,
            anchor_b: None,
            length: None,
            over: None,
            ratio: None,
            axis: None,
            limits: None,
            stiffness: None,
            frequency: None,
            damping: None,
            motor: None,
            break_force: None,
            color: None,
        }
    }
}

/// Drives `b` relative to `a`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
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

ranges! { struct Motor { speed: SPIN, strength: STRENGTH, keys: SPIN } }
