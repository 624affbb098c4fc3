//! What load balancers and Prometheus ask.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde_json::json;

use super::App;

pub async fn health(State(app): State<Arc<App>>) -> impl IntoResponse {
    let (code, status) = if app.is_cut_off() {
        (StatusCode::SERVICE_UNAVAILABLE, "no_nats")
    } else {
        // A failing store is no reason for a load balancer to stop sending people here, since play goes on.
        (StatusCode::OK, if app.services.store.is_failing() { "not_saving" } else { "ok" })
    };
    (code, Json(json!({ "status": status, "version": env!("CARGO_PKG_VERSION") })))
}

pub async fn metrics(State(app): State<Arc<App>>) -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], app.services.metrics.to_text())
}
