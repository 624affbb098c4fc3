//! What the cluster and its store both need of NATS: connections, buckets, leases, and values of any size.

pub mod bucket;
pub mod chunking;
pub mod lease;
pub mod provisioning;
pub mod timing;

use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use async_nats::connection::State;
use async_nats::{Client, ConnectErrorKind, ConnectOptions, Event, ServerAddr};
use percent_encoding::percent_decode_str;

use crate::config::Nats;

/// Two unanswered pings end a connection, so this sets how soon a dead one is replaced.
const PING_INTERVAL: Duration = Duration::from_secs(2);

const RECONNECT_PAUSE: Duration = Duration::from_millis(200);

/// How long a NATS that was started at the same moment may take to listen.
const START_TIME: Duration = Duration::from_secs(2);

/// Messages that may wait for one subscriber. Past this they are dropped, which the subscriber sees as a gap.
const MOST_UNREAD: usize = 4096;

/// NATS did not do what it was asked, or did not say in time that it had.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NatsError(pub String);

impl NatsError {
    pub fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

impl Nats {
    pub(crate) async fn connect(&self, purpose: &'static str) -> anyhow::Result<Client> {
        let mut options = ConnectOptions::new()
            .name(format!("ballroom {purpose}"))
            .ping_interval(PING_INTERVAL)
            .subscription_capacity(MOST_UNREAD)
            .reconnect_delay_callback(|attempt| if attempt > 1 { RECONNECT_PAUSE } else { Duration::ZERO })
            .event_callback(move |event| async move { log(&event, purpose) })
            .require_tls(self.authority.is_some() || self.certificate.is_some());
        if let Some(file) = &self.credentials {
            options =
                options.credentials_file(file).await.with_context(|| format!("--nats-creds {}", file.display()))?;
        }
        if let Some(file) = &self.authority {
            options = options.add_root_certificates(file.clone());
        }
        if let Some((certificate, key)) = self.certificate.clone().zip(self.private_key.clone()) {
            options = options.add_client_certificate(certificate, key);
        }

        let mut servers = Vec::new();
        for url in &self.urls {
            let mut url = url.trim().parse::<ServerAddr>().context("--nats")?.into_inner();
            // The client reads no credentials from an address, and no message may show them.
            let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
            options = match (url.username(), url.password()) {
                ("", None) => options,
                (token, None) => options.token(decode(token)),
                (user, Some(password)) => options.user_and_password(decode(user), decode(password)),
            };
            let _ = (url.set_username(""), url.set_password(None));
            servers.push(url.to_string());
        }
        let start = Instant::now();
        loop {
            match options.clone().connect(&servers).await {
                Err(error) if error.kind() == ConnectErrorKind::Io && start.elapsed() < START_TIME => {
                    tokio::time::sleep(RECONNECT_PAUSE).await;
                }
                outcome => {
                    return outcome
                        .map_err(|error| anyhow!("cannot connect to NATS at {}: {error}", servers.join(", ")));
                }
            }
        }
    }
}

fn log(event: &Event, connection: &str) {
    match event {
        Event::Disconnected | Event::ServerError(_) | Event::LameDuckMode => {
            tracing::warn!(connection, "NATS: {event}")
        }
        _ => tracing::debug!(connection, "NATS: {event}"),
    }
}

pub fn is_connected(client: &Client) -> bool {
    client.connection_state() == State::Connected
}
