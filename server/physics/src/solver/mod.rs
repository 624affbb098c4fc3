//! The solver: soft constraints, sixteen to a row, over four substeps.
//!
//! Constraints within one region of slots form a group, which one thread solves while its rows are in cache. Those
//! between regions form the border group, solved in between. The order is fixed, so threads change no result.

mod axis;
mod bounce;
mod colours;
mod contact;
mod ends;
mod geometry;
mod group;
mod pair;
mod pin;
mod prepare;
mod push;
mod seams;

pub use axis::{Axis, Law, Measure};
pub use colours::Seat;
pub use contact::{AnyRow, Contact, ContactKind, flag};
pub use ends::Ends;
pub use group::Group;
pub use pair::Link;
pub use pin::Pin;

use crate::{
    cpu::Cpu,
    parts::Parts,
    slots::{Moving, REGION, Slots},
    tuning::SUBSTEPS,
};

/// Names a group: a region's number, or `None` for the border.
pub type GroupId = Option<usize>;

#[derive(Clone, Default)]
pub struct Solver {
    pub regions: Vec<Group>,
    pub border: Group,
}

impl Solver {
    pub fn group(&mut self, id: GroupId) -> &mut Group {
        match id {
            Some(region) => &mut self.regions[region],
            None => &mut self.border,
        }
    }

    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.regions.iter().chain([&self.border])
    }

    pub fn groups_mut(&mut self) -> impl Iterator<Item = &mut Group> {
        self.regions.iter_mut().chain([&mut self.border])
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

    /// Runs one step's substeps, leaving each body's movement in its drift.
    pub fn solve(&mut self, cpu: Cpu, slots: &mut Slots, parts: &Parts) {
        let (mut all, placed) = slots.split();
        let Self { regions, border } = self;
        let mut in_regions = |all: &mut Moving, run: &(dyn Fn(&mut Group, &mut Moving) + Sync)| {
            let jobs = regions.iter_mut().zip(all.regions()).filter(|(group, _)| group.awake > 0);
            cpu.map(jobs, |(group, mut moving)| run(group, &mut moving));
        };

        border.prepare(cpu, &mut all, placed, parts);
        in_regions(&mut all, &|group, moving| {
            group.prepare(cpu, moving, placed, parts);
            group.bounce(moving);
        });
        for substep in 1..=SUBSTEPS {
            // A bounce belongs to the coming substep, so after the last it is left to the next step's fresh normals.
            let look_ahead = substep < SUBSTEPS;
            border.bounce(&mut all);
            in_regions(&mut all, &|_, moving| dispatch!(cpu.level, simd => moving.extrapolate(simd)));
            border.push(cpu, &mut all);
            in_regions(&mut all, &|group, moving| {
                group.push(cpu, moving);
                dispatch!(cpu.level, simd => moving.advance(simd));
                group.relax(cpu, moving, look_ahead);
                group.bounce(moving);
            });
            border.relax(cpu, &mut all, look_ahead);
        }
    }
}
