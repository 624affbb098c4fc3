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

use super::accept::Peer;
use super::extract::{Asker, Named, Params};
use super::{App, Failure};
use crate::refusal;
use crate::socket::{self, Caller, Options, Wire};

pub async fn upgrade(
    State(app): State<Arc<App>>,
    Extension(peer): Extension<Peer>,
    Params(options): Params<Options>,
    Asker { visitor, key }: Asker,
    room: Result<Named, Failure>,
    request: Request,
) -> Result<Response, Failure> {
    let response = create_response_with_body(&request, Body::empty)
        .map_err(|error| ErrorCode::Malformed.because(format_args!("this address is a WebSocket: {error}")))?;
    if app.is_cut_off() {
        // Before the upgrade, a load balancer can still try another node.
        return Err(refusal::no_nats().into());
    }
    let room = match room {
        Ok(Named(id)) => app.venue(&id).await,
        Err(Failure(refused)) => Err(refused),
    };
    let caller = Box::new(Caller { room, options, key, visitor, services: app.services.clone() });
    let most_bytes = app.services.limits.max_message_kb * 1024;
    let upgrade = hyper::upgrade::on(request);
    app.tasks.spawn(async move {
        let _counted = peer;
        let parts = upgrade.await.ok().and_then(|upgraded| upgraded.downcast::<TokioIo<TcpStream>>().ok());
        if let Some(wire) = parts.map(|parts| Wire::new(parts.io.into_inner(), parts.read_buf.to_vec(), most_bytes)) {
            socket::serve(wire, caller).await;
        }
    });
    Ok(response)
}
