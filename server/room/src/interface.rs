//! What goes into a room and what comes out.

use std::net::IpAddr;

use ballroom_protocol::command::{Command, Request};
use ballroom_protocol::message::{Refused, ServerMessage};
use ballroom_protocol::scene::Scene;
use ballroom_world::Origin;
use serde::{Deserialize, Serialize};

use crate::history::{Timeline, TimelineJob};
use crate::persistence::PendingRecord;
use crate::reply::{CommandResult, Confirmation, ConnectionId, ReplyTo, RequestId};
use crate::source::SceneSource;

/// The characters of a name that are kept, which is more than the world shows.
const LONGEST_NAME: usize = 64;

/// Who a request is from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Caller {
    /// `None` for the server's own machine and for the operator.
    pub address: Option<IpAddr>,
    /// The key, or the player's token, that they showed.
    pub key: Option<String>,
}

/// Asks to become a member.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct JoinRequest {
    /// Who is asking.
    pub caller: Caller,
    /// The name that others see.
    pub name: Option<String>,
    /// The token of an earlier connection, to be the same player again.
    pub resume: Option<String>,
    /// The token of any player, to be another player of the same person.
    pub person: Option<String>,
}

impl JoinRequest {
    /// Sets the name as a room keeps it: trimmed, shortened, and `None` if it is empty.
    pub fn set_name(&mut self, name: &str) {
        self.name = Some(shorten_name(name)).filter(|name| !name.is_empty());
    }
}

pub fn shorten_name(name: &str) -> String {
    format!("{:.LONGEST_NAME$}", name.trim())
}

/// Something that a member's connection does.
#[derive(Debug, Serialize, Deserialize)]
pub enum ClientAction {
    /// It sends a command.
    Command(Request),
    /// It has gone silent, so its player lets go of what they hold.
    LetGo,
    /// It has closed.
    Leave,
}

/// Something that a room is asked to do.
pub enum Input {
    /// The first output for the connection is its welcome, or its refusal.
    Join(ConnectionId, JoinRequest),
    /// Ignored if the connection is not a member.
    Client(ConnectionId, ClientAction),
    /// A command that came over HTTP.
    Command(RequestId, Caller, Command),
    /// Starts over with an uploaded scene, which has been read already. The driver has checked the host's key.
    ReplaceScene(RequestId, SceneSource, Box<Scene>, Origin),
    /// Replies once the room, as it is now, is in the store.
    Save(RequestId),
    /// Closes every connection. The room must get no input after this.
    Stop {
        /// Replied to when the last save is in the store, or at once if there is none.
        request: RequestId,
        /// What the members are told.
        reason: Refused,
        /// Whether to save first.
        saves: bool,
    },
}

/// Something that a room's driver must do, in order.
pub enum Output {
    /// Send a message to one connection.
    Send(ConnectionId, Box<ServerMessage>),
    /// Tell a connection why it ends, and close it.
    Close(ConnectionId, Refused),
    /// Send the outcome of a command.
    Reply(ReplyTo, CommandResult),
    /// Store a record. Then call [`Room::stored`](crate::Room::stored), and send the replies or the store's error.
    Store(Box<PendingRecord>, Vec<Confirmation>),
    /// Run this on another thread, and pass its result to [`Room::timeline_built`](crate::Room::timeline_built).
    Build(TimelineJob),
    /// Drop this on another thread, since freeing a big world takes as long as several ticks.
    Discard(Box<Timeline>),
}
