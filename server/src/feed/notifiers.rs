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

pub type Listener = watch::Receiver<()>;

#[derive(Default)]
pub struct Notifiers {
    players: watch::Sender<()>,
    watchers: [watch::Sender<()>; GROUPS],
    /// For the plain stream and for none.
    others: watch::Sender<()>,
    next_group: AtomicUsize,
}

impl Notifiers {
    pub fn for_player(&self) -> Listener {
        self.players.subscribe()
    }

    pub fn for_watcher(&self) -> Listener {
        self.watchers[self.next_group.fetch_add(1, Relaxed) % GROUPS].subscribe()
    }

    pub fn for_other(&self) -> Listener {
        self.others.subscribe()
    }

    /// Wakes the players, and the watchers whose turn it is when each write carries `per_write` snapshots.
    pub fn notify_compact(&self, turn: usize, per_write: usize) {
        let due = self.watchers.iter().skip(turn % per_write).step_by(per_write);
        std::iter::once(&self.players).chain(due).for_each(notify);
    }

    pub fn notify_others(&self) {
        notify(&self.others);
    }
}

fn notify(sender: &watch::Sender<()>) {
    // This fails only when nobody listens.
    let _ = sender.send(());
}

/// How many snapshots a watcher gets per write, in a room that sends `rate` a second.
pub fn snapshots_per_write(rate: f32, clients_per_core: f32) -> usize {
    let wanted = (clients_per_core * rate / WRITES_PER_CORE).ceil() as usize;
    wanted.clamp(1, 1 + (LONGEST_HOLD * rate) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_grow_with_the_crowd_until_the_wait_would_show() {
        assert_eq!([300.0, 600.0, 1000.0, 20_000.0].map(|clients| snapshots_per_write(30.0, clients)), [1, 2, 3, 4]);
        assert_eq!(snapshots_per_write(5.0, 20_000.0), 1);
    }

    #[test]
    fn every_watcher_is_woken_once_per_batch_and_a_player_every_time() {
        let notifiers = Notifiers::default();
        let mut listeners: Vec<_> = (0..GROUPS).map(|_| (notifiers.for_watcher(), 0)).collect();
        listeners.push((notifiers.for_player(), 0));
        for turn in 0..5 {
            notifiers.notify_compact(turn, 5);
            listeners
                .iter_mut()
                .for_each(|(listener, wakes)| *wakes += u32::from(listener.borrow_and_update().has_changed()));
        }
        assert_eq!(listeners.pop().unwrap().1, 5);
        assert!(listeners.iter().all(|(_, wakes)| *wakes == 1));
    }
}
