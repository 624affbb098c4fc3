//! Whatever is wrong with a message, its sender is told, and nobody else notices.

use ballroom_protocol::ErrorCode;
use ballroom_protocol::command::Command;
use ballroom_tests::scenes;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::{Running, next_error, refusal, watch};

#[tokio::test]
async fn bad_messages_are_refused_one_by_one_and_change_nothing() {
    let running = Running::scene(scenes::one_ball()).await;
    let (mut sender, mut bystander) = (running.client().await, running.client().await);
    let before = running.guest.state("main").await.bodies;

    let pack = |value| rmp_serde::to_vec(&value).unwrap();
    let nested = [&b"\x82\xa4type\xa3tap\xa2at"[..], &[0x91; 20_000]].concat();
    for (bytes, seq, cause) in [
        (vec![], None, ""),
        (vec![0xc1, 0xff, 0x00], None, ""),
        (b"\xdd\xff\xff\xff\xff".to_vec(), None, ""),
        (nested, None, "depth"),
        (pack(json!({ "type": "explode", "seq": 4 })), Some(4), "explode"),
        (pack(json!({ "type": "tap", "seq": 5 })), Some(5), "at"),
        (pack(json!({ "type": "tap", "at": [1, 1], "hard": true })), None, "hard"),
        (pack(json!({ "at": [1, 1] })), None, "type"),
    ] {
        sender.connection().send_bytes(bytes).await.unwrap();
        let error = next_error(&mut sender).await;
        assert!(error.code == ErrorCode::Malformed && error.seq == seq && error.message.contains(cause), "{error:?}");
    }
    for number in [f32::NAN, f32::INFINITY, 1e30] {
        let at = [number, 5.0];
        for command in [Command::Tap { at, id: None }, Command::Grab { at, pointer: 0, id: None }] {
            assert_eq!(refusal(sender.request(command).await).code, ErrorCode::Invalid);
        }
    }

    watch(&mut bystander, 5).await;
    assert_eq!(running.guest.state("main").await.bodies, before);
    sender.request(Command::Ping).await.unwrap();
}

#[tokio::test]
async fn an_oversized_message_ends_only_its_own_socket() {
    let running = Running::scene(scenes::one_ball()).await;
    let (mut sender, mut bystander) = (running.client().await, running.client().await);
    sender.connection().send_bytes(vec![0; 1 << 20]).await.unwrap();
    let error = next_error(&mut sender).await;
    assert!(error.code == ErrorCode::TooLarge && error.message.contains("64 KB"), "{error:?}");
    watch(&mut bystander, 5).await;
}

#[tokio::test]
async fn bad_requests_get_a_json_error_that_names_the_cause() {
    let Running { guest, host, server: _server } = Running::scene(scenes::one_ball()).await;
    let (rooms, commands) = ("/api/rooms", "/api/rooms/main/commands");
    let misspelt = r#"{"scene": {"world": {"size": [9, 9], "gravty": [0, 0]}}}"#;
    let huge = " ".repeat(100_000);
    for (method, path, body, status, code, cause) in [
        ("POST", commands, "{", 400, "malformed", "line 1"),
        ("POST", commands, r#"{"type": "explode"}"#, 400, "malformed", "explode"),
        ("POST", commands, r#"{"type": "tap", "at": [1e99, 0]}"#, 400, "invalid", "at"),
        ("POST", commands, r#"{"type": "grab", "at": [5, 5]}"#, 400, "socket_only", "WebSocket"),
        ("POST", commands, r#"{"type": "speed", "factor": 0}"#, 400, "invalid", "factor"),
        ("POST", commands, r#"{"type": "remove", "id": 99}"#, 404, "not_found", "99"),
        ("POST", commands, &huge, 413, "too_large", "64 KB"),
        ("POST", rooms, misspelt, 400, "invalid_scene", "gravty"),
        ("POST", rooms, r#"{"scene": "../Cargo.toml"}"#, 400, "invalid_scene", "playground"),
        ("POST", rooms, r#"{"id": "a/b"}"#, 400, "invalid", "letters"),
        ("POST", rooms, r#"{"name": "a"}"#, 400, "malformed", "name"),
        ("PUT", "/api/rooms/main/scene?file=my.toml", "[world]\nsize = 3", 400, "invalid_scene", "my.toml:2"),
        ("GET", rooms, "", 405, "wrong_method", "method"),
        ("GET", "/api/rooms/%ff/state", "", 404, "no_such_room", "letters"),
        ("GET", "/r/main/ws", "", 400, "malformed", "WebSocket"),
        ("GET", "/r/main/ws?stream=fancy", "", 400, "malformed", "plain"),
    ] {
        let message = host.send(method, path, body).await.refusal(status, code);
        assert!(message.contains(cause), "{message}");
    }
    guest.send("POST", commands, "\u{feff}{\"type\": \"ping\"}\r\n").await.json();
    assert_eq!(guest.state("main").await.bodies.len(), 1);
}

#[tokio::test]
async fn a_client_that_sends_all_before_it_reads_still_gets_its_refusal() {
    let running = Running::scene(scenes::one_ball()).await;
    let exchange = async |head: &str, body: &str| {
        let (mut stream, mut answer) = (TcpStream::connect(running.server.address()).await.unwrap(), String::new());
        stream.write_all(format!("{head}\r\nHost: localhost\r\n\r\n{body}").as_bytes()).await.unwrap();
        stream.read_to_string(&mut answer).await.unwrap();
        answer
    };
    let keyless =
        exchange("PUT /api/rooms/main/scene HTTP/1.1\r\nContent-Length: 12000000", &" ".repeat(12_000_000)).await;
    assert!(keyless.contains("key_needed"));
    let garbled = exchange("POST /api/rooms/main/commands HTTP/1.1\r\nTransfer-Encoding: chunked", "zz\r\n");
    assert!(garbled.await.contains("malformed"));
}
