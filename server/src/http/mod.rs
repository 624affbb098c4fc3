//! The HTTP side: pages, the API, and the way in to a WebSocket.

mod accept;
mod api;
mod exports;
mod extract;
mod forward;
mod guard;
mod openapi;
mod pages;
mod upgrade;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::State;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router, middleware};
use ballroom_protocol::message::Refused;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use accept::accept;
pub use forward::Forwarded;

use crate::cluster::{Cluster, Errand};
use crate::config::Config;
use crate::refusal::{self, Code};
use crate::room::{RoomId, Venue};
use crate::rooms::Rooms;
use crate::services::Services;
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
        .fallback(async || Failure(Code::NotFound.because("there is nothing at this address")))
        .method_not_allowed_fallback(async || Failure(Code::WrongMethod.because("this address takes another method")))
        .layer(app.guard.cors())
        .layer(middleware::from_fn_with_state(app.clone(), guard::check))
        .with_state(app)
}

async fn health(State(app): State<Arc<App>>) -> impl IntoResponse {
    let (code, status) = if app.is_cut_off() {
        (StatusCode::SERVICE_UNAVAILABLE, "no_nats")
    } else {
        // A failing store is no reason for a load balancer to stop sending people here, since play goes on.
        (StatusCode::OK, if app.services.store.is_failing() { "not_saving" } else { "ok" })
    };
    (code, Json(json!({ "status": status, "version": env!("CARGO_PKG_VERSION") })))
}

async fn metrics(State(app): State<Arc<App>>) -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], app.services.metrics.to_text())
}

/// A refusal as an HTTP response.
pub struct Failure(Refused);

/// Why a request was refused.
#[derive(Serialize, JsonSchema)]
struct ErrorBody {
    error: Cause,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Cause {
    /// The kind of refusal, for programs.
    code: String,
    /// The cause, for people.
    message: String,
}

impl From<Refused> for Failure {
    fn from(refused: Refused) -> Self {
        Self(refused)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let Refused { code, message, retry_after, .. } = self.0;
        let (status, error) = (refusal::status(&code), Cause { code, message });
        let mut response = (status, Extension(error.clone()), Json(ErrorBody { error })).into_response();
        if let Some(seconds) = retry_after {
            response.headers_mut().insert(RETRY_AFTER, (seconds.ceil() as u32).into());
        }
        if status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}
