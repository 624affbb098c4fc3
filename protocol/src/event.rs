//! Things that happen in a room, for the event log and for scripts.

use serde::{Deserialize, Serialize};

use crate::{BodyId, PlayerId, command::Shell, defaults::is_default, scene::Xy};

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
    },
    /// A counter changed.
    Score {
        /// The counter's name.
        counter: String,
        /// Its new value.
        value: i32,
    },
    /// A trigger said something.
    Said {
        /// What it said.
        text: String,
    },
    /// This client was not sent some events, because there were too many or it was reading too slowly.
    Missed {
        /// How many.
        count: u64,
    },
}
