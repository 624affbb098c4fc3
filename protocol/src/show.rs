//! Shows: fireworks on a timetable. Whoever plays one sends each cue ahead of its time, as a `firework` that names a
//! tick, so the network's delays do not move it.

use serde::{Deserialize, Serialize};

use crate::command::{Launch, Shell};
use crate::defaults::is_default;
use crate::scene::Xy;
use crate::{Color, Picture, TICKS_PER_SECOND};

/// The seconds that a rocket takes to reach the top of the sky.
pub const LONGEST_CLIMB: f32 = 1.2;

/// What a show file holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Show {
    /// The sky that the cues' positions refer to. They are scaled from it to the room's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub size: Option<Xy>,
    /// The rockets, in any order.
    pub cues: Vec<Cue>,
}

/// One rocket of a show. It has either `time` or `burst`.
#[serde_with::apply(Option => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Cue {
    /// Seconds from the start of the show to its launch.
    pub time: Option<f64>,
    /// Seconds from the start of the show to its burst.
    pub burst: Option<f64>,
    /// Where it bursts.
    pub at: Option<Xy>,
    /// The pattern.
    pub shell: Option<Shell>,
    /// The colour.
    pub color: Option<Color>,
    /// A message to spell in sparks.
    pub text: Option<String>,
    /// A picture to burst into.
    pub picture: Option<Picture>,
}

impl Cue {
    /// Its `time` or its `burst`.
    pub fn moment(&self) -> f64 {
        self.time.or(self.burst).unwrap_or_default()
    }

    /// The soonest that it may leave the ground, in seconds from the start of the show.
    pub fn earliest_launch(&self) -> f64 {
        self.moment() - if self.burst.is_some() { LONGEST_CLIMB.into() } else { 0.0 }
    }

    /// Its rocket, in a show that starts on the world's tick `start` and whose positions are multiplied by `scale`.
    pub fn launch(&self, start: i64, scale: Xy) -> Launch {
        let tick = |seconds: f64| (start + (seconds * f64::from(TICKS_PER_SECOND)).round() as i64).max(0) as u64;
        Launch {
            at: self.at.map(|[x, y]| [x * scale[0], y * scale[1]]),
            shell: self.shell,
            color: self.color,
            text: self.text.clone(),
            picture: self.picture.clone(),
            delay: 0.0,
            launch_tick: self.time.map(tick),
            burst_tick: self.burst.map(tick),
        }
    }
}
