//! Prints figures beside their targets, as the Markdown tables of `docs/performance.md`.

use std::ops::RangeBounds;
use std::process::ExitCode;

/// The tables of one run, and whether any target was missed.
#[derive(Default)]
pub struct Scores {
    missed: usize,
}

impl Scores {
    /// Starts a table for [`note`](Self::note), [`at_least`](Self::at_least) and [`at_most`](Self::at_most).
    pub fn heading(&self, title: &str) {
        self.table(&[title, "Result", "Target"]);
    }

    pub fn note(&self, name: &str, figure: f64) {
        self.row(&[name, &rounded(figure), ""]);
    }

    pub fn at_least(&mut self, name: &str, figure: f64, least: f64) {
        let target = self.judge(figure, least.., &format!("≥ {}", rounded(least)));
        self.row(&[name, &rounded(figure), &target]);
    }

    pub fn at_most(&mut self, name: &str, figure: f64, most: f64) {
        let target = self.judge(figure, ..=most, &format!("≤ {}", rounded(most)));
        self.row(&[name, &rounded(figure), &target]);
    }

    /// Starts a table with any columns.
    pub fn table(&self, columns: &[&str]) {
        println!();
        self.row(columns);
        self.row(&vec!["---"; columns.len()]);
    }

    pub fn row(&self, cells: &[&str]) {
        println!("| {} |", cells.join(" | "));
    }

    /// The text for a target's cell. A figure that is not a number misses every target.
    pub fn judge(&mut self, figure: f64, wanted: impl RangeBounds<f64>, target: &str) -> String {
        if wanted.contains(&figure) {
            return target.into();
        }
        self.missed += 1;
        format!("{target} **MISSED**")
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(u8::from(self.missed > 0))
    }
}

/// Three significant digits, or all that come before the point, and never more than three after it.
pub fn rounded(figure: f64) -> String {
    let decimals = if figure.fract() == 0.0 { 0.0 } else { (2.0 - figure.abs().log10().floor()).clamp(0.0, 3.0) };
    format!("{figure:.*}", decimals as usize)
}
