//! How work is spread over the processor. Neither choice changes any result.

use fearless_simd::Level;
use rayon::prelude::*;

/// Runs a kernel with the widest instructions that a level has. The library's own macro would compile a fourth copy
/// of every kernel, for processors between the baseline and AVX2. A build with debug assertions has only the baseline,
/// since each copy then takes minutes to compile.
macro_rules! dispatch {
    ($level:expr, $simd:ident => $kernel:expr) => {
        match $level {
            #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
            level if let Some($simd) = level.as_avx512() => $kernel,
            #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
            level if let Some($simd) = level.as_avx2() => $kernel,
            #[cfg(target_arch = "x86_64")]
            level => {
                let $simd = level.as_sse2().expect("every x86-64 processor has SSE2");
                $kernel
            }
            #[cfg(not(target_arch = "x86_64"))]
            level => fearless_simd::dispatch!(level, $simd => $kernel),
        }
    };
}

#[derive(Clone, Copy)]
pub struct Cpu {
    pub level: Level,
    /// Whether jobs go to the current rayon pool.
    pub parallel: bool,
}

impl Cpu {
    /// Bodies past which fetching rows ahead saves more than the 8% that it costs. Processors with AVX-512 have a
    /// second cache that holds a region's rows, and most others do not.
    pub fn cached_bodies(self) -> usize {
        #[cfg(target_arch = "x86_64")]
        if self.level.as_avx512().is_some() {
            return 20_000;
        }
        2_000
    }

    /// Runs independent jobs, and returns their results in the jobs' order.
    pub fn map<T: Send, R: Send>(self, jobs: impl Iterator<Item = T>, run: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
        if self.parallel {
            jobs.collect::<Vec<_>>().into_par_iter().map(run).collect()
        } else {
            jobs.map(run).collect()
        }
    }
}
