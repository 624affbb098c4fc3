//! Slow readers, bad links, stalls and proxies.

use std::time::Duration;

use ballroom::Config;
use ballroom_protocol::client::{Client, Connect};
use ballroom_protocol::frame::Frame;
use ballroom_protocol::message::ServerMessage;
use ballroom_protocol::prop::Prop;
use ballroom_tests::{Api, Link, Nginx, PATIENCE, Process, Quality, eventually, on_a_steady_machine, parsed, scenes};
use serde_json::json;
use tokio::task::JoinSet;

use crate::{Running, ballroom, config, watch};

/// Reads for this many ticks after the first snapshot. It returns `None` if any snapshot is skipped, as is right for a
/// reader that a busy machine has starved.
async fn watch_unbroken(client: &mut Client, ticks: u64) -> Option<()> {
    let end = client.next_frame().await.unwrap().tick + ticks;
    while client.frame().tick < end {
        if matches!(client.next_message().await.unwrap(), ServerMessage::Snapshot(next) if next.keyframe.is_some()) {
            return None;
        }
    }
    Some(())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_client_that_stops_reading_is_sent_little_and_nobody_else_notices() {
    let running = Running::scene(scenes::gas(500)).await;
    let mut others = JoinSet::new();
    for _ in 0..40 {
        let mut connection = running.connect().open().await.unwrap();
        others.spawn(async move { while connection.receive().await.is_ok() {} });
    }
    let (mut stalled, stalled_at, witness) = on_a_steady_machine("a witness gets every snapshot", async || {
        let mut stalled = running.client().await;
        let (stalled_at, mut witness) = (stalled.next_frame().await.unwrap().tick, running.client().await);
        watch_unbroken(&mut witness, 300).await.map(|()| (stalled, stalled_at, witness))
    })
    .await;
    assert!(others.try_join_next().is_none());

    // All that was queued anywhere comes before the keyframe. Decoding checks each snapshot's checksum.
    let (mut queued_bytes, mut last_queued_tick) = (0, stalled_at);
    let resync = stalled.until(|message| {
        queued_bytes += message.encode().len();
        let ServerMessage::Snapshot(snapshot) = message else { return None };
        last_queued_tick = if snapshot.keyframe.is_none() { snapshot.tick } else { return Some(snapshot.tick) };
        None
    });
    assert!(resync.await.unwrap() >= witness.frame().tick);
    assert!(queued_bytes < 1 << 20 && last_queued_tick < stalled_at + 180, "{queued_bytes} B to {last_queued_tick}");
    watch(&mut stalled, 10).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_healthy_link_with_a_long_round_trip_gets_every_snapshot() {
    let running = Running::scene(scenes::gas(1000)).await;
    let link =
        Link::to(running.server.address(), Quality { delay: Duration::from_millis(300), ..Quality::default() }).await;
    let trial = async || watch_unbroken(&mut Client::connect(link.url()).await.unwrap(), 300).await;
    on_a_steady_machine("a new client gets every snapshot", trial).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_slow_link_behind_nginx_settles_on_a_lower_rate_loses_no_reply_and_recovers() {
    let running = Running::scene(scenes::gas(2000)).await;
    let nginx = Nginx::start(ballroom_tests::free_address(), running.server.address(), false, "").await;
    let link = Link::to(nginx.address, Quality { bits_per_second: Some(256e3), ..Quality::default() }).await;
    // Each stall doubles the server's wait before it tries a faster tier, up to a minute for each of two tiers.
    let patience = PATIENCE + Duration::from_secs(2 * 60);
    let mut client = Connect::new(link.url() + Nginx::PREFIX).timeout(patience).client().await.unwrap();
    for _ in 0..3 {
        client.request(parsed!(scenes::spawn(5.0, 5.0))).await.unwrap();
    }

    /// Waits for ten deltas in a row whose distance in ticks is as wanted.
    async fn settle(client: &mut Client, is_wanted: impl Fn(u64) -> bool) {
        let (mut last_tick, mut run) = (0, 0);
        let steady = client.until(|message| {
            let ServerMessage::Snapshot(snapshot) = message else { return None };
            run = if snapshot.keyframe.is_none() && is_wanted(snapshot.tick - last_tick) { run + 1 } else { 0 };
            last_tick = snapshot.tick;
            (run == 10).then_some(())
        });
        steady.await.unwrap();
    }
    // The server may be trying the full rate again just as the metric is read.
    eventually("the client counts as slowed", async || {
        settle(&mut client, |gap| gap > 2).await;
        (running.guest.metric("slowed_clients").await == 1.0).then_some(())
    })
    .await;
    link.set(Quality::default());
    settle(&mut client, |gap| gap == 2).await;
    assert_eq!(client.frame().ids.len(), 2003);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_silent_link_lets_go_of_its_ball_and_comes_back_as_the_same_player() {
    let running = Running::scene(scenes::one_ball()).await;
    let link = Link::to(running.server.address(), Quality::default()).await;
    let (mut cut_off, mut witness) = (Client::connect(link.url()).await.unwrap(), running.client().await);
    let is_held =
        |frame: &Frame| frame.props.values().any(|prop| matches!(&**prop, Prop::Hand(hand) if hand.holding.is_some()));
    cut_off.request(parsed!({ "type": "grab", "at": [5, 5] })).await.unwrap();
    witness.until_frame(is_held).await.unwrap();

    link.set(Quality { is_down: true, ..Quality::default() });
    witness.until_frame(|frame| !is_held(frame)).await.unwrap();
    link.set(Quality::default());
    let mut back = Connect::new(link.url()).resume(&cut_off.welcome().resume).client().await.unwrap();
    assert_eq!(back.welcome().player, cut_off.welcome().player);
    assert!(back.next_frame().await.unwrap().tick >= witness.frame().tick);
}

#[tokio::test]
async fn after_a_stall_the_server_drops_the_lost_time_instead_of_racing_through_it() {
    let server = Process::serve(ballroom(), &[]);
    let scene = json!({
        "world": { "size": [900, 9], "gravity": [0, 0] },
        "bodies": [{ "shape": { "circle": 1 }, "position": [2, 2], "velocity": [6, 0] }],
    });
    server.api.create("stall", scene).await;
    let mut viewer = Client::connect(server.api.room_url("stall")).await.unwrap();
    viewer.next_frame().await.unwrap();
    server.signal("STOP");
    tokio::time::sleep(Duration::from_secs(3)).await;
    server.signal("CONT");

    eventually("ticks are dropped", async || (server.api.metric("ticks_dropped_total").await > 170.0).then_some(()))
        .await;
    watch_unbroken(&mut viewer, 30).await.expect("no snapshot is skipped");
    let state = server.api.state("stall").await;
    assert!((state.bodies[0].position[0] - 2.0 - state.tick as f32 * 0.1).abs() < 0.01, "{state:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn behind_nginx_with_tls_everything_keeps_the_prefix() {
    let address = ballroom_tests::free_address();
    let base = format!("https://{address}{}", Nginx::PREFIX);
    let running = Running::with(Config { public_url: base.parse().ok(), ..config(scenes::one_ball()) }).await;
    let nginx = Nginx::start(address, running.server.address(), true, "").await;
    let outside = Api::new(&base).with("origin", &format!("https://{address}"));

    for (page, directory) in [("/", "/"), ("/r/main", "/r/"), ("/r/main/", "/r/"), ("/r/main/remote", "/r/main/")] {
        let html = outside.get(page).await.text;
        let assets: Vec<_> = html.split('"').filter(|word| word.contains("assets/")).collect();
        assert!(!assets.is_empty() && assets.iter().all(|asset| asset.starts_with('.')), "{html}");
        for asset in assets {
            assert_eq!(outside.get(&format!("{directory}{asset}")).await.status, 200, "{asset} from {page}");
        }
    }
    assert_eq!(outside.send("POST", "/api/rooms", json!({ "id": "lab" })).await.json()["url"], format!("{base}/r/lab"));
    assert_eq!(outside.get("/metrics").await.status, 403);

    // The welcome's address is what the page puts in its QR code.
    let mut viewer = running.client().await;
    assert_eq!(viewer.welcome().url, Some(format!("{base}/r/main")));
    let mut firework = ballroom();
    assert!(firework.args(["firework", &base]).env("SSL_CERT_FILE", nginx.certificate()).status().unwrap().success());
    viewer.until_frame(|frame| frame.props.values().any(|prop| matches!(**prop, Prop::Firework(_)))).await.unwrap();
}

#[tokio::test]
async fn a_paused_room_outlasts_time_outs_far_shorter_than_nginxs_own() {
    let running = Running::scene(scenes::one_ball()).await;
    running.order(json!({ "type": "pause" })).await;
    let time_outs = "proxy_read_timeout 3s; proxy_send_timeout 3s; send_timeout 3s;";
    let nginx = Nginx::start(ballroom_tests::free_address(), running.server.address(), false, time_outs).await;
    on_a_steady_machine("a connection lasts for six heartbeats", async || {
        let mut client = Client::connect(format!("http://{}{}", nginx.address, Nginx::PREFIX)).await.ok()?;
        for _ in 0..6 {
            client.until(|message| matches!(message, ServerMessage::Heartbeat(_)).then_some(())).await.ok()?;
        }
        Some(())
    })
    .await;
}
