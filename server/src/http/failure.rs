//! A refusal as an HTTP response.

use axum::http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use ballroom_protocol::message::Refused;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::refusal;

pub struct Failure(pub Refused);

/// Why a request was refused.
#[derive(Serialize, JsonSchema)]
pub struct ErrorBody {
    error: Cause,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Cause {
    /// The kind of refusal, for programs.
    pub code: String,
    /// The cause, for people.
    pub message: String,
}

impl From<Refused> for Failure {
    fn from(refused: Refused) -> Self {
        Self(refused)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let Refused { code, message, retry_after, .. } = self.0;
        let (status, error) = (refusal::status(code), Cause { code: code.to_string(), message });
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
