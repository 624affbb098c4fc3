//! The server does as proxies, Prometheus, WebSocket clients and terminals expect.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use ballroom::{Config, Limits};
use ballroom_protocol::client::Connect;
use ballroom_tests::{Api, Nginx, eventually, free_address, scenes};
use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use tempfile::TempDir;
use tungstenite::Message;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::{Running, ballroom, config};

#[tokio::test]
async fn a_forwarded_address_may_have_a_port() {
    let limits = Limits { max_bodies_per_address: 500, ..Limits::default() };
    let trusted_proxies = vec!["127.0.0.1/32".parse().unwrap()];
    let running = Running::with(Config { limits, trusted_proxies, ..config(scenes::one_ball()) }).await;
    for (forwarded_for, status) in [
        ("192.0.2.1:5000", 201),
        ("192.0.2.2:5000", 201),
        ("192.0.2.1", 429),
        ("[2001:db8::1]:5000, 127.0.0.1:80", 201),
        ("[2001:db8:1::1]", 201),
        ("2001:db8::1", 429),
    ] {
        let api = running.guest.with("x-forwarded-for", forwarded_for);
        let created = api.send("POST", "/api/rooms", json!({ "scene": scenes::one_ball() })).await;
        assert_eq!(created.status, status, "{forwarded_for}");
    }
}

#[tokio::test]
async fn metrics_are_in_the_text_format_that_their_content_type_names() {
    let running = Running::scene(scenes::one_ball()).await;
    running.guest.get("/nothing").await;
    let metrics = running.guest.get("/metrics").await;
    assert!(metrics.headers["content-type"].to_str().unwrap().contains("version=0.0.4"));
    // Unlike OpenMetrics, that format types a counter under its samples' own name, and has no line at the end.
    let mut family = ("", "");
    for line in metrics.text.lines().filter(|line| !line.starts_with("# HELP ")) {
        match (line.strip_prefix("# TYPE "), line.split(['{', ' ']).next().unwrap().strip_prefix(family.0), family.1) {
            (Some(declared), ..) => family = declared.split_once(' ').unwrap(),
            (None, Some(""), "counter" | "gauge") | (None, Some("_sum" | "_count" | "_bucket"), "histogram") => {}
            _ => panic!("{line} is not of {family:?}"),
        }
    }
    assert_eq!(family, ("ballroom_refusals_total", "counter"));
}

#[tokio::test]
async fn no_token_reaches_nginxs_logs_even_when_the_server_is_down() {
    let running = Running::scene(scenes::one_ball()).await;
    let nginx = Nginx::start(free_address(), running.server.address(), false, "").await;
    let outside = Connect::new(format!("http://{}{}", nginx.address, Nginx::PREFIX)).resume("1.secret");
    outside.client().await.unwrap().close().await.unwrap();
    running.server.shut_down().await.unwrap();
    assert!(outside.client().await.is_err());
    let both = async || Some(nginx.logs()).filter(|logs| logs.contains("/ws\" 101") && logs.contains("/ws\" 502"));
    assert!(!eventually("both requests are logged", both).await.contains("secret"));
}

#[tokio::test]
async fn only_its_owner_can_read_a_store_whether_it_is_new_or_old() {
    let data = TempDir::new().unwrap();
    let [store, log] = ["rooms.sqlite", "rooms.sqlite-wal"].map(|file| data.path().join(file));
    for _ in 0..2 {
        let running = Running::with(Config { data: Some(data.path().into()), ..config(scenes::one_ball()) }).await;
        running.order(scenes::spawn(9.0, 9.0)).await;
        assert_eq!([&store, &log].map(|file| file.metadata().unwrap().permissions().mode() & 0o777), [0o600; 2]);
        running.server.shut_down().await.unwrap();
        std::fs::set_permissions(&store, PermissionsExt::from_mode(0o644)).unwrap();
    }
}

#[tokio::test]
async fn the_openapi_documents_server_and_paths_join_into_addresses_that_work() {
    let address = free_address();
    let public_url = format!("http://{address}{}", Nginx::PREFIX);
    let proxied = Running::with(Config { public_url: public_url.parse().ok(), ..config(scenes::one_ball()) }).await;
    let _nginx = Nginx::start(address, proxied.server.address(), false, "").await;
    let direct = Running::scene(scenes::one_ball()).await;
    for (origin, base) in [(direct.server.url(), direct.server.url()), (format!("http://{address}"), public_url)] {
        let document = Api::new(base).get("/api/openapi.json").await.json();
        let server = document["servers"][0]["url"].as_str().unwrap_or_default();
        assert!(Api::new(origin).get(&format!("{server}/api/scenes")).await.json().is_array());
    }
}

#[tokio::test]
async fn text_that_is_not_utf_8_closes_a_socket_with_1007() {
    let running = Running::scene(scenes::one_ball()).await;
    let address = format!("ws://{}/r/main/ws?stream=none", running.server.address());
    let (mut socket, _) = tokio_tungstenite::connect_async(address).await.unwrap();
    socket.send(Message::Frame(Frame::message(vec![0xff], OpCode::Data(Data::Text), true))).await.unwrap();
    loop {
        if let Message::Close(close) = socket.next().await.unwrap().unwrap() {
            return assert_eq!(u16::from(close.unwrap().code), 1007);
        }
    }
}

#[test]
fn closing_its_terminal_stops_a_server_cleanly() {
    const ON_A_TERMINAL: &str = "
import os, pty, sys
child, terminal = pty.fork()
if child == 0:
    os.execv(sys.argv[1], sys.argv[1:])
printed = b''
while b'Rooms are kept' not in printed:
    printed += os.read(terminal, 1024)
os.close(terminal)
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))";
    let (data, mut python) = (TempDir::new().unwrap(), Command::new("python3"));
    python.args(["-c", ON_A_TERMINAL]).arg(ballroom().get_program()).args(["--listen", "127.0.0.1:0", "--data"]);
    assert!(python.arg(data.path()).status().unwrap().success());
    assert!(!data.path().join("rooms.sqlite-wal").exists(), "the store was closed");
}
