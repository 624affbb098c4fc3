//! How work is spread over the processor. Neither choice changes any result.

use fearless_simd::Level;
use rayon::prelude::*;

#[derive(Clone, Copy)]
pub struct Cpu {
    pub level: Level,
    /// Whether jobs go to the current rayon pool.
    pub parallel: bool,
}

impl Cpu {
    /// Runs independent jobs, and returns their results in the jobs' order.
    pub fn map<T: Send, R: Send>(self, jobs: impl Iterator<Item = T>, run: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
        if self.parallel {
            jobs.collect::<Vec<_>>().into_par_iter().map(run).collect()
        } else {
            jobs.map(run).collect()
        }
    }
}
