//! What the clients of one room share.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::tally::lock;
use super::{Behaviour, Load, Tally};
use crate::client::Connect;
use crate::frame::Frame;
use crate::game::Game;

/// How many snapshots' first arrivals are remembered. A client further behind than that counts as that far behind.
const ARRIVALS: usize = 256;

/// How long a client waits to get in, on top of the round trips that its link adds: TLS, the upgrade and the keyframe.
const PATIENCE: Duration = Duration::from_secs(10);
const ROUND_TRIPS_TO_JOIN: u32 = 4;

/// The longest wait for a snapshot from a room that is running, which is that of a room at rest.
const LONGEST_GAP: Duration = Duration::from_millis(600);

/// When any client first got a tick.
#[derive(Clone, Copy)]
pub struct Arrival {
    tick: u64,
    time: Instant,
}

impl Arrival {
    /// Ticks a second since `earlier`. It is timed between snapshots, unless the next is overdue.
    pub fn rate_since(self, earlier: Self) -> Option<f64> {
        let time = self.time - earlier.time + self.time.elapsed().saturating_sub(LONGEST_GAP);
        (!time.is_zero()).then(|| (self.tick - earlier.tick) as f64 / time.as_secs_f64())
    }
}

/// What one client has decoded for the room's players.
#[derive(Clone, Default)]
pub struct DecodedRoom {
    pub frame: Arc<Frame>,
    pub game: Option<Arc<Game>>,
}

pub struct TargetRoom {
    pub connect: Connect,
    pub behaviour: Behaviour,
    pub tally: Arc<Tally>,
    view: Mutex<DecodedRoom>,
    arrivals: Mutex<VecDeque<Arrival>>,
    last_heartbeat: Mutex<Instant>,
}

impl TargetRoom {
    pub fn new(url: &str, load: &Load) -> Self {
        let patience = PATIENCE + ROUND_TRIPS_TO_JOIN * load.link.longest_round_trip();
        let connect = Connect::new(url).link(load.link).timeout(patience);
        Self {
            connect: load.host_key.iter().fold(connect, Connect::key),
            behaviour: load.behaviour.clone(),
            tally: load.tally.clone(),
            view: Mutex::default(),
            arrivals: Mutex::default(),
            last_heartbeat: Instant::now().into(),
        }
    }

    pub fn view(&self) -> MutexGuard<'_, DecodedRoom> {
        lock(&self.view)
    }

    pub fn latest_arrival(&self) -> Option<Arrival> {
        lock(&self.arrivals).back().copied()
    }

    /// Notes that a client has got `tick`, and says how long ago the first one did.
    pub fn lateness(&self, tick: u64, now: Instant) -> Duration {
        let mut arrivals = lock(&self.arrivals);
        if let Some(first) = arrivals.iter().rev().take_while(|arrival| arrival.tick >= tick).last() {
            return now.saturating_duration_since(first.time);
        }
        if arrivals.len() == ARRIVALS {
            arrivals.pop_front();
        }
        arrivals.push_back(Arrival { tick, time: now });
        Duration::ZERO
    }

    pub fn note_heartbeat(&self, now: Instant) {
        *lock(&self.last_heartbeat) = now;
    }

    /// How long it is since any client heard from the room, which sends a heartbeat each second.
    pub fn silence(&self) -> Duration {
        let since_heartbeat = lock(&self.last_heartbeat).elapsed();
        self.latest_arrival().map_or(since_heartbeat, |arrival| since_heartbeat.min(arrival.time.elapsed()))
    }
}
