//! Capacity, soak and fuzz runs. Each prints its figures beside their targets. They need Linux, two cores and, for
//! `slow-link`, the nginx that `tests/run` fetches.

mod capacity;
mod fuzz;
mod generate;
mod links;
mod rig;
mod soak;

use std::ops::RangeBounds;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

/// Prints each figure beside its target, and fails if any is missed.
#[derive(Parser)]
struct Args {
    /// What to run [default: all but soak and fuzz]
    runs: Vec<Run>,
    /// How long each run measures [default: 10, or 60 for fuzz and 600 for soak]
    #[arg(long)]
    seconds: Option<f64>,
    /// The first seed to fuzz with
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Run {
    /// 6,000 viewers of 1,000 balls, on one core
    Viewers,
    /// The CPU that 2,000 viewers take
    Cpu,
    /// From input to snapshot, with 100 players
    Latency,
    /// 50,000 awake balls, on two cores
    Pit,
    /// 500 rooms, on two cores
    Rooms,
    /// 256 kbit/s behind nginx
    SlowLink,
    /// A round trip of 600 ms
    LongLink,
    /// Memory over a long run with churn
    Soak,
    /// Mutated snapshots, commands and scenes
    Fuzz,
}

#[derive(Default)]
struct Scores {
    missed: usize,
}

impl Scores {
    fn heading(&self, text: &str) {
        println!("\n{text}");
    }

    fn note(&self, name: &str, figure: f64) {
        println!("  {name:<44}{figure:>10.2}");
    }

    fn at_least(&mut self, name: &str, figure: f64, least: f64) {
        self.judge(name, figure, least.., &format!("at least {least}"));
    }

    fn at_most(&mut self, name: &str, figure: f64, most: f64) {
        self.judge(name, figure, ..=most, &format!("at most {most}"));
    }

    fn judge(&mut self, name: &str, figure: f64, wanted: impl RangeBounds<f64>, target: &str) {
        let is_met = wanted.contains(&figure);
        self.missed += usize::from(!is_met);
        println!("  {name:<44}{figure:>10.2}   {target:<16}{}", if is_met { "ok" } else { "MISSED" });
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let Args { mut runs, seconds, seed } = Args::parse();
    if runs.is_empty() {
        runs.extend(Run::value_variants().iter().filter(|run| ![Run::Soak, Run::Fuzz].contains(run)));
    }
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let (scores, short) = (&mut Scores::default(), seconds.unwrap_or(10.0));
    for run in runs {
        match run {
            Run::Viewers => capacity::viewers(short, scores).await,
            Run::Cpu => capacity::cpu(short, scores).await,
            Run::Latency => capacity::latency(short, scores).await,
            Run::Pit => capacity::pit(short, scores).await,
            Run::Rooms => capacity::rooms(short, scores).await,
            Run::SlowLink => links::slow(short, scores).await,
            Run::LongLink => links::long(short, scores).await,
            Run::Soak => soak::run(seconds.unwrap_or(600.0), scores).await,
            Run::Fuzz => fuzz::run(seconds.unwrap_or(60.0), seed, scores),
        }
    }
    ExitCode::from(u8::from(scores.missed > 0))
}
