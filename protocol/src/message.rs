//! What the server says on a WebSocket. Each message is one binary frame that holds one MessagePack map.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::command::{Guests, Launch};
pub use crate::error::Refused;
use crate::event::Event;
use crate::game::Game;
use crate::hosting::Version;
use crate::measures::Measures;
use crate::scene::{Key, Xy};
use crate::snapshot::Snapshot;
use crate::state::BodyState;
use crate::{BodyId, PlayerId, defaults::is_default};

/// The version that a `welcome` names. It rises only when a client of the last version would misread the stream.
pub const PROTOCOL_VERSION: u32 = 1;

/// What a connection hears of the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stream {
    /// Compact snapshots.
    #[default]
    Compact,
    /// Every body's exact state.
    Plain,
    /// Events and replies only.
    None,
}

/// A message from the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ServerMessage {
    /// The first message on every socket.
    Welcome(Welcome),
    /// How the room is set. It follows the welcome, and comes again on each change.
    Room(RoomStatus),
    /// The match, in a scene that has teams. It follows the first `room`, and comes again on each change and heartbeat.
    Game(Game),
    /// One tick of the compact stream.
    Snapshot(Snapshot),
    /// One tick of the plain stream.
    State(State),
    /// A command was carried out.
    Ok(Done),
    /// A command, or the connection, was refused.
    Error(Refused),
    /// Something happened in the room.
    Event(Event),
    /// Sent each second, because a page cannot see pings.
    Heartbeat(Heartbeat),
    /// The answer to `measure`.
    Measures(Measures),
}

impl ServerMessage {
    /// The payload of the message's binary frame.
    pub fn encode(&self) -> Bytes {
        crate::msgpack::encode(self).into()
    }

    /// Reads the payload of a binary frame.
    pub fn decode(bytes: &[u8]) -> Result<Self, rmp_serde::decode::Error> {
        rmp_serde::from_slice(bytes)
    }
}

/// The first message on every socket.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Welcome {
    /// The server's [`PROTOCOL_VERSION`].
    pub protocol: u32,
    /// The room's id.
    pub room: String,
    /// Who this connection is.
    pub player: PlayerId,
    /// Sent back as `?resume=`, it makes a later connection the same player. As `?person=`, it makes it another player
    /// of the same person.
    pub resume: String,
    /// The room's page as others can reach it, if the server knows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub url: Option<String>,
}

/// How a room is set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct RoomStatus {
    /// The world's width and height.
    pub size: Xy,
    /// The keys that do something here, for a controller that takes no snapshots.
    #[serde(default, skip_serializing_if = "is_default")]
    pub controls: Vec<Key>,
    /// Whether time stands still.
    pub paused: bool,
    /// How fast time passes otherwise. 1 is full speed.
    pub speed: f32,
    /// What guests may do.
    pub guests: Guests,
    /// Whether newcomers are turned away.
    pub locked: bool,
    /// Whether guests' words are shown.
    pub messages: bool,
    /// Whether, with `messages` off, guests' fireworks may carry words and pictures once the host approves them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub approval: bool,
    /// For the host: how many are waiting for that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub waiting: u32,
    /// For the host: the one that has waited longest.
    #[serde(default, skip_serializing_if = "is_default")]
    pub submission: Option<Box<Submission>>,
    /// Whether this socket is the host's.
    pub host: bool,
    /// What the host has called the room, in place of its scene's title.
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: Option<String>,
    /// For the host, the room's newest version.
    #[serde(default, skip_serializing_if = "is_default")]
    pub version: Option<Version>,
}

/// A guest's rocket, whose words or picture wait for the host's approval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Submission {
    /// What `approve` and `refuse` call it.
    pub submission: u32,
    /// The person who sent it.
    pub player: PlayerId,
    /// The name that they gave, which other guests do not see.
    pub name: String,
    /// The rocket.
    pub launch: Launch,
}

/// Every body's exact state at one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct State {
    /// The room's tick, which never goes back.
    pub tick: u64,
    /// The bodies, in ascending order of id.
    pub bodies: Vec<BodyState>,
}

/// The answer to a command that was carried out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Done {
    /// The command's `seq`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seq: Option<u64>,
    /// The body that a `spawn` made.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<BodyId>,
}

/// How the room is doing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Heartbeat {
    /// How many are connected.
    pub viewers: u32,
    /// How long a tick takes, in milliseconds.
    pub tick_ms: f32,
    /// How many seconds the host can rewind.
    pub rewindable: f32,
    /// How many seconds the host has rewound, and can still scrub forward.
    pub rewound: f32,
    /// Whether a busy server has held the room back since the last heartbeat, to keep it to its share of the CPU.
    #[serde(default, skip_serializing_if = "is_default")]
    pub slowed: bool,
}
