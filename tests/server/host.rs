//! What the host can do, and guests cannot.

use ballroom::Config;
use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::ServerMessage;
use ballroom_protocol::prop::Prop;
use ballroom_tests::{parsed, scenes};
use serde_json::json;

use crate::{Running, next_error, refusal};

#[tokio::test]
async fn a_hosts_command_needs_the_key_even_on_loopback() {
    let running = Running::scene(scenes::one_ball()).await;
    let mut client = running.client().await;
    for kind in ["pause", "resume", "step", "clear", "reset"] {
        running.guest.command("main", json!({ "type": kind })).await.refusal(401, "key_needed");
        running.guest.with_key("guess").command("main", json!({ "type": kind })).await.refusal(403, "wrong_key");
        assert_eq!(refusal(client.request(parsed!({ "type": kind })).await).code, ErrorCode::Forbidden);
    }
    assert_eq!(refusal(client.request(parsed!({ "type": "host", "key": "guess" })).await).code, ErrorCode::WrongKey);
    client.request(parsed!({ "type": "host", "key": running.server.host_key() })).await.unwrap();
    client.request(parsed!({ "type": "clear" })).await.unwrap();
    assert_eq!(running.guest.state("main").await.bodies, []);
}

#[tokio::test]
async fn the_host_decides_whether_guests_watch_play_or_build() {
    let running = Running::scene(scenes::one_ball()).await;
    let mut guest = running.client().await;
    let message = json!({ "type": "firework", "text": "hi" });
    let mut labelled = scenes::spawn(20.0, 9.0);
    labelled["body"]["label"] = json!("hi");
    let attempts = [json!({ "type": "tap", "at": [5, 5] }), scenes::spawn(9.0, 9.0), message, labelled];
    for (settings, expected) in [
        (json!({ "type": "settings", "guests": "watch" }), [false, false, false, false]),
        (json!({ "type": "settings", "guests": "play" }), [true, false, true, false]),
        (json!({ "type": "settings", "guests": "build", "messages": false }), [true, true, false, false]),
    ] {
        running.order(settings).await;
        for (attempt, is_allowed) in attempts.iter().zip(expected) {
            assert_eq!(guest.request(parsed!(attempt)).await.is_ok(), is_allowed, "{attempt}");
            assert_eq!(running.guest.command("main", attempt.clone()).await.status, if is_allowed { 200 } else { 403 });
        }
    }
}

#[tokio::test]
async fn a_locked_room_admits_only_its_host_and_those_who_were_in_it_and_not_removed() {
    let running = Running::scene(scenes::one_ball()).await;
    let (mut friend, mut pest) = (running.client().await, running.client().await);
    running.order(json!({ "type": "settings", "locked": true })).await;
    friend.until(|message| matches!(message, ServerMessage::Room(room) if room.locked).then_some(())).await.unwrap();
    running.order(json!({ "type": "kick", "player": pest.welcome().player })).await;

    assert_eq!(next_error(&mut pest).await.code, ErrorCode::Kicked);
    assert_eq!(refusal(running.connect().resume(&pest.welcome().resume).client().await).code, ErrorCode::Kicked);
    assert_eq!(refusal(running.connect().client().await).code, ErrorCode::Locked);
    running.guest.command("main", json!({ "type": "firework" })).await.refusal(403, "locked");
    for export in ["state", "scene", "history.csv"].map(|export| format!("/api/rooms/main/{export}")) {
        running.guest.get(&export).await.refusal(403, "locked");
        for refused in ["guess", &pest.welcome().resume] {
            running.guest.with_key(refused).get(&export).await.refusal(403, "locked");
        }
        for accepted in [running.server.host_key(), &friend.welcome().resume] {
            assert_eq!(running.guest.with_key(accepted).get(&export).await.status, 200);
        }
    }
    running.connect().resume(&friend.welcome().resume).client().await.unwrap();
    running.connect().key(running.server.host_key()).client().await.unwrap();

    // A page cannot set a header, so it sends the key as its first message.
    let (address, key) = (running.server.address(), running.server.host_key().to_owned());
    let knock = move || {
        let (mut socket, _) = tungstenite::connect(format!("ws://{address}/r/main/ws")).unwrap();
        socket.send(rmp_serde::to_vec(&json!({ "type": "host", "key": key })).unwrap().into()).unwrap();
        ServerMessage::decode(&socket.read().unwrap().into_data()).unwrap()
    };
    assert!(matches!(tokio::task::spawn_blocking(knock).await.unwrap(), ServerMessage::Welcome(_)));
}

