//! Many clients at once.

use std::time::Duration;

use ballroom::Config;
use ballroom_protocol::client::Client;
use ballroom_protocol::frame::Frame;
use ballroom_protocol::load::Load;
use ballroom_protocol::snapshot::Precision;
use ballroom_tests::{parsed, scenes};
use serde_json::json;
use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::Running;

/// Plays, if given a seed, until the room has been paused, and returns what it sees then.
async fn take_part(mut client: Client, seed: Option<usize>, mut paused_at: watch::Receiver<Option<u64>>) -> Frame {
    let mut frame = client.next_frame().await.unwrap().clone();
    if let Some(seed) = seed {
        let (id, at) = (frame.ids[seed], frame.positions[seed]);
        client.request(parsed!({ "type": "grab", "at": at, "id": id })).await.unwrap();
        client.request(parsed!({ "type": "drag", "to": [at.x + 0.5, at.y] })).await.unwrap();
        client.request(parsed!({ "type": "release", "velocity": [6, seed % 7] })).await.unwrap();
        client.request(parsed!(scenes::spawn(at.x, at.y))).await.unwrap();
    }
    while Some(frame.tick) != *paused_at.borrow_and_update() {
        frame = client.next_frame().await.unwrap().clone();
    }
    frame
}

#[tokio::test(flavor = "multi_thread")]
async fn two_hundred_clients_decode_the_servers_world_while_fifty_throw_and_some_come_late() {
    let mut scene = scenes::gas(200);
    scene["world"]["snapshot_rate"] = json!(20);
    let running = Running::scene(scene).await;
    let ((pause, paused_at), mut crowd) = (watch::channel(None), JoinSet::new());
    for index in 0..200 {
        let mut client = running.client().await;
        if index == 150 {
            crate::watch(&mut client, 30).await;
        }
        crowd.spawn(take_part(client, (index % 4 == 0).then_some(index), paused_at.clone()));
    }
    running.client().await.until_frame(|frame| frame.ids.len() == 250).await.unwrap();
    running.order(json!({ "type": "step" })).await;
    let truth = running.guest.state("main").await;
    pause.send_replace(Some(truth.tick));

    for frame in crowd.join_all().await {
        let allowed = Precision::new(frame.size).position_error() + 1e-5;
        assert!(allowed < 1.0 / 255.0 && frame.ids.len() == truth.bodies.len());
        for (seen, exact) in frame.bodies().zip(&truth.bodies) {
            assert_eq!(seen.id, exact.id);
            assert!(seen.position.abs_diff_eq(exact.position.into(), allowed), "{seen:?} is not {exact:?}");
            assert!((seen.angle - exact.angle).cos() >= (1.0_f32 / 64.0).cos(), "{seen:?} is not {exact:?}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_load_library_drives_several_rooms_with_churn_fireworks_and_bad_readers() {
    let running = Running::with(Config::default()).await;
    let mut load = Load { players: 4, slow: 1, stalled: 1, churn: 10.0, fireworks: 4.0, ..Load::new("", 12, 1.5) };
    load.rooms.clear();
    for room in ["a", "b"] {
        running.guest.create(room, scenes::gas(50)).await;
        load.rooms.push(running.server.room_url(room));
    }
    load.ramp = Duration::from_millis(200);
    let report = load.run().await.unwrap();
    assert!(report.passed() && report.refusals == 0, "{report:?}");
    assert!(report.visits > 0 && report.fireworks > 0 && report.ticks_per_s > 0.0, "{report:?}");
    assert!(report.input_to_snapshot_ms.p50.is_some() && report.behind_ms.p99.is_some(), "{report:?}");
}
