//! The handlers that give a page a show to play, so that show files have one parser.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use ballroom_protocol::ErrorCode;
use ballroom_protocol::show::Show;
use ballroom_world::MAX_TOML_BYTES;

use super::App;
use super::api::Upload;
use super::error::ApiError;
use super::extract::{Params, Requester, read_body};
use crate::config::MEGABYTE;
use crate::show_file;

/// The size of the largest show in JSON: some 20,000 cues, or 280 of the largest pictures.
const MAX_JSON_BYTES: usize = 2 * MEGABYTE;

pub async fn finale() -> Json<Show> {
    Json(show_file::finale())
}

pub async fn check(
    State(app): State<Arc<App>>,
    Params(Upload { file }): Params<Upload>,
    requester: Requester,
    body: Body,
) -> Result<Json<Show>, ApiError> {
    requester.account.check_request_time()?;
    let mut permit = requester.large_request_permit(&app).await?;
    let text = read_body(body, MAX_JSON_BYTES, |bytes| permit.hold(bytes)).await?;
    let is_json = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text).trim_ascii_start().starts_with(b"{");
    if !is_json && text.len() > MAX_TOML_BYTES {
        let most = MAX_TOML_BYTES / 1024;
        return Err(ErrorCode::TooLarge.because(format_args!("a show in TOML may hold {most} KB; use JSON")).into());
    }
    let parse = move || {
        let _held = permit;
        show_file::parse(&text, file.as_deref().unwrap_or("show")).map_err(|fault| ErrorCode::Invalid.because(fault))
    };
    Ok(Json(requester.account.run_blocking(parse).await?))
}
