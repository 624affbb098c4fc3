//! Which nodes seem to be up, and how busy they are. This only guides where to ask; leases decide who holds what.

use std::collections::HashMap;
use std::time::Instant;

use async_nats::Client;
use ballroom_protocol::msgpack::{decode, encode};
use futures_util::StreamExt;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;

use crate::nats::lease::NodeId;
use crate::nats::timing::{KEEP_ALIVE, NODE_SILENCE};
use crate::services::Services;

const SUBJECT: &str = "ballroom.nodes";

/// What a room costs besides its bodies, in bodies.
const ROOM_LOAD: i64 = 200;

/// The load of a node that has as many rooms as it allows. No other is as high.
const FULL: i64 = i64::MAX / 2;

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
    pub async fn exchange_reports(
        &self,
        node: NodeId,
        client: &Client,
        services: &Services,
        leaving: &CancellationToken,
    ) -> anyhow::Result<()> {
        let mut reports = client.subscribe(SUBJECT).await?;
        let (mut interval, mut is_leaving) = (tokio::time::interval(KEEP_ALIVE), false);
        loop {
            tokio::select! {
                _ = interval.tick() => {}
                () = leaving.cancelled(), if !is_leaving => is_leaving = true,
                // A new node is told at once who is here.
                Some(message) = reports.next() => if !decode(&message.payload).is_ok_and(|report| self.receive(report)) {
                    continue;
                },
            }
            let load = (!is_leaving).then(|| load(services));
            client.publish(SUBJECT, encode(&Report { node, load }).into()).await?;
        }
    }

    /// Returns whether the node is new.
    fn receive(&self, Report { node, load }: Report) -> bool {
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
        peers.retain(|_, peer| peer.heard.elapsed() < NODE_SILENCE);
        holder.filter(|holder| peers.contains_key(holder)).or_else(|| {
            let (node, peer) = peers.iter_mut().min_by_key(|(_, peer)| peer.load)?;
            // Rooms that are placed before its next report must not all go to the same node.
            peer.load += ROOM_LOAD;
            Some(*node)
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().values().all(|peer| peer.heard.elapsed() >= NODE_SILENCE)
    }
}

fn load(Services { metrics, limits, .. }: &Services) -> i64 {
    let rooms = metrics.rooms.get();
    if rooms < limits.max_rooms as i64 { metrics.bodies.get() + ROOM_LOAD * rooms } else { FULL }
}
