//! Connecting to NATS, and what a cluster keeps there.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, anyhow};
use async_nats::connection::State;
use async_nats::jetstream::context::AccountErrorKind;
use async_nats::jetstream::{self, kv, stream};
use async_nats::{Client, ConnectOptions, Event, ServerAddr};
use percent_encoding::percent_decode_str;

use super::bucket::Bucket;
use super::lease::LIFETIME;
use super::ledger::Chunks;
use crate::config::{Limits, MEGABYTE};

/// Two unanswered pings end a connection, so this sets how soon a dead one is replaced.
const PING_INTERVAL: Duration = Duration::from_secs(2);

const RECONNECT_PAUSE: Duration = Duration::from_millis(200);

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
        options
            .connect(&servers)
            .await
            .map_err(|error| anyhow!("cannot connect to NATS at {}: {error}", servers.join(", ")))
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

/// Two key-value buckets and a stream.
pub struct Shelves {
    for_leases: jetstream::Context,
    for_rooms: jetstream::Context,
    replicas: usize,
    most_bytes: i64,
}

impl Shelves {
    pub fn new(for_leases: &Client, for_rooms: &Client, replicas: Option<u8>, limits: &Limits) -> Self {
        // An acknowledgement does not mean that a disk has the write. Only other machines having it makes it safe.
        let usual = if for_rooms.server_info().cluster.is_some() { 3 } else { 1 };
        Self {
            for_leases: jetstream::new(for_leases.clone()),
            for_rooms: jetstream::new(for_rooms.clone()),
            replicas: replicas.unwrap_or(usual).into(),
            most_bytes: (limits.max_store_mb * MEGABYTE) as i64,
        }
    }

    /// Makes whatever is missing, and answers with the leases, the manifests and the chunks.
    pub async fn set_up(&self) -> anyhow::Result<(Bucket, Bucket, Chunks)> {
        self.for_rooms.query_account().await.map_err(|error| match error.kind() {
            AccountErrorKind::JetStreamUnavailable => {
                anyhow!("NATS has no JetStream; start nats-server with --jetstream")
            }
            _ => anyhow!("JetStream is not ready: {error}"),
        })?;
        let Self { replicas: num_replicas, most_bytes: max_bytes, .. } = *self;
        let refused = |error: &dyn std::error::Error| {
            let megabytes = max_bytes / MEGABYTE as i64;
            anyhow!(
                "NATS will not keep rooms with --nats-replicas {num_replicas} and --max-store-mb {megabytes}: {error}"
            )
        };
        let bucket = async |jetstream: &jetstream::Context, name: &str, max_age| {
            let config = kv::Config { bucket: name.into(), max_age, num_replicas, ..Default::default() };
            jetstream.create_or_update_key_value(config).await.map(Bucket::new).map_err(|error| refused(&error))
        };
        let leases = bucket(&self.for_leases, "ballroom-leases", LIFETIME).await?;
        let manifests = bucket(&self.for_rooms, "ballroom-rooms", Duration::ZERO).await?;
        let config = stream::Config { num_replicas, max_bytes, ..Chunks::config() };
        let name = self.for_rooms.create_or_update_stream(config).await.map_err(|error| refused(&error))?.config.name;
        Ok((leases, manifests, Chunks::new(self.for_rooms.clone(), self.for_rooms.get_stream_no_info(name).await?)))
    }
}
