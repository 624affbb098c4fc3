//! How HTTP and sockets reach rooms. A lone server's `LocalDirectory` and the `Cluster` both implement it.

mod endpoint;

use std::net::IpAddr;
use std::sync::Arc;

use async_trait::async_trait;
use ballroom_protocol::command::Command;
use ballroom_protocol::message::Refused;
use ballroom_protocol::{BodyId, RoomId};
use ballroom_room::{Caller, CommandResult, SceneSource};
use bytes::Bytes;
pub use endpoint::{ClientSender, Outbound, OutboundReceiver, OutboundSender, RoomEndpoint};
use serde::{Deserialize, Serialize};

/// Finds rooms by id, wherever they run. A call that names a stored room loads it.
#[async_trait]
pub trait RoomDirectory: Send + Sync {
    /// An error means that no room can be reached from this server.
    fn health(&self) -> Result<Health, Refused>;

    /// The way into a room for a socket.
    async fn connect(self: Arc<Self>, id: &RoomId) -> Result<Arc<dyn RoomEndpoint>, Refused>;

    /// Makes sure that a room is running, and that `key`, if there is one, is its host's.
    async fn open(&self, id: &RoomId, key: Option<String>) -> Result<(), Refused>;

    /// Creates a room on the account of an address, and returns its host key.
    async fn create(&self, id: &RoomId, seed: Seed, creator: Option<IpAddr>) -> Result<String, Refused>;

    /// Deletes a room, given its host's key.
    async fn delete(&self, id: &RoomId, key: String) -> Result<(), Refused>;

    /// Starts a room over with another scene, for its host.
    async fn replace_scene(&self, id: &RoomId, caller: Caller, source: SceneSource) -> Result<(), Refused>;

    /// Carries out a command that did not come on a socket.
    async fn command(&self, id: &RoomId, caller: Caller, command: Command) -> CommandResult;

    /// Reads a room out.
    async fn export(&self, id: &RoomId, caller: Caller, export: Export) -> Result<Bytes, Refused>;
}

/// What a new room is made from.
#[derive(Serialize, Deserialize)]
pub enum Seed {
    Scene(SceneSource),
    /// Another room's [`Export::Copy`].
    Copy(Bytes),
}

pub enum Health {
    Ok,
    /// The latest write to the store failed.
    NotSaving,
}

/// What to read of a room.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Export {
    /// Every body's exact state, in JSON.
    State,
    /// The match and the counters, in JSON.
    Game,
    /// The room as a scene, in JSON.
    Scene,
    /// The room as a [`Seed::Copy`].
    Copy,
    /// For the host: the room's versions, in JSON.
    Versions,
    /// For the host: who is or was in the room, in JSON.
    People,
    /// The last `seconds`, as a file for the player.
    Recording { seconds: Option<f32> },
    /// The last `seconds`, in CSV, of one body or else of those with names.
    History { seconds: Option<f32>, body: Option<BodyId> },
    /// The last `seconds`, in JSON, of the room's totals and of one body.
    Samples { seconds: Option<f32>, body: Option<BodyId> },
}
