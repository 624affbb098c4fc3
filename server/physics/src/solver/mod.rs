//! The constraint solver: soft constraints, substeps and relaxation, as in Box2D 3's "soft step".
//!
//! Each substep does this, once over every constraint:
//!
//! ```text
//! 1. resolve the impacts that are about to happen      impact/
//! 2. add forces, and warm start                        slots/integrate.rs
//! 3. solve, with a bias that corrects position error   contact/solve.rs, point.rs, scalar.rs
//! 4. integrate positions
//! 5. relax: solve again with no bias
//! ```
//!
//! Constraints are stored sixteen to a row. Those within one region of slots form a group, which one thread solves
//! while its rows are in cache. Those between regions form a border group, solved in between. The order is fixed, so
//! threads change no result.

mod anchors;
mod body_pair;
mod colouring;
mod contact;
mod group;
mod impact;
mod point;
mod pulley;
mod scalar;

use std::ops::Range;

pub use anchors::Anchors;
pub use body_pair::BodyIndices;
pub use colouring::{Location, OVERFLOW};
pub use contact::{AnyRow, ContactConstraint, ContactKind, FastPair, flag};
pub use group::Group;
pub use impact::PILE_WORK;
pub use point::PointConstraint;
pub use pulley::Pulley;
pub use scalar::{Coordinate, Law, ScalarConstraint};

use crate::{
    cpu::Cpu,
    slots::{REGION, SolverBodies, StepContext},
    tier::{PerTier, Tier},
    timing::SUBSTEPS,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupId {
    Region(usize),
    Border(Tier),
    /// Contacts between the tiers. They are never solved: the next tick puts both bodies in one tier.
    CrossTier,
}

#[derive(Clone, Default)]
pub struct Solver {
    pub regions: Vec<Group>,
    pub borders: PerTier<Group>,
    pub cross_tier: Group,
}

impl Solver {
    pub fn group(&self, id: GroupId) -> &Group {
        match id {
            GroupId::Region(region) => &self.regions[region],
            GroupId::Border(tier) => &self.borders[tier],
            GroupId::CrossTier => &self.cross_tier,
        }
    }

    pub fn group_mut(&mut self, id: GroupId) -> &mut Group {
        match id {
            GroupId::Region(region) => &mut self.regions[region],
            GroupId::Border(tier) => &mut self.borders[tier],
            GroupId::CrossTier => &mut self.cross_tier,
        }
    }

    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.regions.iter().chain(&self.borders.0).chain([&self.cross_tier])
    }

    pub fn groups_mut(&mut self) -> impl Iterator<Item = &mut Group> {
        self.regions.iter_mut().chain(&mut self.borders.0).chain([&mut self.cross_tier])
    }

    /// A group's place among [`Self::groups`].
    pub fn position_of(&self, id: GroupId) -> usize {
        match id {
            GroupId::Region(region) => region,
            GroupId::Border(tier) => self.regions.len() + tier as usize,
            GroupId::CrossTier => self.regions.len() + Tier::ALL.len(),
        }
    }

    pub fn awake_count(&self) -> usize {
        self.regions.iter().map(|region| region.awake).sum()
    }

    pub fn contact_count(&self) -> usize {
        self.groups().map(Group::contact_count).sum()
    }

    /// Makes sure that every slot has a region.
    pub fn cover(&mut self, slots: usize) {
        self.regions.resize_with(slots.div_ceil(REGION), Group::default);
    }

    /// Runs one step's substeps for a tier and its `slots`, leaving each body's movement in its delta pose.
    pub fn solve(
        &mut self,
        cpu: Cpu,
        (tier, slots): (Tier, Range<usize>),
        bodies: &mut SolverBodies,
        context: &StepContext,
        impact_budget: &mut usize,
    ) {
        debug_assert!(slots.start.is_multiple_of(REGION), "a tier starts with a region");
        let (regions, substep) = (slots.start / REGION..slots.end.div_ceil(REGION), context.timing.substep);
        let in_regions =
            |solver: &mut Self, all: &mut SolverBodies, run: &(dyn Fn(&mut Group, &mut SolverBodies) + Sync)| {
                let jobs = solver.regions[regions.clone()].iter_mut().zip(all.regions(slots.clone()));
                cpu.map(jobs.filter(|(group, _)| group.awake > 0), |(group, mut bodies)| run(group, &mut bodies));
            };

        self.borders[tier].prepare(cpu, bodies, context);
        in_regions(self, bodies, &|group, bodies| {
            group.prepare(cpu, bodies, context);
            group.resolve_isolated_impacts(bodies, context);
        });
        if context.has_static_friction {
            let groups = self.regions[regions.clone()].iter_mut().chain([&mut self.borders[tier]]);
            groups.flat_map(Group::rows_mut).for_each(|row| row.apply_static_friction(bodies, context));
        }
        for count in 1..=SUBSTEPS {
            // An impact belongs to the coming substep, so after the last it is left to the next step's fresh normals.
            let look_ahead = count < SUBSTEPS;
            self.borders[tier].resolve_isolated_impacts(bodies, context);
            for group in regions.clone().map(GroupId::Region).chain([GroupId::Border(tier)]) {
                self.resolve_supported_impacts(group, tier, bodies, context, impact_budget);
            }
            in_regions(self, bodies, &|_, bodies| dispatch!(cpu.level, simd => bodies.warm_start(simd)));
            self.borders[tier].solve(cpu, bodies, context);
            in_regions(self, bodies, &|group, bodies| {
                group.solve(cpu, bodies, context);
                dispatch!(cpu.level, simd => bodies.integrate_positions(simd, substep));
                group.relax(cpu, bodies, context, look_ahead);
                group.resolve_isolated_impacts(bodies, context);
            });
            self.borders[tier].relax(cpu, bodies, context, look_ahead);
        }
    }
}