#[tokio::test]
async fn a_new_scene_keeps_the_people_and_reuses_no_id() {
    let running = Running::scene(scenes::one_ball()).await;
    let mut viewer = running.connect().name("Zoë <b>").client().await.unwrap();
    let file = "[world]\nsize = [8, 4]\n[[bodies]]\nshape = { circle = 1 }\nposition = [2, 1]\n";
    running.host.send("PUT", "/api/rooms/main/scene", file).await.json();
    let frame = viewer.until_frame(|frame| frame.size.x == 8.0).await.unwrap();
    assert_eq!(frame.ids[0].0, 1);
    assert!(frame.props.values().any(|prop| matches!(&**prop, Prop::Player(player) if player.name == "Zoë <b>")));

    running.order(json!({ "type": "reset" })).await;
    viewer.until_frame(|frame| frame.ids[0].0 == 2 && frame.size.x == 8.0).await.unwrap();
    running.order(json!({ "type": "load", "scene": "gas" })).await;
    viewer.until_frame(|frame| frame.ids[0].0 == 3 && frame.ids.len() > 1).await.unwrap();
}

#[tokio::test]
async fn a_reset_reuses_no_id_even_of_the_bodies_that_appear_while_it_is_built() {
    let mut scene = scenes::gas(1000);
    let spawn = json!({ "spawn": { "body": { "tag": "drop", "shape": { "circle": 0.1 }, "position": [1, 1] } } });
    scene["triggers"] = json!([{ "when": { "every": 0.017 }, "do": [{ "remove": "drop" }, spawn] }]);
    let running = Running::scene(scene).await;
    let mut viewer = running.client().await;
    let (first, mut highest) = viewer.next_frame().await.map(|frame| (frame.ids[0], frame.ids[0])).unwrap();
    viewer.send(parsed!({ "type": "host", "key": running.server.host_key() })).await.unwrap();
    viewer.send(parsed!({ "type": "reset" })).await.unwrap();
    loop {
        let ids = &viewer.next_frame().await.unwrap().ids;
        if ids[0] != first {
            break assert!(ids[0] > highest, "{} was in use until {highest}", ids[0]);
        }
        highest = *ids.last().unwrap();
    }
}

#[tokio::test]
async fn commands_that_follow_a_new_scene_wait_for_it() {
    let running = Running::scene(scenes::gas(50)).await;
    let mut host = running.connect().key(running.server.host_key()).client().await.unwrap();
    host.send(parsed!({ "type": "load", "scene": "no such scene" })).await.unwrap();
    host.send(parsed!({ "type": "load", "scene": "pendulum" })).await.unwrap();
    host.send(parsed!(scenes::spawn(3.0, 3.0))).await.unwrap();
    assert_eq!(next_error(&mut host).await.code, ErrorCode::InvalidScene);
    let last = host.request(parsed!(scenes::spawn(5.0, 3.0))).await.unwrap().id.unwrap();

    let bodies = running.guest.state("main").await.bodies;
    assert!(bodies.iter().any(|body| body.name.as_deref() == Some("bob")));
    assert_eq!((bodies[0].id.0, bodies.len() as u32), (50, last.0 - 49));
}

#[tokio::test]
async fn with_an_operator_key_only_the_operator_creates_rooms_and_hosts_them_all() {
    let running = Running::with(Config { operator_key: Some("sesame".into()), ..Config::default() }).await;
    running.guest.send("POST", "/api/rooms", "{}").await.refusal(401, "key_needed");
    running.host.send("POST", "/api/rooms", "{}").await.refusal(403, "wrong_key");
    let operator = running.guest.with_key("sesame");
    operator.create("class", scenes::one_ball()).await;
    running.guest.command("class", scenes::spawn(9.0, 9.0)).await.json();
    operator.command("class", json!({ "type": "pause" })).await.json();
    operator.send("DELETE", "/api/rooms/class", "").await.json();
}
