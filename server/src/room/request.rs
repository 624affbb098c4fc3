//! Everything that can be asked of a room, and the ways that answers travel back.

use std::net::IpAddr;

use ballroom_protocol::BodyId;
use ballroom_protocol::command::Command;
use ballroom_protocol::message::{Done, Refused, ServerMessage};
use ballroom_protocol::scene::Scene;
use tokio::sync::oneshot;

use super::Room;
use super::venue::{Act, Arrival, Line, SocketId};
use crate::source::SceneSource;

pub type Answer<T> = oneshot::Sender<T>;

pub enum Request {
    Join(Arrival, Line),
    Socket(SocketId, Act),
    HttpCommand {
        /// `None` for the server's own machine.
        from: Option<IpAddr>,
        is_host: bool,
        command: Command,
        reply: Reply,
    },
    /// Starts over with another scene, which has already been read.
    Replace(SceneSource, Box<Scene>, Reply),
    /// Takes a quick look between two ticks.
    Read(Box<dyn FnOnce(&Room) + Send>),
    /// Answers once the room as it is now is in the store.
    Save(Reply),
    /// Stops the room's time until someone next asks anything of it.
    Doze,
    /// Closes every socket with this reason, and ends the room. It saves first if asked to.
    Stop {
        reason: Refused,
        saves: bool,
        reply: Reply,
    },
    #[cfg(test)]
    Panic,
}

/// Where the outcome of a command goes.
pub enum Reply {
    Socket(Line, Option<u64>),
    Caller(Answer<Result<Option<BodyId>, Refused>>),
}

impl Reply {
    /// Whoever asked may have gone, which is no fault.
    pub fn send(self, outcome: Result<Option<BodyId>, Refused>) {
        match self {
            Self::Socket(line, seq) => line.send(match outcome {
                Ok(id) => ServerMessage::Ok(Done { seq, id }),
                Err(refused) => ServerMessage::Error(Refused { seq, ..refused }),
            }),
            Self::Caller(answer) => drop(answer.send(outcome)),
        }
    }
}
