//! Many servers as one service, with NATS for all that they share.
//!
//! A node runs rooms just as a lone server does, but keeps them in the [`ledger`], which lets it load only those that
//! no other node with a [`lease`] holds. A socket reaches its room through a [`relay`] and a [`link`], and an HTTP
//! request as an [`errand`], whichever node the room is on.

mod bucket;
mod calls;
mod errand;
mod guests;
mod lease;
mod ledger;
mod link;
mod nats;
mod peers;
mod pipe;
mod relay;
mod shelves;
mod timing;

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use async_nats::Client;
use ballroom_protocol::message::Refused;
use futures_util::{FutureExt, StreamExt, stream};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

pub use errand::Errand;
pub use lease::Lease;
pub use nats::Nats;

use crate::config::Limits;
use crate::http::App;
use crate::keys::KeyHash;
use crate::room::RoomId;
use crate::rooms::MainRoom;
use crate::store::Storage;
use lease::NodeId;
use ledger::Ledger;
use peers::Peers;
use relay::Relays;
use shelves::Shelves;
use timing::ASK_AGAIN;

/// The pause between tries at getting a lease.
const REJOIN_PAUSE: Duration = Duration::from_millis(250);

/// How long a node that is leaving waits for the commands already on their way to it.
const LAST_CALL: Duration = Duration::from_millis(50);

/// How long it then spends on asking others to open its rooms, and how many it asks for at once.
const HANDOVER_TIME: Duration = Duration::from_secs(5);
const HANDOVERS_AT_ONCE: usize = 32;

pub struct Cluster {
    pub lease: Arc<Lease>,
    client: Client,
    shelves: Shelves,
    ledger: Arc<Ledger>,
    peers: Peers,
    relays: Relays,
    /// Cancelled when this node takes on nothing more.
    leaving: CancellationToken,
    /// Cancelled when it has handed its rooms over.
    left: CancellationToken,
}

impl Cluster {
    /// Connects to NATS, sets up what is missing there, and takes a lease.
    pub async fn join(nats: &Nats, limits: &Limits) -> anyhow::Result<Arc<Self>> {
        // Saves have a connection of their own, so that a big one holds up no snapshot.
        let (client, storage_client) = tokio::try_join!(nats.connect("messages"), nats.connect("storage"))?;
        let shelves = Shelves::new(&client, &storage_client, nats.replicas);
        let (leases, manifests, chunks) = shelves.open().await?;
        let lease = Arc::new(Lease::new(leases));
        lease.acquire().await.context("cannot take a lease in NATS")?;
        let ledger = Arc::new(Ledger::new(manifests, chunks, lease.clone(), limits));
        let (peers, relays, leaving, left) = Default::default();
        Ok(Arc::new(Self { lease, client, shelves, ledger, peers, relays, leaving, left }))
    }

    pub fn storage(&self) -> impl Storage + use<> {
        self.ledger.clone()
    }

    pub fn is_healthy(&self) -> bool {
        nats::is_connected(&self.client) && self.lease.holder().is_some()
    }

    /// Serves one lease after another until [`Self::leave`].
    pub async fn run(self: Arc<Self>, app: Arc<App>, main: MainRoom) {
        let terms = async {
            loop {
                if let Some(node) = self.lease.holder() {
                    self.serve_term(node, &app).await;
                }
                tracing::error!("this node has lost its lease in NATS, so its rooms stop until it has another");
                // No room of the old lease may still be running when there is a new one.
                app.rooms.abandon_all().await;
                self.lease.resign().await;
                while self.rejoin().await.inspect_err(|error| tracing::debug!("no lease yet: {error:#}")).is_err() {
                    sleep(REJOIN_PAUSE).await;
                }
                tracing::info!("this node is back in the cluster");
                tokio::spawn(self.clone().replace_lost_main(main.clone()));
            }
        };
        self.left.run_until_cancelled(terms).await;
    }

    async fn serve_term(self: &Arc<Self>, node: NodeId, app: &Arc<App>) {
        tokio::select! {
            // A node that is leaving gives its lease up, and must still know who is there to take its rooms.
            () = self.lease.keep().then(async |()| if self.leaving.is_cancelled() { pending().await }) => {}
            _ = self.take_errands(node, app) => {}
            _ = self.peers.keep_in_touch(node, &self.client, &app.services, &self.leaving) => {}
        }
    }

    async fn rejoin(&self) -> anyhow::Result<()> {
        anyhow::ensure!(nats::is_connected(&self.client), "NATS cannot be reached");
        timeout(ASK_AGAIN, self.shelves.set_up()).await??;
        self.ledger.manifests.forget_all();
        Ok(timeout(ASK_AGAIN, self.lease.acquire()).await??)
    }

    /// Has whichever node holds `main` set it up, and answers with the hash of its key.
    pub async fn set_up_main(&self, main: MainRoom) -> Result<KeyHash, Refused> {
        self.send(Some(&RoomId::main()), &Errand::SetUpMain(main)).await
    }

    /// NATS may have come back empty.
    async fn replace_lost_main(self: Arc<Self>, main: MainRoom) {
        if let Ok(None) = self.ledger.manifests.whereabouts(&RoomId::main()).await
            && let Err(refused) = self.set_up_main(main).await
        {
            tracing::error!(%refused, "the room main is missing from NATS, and cannot be set up again");
        }
    }

    /// Saves this node's rooms, and has other nodes go on with them. It fails if a room was not saved.
    pub async fn leave(&self, app: &App) -> Result<(), Refused> {
        self.leaving.cancel();
        sleep(LAST_CALL).await;
        let rooms = app.rooms.ids();
        let saved = app.rooms.stop_all().await;
        self.lease.resign().await;

        let hand_over = stream::iter(rooms).for_each_concurrent(HANDOVERS_AT_ONCE, async |room| {
            if !self.peers.is_empty() {
                // A room that nobody opens now is opened by the next request that names it.
                let _ = self.send::<()>(Some(&room), &Errand::Open).await;
            }
        });
        let _ = timeout(HANDOVER_TIME, hand_over).await;
        self.left.cancel();
        saved
    }

    /// Sends what is still waiting to go to NATS.
    pub async fn flush(&self) {
        let _ = timeout(LAST_CALL, self.client.flush()).await;
    }
}
