//! What a `firework` asks for.

use serde::{Deserialize, Serialize};

use crate::{Color, Picture, defaults::is_default, scene::Xy, word::word_enum};

/// A rocket to launch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Launch {
    /// Where it bursts. Left out, the room chooses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<Xy>,
    /// The pattern. Left out, it is `picture` or `text` if there is one, and otherwise the room chooses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shell: Option<Shell>,
    /// The colour. Left out, the room chooses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub color: Option<Color>,
    /// A message to spell in sparks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: Option<String>,
    /// A picture to burst into.
    #[serde(default, skip_serializing_if = "is_default")]
    pub picture: Option<Picture>,
    /// Seconds to wait before it leaves the ground.
    #[serde(default, skip_serializing_if = "is_default")]
    pub delay: f32,
    /// In place of `delay`: the world's tick on which it leaves the ground, or now if that has passed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub launch_tick: Option<u64>,
    /// In place of `delay`: the world's tick on which it bursts, or the next if that has passed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub burst_tick: Option<u64>,
}

word_enum! {
    /// The pattern of a burst.
    Shell {
        /// A ball of plain stars.
        Peony,
        /// A ball of stars with tails.
        Chrysanthemum,
        /// Long trails that droop.
        Willow,
        /// A few thick fronds.
        Palm,
        /// One hoop.
        Ring,
        /// Stars that split in four.
        Crossette,
        /// Stars that end in small pops.
        Crackle,
        /// Stars that twinkle.
        Strobe,
        /// A plume that falls from the top of the climb.
        Horsetail,
        /// One bright star with a long tail.
        Comet,
        /// A heart.
        Heart,
        /// The launch's text.
        Text,
        /// The launch's picture.
        Picture,
    }
}
