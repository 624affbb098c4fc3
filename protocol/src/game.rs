//! The state of a room's match, as scoreboards and scripts read it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{BodyId, Color, PlayerId, defaults::is_default, scene::Phase};

/// A room's match and counters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Game {
    /// What the match is doing.
    pub phase: Phase,
    /// The seconds of play that are left, rounded up. It is null if there is no clock, and 0 in overtime.
    pub seconds_left: Option<u32>,
    /// In a countdown, the seconds until play begins, rounded up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub starts_in: Option<u32>,
    /// The team that has won. It is null until the match is over, and after a tie.
    pub winner: Option<String>,
    /// In the pause after a point, the team that scored it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scorer: Option<String>,
    /// The teams, in the scene's order. A scene may have none.
    pub teams: Vec<TeamState>,
    /// The value of each counter.
    pub counters: BTreeMap<String, i32>,
}

/// One team as it is now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TeamState {
    /// Its name.
    pub name: String,
    /// Its colour.
    pub color: Color,
    /// Its points.
    pub score: u32,
    /// Those of its players who are in the room.
    pub players: Vec<TeamPlayer>,
    /// The avatar of the computer player who stands in for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bot: Option<BodyId>,
}

/// One player of a team.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TeamPlayer {
    /// Who it is.
    pub player: PlayerId,
    /// Their name.
    pub name: String,
    /// Their avatar, if they have one.
    pub body: Option<BodyId>,
}
