//! Times every feature through every interface, at a usual size and at ten times that, and prints Markdown tables.

mod commands;
mod files;
mod inputs;
mod live;
mod parts;
mod requests;
mod steps;

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use clap::ValueEnum;
use fastrand::Rng;
use tempfile::TempDir;

use crate::scores::{Scores, rounded};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Timings")]
pub struct Options {
    /// The tables to print [default: all]
    #[arg(long, value_name = "TABLE", value_delimiter = ',')]
    only: Vec<Table>,
    /// Bodies in the larger room; the smaller has a tenth as many
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    bodies: usize,
    /// Give each command a row of its own
    #[arg(long)]
    each_command: bool,
    /// The seed of the inputs [default: a fresh one]
    #[arg(long, value_name = "SEED")]
    inputs: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Table {
    /// Starting a server, and `simulate`
    Files,
    /// Every command and request, in a moving room
    Requests,
    /// The step of each built-in scene
    Scenes,
    /// The step of scenes that hold many of one part
    Parts,
}

pub async fn run(options: &Options, scores: &mut Scores) {
    let seed = options.inputs.unwrap_or_else(|| fastrand::u64(..1_000_000));
    eprintln!("timing with --inputs {seed}");
    let binary = std::env::current_exe().unwrap().with_file_name("ballroom");
    // Beside the binary, since the usual place for temporary files may be memory.
    let directory = TempDir::new_in(binary.parent().unwrap()).unwrap();
    let bench = Bench { binary, directory, sizes: [options.bodies / 10, options.bodies], seed };
    for table in Table::value_variants().iter().filter(|table| options.only.is_empty() || options.only.contains(table))
    {
        match table {
            Table::Files => files::run(&bench, scores).await,
            Table::Requests => requests::run(&bench, options.each_command, scores).await,
            Table::Scenes => steps::of_scenes(&bench, scores),
            Table::Parts => steps::of_parts(&bench, scores),
        }
    }
}

/// What every table needs.
struct Bench {
    binary: PathBuf,
    directory: TempDir,
    sizes: [usize; 2],
    seed: u64,
}

impl Bench {
    fn random(&self) -> Rng {
        Rng::with_seed(self.seed)
    }

    fn ballroom(&self) -> Command {
        Command::new(&self.binary)
    }

    fn path(&self, name: &str) -> String {
        self.directory.path().join(name).to_str().unwrap().to_owned()
    }

    /// Writes a file, and returns its path.
    fn write(&self, name: &str, text: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    /// What `ballroom simulate` prints.
    fn simulate(&self, args: &[&str]) -> Vec<u8> {
        let output = self.ballroom().arg("simulate").args(args).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    /// Starts a table whose columns are the two sizes, and then `more`.
    fn start_table(&self, scores: &Scores, first: &str, more: &[&str]) {
        let [small, large] = self.sizes.map(|size| format!("{size} bodies, ms"));
        scores.table(&[&[first, &small, &large, "Growth"], more].concat());
    }
}

/// Prints the milliseconds at each size, their ratio, and then `more`.
fn print_growth(scores: &Scores, name: &str, [small, large]: [f64; 2], more: &[&str]) {
    scores.row(&[&[name, &rounded(small), &rounded(large), &format!("{:.1}", large / small)], more].concat());
}

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
