//! The result of a load test.

use serde::Serialize;

use super::{Thresholds, Verdict};

/// The result of a load test. It prints as a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// Whether it passed, and why not.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The rooms' pages.
    pub rooms: Vec<String>,
    /// How many clients connected and stayed.
    pub clients: usize,
    /// How many of them played.
    pub players: usize,
    /// How long it measured for.
    pub seconds: f64,
    /// The delay of each client's link, each way.
    pub delay_ms: f64,
    /// The most that the link added to that.
    pub jitter_ms: f64,
    /// What it was judged by.
    pub thresholds: Thresholds,
    /// The snapshots that a client got each second, on average.
    pub snapshots_per_client_s: f64,
    /// The same, of the client that got the fewest.
    pub fewest_snapshots_per_s: f64,
    /// The bytes that a client got each second, WebSocket headers included.
    pub bytes_per_client_s: f64,
    /// From sending a command to receiving the first snapshot that shows it.
    pub input_to_snapshot_ms: Percentiles,
    /// Commands that no snapshot showed, though they had waited longer than the p99. Their waits count in those times.
    pub overdue_commands: u64,
    /// How much later a client got a snapshot than the first client to get it.
    pub behind_ms: Percentiles,
    /// The tick rate of the slowest room.
    pub ticks_per_s: f64,
    /// The longest that a room was seen to send nothing to any client.
    pub longest_silence_s: f64,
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
    /// How hard the load generator itself worked.
    pub generator: Generator,
    /// After a [search](super::Load::find_limit), the most clients that passed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<usize>,
    /// The runs of that search, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trials: Vec<Trial>,
    /// The same figures over time.
    pub samples: Vec<IntervalReport>,
}

/// The figures of one stretch of a run. Those that a [`Report`] also has mean the same.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct IntervalReport {
    /// When it ended, from the start of measuring.
    pub seconds: f64,
    /// The tick rate of the slowest room, if any snapshot was due.
    pub ticks_per_s: Option<f64>,
    /// The snapshots that a client got each second, on average.
    pub snapshots_per_client_s: f64,
    /// The same, of the client that got the fewest.
    pub fewest_snapshots_per_s: f64,
    /// The bytes that a client got each second.
    pub bytes_per_client_s: f64,
    /// From a command to the first snapshot that shows it.
    pub input_to_snapshot_ms: Percentiles,
    /// The longest that a command had waited when the stretch ended, of those that no snapshot had shown.
    pub longest_wait_ms: Option<f64>,
    /// How much later a client got a snapshot than the first.
    pub behind_ms: Percentiles,
    /// Mismatches, disconnects and refusals.
    pub faults: u64,
    /// See [`Generator::busy`].
    pub generator_busy: f64,
}

/// How hard the load generator worked. Once it falls behind, its figures are worse than the server's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Generator {
    /// The share of the time, from 0 to 1, for which the threads of its Tokio runtime were at work.
    pub busy: f64,
    /// How late its own timers were served. Every time that it measures may be that much too long.
    pub lag_ms: Percentiles,
    /// Whether either is too high for the figures to be trusted.
    pub is_bottleneck: bool,
}

/// One run of a search for the limit.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Trial {
    /// How many clients were tried.
    pub clients: usize,
    /// Whether they passed.
    pub passed: bool,
    /// Why not.
    pub failures: Vec<String>,
    /// Whether the load generator was the bottleneck.
    pub is_generator_bound: bool,
}

/// The middle and the tail of some times. Each is `None` if nothing was timed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Percentiles {
    /// Half were no longer than this.
    pub p50: Option<f64>,
    /// All but one in a hundred were no longer than this.
    pub p99: Option<f64>,
    /// The longest.
    pub max: Option<f64>,
}

impl Report {
    /// Whether every check passed. [`Verdict::failures`] says why not.
    pub fn passed(&self) -> bool {
        self.verdict.passed
    }

    /// The figures, each with its name.
    pub(super) fn rows(&self) -> Vec<(&'static str, String)> {
        let limit = self.limit.map(|limit| ("most clients that passed", limit.to_string()));
        let rows = [
            ("clients", self.clients.to_string()),
            ("players", self.players.to_string()),
            ("ticks a second", format!("{:.1}", self.ticks_per_s)),
            (
                "snapshots a second, each",
                format!("mean {:.1}, fewest {:.1}", self.snapshots_per_client_s, self.fewest_snapshots_per_s),
            ),
            ("bytes a second, each", format!("{:.0}", self.bytes_per_client_s)),
            ("input to snapshot, ms", self.input_to_snapshot_ms.to_string()),
            ("overdue commands", self.overdue_commands.to_string()),
            ("behind the first, ms", self.behind_ms.to_string()),
            ("short visits", self.visits.to_string()),
            ("fireworks", self.fireworks.to_string()),
            ("resyncs", self.resyncs.to_string()),
            ("refusals", self.refusals.to_string()),
            ("mismatches", self.mismatches.to_string()),
            ("disconnects", self.disconnects.to_string()),
            ("generator busy", format!("{:.0}%", self.generator.busy * 100.0)),
            ("generator lag, ms", self.generator.lag_ms.to_string()),
        ];
        limit.into_iter().chain(rows).collect()
    }
}

impl std::fmt::Display for Report {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.rows().iter().try_for_each(|(name, value)| writeln!(formatter, "{name:<26}{value}"))?;
        write!(formatter, "{:<26}{}", "verdict", if self.passed() { "passed" } else { "FAILED" })
    }
}

impl std::fmt::Display for Trial {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let outcome = if self.passed { "passed".into() } else { self.failures.join("; ") };
        write!(formatter, "{} clients: {outcome}", self.clients)
    }
}

impl std::fmt::Display for Percentiles {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.p50, self.p99, self.max) {
            (Some(p50), Some(p99), Some(max)) => write!(formatter, "p50 {p50:.1}, p99 {p99:.1}, max {max:.1}"),
            _ => formatter.write_str("not measured"),
        }
    }
}
