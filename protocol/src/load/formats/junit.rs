//! JUnit's XML, with a test case for each check.

use super::escape;
use crate::load::{Check, Report, Verdict};

impl Report {
    /// A JUnit report, with a test case for each check.
    pub fn to_junit(&self) -> String {
        suite(&self.verdict, self.seconds, &self.to_string())
    }
}

impl Verdict {
    /// A JUnit report of the verdict alone, as for a test that could not run.
    pub fn to_junit(&self) -> String {
        suite(self, 0.0, "")
    }
}

fn suite(verdict: &Verdict, seconds: f64, figures: &str) -> String {
    let case = |name: &str, inside: &str| {
        format!("    <testcase classname=\"ballroom.load\" name=\"{name}\">{inside}</testcase>\n")
    };
    let of_check = |Check { name, passed, detail }: &Check| match passed {
        true => case(name, ""),
        false => case(name, &format!("<failure message=\"{}\"/>", escape(detail))),
    };
    let (cases, failures, errors) = if verdict.checks.is_empty() {
        (vec![case("running", &format!("<error message=\"{}\"/>", escape(&verdict.failures.join("; "))))], 0, 1)
    } else {
        (verdict.checks.iter().map(of_check).collect(), verdict.failures.len(), 0)
    };
    let output: Vec<_> = figures.lines().chain(verdict.warnings.iter().map(String::as_str)).map(escape).collect();
    let counts = format!(r#"tests="{}" failures="{failures}" errors="{errors}" time="{seconds}""#, cases.len());
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites {counts}>
  <testsuite name="ballroom load" {counts}>
{}    <system-out>{}</system-out>
  </testsuite>
</testsuites>
"#,
        cases.concat(),
        output.join("\n"),
    )
}
