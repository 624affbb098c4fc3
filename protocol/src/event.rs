//! Things that happen in a room, for the event log and for scripts.

use serde::{Deserialize, Serialize};

use crate::{
    BodyId, PlayerId,
    command::Shell,
    defaults::is_default,
    scene::{Moment, Xy},
};

/// Something that happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// Someone came in. In a crowd, only those who play are announced.
    Joined {
        /// Who.
        player: PlayerId,
        /// Their name.
        name: String,
    },
    /// Someone who was announced has left.
    Left {
        /// Who.
        player: PlayerId,
        /// Their name.
        name: String,
    },
    /// A rocket burst.
    Burst {
        /// Where.
        at: Xy,
        /// Its pattern.
        shell: Shell,
    },
    /// A boundary, a trigger or a player removed a body. `clear` is not reported.
    Removed {
        /// The body.
        id: BodyId,
        /// Its name, or else its tag.
        #[serde(default, skip_serializing_if = "is_default")]
        name: Option<String>,
    },
    /// A body with `report_contacts` began or ceased to touch another.
    Contact {
        /// The two bodies.
        ids: [BodyId; 2],
        /// Their names.
        names: [Option<String>; 2],
        /// Whether they now touch.
        touching: bool,
        /// The newton seconds of their impact; 0 when they part, and for a sensor.
        #[serde(default)]
        impulse: f32,
        /// The player whose avatar one of them is, or who last touched one.
        #[serde(default, skip_serializing_if = "is_default")]
        player: Option<PlayerId>,
        /// That player's team.
        #[serde(default, skip_serializing_if = "is_default")]
        team: Option<String>,
    },
    /// A player kicked or shot a body.
    Struck {
        /// The body.
        id: BodyId,
        /// Its name, or else its tag.
        #[serde(default, skip_serializing_if = "is_default")]
        name: Option<String>,
        /// The newton seconds that it was given.
        impulse: f32,
        /// Who, unless it was a computer player.
        #[serde(default, skip_serializing_if = "is_default")]
        player: Option<PlayerId>,
        /// That player's team.
        #[serde(default, skip_serializing_if = "is_default")]
        team: Option<String>,
    },
    /// An impact passed a body's `break_impulse`, and shards have taken its place.
    Shattered {
        /// The body.
        id: BodyId,
        /// Its name, or else its tag.
        #[serde(default, skip_serializing_if = "is_default")]
        name: Option<String>,
        /// The newton seconds of the impact.
        impulse: f32,
        /// The player who last touched it, or what hit it.
        #[serde(default, skip_serializing_if = "is_default")]
        player: Option<PlayerId>,
        /// That player's team.
        #[serde(default, skip_serializing_if = "is_default")]
        team: Option<String>,
    },
    /// A joint's load passed its `break_force`, and it is gone.
    JointBroke {
        /// The body at each end, or null for the ground.
        ids: [Option<BodyId>; 2],
        /// Their names.
        names: [Option<String>; 2],
        /// The load, in newtons.
        force: f32,
    },
    /// A player joined a team, or began to watch.
    Team {
        /// Who.
        player: PlayerId,
        /// The team, or null.
        team: Option<String>,
    },
    /// The match reached a turning point.
    Match {
        /// Which.
        moment: Moment,
        /// The team that has scored or won. At a kick-off, it is the one that scored last.
        #[serde(default, skip_serializing_if = "is_default")]
        team: Option<String>,
        /// For a point, the player of the trigger that gave it. That may be an opponent.
        #[serde(default, skip_serializing_if = "is_default")]
        player: Option<PlayerId>,
    },
    /// A trigger ran a `report` action.
    Reported {
        /// The action's text.
        name: String,
        /// The newton seconds of the touch, strike or impact that set it off, or else 0.
        impulse: f32,
        /// The trigger's player.
        #[serde(default, skip_serializing_if = "is_default")]
        player: Option<PlayerId>,
        /// That player's team.
        #[serde(default, skip_serializing_if = "is_default")]
        team: Option<String>,
    },
    /// A counter changed.
    Score {
        /// The counter's name.
        counter: String,
        /// Its new value.
        value: i32,
        /// The player of the trigger that changed it.
        #[serde(default, skip_serializing_if = "is_default")]
        player: Option<PlayerId>,
        /// That player's team.
        #[serde(default, skip_serializing_if = "is_default")]
        team: Option<String>,
    },
    /// A trigger said something.
    Said {
        /// What it said.
        text: String,
    },
    /// This person's rocket is waiting for the host's approval. Nobody else is told.
    Submitted,
    /// The host has decided on it. Nobody else is told.
    Reviewed {
        /// Whether it was launched.
        approved: bool,
    },
    /// This client was not sent some events, because there were too many or it was reading too slowly.
    Missed {
        /// How many.
        count: u64,
    },
}
