//! The viewer's pages and their assets, all from inside the binary.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG, IF_NONE_MATCH,
    REFERRER_POLICY, VARY,
};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Redirect, Response};
use ballroom_protocol::{ErrorCode, RoomId};
use ballroom_web_client::{self as web_client, Page};

use super::App;
use super::error::{self, ApiError};
use super::extract::RoomPath;

pub async fn home(State(app): State<Arc<App>>) -> Response {
    page(Page::Home, Ok(RoomPath(RoomId::main())), &app).await
}

pub async fn room(State(app): State<Arc<App>>, room: Result<RoomPath, ApiError>) -> Response {
    page(Page::Room, room, &app).await
}

pub async fn remote(State(app): State<Arc<App>>, room: Result<RoomPath, ApiError>) -> Response {
    page(Page::Remote, room, &app).await
}

/// The page's script makes the copy, so a link preview makes none.
pub async fn copy(State(app): State<Arc<App>>, room: Result<RoomPath, ApiError>) -> Response {
    page(Page::Copy, room, &app).await
}

pub async fn play() -> Response {
    respond(Page::Play, StatusCode::OK)
}

/// A page's addresses are relative, so a trailing slash would break them.
pub async fn drop_slash(RoomPath(id): RoomPath) -> Redirect {
    Redirect::permanent(&format!("../{id}"))
}

/// The page is sent even if its room cannot be opened, because it is the page that explains why.
async fn page(page: Page, room: Result<RoomPath, ApiError>, app: &App) -> Response {
    let opened = async { Ok(app.rooms.open(&room?.0, None).await?) }.await;
    let status = opened.map_or_else(|ApiError(refused)| error::status(refused.code), |()| StatusCode::OK);
    respond(page, status)
}

fn respond(page: Page, status: StatusCode) -> Response {
    let headers = [
        (CONTENT_SECURITY_POLICY, web_client::CONTENT_SECURITY_POLICY),
        (REFERRER_POLICY, "same-origin"),
        (CACHE_CONTROL, "no-cache"),
    ];
    (status, headers, Html(page.html())).into_response()
}

pub async fn asset(Path(name): Path<String>, request: HeaderMap) -> Result<Response, ApiError> {
    let asset = web_client::asset(&name).ok_or_else(|| ErrorCode::NotFound.because("there is no such asset"))?;
    let mentions = |header, word| {
        request.get(header).and_then(|value| value.to_str().ok()).is_some_and(|text: &str| text.contains(word))
    };
    let headers = [
        (CONTENT_TYPE, asset.content_type),
        (ETAG, asset.etag),
        (CACHE_CONTROL, "no-cache"),
        (VARY, "accept-encoding"),
    ];
    Ok(match asset.gzip {
        _ if mentions(IF_NONE_MATCH, asset.etag) => (StatusCode::NOT_MODIFIED, headers).into_response(),
        Some(gzip) if mentions(ACCEPT_ENCODING, "gzip") => {
            (headers, [(CONTENT_ENCODING, "gzip")], gzip).into_response()
        }
        _ => (headers, asset.bytes).into_response(),
    })
}
