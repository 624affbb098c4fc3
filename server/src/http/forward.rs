//! In a cluster, a request about a room is answered by the node that holds the room, through the very same handlers.

use std::net::IpAddr;
use std::sync::Arc;

use axum::RequestExt;
use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, HOST};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::middleware::Next;
use axum::response::Response;
use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;
use serde::{Deserialize, Serialize};
use tower::ServiceExt;

use super::extract::{Asker, Named, read_body};
use super::turn::Turn;
use super::{App, Cause, Failure};
use crate::cluster::Errand;
use crate::refusal;

#[derive(Clone, Serialize, Deserialize)]
pub struct Forwarded {
    #[serde(with = "http_serde::method")]
    method: Method,
    #[serde(with = "http_serde::uri")]
    uri: Uri,
    #[serde(with = "http_serde::header_map")]
    headers: HeaderMap,
    body: Bytes,
    /// As the node that took the request made it out.
    visitor: Option<IpAddr>,
}

#[derive(Serialize, Deserialize)]
pub struct Answered {
    #[serde(with = "http_serde::status_code")]
    status: StatusCode,
    #[serde(with = "http_serde::header_map")]
    headers: HeaderMap,
    body: Bytes,
    cause: Option<Cause>,
}

pub async fn forward(
    State(app): State<Arc<App>>,
    asker: Asker,
    mut request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let (Some(cluster), Some(rest)) = (&app.cluster, request.uri().path().strip_prefix("/api/rooms")) else {
        return Ok(next.run(request).await);
    };
    let (is_creation, is_command) = (rest.is_empty(), rest.matches('/').count() == 2 && rest.ends_with("/commands"));
    let room = if is_creation { None } else { Some(request.extract_parts_with_state::<Named, _>(&app).await?.0) };
    let (turn, most_bytes) = match is_command {
        true => (None, app.services.limits.max_message_kb * 1024),
        false => (Some(Turn::wait(&asker.visitor.transfers).await?), asker.scene_limit(&app)),
    };

    let (head, body) = request.into_parts();
    let headers =
        [AUTHORIZATION, HOST].into_iter().filter_map(|name| Some((name.clone(), head.headers.get(name)?.clone())));
    if head.method == Method::PUT {
        // No scene is read, and carried across the cluster, for someone who is sure to be refused.
        asker.require_key("host's")?;
    }
    let has_body = [Method::POST, Method::PUT].contains(&head.method);
    let (headers, body) = (headers.collect(), if has_body { read_body(body, most_bytes).await? } else { Bytes::new() });
    let forwarded = Forwarded { method: head.method, uri: head.uri, headers, body, visitor: asker.visitor.address };
    let Answered { status, headers, body, cause } = cluster.send(room.as_ref(), &Errand::Http(forwarded)).await?;

    let body = if let Some(turn) = turn { turn.keep_for(body) } else { body };
    let mut response = Response::new(Body::from(body));
    (*response.status_mut(), *response.headers_mut()) = (status, headers);
    cause.map(|cause| response.extensions_mut().insert(cause));
    Ok(response)
}

impl Forwarded {
    pub fn only_reads(&self) -> bool {
        self.method.is_safe()
    }

    /// It is refused only if this node turns out not to have the room, and so has done nothing.
    pub async fn serve(self, app: &Arc<App>) -> Result<Answered, Refused> {
        let mut request = Request::new(Body::from(self.body));
        (*request.method_mut(), *request.uri_mut(), *request.headers_mut()) = (self.method, self.uri, self.headers);
        request.extensions_mut().insert(app.services.visitors.at(self.visitor));
        let Ok(response) = app.api.clone().with_state(app.clone()).oneshot(request).await;

        let (mut head, body) = response.into_parts();
        let cause = head.extensions.remove::<Cause>();
        if cause.as_ref().is_some_and(|cause| cause.code == ErrorCode::Elsewhere.to_string()) {
            return Err(refusal::elsewhere());
        }
        let body = axum::body::to_bytes(body, usize::MAX).await.map_err(|error| ErrorCode::Internal.because(error))?;
        Ok(Answered { status: head.status, headers: head.headers, body, cause })
    }
}
