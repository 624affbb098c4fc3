//! What the clients of one room share.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use glam::Vec2;

use super::Tally;
use super::tally::lock;
use crate::BodyId;
use crate::client::Connect;

/// How many snapshots' first arrivals are remembered. A client further behind than that counts as that far behind.
const ARRIVALS: usize = 256;

pub struct Room {
    pub connect: Connect,
    pub tally: Arc<Tally>,
    targets: Mutex<Vec<(BodyId, Vec2)>>,
    /// When any client first got each of the latest ticks.
    arrivals: Mutex<VecDeque<(u64, Instant)>>,
}

impl Room {
    pub fn new(url: &str, tally: Arc<Tally>) -> Self {
        Self { connect: Connect::new(url), tally, targets: Mutex::default(), arrivals: Mutex::default() }
    }

    /// Some bodies that can be grabbed, and where they last were.
    pub fn targets(&self) -> MutexGuard<'_, Vec<(BodyId, Vec2)>> {
        lock(&self.targets)
    }

    /// The latest tick that any client has got.
    pub fn tick(&self) -> u64 {
        lock(&self.arrivals).back().map_or(0, |(tick, _)| *tick)
    }

    /// Notes that a client has got `tick`, and says how long ago the first one did.
    pub fn lateness(&self, tick: u64) -> Duration {
        let mut arrivals = lock(&self.arrivals);
        if let Some((_, first)) = arrivals.get(arrivals.partition_point(|(earlier, _)| *earlier < tick)) {
            return first.elapsed();
        }
        if arrivals.len() == ARRIVALS {
            arrivals.pop_front();
        }
        arrivals.push_back((tick, Instant::now()));
        Duration::ZERO
    }
}
