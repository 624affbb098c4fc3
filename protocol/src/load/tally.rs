//! What all the clients of a load test have seen.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hdrhistogram::Histogram;

use super::Percentiles;
use super::timing::CommandTimer;
use crate::client::ClientError;
use crate::message::Refused;

/// The running counts of a load test.
#[derive(Debug, Default)]
pub struct Tally(Mutex<Counts>);

#[derive(Debug, Default)]
pub(super) struct Counts {
    pub progress: Progress,
    pub causes: Causes,
    /// The clients that are measured, and the players among them, that have got in.
    pub clients: Vec<Arc<Mutex<ClientCounts>>>,
    pub players: usize,
    /// These two hold the times since the last sample.
    pub latency: Times,
    pub behind: Times,
    /// Commands that waited too long to be remembered.
    pub commands_given_up: u64,
}

/// What one client has seen. Whoever needs both locks takes that of [`Counts`] first.
#[derive(Debug, Default)]
pub(super) struct ClientCounts {
    pub snapshots: u64,
    pub timer: CommandTimer,
    pub is_lost: bool,
}

/// The first fault of each kind, in words.
#[derive(Debug, Default)]
pub(super) struct Causes {
    pub not_admitted: Option<String>,
    pub mismatch: Option<String>,
    pub disconnect: Option<String>,
    pub refusal: Option<String>,
}

/// The counts so far. Those that a [`Report`](super::Report) also has mean the same.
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
    /// Clients whose connection ended, or short visits that could not be made.
    pub disconnects: u64,
    /// Commands that the server refused.
    pub refusals: u64,
    /// Short visits that were completed.
    pub visits: u64,
    /// Fireworks that were launched.
    pub fireworks: u64,
}

impl Progress {
    /// Mismatches, disconnects and refusals together.
    pub fn faults(&self) -> u64 {
        self.mismatches + self.disconnects + self.refusals
    }
}

/// In microseconds.
#[derive(Clone, Debug)]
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

    /// Records the unfinished waits that are already longer than the p99, and returns how many there are. A shorter one
    /// may yet end on either side of it, and with no p99 there is nothing to judge by.
    pub fn record_overdue(&mut self, waits: impl Iterator<Item = Duration>) -> u64 {
        let (before, Some(p99)) = (self.0.len(), self.milliseconds().p99) else { return 0 };
        waits.filter(|wait| wait.as_secs_f64() * 1e3 > p99).for_each(|wait| self.record(wait));
        self.0.len() - before
    }

    pub fn milliseconds(&self) -> Percentiles {
        let at = |quantile| (!self.0.is_empty()).then(|| self.0.value_at_quantile(quantile) as f64 / 1e3);
        Percentiles { p50: at(0.5), p99: at(0.99), max: at(1.0) }
    }

    /// Moves these times into `total`, and returns their percentiles.
    pub fn drain_into(&mut self, total: &mut Self) -> Percentiles {
        let percentiles = self.milliseconds();
        total.0 += &self.0;
        self.0.reset();
        percentiles
    }
}

impl Counts {
    pub fn count_refusal(&mut self, refused: &Refused) {
        self.progress.refusals += 1;
        self.causes.refusal.get_or_insert_with(|| refused.to_string());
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

    pub(super) fn reset(&self) {
        *self.counts() = Counts::default();
    }

    pub(super) fn count_loss(&self, error: &ClientError) {
        let Counts { progress, causes, .. } = &mut *self.counts();
        let (count, cause) = match error {
            ClientError::Snapshot(_) | ClientError::Message(_) => (&mut progress.mismatches, &mut causes.mismatch),
            _ => (&mut progress.disconnects, &mut causes.disconnect),
        };
        *count += 1;
        cause.get_or_insert_with(|| error.to_string());
    }

    /// Rates and times leave out what came before; faults do not.
    pub(super) fn start_measuring(&self) -> Progress {
        let mut counts = self.counts();
        (counts.latency, counts.behind, counts.commands_given_up) = Default::default();
        counts.progress.is_measuring = true;
        counts.progress
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
