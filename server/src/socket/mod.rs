//! One WebSocket: commands go to the room, and the room's feed comes back as fast as the link allows.

mod delivery;
mod pace;
mod session;
mod window;
mod wire;

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use ballroom_protocol::ErrorCode;
use ballroom_protocol::command::Command;
use ballroom_protocol::message::{Refused, ServerMessage};
use serde::Deserialize;
use tokio::sync::mpsc;
use tungstenite::Message;
use tungstenite::protocol::frame::coding::CloseCode;

pub use wire::{Wire, hang_up};

use crate::feed::{Stream, Subscription};
use crate::framing;
use crate::refusal;
use crate::room::{Arrival, Line, Mailbox, SocketId, Venue};
use crate::services::Services;
use crate::visitors::Visitor;
use session::Session;

/// How long a locked room waits for a `host` command before it turns a newcomer away.
const KNOCK_TIME: Duration = Duration::from_secs(1);

/// A socket's query string.
#[derive(Debug, Deserialize)]
pub struct Options {
    #[serde(default)]
    stream: Stream,
    name: Option<String>,
    resume: Option<String>,
}

/// Who is connecting, and to what.
pub struct Caller {
    pub room: Result<Arc<dyn Venue>, Refused>,
    pub options: Options,
    pub key: Option<String>,
    pub visitor: Arc<Visitor>,
    pub services: Arc<Services>,
}

/// Serves a socket until it closes. A page cannot read why an upgrade failed, so a refusal is a message here too.
pub async fn serve(mut wire: Wire, caller: Box<Caller>) {
    let metrics = caller.services.metrics.clone();
    metrics.clients.inc();
    let ending = match Box::pin(enter(&mut wire, *caller)).await {
        Ok(mut session) => session.run(&mut wire).await,
        Err(refused) => Some(refused),
    };
    if let Some(refused) = ending {
        metrics.count_refusal(refused.code.into());
        let farewell = framing::close(close_code(&refused), refused.code.into());
        wire.outbox.push(framing::binary(ServerMessage::Error(refused).encode()));
        wire.outbox.push(farewell);
    }
    metrics.clients.dec();
    Box::pin(wire.close()).await;
}

async fn enter(wire: &mut Wire, Caller { room, options, key, visitor, services }: Caller) -> Result<Session, Refused> {
    let room = room?;
    let permit = visitor.sockets.clone().try_acquire_owned();
    let permit = permit.map_err(|_| ErrorCode::Quota.because("too many people are connected from this address"))?;
    let mut arrival = Arrival { name: None, resume: options.resume, key, address: visitor.address };
    arrival.set_name(&options.name.unwrap_or_default());

    // Subscribing first means that the change which the arrival makes is published with this reader in mind.
    let subscription = Subscription::new(room.feed().clone(), options.stream);
    let (socket, mailbox, greeting) = match join(&*room, arrival.clone()).await {
        Err(refused) if refused.code == ErrorCode::Locked => {
            let knock = tokio::time::timeout(KNOCK_TIME, first_command(wire)).await.ok().flatten();
            let Some(Command::Host { key }) = knock else { return Err(refused) };
            join(&*room, Arrival { key: Some(key), ..arrival }).await?
        }
        joined => joined?,
    };
    greeting.iter().for_each(|message| wire.outbox.push(framing::binary(message.encode())));
    Ok(Session::new(socket, room, subscription, mailbox, permit, visitor, services))
}

/// Answers with the welcome and the room's settings, which must go out before any snapshot.
async fn join(room: &dyn Venue, arrival: Arrival) -> Result<(SocketId, Mailbox, [ServerMessage; 2]), Refused> {
    static SOCKETS: AtomicU32 = AtomicU32::new(0);

    let socket = SocketId { link: 0, number: SOCKETS.fetch_add(1, Relaxed) };
    let (sender, mut mailbox) = mpsc::unbounded_channel();
    room.join(arrival, Line { socket, mailbox: sender });
    let mut next = async || mailbox.recv().await.ok_or_else(refusal::busy)?.1.map_err(|refused| *refused);
    let greeting = [*next().await?, *next().await?];
    Ok((socket, mailbox, greeting))
}

async fn first_command(wire: &mut Wire) -> Option<Command> {
    loop {
        match wire.read().ok()? {
            Some(Message::Binary(bytes)) => return Some(session::decode(&bytes).ok()?.command),
            Some(_) => return None,
            None => wire.stream().readable().await.ok()?,
        }
    }
}

fn close_code(refused: &Refused) -> CloseCode {
    let special = [
        (ErrorCode::Restarting, CloseCode::Restart),
        (ErrorCode::TooLarge, CloseCode::Size),
        (ErrorCode::Malformed, CloseCode::Protocol),
        (ErrorCode::RoomFull, CloseCode::Again),
        (ErrorCode::Busy, CloseCode::Again),
        (ErrorCode::Unavailable, CloseCode::Again),
        (ErrorCode::NoNats, CloseCode::Again),
        (ErrorCode::Internal, CloseCode::Error),
    ];
    special.into_iter().find(|(code, _)| *code == refused.code).map_or(CloseCode::Policy, |(_, close)| close)
}
