//! The load generator: many real clients on one room or several, what they saw, and a verdict.
//!
//! ```no_run
//! use ballroom_protocol::load::{Load, Thresholds};
//!
//! # async fn crowd() -> Result<(), ballroom_protocol::client::ClientError> {
//! let thresholds = Thresholds { max_latency: Some(50.0), ..Thresholds::default() };
//! let report = Load { players: 20, thresholds, ..Load::new("http://127.0.0.1:8080/r/main", 500, 5.0) }.run().await?;
//! assert!(report.passed(), "{:?}", report.verdict.failures);
//! # Ok(())
//! # }
//! ```
//!
//! Most clients only count what arrives, which costs little more than the system call, so one core drives thousands.
//! A sample decodes every snapshot and checks it against the server's checksum.

mod arrivals;
mod checks;
mod extras;
mod formats;
mod limit;
mod load_client;
mod player;
mod report;
mod room;
mod sampling;
mod scene_player;
mod tally;
mod timing;

use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::Instant;

pub use checks::{Check, Thresholds, Verdict};
pub use player::{Behaviour, Player, Turn};
pub use report::{Generator, IntervalReport, Percentiles, Report, Trial};
pub use tally::{Progress, Tally};

use crate::client::{ClientError, Link};
use load_client::{Habit, LoadClient, Role};
use room::TargetRoom;

/// How many clients connect at once. More would overflow a server's backlog of sockets waiting to be accepted.
const CONNECTING_AT_ONCE: usize = 64;

/// A load test. Clients of every kind are dealt out evenly among the rooms.
#[derive(Clone, Debug)]
pub struct Load {
    /// The addresses of the rooms' pages. In a cluster, several may lead to one room.
    pub rooms: Vec<String>,
    /// The key with which every client joins as a host, as a locked room needs.
    pub host_key: Option<String>,
    /// How many clients connect and stay. The report's rates and times are theirs.
    pub clients: usize,
    /// How many of them play.
    pub players: usize,
    /// What the players do.
    pub behaviour: Behaviour,
    /// About how many of the clients decode every snapshot. Unless it is 0, each room has at least one.
    pub checkers: usize,
    /// How many more read no faster than a link of 256 kbit/s.
    pub slow: usize,
    /// How many more stop reading once they are in.
    pub stalled: usize,
    /// How many more arrive each second, play for up to two, and drop the connection.
    pub churn: f64,
    /// Fireworks a second.
    pub fireworks: f64,
    /// Each client's link.
    pub link: Link,
    /// The time over which clients arrive. With zero, they come as fast as they can.
    pub ramp: Duration,
    /// How long to measure, once all are in. A test that has lost every client ends early.
    pub duration: Duration,
    /// The figures that the test must reach to pass.
    pub thresholds: Thresholds,
    /// The running counts, which may be read while the test runs.
    pub tally: Arc<Tally>,
}

impl Load {
    /// This many watchers of one room, up to four of whom decode, for this many seconds.
    ///
    /// # Panics
    /// If `seconds` is negative or not finite.
    pub fn new(url: impl Into<String>, clients: usize, seconds: f64) -> Self {
        Self {
            rooms: vec![url.into()],
            host_key: None,
            clients,
            players: 0,
            behaviour: Behaviour::default(),
            checkers: 4,
            slow: 0,
            stalled: 0,
            churn: 0.0,
            fireworks: 0.0,
            link: Link::default(),
            ramp: Duration::ZERO,
            duration: Duration::from_secs_f64(seconds),
            thresholds: Thresholds::default(),
            tally: Arc::default(),
        }
    }

    /// Runs the test. It is an error only if some room lets nobody in; whatever else goes wrong is in the report.
    ///
    /// # Panics
    /// If a [`Player`] does.
    pub async fn run(&self) -> Result<Report, ClientError> {
        self.run_until(|_| false).await
    }

