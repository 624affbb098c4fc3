//! Which nodes seem to be up, and how busy they are. This only guides where to ask; leases decide who holds what.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use async_nats::Client;
use futures_util::StreamExt;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;

use super::lease::NodeId;
use crate::metrics::Metrics;
use crate::store::{decode, encode};

const SUBJECT: &str = "ballroom.nodes";

const REPORT_INTERVAL: Duration = Duration::from_millis(500);

/// A node that has not reported for this long is asked for nothing.
const SILENCE: Duration = Duration::from_millis(1500);

/// What a room costs besides its bodies, in bodies.
const ROOM_LOAD: i64 = 200;

#[derive(Serialize, Deserialize)]
struct Report {
    node: NodeId,
    /// In bodies. A node that is leaving gives none.
    load: Option<i64>,
}

struct Peer {
    load: i64,
    heard: Instant,
}

/// Every node, this one too.
#[derive(Default)]
pub struct Peers(Mutex<HashMap<NodeId, Peer>>);

impl Peers {
    /// Reports this node's load, and listens to the others'.
    pub async fn keep_in_touch(
        &self,
        node: NodeId,
        client: &Client,
        metrics: &Metrics,
        leaving: &CancellationToken,
    ) -> anyhow::Result<()> {
        let mut reports = client.subscribe(SUBJECT).await?;
        let (mut interval, mut is_leaving) = (tokio::time::interval(REPORT_INTERVAL), false);
        loop {
            tokio::select! {
                _ = interval.tick() => {}
                () = leaving.cancelled(), if !is_leaving => is_leaving = true,
                // A newcomer is told at once who is here.
                Some(message) = reports.next() => if !decode(&message.payload).is_ok_and(|report| self.hear(report)) {
                    continue;
                },
            }
            let load = (!is_leaving).then(|| metrics.bodies.get() + ROOM_LOAD * metrics.rooms.get());
            client.publish(SUBJECT, encode(&Report { node, load }).into()).await?;
        }
    }

    /// Answers whether the node is new.
    fn hear(&self, Report { node, load }: Report) -> bool {
        let mut peers = self.0.lock();
        let Some(load) = load else {
            peers.remove(&node);
            return false;
        };
        peers.insert(node, Peer { load, heard: Instant::now() }).is_none()
    }

    /// The node to ask for a room: its holder if that is up, and otherwise the one with the least to do.
    pub fn choose(&self, holder: Option<NodeId>) -> Option<NodeId> {
        let mut peers = self.0.lock();
        peers.retain(|_, peer| peer.heard.elapsed() < SILENCE);
        holder.filter(|holder| peers.contains_key(holder)).or_else(|| {
            let (node, peer) = peers.iter_mut().min_by_key(|(_, peer)| peer.load)?;
            // Rooms that are placed before its next report must not all go to the same node.
            peer.load += ROOM_LOAD;
            Some(*node)
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().values().all(|peer| peer.heard.elapsed() >= SILENCE)
    }
}
