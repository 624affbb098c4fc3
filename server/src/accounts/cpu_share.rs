//! One room's part of its creator's share of the CPU.
//!
//! A room is throttled only if three things hold: the server is short of CPU, the rooms of its creator have used up
//! their share, and this room uses more than an equal part of that share. So light rooms always keep time.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use ballroom_protocol::message::Refused;
use parking_lot::Mutex;

use super::Account;
use crate::errors::too_fast;

/// The seconds over which a room's use of the CPU is averaged.
const WINDOW: f64 = 2.0;

pub struct CpuShare {
    pub account: Arc<Account>,
    /// The cores that the room has been using, and when that was last worked out.
    load: Mutex<(f64, Instant)>,
}

impl CpuShare {
    pub fn new(account: Arc<Account>) -> Self {
        account.rooms.fetch_add(1, Relaxed);
        Self { account, load: Mutex::new((0.0, Instant::now())) }
    }

    pub fn charge(&self, time: Duration) {
        self.account.room_time.charge(time);
        self.add_load(time);
    }

    pub fn is_throttled(&self) -> bool {
        let account = &self.account;
        account.room_time.is_exhausted()
            && self.add_load(Duration::ZERO) > account.cpu_share / account.rooms.load(Relaxed) as f64
    }

    /// Refuses work that takes as long as many ticks, while the room is throttled.
    pub fn check(&self) -> Result<(), Refused> {
        let refused = || too_fast("the server is busy, and this room has used up its share of it for a moment");
        if self.is_throttled() { Err(refused()) } else { Ok(()) }
    }

    /// Returns the new load.
    fn add_load(&self, time: Duration) -> f64 {
        let (load, updated) = &mut *self.load.lock();
        let elapsed = std::mem::replace(updated, Instant::now()).elapsed().as_secs_f64();
        *load = *load * (-elapsed / WINDOW).exp() + time.as_secs_f64() / WINDOW;
        *load
    }
}

impl Drop for CpuShare {
    fn drop(&mut self) {
        self.account.rooms.fetch_sub(1, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::accounts::Accounts;
    use crate::config::Limits;
    use crate::contention::Contention;

    #[test]
    fn of_a_classes_rooms_only_the_heavy_one_is_throttled_and_only_on_a_busy_server() {
        let contention = Arc::<Contention>::default();
        let accounts = Accounts::new(&Limits::default(), contention.clone());
        let room = |address: Option<&str>| CpuShare::new(accounts.at(address.map(|text| text.parse().unwrap())));
        let class: Vec<_> = (0..30).map(|_| room(Some("192.0.2.1"))).collect();
        let (heavy, light, strangers, operators) = (&class[0], &class[1], room(Some("192.0.2.2")), room(None));
        let throttled = || [heavy, light, &strangers, &operators].map(|room| room.check().is_err());
        let run = || {
            [heavy, &operators].iter().for_each(|room| room.charge(Duration::from_secs(100)));
            light.charge(Duration::from_millis(3));
            strangers.charge(Duration::from_secs(1));
        };

        run();
        assert_eq!(throttled(), [false; 4]);
        contention.set(true);
        assert_eq!(throttled(), [false; 4], "what was used of an idle server is not owed");
        run();
        assert_eq!(throttled(), [true, false, false, false]);
        contention.set(false);
        assert_eq!(throttled(), [false; 4]);
    }
}
