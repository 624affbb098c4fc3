//! Server processes that share a nats-server.

use std::process::Command;

use crate::{NatsServer, Process, eventually};

/// Everything stops when it is dropped.
pub struct Cluster {
    /// Take one out and drop it to kill it.
    pub nodes: Vec<Process>,
    /// Their NATS.
    pub nats: NatsServer,
}

impl Cluster {
    /// The host key of `main`.
    pub const KEY: &str = "the-cluster-key";

    /// Starts a nats-server and this many nodes, each a run of `binary` with `args`.
    pub async fn start(count: usize, binary: impl Fn() -> Command, args: &[&str]) -> Self {
        let nats = NatsServer::with(NatsServer::JETSTREAM).await;
        Self { nodes: (0..count).map(|_| Self::node(binary(), &nats.url(), args)).collect(), nats }
    }

    /// Starts a node of the cluster at `nats_url`.
    pub fn node(mut binary: Command, nats_url: &str, args: &[&str]) -> Process {
        binary.env("BALLROOM_HOST_KEY", Self::KEY);
        Process::serve(binary, &[&["--nats", nats_url], args].concat())
    }

    /// How many rooms each node runs.
    pub async fn room_counts(&self) -> Vec<usize> {
        let mut counts = Vec::new();
        for node in &self.nodes {
            counts.push(node.api.metric("rooms").await as usize);
        }
        counts
    }

    /// The index of the node that runs the cluster's only room, once exactly one does.
    pub async fn owner(&self) -> usize {
        eventually("one node runs the room", async || {
            let counts = self.room_counts().await;
            counts.iter().position(|count| *count == 1).filter(|_| counts.iter().sum::<usize>() == 1)
        })
        .await
    }
}
