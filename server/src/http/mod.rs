//! The HTTP side: pages, the API, and the way in to a WebSocket.

mod accept;
mod api;
mod exports;
mod extract;
mod failure;
mod forward;
mod guard;
mod monitoring;
mod openapi;
mod pages;
mod turn;
mod upgrade;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::routing::get;
use axum::{Router, middleware};
use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use accept::accept;
pub use forward::Forwarded;

use crate::cluster::{Cluster, Errand};
use crate::config::Config;
use crate::room::{RoomId, Venue};
use crate::rooms::Rooms;
use crate::services::Services;
use failure::{Cause, ErrorBody, Failure};
use guard::Guard;

pub struct App {
    pub services: Arc<Services>,
    /// Those that this server runs.
    pub rooms: Rooms,
    pub cluster: Option<Arc<Cluster>>,
    pub stopping: CancellationToken,
    /// Every connection, so that a shutdown can wait for them.
    pub tasks: TaskTracker,
    connections: Arc<Semaphore>,
    guard: Guard,
    api: Router<Arc<App>>,
}

impl App {
    pub fn new(
        services: Arc<Services>,
        cluster: Option<Arc<Cluster>>,
        config: &Config,
        bound: SocketAddr,
    ) -> anyhow::Result<Arc<Self>> {
        Ok(Arc::new(Self {
            connections: Arc::new(Semaphore::new(services.limits.max_connections)),
            guard: Guard::new(config, bound)?,
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
            api: openapi::documented(api::operations()),
            rooms: Rooms::new(services.clone()),
            services,
            cluster,
        }))
    }

    fn is_cut_off(&self) -> bool {
        self.cluster.as_ref().is_some_and(|cluster| !cluster.is_healthy())
    }

    /// The way for a socket into a room.
    async fn venue(&self, id: &RoomId) -> Result<Arc<dyn Venue>, Refused> {
        match &self.cluster {
            Some(cluster) => Ok(cluster.relay(id, self)),
            None => Ok(self.rooms.open(id).await?),
        }
    }

    /// Makes sure that a room is running somewhere.
    async fn wake(&self, id: &RoomId) -> Result<(), Refused> {
        match &self.cluster {
            Some(cluster) => cluster.send(Some(id), &Errand::Open).await,
            None => self.rooms.open(id).await.map(drop),
        }
    }
}

fn router(app: Arc<App>) -> Router {
    Router::new()
        .route("/", get(pages::home))
        .route("/r/{room}", get(pages::room))
        .route("/r/{room}/", get(pages::drop_slash))
        .route("/r/{room}/remote", get(pages::remote))
        .route("/r/{room}/ws", get(upgrade::upgrade))
        .route("/assets/{name}", get(pages::asset))
        .merge(app.api.clone().route_layer(middleware::from_fn_with_state(app.clone(), forward::forward)))
        .fallback(async || Failure(ErrorCode::NotFound.because("there is nothing at this address")))
        .method_not_allowed_fallback(async || {
            Failure(ErrorCode::WrongMethod.because("this address takes another method"))
        })
        .layer(app.guard.cors())
        .layer(middleware::from_fn_with_state(app.clone(), guard::check))
        .with_state(app)
}
