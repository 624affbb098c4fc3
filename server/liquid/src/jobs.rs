//! Work that may be shared among threads, with the same result either way.

use rayon::prelude::*;

use crate::Particle;

/// Particles in one job. Results are added up job by job, so it must not depend on the number of threads.
pub const JOB: usize = 2_048;

pub fn each_job<R: Send>(
    particles: &mut [Particle],
    parallel: bool,
    run: impl Fn(&mut [Particle]) -> R + Sync,
) -> Vec<R> {
    if parallel {
        particles.par_chunks_mut(JOB).map(&run).collect()
    } else {
        particles.chunks_mut(JOB).map(run).collect()
    }
}

pub fn join(parallel: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if parallel {
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}
