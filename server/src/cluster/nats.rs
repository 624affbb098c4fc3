//! Connecting to NATS.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use async_nats::connection::State;
use async_nats::{Client, ConnectErrorKind, ConnectOptions, Event, ServerAddr};
use percent_encoding::percent_decode_str;

/// Two unanswered pings end a connection, so this sets how soon a dead one is replaced.
const PING_INTERVAL: Duration = Duration::from_secs(2);

const RECONNECT_PAUSE: Duration = Duration::from_millis(200);

/// How long a NATS that was started at the same moment may take to listen.
const START_TIME: Duration = Duration::from_secs(2);

/// Messages that may wait for one subscriber. Past this they are dropped, which the subscriber sees as a gap.
const MOST_UNREAD: usize = 4096;

/// Big enough to be quick, and small enough that the messages behind one hardly wait.
const PART_BYTES: usize = 256 * 1024;

/// How to reach the NATS servers that make several Ballroom servers one cluster.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Cluster", about = None, long_about = None)]
pub struct Nats {
    /// Join the cluster on this NATS server: `nats://[USER:PASSWORD@]HOST:PORT`, or `tls://...`
    #[arg(long = "nats", env = "BALLROOM_NATS", value_name = "URL", value_delimiter = ',', hide_env_values = true)]
    pub urls: Vec<String>,
    /// NATS credentials file, with a user's JWT and seed
    #[arg(long = "nats-creds", env = "BALLROOM_NATS_CREDS", value_name = "FILE")]
    #[arg(requires = "urls")]
    pub credentials: Option<PathBuf>,
    /// Certificate authority to trust for NATS, in place of the system's
    #[arg(long = "nats-ca", env = "BALLROOM_NATS_CA", value_name = "FILE")]
    #[arg(requires = "urls")]
    pub authority: Option<PathBuf>,
    /// Certificate to show to NATS
    #[arg(long = "nats-cert", env = "BALLROOM_NATS_CERT", value_name = "FILE")]
    #[arg(requires_all = ["urls", "private_key"])]
    pub certificate: Option<PathBuf>,
    /// Private key of that certificate
    #[arg(long = "nats-key", env = "BALLROOM_NATS_KEY", value_name = "FILE")]
    #[arg(requires = "certificate")]
    pub private_key: Option<PathBuf>,
    /// Copies that NATS keeps of each room; left out, 3 if NATS is itself a cluster, and otherwise 1
    #[arg(long = "nats-replicas", env = "BALLROOM_NATS_REPLICAS", value_name = "N")]
    #[arg(requires = "urls", value_parser = clap::value_parser!(u8).range(1..=5))]
    pub replicas: Option<u8>,
}

impl Nats {
    pub(super) async fn connect(&self, purpose: &'static str) -> anyhow::Result<Client> {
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

/// The most to put in one message. What is longer goes in parts.
pub fn part_bytes(client: &Client) -> usize {
    PART_BYTES.min(client.max_payload() / 2)
}
