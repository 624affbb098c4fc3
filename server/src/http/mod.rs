//! The HTTP side: pages, the API, and the way in to a WebSocket.

mod accept;
mod api;
mod error;
mod extract;
mod guard;
mod monitoring;
mod openapi;
mod pages;
mod permit;
mod scenes;
mod shows;
mod upgrade;

use std::sync::Arc;

pub use accept::accept;
use axum::routing::get;
use axum::{Router, middleware};
use ballroom_protocol::ErrorCode;
use error::ApiError;
pub use guard::Guard;
use tokio::sync::Semaphore;

use crate::directory::RoomDirectory;
use crate::services::Services;

/// What every handler is given.
pub struct App {
    services: Arc<Services>,
    rooms: Arc<dyn RoomDirectory>,
    guard: Guard,
    connections: Arc<Semaphore>,
}

impl App {
    pub fn new(services: Arc<Services>, rooms: Arc<dyn RoomDirectory>, guard: Guard) -> Arc<Self> {
        Arc::new(Self {
            connections: Arc::new(Semaphore::new(services.limits.max_connections)),
            services,
            rooms,
            guard,
        })
    }
}

fn router(app: Arc<App>) -> Router {
    Router::new()
        .route("/", get(pages::home))
        .route("/play", get(pages::play))
        .route("/r/{room}", get(pages::room))
        .route("/r/{room}/", get(pages::drop_slash))
        .route("/r/{room}/remote", get(pages::remote))
        .route("/r/{room}/copy", get(pages::copy))
        .route("/r/{room}/ws", get(upgrade::upgrade))
        .route("/gallery/{index}", get(scenes::picture))
        .route("/assets/{name}", get(pages::asset))
        .merge(openapi::router())
        .fallback(async || ApiError(ErrorCode::NotFound.because("there is nothing at this address")))
        .method_not_allowed_fallback(async || {
            ApiError(ErrorCode::WrongMethod.because("this address takes another method"))
        })
        .layer(app.guard.cors())
        .layer(middleware::from_fn_with_state(app.clone(), guard::check))
        .with_state(app)
}
