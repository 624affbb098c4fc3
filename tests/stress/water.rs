//! What water costs a viewer, and how much of it a room holds.

use ballroom_protocol::load::Load;
use serde_json::{Value, json};

use crate::Scores;
use crate::capacity::steady;
use crate::rig::{Cores, Rig};

/// A column of water over half of the floor, which becomes a pool 30 particles deep.
fn dam(particles: u32) -> Value {
    let width = f64::from(particles / 60) / 10.0;
    let liquid = json!({"position": [width / 2.0, 3], "size": [width, 6], "spacing": 0.1});
    json!({"world": {"size": [2.0 * width, 12], "sleep": false}, "liquids": [liquid]})
}

pub async fn run(seconds: f64, scores: &mut Scores) {
    scores.heading("A breaking dam of 20,000 particles, with one viewer");
    let rig = Rig::start(&dam(20_000), Cores::Apart);
    let measured = rig.measure(Load::new(&rig.server.url, 1, seconds)).await;
    scores.at_most("KB a second to the viewer", measured.report.bytes_per_client_s / 1000.0, 30.0);
    drop(rig);

    scores.heading("A breaking dam of 100,000 particles with 10 viewers, on two cores");
    let rig = Rig::start(&dam(100_020), Cores::Shared);
    let measured = rig.measure(Load { checkers: 1, ..Load::new(&rig.server.url, 10, seconds) }).await;
    steady(&measured, 30.0, scores);
    let api = &rig.server.api;
    scores.note("ms a tick", 1000.0 * api.metric("tick_seconds_sum").await / api.metric("tick_seconds_count").await);
    scores.note("KB a second to each viewer", measured.report.bytes_per_client_s / 1000.0);
}
