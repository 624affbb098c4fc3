//! Teams, and the matches that they play.

use serde::{Deserialize, Serialize};

use super::{Body, Joint, Xy};
use crate::{Color, defaults::is_default, range::*, word::word_enum};

/// Seconds in a match, or in one of its pauses.
const DURATION: Range = 0.0..=86_400.0;

/// One side of a match.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Team {
    /// What triggers and the scoreboard call it.
    #[serde_with(skip_apply)]
    pub name: String,
    /// The colour of its players and their avatars.
    #[serde_with(skip_apply)]
    pub color: Color,
    /// Where its avatars stand at a kick-off, in turn. Left out, it is the avatar's own position.
    pub spawn: Vec<Xy>,
    /// The most players that it takes.
    pub size: Option<u32>,
    /// A computer player, who stands in while the team has nobody and another team has someone.
    pub bot: Option<Bot>,
    /// Its points so far.
    pub score: u32,
}

ranges! { struct Team { spawn: POSITION, size: 1.0..=64.0 } }

/// A computer player. It has an avatar and keys like anyone else's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Bot {
    /// The name of the body that it plays.
    pub ball: String,
    /// Where it tries to send that body.
    pub target: Xy,
}

ranges! { struct Bot { target: POSITION } }

/// How the teams' matches run. One ends at whichever limit comes first.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Match {
    /// The seconds of play.
    pub seconds: Option<f32>,
    /// The points that win.
    pub score: Option<u32>,
    /// Whether a match that is level when its time is up goes on to the next point. If not, it is a tie.
    pub overtime: bool,
    /// The seconds between a point and the next kick-off; 1.5 if left out.
    pub pause: Option<f32>,
    /// How far the match has got, as in an export.
    pub state: Option<MatchState>,
}

ranges! { struct Match { seconds: 0.1..=86_400.0, score: 1.0..=1e6, pause: DURATION } }

/// How far a match has got.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct MatchState {
    /// What is going on.
    pub phase: Phase,
    /// The seconds until a countdown, or the pause after a point, ends.
    pub wait: f32,
    /// The seconds that have been played.
    pub played: f32,
    /// The team that scored last; or once the match is over, the winner.
    pub team: Option<String>,
}

ranges! { struct MatchState { wait: DURATION, played: DURATION } }

word_enum! {
    /// What a match is doing.
    #[derive(Default)]
    Phase {
        /// Some team has nobody yet. Players warm up, and points do not count.
        #[default]
        Waiting,
        /// Everything stands still at its place for a kick-off.
        Countdown,
        /// The clock runs, and points count.
        Playing,
        /// The pause after a point.
        Scored,
        /// It has a winner, or is a tie. Any player can ask for a rematch.
        Over,
        /// The host has stopped it.
        Stopped,
    }
}

word_enum! {
    /// A turning point of a match.
    Moment {
        /// It begins, with no points.
        Start,
        /// Everything has been put in its place.
        Kickoff,
        /// A team has scored.
        Score,
        /// It has been won or tied.
        End,
    }
}

/// The bodies and joints that a scene began with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// As a scene's.
    pub bodies: Vec<Body>,
    /// As a scene's.
    pub joints: Vec<Joint>,
}

/// What the `action` key does to the loose bodies near a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Kick {
    /// The speed at which they leave, away from its centre.
    pub speed: f32,
    /// How far beyond its edge they may be.
    pub reach: f32,
}

ranges! { struct Kick { speed: SPEED, reach: THICKNESS } }

/// How a body is shot: a player pulls back from it and lets go, and it leaves the other way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Pull {
    /// Its speed after a full pull. A shorter pull gives less, in proportion.
    pub speed: f32,
    /// The length of a full pull.
    pub length: f32,
}

ranges! { struct Pull { speed: SPEED, length: LENGTH } }

/// The share of a full pull under which letting go shoots nothing.
pub const LEAST_PULL: f32 = 0.06;
