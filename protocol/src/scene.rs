//! The scene file: everything that is in a room, as data. JSON and TOML share this one schema.
//!
//! Units are metres, seconds, kilograms and radians. Y is up, and the origin is the bottom-left corner.

mod body;
mod cloth;
mod dots;
mod emitter;
mod figure;
mod game;
mod joint;
mod liquid;
mod mover;
mod parts;
mod shape;
mod trigger;
mod weather;
mod world;

use serde::{Deserialize, Serialize};

pub use self::{
    body::*, cloth::*, dots::*, emitter::*, figure::*, game::*, joint::*, liquid::*, mover::*, parts::*, shape::*,
    trigger::*, weather::*, world::*,
};
use crate::defaults::is_default;

/// A point or a vector: `[x, y]`.
pub type Xy = [f32; 2];

/// The least and the greatest value of something that varies: `[least, greatest]`.
pub type Span = [f32; 2];

/// A room's content.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Scene {
    /// Where an editor finds the JSON Schema. Ballroom ignores it.
    #[serde_with(skip_apply)]
    #[serde(rename = "$schema", default, skip_serializing)]
    #[cfg_attr(feature = "ts", ts(skip))]
    pub schema: Option<String>,
    /// The name shown in the viewer and the gallery.
    pub title: String,
    /// One line that tells a newcomer what to do.
    pub hint: String,
    /// The room's size and its laws.
    #[serde_with(skip_apply)]
    pub world: WorldSettings,
    /// Rigid bodies.
    pub bodies: Vec<Body>,
    /// Crowds of bodies, made when the scene loads. They come after `bodies`.
    pub fills: Vec<Fill>,
    /// Joints between bodies, or between a body and the ground.
    pub joints: Vec<Joint>,
    /// Rectangles with a boundary rule of their own.
    pub regions: Vec<Region>,
    /// A body that each player gets a copy of, and that answers to that player's keys alone.
    pub avatar: Option<Body>,
    /// The sides that players are divided into. Only their players get an avatar.
    pub teams: Vec<Team>,
    /// How the teams' matches run. Left out, one never ends by itself.
    #[serde(rename = "match")]
    pub match_rules: Option<Match>,
    /// A jointed figure that each player gets a copy of.
    pub figure: Option<Figure>,
    /// Sheets of cloth, and ropes.
    pub cloths: Vec<Cloth>,
    /// Pictures made of dots.
    pub dots: Vec<Dots>,
    /// Sources of flames, smoke and spray.
    pub emitters: Vec<Emitter>,
    /// Water.
    pub liquids: Vec<Liquid>,
    /// Sources of water.
    pub taps: Vec<WaterTap>,
    /// Places where water vanishes.
    pub drains: Vec<Drain>,
    /// Gusts, rain and snow.
    pub weather: Option<Weather>,
    /// Text in the room.
    pub labels: Vec<Label>,
    /// Shared numbers, such as a score.
    pub counters: Vec<Counter>,
    /// Rules of the form "when this happens, do that".
    pub triggers: Vec<Trigger>,
    /// Names and tags that triggers use although no body has them yet, or any longer. Others are taken for typos.
    pub absent: Vec<String>,
    /// What the `rebuild` action brings back, as in an export. Left out, it is this scene's bodies and joints.
    pub layout: Option<Layout>,
    /// How rockets behave.
    pub fireworks: Fireworks,
    /// The engine's workings, drawn over the room.
    pub overlays: Overlays,
}

impl Scene {
    /// An empty room of the given size, with every default.
    pub fn new(size: Xy) -> Self {
        Self {
            schema: None,
            title: String::new(),
            hint: String::new(),
            world: WorldSettings::new(size),
            bodies: Vec::new(),
            fills: Vec::new(),
            joints: Vec::new(),
            regions: Vec::new(),
            avatar: None,
            teams: Vec::new(),
            match_rules: None,
            figure: None,
            cloths: Vec::new(),
            dots: Vec::new(),
            emitters: Vec::new(),
            liquids: Vec::new(),
            taps: Vec::new(),
            drains: Vec::new(),
            weather: None,
            labels: Vec::new(),
            counters: Vec::new(),
            triggers: Vec::new(),
            absent: Vec::new(),
            layout: None,
            fireworks: Fireworks::default(),
            overlays: Overlays::default(),
        }
    }
}
