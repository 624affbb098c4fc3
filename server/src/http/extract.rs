//! The parts of a request that handlers ask for. Whatever is wrong with one is answered in the API's own form.

use std::sync::Arc;
use std::time::Duration;

use aide::OperationInput;
use axum::body::{Body, Bytes};
use axum::extract::{FromRequestParts, Path, Query};
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use ballroom_protocol::message::Refused;
use ballroom_protocol::{ErrorCode, RoomId};
use ballroom_room::Caller;
use futures_util::StreamExt;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::App;
use super::error::ApiError;
use super::permit::LargeRequestPermit;
use crate::accounts::Account;
use crate::config::MEGABYTE;

/// How long a request's body may take to arrive.
const UPLOAD_TIME: Duration = Duration::from_secs(120);

/// Who a request is from.
pub struct Requester {
    pub account: Arc<Account>,
    pub key: Option<String>,
}

impl FromRequestParts<Arc<App>> for Requester {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, ApiError> {
        let key = parts.headers.get(AUTHORIZATION).and_then(|header| {
            let (scheme, key) = std::str::from_utf8(header.as_bytes()).ok()?.split_once(' ')?;
            scheme.eq_ignore_ascii_case("bearer").then(|| key.trim().to_owned())
        });
        let is_operator = key.as_ref().is_some_and(|key| app.services.is_operator_key(key));
        let account = parts.extensions.get().filter(|_| !is_operator).cloned();
        Ok(Self { account: account.unwrap_or_else(|| app.services.accounts.at(None)), key })
    }
}

impl Requester {
    pub fn caller(&self) -> Caller {
        Caller { address: self.account.address, key: self.key.clone() }
    }

    pub fn require_key(&self, whose: &str) -> Result<&str, Refused> {
        let missing =
            || ErrorCode::KeyNeeded.because(format_args!("this needs the {whose} key, as Authorization: Bearer KEY"));
        self.key.as_deref().ok_or_else(missing)
    }

    /// The most bytes in a scene. The operator's may be as much larger as the operator's rooms.
    pub fn scene_limit(&self, app: &App) -> usize {
        app.services.limits.max_scene_mb * MEGABYTE * if self.account.address.is_none() { 10 } else { 1 }
    }

    /// Waits until this address may start another upload or export.
    pub async fn large_request_permit(&self, app: &App) -> Result<LargeRequestPermit, Refused> {
        LargeRequestPermit::wait(&self.account, &app.services.memory).await
    }
}

/// The room id in the path.
pub struct RoomPath(pub RoomId);

impl FromRequestParts<Arc<App>> for RoomPath {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, ApiError> {
        let text = Path::<String>::from_request_parts(parts, app).await.map(|Path(text)| text).unwrap_or_default();
        Ok(Self(
            text.parse()
                .map_err(|rule| ErrorCode::NoSuchRoom.because(format_args!("there is no such room: {rule}")))?,
        ))
    }
}

/// The query string.
pub struct Params<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<Arc<App>> for Params<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<App>) -> Result<Self, ApiError> {
        let Query(params) =
            Query::try_from_uri(&parts.uri).map_err(|error| ErrorCode::Malformed.because(error.body_text()))?;
        Ok(Self(params))
    }
}

// Each route describes its own inputs, and only when the OpenAPI document is asked for.
impl OperationInput for Requester {}
impl OperationInput for RoomPath {}
impl<T> OperationInput for Params<T> {}

/// `hold` is told the size as it grows, and may refuse it.
pub async fn read_body(
    body: Body,
    most_bytes: usize,
    mut hold: impl FnMut(usize) -> Result<(), Refused>,
) -> Result<Bytes, Refused> {
    let read = async {
        let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
        while let Some(chunk) = chunks.next().await {
            let chunk = chunk.map_err(|error| ErrorCode::Malformed.because(error))?;
            if bytes.len() + chunk.len() > most_bytes {
                let kilobytes = most_bytes / 1024;
                return Err(ErrorCode::TooLarge.because(format_args!("this request may hold {kilobytes} KB at most")));
            }
            hold(bytes.len() + chunk.len())?;
            bytes.extend_from_slice(&chunk);
        }
        Ok(bytes.into_boxed_slice().into())
    };
    let read = tokio::time::timeout(UPLOAD_TIME, read).await;
    read.map_err(|_| ErrorCode::TimedOut.because("the request's body took too long to arrive"))?
}

/// Reads JSON whatever the `Content-Type` says, since `curl -d` says something else.
pub fn parse_json<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Refused> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    serde_json::from_slice(bytes).map_err(|error| ErrorCode::Malformed.because(error))
}
