//! Figures: bones, and the clips that move them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Span, Start, Xy};
use crate::{
    defaults::{is_default, one},
    range::*,
};

/// A jointed figure that each player gets a copy of. It is described facing right.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Figure {
    /// Where the start of the root bone appears.
    pub position: Xy,
    /// How far to either side of that a figure may appear.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spread: f32,
    /// How many more stroll about by themselves.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extras: u32,
    /// The speed at which it leaves the ground when it jumps.
    pub jump_speed: f32,
    /// The bones, painted in this order.
    pub bones: Vec<Bone>,
    /// How they move.
    pub clips: Clips,
    /// Where the extras have got to, in an exported scene. Any that it leaves out appear at `position`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub state: Vec<ExtraState>,
}

ranges! { struct Figure { position: POSITION, spread: THICKNESS, extras: 0.0..=16.0, jump_speed: 0.0..=100.0 } }

/// One of a figure's extras at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct ExtraState {
    /// The place and motion of each bone's middle.
    pub bones: Vec<Start>,
    /// Whether it faces left.
    pub left: bool,
    /// How far through a stride it is, from 0 to 1.
    pub stride: f32,
    /// How much of the idle, walk, run and jump clips shows, each from 0 to 1.
    pub blend: [f32; 4],
    /// It stands at 1, is getting up above 0, and below that lies limp.
    pub strength: f32,
}

ranges! { struct ExtraState { stride: SHARE, blend: SHARE, strength: -10.0..=1.0 } }

/// One bone, which is a rigid body.
#[serde_with::apply(Option => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Bone {
    /// What other bones and the clips call it.
    pub name: String,
    /// The bone that it hangs from. Exactly one, the root, has none.
    pub parent: Option<String>,
    /// Where on the parent it starts: from 0, the parent's start, to 1, its end.
    #[serde(default = "one")]
    pub at: f32,
    /// From its start to its end.
    pub length: f32,
    /// Half its thickness.
    pub radius: f32,
    /// Whether it is a ball at its middle, such as a head, rather than a rod.
    #[serde(default, skip_serializing_if = "is_default")]
    pub round: bool,
    /// Its angle at rest: from its parent's direction, or for the root from the x axis.
    #[serde(default, skip_serializing_if = "is_default")]
    pub angle: f32,
    /// How far it can turn from rest while the figure is limp. Left out, it turns freely.
    pub limits: Option<Span>,
    /// How much darker than the player's colour it is, up to 1; or lighter, down to -1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shade: f32,
}

ranges! {
    struct Bone {
        at: SHARE,
        length: 0.01..=100.0,
        radius: 0.01..=100.0,
        angle: ANGLE,
        limits: -7.0..=7.0,
        shade: -1.0..=1.0,
    }
}

/// A figure's movements.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Clips {
    /// Standing still.
    pub idle: Clip,
    /// The slow gait.
    pub walk: Clip,
    /// The fast gait.
    pub run: Clip,
    /// Played once on leaving the ground, and held at its last key.
    pub jump: Clip,
}

/// One movement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Clip {
    /// How long it takes.
    pub seconds: f32,
    /// How fast it carries the figure forward.
    #[serde(default, skip_serializing_if = "is_default")]
    pub speed: f32,
    /// For each bone that it moves, angles from rest at even intervals. Between two, the bone takes the short way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keys: BTreeMap<String, Vec<f32>>,
}

ranges! { struct Clip { seconds: 0.05..=600.0, speed: 0.0..=100.0, keys: ANGLE } }
