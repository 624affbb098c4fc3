//! The HTTP routes.

use ballroom::Config;
use ballroom_protocol::ErrorCode;
use ballroom_protocol::client::Client;
use ballroom_tests::{eventually, scenes};
use serde_json::json;

use crate::{Running, next_error};

#[tokio::test]
async fn a_room_is_created_played_in_and_deleted_by_its_host_alone() {
    let Running { guest, host: mains_host, server } = Running::with(Config::default()).await;
    let created = guest.send("POST", "/api/rooms", json!({ "id": "Lab-1", "scene": scenes::one_ball() })).await;
    assert_eq!((created.status, &created.json()["url"]), (201, &json!(server.room_url("lab-1"))));
    let host = guest.with_key(created.json()["host_key"].as_str().unwrap());
    guest.send("POST", "/api/rooms", json!({ "id": "lab-1", "scene": "gas" })).await.refusal(409, "taken");

    let id = guest.command("lab-1", scenes::spawn(9.0, 9.0)).await.json()["id"].clone();
    let state = guest.get("/api/rooms/lab-1/state").await.json();
    assert_eq!(state["bodies"][0]["name"], "ball");
    assert_eq!(
        state["bodies"][1],
        json!({ "id": id, "position": [9.0, 9.0], "angle": 0.0, "velocity": [0.0, 0.0], "spin": 0.0 })
    );

    let mut viewer = Client::connect(server.room_url("lab-1")).await.unwrap();
    guest.send("DELETE", "/api/rooms/lab-1", "").await.refusal(401, "key_needed");
    mains_host.send("DELETE", "/api/rooms/lab-1", "").await.refusal(403, "wrong_key");
    host.send("DELETE", "/api/rooms/lab-1", "").await.json();
    assert_eq!(next_error(&mut viewer).await.code, ErrorCode::NoSuchRoom);
    guest.get("/api/rooms/lab-1/state").await.refusal(404, "no_such_room");
    mains_host.send("DELETE", "/api/rooms/main", "").await.refusal(403, "forbidden");
}

#[tokio::test]
async fn every_listed_scene_opens_in_a_room_with_an_unguessable_id() {
    let Running { guest, server: _server, .. } = Running::with(Config::default()).await;
    let scenes = guest.get("/api/scenes").await.json();
    assert!(scenes.as_array().unwrap().iter().any(|scene| scene["name"] == "playground" && scene["title"].is_string()));
    for scene in scenes.as_array().unwrap() {
        let created = guest.send("POST", "/api/rooms", json!({ "scene": scene["name"] })).await.json();
        let (id, key) = (created["id"].as_str().unwrap(), created["host_key"].as_str().unwrap());
        assert!(id.len() >= 24 && key.len() >= 32);
        guest.with_key(key).send("DELETE", &format!("/api/rooms/{id}"), "").await.json();
    }
}

#[tokio::test]
async fn an_exported_scene_makes_the_same_room() {
    let running = Running::scene(scenes::one_ball()).await;
    running.order(scenes::spawn(20.0, 3.0)).await;
    let scene = running.guest.get("/api/rooms/main/scene").await.json();
    running.guest.create("copy", scene).await;
    assert_eq!(running.guest.state("copy").await.bodies, running.guest.state("main").await.bodies);
}

#[tokio::test]
async fn a_room_stands_still_until_a_request_names_it_and_then_runs_unwatched() {
    let running = Running::scene(scenes::gas(10)).await;
    running.guest.create("other", json!("gas")).await;
    eventually("the other room has run", async || (running.guest.state("other").await.tick > 30).then_some(())).await;
    assert!(running.guest.state("main").await.tick < 10);
    eventually("main has run", async || (running.guest.state("main").await.tick > 30).then_some(())).await;
}

#[tokio::test]
async fn pages_come_with_their_policy_and_assets_are_cached() {
    let Running { guest, server: _server, .. } = Running::with(Config::default()).await;
    for (path, status) in
        [("/", 200), ("/r/main", 200), ("/r/MAIN/", 200), ("/r/main/remote", 200), ("/r/nowhere", 404)]
    {
        let page = guest.get(path).await;
        assert_eq!(page.status, status, "{path}");
        assert!(page.headers["content-security-policy"].to_str().unwrap().contains("default-src 'none'"));
    }
    let plain = guest.get("/assets/viewer.js").await;
    assert_eq!(
        guest.with("accept-encoding", "gzip").get("/assets/viewer.js").await.headers["content-encoding"],
        "gzip"
    );
    let again = guest.with("if-none-match", plain.headers["etag"].to_str().unwrap()).get("/assets/viewer.js").await;
    assert_eq!((plain.status, again.status), (200, 304));
}

#[tokio::test]
async fn the_openapi_document_is_whole_and_each_read_that_it_lists_works() {
    let Running { guest, host, server: _server } = Running::scene(scenes::one_ball()).await;
    let reply = guest.get("/api/openapi.json").await;
    let document = reply.json();
    let references: Vec<_> =
        reply.text.split("\"$ref\":\"#").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert!(references.contains(&"/components/schemas/Command"));
    assert!(references.iter().all(|reference| document.pointer(reference).is_some()));
    for (path, _) in document["paths"].as_object().unwrap().iter().filter(|(_, methods)| methods["get"].is_object()) {
        assert_eq!(host.get(&path.replace("{room}", "main")).await.status, 200, "{path}");
    }
}

#[tokio::test]
async fn metrics_count_ticks_clients_bytes_and_refusals() {
    let running = Running::scene(scenes::gas(10)).await;
    let (mut client, api) = (running.client().await, &running.guest);
    crate::watch(&mut client, 10).await;
    api.get("/nothing").await.refusal(404, "not_found");
    assert_eq!(api.get("/healthz").await.json()["status"], "ok");
    assert_eq!([api.metric("clients").await, api.metric("refusals_total{code=\"not_found\"}").await], [1.0, 1.0]);
    assert!(api.metric("tick_seconds_count").await >= 9.0 && api.metric("sent_bytes_total").await > 100.0);
    client.close().await.unwrap();
    eventually("the client has gone", async || (api.metric("clients").await == 0.0).then_some(())).await;
}
