//! One page that needs no script and no other file.

use super::escape;
use super::plot::{Series, plot};
use crate::load::{Report, Verdict};

/// The most rooms that the page names.
const ROOMS_NAMED: usize = 4;

impl Report {
    /// A self-contained page with the verdict, the figures and their plots over time.
    pub fn to_html(&self) -> String {
        let figures: String =
            self.rows().iter().map(|(name, value)| format!("<tr><th>{name}</th><td>{value}</td></tr>\n")).collect();
        let trials = self
            .trials
            .iter()
            .map(|trial| outcome_row(&format!("{} clients", trial.clients), trial.passed, &trial.failures.join("; ")));
        let sections = [
            section("The search", "table", &trials.collect::<String>()),
            section("Over time", "div", &self.plots()),
            section("Figures", "table", &figures),
        ];
        page(&self.verdict, &self.summary(), &sections.concat())
    }

    fn summary(&self) -> String {
        let Self { clients, players, seconds, delay_ms, jitter_ms, rooms, .. } = self;
        let mut summary =
            self.limit.map(|limit| format!("The most clients that passed: {limit}. ")).unwrap_or_default();
        let named = rooms[..rooms.len().min(ROOMS_NAMED)].join(", ");
        summary += &format!("{clients} clients, of whom {players} played, for {seconds} s at {named}");
        if rooms.len() > ROOMS_NAMED {
            summary += &format!(" and {} more", rooms.len() - ROOMS_NAMED);
        }
        if delay_ms + jitter_ms > 0.0 {
            let jitter = if *jitter_ms > 0.0 { format!(" and up to {jitter_ms} ms of jitter") } else { String::new() };
            summary += &format!(", with {delay_ms} ms of delay{jitter} each way");
        }
        summary
    }

    #[rustfmt::skip]
    fn plots(&self) -> String {
        let limits = self.thresholds;
        let plots: [(&str, &[Series], _); 7] = [
            ("Input to snapshot, ms", &[("p99", |s| s.input_to_snapshot_ms.p99), ("p50", |s| s.input_to_snapshot_ms.p50), ("waiting", |s| s.longest_wait_ms)], limits.max_latency),
            ("Behind the first client, ms", &[("p99", |s| s.behind_ms.p99), ("p50", |s| s.behind_ms.p50)], limits.max_behind),
            ("Ticks a second", &[("slowest room", |s| s.ticks_per_s)], limits.min_ticks),
            ("Snapshots a second", &[("fewest", |s| Some(s.fewest_snapshots_per_s)), ("mean", |s| Some(s.snapshots_per_client_s))], limits.min_snapshots),
            ("KB a second", &[("each client", |s| Some(s.bytes_per_client_s / 1e3))], None),
            ("Faults", &[("refusals, disconnects and mismatches", |s| Some(s.faults as f64))], None),
            ("Load generator", &[("% busy", |s| Some(s.generator_busy * 100.0))], None),
        ];
        plots.map(|(title, series, threshold)| plot(title, series, threshold, &self.samples)).concat()
    }
}

impl Verdict {
    /// A page with the verdict alone, as for a test that could not run.
    pub fn to_html(&self) -> String {
        page(self, &self.failures.join("; "), "")
    }
}

fn page(verdict: &Verdict, summary: &str, sections: &str) -> String {
    let (class, outcome) = match (verdict.passed, verdict.checks.is_empty()) {
        (true, _) => ("passed", "passed"),
        (false, false) => ("failed", "failed"),
        (false, true) => ("failed", "could not run"),
    };
    let warnings: String = verdict
        .warnings
        .iter()
        .map(|text| format!("<p class=\"warning\"><b>Warning:</b> {}</p>\n", escape(text)))
        .collect();
    let checks: String =
        verdict.checks.iter().map(|check| outcome_row(check.name, check.passed, &check.detail)).collect();
    let (style, summary, checks) = (include_str!("report.css"), escape(summary), section("Checks", "table", &checks));
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Ballroom load test {outcome}</title>
<style>{style}</style>
<h1>Load test <span class="{class}">{outcome}</span></h1>
<p>{summary}</p>
{warnings}{checks}{sections}</html>
"#
    )
}

fn section(title: &str, tag: &str, content: &str) -> String {
    if content.is_empty() { String::new() } else { format!("<h2>{title}</h2>\n<{tag}>\n{content}</{tag}>\n") }
}

fn outcome_row(name: &str, passed: bool, detail: &str) -> String {
    let outcome = if passed { "passed" } else { "failed" };
    format!("<tr><th>{name}</th><td class=\"{outcome}\">{outcome}</td><td>{}</td></tr>\n", escape(detail))
}
