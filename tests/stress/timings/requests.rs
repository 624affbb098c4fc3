//! Every request, made of a moving room.

use std::time::Duration;

use ballroom_protocol::client::Stream;
use ballroom_tests::Reply;
use serde_json::json;

use super::commands::{Host, Way};
use super::live::{Live, ROOM, Row};
use super::{Bench, inputs, print_growth};
use crate::scores::{Scores, rounded};

const REPEATS: usize = 3;

/// The tick that takes longest to go back to: the last before the room's second copy of its world.
const FARTHEST_FROM_A_COPY: u64 = 599;

/// By this tick, the room's bookmarks are all later than that one.
const BOOKMARKS_MOVED_ON: u64 = 1080;

const JOIN: &str = "Join, until a snapshot is decoded";

/// The commands that get a row of their own in any case.
const HEAVY: [&str; 7] = ["`rewind`", "`clear`", "`reset`", "`load`", "`keep`", "`restore`", "`set_start`"];

pub async fn run(bench: &Bench, each_command: bool, scores: &mut Scores) {
    let [small, large] = [measure(bench, bench.sizes[0]).await, measure(bench, bench.sizes[1]).await];
    bench.start_table(scores, "Request", &["Late ticks", "Longest gap, ms"]);
    let mut rest: Vec<[&Row; 2]> = small.iter().zip(&large).map(Into::into).collect();
    for way in ["by socket", "by HTTP"].into_iter().filter(|_| !each_command) {
        let is_light = |name: &str| name.ends_with(way) && !HEAVY.iter().any(|heavy| name.starts_with(heavy));
        let light: Vec<_> = rest.extract_if(.., |[row, _]| is_light(&row.name)).collect();
        print(scores, &format!("The slowest of {} light commands {way}", light.len()), &light);
    }
    rest.iter().for_each(|rows| print(scores, &rows[0].name, &[*rows]));

    scores.heading("The larger room");
    scores.at_most("ms to join", large.iter().find(|row| row.name == JOIN).unwrap().median(), 200.0);
    scores.at_most("late ticks", large.iter().map(|row| row.late_ticks).sum(), 0.0);
}

/// Prints the worst of some rows, each at both sizes.
fn print(scores: &Scores, name: &str, rows: &[[&Row; 2]]) {
    let times = [0, 1].map(|size| rows.iter().map(|row| row[size].median()).fold(0.0, f64::max));
    let late_ticks = rows.iter().map(|[_, large]| large.late_ticks).sum();
    // A paused room sends no snapshots.
    let moves = |row: &&Row| !["`pause`", "`step`", "`resume`"].iter().any(|name| row.name.starts_with(name));
    let gap = rows.iter().map(|[_, large]| *large).filter(moves).map(|row| row.longest_gap).reduce(f64::max);
    print_growth(scores, name, times, &[&rounded(late_ticks), &gap.map(rounded).unwrap_or_default()]);
}

async fn measure(bench: &Bench, count: usize) -> Vec<Row> {
    let random = &mut bench.random();
    let scene = inputs::room(count, random);
    let (json, toml) = (scene.to_string(), inputs::as_toml(&scene));
    let live = &mut Live::start(bench, &format!("requests-{count}"), &json).await;
    let mut host = Host::join(live).await;
    // The heap lands first, since falling bodies are cheap.
    tokio::time::sleep(Duration::from_secs(2)).await;
    live.time("Nothing, for a second", tokio::time::sleep(Duration::from_secs(1))).await;
    for _ in 0..REPEATS {
        read(live).await;
        for way in [Way::Socket, Way::Http] {
            host.play(live, way, count, random).await;
        }
    }
    for what in ["history.csv?seconds=2", "samples?seconds=2", "recording?seconds=2"] {
        get(live, what).await;
    }

    let mut viewer = live.connect().client().await.unwrap();
    let now = viewer.until_frame(|frame| frame.world_tick > BOOKMARKS_MOVED_ON).await.unwrap().world_tick;
    drop(viewer);
    // The room moves on while the command travels, and the margin keeps it from passing that copy.
    let seconds = (now - FARTHEST_FROM_A_COPY) as f64 / 60.0 + 0.3;
    host.time(live, Way::Socket, json!({ "type": "rewind", "seconds": seconds })).await;
    for _ in 0..REPEATS {
        let (api, rewind) = (live.host.clone(), json!({ "type": "rewind", "seconds": 2 }));
        live.time("`rewind` by HTTP, 2 s further", api.command(ROOM, rewind)).await.json();
    }

    for (way, file, text) in [(Way::Socket, "room.json", &json), (Way::Http, "room.toml", &toml)] {
        for kind in ["clear", "reset"] {
            host.time(live, way, json!({ "type": kind })).await;
        }
        host.time(live, way, json!({ "type": "load", "scene": "avalanche" })).await;
        let (api, path) = (live.host.clone(), format!("/api/rooms/{ROOM}/scene?file={file}"));
        live.time(&format!("`PUT scene?file={file}`"), api.send("PUT", &path, text)).await.json();
        host.time(live, way, json!({ "type": "reset" })).await;
    }

    for way in [Way::Socket, Way::Http] {
        host.build(live, way).await;
        host.time(live, way, json!({ "type": "keep" })).await;
        let version = get(live, "versions").await.json()[0]["version"].clone();
        host.time(live, way, json!({ "type": "restore", "version": version })).await;
        host.time(live, way, json!({ "type": "set_start" })).await;
    }
    create_and_delete(live, "`POST /api/rooms`", format!(r#"{{"id": "other", "scene": {json}}}"#)).await;
    create_and_delete(live, "`POST /api/rooms`, for a copy", json!({ "id": "other", "copy": ROOM }).to_string()).await;

    live.host.send("PUT", &format!("/api/rooms/{ROOM}/scene"), inputs::game(count, random)).await.json();
    for way in [Way::Socket, Way::Http] {
        host.referee(live, way, count).await;
    }
    get(live, "game").await;
    std::mem::take(&mut live.rows)
}

async fn create_and_delete(live: &mut Live, name: &str, body: String) {
    let api = live.host.clone();
    let created = live.time(name, api.send("POST", "/api/rooms", body)).await.json();
    let api = live.server.api.with_key(created["host_key"].as_str().unwrap());
    live.time("`DELETE` that room", api.send("DELETE", "/api/rooms/other", "")).await.json();
}

/// The ways to see a room.
async fn read(live: &mut Live) {
    let connect = live.connect();
    live.time(JOIN, async { connect.client().await.unwrap().next_frame().await.map(drop).unwrap() }).await;
    let connect = connect.stream(Stream::Plain);
    let plain = async { connect.client().await.unwrap().next_state().await.map(drop).unwrap() };
    live.time("Join the plain stream, likewise", plain).await;
    get(live, "state").await;
    get(live, "scene").await;
}

async fn get(live: &mut Live, what: &str) -> Reply {
    let (api, path) = (live.host.clone(), format!("/api/rooms/{ROOM}/{what}"));
    let reply = live.time(&format!("`GET {what}`"), api.get(&path)).await;
    assert_eq!(reply.status, 200, "{}", reply.text);
    reply
}
