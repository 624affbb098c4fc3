//! The result of a load test.

use serde::Serialize;

/// The result of a load test.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// How many clients connected and stayed.
    pub clients: usize,
    /// The snapshots that a client got each second.
    pub snapshots_per_client_s: f64,
    /// The bytes that a client got each second, WebSocket headers included.
    pub bytes_per_client_s: f64,
    /// From sending a command to receiving the first snapshot that shows it.
    pub input_to_snapshot_ms: Percentiles,
    /// How much later a client got a snapshot than the first client to get it.
    pub behind_ms: Percentiles,
    /// The tick rate of the slowest room.
    pub ticks_per_s: f64,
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

/// The middle and the tail of some times. Each is `None` if nothing was timed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Percentiles {
    /// Half were no longer than this.
    pub p50: Option<f64>,
    /// All but one in a hundred were no longer than this.
    pub p99: Option<f64>,
    /// The longest.
    pub max: Option<f64>,
}

impl Report {
    /// Whether every client stayed, and saw the right world.
    pub fn passed(&self) -> bool {
        self.mismatches == 0 && self.disconnects == 0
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
