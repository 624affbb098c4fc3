//! All of a room's water: stepping it with the bodies, its sleep, and what it may cost.

use ballroom_liquid::{Edges, Fluid, FluidSettings, Particle};
use ballroom_physics::{Bounds, Pose};
use ballroom_protocol::{BodyId, scene::Boundary};
use glam::Vec2;

use super::{bodies, check::MAX_PARTICLES};
use crate::{
    budget::Usage,
    core::{AirImpulse, View},
    error::Invalid,
    math::ticks,
};

/// Bytes that a particle takes, with its share of the spare capacity.
const PARTICLE_BYTES: usize = 64;
/// Particles that take as much work as a moving circle, or as one test when they are all visited.
const PARTICLES_PER_CIRCLE: usize = 4;
/// Spacings a second. The water is calm if its mean speed, its greatest, and that of each body near it are under these.
const CALM_SPEEDS: [f32; 3] = [0.15, 4.0, 0.2];
const TIME_TO_SLEEP: u64 = ticks(1.5);
/// While every body sleeps too, only an edit can disturb the water, and it looks for one this often.
const LOOK_EVERY: u64 = 8;

#[derive(Clone)]
pub(super) struct Pool {
    pub(super) fluid: Fluid,
    /// Whether it may have changed since it was last drawn.
    pub(super) has_changed: bool,
    /// What it has taken from the budget.
    usage: Usage,
    /// What it does to bodies on the coming tick.
    forces: Vec<(BodyId, Vec2, f32)>,
    calm_ticks: u64,
    asleep: Option<Surroundings>,
}

/// What sleeping water rests on and against. Any change wakes it.
#[derive(Clone, PartialEq)]
struct Surroundings {
    area: Bounds,
    gravity: Vec2,
    edges: Edges,
    /// Each body's pose, area and mass.
    bodies: Vec<(BodyId, Pose, [f32; 2])>,
}

fn usage(settings: FluidSettings, particles: usize) -> Usage {
    Usage {
        bytes: Fluid::grid_bytes(settings) + particles * PARTICLE_BYTES,
        work: particles.div_ceil(PARTICLES_PER_CIRCLE),
    }
}

fn edges(view: &View) -> Edges {
    match view.boundary() {
        Boundary::Bounce => Edges::Walls,
        Boundary::Wrap => Edges::Wrap,
        Boundary::Remove | Boundary::Respawn => Edges::Remove,
    }
}

impl Pool {
    /// An empty one, with the budget for so many particles.
    pub(super) fn new(settings: FluidSettings, particles: usize, view: &mut View) -> Result<Self, Invalid> {
        let usage = usage(settings, particles);
        view.grow(Usage::default(), usage)?;
        Ok(Self {
            fluid: Fluid::new(settings),
            has_changed: true,
            usage,
            forces: Vec::new(),
            calm_ticks: 0,
            asleep: None,
        })
    }

    pub(super) fn release(self, view: &mut View) {
        view.deallocate(self.usage);
    }

    pub(super) fn is_asleep(&self) -> bool {
        self.asleep.is_some()
    }

    pub(super) fn wake(&mut self) {
        (self.asleep, self.calm_ticks, self.has_changed) = (None, 0, true);
    }

    /// Takes from the budget what more particles need, or says why it cannot.
    pub(super) fn reserve(&mut self, more: usize, view: &mut View) -> Result<(), Invalid> {
        let count = self.fluid.particles.len() + more;
        if count > MAX_PARTICLES {
            return Err(Invalid::full(format!("the room has its limit of {MAX_PARTICLES} particles of water")));
        }
        let usage = usage(self.fluid.settings(), count);
        view.grow(self.usage, usage).map(|()| self.usage = usage)
    }

    /// Adds particles, unless the room has no space for them.
    pub(super) fn add(&mut self, positions: Vec<Vec2>, velocity: Vec2, tag: u16, view: &mut View) {
        if !positions.is_empty() && self.reserve(positions.len(), view).is_ok() {
            self.fluid.particles.extend(positions.into_iter().map(|at| Particle::new(at, velocity, tag)));
            self.wake();
        }
    }

