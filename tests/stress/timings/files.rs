//! What starts from a file: a server, and `simulate`.

use std::time::Instant;

use ballroom_protocol::client::Client;
use ballroom_tests::Process;

use super::{Bench, inputs, median, milliseconds_since, print_growth};
use crate::scores::Scores;

const REPEATS: usize = 3;

const ROWS: [&str; 8] = [
    "Start to first snapshot, from JSON",
    "Start to first snapshot, from TOML",
    "Start to first snapshot, from the store",
    "The same, with `--scene` given again",
    "Save and stop",
    "`simulate`: load JSON",
    "`simulate`: load TOML",
    "`simulate --csv`: 60 ticks, every body named",
];

pub async fn run(bench: &Bench, scores: &mut Scores) {
    let [small, large] = [measure(bench, bench.sizes[0]).await, measure(bench, bench.sizes[1]).await];
    bench.start_table(scores, "From a file", &[]);
    for (row, name) in ROWS.iter().enumerate() {
        print_growth(scores, name, [&small, &large].map(|runs| median_of(runs, row)), &[]);
    }

    let mut playground = Vec::new();
    for repeat in 0..REPEATS {
        let data = bench.path(&format!("playground-{repeat}"));
        playground.push([start(bench, &data, &[]).await.0, start(bench, &data, &[]).await.0]);
    }
    scores.heading("The playground");
    scores.at_most("ms from start to first snapshot", median_of(&playground, 0), 100.0);
    scores.at_most("the same, with a stored main", median_of(&playground, 1), 100.0);
}

fn median_of<const N: usize>(runs: &[[f64; N]], row: usize) -> f64 {
    median(runs.iter().map(|run| run[row]).collect())
}

async fn measure(bench: &Bench, count: usize) -> Vec<[f64; ROWS.len()]> {
    let mut scene = inputs::room(count, &mut bench.random());
    let (json, toml) = (bench.write("room.json", scene.to_string()), bench.write("room.toml", inputs::as_toml(&scene)));
    (0..count).for_each(|index| scene["bodies"][index]["name"] = format!("body {index}").into());
    let named = bench.write("named.json", scene.to_string());
    let simulate = |args: &[&str]| {
        let started = Instant::now();
        bench.simulate(args);
        milliseconds_since(started)
    };
    let mut runs = Vec::new();
    for repeat in 0..REPEATS {
        let [first, second] = ["json", "toml"].map(|format| bench.path(&format!("{format}-{count}-{repeat}")));
        let (from_json, stop) = start(bench, &first, &["--scene", &json]).await;
        runs.push([
            from_json,
            start(bench, &second, &["--scene", &toml]).await.0,
            start(bench, &first, &[]).await.0,
            start(bench, &first, &["--scene", &json]).await.0,
            stop,
            simulate(&[&json, "--ticks", "0"]),
            simulate(&[&toml, "--ticks", "0"]),
            simulate(&[&named, "--ticks", "60", "--csv"]),
        ]);
    }
    runs
}

/// The milliseconds from starting a server until a client has decoded a snapshot, and then until it has stopped.
async fn start(bench: &Bench, data: &str, args: &[&str]) -> (f64, f64) {
    let started = Instant::now();
    let mut server = Process::serve(bench.ballroom(), &[&["--data", data], args].concat());
    let mut client = Client::connect(&server.url).await.unwrap();
    client.next_frame().await.unwrap();
    let (starting, stopped) = (milliseconds_since(started), Instant::now());
    drop(client);
    assert!(server.stop().success());
    (starting, milliseconds_since(stopped))
}
