//! One WebSocket: commands go to the room, and the room's feed comes back as fast as the link allows.

mod delivery;
mod rate_control;
mod session;
mod websocket;
mod window;

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use ballroom_protocol::ErrorCode;
use ballroom_protocol::command::Command;
use ballroom_protocol::message::{Refused, ServerMessage, Stream};
use ballroom_room::{Caller, ConnectionId, JoinRequest, busy};
use serde::Deserialize;
use session::Session;
use tokio::sync::mpsc;
use tungstenite::Message;
use tungstenite::protocol::frame::coding::CloseCode;
pub use websocket::{WebSocket, close_gracefully};

use crate::accounts::Account;
use crate::directory::{ClientSender, OutboundReceiver, RoomEndpoint};
use crate::feed::Subscription;
use crate::framing;
use crate::services::Services;

/// How long a room waits for a `host` command before it turns away someone who is locked out or was removed.
const HOST_KEY_WAIT: Duration = Duration::from_secs(1);

/// A socket's query string.
#[derive(Debug, Deserialize)]
pub struct SocketQuery {
    #[serde(default)]
    stream: Stream,
    name: Option<String>,
    resume: Option<String>,
    person: Option<String>,
    /// Whether to add the keyframes that a recording needs.
    #[serde(default)]
    keyframes: bool,
}

/// Who is connecting, and to what.
pub struct Handshake {
    pub room: Result<Arc<dyn RoomEndpoint>, Refused>,
    pub query: SocketQuery,
    pub key: Option<String>,
    pub account: Arc<Account>,
    pub services: Arc<Services>,
}

/// Serves a socket until it closes. A page cannot read why an upgrade failed, so a refusal is a message here too.
pub async fn serve(mut socket: WebSocket, handshake: Box<Handshake>) {
    let metrics = handshake.services.metrics.clone();
    metrics.clients.inc();
    let reason = match Box::pin(enter(&mut socket, *handshake)).await {
        Ok(mut session) => session.run(&mut socket).await,
        Err(refused) => Some(refused),
    };
    if let Some(refused) = reason {
        metrics.count_refusal(refused.code.into());
        let close_frame = framing::close(close_code(&refused, &socket), refused.code.into());
        socket.outbox.push(framing::binary(ServerMessage::Error(refused).encode()));
        socket.outbox.push(close_frame);
    }
    metrics.clients.dec();
    Box::pin(socket.close()).await;
}

async fn enter(
    socket: &mut WebSocket,
    Handshake { room, query, key, account, services }: Handshake,
) -> Result<Session, Refused> {
    let room = room?;
    let permit = account.sockets.clone().try_acquire_owned();
    let permit = permit.map_err(|_| ErrorCode::Quota.because("too many people are connected from this address"))?;
    let caller = Caller { key, address: account.address };
    let mut request = JoinRequest { caller, name: None, resume: query.resume, person: query.person };
    request.set_name(&query.name.unwrap_or_default());

    // Subscribing first means that the change which joining makes is published with this reader in mind.
    let mut subscription = Subscription::new(room.feed().clone(), query.stream);
    subscription.is_recording = query.keyframes;
    let (connection, outbound, first_messages) = match join(&*room, request.clone()).await {
        Err(refused) if matches!(refused.code, ErrorCode::Locked | ErrorCode::Kicked) => {
            let first = tokio::time::timeout(HOST_KEY_WAIT, first_command(socket)).await.ok().flatten();
            let Some(Command::Host { key }) = first else { return Err(refused) };
            request.caller.key = Some(key);
            join(&*room, request).await?
        }
        joined => joined?,
    };
    if let [ServerMessage::Welcome(welcome), _] = &first_messages {
        subscription.player = Some(welcome.player);
    }
    first_messages.iter().for_each(|message| socket.outbox.push(framing::binary(message.encode())));
    Ok(Session::new(connection, room, subscription, outbound, permit, account, services))
}

/// Returns the welcome and the room's settings, which must go out before any snapshot.
async fn join(
    room: &dyn RoomEndpoint,
    request: JoinRequest,
) -> Result<(ConnectionId, OutboundReceiver, [ServerMessage; 2]), Refused> {
    static SOCKETS: AtomicU32 = AtomicU32::new(0);

    let connection = ConnectionId { link: 0, number: SOCKETS.fetch_add(1, Relaxed) };
    let (sender, mut outbound) = mpsc::unbounded_channel();
    room.join(request, ClientSender::new(connection, sender));
    let mut next = async || outbound.recv().await.ok_or_else(busy)?.1.map_err(|refused| *refused);
    let first_messages = [*next().await?, *next().await?];
    Ok((connection, outbound, first_messages))
}

async fn first_command(socket: &mut WebSocket) -> Option<Command> {
    loop {
        match socket.read().ok()? {
            Some(Message::Binary(bytes)) => return Some(session::decode(&bytes).ok()?.command),
            Some(_) => return None,
            None => socket.stream().readable().await.ok()?,
        }
    }
}

fn close_code(refused: &Refused, socket: &WebSocket) -> CloseCode {
    match refused.code {
        ErrorCode::Restarting => CloseCode::Restart,
        ErrorCode::TooLarge => CloseCode::Size,
        ErrorCode::Malformed if socket.has_invalid_text => CloseCode::Invalid,
        ErrorCode::Malformed => CloseCode::Protocol,
        ErrorCode::RoomFull | ErrorCode::Busy | ErrorCode::Unavailable | ErrorCode::NoNats => CloseCode::Again,
        ErrorCode::Internal => CloseCode::Error,
        _ => CloseCode::Policy,
    }
}
