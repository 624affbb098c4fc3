//! A NATS that loses data, or reports a conflict in a newer server's way.

use std::net::SocketAddr;

use ballroom_tests::{Cluster, NatsServer, scenes};
use futures_util::future::join_all;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use super::{host, jetstream, mark, names};
use crate::ballroom;

/// Takes the stream of chunks back to how it ended at `last`, so that later sequences are given out again.
async fn lose_chunks_after(nats: &NatsServer, last: u64) {
    let jetstream = jetstream(nats).await;
    let stream = jetstream.get_stream("ballroom-chunks").await.unwrap();
    let mut kept = Vec::new();
    for sequence in 1..=last {
        let message = stream.get_raw_message(sequence).await.map(|message| (message.subject, message.payload));
        kept.push(message.unwrap_or(("ballroom.chunks.deleted".into(), Default::default())));
    }
    jetstream.delete_stream("ballroom-chunks").await.unwrap();
    jetstream.create_stream(stream.cached_info().config.clone()).await.unwrap();
    for (subject, payload) in kept {
        jetstream.publish(subject, payload).await.unwrap().await.unwrap();
    }
}

async fn last_chunk(nats: &NatsServer) -> u64 {
    jetstream(nats).await.get_stream("ballroom-chunks").await.unwrap().cached_info().state.last_sequence
}

#[tokio::test(flavor = "multi_thread")]
async fn a_room_whose_latest_saves_are_lost_falls_back_and_deletes_nobody_elses_chunks() {
    let mut cluster = Cluster::start(1, ballroom, &[]).await;
    let api = &cluster.nodes[0].api;
    let key = api.create("lab", scenes::one_ball()).await;
    let synced = last_chunk(&cluster.nats).await;
    api.command("lab", mark("lost")).await.json();
    api.create("lost", scenes::one_ball()).await;
    let seen = api.state("lab").await;
    assert!(cluster.nodes.remove(0).stop().success());
    let lost_chunks = last_chunk(&cluster.nats).await - synced;
    lose_chunks_after(&cluster.nats, synced).await;

    let mut node = Cluster::node(ballroom(), &cluster.nats.url(), &["--operator-key", "operator"]);
    let newcomers: Vec<_> = (0..lost_chunks).map(|number| format!("new-{number}")).collect();
    for room in &newcomers {
        node.api.with_key("operator").create(room, scenes::one_ball()).await;
    }
    let state = node.api.state("lab").await;
    assert!(state.bodies.len() == 1 && state.tick > seen.tick);
    let spawned = node.api.with_key(&key).command("lab", mark("again")).await.json();
    assert!(spawned["id"].as_u64().unwrap() > seen.bodies[1].id.0.into());
    assert!(node.api.get("/api/rooms/lost/state").await.refusal(500, "internal").contains("damaged"));
    node.api.with_key("operator").send("DELETE", "/api/rooms/lost", "").await.json();
    assert!(node.stop().success());

    let node = Cluster::node(ballroom(), &cluster.nats.url(), &[]);
    assert_eq!(node.api.state("lab").await.bodies.len(), 2);
    for room in &newcomers {
        assert_eq!(node.api.state(room).await.bodies.len(), 1, "{room}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_node_starts_when_all_of_main_is_lost_or_its_manifest_is_garbage() {
    let mut cluster = Cluster::start(1, ballroom, &["--scene", "pendulum"]).await;
    cluster.nodes[0].api.command("main", mark("lost")).await.json();
    assert!(cluster.nodes.remove(0).stop().success());
    lose_chunks_after(&cluster.nats, 0).await;

    let mut node = Cluster::node(ballroom(), &cluster.nats.url(), &["--scene", "pendulum"]);
    assert!(!names(&node).await.contains(&"lost".into()));
    host(&node).command("main", json!({ "type": "clear" })).await.json();
    assert!(node.stop().success());

    let manifests = jetstream(&cluster.nats).await.get_key_value("ballroom-rooms").await.unwrap();
    manifests.put("room.main", "garbage".into()).await.unwrap();
    let node = Cluster::node(ballroom(), &cluster.nats.url(), &[]);
    node.api.create("lab", scenes::one_ball()).await;
    assert!(node.api.get("/api/rooms/main/state").await.refusal(500, "internal").contains("damaged"));
}

/// A relay to NATS that gives every conflict the code that a replicated stream of a newer server can give it.
async fn with_newer_conflicts(nats: SocketAddr) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((near, _)) = listener.accept().await {
            let ends =
                [near, TcpStream::connect(nats).await.unwrap()].map(|end| end.set_nodelay(true).map(|()| end).unwrap());
            let [(mut from_node, mut to_node), (mut from_nats, mut to_nats)] = ends.map(TcpStream::into_split);
            tokio::spawn(async move { tokio::io::copy(&mut from_node, &mut to_nats).await });
            tokio::spawn(async move {
                let (old, mut buffer) = (br#""err_code":10071"#, vec![0; 1 << 16]);
                while let Ok(length @ 1..) = from_nats.read(&mut buffer).await {
                    while let Some(start) = buffer[..length].windows(old.len()).position(|text| text == old) {
                        buffer[start..][..old.len()].copy_from_slice(br#""err_code":10164"#);
                    }
                    let _ = to_node.write_all(&buffer[..length]).await;
                }
            });
        }
    });
    address
}

#[tokio::test(flavor = "multi_thread")]
async fn twenty_rooms_from_one_address_at_once_are_all_made_whichever_code_a_conflict_has() {
    let nats = NatsServer::with(NatsServer::JETSTREAM).await;
    let url = format!("nats://{}", with_newer_conflicts(nats.address).await);
    let nodes = [(); 2].map(|()| Cluster::node(ballroom(), &url, &["--trust-proxy", "127.0.0.1"]));
    let create = async |number: usize| {
        let api = nodes[number % 2].api.with("x-forwarded-for", "192.0.2.1");
        api.send("POST", "/api/rooms", json!({ "scene": scenes::one_ball() })).await.status
    };
    assert_eq!(join_all((0..20).map(create)).await, [201; 20]);
}
