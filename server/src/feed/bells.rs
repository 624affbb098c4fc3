//! Who is woken when there is something to send.
//!
//! A write costs a system call whatever its size, so a crowd needs fewer writes. Those who only watch are split into
//! groups. Under load the groups take turns, and each write carries several snapshots. Players get every one at once.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use tokio::sync::watch;

/// Divisible by most batch sizes, so that each turn wakes an equal share.
const GROUPS: usize = 12;

/// Writes per second that one core is asked for before batching starts: about a tenth of its time.
const WRITES_PER_CORE: f32 = 10_000.0;

/// The longest, in seconds, that a watcher's snapshot is held back.
const LONGEST_HOLD: f32 = 0.101;

pub type Bell = watch::Receiver<()>;

#[derive(Default)]
pub struct Bells {
    players: watch::Sender<()>,
    watchers: [watch::Sender<()>; GROUPS],
    /// For the plain stream and for none.
    others: watch::Sender<()>,
    next_group: AtomicUsize,
}

impl Bells {
    pub fn for_player(&self) -> Bell {
        self.players.subscribe()
    }

    pub fn for_watcher(&self) -> Bell {
        self.watchers[self.next_group.fetch_add(1, Relaxed) % GROUPS].subscribe()
    }

    pub fn for_other(&self) -> Bell {
        self.others.subscribe()
    }

    /// Wakes the players, and the watchers whose turn it is when each write carries `batch` snapshots.
    pub fn ring_compact(&self, turn: usize, batch: usize) {
        let due = self.watchers.iter().skip(turn % batch).step_by(batch);
        std::iter::once(&self.players).chain(due).for_each(ring);
    }

    pub fn ring_others(&self) {
        ring(&self.others);
    }
}

fn ring(bell: &watch::Sender<()>) {
    // This fails only when nobody listens.
    let _ = bell.send(());
}

/// How many snapshots a watcher gets per write, in a room that sends `rate` a second.
pub fn batch_size(rate: f32, clients_per_core: f32) -> usize {
    let wanted = (clients_per_core * rate / WRITES_PER_CORE).ceil() as usize;
    wanted.clamp(1, 1 + (LONGEST_HOLD * rate) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_grow_with_the_crowd_until_the_wait_would_show() {
        assert_eq!([300.0, 600.0, 1000.0, 20_000.0].map(|clients| batch_size(30.0, clients)), [1, 2, 3, 4]);
        assert_eq!(batch_size(5.0, 20_000.0), 1);
    }

    #[test]
    fn every_watcher_is_woken_once_per_batch_and_a_player_every_time() {
        let bells = Bells::default();
        let mut listeners: Vec<_> = (0..GROUPS).map(|_| (bells.for_watcher(), 0)).collect();
        listeners.push((bells.for_player(), 0));
        for turn in 0..5 {
            bells.ring_compact(turn, 5);
            listeners.iter_mut().for_each(|(bell, rings)| *rings += u32::from(bell.borrow_and_update().has_changed()));
        }
        assert_eq!(listeners.pop().unwrap().1, 5);
        assert!(listeners.iter().all(|(_, rings)| *rings == 1));
    }
}
