//! Newtonian attraction between bodies.
//!
//! An attractor of mass `M` at an offset `d` gives a body this acceleration, and feels the reaction:
//!
//! ```text
//! a = G M d / max(|d|, s)³
//! ```
//!
//! `s` is the sum of their sizes. Nearer than that they overlap, and the pull fades to nothing, as it does inside a planet.
//!
//! The acceleration is held for a whole step. It is that of the positions half way through, less half a substep, which
//! makes the step a leapfrog. So an orbit neither gains nor loses energy.

use std::collections::BTreeSet;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::Vec2;

use super::Engine;
use crate::{
    BodyHandle,
    cpu::Cpu,
    lanes::{Column, Column2, LANES, LoadLanes, Wide2, inverse, load},
    slots::Slots,
    timing::SUBSTEPS,
};

/// Pairs that take as long as one unit of work.
const PAIRS_PER_WORK: usize = 32;

#[derive(Clone, Default)]
pub(super) struct Attraction {
    constant: f32,
    pub attractors: BTreeSet<BodyHandle>,
    /// Of each slot, as last found. Empty while nothing attracts.
    accelerations: Vec<Column2>,
    /// The greatest of those, and the greatest angular speed of a circular orbit at any pair's distance.
    pub strongest: f32,
    pub quickest: f32,
}

struct Attractor {
    slot: usize,
    position: Vec2,
    size: f32,
    mass: f32,
    /// The pull on it of the bodies that do not attract, over `G` and its mass.
    reaction: Column2,
}

impl Attraction {
    pub fn is_active(&self) -> bool {
        self.constant != 0.0 && !self.attractors.is_empty()
    }

    pub fn acceleration(&self, slot: usize) -> Vec2 {
        self.accelerations.get(slot / LANES).map_or(Vec2::ZERO, |group| group.get(slot % LANES))
    }

    /// Finds every acceleration, for the positions `ahead` seconds from now.
    #[simd]
    fn sum<S: Simd>(&mut self, simd: S, slots: &Slots, attractors: &mut [Attractor], ahead: f32) {
        let mut reacts: Vec<Column> = vec![[1.0; LANES]; slots.motion.groups().len()];
        attractors.iter().for_each(|it| reacts[it.slot / LANES][it.slot % LANES] = 0.0);
        let (zero, mut strongest, mut quickest) = (simd.all(0.0), simd.all(0.0), simd.all(0.0));
        for (group, reacts) in reacts.iter().enumerate() {
            let [x, y, ..] = load(simd, &slots.frame.groups()[group]);
            let [vx, vy, _, inverse_mass] = load(simd, &slots.motion.groups()[group]);
            let position = Wide2::new(x, y) + Wide2::new(vx, vy) * ahead;
            let (size, mass) = (simd.wide(&slots.size.groups()[group]), inverse(inverse_mass) * simd.wide(reacts));
            let (is_dynamic, mut total) = (inverse_mass.simd_gt(0.0), Wide2::new(zero, zero));
            for attractor in &mut *attractors {
                let offset = Wide2::all(simd, attractor.position) - position;
                let (squared, least) = (offset.length_squared(), size + attractor.size);
                let softened = squared.max(least * least);
                let per_cube = simd.all(1.0) / (softened * softened.sqrt());
                let per_cube = (is_dynamic & squared.simd_gt(0.0)).select(per_cube, zero);
                total = total + offset * (per_cube * attractor.mass);
                attractor.reaction = (simd.wide2(&attractor.reaction) - offset * (per_cube * mass)).to_column();
                quickest = quickest.max(per_cube * (mass + attractor.mass));
            }
            strongest = strongest.max(total.length_squared());
            self.accelerations.push((total * self.constant).to_column());
        }
        self.strongest = strongest.reduce_max().sqrt() * self.constant.abs();
        self.quickest = (quickest.reduce_max() * self.constant.abs()).sqrt();
    }
}

