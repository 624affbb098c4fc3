//! Three server processes and a real nats-server.

mod access;
mod failures;
mod matches;
mod rooms;
mod storage;
mod witness;

use ballroom_protocol::client::{Client, Connect};
use ballroom_protocol::frame::Frame;
use ballroom_protocol::message::ServerMessage;
use ballroom_tests::{Api, Cluster, NatsServer, PATIENCE, Process, eventually};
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

pub async fn jetstream(nats: &NatsServer) -> async_nats::jetstream::Context {
    async_nats::jetstream::new(async_nats::connect(nats.url()).await.unwrap())
}

fn keyframe(message: ServerMessage) -> Option<()> {
    matches!(message, ServerMessage::Snapshot(snapshot) if snapshot.keyframe.is_some()).then_some(())
}

async fn names(node: &Process) -> Vec<String> {
    node.api.state("main").await.bodies.into_iter().filter_map(|body| body.name).collect()
}

async fn wait_for_health(node: &Process, status: u16) {
    eventually("the node's health changes", async || (node.api.get("/healthz").await.status == status).then_some(()))
        .await
}

/// Pauses the room, and checks that each client has decoded its exact state, to within the wire's precision.
async fn assert_same_world(node: &Process, clients: &mut [Client]) {
    host(node).command("main", json!({ "type": "pause" })).await.json();
    let state = node.api.state("main").await;
    let check = async |client: &mut Client| {
        let is_whole = |frame: &Frame| frame.tick == state.tick && frame.ids.len() == state.bodies.len();
        for (seen, body) in client.until_frame(is_whole).await.unwrap().bodies().zip(&state.bodies) {
            assert!(seen.id == body.id && seen.position.abs_diff_eq(body.position.into(), 0.004), "{seen:?} {body:?}");
        }
    };
    futures_util::future::join_all(clients.iter_mut().map(check)).await;
}
