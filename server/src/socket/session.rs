//! The loop of a socket that is in a room. It needs no timer, since the room's heartbeat wakes it each second.

use std::future::poll_fn;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ballroom_protocol::ErrorCode;
use ballroom_protocol::command::{self, Access};
use ballroom_protocol::message::{Refused, ServerMessage};
use ballroom_room::{ClientAction, ConnectionId};
use serde::Deserialize;
use tokio::sync::OwnedSemaphorePermit;
use tungstenite::Message;
use tungstenite::error::{Error, ProtocolError};

use super::WebSocket;
use super::delivery::Delivery;
use crate::accounts::{Account, TokenBucket};
use crate::directory::{Outbound, OutboundReceiver, RoomEndpoint};
use crate::errors::{self, too_fast};
use crate::feed::Subscription;
use crate::framing;
use crate::services::Services;

/// After this long without a frame, a player lets go of what they hold.
const SILENCE_TO_LET_GO: Duration = Duration::from_secs(4);

/// After this long, the connection is given up.
const SILENCE_TO_CLOSE: Duration = Duration::from_secs(60);

/// How long after a command its sender gets each snapshot at once, even in a crowd.
const PLAYING_TIME: Duration = Duration::from_secs(10);

/// The commands of a stalled link arrive all together, so this much of the message rate can be saved up.
const BURST: Duration = Duration::from_secs(3);

/// Frames in a row past the rate limit that close the socket.
const FLOOD: u32 = 2000;

/// Frames read before the loop attends to anything else.
const READS_PER_TURN: usize = 32;

/// The most replies, in bytes, that may pile up behind a snapshot. Replies are never dropped, so the socket is.
const MOST_UNREAD_REPLY_BYTES: usize = 256 * 1024;

/// The longest error message, since a decoder's may quote its input.
const LONGEST_CAUSE: usize = 600;

/// Why a session ends: something to tell the client, or nothing if it has gone.
type CloseReason = Option<Refused>;

pub struct Session {
    connection: ConnectionId,
    room: Arc<dyn RoomEndpoint>,
    delivery: Delivery,
    outbound: OutboundReceiver,
    rate: TokenBucket,
    frames_over_rate: u32,
    /// The size of the outbox when the feed last added to it.
    feed_bytes: usize,
    last_heard: Instant,
    is_silent: bool,
    playing_until: Instant,
    _permit: OwnedSemaphorePermit,
    account: Arc<Account>,
    services: Arc<Services>,
}

impl Session {
    pub fn new(
        connection: ConnectionId,
        room: Arc<dyn RoomEndpoint>,
        subscription: Subscription,
        outbound: OutboundReceiver,
        permit: OwnedSemaphorePermit,
        account: Arc<Account>,
        services: Arc<Services>,
    ) -> Self {
        let now = Instant::now();
        Self {
            connection,
            room,
            delivery: Delivery::new(subscription, services.metrics.clone(), now),
            outbound,
            rate: TokenBucket::new(services.limits.max_message_rate as f64, BURST, now),
            frames_over_rate: 0,
            feed_bytes: 0,
            last_heard: now,
            is_silent: false,
            playing_until: now,
            _permit: permit,
            account,
            services,
        }
    }

    pub async fn run(&mut self, socket: &mut WebSocket) -> CloseReason {
        let mut turn = self.flush(socket);
        let mut has_unread = true;
        while turn.is_ok() {
            let is_playing = Instant::now() < self.playing_until;
            turn = tokio::select! {
                () = self.delivery.subscription.ready(is_playing) => self.feed(socket),
                message = self.outbound.recv() => match message {
                    Some((_, message)) => self.forward(message, socket),
                    None => Err(Some(errors::restarting())),
                },
                () = readable(socket, has_unread) => self.read(socket).map(|has_more| has_unread = has_more),
                _ = poll_fn(|context| socket.stream().poll_write_ready(context)), if !socket.outbox.is_empty() => Ok(()),
            };
            turn = turn.and_then(|()| self.flush(socket));
        }
        turn.err().flatten()
    }

    fn feed(&mut self, socket: &mut WebSocket) -> Result<(), CloseReason> {
        let now = Instant::now();
        let silence = now - self.last_heard;
        if silence > SILENCE_TO_CLOSE {
            return Err(Some(
                ErrorCode::TimedOut.because("nothing has come from this client, not even an answer to a ping"),
            ));
        }
        if silence > SILENCE_TO_LET_GO && !std::mem::replace(&mut self.is_silent, true) {
            self.room.submit(self.connection, ClientAction::LetGo)?;
        }
        let was_empty = socket.outbox.is_empty();
        self.delivery.fill(&mut socket.outbox, now);
        if was_empty {
            self.feed_bytes = socket.outbox.bytes();
        }
        Ok(())
    }

