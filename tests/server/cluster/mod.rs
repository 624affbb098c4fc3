//! Three server processes and a real nats-server.

mod access;
mod failures;
mod rooms;
mod witness;

use std::collections::BTreeMap;

use ballroom_protocol::client::{Client, Connect};
use ballroom_tests::{Api, Cluster, PATIENCE, Process, eventually};
use serde_json::{Value, json};

use crate::ballroom;

/// Three nodes, whose `main` has this scene.
async fn three(scene: Value) -> Cluster {
    let cluster = Cluster::start(3, ballroom, &[]).await;
    host(&cluster.nodes[0]).send("PUT", "/api/rooms/main/scene", scene).await.json();
    cluster
}

fn host(node: &Process) -> Api {
    node.api.with_key(Cluster::KEY)
}

fn connect(node: &Process) -> Connect {
    Connect::new(&node.url).timeout(PATIENCE)
}

/// A command that adds a ball by which an edit can be told from all others.
fn mark(name: &str) -> Value {
    let position = [1.0 + 30.0 * fastrand::f32(), 1.0 + 16.0 * fastrand::f32()];
    json!({ "type": "spawn", "body": { "name": name, "shape": { "circle": 0.05 }, "position": position } })
}

async fn names(node: &Process) -> Vec<String> {
    node.api.state("main").await.bodies.into_iter().filter_map(|body| body.name).collect()
}

async fn wait_for_health(node: &Process, status: u16) {
    eventually("the node's health changes", async || (node.api.get("/healthz").await.status == status).then_some(()))
        .await
}

/// Checks that the clients decode the very same frames, for ten snapshots.
async fn assert_same_world(clients: &mut [Client]) {
    let mut start = 0;
    for client in &mut *clients {
        // What a client has left unread is of no interest.
        client.request(ballroom_tests::parsed!({ "type": "ping" })).await.unwrap();
        start = start.max(client.next_frame().await.unwrap().tick + 30);
    }
    let watch = async |client: &mut Client| {
        let mut frames = BTreeMap::new();
        while frames.len() < 10 {
            let frame = client.until_frame(|frame| frame.tick >= start).await.unwrap();
            frames.insert(frame.tick, (frame.ids.clone(), frame.positions.clone(), frame.angles.clone()));
        }
        frames
    };
    let seen = futures_util::future::join_all(clients.iter_mut().map(watch)).await;
    for frames in &seen[1..] {
        let shared: Vec<_> = frames.iter().filter_map(|(tick, frame)| Some((frame, seen[0].get(tick)?))).collect();
        assert!(!shared.is_empty() && shared.iter().all(|(one, other)| one == other));
    }
}
