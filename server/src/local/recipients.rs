//! The channels behind the ids that a room knows its connections and requests by.

use std::collections::HashMap;

use ballroom_room::{CommandResult, ConnectionId, ReplyTo, RequestId};
use tokio::sync::oneshot;

use crate::directory::ClientSender;

#[derive(Default)]
pub struct Recipients {
    pub connections: HashMap<ConnectionId, ClientSender>,
    pub requests: HashMap<RequestId, oneshot::Sender<CommandResult>>,
}

/// Sends the outcome of one command, from any thread.
pub enum Responder {
    Socket(ClientSender, Option<u64>),
    Request(oneshot::Sender<CommandResult>),
}

impl Recipients {
    /// `None` if the connection has closed.
    pub fn responder(&mut self, reply_to: ReplyTo) -> Option<Responder> {
        match reply_to {
            ReplyTo::Socket(connection, seq) => {
                Some(Responder::Socket(self.connections.get(&connection)?.clone(), seq))
            }
            ReplyTo::Request(request) => self.requests.remove(&request).map(Responder::Request),
        }
    }
}

impl Responder {
    /// Whoever asked may have gone, which is no fault.
    pub fn send(self, result: CommandResult) {
        match self {
            Self::Socket(sender, seq) => sender.reply(seq, result),
            Self::Request(reply) => drop(reply.send(result)),
        }
    }
}
