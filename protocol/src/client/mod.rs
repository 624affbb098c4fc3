//! A client of one room, for scripts and integration tests.
//!
//! ```no_run
//! use ballroom_protocol::{client::Client, command::Command};
//!
//! # async fn kick() -> Result<(), ballroom_protocol::client::ClientError> {
//! let mut client = Client::connect("http://127.0.0.1:8080/r/main").await?;
//! let ball = client.next_frame().await?.bodies().find(|body| !body.look.fixed).unwrap();
//! let (id, start) = (ball.id, ball.position);
//!
//! client.request(Command::Tap { at: start.into(), id: Some(id) }).await?;
//! client.until_frame(|frame| frame.body(id).is_some_and(|ball| ball.position.y > start.y + 1.0)).await?;
//! # Ok(())
//! # }
//! ```
//!
//! Nothing runs in the background: the socket is read only while a method is awaited, so a client that is left alone
//! is a slow reader. Every wait ends with [`ClientError::TimedOut`] at the latest, so a failing test does not hang.

mod address;
mod connection;
mod error;
mod link;

use std::time::Duration;

pub use address::RoomAddress;
pub use connection::{Connect, Connection};
pub use error::ClientError;
pub use link::Link;

use crate::command::{Command, Request};
use crate::frame::Frame;
pub use crate::message::Stream;
use crate::message::{Done, ServerMessage, State, Welcome};
use crate::snapshot::Decoder;

/// A connection that decodes what it hears.
pub struct Client {
    connection: Connection,
    decoder: Decoder,
    timeout: Duration,
    last_seq: u64,
}

impl Client {
    /// Joins the room whose page is at `url`, on the compact stream. [`Connect`] has the other choices.
    pub async fn connect(url: impl Into<String>) -> Result<Self, ClientError> {
        Connect::new(url).client().await
    }

    /// What the server said first.
    pub fn welcome(&self) -> &Welcome {
        self.connection.welcome()
    }

    /// The latest frame that has been read; an empty one before the first.
    pub fn frame(&self) -> &Frame {
        self.decoder.frame()
    }

    /// The bare socket, for sending what a [`Command`] cannot say.
    pub fn connection(&mut self) -> &mut Connection {
        &mut self.connection
    }

    /// Sends a command and waits for nothing.
    pub async fn send(&mut self, command: Command) -> Result<(), ClientError> {
        self.connection.send(&command.into()).await
    }

    /// Sends a command and waits until it has been carried out. A refusal is [`ClientError::Refused`].
    ///
    /// The commands of a hand or of keys get no `ok`, so for them it waits for the snapshot that shows them.
    pub async fn request(&mut self, command: Command) -> Result<Done, ClientError> {
        self.last_seq += 1;
        let (seq, me) = (self.last_seq, self.welcome().player);
        let is_gesture = command.is_gesture();
        self.connection.send(&Request { seq: Some(seq), command }).await?;
        // No snapshot names a gesture that a keyframe has passed over, and this stream may have no snapshots at all.
        // Commands are applied in order, so a ping's answer serves instead.
        let mut needs_ping = is_gesture && self.frame().size == glam::Vec2::ZERO;
        loop {
            if needs_ping {
                self.connection.send(&Request { seq: Some(seq), command: Command::Ping }).await?;
            }
            let watches_snapshots = is_gesture && !needs_ping;
            let answer = self.until(|message| match message {
                ServerMessage::Ok(done) if done.seq == Some(seq) => Some(Some(Ok(done))),
                ServerMessage::Error(refused) if refused.seq == Some(seq) => Some(Some(Err(refused.into()))),
                ServerMessage::Snapshot(snapshot) if is_gesture && snapshot.applied.contains(&(me, seq)) => {
                    Some(Some(Ok(Done { seq: Some(seq), ..Done::default() })))
                }
                ServerMessage::Snapshot(snapshot) if watches_snapshots && snapshot.keyframe.is_some() => Some(None),
                _ => None,
            });
            match answer.await? {
                Some(answer) => return answer,
                None => needs_ping = true,
            }
        }
    }

    /// The next message of any kind. A snapshot is also decoded into [`frame`](Self::frame).
    pub async fn next_message(&mut self) -> Result<ServerMessage, ClientError> {
        self.until(Some).await
    }

    /// Reads messages until `pick` takes one.
    pub async fn until<T>(&mut self, mut pick: impl FnMut(ServerMessage) -> Option<T>) -> Result<T, ClientError> {
        self.read_until(|message, _| pick(message)).await
    }

    /// Reads up to the next snapshot.
    pub async fn next_frame(&mut self) -> Result<&Frame, ClientError> {
        self.until_frame(|_| true).await
    }

    /// Reads snapshots until one satisfies `condition`.
    pub async fn until_frame(&mut self, mut condition: impl FnMut(&Frame) -> bool) -> Result<&Frame, ClientError> {
        self.read_until(|message, frame| {
            (matches!(message, ServerMessage::Snapshot(_)) && condition(frame)).then_some(())
        })
        .await?;
        Ok(self.frame())
    }

    /// Reads up to the next state of the plain stream.
    pub async fn next_state(&mut self) -> Result<State, ClientError> {
        self.until(|message| if let ServerMessage::State(state) = message { Some(state) } else { None }).await
    }

    /// Says goodbye. Dropping a client just cuts the connection.
    pub async fn close(self) -> Result<(), ClientError> {
        self.connection.close().await
    }

    async fn read_until<T>(
        &mut self,
        mut pick: impl FnMut(ServerMessage, &Frame) -> Option<T>,
    ) -> Result<T, ClientError> {
        let reading = async {
            loop {
                let message = ServerMessage::decode(&self.connection.receive().await?)?;
                if let ServerMessage::Snapshot(snapshot) = &message {
                    self.decoder.decode(snapshot)?;
                }
                if let Some(picked) = pick(message, self.decoder.frame()) {
                    return Ok(picked);
                }
            }
        };
        tokio::time::timeout(self.timeout, reading).await.map_err(|_| ClientError::TimedOut(self.timeout))?
    }
}

impl Connect {
    /// Connects, and returns a client that decodes.
    pub async fn client(&self) -> Result<Client, ClientError> {
        Ok(Client { connection: self.open().await?, decoder: Decoder::new(), timeout: self.timeout, last_seq: 0 })
    }
}
