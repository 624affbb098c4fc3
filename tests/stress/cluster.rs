//! What a cluster costs beside a lone server, and how long its failures last. Three nodes, NATS and the clients share
//! two cores and talk over loopback.

use std::process::Command;
use std::time::{Duration, Instant};

use ballroom_protocol::client::Client;
use ballroom_protocol::load::{Load, Report};
use ballroom_protocol::message::ServerMessage;
use ballroom_tests::{Cluster, Process, scenes};
use serde_json::Value;
use tokio::task::JoinSet;

use crate::rig::{Cores, Rig};
use crate::scores::{Scores, rounded};

pub async fn run(seconds: f64, scores: &mut Scores) {
    latency(seconds / 2.0, scores).await;
    failures(scores).await;
    many_rooms(seconds / 2.0, scores).await;
    traffic(seconds / 4.0, scores).await;
}

/// Answers with the node that runs `main`, taken out of the cluster's list.
async fn start(scene: &Value) -> (Cluster, Process) {
    let binary = || Command::new(std::env::current_exe().unwrap().with_file_name("ballroom"));
    let mut cluster = Cluster::start(3, binary, &[]).await;
    let owner = cluster.nodes.remove(cluster.owner().await);
    owner.api.with_key(Cluster::KEY).send("PUT", "/api/rooms/main/scene", scene).await.json();
    (cluster, owner)
}

async fn latency(seconds: f64, scores: &mut Scores) {
    let scene = scenes::pit(500);
    let time = async |node: &Process| {
        let report = Load { players: 100, ..Load::new(&node.url, 100, seconds) }.run().await.unwrap();
        assert!(report.passed());
        let mut edits = Vec::new();
        for _ in 0..101 {
            let start = Instant::now();
            node.api.command("main", scenes::spawn(1.0, 20.0)).await.json();
            edits.push(start.elapsed());
        }
        edits.sort();
        [
            report.input_to_snapshot_ms.p50.unwrap(),
            report.input_to_snapshot_ms.p99.unwrap(),
            edits[50].as_secs_f64() * 1000.0,
        ]
    };
    let alone = time(&Rig::start(&scene, Cores::Shared).server).await;
    let (cluster, _owner) = start(&scene).await;
    let relayed = time(&cluster.nodes[0]).await;

    scores.table(&["Milliseconds", "A lone server", "Through a relay", "Target"]);
    let target = scores.judge(relayed[0] - alone[0], ..5.0, "under 5 more");
    let names = ["Input to snapshot with 100 players, p50", "The same, p99", "A stored `spawn` over HTTP, p50"];
    for (index, (name, target)) in names.into_iter().zip([&*target, "", ""]).enumerate() {
        scores.row(&[name, &rounded(alone[index]), &rounded(relayed[index]), target]);
    }
}

async fn failures(scores: &mut Scores) {
    scores.heading("Seconds without play");
    let (small, big) = (scenes::gas(1000), scenes::gas(50_000));
    for (signal, scene, rooms, what, target) in [
        ("TERM", &small, 1, "1,000 balls", 1.0),
        ("TERM", &big, 1, "50,000 balls", 1.0),
        ("KILL", &small, 1, "1,000 balls", 5.0),
        ("STOP", &small, 1, "1,000 balls", 5.0),
        ("TERM", &scenes::one_ball(), 600, "200 quiet rooms", 1.0),
        ("KILL", &scenes::one_ball(), 600, "200 quiet rooms", 5.0),
    ] {
        let (cluster, owner) = start(scene).await;
        let (api, mut viewers) = (&cluster.nodes[0].api, Vec::new());
        for room in (1..rooms).map(|number| format!("room-{number}")).chain(["main".into()]) {
            if room != "main" {
                api.create(&room, scene.clone()).await;
            }
            viewers.push(Client::connect(api.room_url(&room)).await.unwrap());
        }
        let mut watching: JoinSet<_> = viewers.into_iter().map(pause_before_second_keyframe).collect();
        tokio::time::sleep(Duration::from_secs(1)).await;

        let (moving, start) = (owner.api.metric("rooms").await as usize, Instant::now());
        owner.signal(signal);
        let mut longest = Duration::ZERO;
        for _ in 0..moving {
            longest = longest.max(watching.join_next().await.unwrap().unwrap().min(start.elapsed()));
        }
        scores.at_most(&format!("SIG{signal} to the owner of {what}"), longest.as_secs_f64(), target);
    }
}

