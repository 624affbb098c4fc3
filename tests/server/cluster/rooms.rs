//! A cluster in good health is one server, whichever node is asked.

use ballroom_protocol::ErrorCode;
use ballroom_protocol::client::{Connect, Stream};
use ballroom_protocol::event::Event;
use ballroom_protocol::load::{Load, Report};
use ballroom_protocol::message::ServerMessage;
use ballroom_tests::{Api, Cluster, NatsServer, Nginx, PATIENCE, Process, eventually, free_address, parsed, scenes};
use serde_json::{Value, json};

use super::{assert_same_world, connect, host, jetstream, keyframe, mark, names, three};
use crate::load::{has_timed_input, open_ended};
use crate::{ballroom, next_error, refusal, watch};

#[tokio::test(flavor = "multi_thread")]
async fn clients_on_all_three_nodes_play_in_one_room_and_decode_the_same_world() {
    let cluster = three(scenes::gas(200)).await;
    let mut listener = connect(&cluster.nodes[0]).stream(Stream::None).client().await.unwrap();
    let mut script = connect(&cluster.nodes[1]).stream(Stream::Plain).client().await.unwrap();
    let (mut players, mut added) = (Vec::new(), Vec::new());
    for (node, name) in cluster.nodes.iter().zip(["Ada", "Bo", "Cy"]) {
        let mut player = connect(node).name(name).client().await.unwrap();
        let id = player.request(parsed!(scenes::spawn(5.0, 5.0))).await.unwrap().id.unwrap();
        let at = player.until_frame(|frame| frame.body(id).is_some()).await.unwrap().body(id).unwrap().position;
        player.request(parsed!({ "type": "grab", "at": at, "id": id })).await.unwrap();
        player.request(parsed!({ "type": "release", "velocity": [3, 4] })).await.unwrap();
        players.push(player);
        added.push(id);
    }

    assert_same_world(&cluster.nodes[0], &mut players).await;
    assert!(added.iter().all(|id| players[0].frame().body(*id).is_some()));
    while script.next_state().await.unwrap().bodies.len() < 203 {}
    for _ in 0..3 {
        listener
            .until(|message| matches!(message, ServerMessage::Event(Event::Joined { .. })).then_some(()))
            .await
            .unwrap();
    }
    let everyone = |message| matches!(message, ServerMessage::Heartbeat(beat) if beat.viewers == 5).then_some(());
    listener.until(everyone).await.unwrap();
    cluster.owner().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn every_request_works_on_every_node_and_a_deleted_room_leaves_nothing_behind() {
    let cluster = Cluster::start(3, ballroom, &[]).await;
    let [first, second, third] = [0, 1, 2].map(|index| &cluster.nodes[index].api);
    let key = first.create("lab", scenes::gas(3)).await;
    second.send("POST", "/api/rooms", json!({ "id": "Lab" })).await.refusal(409, "taken");
    let mut viewer = Connect::new(third.room_url("lab")).client().await.unwrap();

    for guest in [first, second, third] {
        let host = guest.with_key(&key);
        guest.command("lab", json!({ "type": "pause" })).await.refusal(401, "key_needed");
        guest.with_key("wrong").send("DELETE", "/api/rooms/lab", "").await.refusal(403, "wrong_key");
        guest.send("POST", "/api/rooms/lab/commands", " ".repeat(70_000)).await.refusal(413, "too_large");
        let toml = "[world]\nsize = [8, 8]\n[[bodies]]\nname = \"bob\"\nshape = { circle = 1 }\nposition = [4, 4]";
        host.send("PUT", "/api/rooms/lab/scene?file=bob.toml", toml).await.json();
        host.command("lab", json!({ "type": "step" })).await.json();
        assert_eq!(guest.get("/api/rooms/lab/scene").await.json()["world"]["size"], json!([8.0, 8.0]));
        let history = guest.get("/api/rooms/lab/history.csv").await;
        assert!(history.text.contains(",bob,") && history.headers["content-type"] == "text/csv; charset=utf-8");
        assert_eq!([guest.get("/r/lab").await.status, guest.get("/r/nowhere").await.status], [200, 404]);
        assert_eq!(refusal(Connect::new(guest.room_url("nowhere")).client().await).code, ErrorCode::NoSuchRoom);
    }
    assert_eq!(first.state("lab").await, second.state("lab").await);

    second.with_key(&key).send("DELETE", "/api/rooms/lab", "").await.json();
    assert_eq!(next_error(&mut viewer).await.code, ErrorCode::NoSuchRoom);
    let jetstream = jetstream(&cluster.nats).await;
    let count = async |name| jetstream.get_stream(name).await.unwrap().cached_info().state.messages;
    assert_eq!((count("KV_ballroom-rooms").await, count("ballroom-chunks").await), (1, 2), "only main is left");
    first.create("lab", scenes::one_ball()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn new_rooms_go_to_the_nodes_with_least_to_do() {
    let cluster = Cluster::start(3, ballroom, &["--scene", "avalanche"]).await;
    let busy = cluster.owner().await;
    // Two nodes started after `main` was loaded, so its node has reported that load.
    host(&cluster.nodes[busy]).command("main", json!({ "type": "pause" })).await.json();
    let mut viewer = connect(&cluster.nodes[busy]).stream(Stream::None).client().await.unwrap();
    for _ in 0..2 {
        viewer.until(|message| matches!(message, ServerMessage::Heartbeat(_)).then_some(())).await.unwrap();
    }
    for number in 0..8 {
        cluster.nodes[busy].api.create(&format!("room-{number}"), scenes::one_ball()).await;
    }
    let mut counts = cluster.room_counts().await;
    assert_eq!(counts.remove(busy), 1);
    assert!(counts.iter().all(|count| (3..=5).contains(count)), "{counts:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_node_that_stops_hands_over_even_the_rooms_that_nobody_watches() {
    let mut cluster = Cluster::start(2, ballroom, &[]).await;
    for number in 0..100 {
        cluster.nodes[0].api.create(&format!("room-{number}"), scenes::one_ball()).await;
    }
    assert!(cluster.nodes.remove(0).stop().success());
    assert_eq!(cluster.room_counts().await, [101]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_room_of_fifty_thousand_balls_is_uploaded_watched_read_and_handed_over() {
    let mut cluster = Cluster::start(2, ballroom, &[]).await;
    let mut owner = cluster.nodes.remove(cluster.owner().await);
    let other = &cluster.nodes[0];
    let mut scene = scenes::gas(50_000);
    scene["world"]["snapshot_rate"] = json!(5);
    host(other).command("main", json!({ "type": "pause" })).await.json();
    host(other).send("PUT", "/api/rooms/main/scene", scene).await.json();

    let mut viewer = connect(other).client().await.unwrap();
    let first = viewer.next_frame().await.unwrap().clone();
    host(other).command("main", json!({ "type": "step" })).await.json();
    let moved = viewer.until_frame(|frame| frame.tick > first.tick).await.unwrap().clone();
    assert!(moved.ids.len() == 50_000 && moved.positions != first.positions);

    assert!(owner.stop().success());
    viewer.until(keyframe).await.unwrap();
    assert!(viewer.frame().positions.iter().zip(moved.positions).all(|(now, before)| now.abs_diff_eq(before, 0.01)));
    host(other).command("main", json!({ "type": "step" })).await.json();
    assert_same_world(other, &mut [viewer]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_room_has_one_link_to_each_node_and_its_cap_on_clients_is_for_each() {
    let cluster = Cluster::start(3, ballroom, &["--scene", "gas", "--max-room-clients", "20"]).await;
    let mut viewers = Vec::new();
    for node in &cluster.nodes {
        for _ in 0..20 {
            viewers.push(connect(node).client().await.unwrap());
        }
        assert_eq!(refusal(connect(node).client().await).code, ErrorCode::RoomFull);
    }
    // The owner is looked up each time, since a stall can move the room.
    let has_links = async |count| {
        let owner = &cluster.nodes[cluster.owner().await];
        (owner.api.metric("links").await == count).then_some(())
    };
    eventually("each node has one link", async || has_links(3.0).await).await;
    drop(viewers);
    eventually("the links close", async || has_links(0.0).await).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_node_keeps_main_as_it_is_unless_it_brings_another_key_or_scene() {
    let cluster = Cluster::start(1, ballroom, &["--scene", "pendulum"]).await;
    let (first, url) = (&cluster.nodes[0], cluster.nats.url());
    let mut viewer = connect(first).client().await.unwrap();
    viewer
        .request(
            parsed!({ "type": "spawn", "body": { "name": "kept", "shape": { "circle": 0.01 }, "position": [1, 1] } }),
        )
        .await
        .unwrap();
    let pause = async |api: Api| api.command("main", json!({ "type": "pause" })).await.status;

    let mut keyless = Process::serve(ballroom(), &["--nats", &url]);
    assert_eq!(pause(host(&keyless)).await, 200);
    let mut line = String::new();
    std::io::BufRead::read_line(&mut keyless.output, &mut line).unwrap();
    assert!(line.contains("the first node"), "{line}");

    let rekeyed = Cluster::node(ballroom(), &url, &["--scene", "pendulum", "--host-key", "another"]);
    assert_eq!([pause(host(first)).await, pause(first.api.with_key("another")).await], [403, 200]);
    assert!(names(&rekeyed).await.contains(&"kept".into()));
    viewer.request(parsed!({ "type": "ping" })).await.unwrap();

    let _changed = Cluster::node(ballroom(), &url, &["--scene", "gas"]);
    assert_eq!(next_error(&mut viewer).await.code, ErrorCode::Restarting);
    assert!(!names(first).await.contains(&"kept".into()));
    let jetstream = jetstream(&cluster.nats).await;
    let keys = jetstream.get_key_value("ballroom-rooms").await.unwrap().keys().await.unwrap();
    let keys: Vec<String> = futures_util::TryStreamExt::try_collect(keys).await.unwrap();
    let archive = keys.iter().find_map(|key| key.strip_prefix("room.").filter(|id| id.starts_with("main-"))).unwrap();
    assert!(first.api.state(archive).await.bodies.iter().any(|body| body.name.as_deref() == Some("kept")));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_address_has_one_storage_quota_and_a_full_store_drops_no_room() {
    let limits = ["--trust-proxy", "127.0.0.1", "--max-store-mb-per-address", "1", "--max-store-mb", "3"];
    let cluster =
        Cluster::start(2, ballroom, &[&limits[..], &["--max-cpu-percent-per-address", "1000"]].concat()).await;
    let visitor = |node: usize| cluster.nodes[node].api.with("x-forwarded-for", "203.0.113.7");
    let create = async |api: Api, id: &str, balls| {
        api.send("POST", "/api/rooms", json!({ "id": id, "scene": scenes::gas(balls) })).await
    };

    let key = create(visitor(0), "first", 3000).await.json()["host_key"].clone();
    assert!(create(visitor(1), "second", 3000).await.refusal(507, "not_saved").contains("used up their storage"));
    visitor(1).with_key(key.as_str().unwrap()).send("DELETE", "/api/rooms/first", "").await.json();
    // The loser of a race must not strike off the winner's charge.
    let (one, other) = tokio::join!(create(visitor(0), "second", 3000), create(visitor(1), "second", 3000));
    assert_eq!([one.status.min(other.status), one.status.max(other.status)], [201, 409]);
    create(visitor(1), "more", 3000).await.refusal(507, "not_saved");

    let operator = cluster.nodes[0].api.clone();
    assert!(create(operator, "huge", 16_000).await.refusal(507, "not_saved").contains("--max-store-mb"));
    // What the refused room had written is gone again, and nothing else is.
    create(cluster.nodes[0].api.clone(), "third", 3000).await.json();
    assert_eq!(visitor(0).state("second").await.bodies.len(), 3000);
}

#[tokio::test(flavor = "multi_thread")]
async fn nodes_that_start_together_serve_a_crowd_behind_the_documented_nginx_while_one_stops() {
    let (nats, address) = (NatsServer::with(NatsServer::JETSTREAM).await, free_address());
    let start = || Cluster::node(ballroom(), &nats.url(), &["--scene", "gas", "--trust-proxy", "127.0.0.1"]);
    let nodes = std::thread::scope(|scope| [(); 3].map(|()| scope.spawn(start)).map(|node| node.join().unwrap()));
    let _nginx = Nginx::balance(address, nodes.each_ref().map(|node| node.url.trim_start_matches("http://"))).await;
    let (mut cluster, url) = (Cluster { nodes: nodes.into(), nats }, format!("http://{address}"));

    let crowd = Load { players: 6, checkers: 12, ..open_ended(&url, 12) };
    let report = crowd.run_until(|so_far: &Report| so_far.seconds >= 1.0 && has_timed_input(so_far)).await.unwrap();
    // A stall can move the room, which interrupts the commands that were on their way.
    let is_interruption = |failure: &String| failure.contains("may or may not have been done");
    assert!(report.verdict.failures.iter().all(is_interruption) && has_timed_input(&report), "{report:?}");
    for node in &cluster.nodes {
        assert!(node.api.metric("sent_bytes_total").await > 0.0);
    }

    assert!(cluster.nodes.remove(cluster.owner().await).stop().success());
    for number in 0..3 {
        watch(&mut Connect::new(&url).timeout(PATIENCE).client().await.unwrap(), 2).await;
        let added: Value = Api::new(&url).command("main", mark(&format!("ball {number}"))).await.json();
        assert!(added["id"].is_number());
    }
}
