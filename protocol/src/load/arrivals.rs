//! When a room's messages first reached any client, which gives its tick rate and its silences.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// How many snapshots' first arrivals are remembered. A client further behind than that counts as that far behind.
const REMEMBERED: usize = 256;

/// The longest wait for a snapshot from a room that is running, which is that of a room at rest.
const LONGEST_GAP: Duration = Duration::from_millis(600);

/// Where a snapshot lies in the room's time and in the world's.
#[derive(Clone, Copy, Default)]
pub struct Stamp {
    pub tick: u64,
    pub world_tick: u64,
    pub is_keyframe: bool,
}

impl Stamp {
    /// After a crash the room's tick skips ahead, at a keyframe. The world's does not, so it tells what really ran.
    fn ticks_run_since(self, earlier: Self) -> u64 {
        let ticks = self.tick - earlier.tick;
        if self.is_keyframe { ticks.min(self.world_tick.saturating_sub(earlier.world_tick)) } else { ticks }
    }
}

/// When any client first got a tick.
#[derive(Clone, Copy)]
pub struct Arrival {
    stamp: Stamp,
    /// Since the first arrival.
    ticks_run: u64,
    time: Instant,
}

impl Arrival {
    /// Ticks a second since `earlier`. It is timed between snapshots, unless the next is overdue.
    pub fn rate_since(self, earlier: Self, now: Instant) -> Option<f64> {
        let time = self.time - earlier.time + (now - self.time).saturating_sub(LONGEST_GAP);
        (!time.is_zero()).then(|| (self.ticks_run - earlier.ticks_run) as f64 / time.as_secs_f64())
    }
}

#[derive(Default)]
pub struct Arrivals {
    recent: VecDeque<Arrival>,
    last_heard: Option<Instant>,
    longest_silence: Duration,
}

impl Arrivals {
    pub fn latest(&self) -> Option<Arrival> {
        self.recent.back().copied()
    }

    /// Notes that a client has got a snapshot, and returns how long ago the first one did.
    pub fn note_snapshot(&mut self, stamp: Stamp, now: Instant) -> Duration {
        if let Some(first) = self.recent.iter().rev().take_while(|arrival| arrival.stamp.tick >= stamp.tick).last() {
            return now - first.time;
        }
        let ticks_run = self.latest().map_or(0, |last| last.ticks_run + stamp.ticks_run_since(last.stamp));
        if self.recent.len() == REMEMBERED {
            self.recent.pop_front();
        }
        self.recent.push_back(Arrival { stamp, ticks_run, time: now });
        self.note_heard(now);
        Duration::ZERO
    }

    /// Ends a silence. Even a paused room sends a heartbeat each second.
    pub fn note_heard(&mut self, now: Instant) {
        self.longest_silence = self.longest_silence(now);
        self.last_heard = self.last_heard.max(Some(now));
    }

    /// The longest time in which no client heard from the room, the present silence included.
    pub fn longest_silence(&self, now: Instant) -> Duration {
        self.last_heard.map_or(Duration::ZERO, |last| self.longest_silence.max(now - last))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// The tick rate of a room whose snapshots are these: the second, the tick, the world's tick, and if a keyframe.
    fn tick_rate(snapshots: [(u32, u64, u64, bool); 4]) -> f64 {
        let (start, mut arrivals) = (Instant::now(), Arrivals::default());
        let [first, .., last] = snapshots.map(|(second, tick, world_tick, is_keyframe)| {
            arrivals.note_snapshot(Stamp { tick, world_tick, is_keyframe }, start + second * SECOND);
            arrivals.latest().unwrap()
        });
        last.rate_since(first, last.time).unwrap()
    }

    #[test]
    fn the_ticks_that_a_failover_skips_were_not_run() {
        // It stands still for 3 s of 10, and comes back from a save that is a second old.
        assert_eq!(
            tick_rate([(0, 0, 0, true), (4, 240, 240, false), (7, 540, 180, true), (10, 720, 360, false)]),
            42.0
        );
    }

    #[test]
    fn the_ticks_that_a_client_skips_and_those_around_a_rewind_were_run() {
        assert_eq!(tick_rate([(0, 0, 0, true), (4, 240, 240, false), (7, 420, 420, true), (10, 600, 9, false)]), 60.0);
    }

    #[test]
    fn a_silence_counts_both_while_it_lasts_and_long_after() {
        let (start, mut arrivals) = (Instant::now(), Arrivals::default());
        arrivals.note_snapshot(Stamp::default(), start);
        arrivals.note_heard(start + SECOND);
        assert_eq!(arrivals.longest_silence(start + 4 * SECOND), 3 * SECOND);
        (6..20).for_each(|second| arrivals.note_heard(start + second * SECOND));
        assert_eq!(arrivals.longest_silence(start + 20 * SECOND), 5 * SECOND);
    }
}
