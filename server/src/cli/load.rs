//! `ballroom load`

mod outputs;
mod progress;

use std::num::NonZero;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use ballroom_protocol::client::{Link, RoomAddress};
use ballroom_protocol::load::{self, Load, Report};
use outputs::Outputs;
pub use outputs::report_bad_usage;
use progress::Display;

use super::copies::Copies;

/// Open files that the process needs besides its clients' sockets.
const SPARE_FILES: u64 = 64;

#[derive(clap::Args)]
pub struct LoadArgs {
    /// The room's page, such as http://127.0.0.1:8080/r/main. With several, as for a cluster, clients are dealt out
    #[arg(required = true, value_name = "URL")]
    urls: Vec<String>,
    /// Clients that connect and stay
    #[arg(long, value_name = "N", default_value = "100")]
    clients: NonZero<usize>,
    /// Seconds to measure for, once all are in
    #[arg(long, value_name = "S", default_value_t = 10.0, value_parser = amount)]
    seconds: f64,
    /// How many of the clients play, by throwing bodies, pressing keys and joining teams as the scene allows
    #[arg(long, value_name = "P", default_value_t = 0)]
    players: usize,
    /// Seconds over which the clients arrive
    #[arg(long, value_name = "S", default_value_t = 0.0, value_parser = amount)]
    ramp: f64,
    /// Spread the clients over this many temporary copies of the first room
    #[arg(long, value_name = "N")]
    rooms: Option<NonZero<usize>>,
    /// Double the clients until a check fails, then bisect, and report the most that passed
    #[arg(long)]
    find_limit: bool,
    /// The most clients that --find-limit tries
    #[arg(long, value_name = "N", default_value = "20000", requires = "find_limit")]
    max_clients: NonZero<usize>,
    /// The host's key, for a locked room. Every client is then a host
    #[arg(long, value_name = "KEY")]
    host_key: Option<String>,
    /// The operator's key, if making rooms needs it
    #[arg(long, env = "BALLROOM_OPERATOR_KEY", value_name = "KEY", hide_env_values = true)]
    operator_key: Option<String>,
    #[command(flatten)]
    extras: Extras,
    #[command(flatten)]
    thresholds: Thresholds,
    #[command(flatten)]
    outputs: Outputs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Trouble")]
struct Extras {
    /// Delay on each client's link, each way
    #[arg(long, value_name = "MS", default_value_t = 0.0, value_parser = amount)]
    delay: f64,
    /// A random delay on top of that, up to this
    #[arg(long, value_name = "MS", default_value_t = 0.0, value_parser = amount)]
    jitter: f64,
    /// More clients a second that join, play for a moment and vanish
    #[arg(long, value_name = "RATE", default_value_t = 0.0, value_parser = amount)]
    churn: f64,
    /// More clients that read at 256 kbit/s
    #[arg(long, value_name = "N", default_value_t = 0)]
    slow: usize,
    /// More clients that stop reading
    #[arg(long, value_name = "N", default_value_t = 0)]
    stalled: usize,
    /// Fireworks a second
    #[arg(long, value_name = "RATE", default_value_t = 0.0, value_parser = amount)]
    fireworks: f64,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Thresholds (missing one fails the run)")]
struct Thresholds {
    /// Snapshots that every client must get each second
    #[arg(long, value_name = "RATE", value_parser = amount)]
    min_snapshots: Option<f64>,
    /// Ticks that every room must run each second
    #[arg(long, value_name = "RATE", value_parser = amount)]
    min_ticks: Option<f64>,
    /// The p99 from a player's input to the snapshot that shows it
    #[arg(long, value_name = "MS", value_parser = amount, requires = "players")]
    max_latency: Option<f64>,
    /// The p99 of how far a client is behind the first
    #[arg(long, value_name = "MS", value_parser = amount)]
    max_behind: Option<f64>,
}

/// Runs the test, and reports its outcome whatever that is.
pub fn main(args: &LoadArgs) -> ExitCode {
    args.outputs.report(args.outputs.create_files().and_then(|()| super::block_on(run(args))))
}

async fn run(args: &LoadArgs) -> anyhow::Result<Report> {
    let mut load = args.load()?;
    let extra_sockets = load.slow + load.stalled;
    let open_files = super::raise_file_limit();
    let most_clients = (open_files.saturating_sub(SPARE_FILES) as usize).saturating_sub(extra_sockets);
    ensure!(load.clients <= most_clients, "this process may open only {open_files} files; raise that with ulimit -n");

    let stop = super::serve::stop_signal()?;
    let addresses = args.urls.iter().map(|url| url.parse()).collect::<Result<Vec<RoomAddress>, _>>()?;
    let copy = |count: NonZero<usize>| {
        Copies::make(&addresses[0], count.get(), args.host_key.as_deref(), args.operator_key.as_deref())
    };
    let copies = args.rooms.map(copy).transpose()?;
    if let Some(copies) = &copies {
        // A copy has a key of its own, and is not locked.
        load.host_key = None;
        load.rooms =
            copies.ids().flat_map(|id| addresses.iter().map(move |at| format!("{}/r/{id}", at.base))).collect();
    }

    let display = Display::new();
    let test = async {
        match args.find_limit {
            true => load.find_limit(most_clients.min(args.max_clients.get()), |trial| display.print(trial)).await,
            false => load.run().await,
        }
    };
    tokio::select! {
        report = test => report.context("no client could join"),
        never = display.follow(&load) => match never {},
        () = stop => bail!("interrupted"),
    }
}

impl LoadArgs {
    fn load(&self) -> anyhow::Result<Load> {
        let Self { players, extras: Extras { delay, jitter, churn, slow, stalled, fireworks }, .. } = *self;
        let Thresholds { min_snapshots, min_ticks, max_latency, max_behind } = self.thresholds;
        ensure!(players <= self.clients.get(), "--players cannot be more than --clients");
        ensure!(self.seconds > 0.0, "--seconds must be more than 0");
        let [delay, jitter] = [delay, jitter].map(|milliseconds| Duration::from_secs_f64(milliseconds / 1e3));
        Ok(Load {
            rooms: self.urls.clone(),
            host_key: self.host_key.clone(),
            players,
            slow,
            stalled,
            churn,
            fireworks,
            link: Link { delay, jitter },
            ramp: Duration::from_secs_f64(self.ramp),
            thresholds: load::Thresholds { min_snapshots, min_ticks, max_latency, max_behind },
            ..Load::new("", self.clients.get(), self.seconds)
        })
    }
}

fn amount(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|amount| (0.0..=1e6).contains(amount)).ok_or("expected a number from 0 to 1000000")
}
