//! What earlier releases stored still opens. Each fixture was written by a release's own binary.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ballroom::{Config, Nats};
use ballroom_protocol::ErrorCode;
use ballroom_protocol::client::Connect;
use ballroom_tests::{NatsServer, parsed, scenes};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::json;
use tempfile::TempDir;

use crate::{Running, refusal};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

fn config() -> Config {
    let trusted_proxies = vec!["127.0.0.1/32".parse().unwrap()];
    Config { host_key: Some("fixture".into()), trusted_proxies, ..Config::default() }
}

async fn open(name: &str) -> (TempDir, Running) {
    let data = TempDir::new().unwrap();
    std::fs::copy(fixture(name), data.path().join("rooms.sqlite")).unwrap();
    let running = Running::with(Config { data: Some(data.path().into()), ..config() }).await;
    (data, running)
}

#[tokio::test]
async fn the_first_releases_store_still_opens() {
    let (_data, running) = open("store-1.sqlite").await;
    let bodies = running.guest.state("main").await.bodies;
    let names: Vec<_> = bodies.iter().map(|body| body.name.as_deref().unwrap()).collect();
    assert_eq!(names, ["pin", "bob", "crate", "saved", "logged"]);
    assert_eq!(running.guest.get("/api/rooms/main/scene").await.json()["joints"][0]["kind"], "hinge");
    running.guest.command("main", scenes::spawn(9.0, 9.0)).await.refusal(403, "forbidden");
    assert!(!running.guest.state("browsed").await.bodies.is_empty());

    running.order(json!({ "type": "settings", "guests": "build" })).await;
    for body in &bodies[3..] {
        let remove = json!({ "type": "remove", "id": body.id });
        let stranger = running.guest.with("x-forwarded-for", "192.0.2.1");
        stranger.command("main", remove.clone()).await.refusal(403, "forbidden");
        running.guest.command("main", remove).await.json();
    }
    // That release signed with the SHA-256 of the room's secret and the player's id.
    running.order(json!({ "type": "settings", "locked": true })).await;
    running.connect().resume("1.4c1d46fde0c9cc1368d5e293fbfe9ef5").client().await.unwrap();
    running.order(json!({ "type": "reset" })).await;
    assert_eq!(running.host.state("main").await.bodies.len(), 3);
}

#[tokio::test]
async fn format_2_opens_from_sqlite_with_its_keys_tokens_and_owners() {
    let (_data, running) = open("store-2.sqlite").await;
    let tokens = ["1.efdf844da58ac432e1d22f543f4830bb", "2.e83c8792ca46880d08b35072d62fabb2"];
    assert_format_2_rooms(&running, "c5c4d3b67048f23bcd7c773a19213ee1", tokens).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn format_2_opens_from_nats_with_its_keys_tokens_and_owners() {
    #[derive(Deserialize)]
    struct Message {
        seq: u64,
        subject: String,
        data: String,
    }
    let streams: BTreeMap<String, Vec<Message>> =
        serde_json::from_slice(&std::fs::read(fixture("store-2.nats.json")).unwrap()).unwrap();
    let nats = NatsServer::with(NatsServer::JETSTREAM).await;
    let config = Config { nats: Nats { urls: vec![nats.url()], ..Nats::default() }, ..config() };
    // A first run makes the streams, which then start again from sequence 1.
    Running::with(config.clone()).await.server.shut_down().await.unwrap();
    let jetstream = crate::cluster::jetstream(&nats).await;
    for (name, messages) in streams {
        let settings = jetstream.get_stream(&name).await.unwrap().cached_info().config.clone();
        jetstream.delete_stream(&name).await.unwrap();
        jetstream.create_stream(settings).await.unwrap();
        let filler = messages[0].subject.clone() + ".filler";
        let publish = async |subject: &str, data: Vec<u8>| {
            jetstream.publish(subject.to_owned(), data.into()).await.unwrap().await.unwrap().sequence
        };
        let mut last = 0;
        for Message { seq, subject, data } in messages {
            while last + 1 < seq {
                last = publish(&filler, Vec::new()).await;
            }
            last = publish(&subject, BASE64_STANDARD.decode(data).unwrap()).await;
        }
    }
    let tokens = ["1.513b1e8cfaaff556878d99cb09d379aa", "2.93985f4a9ac4e97ebe7f386fefc1c9a4"];
    assert_format_2_rooms(&Running::with(config).await, "8ef207945126327ee848e0551775ea45", tokens).await;
}

/// The server that wrote these was killed. Its room `lab` was paused and locked, with one player removed, and a body
/// each from its scene, from a socket, from an address over HTTP, and from the host, whose was only in the log.
async fn assert_format_2_rooms(running: &Running, key: &str, [token, kicked]: [&str; 2]) {
    let (guest, host) = (&running.guest, running.guest.with_key(key));
    assert!(!guest.state("main").await.bodies.is_empty() && !guest.state("browsed").await.bodies.is_empty());
    guest.get("/api/rooms/lab/state").await.refusal(403, "locked");
    let state = guest.with_key(token).state("lab").await;
    let names: Vec<_> = state.bodies.iter().map(|body| body.name.as_deref().unwrap()).collect();
    assert_eq!(names, ["first", "by socket", "by address", "logged"]);
    let remove = |index: usize| json!({ "type": "remove", "id": state.bodies[index].id });

    let connect = |token| Connect::new(running.server.room_url("lab")).resume(token);
    assert_eq!(refusal(connect(kicked).client().await).code, ErrorCode::Kicked);
    let mut player = connect(token).client().await.unwrap();
    assert_eq!(refusal(player.request(parsed!(remove(2))).await).code, ErrorCode::Forbidden);
    player.request(parsed!(remove(1))).await.unwrap();

    host.command("lab", json!({ "type": "settings", "locked": false })).await.json();
    guest.command("lab", json!({ "type": "firework", "text": "Hi" })).await.refusal(403, "forbidden");
    guest.with("x-forwarded-for", "192.0.2.2").command("lab", remove(2)).await.refusal(403, "forbidden");
    guest.with("x-forwarded-for", "192.0.2.1").command("lab", remove(2)).await.json();
    assert_eq!(guest.state("lab").await.tick, state.tick, "it is still paused");
    host.command("lab", json!({ "type": "reset" })).await.json();
    assert_eq!(guest.state("lab").await.bodies.len(), 1);
}
