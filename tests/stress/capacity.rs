//! How many viewers, players, bodies and rooms one server holds.

use std::time::Duration;

use ballroom_protocol::load::Load;
use ballroom_tests::scenes;
use serde_json::json;

use crate::Scores;
use crate::rig::{Cores, Measured, Rig};

/// A rate counts as held if it is within this share of its target, since a run starts and ends between ticks.
pub const HELD: f64 = 0.99;

pub fn steady(Measured { report, cpu_share, .. }: &Measured, snapshot_rate: f64, scores: &mut Scores) {
    scores.at_least("ticks a second", report.ticks_per_s, 60.0 * HELD);
    scores.at_least("snapshots a second, each", report.snapshots_per_client_s, snapshot_rate * HELD);
    scores.at_most("resyncs and failed checks", report.resyncs as f64 + report.verdict.failures.len() as f64, 0.0);
    scores.note("the server's CPU, in cores", *cpu_share);
    scores.note("the load generator's busy share", report.generator.busy);
}

/// What this many viewers of 1,000 gas balls saw, and the bytes of memory that each one took.
pub async fn crowd(viewers: usize, seconds: f64) -> (Measured, f64) {
    let rig = Rig::start(&scenes::gas(1000), Cores::Apart);
    let alone = rig.measure(Load::new(&rig.server.url, 1, 0.5)).await.memory;
    let ramp = Duration::from_secs_f64(viewers as f64 / 1500.0);
    let measured = rig.measure(Load { ramp, ..Load::new(&rig.server.url, viewers, seconds) }).await;
    let per_viewer = (measured.memory - alone) / viewers as f64;
    (measured, per_viewer)
}

pub async fn viewers(seconds: f64, scores: &mut Scores) {
    scores.heading("10,000 viewers of 1,000 gas balls, on one core");
    let (measured, memory_per_viewer) = crowd(10_000, seconds).await;
    steady(&measured, 30.0, scores);
    scores.at_most("ms behind, p99", measured.report.behind_ms.p99.unwrap(), 150.0);
    scores.note("ms behind, worst", measured.report.behind_ms.max.unwrap());
    scores.at_most("KB of memory a viewer", memory_per_viewer / 1000.0, 15.0);
}

pub async fn sparks(seconds: f64, scores: &mut Scores) {
    scores.heading("The `fireworks` scene, with a sky of over 20,000 sparks");
    let rig = Rig::start(&json!(ballroom_world::builtin_scene("fireworks")), Cores::Apart);
    let report = Load { fireworks: 50.0, ..Load::new(&rig.server.url, 1, seconds) }.run().await.unwrap();
    // A shell has about 250 stars, which burn for two seconds.
    scores.at_least("rockets a second", report.fireworks as f64 / seconds, 40.0);
    scores.at_most("KB a second to a viewer", report.bytes_per_client_s / 1000.0, 10.0);
}

pub async fn latency(seconds: f64, scores: &mut Scores) {
    scores.heading("100 players throwing 500 balls, on one core");
    let rig = Rig::start(&scenes::pit(500), Cores::Apart);
    let measured = rig.measure(Load { players: 100, ..Load::new(&rig.server.url, 100, seconds) }).await;
    steady(&measured, 60.0, scores);
    scores.at_most("ms from input to snapshot, p50", measured.report.input_to_snapshot_ms.p50.unwrap(), 25.0);
    scores.at_most("ms from input to snapshot, p99", measured.report.input_to_snapshot_ms.p99.unwrap(), 40.0);
}

pub async fn players(seconds: f64, scores: &mut Scores) {
    scores.heading("1,000 players throwing 2,000 balls, on one core");
    let rig = Rig::start(&scenes::pit(2000), Cores::Apart);
    let ramp = Duration::from_secs(2);
    let measured = rig.measure(Load { players: 1000, ramp, ..Load::new(&rig.server.url, 1000, seconds) }).await;
    steady(&measured, 30.0, scores);
    scores.note("ms from input to snapshot, p50", measured.report.input_to_snapshot_ms.p50.unwrap());
    scores.at_most("ms from input to snapshot, p99", measured.report.input_to_snapshot_ms.p99.unwrap(), 60.0);
    scores.at_most("KB a second, each", measured.report.bytes_per_client_s / 1000.0, 200.0);
}

pub async fn rest(seconds: f64, scores: &mut Scores) {
    scores.heading("A pit of 500 balls that have come to rest");
    let mut scene = scenes::pit(500);
    scene["world"]["sleep"] = json!(true);
    let rig = Rig::start(&scene, Cores::Apart);
    ballroom_tests::eventually("the balls are at rest", async || {
        rig.server.api.state("main").await.bodies.iter().all(|body| body.velocity == [0.0; 2]).then_some(())
    })
    .await;
    let report = Load { ramp: Duration::from_secs(2), ..Load::new(&rig.server.url, 2, seconds) }.run().await.unwrap();
    scores.at_least("ticks a second", report.ticks_per_s, 60.0 * HELD);
    scores.at_most("bytes a second to a viewer", report.bytes_per_client_s, 300.0);
}

pub async fn pit(seconds: f64, scores: &mut Scores) {
    scores.heading("A pit of 100,000 awake balls with 10 viewers, on two cores");
    let rig = Rig::start(&scenes::pit(100_000), Cores::Shared);
    // The balls land first, since a falling one has no contacts and is cheap.
    let ramp = Duration::from_secs(3);
    let measured = rig.measure(Load { checkers: 1, ramp, ..Load::new(&rig.server.url, 10, seconds) }).await;
    steady(&measured, 30.0, scores);
    let api = &rig.server.api;
    scores.note("ms a tick", 1000.0 * api.metric("tick_seconds_sum").await / api.metric("tick_seconds_count").await);
    scores.note("ticks over 1/60 s", api.metric("tick_overruns_total").await);
    scores.at_most("MB of memory", measured.memory / 1e6, 300.0);
}

pub async fn rooms(seconds: f64, scores: &mut Scores) {
    scores.heading("500 rooms of 100 moving balls with 4 viewers each, on two cores");
    let rig = Rig::start(&scenes::one_ball(), Cores::Shared);
    let mut rooms = Vec::new();
    for room in (0..500).map(|number| format!("room-{number}")) {
        rig.server.api.create(&room, scenes::gas(100)).await;
        rooms.push(rig.server.api.room_url(&room));
    }
    let measured = rig.measure(Load { rooms, ramp: Duration::from_secs(2), ..Load::new("", 2000, seconds) }).await;
    steady(&measured, 60.0, scores);
    scores.note("MB of memory", measured.memory / 1e6);
}
