//! The `ballroom` command.

use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;

use ballroom_protocol::client::Stream;
use ballroom_protocol::command::Shell;
use ballroom_protocol::event::Event;
use ballroom_protocol::message::ServerMessage;
use ballroom_tests::{Process, eventually, scenes};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Running, ballroom};

/// Standard output on success, and standard error on failure.
fn run(args: &[&str]) -> Result<String, String> {
    let output = ballroom().args(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn json_of(args: &[&str]) -> Value {
    serde_json::from_str(&run(args).unwrap()).unwrap()
}

fn write(directory: &TempDir, name: &str, text: impl ToString) -> String {
    let path = directory.path().join(name);
    fs::write(&path, text.to_string()).unwrap();
    path.to_str().unwrap().to_owned()
}

const DROP: &str = r#"
    world = { size = [10, 100] }
    bodies = [
        { name = "stone", shape = { circle = 0.5 }, position = [5, 90] },
        { shape = { circle = 0.5 }, position = [2, 2], fixed = true },
    ]"#;

#[test]
fn simulate_reports_a_free_fall_as_json_and_as_csv() {
    let directory = TempDir::new().unwrap();
    let file = write(&directory, "drop.toml", DROP);
    let report = json_of(&["simulate", &file, "--ticks", "60", "--json"]);
    let fallen = 90.0 - report["bodies"][0]["position"][1].as_f64().unwrap();
    assert!((fallen - 9.81 / 2.0).abs() < 0.05, "{fallen}");
    assert_eq!((&report["ticks"], &report["bodies"][1]["position"]), (&json!(60), &json!([2.0, 2.0])));
    assert!(["mean", "p50", "p99", "max"].iter().all(|figure| report["step_ms"][figure].as_f64().unwrap() > 0.0));

    let table = run(&["simulate", &file, "--ticks", "60", "--csv"]).unwrap();
    let rows: Vec<_> = table.lines().collect();
    assert_eq!((rows[0], rows.len()), ("tick,time,name,x,y,angle,vx,vy,spin", 61));
    assert!(rows[60].starts_with(&format!("60,1.0,stone,5.0,{},", report["bodies"][0]["position"][1])), "{}", rows[60]);
}

#[tokio::test]
async fn simulate_gives_what_a_room_gives_on_any_number_of_threads() {
    let directory = TempDir::new().unwrap();
    let running = Running::scene(scenes::pit(3000)).await;
    crate::watch(&mut running.client().await, 20).await;
    running.order(json!({ "type": "pause" })).await;
    let room = running.guest.get("/api/rooms/main/state").await.json();

    let (file, ticks) = (write(&directory, "pit.json", scenes::pit(3000)), room["tick"].to_string());
    let [one, three] =
        ["1", "3"].map(|threads| json_of(&["simulate", &file, "--ticks", &ticks, "--threads", threads, "--json"]));
    assert_eq!(one["hash"], three["hash"]);
    assert!(one["bodies"] == room["bodies"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn what_stops_a_command_is_said_with_what_to_do_about_it() {
    let (directory, running) = (TempDir::new().unwrap(), Running::scene(scenes::one_ball()).await);
    let (taken, misspelt) =
        (running.server.address().to_string(), write(&directory, "typo.toml", DROP.replace("fixed", "fxed")));
    for (args, advice) in [
        (&["--listen", &taken, "--data", "none"][..], "--listen"),
        (&["--listen", "127.0.0.1:0", "--scene", &misspelt], "typo.toml:5"),
        (&["--listen", "127.0.0.1:0", "--public-url", "example.org"], "https://"),
        (&["simulate", "plaground", "--ticks", "1"], "playground"),
        (&["firework", "nowhere"], "http://"),
        (&["firework", &format!("{}/wrong", running.server.url())], "nothing at this address"),
        (&["firework", &running.server.url(), "--shell", "rose"], "peony"),
    ] {
        let error = run(args).unwrap_err();
        assert!(error.contains(advice), "{error}");
    }
}

#[tokio::test]
async fn the_host_key_is_in_a_private_file_and_never_in_a_pipe_and_a_signal_stops_cleanly() {
    let data = TempDir::new().unwrap();
    let mut command = ballroom();
    command.env("BALLROOM_DATA", data.path());
    let mut server = Process::serve(command, &[]);
    let file = data.path().join("host-key");
    let key = fs::read_to_string(&file).unwrap().trim().to_owned();
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    server.api.with_key(&key).command("main", json!({ "type": "pause" })).await.json();

    assert!(server.stop().success());
    let mut printed = String::new();
    server.output.read_to_string(&mut printed).unwrap();
    assert!(printed.contains("host-key") && !printed.contains(&key), "{printed}");
}

#[tokio::test(flavor = "multi_thread")]
async fn firework_and_show_launch_rockets_where_they_are_told_to() {
    let (directory, running) = (TempDir::new().unwrap(), Running::scene(scenes::one_ball()).await);
    let (url, mut viewer) =
        (running.server.room_url("main"), running.connect().stream(Stream::None).client().await.unwrap());
    let show = json!({ "size": [1, 1], "cues": [{ "time": 0.3, "at": [0.5, 0.5], "text": "Hi" }] });
    run(&["firework", &url, "--at", "3,4.5", "--shell", "Willow"]).unwrap();
    run(&["show", &url, &write(&directory, "show.json", show)]).unwrap();
    for expected in
        [Event::Burst { at: [3.0, 4.5], shell: Shell::Willow }, Event::Burst { at: [16.0, 9.0], shell: Shell::Text }]
    {
        viewer.until(|message| (message == ServerMessage::Event(expected.clone())).then_some(())).await.unwrap();
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn load_reports_in_json_cleans_up_its_rooms_and_fails_on_a_missed_threshold() {
    let running = Running::scene(scenes::gas(20)).await;
    let url = running.server.url();
    let base = ["load", &url, "--clients", "6", "--seconds", "1"];
    let report = eventually("a run times some input", async || {
        let report = json_of(&[&base[..], &["--players", "2", "--rooms", "3", "--json"]].concat());
        report["input_to_snapshot_ms"]["p50"].is_number().then_some(report)
    })
    .await;
    assert_eq!([&report["clients"], &report["mismatches"], &report["disconnects"]], [6, 0, 0]);
    for figure in
        ["/snapshots_per_client_s", "/bytes_per_client_s", "/input_to_snapshot_ms/p50", "/input_to_snapshot_ms/p99"]
    {
        assert!(report.pointer(figure).unwrap().as_f64().unwrap() > 0.0, "{report}");
    }
    eventually("its rooms are gone", async || (running.guest.metric("rooms").await == 1.0).then_some(())).await;
    assert!(run(&[&base[..], &["--min-snapshots", "500"]].concat()).unwrap_err().contains("--min-snapshots"));
}

#[tokio::test(flavor = "multi_thread")]
async fn load_fails_and_ends_early_when_it_loses_its_clients() {
    let running = Running::scene(scenes::gas(20)).await;
    let url = running.server.url();
    let load = tokio::task::spawn_blocking(move || {
        ballroom().args(["load", &url, "--clients", "3", "--seconds", "60", "--json"]).output()
    });
    eventually("all are in", async || (running.guest.metric("clients").await == 3.0).then_some(())).await;
    crate::watch(&mut running.client().await, 30).await;
    running.server.shut_down().await.unwrap();
    let output = load.await.unwrap().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(!output.status.success() && report["seconds"].as_f64().unwrap() < 60.0, "{report}");
    assert!(String::from_utf8(output.stderr).unwrap().contains("3 clients were disconnected"));
}
