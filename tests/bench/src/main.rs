//! Runs Ballroom beside Box2D, rapier and LiquidFun, and prints Markdown tables of speed and quality beside their targets.

mod accuracy;
mod bounds;
mod engines;
mod generate;
mod quality;
mod rigid;
mod scene;
#[path = "../../stress/scores.rs"]
mod scores;
mod soft;
mod water;

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, ValueEnum};

#[derive(Parser)]
struct Options {
    /// What to measure [default: everything]
    suites: Vec<Suite>,
    /// Generates the scenes [default: a fresh one, which is printed]
    #[arg(long)]
    seed: Option<u64>,
    /// Ticks in each run [default: 600; 120 for awkward and 300 for soft, where the peers are slow]
    #[arg(long)]
    ticks: Option<usize>,
    /// The binary to measure
    #[arg(long, env = "BALLROOM")]
    ballroom: PathBuf,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Suite {
    /// Six scenes of 10,000 and of 500 bodies, beside both peers
    Standard,
    /// More bodies, more threads, and sleep
    Scaling,
    /// Worlds that defeat a simple grid, beside both peers
    Awkward,
    /// Ordinary scenes with known answers, beside both peers
    Accuracy,
    /// Cloth beside rapier, and dots
    Soft,
    /// A breaking dam, beside LiquidFun
    Water,
}

fn main() -> anyhow::Result<ExitCode> {
    let Options { mut suites, seed, ticks, ballroom } = Options::parse();
    if suites.is_empty() {
        suites.extend(Suite::value_variants());
    }
    let seed = seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    if suites != [Suite::Soft] {
        println!("\nThis run is `--seed {seed}`.");
    }
    let bench = |usual| engines::Bench { ballroom: ballroom.clone(), ticks: ticks.unwrap_or(usual), seed };
    let scores = &mut scores::Scores::default();
    for suite in suites {
        match suite {
            Suite::Standard => rigid::standard(&bench(600), scores)?,
            Suite::Scaling => rigid::scaling(&bench(600), scores)?,
            Suite::Awkward => rigid::awkward(&bench(120), scores)?,
            Suite::Accuracy => accuracy::run(&bench(600), scores)?,
            Suite::Soft => soft::run(&bench(300), scores)?,
            Suite::Water => water::run(&bench(600), scores)?,
        }
    }
    Ok(scores.exit_code())
}