    /// Sends what the room has for this socket alone.
    fn forward(&mut self, mut message: Outbound, socket: &mut WebSocket) -> Result<(), CloseReason> {
        loop {
            self.send(&*message.map_err(|reason| Some(*reason))?, socket);
            let Ok((_, next)) = self.outbound.try_recv() else { return Ok(()) };
            message = next;
        }
    }

    fn send(&self, message: &ServerMessage, socket: &mut WebSocket) {
        if let ServerMessage::Error(refused) = message {
            self.services.metrics.count_refusal(refused.code.into());
        }
        socket.outbox.push(framing::binary(message.encode()));
    }

    fn flush(&self, socket: &mut WebSocket) -> Result<(), CloseReason> {
        self.services.metrics.sent_bytes.inc_by(socket.flush().map_err(|_| None)? as u64);
        if socket.outbox.bytes() > self.feed_bytes + MOST_UNREAD_REPLY_BYTES {
            return Err(Some(ErrorCode::TooLarge.because("this client sends commands without reading the replies")));
        }
        Ok(())
    }

    /// Returns whether more may be waiting.
    fn read(&mut self, socket: &mut WebSocket) -> Result<bool, CloseReason> {
        let now = Instant::now();
        for _ in 0..READS_PER_TURN {
            let Some(message) = socket.read().map_err(|error| self.explain(error))? else { return Ok(false) };
            (self.last_heard, self.is_silent) = (now, false);
            let allowance = self.count_frame(now)?;
            let outcome = match message {
                Message::Binary(bytes) => {
                    let outcome = allowance.and_then(|()| self.submit(&bytes, now));
                    outcome.map_err(|refused| Refused { seq: seq_of(&bytes), ..refused })
                }
                Message::Text(_) => {
                    Err(ErrorCode::Malformed.because("a message is a binary frame of MessagePack, not text"))
                }
                Message::Pong(payload) if self.delivery.acknowledge(&payload, now) => Ok(self.feed(socket)?),
                _ => Ok(()),
            };
            outcome.unwrap_or_else(|refused| self.send(&ServerMessage::Error(refused), socket));
        }
        Ok(true)
    }

    /// The inner error refuses this frame, and the outer one ends a flood.
    fn count_frame(&mut self, now: Instant) -> Result<Result<(), Refused>, CloseReason> {
        if self.rate.spend(1.0, now) {
            self.frames_over_rate = self.frames_over_rate.saturating_sub(1);
            return Ok(Ok(()));
        }
        self.frames_over_rate += 1;
        let refused = too_fast(&format!("more than {} messages a second", self.services.limits.max_message_rate));
        if self.frames_over_rate < FLOOD { Ok(Err(refused)) } else { Err(Some(refused)) }
    }

    fn submit(&mut self, bytes: &[u8], now: Instant) -> Result<(), Refused> {
        self.account.count_message(bytes)?;
        let request = decode(bytes)?;
        if request.command.needs() > Access::Watch {
            self.playing_until = now + PLAYING_TIME;
        }
        self.room.submit(self.connection, ClientAction::Command(request))
    }

    fn explain(&self, error: Error) -> CloseReason {
        let most = self.services.limits.max_message_kb;
        match error {
            Error::Capacity(_) => {
                Some(ErrorCode::TooLarge.because(format_args!("a message may hold {most} KB at most")))
            }
            Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => None,
            Error::Protocol(_) | Error::Utf8(_) => Some(ErrorCode::Malformed.because(error)),
            _ => None,
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.room.submit(self.connection, ClientAction::Leave);
    }
}

/// The parser may hold whole messages that the socket knows nothing of.
async fn readable(socket: &WebSocket, has_unread: bool) {
    if has_unread {
        tokio::task::coop::consume_budget().await;
    } else {
        let _ = poll_fn(|context| socket.stream().poll_read_ready(context)).await;
    }
}

pub fn decode(bytes: &[u8]) -> Result<command::Request, Refused> {
    unpack(bytes).map_err(|error| ErrorCode::Malformed.because(format_args!("{:.LONGEST_CAUSE$}", error.to_string())))
}

/// The `seq` of a message that is otherwise of no use.
fn seq_of(bytes: &[u8]) -> Option<u64> {
    #[derive(Deserialize)]
    struct Numbered {
        seq: u64,
    }
    unpack(bytes).ok().map(|Numbered { seq }| seq)
}

fn unpack<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, rmp_serde::decode::Error> {
    /// Deeper than any command, and shallow enough for any thread's stack.
    const DEEPEST: usize = 32;
    let mut deserializer = rmp_serde::Deserializer::from_read_ref(bytes);
    deserializer.set_max_depth(DEEPEST);
    T::deserialize(&mut deserializer)
}
