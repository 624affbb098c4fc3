//! Runs Ballroom beside Box2D and rapier, and prints Markdown tables of speed and quality.

mod engines;
mod generate;
mod quality;
mod rigid;
mod scene;
mod soft;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

#[derive(Parser)]
struct Options {
    /// What to measure [default: everything]
    suites: Vec<Suite>,
    /// Generates the scenes [default: a fresh one, which is printed]
    #[arg(long)]
    seed: Option<u64>,
    /// Ticks in each run
    #[arg(long, default_value_t = 600)]
    ticks: usize,
    /// The binary to measure
    #[arg(long, env = "BALLROOM")]
    ballroom: PathBuf,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Suite {
    /// Six scenes of 500 bodies, beside both peers
    Small,
    /// The same with 10,000 bodies
    Large,
    /// More bodies, more threads, and sleep
    Scaling,
    /// Worlds that defeat a simple grid, beside both peers
    Awkward,
    /// Cloth beside rapier, and dots
    Soft,
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let seed = options.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    println!("Seed {seed}. Times are the mean milliseconds of {} steps, on one thread unless stated.", options.ticks);
    let bench = engines::Bench { ballroom: options.ballroom, ticks: options.ticks, seed };
    for suite in
        Suite::value_variants().iter().filter(|suite| options.suites.is_empty() || options.suites.contains(suite))
    {
        match suite {
            Suite::Small => rigid::standard(&bench, 500)?,
            Suite::Large => rigid::standard(&bench, 10_000)?,
            Suite::Scaling => rigid::scaling(&bench)?,
            Suite::Awkward => rigid::awkward(&bench)?,
            Suite::Soft => soft::run(&bench)?,
        }
    }
    Ok(())
}

/// Starts a table whose columns are parted by `|`.
fn heading(title: &str, columns: &str) {
    println!("\n### {title}\n\n| {columns} |\n|{}", " --- |".repeat(columns.split('|').count()));
}
