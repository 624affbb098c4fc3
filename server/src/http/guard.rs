//! What every request passes first: who it is from, and whether a foreign page is behind it.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use anyhow::Context;
use axum::Extension;
use axum::extract::{Request, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_ORIGIN, AUTHORIZATION, CONTENT_TYPE, FORWARDED, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;
use ipnet::IpNet;
use tower_http::cors::{AllowOrigin, Any, CorsLayer};

use super::App;
use super::accept::Peer;
use super::error::{ApiError, ErrorDetail};
use crate::config::{Config, PublicUrl};

const FORWARDED_FOR: &str = "x-forwarded-for";

/// How many messages a request counts as.
const REQUEST_COST: u32 = 10;

pub struct Guard {
    is_on_loopback: bool,
    public_origin: Option<String>,
    /// `None` allows any.
    allowed_origins: Option<Vec<HeaderValue>>,
    trusted_proxies: Vec<IpNet>,
}

impl Guard {
    pub fn new(config: &Config, bound: SocketAddr) -> anyhow::Result<Self> {
        let normalise = |origin: &String| {
            let url: PublicUrl =
                origin.parse().map_err(anyhow::Error::msg).context(format!("--allow-origin {origin}"))?;
            anyhow::Ok(HeaderValue::from_str(url.origin())?)
        };
        let is_restricted = !config.allowed_origins.iter().any(|origin| origin == "*");
        Ok(Self {
            is_on_loopback: bound.ip().is_loopback(),
            public_origin: config.public_url.as_ref().map(|url| url.origin().to_owned()),
            allowed_origins: is_restricted
                .then(|| config.allowed_origins.iter().map(normalise).collect())
                .transpose()?,
            trusted_proxies: config.trusted_proxies.clone(),
        })
    }

    pub fn cors(&self) -> CorsLayer {
        let origins = self.allowed_origins.clone().map_or_else(AllowOrigin::any, AllowOrigin::list);
        CorsLayer::new().allow_origin(origins).allow_methods(Any).allow_headers([AUTHORIZATION, CONTENT_TYPE])
    }

    pub fn trusts(&self, address: IpAddr) -> bool {
        self.trusted_proxies.iter().any(|proxies| proxies.contains(&address))
    }

    /// A site can point its own name at 127.0.0.1, and its pages would then pass for ours.
    fn check_host(&self, host: &str) -> Result<(), Refused> {
        let is_public = || self.public_origin.as_deref().map(authority).map(host_name) == Some(host_name(host));
        if !self.is_on_loopback || is_direct(host) || is_public() {
            return Ok(());
        }
        Err(ErrorCode::ForeignHost.because(format_args!(
            "this server does not answer to the name {host}; behind a proxy, start it with --public-url https://{host}"
        )))
    }

    fn check_origin(&self, origin: &HeaderValue, host: &str) -> Result<(), Refused> {
        let text = origin.to_str().unwrap_or_default();
        let is_ours = authority(text).eq_ignore_ascii_case(host) || Some(text) == self.public_origin.as_deref();
        if is_ours || self.allowed_origins.as_ref().is_none_or(|allowed| allowed.contains(origin)) {
            return Ok(());
        }
        if text == "null" {
            return Err(ErrorCode::ForeignOrigin.because("a page opened from a file may not use this server; serve it over HTTP, or start the server with --allow-origin '*'"));
        }
        Err(ErrorCode::ForeignOrigin.because(format_args!(
            "pages from {text} may not use this server; start it with --allow-origin {text} for another site, \
             or with --public-url if that is its own address behind a proxy"
        )))
    }

    /// The visitor's address, or `None` for a program on this machine.
    fn identify(&self, peer: &Peer, headers: &HeaderMap, host: &str) -> Option<IpAddr> {
        let is_forwarded =
            [FORWARDED_FOR, FORWARDED.as_str(), "x-real-ip"].iter().any(|name| headers.contains_key(*name));
        if peer.is_this_machine && !is_forwarded && is_direct(host) {
            return None;
        }
        // Each proxy appends the address that it heard from, so only the end of the list can be believed.
        let lists = headers.get_all(FORWARDED_FOR).iter().filter_map(|list| list.to_str().ok());
        let mut earlier = lists.flat_map(|list| list.split(',')).rev().map_while(parse_hop);
        let mut address = peer.address;
        while let Some(hop) = earlier.next().filter(|_| self.trusts(address)) {
            address = hop;
        }
        Some(address)
    }
}

pub async fn check(
    State(app): State<Arc<App>>,
    Extension(peer): Extension<Peer>,
    mut request: Request,
    next: Next,
) -> Response {
    let headers = request.headers();
    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or("localhost");
    let account = app.services.accounts.at(app.guard.identify(&peer, headers, host));
    // The embed's script must load on any site, if only to say that the site is not allowed.
    let mut is_for_any_page = request.uri().path().starts_with("/assets/");
    let origin = headers.get(ORIGIN).filter(|_| !is_for_any_page);
    let checked = account
        .count_messages(REQUEST_COST)
        .and_then(|()| app.guard.check_host(host))
        .and_then(|()| origin.map_or(Ok(()), |origin| app.guard.check_origin(origin, host)));

    // These refusals never reach the layer that lets other pages read an answer.
    is_for_any_page |= checked.is_err();

    request.extensions_mut().insert(account);
    let mut response = match checked {
        Ok(()) => next.run(request).await,
        Err(refused) => ApiError(refused).into_response(),
    };
    if let Some(&ErrorDetail { code, ref message }) = response.extensions().get() {
        app.services.metrics.count_refusal(code.into());
        tracing::debug!(peer = %peer.address, %code, cause = message, "request refused");
    }
    if is_for_any_page {
        response.headers_mut().insert(ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    }
    response.headers_mut().insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

/// Some proxies write an address with its port, or an IPv6 address in brackets.
fn parse_hop(hop: &str) -> Option<IpAddr> {
    let hop = hop.trim();
    let address =
        hop.parse().map(|with_port: SocketAddr| with_port.ip()).or_else(|_| hop.trim_matches(['[', ']']).parse());
    address.ok().map(|address| address.to_canonical())
}

fn authority(origin: &str) -> &str {
    origin.split_once("://").map_or("", |(_, authority)| authority)
}

fn host_name(authority: &str) -> String {
    authority.parse::<Authority>().map(|authority| authority.host().to_lowercase()).unwrap_or_default()
}

/// Whether a `Host` names the machine in a way that no other site can.
fn is_direct(host: &str) -> bool {
    let name = host_name(host);
    name == "localhost" || name.ends_with(".localhost") || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
}
