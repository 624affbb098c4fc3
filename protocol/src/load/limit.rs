//! Searches for the most clients that pass.

use std::time::Duration;

use super::{Load, Report, Thresholds, Trial};
use crate::client::ClientError;

/// The search ends once the limit is known to within one part in this many.
const PRECISION: usize = 16;

/// The time between runs, in which the server sees the last one's clients go.
const SETTLING: Duration = Duration::from_millis(300);

/// The thresholds of a search that is given none. The times are on top of what the link adds.
const MIN_TICKS: f64 = 57.0;
const MAX_LATENCY_MS: f64 = 100.0;
const MAX_BEHIND_MS: f64 = 250.0;

impl Load {
    /// Runs the test with [`clients`](Self::clients), and then with twice as many, up to `most`, until it fails. Then
    /// it bisects. Players stay the same share of the clients. `observe` is told of each run as it ends.
    ///
    /// Returns the report of the most clients that passed, with its [`limit`](Report::limit). If none did, that is 0
    /// and the report is of the last run.
    pub async fn find_limit(&self, most: usize, mut observe: impl FnMut(&Trial)) -> Result<Report, ClientError> {
        let mut search = Search { passed: 0, failed: None, most };
        let (mut trials, mut clients) = (Vec::new(), self.clients.min(most).max(1));
        let mut best = self.with_clients(clients).run().await?;
        let mut latest = Ok(best.clone());
        loop {
            let trial = Trial::of(clients, &latest);
            observe(&trial);
            let next = search.next(clients, trial.passed);
            trials.push(trial);
            best = latest.ok().filter(|report| report.passed() || !best.passed()).unwrap_or(best);
            let Some(next) = next else { break };
            tokio::time::sleep(SETTLING + self.link.longest_round_trip()).await;
            clients = next;
            latest = self.with_clients(clients).run().await;
        }
        let warning = match trials.iter().rfind(|trial| !trial.passed) {
            None => Some(format!("the search stopped at {most} clients, which all passed, so the limit is higher")),
            Some(Trial { clients, is_generator_bound, .. }) => is_generator_bound.then(|| {
                format!("the load generator was the bottleneck with {clients} clients, so the limit may be higher")
            }),
        };
        best.verdict.warnings.extend(warning);
        Ok(Report { limit: Some(search.passed), trials, ..best })
    }

    fn with_clients(&self, clients: usize) -> Self {
        let players = (self.players * clients).div_ceil(self.clients.max(1));
        let link_ms = self.link.longest_round_trip().as_secs_f64() * 1e3;
        let usual = Thresholds {
            min_snapshots: None,
            min_ticks: Some(MIN_TICKS),
            max_latency: (players > 0).then_some(MAX_LATENCY_MS + link_ms),
            max_behind: Some(MAX_BEHIND_MS + link_ms),
        };
        let thresholds = if self.thresholds == Thresholds::default() { usual } else { self.thresholds };
        Self { clients, players, thresholds, ..self.clone() }
    }
}

impl Trial {
    /// A server that an earlier run has brought down lets nobody in, which is a failure like any other.
    fn of(clients: usize, outcome: &Result<Report, ClientError>) -> Self {
        let (failures, is_generator_bound) = match outcome {
            Ok(report) => (report.verdict.failures.clone(), report.generator.is_bottleneck),
            Err(error) => (vec![error.to_string()], false),
        };
        Self { clients, passed: failures.is_empty(), failures, is_generator_bound }
    }
}

struct Search {
    /// The most clients that have passed, and the fewest that have failed.
    passed: usize,
    failed: Option<usize>,
    most: usize,
}

impl Search {
    /// Takes the outcome of a run, and returns how many clients to try next.
    fn next(&mut self, clients: usize, has_passed: bool) -> Option<usize> {
        match has_passed {
            true => self.passed = clients,
            false => self.failed = Some(clients),
        }
        match self.failed {
            None => (self.passed < self.most).then(|| self.most.min(2 * self.passed)),
            Some(failed) => {
                (failed - self.passed > (self.passed / PRECISION).max(1)).then(|| self.passed.midpoint(failed))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_ends_just_under_any_limit_from_any_start() {
        for (start, limit) in [1, 7, 100, 5000].into_iter().flat_map(|start| (0..6000).map(move |limit| (start, limit)))
        {
            let mut search = Search { passed: 0, failed: None, most: 5000 };
            let runs = std::iter::successors(Some(start), |&clients| search.next(clients, clients <= limit)).count();
            let reachable = limit.min(5000);
            assert!((reachable - reachable / PRECISION..=reachable).contains(&search.passed), "{start}, {limit}");
            assert!(runs <= 18, "{start}, {limit}: {runs}");
        }
    }
}
