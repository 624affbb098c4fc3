//! The measured part of a load test: samples of what the clients see, and of the generator's own load.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio::time::sleep_until;

use super::arrivals::Arrival;
use super::room::TargetRoom;
use super::tally::{ClientCounts, Times, lock};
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

/// Measures for the test's duration, or until `is_done` or every client is lost. The report has no verdict yet.
pub async fn measure(load: &Load, rooms: &[Arc<TargetRoom>], mut is_done: impl FnMut(&Report) -> bool) -> Report {
    let mut sampler = Sampler::start(load, rooms);
    let count = (load.duration.as_secs_f64() / SHORTEST_SAMPLE).floor().clamp(1.0, MOST_SAMPLES) as u32;
    loop {
        let number = sampler.samples.len() as u32 + 1;
        let elapsed = load.duration * number / count;
        sampler.sample(sampler.first.time + elapsed).await;
        let report = sampler.report(elapsed);
        if number == count || sampler.has_lost_every_client() || is_done(&report) {
            return report;
        }
    }
}

/// The running counts at one moment.
#[derive(Clone)]
struct Reading {
    time: Instant,
    progress: Progress,
    /// Of each room.
    arrivals: Vec<Option<Arrival>>,
    /// Of each client.
    snapshots: Vec<u64>,
    /// The time for which each of the runtime's threads has worked, on average.
    busy: Duration,
}

impl Reading {
    fn take(progress: Progress, rooms: &[Arc<TargetRoom>], clients: &[Arc<Mutex<ClientCounts>>]) -> Self {
        let metrics = Handle::current().metrics();
        let busy: Duration = (0..metrics.num_workers()).map(|worker| metrics.worker_total_busy_duration(worker)).sum();
        Self {
            time: Instant::now(),
            progress,
            arrivals: rooms.iter().map(|room| room.arrivals().latest()).collect(),
            snapshots: clients.iter().map(|client| lock(client).snapshots).collect(),
            busy: busy / metrics.num_workers() as u32,
        }
    }

    /// The rates since `earlier`, with no times.
    fn rates_since(&self, earlier: &Self) -> IntervalReport {
        let seconds = (self.time - earlier.time).as_secs_f64().max(f64::EPSILON);
        let per_client_s = |count: u64| count as f64 / seconds / self.snapshots.len().max(1) as f64;
        let tick_rates =
            self.arrivals.iter().zip(&earlier.arrivals).map(|(now, then)| (*now)?.rate_since((*then)?, self.time));
        let snapshots = self.snapshots.iter().zip(&earlier.snapshots).map(|(now, then)| now - then);
        IntervalReport {
            ticks_per_s: tick_rates.flatten().reduce(f64::min),
            snapshots_per_client_s: per_client_s(snapshots.clone().sum()),
            fewest_snapshots_per_s: snapshots.min().unwrap_or(0) as f64 / seconds,
            bytes_per_client_s: per_client_s(self.progress.bytes - earlier.progress.bytes),
            faults: self.progress.faults() - earlier.progress.faults(),
            generator_busy: ((self.busy - earlier.busy).as_secs_f64() / seconds).min(1.0),
            ..IntervalReport::default()
        }
    }
}

struct Sampler<'a> {
    load: &'a Load,
    rooms: &'a [Arc<TargetRoom>],
    clients: Vec<Arc<Mutex<ClientCounts>>>,
    first: Reading,
    latest: Reading,
    samples: Vec<IntervalReport>,
    /// These three hold the times of all samples.
    latency: Times,
    behind: Times,
    lag: Times,
}

impl<'a> Sampler<'a> {
    fn start(load: &'a Load, rooms: &'a [Arc<TargetRoom>]) -> Self {
        let clients = load.tally.counts().clients.clone();
        let first = Reading::take(load.tally.start_measuring(), rooms, &clients);
        let [latency, behind, lag] = <[Times; 3]>::default();
        Self { load, rooms, clients, latest: first.clone(), first, samples: Vec::new(), latency, behind, lag }
    }

