//! Everything that can be asked of a room, and the ways that answers travel back.

use std::net::IpAddr;

use ballroom_protocol::BodyId;
use ballroom_protocol::command::{self, Command};
use ballroom_protocol::message::{Done, Refused, ServerMessage, State};
use ballroom_protocol::scene::Scene;
use ballroom_world::Still;
use tokio::sync::{mpsc, oneshot};

use super::timeline::Recording;
use crate::source::SceneSource;

/// Names one connection. A player who reconnects gets a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SocketId(pub u64);

pub type Answer<T> = oneshot::Sender<T>;

/// Messages for one socket alone. An `Err` is the last, and closes it. The socket empties it at once
/// into its outbox, which is where the limit is.
pub type Line = mpsc::UnboundedSender<Result<Box<ServerMessage>, Box<Refused>>>;

pub enum Request {
    Join(Arrival, Answer<Result<(), Refused>>),
    /// The socket has gone silent, so its player cannot be holding anything.
    LetGo(SocketId),
    Leave(SocketId),
    SocketCommand(SocketId, command::Request),
    HttpCommand {
        from: IpAddr,
        is_host: bool,
        command: Command,
        reply: Reply,
    },
    /// Starts over with another scene, which has already been read.
    Replace(SceneSource, Box<Scene>, Reply),
    State(Answer<State>),
    Still(Answer<Still>),
    Recording(Answer<Recording>),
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

#[derive(Clone)]
pub struct Arrival {
    pub socket: SocketId,
    pub name: Option<String>,
    pub resume: Option<String>,
    pub key: Option<String>,
    pub line: Line,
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
            Self::Socket(line, seq) => {
                let message = match outcome {
                    Ok(id) => ServerMessage::Ok(Done { seq, id }),
                    Err(refused) => ServerMessage::Error(Refused { seq, ..refused }),
                };
                let _ = line.send(Ok(message.into()));
            }
            Self::Caller(answer) => drop(answer.send(outcome)),
        }
    }
}