impl Engine {
    /// Sets `G`, which is 0 at first. `G m1 m2 / r²` acts on each pair of which one body attracts and the other is dynamic.
    /// Nothing sleeps while anything attracts.
    pub fn set_gravitation(&mut self, constant: f32) {
        self.attraction.constant = constant;
    }

    /// The newtons with which a body was attracted in the last step.
    pub fn attraction_on(&self, handle: BodyHandle) -> Vec2 {
        self.attraction.acceleration(self.bodies[handle].slot) * self.mass(handle)
    }

    /// The potential energy of all attraction, in joules. It is zero for bodies that are far apart.
    pub fn attraction_energy(&self) -> f32 {
        let attractors = self.attractors(0.0);
        let each = self.bodies.values().filter(|_| !attractors.is_empty()).flat_map(|body| {
            // Two dynamic attractors come up once each way round.
            let share = |it: &Attractor| if body.spec.attracts && self.slots.is_dynamic(it.slot) { 0.5 } else { 1.0 };
            attractors.iter().map(move |it| f64::from(share(it) * self.pair_energy(it, body.slot)))
        });
        each.fold(0.0, |sum, energy| sum + energy) as f32
    }

    /// The part of that energy which is between this body and the attractors.
    pub fn attraction_energy_of(&self, handle: BodyHandle) -> f32 {
        self.attractors(0.0).iter().fold(0.0, |sum, it| sum + self.pair_energy(it, self.bodies[handle].slot))
    }

    fn pair_energy(&self, attractor: &Attractor, slot: usize) -> f32 {
        if slot == attractor.slot || !self.slots.is_dynamic(slot) {
            return 0.0;
        }
        let distance = self.slots.frame[slot].origin.distance(attractor.position);
        let softened = distance.max(self.slots.size[slot] + attractor.size);
        let potential =
            self.attraction.constant * attractor.mass * (0.5 * (distance / softened).powi(2) - 1.5) / softened;
        potential / self.slots.motion[slot].inverse_mass
    }

    fn attractors(&self, ahead: f32) -> Vec<Attractor> {
        let each = self.attraction.attractors.iter().filter(|_| self.attraction.is_active()).map(|&handle| {
            let body = &self.bodies[handle];
            // Only a dynamic body's pivot is its centre of mass.
            let centre = self.slots.frame[body.slot].to_world(body.spec.shape.centroid() - body.pivot);
            Attractor {
                slot: body.slot,
                position: centre + self.slots.motion[body.slot].velocity * ahead,
                size: self.slots.size[body.slot],
                mass: body.spec.total_mass(),
                reaction: bytemuck::Zeroable::zeroed(),
            }
        });
        each.collect()
    }

    pub(super) fn attraction_work(&self) -> usize {
        self.attraction.attractors.len() * self.slots.used() / PAIRS_PER_WORK
    }

    /// Finds the accelerations for the coming `seconds`.
    pub(super) fn update_attraction(&mut self, cpu: Cpu, seconds: f32) {
        self.attraction.accelerations.clear();
        (self.attraction.strongest, self.attraction.quickest) = (0.0, 0.0);
        if !self.attraction.is_active() {
            return;
        }
        let ahead = (seconds - seconds / SUBSTEPS as f32) / 2.0;
        let mut attractors = self.attractors(ahead);
        dispatch!(cpu.level, simd => self.attraction.sum(simd, &self.slots, &mut attractors, ahead));
        for Attractor { slot, reaction, .. } in attractors.into_iter().filter(|it| self.slots.is_dynamic(it.slot)) {
            let reaction = (0..LANES).map(|lane| reaction.get(lane)).sum::<Vec2>() * self.attraction.constant;
            let acceleration = self.attraction.acceleration(slot) + reaction;
            self.attraction.accelerations[slot / LANES].set(slot % LANES, acceleration);
            self.attraction.strongest = self.attraction.strongest.max(acceleration.length());
        }
    }
}
