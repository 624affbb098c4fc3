//! A token bucket that can go into debt, for costs that are only known afterwards, such as CPU time.

use std::time::{Duration, Instant};

/// Something that refills at a steady rate, up to a burst.
#[derive(Debug)]
pub struct TokenBucket {
    per_second: f64,
    burst: f64,
    balance: f64,
    refilled: Instant,
}

impl TokenBucket {
    /// A full bucket, which holds what it gains in `burst`.
    pub fn new(per_second: f64, burst: Duration, now: Instant) -> Self {
        let burst = per_second * burst.as_secs_f64();
        Self { per_second, burst, balance: burst, refilled: now }
    }

    /// Whether anything is left.
    pub fn has_budget(&mut self, now: Instant) -> bool {
        let elapsed = now.saturating_duration_since(self.refilled);
        self.refilled += elapsed;
        self.balance = self.burst.min(self.balance + elapsed.as_secs_f64() * self.per_second);
        self.balance > 0.0
    }

    /// Takes `cost`, even if that leaves a debt.
    pub fn charge(&mut self, cost: f64) {
        self.balance -= cost;
    }

    /// Takes `cost` if anything is left.
    pub fn spend(&mut self, cost: f64, now: Instant) -> bool {
        let has_budget = self.has_budget(now);
        if has_budget {
            self.charge(cost);
        }
        has_budget
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn a_long_rest_saves_up_only_the_burst() {
        let start = Instant::now();
        let mut bucket = TokenBucket::new(10.0, 2 * SECOND, start);
        assert_eq!((0..100).filter(|_| bucket.spend(1.0, start + 60 * SECOND)).count(), 20);
    }

    #[test]
    fn a_debt_is_paid_off_before_more_is_spent() {
        let start = Instant::now();
        let mut bucket = TokenBucket::new(1.0, SECOND, start);
        bucket.charge(4.0);
        assert!(!bucket.has_budget(start + 2 * SECOND));
        assert!(bucket.has_budget(start + 4 * SECOND));
    }
}
