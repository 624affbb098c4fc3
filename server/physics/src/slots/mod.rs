//! What a step reads and writes of each body, in 16-byte records that kernels can gather.
//!
//! A body's slot changes when bodies are regrouped. Slots come in regions of neighbouring bodies, and the first slot
//! of each region is a blank that stands in for everything immovable. The fine tier's regions come first.

mod commit;
mod integrate;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

pub use commit::CommitReport;
pub use integrate::GravityAndWind;

use crate::{
    BodyHandle, Bounds,
    cpu::Cpu,
    geometry::Isometry,
    lanes::{LANES, Table},
    parts::Parts,
    tier::{PerTier, Tier},
    timing::Timing,
};

/// Slots in a region: the unit of work for one thread. Its velocities fit the first cache, and its contacts a large second one.
pub const REGION: usize = 2048;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Motion {
    pub velocity: Vec2,
    pub spin: f32,
    pub inverse_mass: f32,
}

/// A movement within one step. It is small, so it stays precise however far the body is from the origin.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct DeltaPose {
    pub translation: Vec2,
    pub rotation: f32,
    padding: f32,
}

/// What speeds a free body up or slows it down. All zero unless it is dynamic and awake.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct FreeForces {
    pub gravity_scale: f32,
    pub drag: f32,
    pub spin_drag: f32,
    pub deceleration: f32,
}

/// What a contact needs to know of a body.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ContactProperties {
    pub inverse_inertia: f32,
    /// Two of these multiply to the geometric mean.
    pub sqrt_friction: f32,
    pub restitution: f32,
    /// How far the shape reaches from the pivot: a ball's radius.
    pub radius: f32,
}

/// What the last review of the resolution found for a body's island.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct IslandDemand {
    /// The stiffness and the steps a tick that it needs. They fade slowly, so that the resolution does not flicker.
    pub stiffness: f32,
    pub steps: f32,
    /// Its bodies, contacts and joints.
    pub island_work: u32,
    padding: u32,
}

impl IslandDemand {
    pub fn new(stiffness: f32, steps: f32, island_work: u32) -> Self {
        Self { stiffness, steps, island_work, padding: 0 }
    }
}

#[derive(Clone, Default)]
pub struct Slots {
    /// The body in each slot; null in a blank, or where one was removed.
    pub owner: Vec<BodyHandle>,
    pub is_awake: Vec<bool>,
    /// How many slots, from the first, are the fine tier's. The rest of its last region is unused.
    fine_len: usize,
    /// The pivot and rotation at the start of the step.
    pub frame: Table<Isometry>,
    pub angle: Table<f32>,
    pub motion: Table<Motion>,
    /// The motion one substep ago. The difference is what every force and contact did, and is repeated to warm start.
    pub previous: Table<Motion>,
    /// The movement so far in this step. Between steps it holds what rounding left out of the frame.
    pub delta: Table<DeltaPose>,
    /// The movement in the last step.
    pub last_delta: Table<DeltaPose>,
    pub free_forces: Table<FreeForces>,
    pub properties: Table<ContactProperties>,
    pub sqrt_static_friction: Table<f32>,
    /// How many bodies have a coefficient of rest of their own.
    pub with_static_friction: usize,
    /// Where the pivot may be before the body's boundary has to act.
    pub range: Table<Bounds>,
    /// The least depth of any piece's centre beneath its surface.
    pub inradius: Table<f32>,
    /// Half the body's thickness. See [`crate::tolerance`].
    pub size: Table<f32>,
    /// Seconds for which the body has hardly moved.
    pub sleep_time: Table<f32>,
    pub demand: Table<IslandDemand>,
}

impl Slots {
    /// Gives a body the next slot.
    pub fn push(&mut self, owner: BodyHandle) -> usize {
        if self.owner.len().is_multiple_of(REGION) {
            self.owner.push(BodyHandle::default());
        }
        self.owner.push(owner);
        self.cover();
        self.owner.len() - 1
    }

    /// Gives every table as many slots as there are owners.
    fn cover(&mut self) {
        let count = self.owner.len();
        self.is_awake.resize(count, false);
        self.frame.cover(count, Isometry::IDENTITY);
        self.angle.cover(count, 0.0);
        self.motion.cover(count, Motion::default());
        self.previous.cover(count, Motion::default());
        self.delta.cover(count, DeltaPose::default());
        self.last_delta.cover(count, DeltaPose::default());
        self.free_forces.cover(count, FreeForces::default());
        self.properties.cover(count, ContactProperties::default());
        self.sqrt_static_friction.cover(count, 0.0);
        self.range.cover(count, Bounds::EVERYWHERE);
        self.inradius.cover(count, 0.0);
        self.size.cover(count, 1.0);
        self.sleep_time.cover(count, 0.0);
        self.demand.cover(count, IslandDemand::default());
    }

