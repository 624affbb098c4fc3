//! A refusal as an HTTP response.

use aide::OperationOutput;
use axum::http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;
use schemars::JsonSchema;
use serde::Serialize;

pub struct ApiError(pub Refused);

/// Why a request was refused.
#[derive(Serialize, JsonSchema)]
pub struct ErrorBody {
    error: ErrorDetail,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct ErrorDetail {
    /// The kind of refusal, for programs.
    #[schemars(with = "String")]
    pub code: ErrorCode,
    /// The cause, for people.
    pub message: String,
}

impl From<Refused> for ApiError {
    fn from(refused: Refused) -> Self {
        Self(refused)
    }
}

impl OperationOutput for ApiError {
    type Inner = ErrorBody;
}

pub fn status(code: ErrorCode) -> StatusCode {
    StatusCode::from_u16(code.http_status()).expect("a standard status")
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let Refused { code, message, retry_after, .. } = self.0;
        let (status, error) = (status(code), ErrorDetail { code, message });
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
