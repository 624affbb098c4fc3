//! The load tool: its verdict, its reports, its links and its players.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use ballroom::{Config, Limits};
use ballroom_protocol::client::Link;
use ballroom_protocol::command::Command;
use ballroom_protocol::load::{Behaviour, Load, Report, Thresholds, Turn};
use ballroom_tests::{Link as Relay, PATIENCE, Quality, eventually, parsed, scenes};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::Handle;
use tokio::task::block_in_place;

use crate::{Running, ballroom, config};

/// This many watchers, for a test that ends with [`Load::run_until`].
pub fn open_ended(url: impl Into<String>, clients: usize) -> Load {
    Load::new(url, clients, PATIENCE.as_secs_f64())
}

pub fn has_timed_input(report: &Report) -> bool {
    report.input_to_snapshot_ms.p50.is_some()
}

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
    let refused = async || Some(run(&url, &files)).filter(|(_, report)| report["refusals"] != 0);
    assert_fails(eventually("a run sees a command refused", refused).await, 1, "commands were refused");
    assert!(has(&html, "<title>Ballroom load test failed") && has(&xml, r#"name="commands"><failure"#));

    running.order(json!({ "type": "settings", "locked": true })).await;
    assert_fails(run(&url, &files), 2, "locked");
    assert!(has(&html, "could not run") && has(&xml, r#"errors="1""#));
    assert_fails(run(&url, &["--delay", "soon"]), 2, "--delay");
    assert_fails(run(&url, &["--report", "/no/such/folder/load.html"]), 2, "cannot write");

    assert_fails(run(&format!("htp://localhost/#key={key}"), &files), 2, "\"htp://localhost/\" is not");
    assert!(!has(&html, key) && !has(&xml, key));

    let (status, report) = run(&format!("{url}/#key={key}"), &[&files[..], &["--host-key", key]].concat());
    assert_eq!((status, &report["passed"], &report["failures"]), (0, &json!(true), &json!([])), "{report}");
    assert!(has(&html, "<polyline") && has(&xml, r#"failures="0" errors="0""#));
    assert!(!has(&html, key) && !report.to_string().contains(key));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_delay_is_felt_in_both_directions() {
    let running = Running::scene(scenes::gas(20)).await;
    let link = Link { delay: Duration::from_millis(60), jitter: Duration::from_millis(20) };
    let load = Load { players: 2, link, ..open_ended(running.server.url(), 2) };
    let report = load.run_until(has_timed_input).await.unwrap();
    assert!(report.passed() && report.input_to_snapshot_ms.p50 > Some(120.0), "{report:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_player_whose_link_goes_dead_fails_the_thresholds_however_well_the_others_do() {
    let running = Running::scene(scenes::gas(20)).await;
    let relay = Relay::to(running.server.address(), Quality::default()).await;
    let behaviour = Behaviour::new(|_| |_: &Turn| Some(Command::Keys { down: Vec::new() }));
    // The last client is the player, and it is the one behind the relay.
    let rooms = vec![running.server.url(), relay.url()];
    let thresholds = Thresholds { min_snapshots: Some(1000.0), max_latency: Some(500.0), ..Thresholds::default() };
    let load = Load { rooms, players: 1, behaviour, thresholds, ..open_ended("", 2) };
    let is_done = |so_far: &Report| {
        relay.set(Quality { is_down: has_timed_input(so_far), ..Quality::default() });
        so_far.overdue_commands > 20
            && so_far.input_to_snapshot_ms.p99 > Some(500.0)
            && so_far.fewest_snapshots_per_s < so_far.snapshots_per_client_s
    };
    let report = load.run_until(is_done).await.unwrap();
    let failures = report.verdict.failures.join("; ");
    assert!(failures.contains("commands were never shown"), "{report:?}");
    assert!(failures.contains(&format!("client got {:.1} snapshots", report.fewest_snapshots_per_s)), "{report:?}");
    assert!(report.fewest_snapshots_per_s < report.snapshots_per_client_s, "{report:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_search_finds_how_many_a_room_lets_in() {
    let limits = Limits { max_room_clients: 5, ..Limits::default() };
    let running = Running::with(Config { limits, ..config(scenes::gas(20)) }).await;
    let thresholds = Thresholds { min_ticks: Some(0.0), ..Thresholds::default() };
    let load = Load { thresholds, ..Load::new(running.server.url(), 4, 0.1) };
    let is_empty = async || (running.guest.metric("clients").await == 0.0).then_some(());
    let wait_until_empty = || Handle::current().block_on(eventually("the last run's clients have gone", is_empty));
    let report = load.find_limit(100, |_| block_in_place(wait_until_empty)).await.unwrap();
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
    let (has_seen_its_ball, turns) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicU64::new(0)));
    let shared = (has_seen_its_ball.clone(), turns.clone());
    let behaviour = Behaviour::new(move |_| {
        let (has_seen_its_ball, turns) = shared.clone();
        move |turn: &Turn| -> Option<Command> {
            has_seen_its_ball.fetch_or(turn.frame.ids.len() == 2, Relaxed);
            std::thread::sleep(Duration::from_millis(if turn.number % 4 == 3 { 100 } else { 0 }));
            turns.fetch_add(1, Relaxed);
            (turn.number == 2).then(|| parsed!(scenes::spawn(9.0, 9.0)))
        }
    });
    let is_done =
        |so_far: &Report| has_timed_input(so_far) && has_seen_its_ball.load(Relaxed) && turns.load(Relaxed) > 8;
    let report =
        Load { players: 1, behaviour, ..open_ended(running.server.url(), 2) }.run_until(is_done).await.unwrap();
    assert!(report.passed() && has_timed_input(&report) && has_seen_its_ball.load(Relaxed), "{report:?}");
    assert!(report.generator.is_bottleneck && report.verdict.warnings[0].contains("bottleneck"), "{report:?}");
}
