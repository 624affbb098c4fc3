//! Moves the particles, within a limit on the work of their collisions.
//!
//! Liquid that is crushed among overlapping bodies can take a thousand tests a particle. Each job may make an equal
//! share of the tests, and puts off the collisions that do not fit. Those then get what all the jobs have left, in
//! order, so the result does not depend on threads. A particle whose turn never comes stays where it was.

use glam::Vec2;

use crate::{
    Edges, Particle,
    jobs::{JOB, each_job},
    layout::GridLayout,
    particle::SKIN,
    solids::{Collisions, Obstacles},
};

/// Tests of a path against a cell or a piece in one step: about a tenth of a second.
const MAX_TESTS: usize = 6_000_000;

/// The particles of a job whose collisions wait: each one's index, and where it came from.
type PutOff = Vec<(usize, Vec2)>;

/// Moves particles on, and returns the collisions of each job.
pub fn advect(
    particles: &mut [Particle],
    layout: GridLayout,
    edges: Edges,
    obstacles: &Obstacles,
    parallel: bool,
) -> Vec<Collisions> {
    let skin = Vec2::splat(SKIN * layout.side);
    let (least, most) = if edges == Edges::Walls { (skin, layout.size - skin) } else { (Vec2::MIN, Vec2::MAX) };
    let collide = |from: Vec2, particle: &mut Particle, collisions: &mut Collisions| {
        obstacles.collide(layout, from, particle, collisions);
        particle.position = particle.position.max(least).min(most);
    };

    let share = MAX_TESTS / particles.len().div_ceil(JOB).max(1);
    let jobs = each_job(particles, parallel, |job| {
        let (mut collisions, mut put_off) = (Collisions::default(), Vec::new());
        for (index, particle) in job.iter_mut().enumerate() {
            let from = particle.position;
            travel(particle, least, most);
            if obstacles.may_meet(layout, from, particle.position) {
                if collisions.tests < share {
                    collide(from, particle, &mut collisions);
                } else {
                    put_off.push((index, from));
                }
            }
        }
        (collisions, put_off)
    });

    let mut left = MAX_TESTS.saturating_sub(jobs.iter().map(|(collisions, _)| collisions.tests).sum());
    let finish = |(job, (mut collisions, put_off)): (&mut [Particle], (Collisions, PutOff))| {
        let allowed = collisions.tests + left;
        for (index, from) in put_off {
            if collisions.tests < allowed {
                collide(from, &mut job[index], &mut collisions);
            } else {
                (job[index].position, collisions.any_skipped) = (from, true);
            }
        }
        left = allowed.saturating_sub(collisions.tests);
        collisions
    };
    particles.chunks_mut(JOB).zip(jobs).map(finish).collect()
}

/// Moves a particle with the flow, as far as the room's walls.
#[inline(always)]
fn travel(particle: &mut Particle, least: Vec2, most: Vec2) {
    let free = particle.position + particle.travel;
    particle.position = free.max(least).min(most);
    if particle.position != free {
        let inward = particle.position - free;
        for axis in (0..2).filter(|&axis| inward[axis] != 0.0) {
            particle.land(Vec2::AXES[axis] * inward[axis].signum(), Vec2::ZERO);
        }
    }
}
