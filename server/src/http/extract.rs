//! The parts of a request that handlers ask for. Whatever is wrong with one is answered in the API's own form.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{FromRequestParts, Path, Query};
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;
use http_body_util::LengthLimitError;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::turn::Turn;
use super::{App, Failure};
use crate::config::MEGABYTE;
use crate::room::{RoomHandle, RoomId};
use crate::visitors::Visitor;

/// How long a request's body may take to arrive.
const UPLOAD_TIME: Duration = Duration::from_secs(120);

/// Who is asking.
pub struct Asker {
    pub visitor: Arc<Visitor>,
    pub key: Option<String>,
}

impl FromRequestParts<Arc<App>> for Asker {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        let key = parts.headers.get(AUTHORIZATION).and_then(|header| {
            let (scheme, key) = std::str::from_utf8(header.as_bytes()).ok()?.split_once(' ')?;
            scheme.eq_ignore_ascii_case("bearer").then(|| key.trim().to_owned())
        });
        let is_operator = key.as_ref().is_some_and(|key| app.services.is_operator_key(key));
        let visitor = parts.extensions.get().filter(|_| !is_operator).cloned();
        Ok(Self { visitor: visitor.unwrap_or_else(|| app.services.visitors.at(None)), key })
    }
}

impl Asker {
    pub fn require_key(&self, whose: &str) -> Result<&str, Refused> {
        let missing =
            || ErrorCode::KeyNeeded.because(format_args!("this needs the {whose} key, as Authorization: Bearer KEY"));
        self.key.as_deref().ok_or_else(missing)
    }

    /// The most bytes in a scene. The operator's may be as much larger as the operator's rooms.
    pub fn scene_limit(&self, app: &App) -> usize {
        app.services.limits.max_scene_mb * MEGABYTE * if self.visitor.address.is_none() { 10 } else { 1 }
    }

    /// Waits for a turn at something that holds much memory.
    pub async fn start_chore(&self) -> Result<Turn, Refused> {
        Turn::wait(&self.visitor.chores).await
    }
}

/// The room id in the path.
pub struct Named(pub RoomId);

impl FromRequestParts<Arc<App>> for Named {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        let text = Path::<String>::from_request_parts(parts, app).await.map(|Path(text)| text).unwrap_or_default();
        Ok(Self(
            text.parse()
                .map_err(|rule| ErrorCode::NoSuchRoom.because(format_args!("there is no such room: {rule}")))?,
        ))
    }
}

/// The room in the path, running.
pub struct Opened(pub Arc<RoomHandle>);

impl FromRequestParts<Arc<App>> for Opened {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Failure> {
        let Named(id) = Named::from_request_parts(parts, app).await?;
        Ok(Self(app.rooms.open(&id).await?))
    }
}

/// The query string.
pub struct Params<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<Arc<App>> for Params<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<App>) -> Result<Self, Failure> {
        let Query(params) =
            Query::try_from_uri(&parts.uri).map_err(|error| ErrorCode::Malformed.because(error.body_text()))?;
        Ok(Self(params))
    }
}

pub async fn read_body(body: Body, most_bytes: usize) -> Result<Bytes, Refused> {
    let bytes = tokio::time::timeout(UPLOAD_TIME, axum::body::to_bytes(body, most_bytes)).await;
    let explain = |error: axum::Error| match error.into_inner() {
        cause if cause.is::<LengthLimitError>() => {
            ErrorCode::TooLarge.because(format_args!("this request may hold {} KB at most", most_bytes / 1024))
        }
        cause => ErrorCode::Malformed.because(cause),
    };
    bytes.map_err(|_| ErrorCode::TimedOut.because("the request's body took too long to arrive"))?.map_err(explain)
}

/// Reads JSON whatever the `Content-Type` says, since `curl -d` says something else.
pub fn parse_json<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Refused> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    serde_json::from_slice(bytes).map_err(|error| ErrorCode::Malformed.because(error))
}
