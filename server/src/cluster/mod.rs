//! Many servers as one service, with NATS for all that they share.
//!
//! Each server, or node, runs rooms in a [`LocalDirectory`] as a lone server does. Its store is JetStream, which lets
//! it load only the rooms that no other node with a lease holds. A socket reaches its room through a [`relay`] and a
//! [`link`], and anything else as a [`node_request`], whichever node the room is on.

mod directory;
mod link;
mod node_request;
mod peers;
mod pipe;
mod relay;
mod relayed_clients;
mod rpc;

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use async_nats::Client;
use ballroom_protocol::message::Refused;
use ballroom_protocol::{ErrorCode, RoomId};
use ballroom_room::KeyHash;
use futures_util::{FutureExt, StreamExt, stream};
use node_request::NodeRequest;
use peers::Peers;
use relay::Relays;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::config::Nats;
use crate::directory::RoomDirectory;
use crate::local::{LocalDirectory, MainRoom, Persistence};
use crate::nats;
use crate::nats::lease::{Lease, NodeId};
use crate::nats::provisioning::Provisioning;
use crate::nats::timing::QUERY_TIMEOUT;
use crate::services::Services;
use crate::store::StorageQuota;
use crate::store::jetstream::JetStreamStore;

/// The pause between tries at getting a lease.
const REJOIN_PAUSE: Duration = Duration::from_millis(250);

/// How long a node that is leaving waits for the messages already on their way to it, or from it.
const DRAIN_TIME: Duration = Duration::from_millis(50);

/// How long it spends on asking others to open its rooms, and how many it asks for at once.
const HANDOVER_TIME: Duration = Duration::from_secs(5);
const HANDOVERS_AT_ONCE: usize = 32;

pub struct Cluster {
    /// The rooms that this node holds.
    pub local: Arc<LocalDirectory>,
    services: Arc<Services>,
    lease: Arc<Lease>,
    client: Client,
    provisioning: Provisioning,
    store: Arc<JetStreamStore>,
    peers: Peers,
    relays: Relays,
    /// Cancelled when this node takes on nothing more.
    leaving: CancellationToken,
    /// Cancelled when it has handed its rooms over.
    left: CancellationToken,
}

impl Cluster {
    /// Connects to NATS, sets up what is missing there, and takes a lease.
    pub async fn join(nats: &Nats, services: Arc<Services>) -> anyhow::Result<Arc<Self>> {
        // Saves have a connection of their own, so that a big one holds up no snapshot.
        let (client, storage_client) = tokio::try_join!(nats.connect("messages"), nats.connect("storage"))?;
        let provisioning = Provisioning::new(&client, &storage_client, nats.replicas);
        let (leases, manifests, jetstream) = provisioning.open().await?;
        let lease = Arc::new(Lease::new(leases));
        let quota = StorageQuota::new(&services.limits);
        let store = Arc::new(JetStreamStore::open(manifests, jetstream, lease.clone(), quota).await?);
        let local = LocalDirectory::start(store.clone(), Persistence::Shared(lease.clone()), services.clone())?;
        lease.acquire().await.context("cannot take a lease in NATS")?;
        let (peers, relays, leaving, left) = Default::default();
        Ok(Arc::new(Self { local, services, lease, client, provisioning, store, peers, relays, leaving, left }))
    }

    /// Serves under one lease after another until [`Self::leave`].
    pub async fn run(self: Arc<Self>, main: MainRoom) {
        let serve = async {
            loop {
                if let Some(node) = self.lease.holder() {
                    self.serve_while_leased(node).await;
                }
                tracing::error!("this node has lost its lease in NATS, so its rooms stop until it has another");
                // No room of the old lease may still be running when there is a new one.
                self.local.abandon_all().await;
                self.lease.release().await;
                while self.rejoin().await.inspect_err(|error| tracing::debug!("no lease yet: {error:#}")).is_err() {
                    sleep(REJOIN_PAUSE).await;
                }
                tracing::info!("this node is back in the cluster");
                tokio::spawn(self.clone().replace_lost_main(main.clone()));
            }
        };
        self.left.run_until_cancelled(serve).await;
    }

    async fn serve_while_leased(self: &Arc<Self>, node: NodeId) {
        tokio::select! {
            // A node that is leaving gives its lease up, and must still know who is there to take its rooms.
            () = self.lease.keep_renewing().then(async |()| if self.leaving.is_cancelled() { pending().await }) => {}
            _ = self.serve_requests(node) => {}
            _ = self.peers.exchange_reports(node, &self.client, &self.services, &self.leaving) => {}
        }
    }

    async fn rejoin(&self) -> anyhow::Result<()> {
        anyhow::ensure!(nats::is_connected(&self.client), "NATS cannot be reached");
        timeout(QUERY_TIMEOUT, self.provisioning.set_up()).await??;
        self.store.manifests.forget_all();
        Ok(timeout(QUERY_TIMEOUT, self.lease.acquire()).await??)
    }

    /// Has whichever node holds `main` set it up, and returns the hash of its key.
    pub async fn set_up_main(&self, main: MainRoom) -> Result<KeyHash, Refused> {
        self.send(&RoomId::main(), NodeRequest::SetUpMain(main)).await
    }

    /// NATS may have come back empty, or without the latest saves.
    async fn replace_lost_main(self: Arc<Self>, main: MainRoom) {
        let id = RoomId::main();
        let is_lost = matches!(self.store.manifests.ownership(&id).await, Ok(None))
            || self.open(&id, None).await.is_err_and(|refused| refused.code == ErrorCode::Internal);
        if is_lost && let Err(refused) = self.set_up_main(main).await {
            tracing::error!(%refused, "the room main is missing from NATS, and cannot be set up again");
        }
    }

    /// Saves this node's rooms, and has other nodes go on with them. It fails if a room was not saved.
    pub async fn leave(&self) -> Result<(), Refused> {
        self.leaving.cancel();
        sleep(DRAIN_TIME).await;
        let rooms = self.local.ids();
        let saved = self.local.stop_all().await;
        self.lease.release().await;

        let hand_over = stream::iter(rooms).for_each_concurrent(HANDOVERS_AT_ONCE, async |room| {
            if !self.peers.is_empty() {
                // A room that nobody opens now is opened by the next request that names it.
                let _ = self.open(&room, None).await;
            }
        });
        let _ = timeout(HANDOVER_TIME, hand_over).await;
        self.left.cancel();
        saved
    }

    /// Sends what is still waiting to go to NATS.
    pub async fn flush(&self) {
        let _ = timeout(DRAIN_TIME, self.client.flush()).await;
    }
}
