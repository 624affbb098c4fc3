//! What the clients of one room share.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::arrivals::Arrivals;
use super::tally::lock;
use super::{Behaviour, Load, Tally};
use crate::client::Connect;
use crate::frame::Frame;
use crate::game::Game;

/// How long a client waits to get in, on top of the round trips that its link adds: TLS, the upgrade and the keyframe.
const PATIENCE: Duration = Duration::from_secs(10);
const ROUND_TRIPS_TO_JOIN: u32 = 4;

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
    arrivals: Mutex<Arrivals>,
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
        }
    }

    pub fn view(&self) -> MutexGuard<'_, DecodedRoom> {
        lock(&self.view)
    }

    pub fn arrivals(&self) -> MutexGuard<'_, Arrivals> {
        lock(&self.arrivals)
    }
}
