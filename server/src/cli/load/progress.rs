//! The progress of a load test, on standard error.

use std::convert::Infallible;
use std::time::{Duration, Instant};

use ballroom_protocol::load::{Load, Trial};
use indicatif::{HumanBytes, ProgressBar, ProgressFinish, ProgressStyle};

/// How often the display changes.
const REFRESH: Duration = Duration::from_millis(500);

pub struct Display(ProgressBar);

impl Display {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{prefix:>10} {bar:24} {percent:>3}%  {wide_msg}");
        Self(
            ProgressBar::no_length().with_style(style.expect("a valid template")).with_finish(ProgressFinish::AndClear),
        )
    }

    pub fn print(&self, trial: &Trial) {
        self.0.suspend(|| eprintln!("{trial}"));
    }

    pub async fn follow(&self, load: &Load) -> Infallible {
        let (Self(bar), mut last, mut measuring_since) = (self, load.tally.progress(), None);
        loop {
            tokio::time::sleep(REFRESH).await;
            let now = load.tally.progress();
            // In a search, the counts start again with each run.
            measuring_since = measuring_since.filter(|_| now.is_measuring && now.connected == last.connected);
            let (stage, length, position) = if now.is_measuring {
                let elapsed = measuring_since.get_or_insert_with(Instant::now).elapsed();
                ("measuring", load.duration.as_millis() as u64, elapsed.as_millis() as u64)
            } else {
                ("connecting", (load.clients + load.slow + load.stalled) as u64, now.connected)
            };
            bar.set_prefix(stage);
            bar.set_length(length);
            bar.set_position(position);
            let per_second = |now: u64, last: u64| (now.saturating_sub(last) as f64 / REFRESH.as_secs_f64()) as u64;
            let (snapshots, bytes) = (per_second(now.snapshots, last.snapshots), per_second(now.bytes, last.bytes));
            let (clients, faults) = (now.connected, now.faults());
            bar.set_message(format!(
                "{clients} clients, {snapshots} snapshots/s, {}/s, {faults} faults",
                HumanBytes(bytes)
            ));
            last = now;
        }
    }
}
