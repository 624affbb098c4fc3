//! Judges a load test.

use serde::Serialize;

use super::tally::Causes;
use super::{Load, Report};
use crate::ErrorCode;
use crate::client::ClientError;

/// The seconds of silence after which the viewer takes its connection for lost.
const LONGEST_SILENCE: f64 = 3.5;

/// The figures that a test must reach. Each that is `None` is not checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Thresholds {
    /// Snapshots that every client must get each second.
    pub min_snapshots: Option<f64>,
    /// Ticks that every room must run each second.
    pub min_ticks: Option<f64>,
    /// The p99, in milliseconds, from a player's input to the snapshot that shows it.
    pub max_latency: Option<f64>,
    /// The p99, in milliseconds, of how far a client is behind the first.
    pub max_behind: Option<f64>,
}

/// Whether a test passed, and why not.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Verdict {
    /// Whether every check passed.
    pub passed: bool,
    /// What each failed check found.
    pub failures: Vec<String>,
    /// Reasons to doubt the figures.
    pub warnings: Vec<String>,
    /// Every check. There are none if the test could not run.
    pub checks: Vec<Check>,
}

/// One thing that a test checked.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Check {
    /// The same on every run.
    pub name: &'static str,
    /// Whether it held.
    pub passed: bool,
    /// What was found.
    pub detail: String,
}

impl Verdict {
    /// The verdict on a test that could not run.
    pub fn not_run(cause: impl Into<String>) -> Self {
        Self { failures: vec![cause.into()], ..Self::default() }
    }
}

pub fn judge(load: &Load, report: &Report, causes: &Causes) -> Verdict {
    let Thresholds { min_snapshots, min_ticks, max_latency, max_behind } = load.thresholds;
    let (joined, silence) =
        (format!("{} of {} clients got in", report.clients, load.clients), report.longest_silence_s);
    let checks = [
        Some(without_fault("joining", joined, &causes.not_admitted)),
        Some(without_fault("staying", format!("{} clients were disconnected", report.disconnects), &causes.disconnect)),
        Some(without_fault(
            "decoding",
            format!("{} clients decoded a wrong world", report.mismatches),
            &causes.mismatch,
        )),
        Some(without_fault("commands", format!("{} commands were refused", report.refusals), &causes.refusal)),
        Some(Check {
            name: "heartbeat",
            passed: silence < LONGEST_SILENCE,
            detail: format!("the longest silence from a room was {silence:.1} s; a viewer waits {LONGEST_SILENCE} s"),
        }),
        min_snapshots.map(|least| {
            at_least("min-snapshots", "the slowest client got", "snapshots", report.fewest_snapshots_per_s, least)
        }),
        min_ticks.map(|least| at_least("min-ticks", "the slowest room ran", "ticks", report.ticks_per_s, least)),
        max_latency.map(|most| latency_at_most(report, most)),
        max_behind.map(|most| at_most("max-behind", report.behind_ms.p99, most)),
    ];
    let checks: Vec<Check> = checks.into_iter().flatten().collect();
    let failures: Vec<String> = checks.iter().filter(|check| !check.passed).map(|check| check.detail.clone()).collect();
    let warning = report.generator.is_bottleneck.then(|| {
        format!(
            "the load generator was the bottleneck ({:.0}% busy, and up to {:.0} ms late), so the server may be \
             faster than this shows; give the generator more cores, or a machine of its own",
            report.generator.busy * 100.0,
            report.generator.lag_ms.max.unwrap_or(0.0),
        )
    });
    let untested = (load.clients < load.rooms.len())
        .then(|| format!("only {} of the {} rooms had a client to test them", load.clients, load.rooms.len()));
    Verdict { passed: failures.is_empty(), failures, warnings: warning.into_iter().chain(untested).collect(), checks }
}

/// The error, with advice if a quota is the cause.
pub fn why_not_admitted(error: &ClientError) -> String {
    match error {
        ClientError::Refused(refused) if matches!(refused.code, ErrorCode::Quota | ErrorCode::RateLimited) => format!(
            "{error}; run this on the server's machine and past any proxy, or raise its --max-*-per-address limits"
        ),
        _ => error.to_string(),
    }
}

fn without_fault(name: &'static str, count: String, cause: &Option<String>) -> Check {
    let detail = cause.iter().fold(count, |count, cause| format!("{count} ({cause})"));
    Check { name, passed: cause.is_none(), detail }
}

fn at_least(name: &'static str, subject: &str, unit: &str, rate: f64, least: f64) -> Check {
    let passed = rate >= least;
    let relation = if passed { "meets" } else { "is below" };
    Check { name, passed, detail: format!("{subject} {rate:.1} {unit} a second, which {relation} --{name} {least}") }
}

fn latency_at_most(report: &Report, most: f64) -> Check {
    let mut check = at_most("max-latency", report.input_to_snapshot_ms.p99, most);
    if !check.passed && report.overdue_commands > 0 {
        check.detail += &format!(" ({} commands were never shown)", report.overdue_commands);
    }
    check
}

fn at_most(name: &'static str, p99: Option<f64>, most: f64) -> Check {
    let Some(p99) = p99 else {
        return Check { name, passed: false, detail: format!("nothing was timed for --{name}") };
    };
    let passed = p99 <= most;
    let relation = if passed { "meets" } else { "is above" };
    Check { name, passed, detail: format!("a p99 of {p99:.1} ms {relation} --{name} {most}") }
}
