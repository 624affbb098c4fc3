//! Turns a request into a WebSocket. The connection is taken back from hyper whole, so that shared frames can be
//! written straight to it.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::response::Response;
use ballroom_protocol::ErrorCode;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tungstenite::handshake::server::create_response_with_body;

use super::App;
use super::accept::Peer;
use super::error::ApiError;
use super::extract::{Params, Requester, RoomPath};
use crate::socket::{self, Handshake, SocketQuery, WebSocket};

pub async fn upgrade(
    State(app): State<Arc<App>>,
    Extension(peer): Extension<Peer>,
    Params(query): Params<SocketQuery>,
    Requester { account, key }: Requester,
    room: Result<RoomPath, ApiError>,
    request: Request,
) -> Result<Response, ApiError> {
    let response = create_response_with_body(&request, Body::empty)
        .map_err(|error| ErrorCode::Malformed.because(format_args!("this address is a WebSocket: {error}")))?;
    // Before the upgrade, a load balancer can still try another node.
    app.rooms.health()?;
    let room = match room {
        Ok(RoomPath(id)) => app.rooms.clone().connect(&id).await,
        Err(ApiError(refused)) => Err(refused),
    };
    let handshake = Box::new(Handshake { room, query, key, account, services: app.services.clone() });
    let most_bytes = app.services.limits.max_message_kb * 1024;
    let upgrade = hyper::upgrade::on(request);
    app.services.tasks.spawn(async move {
        let _counted = peer;
        let parts = upgrade.await.ok().and_then(|upgraded| upgraded.downcast::<TokioIo<TcpStream>>().ok());
        if let Some(socket) =
            parts.map(|parts| WebSocket::new(parts.io.into_inner(), parts.read_buf.to_vec(), most_bytes))
        {
            socket::serve(socket, handshake).await;
        }
    });
    Ok(response)
}
