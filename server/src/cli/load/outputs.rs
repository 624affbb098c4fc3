//! Where a load test's outcome goes: the terminal, the files and the exit status.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use ballroom_protocol::load::{Report, Verdict};

/// The exit statuses of a failed check, and of a test that could not run. The second is clap's for bad usage too.
const FAILED: u8 = 1;
const NOT_RUN: u8 = 2;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Outputs {
    /// Print one JSON object, whatever happens
    #[arg(long)]
    json: bool,
    /// Write a self-contained page with plots over time
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Write a JUnit report, for CI
    #[arg(long, value_name = "FILE.xml")]
    junit: Option<PathBuf>,
}

impl Outputs {
    /// Finds a bad path before the test rather than after it, and leaves no earlier run's pass if this one is killed.
    pub fn create_files(&self) -> anyhow::Result<()> {
        let unfinished = Verdict::not_run("the test has not finished");
        self.write_files(&unfinished.to_html(), &unfinished.to_junit())
    }

    pub fn report(&self, outcome: anyhow::Result<Report>) -> ExitCode {
        let written =
            outcome.and_then(|report| self.write_files(&report.to_html(), &report.to_junit()).map(|()| report));
        match written {
            Ok(report) => {
                if self.json {
                    print_json(&report)
                } else {
                    print(&report)
                }
                report.verdict.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
                report.verdict.failures.iter().for_each(|failure| eprintln!("failed: {failure}"));
                if report.passed() { ExitCode::SUCCESS } else { FAILED.into() }
            }
            Err(error) => {
                let verdict = Verdict::not_run(format!("{error:#}"));
                // If they cannot be written, that is the error.
                let _ = self.write_files(&verdict.to_html(), &verdict.to_junit());
                self.json.then(|| print_json(&verdict));
                eprintln!("error: {error:#}");
                NOT_RUN.into()
            }
        }
    }

    fn write_files(&self, html: &str, junit: &str) -> anyhow::Result<()> {
        let write = |path: Option<&Path>, text| {
            path.map_or(Ok(()), |path| {
                std::fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
            })
        };
        write(self.report.as_deref(), html).and(write(self.junit.as_deref(), junit))
    }
}

/// Keeps the promise of `load --json` when the command line itself is at fault.
pub fn report_bad_usage(error: &clap::Error) {
    let mut words = std::env::args_os().skip(1);
    if error.use_stderr() && words.next().is_some_and(|word| word == "load") && words.any(|word| word == "--json") {
        let text = error.render().to_string();
        let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        print_json(&Verdict::not_run(cause));
    }
}

fn print_json(value: &impl serde::Serialize) {
    print(&serde_json::to_string(value).expect("a report is plain data"));
}

/// The exit status matters even if nobody reads this.
fn print(text: &impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout(), "{text}");
}
