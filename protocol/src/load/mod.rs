//! The load generator: many real clients on one room, and what they saw.
//!
//! ```no_run
//! use ballroom_protocol::load::Load;
//!
//! # async fn crowd() -> Result<(), ballroom_protocol::client::ClientError> {
//! let report = Load { players: 20, ..Load::new("http://127.0.0.1:8080/r/main", 500, 5.0) }.run().await?;
//! assert!(report.passed());
//! # Ok(())
//! # }
//! ```
//!
//! Most clients only count what arrives, which costs little more than the system call, so one core drives thousands.
//! A sample decodes every snapshot and checks it against the server's checksum.

mod tally;
mod thrower;
mod visitor;

use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;

pub use tally::{Percentiles, Progress, Report, Tally};

use crate::client::{ClientError, Connect};
use visitor::{Role, Visitor};

/// How many clients connect at once. More would overflow a server's backlog of sockets waiting to be accepted.
const CONNECTING_AT_ONCE: usize = 64;

/// A load test of one room.
#[derive(Clone, Debug)]
pub struct Load {
    /// The address of the room's page.
    pub url: String,
    /// How many clients connect.
    pub clients: usize,
    /// How many of them grab and throw.
    pub players: usize,
    /// How many of them decode every snapshot.
    pub checkers: usize,
    /// How long to measure, once all are in.
    pub duration: Duration,
    /// The running counts, which may be read while the test runs.
    pub tally: Arc<Tally>,
}

impl Load {
    /// This many watchers, up to four of whom decode, for this many seconds.
    ///
    /// # Panics
    /// If `seconds` is negative or not finite.
    pub fn new(url: impl Into<String>, clients: usize, seconds: f64) -> Self {
        let duration = Duration::from_secs_f64(seconds);
        Self { url: url.into(), clients, players: 0, checkers: 4, duration, tally: Arc::default() }
    }

    /// Runs the test. It fails only if a client cannot get in; what goes wrong after that is in the report.
    pub async fn run(&self) -> Result<Report, ClientError> {
        // Dropping the sets ends every client, however this function is left.
        let (mut connecting, mut visiting) = (JoinSet::new(), JoinSet::new());
        let mut waiting = 0..self.clients;
        loop {
            for index in waiting.by_ref().take(CONNECTING_AT_ONCE - connecting.len()) {
                let (connect, role) = (Connect::new(&self.url), self.role(index));
                connecting.spawn(Visitor::enter(connect, role, self.tally.clone()));
            }
            let Some(entered) = connecting.join_next().await else { break };
            visiting.spawn(entered.expect("entering does not panic")?.stay());
        }
        let start = self.tally.start_measuring();
        tokio::time::sleep(self.duration).await;
        Ok(self.tally.report(self.clients, start))
    }

    /// Checkers are spread from the first to join to the last; players are the last, so that they find a full room.
    fn role(&self, index: usize) -> Role {
        let checks = self.checkers > 0 && index.is_multiple_of(self.clients.div_ceil(self.checkers));
        // The first client always decodes when there are players: it tells them where the bodies are.
        let scouts = index == 0 && self.players > 0;
        Role { decodes: checks || scouts, scouts, seed: (index + self.players >= self.clients).then_some(index as u64) }
    }
}
