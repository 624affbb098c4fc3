//! How a body is drawn.

use serde::{Deserialize, Serialize};

use crate::{
    Color,
    defaults::is_default,
    scene::{Pull, Shape},
};

/// How one body is drawn. It is sent once, and again only when it changes.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Look {
    /// Its outline, at its present size.
    #[serde_with(skip_apply)]
    pub shape: Shape,
    /// Its colour. Without one, the viewer picks from its palette by the body's id.
    pub color: Option<Color>,
    /// Whether it is scenery that never moves.
    pub fixed: bool,
    /// Whether a hand cannot take it, although it moves.
    pub untouchable: bool,
    /// Whether things pass through it, so that it is drawn see-through.
    pub sensor: bool,
    /// How brightly it shines, from 0 to 1.
    pub glow: f32,
    /// How many seconds of its path are drawn behind it.
    pub trail: f32,
    /// Whether its engine is firing, so that a flame points along its negative x axis.
    pub flame: bool,
    /// The collision layer that it is on.
    pub layer: u8,
    /// A bit for each layer that it passes through.
    pub ignores: u32,
    /// How it is shot, if players aim it.
    pub pull: Option<Pull>,
}

impl Look {
    /// A plain, free body.
    pub fn new(shape: Shape, color: Option<Color>) -> Self {
        Self {
            shape,
            color,
            fixed: false,
            untouchable: false,
            sensor: false,
            glow: 0.0,
            trail: 0.0,
            flame: false,
            layer: 0,
            ignores: 0,
            pull: None,
        }
    }

    /// How far the shape reaches from the body's position.
    pub fn reach(&self) -> f32 {
        self.shape.reach()
    }
}
