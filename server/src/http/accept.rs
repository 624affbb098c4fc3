//! Accepts connections, within the limits, and speaks HTTP/1.1 on them.

use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::OwnedSemaphorePermit;

use super::App;
use crate::socket::close_gracefully;

/// How long a connection may take to send a request's head, or sit idle between requests.
const HEAD_TIME: Duration = Duration::from_secs(30);

/// The most that is buffered of a request's head, in bytes.
const HEAD_BYTES: usize = 32 * 1024;

/// The pause after a failure to accept. It is usually a lack of file descriptors, which takes time to pass.
const ACCEPT_PAUSE: Duration = Duration::from_millis(200);

/// How long a closed connection goes on reading an upload that was refused.
const DRAIN_TIME: Duration = Duration::from_secs(5);

/// The other end of a connection. It counts against the limits for as long as a copy exists.
#[derive(Clone)]
pub struct Peer {
    pub address: IpAddr,
    pub is_this_machine: bool,
    _permits: Arc<[OwnedSemaphorePermit; 2]>,
}

pub async fn accept(listener: TcpListener, app: Arc<App>) {
    let router = super::router(app.clone());
    loop {
        match listener.accept().await {
            Ok((stream, from)) => match admit(&stream, from.ip().to_canonical(), &app) {
                Some(peer) => {
                    drop(app.services.tasks.spawn(serve_connection(stream, peer, router.clone(), app.clone())))
                }
                None => app.services.metrics.count_refusal("too_many_connections"),
            },
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

fn admit(stream: &TcpStream, address: IpAddr, app: &App) -> Option<Peer> {
    stream.set_nodelay(true).ok()?;
    let is_this_machine = address.is_loopback() || stream.local_addr().ok()?.ip().to_canonical() == address;
    // A proxy carries many visitors, who are told apart once their requests have been read.
    let is_one_visitor = !is_this_machine && !app.guard.trusts(address);
    let account = app.services.accounts.at(is_one_visitor.then_some(address));
    let [own, shared] = [&account.connections, &app.connections].map(|quota| quota.clone().try_acquire_owned().ok());
    Some(Peer { address, is_this_machine, _permits: Arc::new([own?, shared?]) })
}

async fn serve_connection(stream: TcpStream, peer: Peer, router: Router, app: Arc<App>) {
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(peer.clone());
        router.call(request)
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_buf_size(HEAD_BYTES);
    let mut connection = builder.serve_connection(TokioIo::new(stream), service).with_upgrades();
    if app.services.stopping.run_until_cancelled(&mut connection).await.is_none() {
        Pin::new(&mut connection).graceful_shutdown();
        let _ = connection.await;
    } else if let Some(parts) = connection.into_parts() {
        let drain = tokio::time::timeout(DRAIN_TIME, close_gracefully(parts.io.into_inner()));
        app.services.stopping.run_until_cancelled(drain).await;
    }
}
