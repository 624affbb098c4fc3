//! Legal but costly scenes and commands, sent by visitors to a server with default limits and 3 GB of memory.

#[path = "../../server/world/tests/costly/generate.rs"]
mod generate;

use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use ballroom_protocol::TICKS_PER_SECOND;
use ballroom_tests::{Api, Process};
use futures_util::future::join_all;
use serde_json::json;
use tempfile::TempDir;
use tokio::runtime::Builder;

use self::generate::{Case, Step};
use crate::Scores;

const SEEDS: u64 = 500;
/// Commands that are sent together. A slow room answers once a tick, so one at a time would take hours.
const BURST: usize = 32;
/// Cases that run at once, each on a server of its own. They compete for the cores, which only makes the check harder.
const AT_ONCE: usize = 3;
/// A room may slow itself until its requests time out. What counts is that `main` goes on.
const COMMANDS: &str = "/api/rooms/costly/commands";
/// How long each room is left running, while `main`'s ticks are counted.
const WATCH: Duration = Duration::from_secs(1);

/// The worst of each figure, and the case that gave it.
#[derive(Default)]
struct Worst {
    cases: u32,
    refused: u32,
    peak_mb: (f64, String),
    lost_ticks: (f64, String),
    refusal_seconds: (f64, String),
}

fn note(worst: &mut (f64, String), figure: f64, case: &str) {
    if figure > worst.0 {
        *worst = (figure, case.to_owned());
    }
}

/// Runs the known cases, then generated ones from `first_seed`: 500, or as many as `seconds` allow.
pub async fn run(seconds: Option<f64>, first_seed: u64, scores: &mut Scores) {
    let (started, worst) = (Instant::now(), Mutex::new(Worst::default()));
    let generated = (first_seed..first_seed + SEEDS).map(|seed| generate::generated(seed, 60_000));
    let cases = Mutex::new(generate::known().into_iter().chain(generate::known_dense()).chain(generated));
    let has_time = || seconds.is_none_or(|seconds| started.elapsed().as_secs_f64() < seconds);
    let next = || cases.lock().unwrap().next().filter(|_| has_time());
    let take_cases = || {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        while let Some(case) = next() {
            // A server that dies ends the run, so this says which case killed it.
            eprintln!("{}", case.name);
            runtime.block_on(try_case(case, &worst));
        }
    };
    std::thread::scope(|scope| (0..AT_ONCE).for_each(|_| drop(scope.spawn(take_cases))));
    let Worst { cases, refused, peak_mb, lost_ticks, refusal_seconds } = worst.into_inner().unwrap();
    scores.heading("Costly input, before and after a restart");
    scores.note("cases", cases.into());
    scores.note("scenes refused", refused.into());
    scores.at_most(&format!("peak MB ({})", peak_mb.1), peak_mb.0, 400.0);
    let rate = f64::from(TICKS_PER_SECOND) - lost_ticks.0;
    scores.at_least(&format!("ticks a second in main ({})", lost_ticks.1), rate, 55.0);
    scores.at_most(&format!("seconds to refuse a scene ({})", refusal_seconds.1), refusal_seconds.0, 2.0);
}

/// Gives the case a server of its own.
async fn try_case(Case { name, scene, steps }: Case, worst: &Mutex<Worst>) {
    worst.lock().unwrap().cases += 1;
    let data = TempDir::new_in(std::env::current_exe().unwrap().parent().unwrap()).unwrap();
    let (server, visitor) = start(&data);
    let (request, asked) = (json!({"id": "costly", "scene": scene}).to_string(), Instant::now());
    let reply = visitor.send("POST", "/api/rooms", request).await;
    if reply.status != 201 {
        assert!(reply.status < 500, "{name}: {}", reply.text);
        let mut worst = worst.lock().unwrap();
        worst.refused += 1;
        note(&mut worst.refusal_seconds, asked.elapsed().as_secs_f64(), &name);
        note(&mut worst.peak_mb, server.peak_memory() / 1e6, &name);
        return;
    }
    let host = visitor.with_key(reply.json()["host_key"].as_str().unwrap());
    let is_edit = |step: &Step| match step {
        Step::Host(command) | Step::Guest(command) => command["type"] != "pause" && command["type"] != "resume",
        Step::Ticks(_) => false,
    };
    for burst in steps.chunk_by(|a, b| is_edit(a) && is_edit(b)).flat_map(|edits| edits.chunks(BURST)) {
        let take = async |step: &Step| match step {
            Step::Host(command) => drop(host.try_send("POST", COMMANDS, command).await),
            Step::Guest(command) => drop(visitor.try_send("POST", COMMANDS, command).await),
            Step::Ticks(ticks) => tokio::time::sleep(Duration::from_secs((*ticks).into()) / TICKS_PER_SECOND).await,
        };
        join_all(burst.iter().map(take)).await;
    }
    watch(&server, &name, worst).await;

    drop(server);
    let (server, visitor) = start(&data);
    drop(visitor.try_send("GET", "/api/rooms/costly/state", "").await);
    watch(&server, &format!("{name}, restarted"), worst).await;
}

/// Requests from this machine are the operator's, so the visitor comes as if through a proxy.
fn start(data: &TempDir) -> (Process, Api) {
    let mut command = Command::new("prlimit");
    command.arg("--data=3000000000").arg(std::env::current_exe().unwrap().with_file_name("ballroom"));
    let server = Process::serve(command, &["--data", data.path().to_str().unwrap(), "--trust-proxy", "127.0.0.1"]);
    let visitor = server.api.with("x-forwarded-for", "203.0.113.1");
    (server, visitor)
}

async fn watch(server: &Process, case: &str, worst: &Mutex<Worst>) {
    let (first, started) = (server.api.state("main").await.tick, Instant::now());
    tokio::time::sleep(WATCH).await;
    let rate = (server.api.state("main").await.tick - first) as f64 / started.elapsed().as_secs_f64();
    eprintln!("{case}: {rate:.0} ticks a second, {:.0} MB", server.peak_memory() / 1e6);
    let mut worst = worst.lock().unwrap();
    note(&mut worst.lost_ticks, f64::from(TICKS_PER_SECOND) - rate, case);
    note(&mut worst.peak_mb, server.peak_memory() / 1e6, case);
}