    async fn sample(&mut self, end: Instant) {
        // A task of its own waits in the same queues as the clients.
        let lags = tokio::spawn(probe_lag(end)).await.unwrap_or_default();
        lags.into_iter().for_each(|time| self.lag.record(time));
        let mut counts = self.load.tally.counts();
        let (input_to_snapshot_ms, behind_ms) =
            (counts.latency.drain_into(&mut self.latency), counts.behind.drain_into(&mut self.behind));
        let progress = counts.progress;
        drop(counts);
        let reading = Reading::take(progress, self.rooms, &self.clients);
        let (seconds, rates) = ((reading.time - self.first.time).as_secs_f64(), reading.rates_since(&self.latest));
        let longest_wait_ms = self.waits(reading.time).max().map(|wait| wait.as_secs_f64() * 1e3);
        self.samples.push(IntervalReport { seconds, input_to_snapshot_ms, longest_wait_ms, behind_ms, ..rates });
        self.latest = reading;
    }

    /// How long each command that has not been shown has waited.
    fn waits(&self, now: Instant) -> impl Iterator<Item = Duration> {
        self.clients.iter().flat_map(move |client| Vec::from_iter(lock(client).timer.waits(now)))
    }

    fn has_lost_every_client(&self) -> bool {
        !self.clients.is_empty() && self.clients.iter().all(|client| lock(client).is_lost)
    }

    fn report(&self, elapsed: Duration) -> Report {
        let Self { load, first, latest: Reading { time: now, progress, .. }, .. } = self;
        let (whole, lag_ms) = (self.latest.rates_since(first), self.lag.milliseconds());
        let is_bottleneck = whole.generator_busy > SATURATED || lag_ms.p99 > Some(LAGGING_MS);
        let silence = self.rooms.iter().map(|room| room.arrivals().longest_silence(*now)).max().unwrap_or_default();
        let mut latency = self.latency.clone();
        let overdue = latency.record_overdue(self.waits(*now));
        // An address as it was given may hold a key.
        let pages = load.rooms.iter().filter_map(|url| url.parse().ok());
        let counts = load.tally.counts();
        Report {
            verdict: Verdict::default(),
            rooms: pages.map(|RoomAddress { base, room }| format!("{base}/r/{room}")).collect(),
            clients: self.clients.len(),
            players: counts.players,
            seconds: elapsed.as_secs_f64(),
            delay_ms: load.link.delay.as_secs_f64() * 1e3,
            jitter_ms: load.link.jitter.as_secs_f64() * 1e3,
            thresholds: load.thresholds,
            snapshots_per_client_s: whole.snapshots_per_client_s,
            fewest_snapshots_per_s: whole.fewest_snapshots_per_s,
            bytes_per_client_s: whole.bytes_per_client_s,
            input_to_snapshot_ms: latency.milliseconds(),
            overdue_commands: overdue + counts.commands_given_up,
            behind_ms: self.behind.milliseconds(),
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
            samples: self.samples.clone(),
        }
    }
}

/// Returns how late each timer was served, until `end`.
async fn probe_lag(end: Instant) -> Vec<Duration> {
    let mut lags = Vec::new();
    while Instant::now() < end {
        let due = end.min(Instant::now() + PROBE_INTERVAL);
        sleep_until(due.into()).await;
        lags.push(due.elapsed());
    }
    lags
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_starved_client_is_not_hidden_by_the_mean() {
        let start = Instant::now();
        let reading = |seconds, snapshots: [u64; 3]| Reading {
            time: start + Duration::from_secs(seconds),
            progress: Progress::default(),
            arrivals: Vec::new(),
            snapshots: snapshots.into(),
            busy: Duration::ZERO,
        };
        let rates = reading(2, [130, 510, 140]).rates_since(&reading(0, [10, 504, 20]));
        assert_eq!((rates.snapshots_per_client_s, rates.fewest_snapshots_per_s), (41.0, 3.0));
    }
}
