//! The load tool: its verdict, its reports, its links and its players.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use ballroom::{Config, Limits};
use ballroom_protocol::client::Link;
use ballroom_protocol::command::Command;
use ballroom_protocol::load::{Behaviour, Load, Thresholds, Turn};
use ballroom_tests::{eventually, parsed, scenes};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Running, ballroom, config};

/// The exit status and the JSON of a short run of two players.
fn run(url: &str, flags: &[&str]) -> (i32, Value) {
    let usual = ["load", url, "--json", "--clients", "3", "--players", "2", "--seconds", "0.6"];
    let output = ballroom().args(usual).args(flags).output().unwrap();
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap())
}

#[track_caller]
fn assert_fails((status, report): (i32, Value), expected_status: i32, cause: &str) {
    assert_eq!((status, &report["passed"]), (expected_status, &json!(false)), "{report}");
    assert!(report["failures"][0].as_str().unwrap().contains(cause), "{report}");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_exit_status_the_json_and_the_files_agree_on_a_pass_a_failure_and_a_test_that_cannot_run() {
    let (running, directory) = (Running::scene(scenes::gas(20)).await, TempDir::new().unwrap());
    let (url, key) = (running.server.url(), running.server.host_key());
    let [html, xml] = ["load.html", "load.xml"].map(|name| directory.path().join(name).to_str().unwrap().to_owned());
    let files = ["--report", &html, "--junit", &xml];
    let has = |path: &str, text: &str| std::fs::read_to_string(path).unwrap().contains(text);

    running.order(json!({ "type": "settings", "guests": "watch" })).await;
    assert_fails(run(&url, &files), 1, "commands were refused");
    assert!(has(&html, "<title>Ballroom load test failed") && has(&xml, r#"name="commands"><failure"#));

    running.order(json!({ "type": "settings", "locked": true })).await;
    assert_fails(run(&url, &files), 2, "locked");
    assert!(has(&html, "could not run") && has(&xml, r#"errors="1""#));
    assert_fails(run(&url, &["--delay", "soon"]), 2, "--delay");
    assert_fails(run(&url, &["--report", "/no/such/folder/load.html"]), 2, "cannot write");

    let (status, report) = run(&format!("{url}/#key={key}"), &[&files[..], &["--host-key", key]].concat());
    assert_eq!((status, &report["passed"], &report["failures"]), (0, &json!(true), &json!([])), "{report}");
    assert!(has(&html, "<polyline") && has(&xml, r#"failures="0" errors="0""#));
    assert!(!has(&html, key) && !report.to_string().contains(key));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_delay_is_felt_in_both_directions() {
    let running = Running::scene(scenes::gas(20)).await;
    let link = Link { delay: Duration::from_millis(60), jitter: Duration::from_millis(20) };
    let report = Load { players: 2, link, ..Load::new(running.server.url(), 2, 1.5) }.run().await.unwrap();
    assert!(report.passed() && report.input_to_snapshot_ms.p50 > Some(120.0), "{report:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_search_finds_how_many_a_room_lets_in() {
    let limits = Limits { max_room_clients: 5, ..Limits::default() };
    let running = Running::with(Config { limits, ..config(scenes::gas(20)) }).await;
    let thresholds = Thresholds { min_ticks: Some(0.0), ..Thresholds::default() };
    let load = Load { thresholds, ..Load::new(running.server.url(), 4, 0.1) };
    let report = load.find_limit(100, |_| {}).await.unwrap();
    let tried: Vec<_> = report.trials.iter().map(|trial| (trial.clients, trial.passed)).collect();
    assert_eq!(tried, [(4, true), (8, false), (6, false), (5, true)]);
    assert!(report.passed() && report.limit == Some(5) && report.clients == 5);
    assert!(report.trials[1].failures[0].starts_with("5 of 8 clients got in"), "{:?}", report.trials);
}

#[tokio::test(flavor = "multi_thread")]
async fn players_join_teams_steer_and_ask_for_a_rematch() {
    let running = Running::scene(json!({
        "world": { "size": [32, 18], "gravity": [0, 0] },
        "avatar": { "shape": { "circle": 0.5 }, "position": [16, 9], "steer": { "ball": 30 }, "grab": false },
        "teams": [{ "name": "red", "color": "red" }, { "name": "blue", "color": "blue" }],
        "match": { "score": 1, "pause": 0 },
    }))
    .await;
    let phase_is = async |phase| {
        let game = running.guest.get("/api/rooms/main/game").await.json();
        (game["phase"] == phase).then_some(())
    };
    let referee = async {
        eventually("both teams have a player", async || phase_is("countdown").await).await;
        running.order(json!({ "type": "match", "do": "start" })).await;
        let is_steered =
            async || running.guest.state("main").await.bodies.iter().any(|body| body.velocity[0].abs() > 3.0);
        eventually("an avatar is steered", async || is_steered().await.then_some(())).await;
        running.order(json!({ "type": "act", "do": [{ "score": "red" }] })).await;
        eventually("the rematch begins", async || phase_is("countdown").await).await;
    };
    let load = Load { players: 2, ..Load::new(running.server.url(), 2, 120.0) };
    tokio::select! {
        report = load.run() => panic!("{report:?}"),
        () = referee => assert_eq!(load.tally.progress().faults(), 0),
    }
}

#[tokio::test]
async fn a_users_own_players_are_timed_and_one_that_holds_up_the_generator_is_reported() {
    let running = Running::scene(scenes::one_ball()).await;
    let has_seen_its_ball = Arc::new(AtomicBool::new(false));
    let seen = has_seen_its_ball.clone();
    let behaviour = Behaviour::new(move |_| {
        let seen = seen.clone();
        move |turn: &Turn| -> Option<Command> {
            seen.fetch_or(turn.frame.ids.len() == 2, Relaxed);
            std::thread::sleep(Duration::from_millis(if turn.number == 3 { 200 } else { 0 }));
            (turn.number == 2).then(|| parsed!(scenes::spawn(9.0, 9.0)))
        }
    });
    let report = Load { players: 1, behaviour, ..Load::new(running.server.url(), 2, 1.0) }.run().await.unwrap();
    assert!(report.passed() && report.input_to_snapshot_ms.p50.is_some(), "{report:?}");
    assert!(has_seen_its_ball.load(Relaxed));
    assert!(report.generator.is_bottleneck && report.verdict.warnings[0].contains("bottleneck"), "{report:?}");
}
