//! Capacity, soak and fuzz runs. Each prints its figures beside their targets. They need Linux, two cores and, for
//! `slow-link`, the nginx that `tests/run` fetches.

mod capacity;
mod cluster;
mod colyseus;
mod costly;
mod fuzz;
mod generate;
mod links;
mod matches;
mod rig;
mod scores;
mod soak;
mod timings;
mod water;

use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use scores::Scores;

/// Prints each figure beside its target, and fails if any is missed.
#[derive(Parser)]
struct Args {
    /// What to run [default: all but colyseus, soak, fuzz and costly]
    runs: Vec<Run>,
    /// How long each run measures [default: 10, or 60 for fuzz, 600 for soak and all its cases for costly]
    #[arg(long)]
    seconds: Option<f64>,
    /// The first seed for fuzz and costly
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many rooms `matches` plays in
    #[arg(long, default_value_t = 200)]
    matches: usize,
    #[command(flatten)]
    timings: timings::Options,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Run {
    /// 10,000 viewers of 1,000 balls, on one core
    Viewers,
    /// 2,000 viewers, beside Colyseus
    Colyseus,
    /// What a sky of fireworks costs a viewer
    Sparks,
    /// From input to snapshot, with 100 players
    Latency,
    /// The same and the traffic, with 1,000 players
    Players,
    /// What a room at rest costs a viewer
    Rest,
    /// 100,000 awake balls, on two cores
    Pit,
    /// A breaking dam: its bytes at 20,000 particles, and 100,000 on two cores
    Water,
    /// 500 rooms, on two cores
    Rooms,
    /// 200 four-player matches, on two cores
    Matches,
    /// 256 kbit/s behind nginx
    SlowLink,
    /// A round trip of 600 ms
    LongLink,
    /// Every feature through every interface, at two sizes
    Timings,
    /// Three nodes on NATS: latency, traffic and failures
    Cluster,
    /// Memory over a long run with churn
    Soak,
    /// Mutated snapshots, commands and scenes
    Fuzz,
    /// 500 legal but costly scenes and command sequences, under a 3 GB cap
    Costly,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let Args { mut runs, seconds, seed, matches, timings } = Args::parse();
    if runs.is_empty() {
        runs.extend(
            Run::value_variants()
                .iter()
                .filter(|run| ![Run::Colyseus, Run::Soak, Run::Fuzz, Run::Costly].contains(run)),
        );
    }
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let (scores, short) = (&mut Scores::default(), seconds.unwrap_or(10.0));
    for run in runs {
        match run {
            Run::Viewers => capacity::viewers(short, scores).await,
            Run::Colyseus => colyseus::run(short, scores).await,
            Run::Sparks => capacity::sparks(short, scores).await,
            Run::Latency => capacity::latency(short, scores).await,
            Run::Players => capacity::players(short, scores).await,
            Run::Rest => capacity::rest(short, scores).await,
            Run::Pit => capacity::pit(short, scores).await,
            Run::Water => water::run(short, scores).await,
            Run::Rooms => capacity::rooms(short, scores).await,
            Run::Matches => matches::run(matches, short, scores).await,
            Run::SlowLink => links::slow(short, scores).await,
            Run::LongLink => links::long(short, scores).await,
            Run::Timings => timings::run(&timings, scores).await,
            Run::Cluster => cluster::run(short, scores).await,
            Run::Soak => soak::run(seconds.unwrap_or(600.0), scores).await,
            Run::Fuzz => fuzz::run(seconds.unwrap_or(60.0), seed, scores),
            Run::Costly => costly::run(seconds, seed, scores).await,
        }
    }
    scores.exit_code()
}
