//! Whether the server is short of CPU. Shares of the CPU apply only while it is.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

/// The fraction of all cores in use above which threads start to wait for each other.
const BUSY: f64 = 0.8;

/// The time over which the use of the CPU is averaged.
const WINDOW: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Contention(AtomicBool);

impl Contention {
    pub fn is_high(&self) -> bool {
        self.0.load(Relaxed)
    }

    pub fn set(&self, is_high: bool) {
        self.0.store(is_high, Relaxed);
    }
}

/// A moving average of the fraction of all cores that this process uses.
pub struct CpuMonitor {
    cores: f64,
    last: (Instant, Duration),
    utilisation: f64,
}

impl CpuMonitor {
    pub fn new(cores: usize) -> Self {
        Self { cores: cores as f64, last: (Instant::now(), ProcessTime::now().as_duration()), utilisation: 0.0 }
    }

    /// Takes a sample, and returns whether the server is short of CPU.
    pub fn is_busy(&mut self) -> bool {
        self.add(Instant::now(), ProcessTime::now().as_duration())
    }

    fn add(&mut self, now: Instant, cpu: Duration) -> bool {
        let (then, cpu_then) = std::mem::replace(&mut self.last, (now, cpu));
        let window = WINDOW.max(now - then).as_secs_f64();
        let (elapsed, used) = ((now - then).as_secs_f64(), cpu.saturating_sub(cpu_then).as_secs_f64() / self.cores);
        self.utilisation += (used - self.utilisation * elapsed) / window;
        self.utilisation > BUSY
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_is_busy_only_while_it_uses_nearly_all_of_its_cores() {
        let mut monitor = CpuMonitor::new(4);
        let (mut now, mut cpu) = monitor.last;
        let mut run = |cores: f64, ticks: usize| {
            let tick = |_| {
                (now, cpu) = (now + Duration::from_millis(16), cpu + Duration::from_millis(16).mul_f64(cores));
                monitor.add(now, cpu)
            };
            (0..ticks).map(tick).collect::<Vec<_>>()[ticks - 1]
        };
        assert_eq!(
            [run(3.0, 600), run(0.1, 60), run(4.0, 5), run(4.0, 60), run(1.0, 15)],
            [false, false, false, true, false]
        );
    }
}
