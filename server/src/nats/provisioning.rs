//! Sets up what a cluster keeps in JetStream: two key-value buckets and a stream.

use std::time::{Duration, Instant};

use anyhow::anyhow;
use async_nats::Client;
use async_nats::jetstream::context::{CreateStreamError, CreateStreamErrorKind};
use async_nats::jetstream::{self, stream};

use super::bucket::Bucket;
use super::timing::LEASE_LIFETIME;

const LEASES: &str = "ballroom-leases";
const ROOMS: &str = "ballroom-rooms";
pub const CHUNKS: &str = "ballroom-chunks";

/// How long a cluster of NATS servers may take to choose its leaders.
const ELECTION_TIME: Duration = Duration::from_secs(30);

/// How long a lone server's refusals may be due to another node that is setting up the same things.
const RACE_TIME: Duration = Duration::from_millis(500);

const RETRY_PAUSE: Duration = Duration::from_millis(250);

pub struct Provisioning {
    for_leases: jetstream::Context,
    for_rooms: jetstream::Context,
    timeout: Duration,
    replicas: usize,
}

impl Provisioning {
    pub fn new(for_leases: &Client, for_rooms: &Client, replicas: Option<u8>) -> Self {
        let is_replicated = for_rooms.server_info().cluster.is_some();
        Self {
            for_leases: jetstream::new(for_leases.clone()),
            for_rooms: jetstream::new(for_rooms.clone()),
            timeout: if is_replicated { ELECTION_TIME } else { RACE_TIME },
            // An acknowledgement does not mean that a disk has the write. Only other machines having it makes it safe.
            replicas: replicas.unwrap_or(if is_replicated { 3 } else { 1 }).into(),
        }
    }

    /// Returns the bucket of leases, the bucket of manifests, and the way to the stream of chunks.
    pub async fn open(&self) -> anyhow::Result<(Bucket, Bucket, jetstream::Context)> {
        let start = Instant::now();
        while let Err(error) = self.set_up().await {
            anyhow::ensure!(start.elapsed() < self.timeout, error);
            tokio::time::sleep(RETRY_PAUSE).await;
        }
        let leases = Bucket::new(self.for_leases.get_key_value(LEASES).await?);
        let manifests = Bucket::new(self.for_rooms.get_key_value(ROOMS).await?);
        Ok((leases, manifests, self.for_rooms.clone()))
    }

    /// Makes whatever is missing, and adds replicas to the rest if this node asks for more.
    pub async fn set_up(&self) -> anyhow::Result<()> {
        let replicas = self.replicas;
        // It has no limit of its own, since NATS keeps to one by dropping the oldest messages, which are somebody's room.
        let chunks =
            stream::Config { name: CHUNKS.into(), subjects: vec!["ballroom.chunks.>".into()], ..Default::default() };
        for config in [Bucket::config(LEASES, LEASE_LIFETIME), Bucket::config(ROOMS, Duration::ZERO), chunks] {
            let made = self.make(stream::Config { num_replicas: replicas, ..config }).await;
            made.map_err(|error| match error.kind() {
                CreateStreamErrorKind::JetStreamUnavailable => {
                    anyhow!("NATS has no JetStream; start nats-server with --jetstream")
                }
                _ => anyhow!("NATS will not keep rooms with --nats-replicas {replicas}: {error}"),
            })?;
        }
        Ok(())
    }

    /// It looks first, since nats-server 2.9 crashes if a stream is updated while another client is creating it.
    async fn make(&self, wanted: stream::Config) -> Result<(), CreateStreamError> {
        match self.for_rooms.get_stream(&wanted.name).await {
            Ok(found) if found.cached_info().config.num_replicas >= wanted.num_replicas => Ok(()),
            Ok(_) => self.for_rooms.update_stream(wanted).await.map(drop),
            Err(_) => self.for_rooms.create_stream(wanted).await.map(drop),
        }
    }
}
