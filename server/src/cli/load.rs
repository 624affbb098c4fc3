//! `ballroom load`

use std::io::Write;
use std::num::NonZero;
use std::time::{Duration, Instant};

use anyhow::{anyhow, ensure};
use ballroom_protocol::ErrorCode;
use ballroom_protocol::client::ClientError;
use ballroom_protocol::load::{Load, Report, Tally};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};

use super::copies::Copies;

/// How often the progress display changes.
const REFRESH: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Args {
    /// The room's page, such as http://127.0.0.1:8080/r/main
    url: String,
    /// Clients that connect and stay
    #[arg(long, value_name = "N")]
    clients: NonZero<usize>,
    /// Seconds to measure for, once all are in
    #[arg(long, value_name = "S", value_parser = amount)]
    seconds: f64,
    /// How many of the clients grab and throw
    #[arg(long, value_name = "P", default_value_t = 0)]
    players: usize,
    /// Seconds over which the clients arrive
    #[arg(long, value_name = "S", default_value_t = 0.0, value_parser = amount)]
    ramp: f64,
    /// Spread the clients over this many temporary copies of the room
    #[arg(long, value_name = "N")]
    rooms: Option<NonZero<usize>>,
    /// The operator's key, if making rooms needs it
    #[arg(long, env = "BALLROOM_OPERATOR_KEY", value_name = "KEY", hide_env_values = true)]
    operator_key: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    extras: Extras,
    #[command(flatten)]
    thresholds: Thresholds,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Trouble (on top of those clients)")]
struct Extras {
    /// Clients a second that join, play for a moment and vanish
    #[arg(long, value_name = "RATE", default_value_t = 0.0, value_parser = amount)]
    churn: f64,
    /// Clients that read at 256 kbit/s
    #[arg(long, value_name = "N", default_value_t = 0)]
    slow: usize,
    /// Clients that stop reading
    #[arg(long, value_name = "N", default_value_t = 0)]
    stalled: usize,
    /// Fireworks a second
    #[arg(long, value_name = "RATE", default_value_t = 0.0, value_parser = amount)]
    fireworks: f64,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Thresholds (missing one fails the run)")]
struct Thresholds {
    /// Snapshots that a client must get each second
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

pub async fn run(args: Args) -> anyhow::Result<()> {
    let Args { players, extras: Extras { churn, slow, stalled, fireworks }, .. } = args;
    ensure!(players <= args.clients.get(), "--players cannot be more than --clients");
    let (sockets, open_files) = (args.clients.get() + slow + stalled, super::raise_file_limit());
    ensure!(open_files > sockets as u64, "this process may open only {open_files} files; raise that with ulimit -n");

    let ramp = Duration::from_secs_f64(args.ramp);
    let mut load = Load {
        players,
        slow,
        stalled,
        churn,
        fireworks,
        ramp,
        ..Load::new(&args.url, args.clients.get(), args.seconds)
    };
    let copies =
        args.rooms.map(|count| Copies::make(&args.url, count.get(), args.operator_key.as_deref())).transpose()?;
    if let Some(copies) = &copies {
        load.rooms = copies.pages().collect();
    }
    let report = tokio::select! {
        report = load.run() => report.map_err(advise)?,
        never = show_progress(&load.tally, sockets, load.duration) => match never {},
        _ = tokio::signal::ctrl_c() => return Err(anyhow!("interrupted")),
    };

    let text = if args.json { serde_json::to_string(&report)? } else { describe(&report) };
    // The exit code matters even if nobody reads this.
    let _ = writeln!(std::io::stdout(), "{text}");
    let faults = faults(&report, &args.thresholds);
    ensure!(faults.is_empty(), faults.join("; "));
    Ok(())
}

fn advise(error: ClientError) -> anyhow::Error {
    let advice = match &error {
        ClientError::Refused(refused) if refused.code == ErrorCode::Quota || refused.code == ErrorCode::RateLimited => {
            "; run this on the server's machine and past any proxy, or raise the server's --max-*-per-address limits"
        }
        _ => "",
    };
    anyhow!("a client could not join: {error}{advice}")
}

async fn show_progress(tally: &Tally, sockets: usize, duration: Duration) -> std::convert::Infallible {
    let style =
        ProgressStyle::with_template("{prefix:>10} {bar:24} {percent:>3}%  {wide_msg}").expect("a valid template");
    let bar = ProgressBar::new(sockets as u64).with_style(style).with_prefix("connecting");
    let (mut last, mut measuring_since) = (tally.progress(), None);
    loop {
        tokio::time::sleep(REFRESH).await;
        let now = tally.progress();
        if now.is_measuring {
            bar.set_prefix("measuring");
            bar.set_length(duration.as_millis() as u64);
            bar.set_position(measuring_since.get_or_insert_with(Instant::now).elapsed().as_millis() as u64);
        } else {
            bar.set_position(now.connected);
        }
        let per_second = |count: u64| (count as f64 / REFRESH.as_secs_f64()) as u64;
        let (snapshots, bytes) = (per_second(now.snapshots - last.snapshots), per_second(now.bytes - last.bytes));
        let (clients, lost) = (now.connected, now.disconnects + now.mismatches);
        bar.set_message(format!("{clients} clients, {snapshots} snapshots/s, {}/s, {lost} lost", HumanBytes(bytes)));
        last = now;
    }
}

fn describe(report: &Report) -> String {
    let rows = [
        ("clients", report.clients.to_string()),
        ("ticks a second", format!("{:.1}", report.ticks_per_s)),
        ("snapshots a second, each", format!("{:.1}", report.snapshots_per_client_s)),
        ("bytes a second, each", format!("{:.0}", report.bytes_per_client_s)),
        ("input to snapshot, ms", report.input_to_snapshot_ms.to_string()),
        ("behind the first, ms", report.behind_ms.to_string()),
        ("short visits", report.visits.to_string()),
        ("fireworks", report.fireworks.to_string()),
        ("resyncs", report.resyncs.to_string()),
        ("refusals", report.refusals.to_string()),
        ("mismatches", report.mismatches.to_string()),
        ("disconnects", report.disconnects.to_string()),
    ];
    rows.map(|(name, value)| format!("{name:<26}{value}")).join("\n")
}

fn faults(report: &Report, thresholds: &Thresholds) -> Vec<String> {
    let at_least = |flag, figure: f64, least: Option<f64>| {
        least.filter(|least| figure < *least).map(|least| format!("{figure:.1} a second is below {flag} {least}"))
    };
    let at_most = |flag, figure: Option<f64>, most: Option<f64>| match (figure, most?) {
        (Some(figure), most) => (figure > most).then(|| format!("{figure:.1} ms is above {flag} {most}")),
        (None, _) => Some(format!("nothing was timed for {flag}")),
    };
    let faults = [
        (report.mismatches > 0).then(|| format!("{} clients decoded a wrong world", report.mismatches)),
        (report.disconnects > 0).then(|| format!("{} clients were disconnected", report.disconnects)),
        at_least("--min-snapshots", report.snapshots_per_client_s, thresholds.min_snapshots),
        at_least("--min-ticks", report.ticks_per_s, thresholds.min_ticks),
        at_most("--max-latency", report.input_to_snapshot_ms.p99, thresholds.max_latency),
        at_most("--max-behind", report.behind_ms.p99, thresholds.max_behind),
    ];
    faults.into_iter().flatten().collect()
}

fn amount(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|amount| (0.0..=1e6).contains(amount)).ok_or("expected a number from 0 to 1000000")
}
