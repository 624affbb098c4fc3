//! Nodes that die, stop, freeze or are cut off, and a NATS that goes away. `tests/stress/cluster.rs` times the pauses.

use std::time::Duration;

use ballroom_protocol::ErrorCode;
use ballroom_protocol::client::ClientError;
use ballroom_protocol::frame::Frame;
use ballroom_tests::{Cluster, Link, NatsServer, PATIENCE, Quality, eventually, free_address, parsed, scenes};
use futures_util::StreamExt;
use serde_json::{Value, json};

use super::witness::Witness;
use super::{assert_same_world, connect, host, jetstream, keyframe, mark, names, three, wait_for_health};
use crate::{ballroom, next_error};

const DOWN: Quality = Quality { delay: Duration::ZERO, bits_per_second: None, is_down: true };

/// Changes the record of `main` behind the nodes' backs, once `change` finds it ready.
async fn change_manifest(cluster: &Cluster, change: impl Fn(&mut Value) -> Option<()>) {
    let rooms = jetstream(&cluster.nats).await.get_key_value("ballroom-rooms").await.unwrap();
    let swap = async || {
        let entry = rooms.entry("room.main").await.unwrap()?;
        let mut manifest = rmp_serde::from_slice(&entry.value).unwrap();
        change(&mut manifest)?;
        rooms.update("room.main", rmp_serde::to_vec_named(&manifest).unwrap().into(), entry.revision).await.ok()
    };
    eventually("the manifest is changed", swap).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn after_the_owner_is_killed_play_resumes_with_every_confirmed_edit() {
    let mut cluster = three(scenes::one_ball()).await;
    let owner = cluster.nodes.remove(cluster.owner().await);
    let witnesses = [Witness::on(&cluster.nodes[0], "Ada").await, Witness::on(&cluster.nodes[1], "Bo").await];
    drop(owner);

    let mut clients = Vec::new();
    for witness in witnesses {
        cluster.owner().await;
        witness.sees_play().await;
        let (testimony, mut client) = witness.testify().await;
        testimony.assert_kept(&names(&cluster.nodes[0]).await);
        assert!(testimony.refusals.iter().all(|code| code.contains("interrupted")), "{:?}", testimony.refusals);
        client.request(parsed!({ "type": "resume" })).await.expect("still the host");
        clients.push(client);
    }
    let players = format!("{:?}", clients[1].next_frame().await.unwrap().props);
    assert!(players.contains("\"Ada\"") && players.contains("\"Bo\""), "{players}");
    assert_same_world(&cluster.nodes[0], &mut clients).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_node_that_is_stopped_gives_up_its_lease_hands_its_room_over_and_refuses_no_command() {
    let mut cluster = three(scenes::one_ball()).await;
    let mut owner = cluster.nodes.remove(cluster.owner().await);
    let mut guest = connect(&owner).client().await.unwrap();
    let mine = guest.request(parsed!(mark("mine"))).await.unwrap().id;
    let witness = Witness::on(&cluster.nodes[0], "Ada").await;
    let skipped_ticks = |frame: &Frame| frame.tick - frame.world_tick;
    let skipped_before = skipped_ticks(guest.next_frame().await.unwrap());
    let nats = async_nats::connect(cluster.nats.url()).await.unwrap();
    let mut released_leases = nats.subscribe("$JS.API.STREAM.PURGE.KV_ballroom-leases").await.unwrap();
    // The answer to a request shows that NATS has the subscription.
    async_nats::jetstream::new(nats.clone()).get_stream("KV_ballroom-leases").await.unwrap();

    owner.signal("TERM");
    assert_eq!(next_error(&mut guest).await.code, ErrorCode::Restarting);
    assert!(owner.stop().success());
    assert_eq!(cluster.room_counts().await.iter().sum::<usize>(), 1);
    witness.sees_play().await;
    let (testimony, client) = witness.testify().await;
    testimony.assert_kept(&names(&cluster.nodes[1]).await);
    // Nobody had to wait for the lease to lapse, and the room went on from a last save, as it does not after a crash.
    tokio::time::timeout(PATIENCE, released_leases.next()).await.expect("the lease is given up").unwrap();
    assert_eq!(skipped_ticks(client.frame()), skipped_before);
    assert_eq!(testimony.refusals, Vec::<String>::new());

    let mut guest = connect(&cluster.nodes[1]).resume(&guest.welcome().resume).client().await.unwrap();
    guest.request(parsed!({ "type": "remove", "id": mine })).await.expect("still the same player");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_owner_that_is_frozen_past_its_lease_and_thawed_does_no_harm() {
    let mut cluster = three(scenes::one_ball()).await;
    let frozen = cluster.nodes.remove(cluster.owner().await);
    let mut stranded = connect(&frozen).client().await.unwrap();
    let witness = Witness::on(&cluster.nodes[0], "Ada").await;

    frozen.signal("STOP");
    let successor = cluster.owner().await;
    witness.sees_play().await;
    frozen.signal("CONT");
    // Its own viewer comes to see what was added while it was frozen.
    let added = host(&cluster.nodes[1]).command("main", mark("later")).await.json()["id"].clone();
    stranded.until_frame(|frame| frame.body(parsed!(added)).is_some()).await.unwrap();
    wait_for_health(&frozen, 200).await;
    assert_eq!(frozen.api.metric("rooms").await, 0.0);
    witness.sees_play().await;
    let (testimony, client) = witness.testify().await;
    assert_same_world(&cluster.nodes[0], &mut [client, stranded]).await;

    // What is stored, too, is the successor's.
    drop(cluster.nodes.remove(successor));
    testimony.assert_kept(&names(&frozen).await);
}

/// As when a machine is suspended: its lease runs out, but its own clock does not say so.
#[tokio::test(flavor = "multi_thread")]
async fn an_owner_that_does_not_know_that_it_was_replaced_can_store_nothing() {
    let cluster = three(scenes::one_ball()).await;
    let witness = Witness::on(&cluster.nodes[0], "Ada").await;
    for _ in 0..3 {
        change_manifest(&cluster, |manifest| manifest["whereabouts"]["holder"].take().as_u64().map(drop)).await;
        witness.sees_play().await;
    }
    let (testimony, _) = witness.testify().await;
    cluster.owner().await;
    testimony.assert_kept(&names(&cluster.nodes[1]).await);
    assert!(!testimony.refusals.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn an_owner_that_hears_of_a_later_epoch_stops_before_it_answers() {
    let cluster = Cluster::start(1, ballroom, &[]).await;
    let node = &cluster.nodes[0];
    // A paused room writes nothing, so no failed save gives it away.
    for command in [json!({ "type": "pause" }), json!({ "type": "clear" })] {
        host(node).command("main", command).await.json();
    }
    let before = node.api.state("main").await.tick;
    change_manifest(&cluster, |manifest| {
        manifest["whereabouts"]["epoch"] = json!(1_000_000);
        Some(())
    })
    .await;
    // Only a room that has been loaded again skips ahead.
    assert!(node.api.state("main").await.tick > before);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_room_that_cannot_be_saved_still_never_goes_back_in_ticks_or_ids() {
    let mut cluster = Cluster::start(1, ballroom, &["--scene", "pendulum"]).await;
    assert!(cluster.nodes.remove(0).stop().success());
    let jetstream = jetstream(&cluster.nats).await;
    let mut config = jetstream.get_stream("ballroom-chunks").await.unwrap().cached_info().config.clone();
    config.max_message_size = 1;
    jetstream.update_stream(config).await.unwrap();

    cluster.nodes = (0..3).map(|_| Cluster::node(ballroom(), &cluster.nats.url(), &[])).collect();
    let (mut tick, mut player) = (0, Default::default());
    while !cluster.nodes.is_empty() {
        let mut viewer = connect(&cluster.nodes[0]).client().await.unwrap();
        assert!(viewer.welcome().player > std::mem::replace(&mut player, viewer.welcome().player));
        assert!(viewer.next_frame().await.unwrap().tick > tick);
        crate::watch(&mut viewer, 30).await;
        tick = viewer.frame().tick;
        assert!(!cluster.nodes.remove(cluster.owner().await).stop().success(), "the room was saved");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_owner_that_is_cut_off_stops_stepping_before_another_starts_and_comes_back_by_itself() {
    let nats = NatsServer::with(NatsServer::JETSTREAM).await;
    let link = Link::to(nats.address, Quality::default()).await;
    let owner = Cluster::node(ballroom(), &format!("nats://{}", link.address), &[]);
    let others = Cluster { nodes: vec![Cluster::node(ballroom(), &nats.url(), &[])], nats };
    host(&owner).send("PUT", "/api/rooms/main/scene", scenes::one_ball()).await.json();
    let witness = Witness::on(&others.nodes[0], "Ada").await;

    link.set(DOWN);
    others.owner().await;
    assert_eq!(owner.api.metric("rooms").await, 0.0);
    assert!(owner.api.get("/healthz").await.text.contains("no_nats"));
    witness.sees_play().await;

    // All that it sent in the meantime arrives now.
    link.set(Quality::default());
    wait_for_health(&owner, 200).await;
    witness.sees_play().await;
    witness.testify().await.0.assert_kept(&names(&owner).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn messages_that_nats_drops_lead_to_a_keyframe() {
    let cluster = Cluster::start(1, ballroom, &["--scene", "gas"]).await;
    let link = Link::to(cluster.nats.address, Quality::default()).await;
    let far = Cluster::node(ballroom(), &format!("nats://{}", link.address), &[]);
    let [near, far] = [&cluster.nodes[0], &far].map(connect).map(async |connect| connect.client().await.unwrap());
    let (mut near, mut far) = tokio::join!(near, far);
    crate::watch(&mut far, 10).await;

    link.set(DOWN);
    near.request(parsed!({ "type": "ping" })).await.unwrap();
    crate::watch(&mut near, 10).await;
    link.cut();
    link.set(Quality::default());
    // Decoding checks each snapshot's number and checksum, so a delta across the gap would fail here.
    far.until(keyframe).await.unwrap();
    assert_same_world(&cluster.nodes[0], &mut [near, far]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_restart_of_nats_shows_in_the_health_check_heals_and_loses_nothing_confirmed() {
    let mut cluster = three(scenes::one_ball()).await;
    let key = cluster.nodes[0].api.create("doomed", scenes::one_ball()).await;
    cluster.nodes[1].api.with_key(&key).send("DELETE", "/api/rooms/doomed", "").await.json();
    let witness = Witness::on(&cluster.nodes[0], "Ada").await;

    // First so briefly that the leases last, and then for longer.
    cluster.nats.kill();
    cluster.nats.start().await;
    witness.sees_play().await;
    cluster.nats.kill();
    for node in &cluster.nodes {
        wait_for_health(node, 503).await;
        node.api.get("/api/rooms/main/state").await.refusal(502, "no_nats");
    }
    eventually("no room runs", async || (cluster.room_counts().await == [0; 3]).then_some(())).await;
    // Otherwise a page would take its connection for dead.
    witness.hears_from_its_relay().await;
    cluster.nats.start().await;

    for node in &cluster.nodes {
        wait_for_health(node, 200).await;
    }
    witness.sees_play().await;
    witness.testify().await.0.assert_kept(&names(&cluster.nodes[2]).await);
    cluster.nodes[2].api.get("/api/rooms/doomed/state").await.refusal(404, "no_such_room");
}

#[tokio::test(flavor = "multi_thread")]
async fn if_nats_comes_back_empty_main_starts_again_and_its_viewers_are_told_to_reconnect() {
    let mut cluster = three(scenes::one_ball()).await;
    let mut viewer = connect(&cluster.nodes[0]).client().await.unwrap();
    cluster.nats.kill();
    std::fs::remove_dir_all(cluster.nats.directory().join("data")).unwrap();
    cluster.nats.start().await;

    assert_eq!(next_error(&mut viewer).await.code, ErrorCode::Restarting);
    assert!(matches!(viewer.next_frame().await, Err(ClientError::Closed(_))));
    host(&cluster.nodes[1]).command("main", json!({ "type": "clear" })).await.json();
}

#[tokio::test(flavor = "multi_thread")]
async fn with_three_nats_servers_nothing_confirmed_goes_with_the_one_that_led() {
    let routes = [(); 3].map(|()| free_address());
    let mut servers = Vec::new();
    for (number, route) in routes.iter().enumerate() {
        let routes = routes.map(|route| format!("nats://{route}"));
        let cluster = format!("cluster {{ name: three, listen: \"{route}\", routes: {routes:?} }}");
        servers.push(NatsServer::with(&format!("server_name: n{number}\n{}\n{cluster}", NatsServer::JETSTREAM)).await);
    }
    let urls = servers.iter().map(NatsServer::url).collect::<Vec<_>>();
    let node = Cluster::node(ballroom(), &urls.join(","), &[]);
    host(&node).send("PUT", "/api/rooms/main/scene", scenes::one_ball()).await.json();
    let mut confirmed = Vec::new();
    for name in (0..20).map(|number| format!("edit {number}")) {
        host(&node).command("main", mark(&name)).await.json();
        confirmed.push(name);
    }

    let chunks = jetstream(&servers[0]).await.get_stream("ballroom-chunks").await.unwrap().cached_info().clone();
    assert_eq!(chunks.config.num_replicas, 3);
    drop(node);
    drop(servers.remove(chunks.cluster.unwrap().leader.unwrap()[1..].parse().unwrap()));

    let node = Cluster::node(ballroom(), &urls.join(","), &[]);
    assert_eq!(names(&node).await[1..], confirmed);
}
