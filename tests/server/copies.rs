//! Copies and versions over HTTP, on a lone server and in a cluster.

use ballroom::{Config, Limits};
use ballroom_tests::{Api, Cluster, Process, scenes};
use futures_util::future::join_all;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Running, ballroom, config};

const SCHOOL: &str = "192.0.2.7";

async fn copy(api: &Api, room: &str) -> (String, Api) {
    let made = api.send("POST", "/api/rooms", json!({ "copy": room })).await.json();
    (made["id"].as_str().unwrap().into(), api.with_key(made["host_key"].as_str().unwrap()))
}

async fn hand_out_to_a_class(teacher: &Api, servers: &[&Api]) {
    let teacher = teacher.with_key(&teacher.create("lesson", scenes::gas(20)).await);
    for command in [scenes::spawn(1.0, 1.0), json!({ "type": "pause" })] {
        teacher.command("lesson", command).await.json();
    }
    let original = teacher.state("lesson").await.bodies;
    let pupils: Vec<_> = servers.iter().map(|api| api.with("x-forwarded-for", SCHOOL)).collect();
    let copies = join_all(pupils.iter().cycle().take(40).map(|pupil| copy(pupil, "lesson"))).await;

    let (first, pupil) = &copies[0];
    teacher.command(first, json!({ "type": "clear" })).await.refusal(403, "wrong_key");
    pupil.command("lesson", json!({ "type": "clear" })).await.refusal(403, "wrong_key");
    pupil.command(first, json!({ "type": "clear" })).await.json();
    assert_eq!(pupil.state(first).await.bodies, []);
    for (room, pupil) in &copies[1..] {
        assert_eq!(pupil.state(room).await.bodies, original);
    }
    // A reset returns to what was handed out, and not to the teacher's first scene.
    pupil.command(first, json!({ "type": "reset" })).await.json();
    let positions =
        |bodies: &[ballroom_protocol::state::BodyState]| bodies.iter().map(|body| body.position).collect::<Vec<_>>();
    assert_eq!(positions(&pupil.state(first).await.bodies), positions(&original));
}

#[tokio::test(flavor = "multi_thread")]
async fn forty_pupils_behind_one_address_each_get_a_paused_copy_of_their_own() {
    let trusted_proxies = vec!["127.0.0.1/32".parse().unwrap()];
    let running = Running::with(Config { trusted_proxies, ..config(scenes::one_ball()) }).await;
    hand_out_to_a_class(&running.guest, &[&running.guest]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn so_they_do_through_any_node_of_a_cluster() {
    let cluster = Cluster::start(2, ballroom, &["--trust-proxy", "127.0.0.1/32"]).await;
    hand_out_to_a_class(&cluster.nodes[0].api, &[&cluster.nodes[0].api, &cluster.nodes[1].api]).await;
}

#[tokio::test]
async fn a_copy_needs_what_reading_needs_and_keeps_to_its_makers_limits() {
    let limits = Limits { max_bodies: 10, ..Limits::default() };
    let trusted_proxies = vec!["127.0.0.1/32".parse().unwrap()];
    let running = Running::with(Config { limits, trusted_proxies, ..config(scenes::gas(20)) }).await;
    let post = async |api: &Api, body: Value| api.send("POST", "/api/rooms", body).await;
    let (guest, main) = (&running.guest, json!({ "copy": "Main" }));
    post(&guest.with("x-forwarded-for", SCHOOL), main.clone()).await.refusal(413, "too_large");
    post(guest, json!({ "copy": "nowhere" })).await.refusal(404, "no_such_room");
    post(guest, json!({ "copy": "main", "scene": "gas" })).await.refusal(400, "invalid");
    assert_eq!((guest.get("/r/main/copy").await.status, guest.metric("rooms").await), (200, 1.0));

    let player = running.client().await;
    running.order(json!({ "type": "settings", "locked": true })).await;
    post(guest, main).await.refusal(403, "locked");
    for insider in [&running.host, &guest.with_key(&player.welcome().resume)] {
        assert_eq!(guest.state(&copy(insider, "main").await.0).await.bodies.len(), 20);
    }
}

#[tokio::test]
async fn versions_and_people_are_for_the_host_alone() {
    let running = Running::scene(scenes::one_ball()).await;
    let player = running.connect().name("Ada").client().await.unwrap();
    running.order(json!({ "type": "clear" })).await;
    for path in ["/api/rooms/main/versions", "/api/rooms/main/people"] {
        running.guest.get(path).await.refusal(401, "key_needed");
        running.guest.with_key(&player.welcome().resume).get(path).await.refusal(403, "wrong_key");
    }
    let versions = running.host.get("/api/rooms/main/versions").await.json();
    let time = versions[0]["time"].as_u64().unwrap();
    assert!(std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() - time < 60);
    assert_eq!(versions, json!([{ "version": 1, "time": time, "reason": "clear", "bodies": 1 }]));
    let people = running.host.get("/api/rooms/main/people").await.json();
    assert_eq!(
        people,
        json!([{ "player": player.welcome().player, "name": "Ada", "presence": "here", "host": false }])
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn versions_keep_to_the_storage_quota_and_go_with_their_room() {
    let args = ["--trust-proxy", "127.0.0.1", "--max-store-mb-per-address", "1", "--scene", "pendulum"];
    let data = TempDir::new().unwrap();
    let lone = Process::serve(ballroom(), &[&args[..], &["--data", data.path().to_str().unwrap()]].concat());
    let cluster = Cluster::start(1, ballroom, &args).await;
    let mut chunks = crate::cluster::jetstream(&cluster.nats).await.get_stream("ballroom-chunks").await.unwrap();

    let fill = async |server: &Process| {
        let visitor = server.api.with("x-forwarded-for", SCHOOL);
        let host = visitor.with_key(&visitor.create("lab", scenes::gas(800)).await);
        for kind in ["pause"].into_iter().chain(["keep"; 12]) {
            host.command("lab", json!({ "type": kind })).await.json();
        }
        let kept = host.get("/api/rooms/lab/versions").await.json().as_array().unwrap().len();
        assert!((2..12).contains(&kept), "{kept}");
        (host, kept)
    };
    let ((_, kept), (host, _)) = tokio::join!(fill(&lone), fill(&cluster.nodes[0]));
    drop(lone);
    let store = rusqlite::Connection::open(data.path().join("rooms.sqlite")).unwrap();
    let select = "SELECT count(*), sum(length(bytes)), (SELECT charge FROM rooms WHERE id = 'lab') FROM versions";
    let (stored, bytes, charge): (u32, u32, u32) = store.query_one(select, [], |row| row.try_into()).unwrap();
    assert!(stored as usize == kept && bytes < charge && charge <= 1 << 20, "{stored}, {bytes} and {charge}");

    assert!((bytes.into()..1 << 20).contains(&chunks.info().await.unwrap().state.bytes));
    host.send("DELETE", "/api/rooms/lab", "").await.json();
    assert!(chunks.info().await.unwrap().state.bytes < 20_000, "only main is left");
}
