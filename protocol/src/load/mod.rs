//! The load generator: many real clients on one room or several, and what they saw.
//!
//! ```no_run
//! use ballroom_protocol::load::Load;
//!
//! # async fn crowd() -> Result<(), ballroom_protocol::client::ClientError> {
//! let report = Load { players: 20, ..Load::new("http://127.0.0.1:8080/r/main", 500, 5.0) }.run().await?;
//! assert!(report.passed());
//! assert!(report.input_to_snapshot_ms.p99 < Some(50.0));
//! # Ok(())
//! # }
//! ```
//!
//! Most clients only count what arrives, which costs little more than the system call, so one core drives thousands.
//! A sample decodes every snapshot and checks it against the server's checksum.

mod extras;
mod report;
mod room;
mod tally;
mod thrower;
mod visitor;

use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::Instant;

pub use report::{Percentiles, Report};
pub use tally::{Progress, Tally};

use crate::client::ClientError;
use room::Room;
use visitor::{Habit, Role, Visitor};

/// How many clients connect at once. More would overflow a server's backlog of sockets waiting to be accepted.
const CONNECTING_AT_ONCE: usize = 64;

/// A load test. Clients of every kind are dealt out evenly among the rooms.
#[derive(Clone, Debug)]
pub struct Load {
    /// The addresses of the rooms' pages.
    pub rooms: Vec<String>,
    /// How many clients connect and stay. The report's rates and times are theirs.
    pub clients: usize,
    /// How many of them grab and throw.
    pub players: usize,
    /// How many of them decode every snapshot.
    pub checkers: usize,
    /// How many more read no faster than a link of 256 kbit/s.
    pub slow: usize,
    /// How many more stop reading once they are in.
    pub stalled: usize,
    /// How many more arrive each second, play for up to two, and drop the connection.
    pub churn: f64,
    /// Fireworks a second.
    pub fireworks: f64,
    /// The time over which clients arrive. With zero, they come as fast as they can.
    pub ramp: Duration,
    /// How long to measure, once all are in.
    pub duration: Duration,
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
            clients,
            players: 0,
            checkers: 4,
            slow: 0,
            stalled: 0,
            churn: 0.0,
            fireworks: 0.0,
            ramp: Duration::ZERO,
            duration: Duration::from_secs_f64(seconds),
            tally: Arc::default(),
        }
    }

    /// Runs the test. It fails only if a client cannot get in; what goes wrong after that is in the report.
    pub async fn run(&self) -> Result<Report, ClientError> {
        let rooms: Vec<_> = self.rooms.iter().map(|url| Arc::new(Room::new(url, self.tally.clone()))).collect();
        if rooms.is_empty() {
            return Err(ClientError::Address(String::new()));
        }
        // Dropping the set ends every client, however this function is left.
        let mut visiting = self.gather(&rooms).await?;
        visiting.spawn(extras::churn(rooms.clone(), self.churn));
        extras::start_fireworks(&rooms, self.fireworks, &mut visiting).await?;

        let (start, before) = (Instant::now(), self.tally.start_measuring());
        let first_ticks: Vec<_> = rooms.iter().map(|room| room.tick()).collect();
        tokio::time::sleep(self.duration).await;
        let ticks = rooms.iter().zip(first_ticks).take(self.clients).map(|(room, first)| room.tick() - first);
        Ok(self.tally.report(self.clients, before, ticks.min().unwrap_or(0), start.elapsed()))
    }

    async fn gather(&self, rooms: &[Arc<Room>]) -> Result<JoinSet<()>, ClientError> {
        let (start, total) = (Instant::now(), self.clients + self.slow + self.stalled);
        let (mut connecting, mut visiting, mut waiting) = (JoinSet::new(), JoinSet::new(), 0..total);
        loop {
            for index in waiting.by_ref().take(CONNECTING_AT_ONCE - connecting.len()) {
                let due = start + self.ramp.mul_f64(index as f64 / total as f64);
                let entering = Visitor::enter(rooms[index % rooms.len()].clone(), self.role(index));
                connecting.spawn(async move {
                    tokio::time::sleep_until(due).await;
                    entering.await
                });
            }
            let Some(entered) = connecting.join_next().await else { return Ok(visiting) };
            visiting.spawn(entered.expect("entering does not panic")?.stay());
        }
    }

    /// Checkers are spread from the first to join to the last; players are the last, so that they find a full room.
    fn role(&self, index: usize) -> Role {
        if index >= self.clients {
            let habit = if index < self.clients + self.slow { Habit::Slow } else { Habit::Stalled };
            return Role { habit, decodes: true, scouts: false, seed: None };
        }
        let checks = self.checkers > 0 && index.is_multiple_of(self.clients.div_ceil(self.checkers));
        // Each room's first client tells its players where the bodies are.
        let scouts = index < self.rooms.len() && (self.players > 0 || self.churn > 0.0);
        let seed = (index + self.players >= self.clients).then_some(index as u64);
        Role { habit: Habit::Steady, decodes: checks || scouts, scouts, seed }
    }
}
