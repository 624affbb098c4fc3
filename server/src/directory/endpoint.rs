//! All that passes between a socket and its room. In a cluster, the two may be on different machines.

use std::sync::Arc;

use ballroom_protocol::message::{Done, Refused, ServerMessage};
use ballroom_room::{ClientAction, CommandResult, ConnectionId, JoinRequest};
use tokio::sync::mpsc;

use crate::feed::Feed;

/// A room as a socket sees it: the room itself, or a relay to it.
pub trait RoomEndpoint: Send + Sync {
    /// What the room sends to everyone.
    fn feed(&self) -> &Arc<Feed>;

    /// The first thing sent to `sender` is the welcome, or the refusal. A room that has ended drops it.
    fn join(&self, request: JoinRequest, sender: ClientSender);

    /// Passes on what a member's socket does. Only a command can be refused, when too many are waiting.
    fn submit(&self, connection: ConnectionId, action: ClientAction) -> Result<(), Refused>;
}

/// A message for one socket alone. An `Err` is the last, and closes it.
pub type Outbound = Result<Box<ServerMessage>, Box<Refused>>;

pub type OutboundSender = mpsc::UnboundedSender<(ConnectionId, Outbound)>;

/// Its reader empties it at once into the socket's outbox, which is where the limit is.
pub type OutboundReceiver = mpsc::UnboundedReceiver<(ConnectionId, Outbound)>;

/// Sends to one socket. The socket may have gone, which is no fault.
#[derive(Clone)]
pub struct ClientSender {
    pub connection: ConnectionId,
    channel: OutboundSender,
}

impl ClientSender {
    pub fn new(connection: ConnectionId, channel: OutboundSender) -> Self {
        Self { connection, channel }
    }

    pub fn send(&self, message: impl Into<Box<ServerMessage>>) {
        let _ = self.channel.send((self.connection, Ok(message.into())));
    }

    /// Sends the outcome of the command with this `seq`.
    pub fn reply(&self, seq: Option<u64>, result: CommandResult) {
        self.send(match result {
            Ok(id) => ServerMessage::Ok(Done { seq, id }),
            Err(refused) => ServerMessage::Error(Refused { seq, ..refused }),
        });
    }

    pub fn close(&self, reason: Refused) {
        let _ = self.channel.send((self.connection, Err(reason.into())));
    }
}
