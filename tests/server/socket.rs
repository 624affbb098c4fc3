//! The WebSocket and its three streams.

use ballroom_protocol::ErrorCode;
use ballroom_protocol::client::{Connect, Stream};
use ballroom_protocol::event::Event;
use ballroom_protocol::message::ServerMessage;
use ballroom_protocol::prop::Prop;
use ballroom_tests::{parsed, scenes};
use serde_json::{Value, json};
use tungstenite::Message;

use crate::{Running, next_error, refusal};

#[tokio::test]
async fn any_websocket_library_with_messagepack_is_a_client() {
    let running = Running::scene(scenes::one_ball()).await;
    let address = format!("ws://{}/r/main/ws?stream=plain", running.server.address());
    let script = move || {
        let (mut socket, _) = tungstenite::connect(address).unwrap();
        let mut spawn = scenes::spawn(9.0, 9.0);
        spawn["seq"] = json!(7);
        socket.send(Message::binary(rmp_serde::to_vec(&spawn).unwrap())).unwrap();
        socket.send(Message::text("hello")).unwrap();
        let frames = std::iter::from_fn(|| socket.read().ok()).filter(Message::is_binary);
        let (mut heard, mut awaited) = (Vec::new(), vec!["ok", "error", "state"]);
        for message in frames.map(|frame| rmp_serde::from_slice::<Value>(&frame.into_data()).unwrap()) {
            awaited.retain(|kind| message["type"] != *kind);
            heard.push(message);
            if awaited.is_empty() {
                break;
            }
        }
        heard
    };
    let heard = tokio::task::spawn_blocking(script).await.unwrap();
    let first = |kind| heard.iter().find(|message| message["type"] == kind).unwrap();
    assert_eq!((&heard[0]["type"], &heard[0]["protocol"]), (&json!("welcome"), &json!(1)));
    assert_eq!(*first("ok"), json!({ "type": "ok", "seq": 7, "id": 1 }));
    assert_eq!(first("error")["code"], "malformed");
    assert_eq!(first("state")["bodies"][0]["position"], json!([5.0, 5.0]));
}

#[tokio::test]
async fn one_client_throws_and_another_sees_the_ball_fly() {
    let running = Running::scene(scenes::one_ball()).await;
    let (mut thrower, mut watcher) = (running.client().await, running.client().await);
    thrower.request(parsed!({ "type": "grab", "at": [5, 5] })).await.unwrap();
    thrower.request(parsed!({ "type": "release", "velocity": [20, 0] })).await.unwrap();
    watcher.until_frame(|frame| frame.positions[0].x > 10.0).await.unwrap();
}

#[tokio::test]
async fn a_firework_by_http_reaches_viewers_and_a_controller_hears_only_its_burst() {
    let running = Running::scene(scenes::one_ball()).await;
    let (mut viewer, mut controller) =
        (running.client().await, running.connect().stream(Stream::None).client().await.unwrap());
    running.guest.command("main", json!({ "type": "firework", "at": [16, 3] })).await.json();
    viewer.until_frame(|frame| frame.props.values().any(|prop| matches!(**prop, Prop::Firework(_)))).await.unwrap();
    let burst = controller.until(|message| match message {
        ServerMessage::Snapshot(_) | ServerMessage::State(_) => panic!("a controller was sent the world"),
        ServerMessage::Event(Event::Burst { at, .. }) => Some(at),
        _ => None,
    });
    assert_eq!(burst.await.unwrap(), [16.0, 3.0]);
}

#[tokio::test]
async fn a_returning_player_is_the_same_one_and_still_owns_their_ball() {
    let running = Running::scene(scenes::one_ball()).await;
    let mut first = running.client().await;
    let id = first.request(parsed!(scenes::spawn(9.0, 9.0))).await.unwrap().id;
    let mut stranger = running.connect().resume("1.forged").client().await.unwrap();
    assert_eq!(refusal(stranger.request(parsed!({ "type": "remove", "id": id })).await).code, ErrorCode::Forbidden);

    let mut second = running.connect().resume(&first.welcome().resume).client().await.unwrap();
    assert_eq!(second.welcome().player, first.welcome().player);
    assert_eq!(next_error(&mut first).await.code, ErrorCode::Replaced);
    second.request(parsed!({ "type": "remove", "id": id })).await.unwrap();
}

#[tokio::test]
async fn a_missing_room_and_a_stopping_server_are_explained_on_the_socket() {
    let running = Running::scene(scenes::one_ball()).await;
    assert_eq!(refusal(Connect::new(running.server.room_url("nowhere")).client().await).code, ErrorCode::NoSuchRoom);
    let mut client = running.client().await;
    let listening = async move { next_error(&mut client).await };
    let (stopped, error) = tokio::join!(running.server.shut_down(), listening);
    stopped.unwrap();
    assert_eq!(error.code, ErrorCode::Restarting);
}

#[tokio::test]
async fn the_snapshot_rate_follows_the_scene_or_else_the_size_of_the_room() {
    let mut slow = scenes::gas(10);
    slow["world"]["snapshot_rate"] = json!(20);
    for (scene, ticks_apart) in [(scenes::gas(10), 1), (scenes::gas(1000), 2), (slow, 3)] {
        let running = Running::scene(scene).await;
        let (mut client, mut ticks) = (running.client().await, Vec::new());
        for _ in 0..21 {
            ticks.push(client.next_frame().await.unwrap().tick);
        }
        let mut gaps: Vec<_> = ticks.windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.sort_unstable();
        assert_eq!(gaps[gaps.len() / 2], ticks_apart);
    }
}
