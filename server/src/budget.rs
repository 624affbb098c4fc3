//! A token bucket that can go into debt, for costs that are only known afterwards, such as CPU time.

use std::time::{Duration, Instant};

/// Something that refills at a steady rate, up to a burst.
#[derive(Debug)]
pub struct Budget {
    per_second: f64,
    burst: f64,
    balance: f64,
    refilled: Instant,
}

impl Budget {
    /// A full budget that saves up at most `burst` of its refill.
    pub fn new(per_second: f64, burst: Duration, now: Instant) -> Self {
        let burst = per_second * burst.as_secs_f64();
        Self { per_second, burst, balance: burst, refilled: now }
    }

    /// Whether anything is left.
    pub fn is_solvent(&mut self, now: Instant) -> bool {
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
        let is_solvent = self.is_solvent(now);
        if is_solvent {
            self.charge(cost);
        }
        is_solvent
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn a_long_rest_saves_up_only_the_burst() {
        let start = Instant::now();
        let mut budget = Budget::new(10.0, 2 * SECOND, start);
        assert_eq!((0..100).filter(|_| budget.spend(1.0, start + 60 * SECOND)).count(), 20);
    }

    #[test]
    fn a_debt_is_paid_off_before_more_is_spent() {
        let start = Instant::now();
        let mut budget = Budget::new(1.0, SECOND, start);
        budget.charge(4.0);
        assert!(!budget.is_solvent(start + 2 * SECOND));
        assert!(budget.is_solvent(start + 4 * SECOND));
    }
}
