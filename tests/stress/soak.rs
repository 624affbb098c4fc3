//! Whether memory stays flat while people, rooms and bodies come and go.

use std::time::Duration;

use ballroom_protocol::load::Load;
use ballroom_tests::{Api, scenes};
use serde_json::json;

use crate::Scores;
use crate::rig::{Cores, Rig};

const SAMPLES: u32 = 40;

pub async fn run(seconds: f64, scores: &mut Scores) {
    scores.heading("200 clients, 20 more a second, slow and stalled readers, fireworks, edits and passing rooms");
    let rig = Rig::start(&scenes::gas(500), Cores::Shared);
    let load = Load {
        players: 20,
        slow: 3,
        stalled: 3,
        churn: 20.0,
        fireworks: 3.0,
        ..Load::new(&rig.server.url, 200, seconds)
    };
    let mut samples = Vec::new();
    let sample = async {
        loop {
            tokio::time::sleep(load.duration / SAMPLES).await;
            samples.push(rig.server.memory() / 1e6);
        }
    };
    let report = tokio::select! {
        report = load.run() => report.unwrap(),
        _ = async { tokio::join!(sample, tinker(&rig.server.api)) } => unreachable!(),
    };

    // The first quarter is left out: a room's history grows for its first minute, by design.
    let quarters: Vec<f64> =
        samples.chunks(SAMPLES as usize / 4).map(|part| part.iter().sum::<f64>() / part.len() as f64).collect();
    for (number, mean) in (1..).zip(&quarters) {
        scores.note(&format!("MB of memory, quarter {number}"), *mean);
    }
    scores.at_most("last quarter over second", quarters[3] / quarters[1], 1.1);
    scores.at_most("mismatches and disconnects", (report.mismatches + report.disconnects) as f64, 0.0);
    scores.note("short visits", report.visits as f64);
    scores.note("ticks a second", report.ticks_per_s);
}

async fn tinker(api: &Api) {
    loop {
        let id = api.command("main", scenes::spawn(5.0, 5.0)).await.json()["id"].clone();
        let host = api.with_key(&api.create("passing", json!("playground")).await);
        tokio::time::sleep(Duration::from_millis(500)).await;
        host.command("passing", json!({ "type": "rewind", "seconds": 0.2 })).await.json();
        host.send("DELETE", "/api/rooms/passing", "").await.json();
        api.command("main", json!({ "type": "remove", "id": id })).await.json();
        api.state("main").await;
    }
}
