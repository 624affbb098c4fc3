//! What all the clients of a load test have seen.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hdrhistogram::Histogram;

use super::{Percentiles, Report};
use crate::client::ClientError;

/// The running counts of a load test.
#[derive(Debug, Default)]
pub struct Tally(Mutex<Counts>);

#[derive(Debug, Default)]
pub(super) struct Counts {
    pub progress: Progress,
    pub latency: Times,
    pub behind: Times,
}

/// The counts so far. Those that a [`Report`] also has mean the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// Whether all are in, and the measured time has begun.
    pub is_measuring: bool,
    /// Clients that have got in.
    pub connected: u64,
    /// Snapshots received, by all of them.
    pub snapshots: u64,
    /// Bytes received, WebSocket headers included.
    pub bytes: u64,
    /// Times that a client was skipped forward to a keyframe.
    pub resyncs: u64,
    /// Clients that decoded a wrong world.
    pub mismatches: u64,
    /// Clients whose connection ended, or could not be made.
    pub disconnects: u64,
    /// Commands that the server refused.
    pub refusals: u64,
    /// Short visits that were completed.
    pub visits: u64,
    /// Fireworks that were launched.
    pub fireworks: u64,
}

/// In microseconds.
#[derive(Debug)]
pub(super) struct Times(Histogram<u64>);

impl Default for Times {
    fn default() -> Self {
        Self(Histogram::new(3).expect("three digits is a valid precision"))
    }
}

impl Times {
    pub fn record(&mut self, time: Duration) {
        // The histogram grows to fit any value.
        self.0.record(time.as_micros() as u64).ok();
    }

    fn milliseconds(&self) -> Percentiles {
        let at = |quantile| (!self.0.is_empty()).then(|| self.0.value_at_quantile(quantile) as f64 / 1e3);
        Percentiles { p50: at(0.5), p99: at(0.99), max: at(1.0) }
    }
}

impl Tally {
    /// The counts so far.
    pub fn progress(&self) -> Progress {
        self.counts().progress
    }

    pub(super) fn counts(&self) -> MutexGuard<'_, Counts> {
        lock(&self.0)
    }

    pub(super) fn count_loss(&self, error: &ClientError) {
        let progress = &mut self.counts().progress;
        match error {
            ClientError::Snapshot(_) | ClientError::Message(_) => progress.mismatches += 1,
            _ => progress.disconnects += 1,
        }
    }

    /// Rates and times leave out what came before; faults do not.
    pub(super) fn start_measuring(&self) -> Progress {
        let mut counts = self.counts();
        *counts = Counts { progress: Progress { is_measuring: true, ..counts.progress }, ..Counts::default() };
        counts.progress
    }

    pub(super) fn report(&self, clients: usize, before: Progress, ticks: u64, time: Duration) -> Report {
        let Counts { progress: now, latency, behind } = &*self.counts();
        let client_seconds = time.as_secs_f64() * clients.max(1) as f64;
        Report {
            clients,
            snapshots_per_client_s: (now.snapshots - before.snapshots) as f64 / client_seconds,
            bytes_per_client_s: (now.bytes - before.bytes) as f64 / client_seconds,
            input_to_snapshot_ms: latency.milliseconds(),
            behind_ms: behind.milliseconds(),
            ticks_per_s: ticks as f64 / time.as_secs_f64(),
            resyncs: now.resyncs - before.resyncs,
            mismatches: now.mismatches,
            disconnects: now.disconnects,
            refusals: now.refusals,
            visits: now.visits,
            fireworks: now.fireworks,
        }
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