    /// Returns the same bodies in new slots: those of the fine tier in this order, and then those of the base tier.
    pub fn reordered(&self, order: &PerTier<Vec<usize>>) -> Self {
        // Where each slot comes from. A region's first, like the end of the fine tier's last, is blank.
        let in_regions = |tier| order[tier].chunks(REGION - 1).flat_map(|region| [0].iter().chain(region));
        let mut sources: Vec<usize> = in_regions(Tier::Fine).copied().collect();
        let fine_len = sources.len();
        sources.resize(fine_len.next_multiple_of(REGION), 0);
        sources.extend(in_regions(Tier::Base).chain(order[Tier::Base].is_empty().then_some(&0)));

        let owner = sources.iter().map(|&from| self.owner[from]).collect();
        let mut new = Self { owner, fine_len, with_static_friction: self.with_static_friction, ..Self::default() };
        new.cover();
        fn copy<T: Copy>(new: &mut [T], old: &[T], sources: &[usize]) {
            new.iter_mut().zip(sources).filter(|(_, from)| **from != 0).for_each(|(new, &from)| *new = old[from]);
        }
        copy(&mut new.is_awake, &self.is_awake, &sources);
        copy(&mut new.frame, &self.frame, &sources);
        copy(&mut new.angle, &self.angle, &sources);
        copy(&mut new.motion, &self.motion, &sources);
        copy(&mut new.previous, &self.previous, &sources);
        copy(&mut new.delta, &self.delta, &sources);
        copy(&mut new.last_delta, &self.last_delta, &sources);
        copy(&mut new.free_forces, &self.free_forces, &sources);
        copy(&mut new.properties, &self.properties, &sources);
        copy(&mut new.sqrt_static_friction, &self.sqrt_static_friction, &sources);
        copy(&mut new.range, &self.range, &sources);
        copy(&mut new.inradius, &self.inradius, &sources);
        copy(&mut new.size, &self.size, &sources);
        copy(&mut new.sleep_time, &self.sleep_time, &sources);
        copy(&mut new.demand, &self.demand, &sources);
        new
    }

    /// The slots that steps pass over, blanks and holes included.
    pub fn used(&self) -> usize {
        self.owner.len() - self.fine_len.next_multiple_of(REGION) + self.fine_len
    }

    pub fn tier_of(&self, slot: usize) -> Tier {
        if slot < self.fine_len { Tier::Fine } else { Tier::Base }
    }

    /// A tier's slots. They start with a region, and fill whole groups of lanes.
    pub fn tier_range(&self, tier: Tier) -> Range<usize> {
        match tier {
            Tier::Fine => 0..self.fine_len.next_multiple_of(LANES),
            Tier::Base => self.fine_len.next_multiple_of(REGION)..self.motion.len(),
        }
    }

    /// The regions that hold a tier's slots.
    pub fn tier_regions(&self, tier: Tier) -> Range<usize> {
        let Range { start, end } = self.tier_range(tier);
        start / REGION..end.div_ceil(REGION)
    }

    pub fn is_dynamic(&self, slot: usize) -> bool {
        self.motion[slot].inverse_mass > 0.0
    }

    /// Leaves a slot still, so that steps may pass over it or skip it alike.
    pub fn halt(&mut self, slot: usize) {
        self.motion[slot] = Motion { inverse_mass: self.motion[slot].inverse_mass, ..Motion::default() };
        self.previous[slot] = self.motion[slot];
        self.last_delta[slot] = DeltaPose::default();
        self.free_forces[slot] = FreeForces::default();
    }

    /// Makes a slot as blank as a region's first.
    pub fn vacate(&mut self, slot: usize) {
        self.owner[slot] = BodyHandle::default();
        (self.motion[slot], self.delta[slot], self.range[slot]) =
            (Motion::default(), DeltaPose::default(), Bounds::EVERYWHERE);
        self.halt(slot);
    }

    /// What the solver changes, and what it only reads.
    pub fn split<'a>(
        &'a mut self,
        parts: &'a Parts,
        timing: Timing,
        environment: GravityAndWind,
        cpu: Cpu,
    ) -> (SolverBodies<'a>, StepContext<'a>) {
        let prefetch = self.used() > cpu.cached_bodies();
        let context = StepContext {
            frame: &self.frame,
            angle: &self.angle,
            properties: &self.properties,
            sqrt_static_friction: &self.sqrt_static_friction,
            has_static_friction: self.with_static_friction > 0,
            free_forces: &self.free_forces,
            demand: &self.demand,
            parts,
            timing,
            environment,
            prefetch,
        };
        (SolverBodies { motion: &mut self.motion, previous: &mut self.previous, delta: &mut self.delta }, context)
    }
}

/// The slots that one group of constraints may change: a region's, or all of them.
pub struct SolverBodies<'a> {
    pub motion: &'a mut [Motion],
    pub previous: &'a mut [Motion],
    pub delta: &'a mut [DeltaPose],
}

impl SolverBodies<'_> {
    /// Each region of a range of slots.
    pub fn regions(&mut self, slots: Range<usize>) -> impl Iterator<Item = SolverBodies<'_>> {
        let motions =
            self.motion[slots.clone()].chunks_mut(REGION).zip(self.previous[slots.clone()].chunks_mut(REGION));
        let tables = motions.zip(self.delta[slots].chunks_mut(REGION));
        tables.map(|((motion, previous), delta)| SolverBodies { motion, previous, delta })
    }
}

/// What stays the same throughout a step. The tables hold every slot.
pub struct StepContext<'a> {
    pub frame: &'a [Isometry],
    pub angle: &'a [f32],
    pub properties: &'a [ContactProperties],
    pub sqrt_static_friction: &'a [f32],
    pub has_static_friction: bool,
    pub free_forces: &'a [FreeForces],
    pub demand: &'a [IslandDemand],
    pub parts: &'a Parts,
    pub timing: Timing,
    pub environment: GravityAndWind,
    /// Whether the world is so large that rows leave the near caches between passes.
    pub prefetch: bool,
}
