//! The measured part of a load test: samples of what the clients see, and of the generator's own load.

use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::time::{Instant, sleep_until};

use super::room::{Arrival, TargetRoom};
use super::tally::Times;
use super::{Generator, IntervalReport, Load, Progress, Report, Verdict};
use crate::client::RoomAddress;

/// A run has at most this many samples, of at least this many seconds each.
const MOST_SAMPLES: f64 = 240.0;
const SHORTEST_SAMPLE: f64 = 0.5;

/// How often a timer tests how promptly the generator's own tasks run.
const PROBE_INTERVAL: Duration = Duration::from_millis(10);

/// The generator is the bottleneck if its threads are busier than this, or its p99 lag is longer than this.
const SATURATED: f64 = 0.85;
const LAGGING_MS: f64 = 25.0;

/// The running counts at one moment.
struct Reading {
    time: Instant,
    progress: Progress,
    arrivals: Vec<Option<Arrival>>,
    /// The time for which each of the runtime's threads has worked, on average.
    busy: Duration,
}

impl Reading {
    fn take(progress: Progress, rooms: &[Arc<TargetRoom>]) -> Self {
        let metrics = Handle::current().metrics();
        let busy: Duration = (0..metrics.num_workers()).map(|worker| metrics.worker_total_busy_duration(worker)).sum();
        let arrivals = rooms.iter().map(|room| room.latest_arrival()).collect();
        Self { time: Instant::now(), progress, arrivals, busy: busy / metrics.num_workers() as u32 }
    }

    /// The rates since `earlier`, with no times.
    fn rates_since(&self, earlier: &Self, clients: usize) -> IntervalReport {
        let seconds = (self.time - earlier.time).as_secs_f64().max(f64::EPSILON);
        let per_client_s = |count: u64| count as f64 / seconds / clients.max(1) as f64;
        let tick_rates = self.arrivals.iter().zip(&earlier.arrivals).map(|(now, then)| (*now)?.rate_since((*then)?));
        IntervalReport {
            ticks_per_s: tick_rates.flatten().reduce(f64::min),
            snapshots_per_client_s: per_client_s(self.progress.snapshots - earlier.progress.snapshots),
            bytes_per_client_s: per_client_s(self.progress.bytes - earlier.progress.bytes),
            faults: self.progress.faults() - earlier.progress.faults(),
            generator_busy: ((self.busy - earlier.busy).as_secs_f64() / seconds).min(1.0),
            ..IntervalReport::default()
        }
    }
}

/// Measures for the test's duration. The report has no verdict yet.
pub async fn measure(load: &Load, rooms: &[Arc<TargetRoom>]) -> Report {
    let first = Reading::take(load.tally.start_measuring(), rooms);
    let (clients, players) = {
        let counts = load.tally.counts();
        (counts.clients, counts.players)
    };
    let count = (load.duration.as_secs_f64() / SHORTEST_SAMPLE).floor().clamp(1.0, MOST_SAMPLES) as u32;
    let [mut latency, mut behind, mut lag] = <[Times; 3]>::default();
    let (mut samples, mut latest, mut silence) = (Vec::new(), None, Duration::ZERO);
    for number in 1..=count {
        // A task of its own waits in the same queues as the clients.
        let lags = tokio::spawn(probe_lag(first.time + load.duration * number / count)).await.unwrap_or_default();
        lags.into_iter().for_each(|time| lag.record(time));
        silence = rooms.iter().map(|room| room.silence()).fold(silence, Duration::max);
        let mut counts = load.tally.counts();
        let (input_to_snapshot_ms, behind_ms) =
            (counts.latency.drain_into(&mut latency), counts.behind.drain_into(&mut behind));
        let progress = counts.progress;
        drop(counts);
        let reading = Reading::take(progress, rooms);
        let (seconds, rates) = (
            (reading.time - first.time).as_secs_f64(),
            reading.rates_since(latest.as_ref().unwrap_or(&first), clients),
        );
        samples.push(IntervalReport { seconds, input_to_snapshot_ms, behind_ms, ..rates });
        latest = Some(reading);
    }

    let last = latest.as_ref().unwrap_or(&first);
    let (whole, progress, lag_ms) = (last.rates_since(&first, clients), last.progress, lag.milliseconds());
    let is_bottleneck = whole.generator_busy > SATURATED || lag_ms.p99 > Some(LAGGING_MS);
    // An address as it was given may hold a key.
    let pages = load.rooms.iter().filter_map(|url| url.parse().ok());
    Report {
        verdict: Verdict::default(),
        rooms: pages.map(|RoomAddress { base, room }| format!("{base}/r/{room}")).collect(),
        clients,
        players,
        seconds: load.duration.as_secs_f64(),
        delay_ms: load.link.delay.as_secs_f64() * 1e3,
        jitter_ms: load.link.jitter.as_secs_f64() * 1e3,
        thresholds: load.thresholds,
        snapshots_per_client_s: whole.snapshots_per_client_s,
        bytes_per_client_s: whole.bytes_per_client_s,
        input_to_snapshot_ms: latency.milliseconds(),
        behind_ms: behind.milliseconds(),
        ticks_per_s: whole.ticks_per_s.unwrap_or(0.0),
        longest_silence_s: silence.as_secs_f64(),
        resyncs: progress.resyncs - first.progress.resyncs,
        mismatches: progress.mismatches,
        disconnects: progress.disconnects,
        refusals: progress.refusals,
        visits: progress.visits,
        fireworks: progress.fireworks,
        generator: Generator { busy: whole.generator_busy, lag_ms, is_bottleneck },
        limit: None,
        trials: Vec::new(),
        samples,
    }
}

/// Returns how late each timer was served, until `end`.
async fn probe_lag(end: Instant) -> Vec<Duration> {
    let mut lags = Vec::new();
    while Instant::now() < end {
        let due = end.min(Instant::now() + PROBE_INTERVAL);
        sleep_until(due).await;
        lags.push(due.elapsed());
    }
    lags
}