    /// The same, but it ends early once `is_done`. That is given the figures so far, with no verdict, after each
    /// [sample](Report::samples): twice a second, in a test of up to two minutes.
    pub async fn run_until(&self, is_done: impl FnMut(&Report) -> bool) -> Result<Report, ClientError> {
        self.tally.reset();
        let rooms: Vec<_> = self.rooms.iter().map(|url| Arc::new(TargetRoom::new(url, self))).collect();
        if rooms.is_empty() {
            return Err(ClientError::Address(String::new()));
        }
        // Dropping the set ends every client, however this function is left.
        let mut visiting = JoinSet::new();
        let total = self.clients + self.slow + self.stalled;
        let (start, first_round) = (Instant::now(), rooms.len().min(total));
        self.admit(0..first_round, start, &rooms, &mut visiting).await?;
        let others = async {
            self.admit(first_round..total, start, &rooms, &mut visiting).await?;
            extras::start_fireworks(&rooms, self.fireworks, &mut visiting).await
        };
        if let Err(error) = others.await {
            self.tally.counts().causes.not_admitted = Some(checks::why_not_admitted(&error));
        }
        visiting.spawn(extras::churn(rooms.clone(), self.churn));

        let mut report = sampling::measure(self, &rooms[..rooms.len().min(self.clients)], is_done).await;
        while let Some(ended) = visiting.try_join_next() {
            ended.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
        }
        report.verdict = checks::judge(self, &report, &self.tally.counts().causes);
        Ok(report)
    }

    /// Connects these clients. Once one has failed, no more are tried.
    async fn admit(
        &self,
        mut waiting: std::ops::Range<usize>,
        start: Instant,
        rooms: &[Arc<TargetRoom>],
        visiting: &mut JoinSet<()>,
    ) -> Result<(), ClientError> {
        let (mut connecting, mut outcome) = (JoinSet::new(), Ok(()));
        loop {
            let vacancies = if outcome.is_ok() { CONNECTING_AT_ONCE - connecting.len() } else { 0 };
            for index in waiting.by_ref().take(vacancies) {
                let due = start + self.ramp.mul_f64(index as f64 / (self.clients + self.slow + self.stalled) as f64);
                let entering = LoadClient::enter(rooms[index % rooms.len()].clone(), self.role(index));
                connecting.spawn(async move {
                    tokio::time::sleep_until(due).await;
                    entering.await
                });
            }
            let Some(entered) = connecting.join_next().await else { return outcome };
            match entered.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic())) {
                Ok(visitor) => drop(visiting.spawn(visitor.stay())),
                Err(error) => outcome = outcome.and(Err(error)),
            }
        }
    }

    /// A room's checkers are spread from its first client to its last. Players join last, so that they find a full room.
    fn role(&self, index: usize) -> Role {
        if index >= self.clients {
            let habit = if index < self.clients + self.slow { Habit::Slow } else { Habit::Stalled };
            return Role { habit, decodes: true, shares_frames: false, player: None };
        }
        let [clients, checkers] = [self.clients, self.checkers].map(|count| count.div_ceil(self.rooms.len()));
        let place_in_room = index / self.rooms.len();
        let checks = checkers > 0 && place_in_room.is_multiple_of(clients.div_ceil(checkers));
        let shares_frames = index < self.rooms.len() && (self.players > 0 || self.churn > 0.0);
        let player = (index + self.players.min(self.clients)).checked_sub(self.clients);
        Role { habit: Habit::Steady, decodes: checks || shares_frames, shares_frames, player }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The indices of the clients that decode.
    fn checkers(clients: usize, rooms: usize) -> Vec<usize> {
        let load = Load { rooms: vec![String::new(); rooms], ..Load::new("", clients, 1.0) };
        (0..clients).filter(|index| load.role(*index).decodes).collect()
    }

    #[test]
    fn every_room_has_a_checker_and_few_clients_are_one() {
        assert_eq!([checkers(1000, 1), checkers(1000, 2)], [[0, 250, 500, 750], [0, 1, 500, 501]]);
        for (clients, rooms) in (1..=9).flat_map(|rooms| (rooms..200).map(move |clients| (clients, rooms))) {
            let checkers = checkers(clients, rooms);
            let has_checker = |room| checkers.iter().any(|index| index % rooms == room);
            assert!((0..rooms).all(has_checker) && checkers.len() < 4 + rooms, "{clients}, {rooms}: {checkers:?}");
        }
    }
}
