//! What load balancers and Prometheus ask.

use std::sync::Arc;

use aide::axum::IntoApiResponse;
use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use serde_json::json;

use super::App;
use crate::directory::Health;

pub async fn health(State(app): State<Arc<App>>) -> impl IntoApiResponse {
    let (code, status) = match app.rooms.health() {
        Ok(Health::Ok) => (StatusCode::OK, "ok"),
        // Play goes on, so a load balancer has no reason to stop sending people here.
        Ok(Health::NotSaving) => (StatusCode::OK, "not_saving"),
        Err(refused) => (StatusCode::SERVICE_UNAVAILABLE, refused.code.into()),
    };
    (code, Json(json!({ "status": status, "version": env!("CARGO_PKG_VERSION") })))
}

pub async fn metrics(State(app): State<Arc<App>>) -> impl IntoApiResponse {
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], app.services.metrics.to_text())
}