/// A room's new owner starts with a keyframe.
async fn pause_before_second_keyframe(mut viewer: Client) -> Duration {
    viewer.next_frame().await.unwrap();
    let mut last = Instant::now();
    loop {
        if let ServerMessage::Snapshot(snapshot) = viewer.next_message().await.unwrap() {
            let pause = std::mem::replace(&mut last, Instant::now()).elapsed();
            if snapshot.keyframe.is_some() {
                return pause;
            }
        }
    }
}

/// The cores that each process uses while a load is measured, and the bytes a second that `owner` sends to relays.
async fn measure(load: Load, cluster: &Cluster, owner: &Process) -> (Report, Vec<f64>, f64) {
    let read = async || {
        let mut counts = vec![cluster.nats.cpu_seconds(), owner.cpu_seconds()];
        counts.extend(cluster.nodes.iter().map(Process::cpu_seconds));
        counts.push(owner.api.metric("link_bytes_total").await);
        counts
    };
    let costs = async {
        while !load.tally.progress().is_measuring {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        let (start, before) = (Instant::now(), read().await);
        tokio::time::sleep(load.duration.mul_f64(0.9)).await;
        read()
            .await
            .iter()
            .zip(before)
            .map(|(after, before)| (after - before) / start.elapsed().as_secs_f64())
            .collect::<Vec<_>>()
    };
    let (report, mut cores) = tokio::join!(async { load.run().await.unwrap() }, costs);
    assert!(report.passed());
    let bytes = cores.pop().unwrap();
    (report, cores, bytes)
}

async fn many_rooms(seconds: f64, scores: &mut Scores) {
    scores.heading("100 rooms of 100 moving balls, each with a viewer on all three nodes");
    let (cluster, owner) = start(&scenes::one_ball()).await;
    let nodes = [&owner, &cluster.nodes[0], &cluster.nodes[1]];
    let mut rooms = Vec::new();
    for room in (0..100).map(|number| format!("room-{number}")) {
        owner.api.create(&room, scenes::gas(100)).await;
        rooms.extend(nodes.map(|node| node.api.room_url(&room)));
    }
    let (report, cores, _) = measure(Load { rooms, ..Load::new("", 300, seconds) }, &cluster, &owner).await;
    scores.at_least("Ticks a second", report.ticks_per_s, 59.0);
    scores.note("Cores for the nodes, in all", cores[1..].iter().sum());
    scores.note("Cores for NATS", cores[0]);
}

async fn traffic(seconds: f64, scores: &mut Scores) {
    let (cluster, owner) = start(&scenes::gas(1000)).await;
    scores.table(&["Viewers of 1,000 gas balls", "KB/s from the owner", "Owner's cores", "A relay's cores", "Target"]);
    let mut for_one = None;
    for (nodes, viewers) in [(1, 10), (1, 2000), (2, 2000)] {
        let rooms = cluster.nodes[..nodes].iter().map(|node| node.url.clone()).collect();
        let ramp = Duration::from_secs_f64(viewers as f64 / 2000.0);
        let (_, cores, bytes) =
            measure(Load { rooms, ramp, ..Load::new("", viewers, seconds) }, &cluster, &owner).await;
        let most = *for_one.get_or_insert(bytes) * nodes as f64 * 1.2;
        let target = scores.judge(bytes, ..=most, &format!("≤ {} KB/s", rounded(most / 1000.0)));
        let name = format!("{viewers} on {}", ["one relay", "two relays"][nodes - 1]);
        scores.row(&[&name, &rounded(bytes / 1000.0), &rounded(cores[1]), &rounded(cores[2]), &target]);
    }
}