    /// Returns whether there were any to remove.
    pub(super) fn remove(&mut self, is_doomed: impl Fn(&Particle) -> bool) -> bool {
        let before = self.fluid.particles.len();
        self.fluid.particles.retain(|particle| !is_doomed(particle));
        let any = self.fluid.particles.len() < before;
        if any {
            self.wake();
        }
        any
    }

    /// Counts a visit to every particle near a place, and returns whether there may be any and it can be afforded.
    pub(super) fn may_visit(&self, bounds: Bounds, view: &mut View) -> bool {
        self.fluid.is_near(bounds.min, bounds.max) && view.spend(self.fluid.particles.len() / PARTICLES_PER_CIRCLE)
    }

    pub(super) fn kick(&mut self, impulse: AirImpulse, view: &mut View) {
        if self.may_visit(Bounds::around(impulse.centre, Vec2::splat(impulse.radius)), view) {
            self.fluid
                .particles
                .iter_mut()
                .for_each(|particle| particle.velocity += impulse.kick_at(particle.position));
            self.wake();
        }
    }

    /// Shows a change without a step, since the room may be paused.
    pub(super) fn refresh(&mut self, view: &mut View) {
        // The first call finds where the water is, and so which bodies the second needs.
        self.fluid.refresh(view.gravity(), edges(view), &[]);
        let bodies = bodies::copy_near(view, &self.fluid, self.area());
        self.fluid.refresh(view.gravity(), edges(view), &bodies);
        self.has_changed = true;
    }

    fn area(&self) -> Bounds {
        let [min, max] = self.fluid.bounds();
        Bounds { min, max }
    }

    /// Before the bodies move.
    pub(super) fn push_bodies(&mut self, view: &mut View) {
        if let Some(before) = &self.asleep
            && (view.has_awake_bodies() || view.tick().is_multiple_of(LOOK_EVERY))
            && self.surroundings(view, before.area).as_ref() != Some(before)
        {
            self.wake();
        }
        if !self.is_asleep() {
            self.forces.iter().for_each(|&(id, force, torque)| view.apply_force(id, force, torque));
        }
    }

    /// After they have.
    pub(super) fn step(&mut self, view: &mut View) {
        if self.is_asleep() {
            self.fluid.stirrers.clear();
            return;
        }
        let bodies = bodies::copy_near(view, &self.fluid, self.area());
        let forces = self.fluid.step(view.gravity(), edges(view), &bodies);
        self.forces =
            bodies.iter().zip(forces).map(|(body, (force, torque))| (BodyId(body.id), force, torque)).collect();
        self.has_changed = true;
        if self.fluid.is_overloaded() {
            view.note_overload();
        }
        let usage = usage(self.fluid.settings(), self.fluid.particles.len());
        view.deallocate(std::mem::replace(&mut self.usage, usage) - usage);

        let [mean, greatest, of_bodies] = CALM_SPEEDS.map(|speed| speed * self.fluid.settings().spacing);
        let is_slow = |body: &ballroom_liquid::ImmersedBody| {
            view.body(BodyId(body.id)).is_some_and(|body| bodies::speed(body) < of_bodies)
        };
        let is_calm = self.fluid.speeds()[0] < mean && self.fluid.speeds()[1] < greatest && bodies.iter().all(is_slow);
        self.calm_ticks = if is_calm && view.may_sleep() { self.calm_ticks + 1 } else { 0 };
        if self.calm_ticks >= TIME_TO_SLEEP {
            // What floats must sleep on the same tick, as nothing holds it up any more.
            let near: Vec<BodyId> = bodies::near(view, &self.fluid, self.area()).iter().map(|body| body.id()).collect();
            view.put_to_sleep(&near);
            (self.asleep, self.calm_ticks) = (self.surroundings(view, self.area()), 0);
        }
    }

    /// Returns nothing if a body near the water is loose and awake.
    fn surroundings(&self, view: &View, area: Bounds) -> Option<Surroundings> {
        let bodies = bodies::near(view, &self.fluid, area).into_iter().map(|body| {
            (body.is_asleep() || !body.is_free()).then(|| (body.id(), body.pose(), [body.shape().area(), body.mass()]))
        });
        Some(Surroundings { area, gravity: view.gravity(), edges: edges(view), bodies: bodies.collect::<Option<_>>()? })
    }
}
