//! Emitters: sources of particles that are only seen, such as flames, smoke and spray.

use serde::{Deserialize, Serialize};

use super::{Span, Xy};
use crate::{
    Color,
    defaults::{is_default, yes},
    range::*,
};

/// Particles that a whole scene may keep alive at once. They cost the server nothing, but every viewer draws them all.
pub const MAX_PARTICLES: f32 = 50_000.0;
/// Seconds. An emitter's path is kept for as long.
const PARTICLE_LIFE: Range = 0.02..=15.0;
/// Seconds. Anything shorter would flash more than three times a second.
const BURST_PERIOD: Range = 0.34..=86_400.0;

/// A source of particles. Anyone can drag it, and a tap stops or starts it.
#[serde_with::apply(Option => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Emitter {
    /// Where it is.
    pub position: Xy,
    /// The caption under its handle.
    pub label: Option<String>,
    /// Whether it is running.
    #[serde(default = "yes")]
    pub on: bool,
    /// Seconds between bursts. Left out, it runs steadily.
    pub every: Option<f32>,
    /// For a steady emitter, the force in newtons of its first spray, which then splashes off what it hits. For one
    /// that bursts, the speed that the blast gives to what is nearest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub push: f32,
    /// What comes out, painted in this order.
    pub sprays: Vec<Spray>,
}

ranges! { struct Emitter { position: POSITION, every: BURST_PERIOD, push: STRENGTH } }

/// One kind of particle. Each particle takes its own value from every range.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Spray {
    /// Particles a second, or in each burst.
    pub rate: f32,
    /// Seconds that a particle lasts.
    pub life: Span,
    /// Its radius at birth.
    pub radius: Span,
    /// The colours that it passes through in its life.
    pub colors: Vec<Color>,
    /// Its speed at birth.
    #[serde(default)]
    pub speed: Span,
    /// Its heading, anticlockwise from the x axis. Left out, it is up.
    #[serde(default = "up")]
    pub angle: f32,
    /// How far the heading varies to either side.
    #[serde(default)]
    pub spread: f32,
    /// The width of the mouth that it leaves by.
    #[serde(default)]
    pub width: f32,
    /// Its least and greatest acceleration, besides gravity.
    #[serde(default)]
    pub acceleration: [Xy; 2],
    /// How much of the room's gravity it feels.
    #[serde(default)]
    pub gravity_scale: f32,
    /// How quickly it takes on the wind's velocity, per second.
    #[serde(default)]
    pub drag: f32,
    /// How fast eddies carry it from side to side.
    #[serde(default)]
    pub swirl: f32,
    /// Its opacity at birth.
    #[serde(default = "crate::defaults::one")]
    pub opacity: f32,
    /// The share of its opacity that it loses in its life.
    #[serde(default = "wholly")]
    pub fade: Span,
    /// The share of its radius that it loses in its life. A negative share makes it grow.
    #[serde(default)]
    pub shrink: Span,
    /// Whether it shines, adding its light to what is behind it.
    #[serde(default)]
    pub glow: bool,
}

ranges! {
    struct Spray {
        rate: 0.1..=MAX_PARTICLES,
        life: PARTICLE_LIFE,
        radius: LENGTH,
        speed: MAGNITUDE,
        angle: ANGLE,
        spread: SPREAD,
        width: THICKNESS,
        acceleration: RATE,
        gravity_scale: -100.0..=100.0,
        drag: 0.0..=100.0,
        swirl: MAGNITUDE,
        opacity: SHARE,
        fade: SHARE,
        shrink: -20.0..=1.0,
    }
}

fn up() -> f32 {
    std::f32::consts::FRAC_PI_2
}

fn wholly() -> Span {
    [1.0, 1.0]
}
