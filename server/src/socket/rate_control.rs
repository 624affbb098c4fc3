//! Chooses a client's snapshot rate. Skipping to keyframes again and again would fill a slow link with keyframes, so a
//! client that keeps falling behind moves to a slower tier, and moves back when its link has room to spare.

use std::time::{Duration, Instant};

use crate::feed::RateTier;

/// After joining or falling behind, a client is watched closely for this long, and falling behind slows it down.
const PROBATION: Duration = Duration::from_secs(4);

/// Pings cost about as much as a snapshot, so a client that keeps up gets few.
const PING_WHEN_TRUSTED: Duration = Duration::from_secs(1);
const PING_WHEN_WATCHED: Duration = Duration::from_millis(150);

/// The wait before a faster tier is tried. It doubles with each slowdown, since every try costs a keyframe.
const FIRST_BACKOFF: Duration = Duration::from_millis(1500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(60);

#[derive(Debug)]
pub struct RateControl {
    tier: RateTier,
    since: Instant,
    backoff: Duration,
    /// A moving average of the time that pings spend in queues.
    queueing: Duration,
}

impl RateControl {
    pub fn new(now: Instant) -> Self {
        Self { tier: RateTier::Full, since: now, backoff: FIRST_BACKOFF, queueing: Duration::ZERO }
    }

    pub fn tier(&self) -> RateTier {
        self.tier
    }

    pub fn ping_interval(&self, now: Instant) -> Duration {
        if self.tier == RateTier::Full && now - self.since > PROBATION { PING_WHEN_TRUSTED } else { PING_WHEN_WATCHED }
    }

    /// The client's link could not keep up, and it has lost snapshots.
    pub fn fell_behind(&mut self, now: Instant) {
        if now - self.since <= PROBATION {
            self.tier = self.tier.slower();
            self.backoff = LONGEST_BACKOFF.min(self.backoff * 2);
        }
        self.since = now;
    }

    /// Takes the time that a ping spent queued, which on a slow tier is the time that one snapshot takes to arrive.
    pub fn observe(&mut self, queueing: Duration, now: Instant) {
        self.queueing = (self.queueing * 3 + queueing) / 4;
        let faster = self.tier.faster();
        if faster != self.tier && now - self.since > self.backoff && self.queueing < faster.usual_gap() {
            self.tier = faster;
            self.since = now;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn one_hiccup_costs_nothing_and_a_second_slows_the_client() {
        let start = Instant::now();
        let mut rate = RateControl::new(start);
        rate.fell_behind(start + 30 * SECOND);
        assert_eq!(rate.tier(), RateTier::Full);
        rate.fell_behind(start + 32 * SECOND);
        assert_eq!(rate.tier(), RateTier::Slow);
    }

    #[test]
    fn a_slowed_client_speeds_up_only_when_its_link_has_room() {
        let start = Instant::now();
        let mut rate = RateControl::new(start);
        rate.fell_behind(start);
        (1..100).for_each(|second| rate.observe(SECOND / 7, start + second * SECOND));
        assert_eq!(rate.tier(), RateTier::Slow);
        (100..110).for_each(|second| rate.observe(SECOND / 500, start + second * SECOND));
        assert_eq!(rate.tier(), RateTier::Full);
    }
}
