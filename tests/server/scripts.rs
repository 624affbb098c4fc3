//! The example scripts, and the events that a script hears.

use std::process::Command;

use ballroom::Config;
use ballroom_protocol::client::{Client, Stream};
use ballroom_protocol::command::Shell;
use ballroom_protocol::event::Event;
use ballroom_protocol::message::ServerMessage;
use ballroom_tests::{parsed, scenes};
use serde_json::{Value, json};

use crate::Running;

/// What an example prints. Its Python packages are those that `tests/run` fetches.
async fn run_example(interpreter: &str, file: &str, arguments: &[&str]) -> String {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
    let mut command = Command::new(interpreter);
    command.arg(format!("{root}/docs/examples/{file}")).args(arguments);
    command.env("PYTHONPATH", format!("{root}/target/tools/python")).env("no_proxy", "*");
    let output = tokio::task::spawn_blocking(move || command.output().unwrap()).await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Reads until each of these has been heard, in any order. They are compared as the maps that a script would see.
async fn hear(script: &mut Client, mut awaited: Vec<Value>) {
    let heard_all = script.until(|message| {
        let ServerMessage::Event(mut event) = message else { return None };
        if let Event::Contact { impulse, .. } = &mut event {
            *impulse = impulse.round();
        }
        awaited.retain(|awaited| *awaited != json!(event));
        awaited.is_empty().then_some(())
    });
    assert!(heard_all.await.is_ok(), "never heard {awaited:?}");
}

#[tokio::test]
async fn the_curl_example_launches_a_firework() {
    let running = Running::scene(scenes::one_ball()).await;
    let mut watcher = running.connect().stream(Stream::None).client().await.unwrap();
    run_example("sh", "firework.sh", &[&running.server.url()]).await;
    let burst = ServerMessage::Event(Event::Burst { at: [16.0, 12.0], shell: Shell::Heart });
    watcher.until(|message| (message == burst).then_some(())).await.unwrap();
}

#[tokio::test]
async fn the_python_example_juggles_in_the_playground_and_tidies_up() {
    let running = Running::with(Config::default()).await;
    let bodies = running.guest.state("main").await.bodies.len();
    let address = format!("ws://{}/r/main/ws", running.server.address());
    let printed = tokio::time::timeout(ballroom_tests::PATIENCE, run_example("python3", "juggler.py", &[&address]))
        .await
        .unwrap();
    assert!(printed.contains("'name': 'Juggler'") && printed.contains("kick 3"), "{printed}");
    assert_eq!(running.guest.state("main").await.bodies.len(), bodies);
}

#[tokio::test]
async fn the_python_referee_punishes_a_third_kick_running() {
    let running = Running::scene(json!({
        "world": { "size": [32, 18], "gravity": [0, 0] },
        "avatar": { "shape": { "circle": 0.5 }, "position": [4, 9], "kick": { "speed": 0, "reach": 9 } },
        "bodies": [{ "name": "ball", "shape": { "circle": 0.5 }, "position": [8, 9] }],
        "teams": [{ "name": "red", "color": "red" }, { "name": "blue", "color": "blue" }],
        "match": { "score": 1 },
    }))
    .await;
    let mut ann = running.connect().name("Ann").client().await.unwrap();
    let arguments = [&format!("ws://{}/r/main/ws", running.server.address()), running.server.host_key()];
    let hog = async {
        hear(&mut ann, vec![json!({ "event": "match", "moment": "start" })]).await;
        for down in [json!(["action"]), json!([])].iter().cycle().take(5) {
            ann.request(parsed!({ "type": "keys", "down": down })).await.unwrap();
        }
    };
    let (printed, ()) = tokio::join!(run_example("python3", "referee.py", &arguments), hog);
    assert_eq!(printed.trim(), "Full time. The winner is blue");
    let game = running.guest.get("/api/rooms/main/game").await.json();
    assert_eq!(
        (&game["phase"], &game["winner"], &game["teams"][1]["players"]),
        (&json!("over"), &json!("blue"), &json!([]))
    );
    assert_eq!(running.guest.state("main").await.bodies[1].player, Some(ann.welcome().player));
}

#[tokio::test]
async fn each_kind_of_event_reaches_a_script_on_either_of_its_streams() {
    let running = Running::scene(json!({
        "world": { "size": [32, 18], "gravity": [0, 0], "boundary": "remove" },
        "bodies": [
            { "name": "ball", "shape": { "circle": 0.5 }, "position": [2, 9], "mass": 1, "restitution": 1 },
            { "name": "bell", "shape": { "circle": 0.5 }, "position": [5, 9], "fixed": true, "report_contacts": true },
        ],
        "counters": [{ "name": "rings" }],
        "triggers": [{
            "when": { "touch": { "body": "bell" } },
            "do": [{ "add": { "counter": "rings", "amount": 1 } }, { "say": "Ding" }],
        }],
    }))
    .await;
    let connect = async |stream| running.connect().stream(stream).client().await.unwrap();
    let mut scripts = [connect(Stream::Plain).await, connect(Stream::None).await];

    let mut visitor = running.connect().name("Visitor").client().await.unwrap();
    let player = visitor.welcome().player;
    visitor.request(parsed!({ "type": "push", "id": 0, "impulse": [10, 0] })).await.unwrap();
    visitor.request(parsed!({ "type": "firework", "at": [28, 3], "shell": "ring" })).await.unwrap();
    let added = visitor.request(parsed!(scenes::spawn(20.0, 16.0))).await.unwrap().id;
    visitor.request(parsed!({ "type": "remove", "id": added })).await.unwrap();
    visitor.close().await.unwrap();

    let contact = |touching| {
        let impulse = if touching { 20.0 } else { 0.0 };
        json!({ "event": "contact", "ids": [1, 0], "names": ["bell", "ball"], "touching": touching, "impulse": impulse })
    };
    for script in &mut scripts {
        let awaited = vec![
            json!({ "event": "joined", "player": player, "name": "Visitor" }),
            json!({ "event": "left", "player": player, "name": "Visitor" }),
            json!({ "event": "burst", "at": [28.0, 3.0], "shell": "ring" }),
            json!({ "event": "score", "counter": "rings", "value": 1 }),
            json!({ "event": "said", "text": "Ding" }),
            json!({ "event": "removed", "id": 0, "name": "ball" }),
            json!({ "event": "removed", "id": added }),
            contact(true),
            contact(false),
        ];
        hear(script, awaited).await;
    }
}
