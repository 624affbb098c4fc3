//! What all the clients of a load test have seen.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use glam::Vec2;
use hdrhistogram::Histogram;
use serde::Serialize;

use crate::BodyId;

/// The running counts of a load test.
#[derive(Debug)]
pub struct Tally {
    pub(super) connected: AtomicU64,
    pub(super) snapshots: AtomicU64,
    pub(super) bytes: AtomicU64,
    pub(super) mismatches: AtomicU64,
    pub(super) disconnects: AtomicU64,
    pub(super) refusals: AtomicU64,
    latency_micros: Mutex<Histogram<u64>>,
    targets: Mutex<Vec<(BodyId, Vec2)>>,
}

/// The counts so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// Clients that have got in.
    pub connected: u64,
    /// Snapshots received, by all of them.
    pub snapshots: u64,
    /// Bytes received, WebSocket headers included.
    pub bytes: u64,
    /// Clients that decoded a wrong world.
    pub mismatches: u64,
    /// Clients whose connection ended.
    pub disconnects: u64,
}

/// The result of a load test.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// How many clients connected.
    pub clients: usize,
    /// The snapshots that a client got each second.
    pub snapshots_per_client_s: f64,
    /// The bytes that a client got each second, WebSocket headers included.
    pub bytes_per_client_s: f64,
    /// From sending a command to receiving the first snapshot that shows it.
    pub input_to_snapshot_ms: Percentiles,
    /// Clients that decoded a wrong world.
    pub mismatches: u64,
    /// Clients whose connection ended.
    pub disconnects: u64,
    /// Commands that the server refused.
    pub refusals: u64,
}

/// The middle and the tail of some times. Each is `None` if nothing was timed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Percentiles {
    /// Half were no longer than this.
    pub p50: Option<f64>,
    /// All but one in a hundred were no longer than this.
    pub p99: Option<f64>,
}

impl Report {
    /// Whether every client stayed, and saw the right world.
    pub fn passed(&self) -> bool {
        self.mismatches == 0 && self.disconnects == 0
    }
}

impl Default for Tally {
    fn default() -> Self {
        Self {
            connected: 0.into(),
            snapshots: 0.into(),
            bytes: 0.into(),
            mismatches: 0.into(),
            disconnects: 0.into(),
            refusals: 0.into(),
            latency_micros: Histogram::new(3).expect("three digits is a valid precision").into(),
            targets: Mutex::default(),
        }
    }
}

impl Tally {
    /// The counts so far.
    pub fn progress(&self) -> Progress {
        Progress {
            connected: self.connected.load(Relaxed),
            snapshots: self.snapshots.load(Relaxed),
            bytes: self.bytes.load(Relaxed),
            mismatches: self.mismatches.load(Relaxed),
            disconnects: self.disconnects.load(Relaxed),
        }
    }

    pub(super) fn record_latency(&self, latency: Duration) {
        // The histogram grows to fit any value.
        lock(&self.latency_micros).record(latency.as_micros() as u64).ok();
    }

    /// Some bodies that can be grabbed, and where they last were.
    pub(super) fn targets(&self) -> MutexGuard<'_, Vec<(BodyId, Vec2)>> {
        lock(&self.targets)
    }

    /// Rates and times leave out what came before; faults do not.
    pub(super) fn start_measuring(&self) -> (Instant, Progress) {
        lock(&self.latency_micros).reset();
        (Instant::now(), self.progress())
    }

    pub(super) fn report(&self, clients: usize, (start, before): (Instant, Progress)) -> Report {
        let (now, client_seconds) = (self.progress(), start.elapsed().as_secs_f64() * clients.max(1) as f64);
        let latency = lock(&self.latency_micros);
        let milliseconds = |quantile| (!latency.is_empty()).then(|| latency.value_at_quantile(quantile) as f64 / 1e3);
        Report {
            clients,
            snapshots_per_client_s: (now.snapshots - before.snapshots) as f64 / client_seconds,
            bytes_per_client_s: (now.bytes - before.bytes) as f64 / client_seconds,
            input_to_snapshot_ms: Percentiles { p50: milliseconds(0.5), p99: milliseconds(0.99) },
            mismatches: now.mismatches,
            disconnects: now.disconnects,
            refusals: self.refusals.load(Relaxed),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
