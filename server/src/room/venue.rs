//! All that passes between a socket and its room. In a cluster, the two are on different machines.

use std::net::IpAddr;
use std::sync::Arc;

use ballroom_protocol::command;
use ballroom_protocol::message::{Refused, ServerMessage};
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;

use crate::feed::Feed;

/// The characters of a name that are kept, which is more than the world shows.
const LONGEST_NAME: usize = 64;

/// A room as a socket sees it: the room itself, or a relay to it.
pub trait Venue: Send + Sync {
    fn feed(&self) -> &Arc<Feed>;

    /// Asks for a seat. The first letter on the line is the welcome, or the refusal. A room that has ended drops it.
    fn join(&self, arrival: Arrival, line: Line);

    /// Passes on what a seated socket does. Only a command can be refused, when too many are waiting.
    fn submit(&self, socket: SocketId, act: Act) -> Result<(), Refused>;
}

/// Names one connection. A player who reconnects gets a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SocketId {
    /// The link from another node that it came through, or 0.
    pub link: u32,
    pub number: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Arrival {
    pub name: Option<String>,
    pub resume: Option<String>,
    pub key: Option<String>,
    /// `None` for the server's own machine.
    pub address: Option<IpAddr>,
}

impl Arrival {
    pub fn set_name(&mut self, name: &str) {
        self.name = Some(format!("{:.LONGEST_NAME$}", name.trim())).filter(|name| !name.is_empty());
    }
}

#[derive(Serialize, Deserialize)]
pub enum Act {
    Command(command::Request),
    /// The socket has gone silent, so its player cannot be holding anything.
    LetGo,
    Leave,
}

/// A message for one socket alone. An `Err` is the last, and closes it.
pub type Letter = Result<Box<ServerMessage>, Box<Refused>>;

/// Its reader empties it at once into an outbox, which is where the limit is.
pub type Mailbox = mpsc::UnboundedReceiver<(SocketId, Letter)>;

/// The way to one socket. Whoever listens may have gone, which is no fault.
#[derive(Clone)]
pub struct Line {
    pub socket: SocketId,
    pub mailbox: mpsc::UnboundedSender<(SocketId, Letter)>,
}

impl Line {
    pub fn send(&self, message: ServerMessage) {
        let _ = self.mailbox.send((self.socket, Ok(message.into())));
    }

    pub fn close(&self, reason: Refused) {
        let _ = self.mailbox.send((self.socket, Err(reason.into())));
    }
}
