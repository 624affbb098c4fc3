//! All the constraints of one region, or of the border between regions.

use bytemuck::Zeroable;
use glam::Vec2;

use super::{
    AnyRow, ContactConstraint, ContactKind,
    colouring::{Colouring, OVERFLOW},
    contact::{Contacts, along_and_across, disable_ghosts},
    flag,
    point::PointRow,
    scalar::ScalarRow,
};
use crate::{
    broad_phase::Proxies,
    cpu::Cpu,
    lanes::{LANES, each_lane},
    slots::{SolverBodies, StepContext},
    timing::Timing,
};

/// Colours open to contacts in a heap, which is parted this many pairs a body at a time.
const RATIONED_COLOURS: usize = 8;

#[derive(Clone, Default)]
pub struct Group {
    balls: Contacts<1>,
    discs: Contacts<1>,
    hulls: Contacts<2>,
    pub points: Colouring<PointRow>,
    pub scalars: Colouring<ScalarRow>,
    /// How many of the region's bodies are awake. With none, it is skipped.
    pub awake: usize,
    /// That of the last step, which the stored impulses belong to.
    pub timing: Timing,
    /// How long the joints' total impulses have been adding up: since the tick began, or the rows were laid out.
    pub loaded_seconds: f32,
    /// Whether some lane has an impact to resolve.
    pub(super) has_impacts: bool,
}

impl Group {
    pub fn contact_count(&self) -> usize {
        self.balls.len() + self.discs.len() + self.hulls.len()
    }

    pub fn constraint_count(&self) -> usize {
        self.contact_count() + self.points.len() + self.scalars.len()
    }

    /// Its awake bodies and its constraints. One that has a row to itself counts as half a row.
    pub fn work(&self) -> usize {
        let contacts = self.balls.overflow_len() + self.discs.overflow_len() + self.hulls.overflow_len();
        let alone = contacts + self.points.overflow_len() + self.scalars.overflow_len();
        self.awake + self.constraint_count() + alone * (LANES / 2 - 1)
    }

    pub fn row_count(&self) -> usize {
        self.balls.row_count() + self.discs.row_count() + self.hulls.row_count()
    }

    /// The rows of contacts.
    pub fn rows(&self) -> impl Iterator<Item = &AnyRow> {
        let single = self.balls.rows().chain(self.discs.rows()).map(|row| row as &AnyRow);
        single.chain(self.hulls.rows().map(|row| row as &AnyRow))
    }

    pub(super) fn rows_mut(&mut self) -> impl Iterator<Item = &mut AnyRow> {
        let single = self.balls.rows_mut().chain(self.discs.rows_mut()).map(|row| row as &mut AnyRow);
        single.chain(self.hulls.rows_mut().map(|row| row as &mut AnyRow))
    }

    /// The two slots of each of its joints' constraints.
    pub fn jointed_slots(&self) -> impl Iterator<Item = [usize; 2]> {
        let points = self.points.rows().map(|row| (row.lanes(), &row.anchors.bodies));
        let rows = points.chain(self.scalars.rows().map(|row| (row.lanes(), &row.anchors.bodies)));
        rows.flat_map(|(lanes, bodies)| each_lane(lanes).map(|lane| bodies.slots_in(lane)))
    }

    /// Returns false, and leaves the contact out, if it is `rationed` and its bodies already have their share.
    pub fn insert(&mut self, mut contact: ContactConstraint, rationed: bool) -> bool {
        contact.scale_impulses(self.timing.substep);
        if self.timing.stiffness > 1.0 || !contact.flags & flag::both(flag::JOINTED) == 0 {
            contact.flags |= flag::NEEDS_ALLOWANCE;
        }
        let last_colour = if rationed { RATIONED_COLOURS - 1 } else { OVERFLOW };
        match contact.kind {
            ContactKind::Balls => self.balls.insert(&contact, last_colour),
            ContactKind::Disc => self.discs.insert(&contact, last_colour),
            ContactKind::Hulls => self.hulls.insert(&contact, last_colour),
        }
    }

    pub fn prune(&mut self, cpu: Cpu, proxies: &Proxies) {
        dispatch!(cpu.level, simd => {
            self.balls.prune(simd, proxies);
            self.discs.prune(simd, proxies);
            self.hulls.prune(simd, proxies);
        });
    }

    /// The slots, and the forces along the normal and the tangent on the second, of each contact of a slot's.
    pub fn loads_on(&self, slot: usize) -> impl Iterator<Item = ([usize; 2], [Vec2; 2])> {
        self.rows().flat_map(move |row| {
            each_lane(row.bodies.lanes_with(slot)).map(move |lane| {
                let impulses = row.points.iter().map(|it| Vec2::new(it.normal_impulse[lane], it.tangent_impulse[lane]));
                let forces = impulses.sum::<Vec2>() * self.timing.inverse_substep;
                (row.bodies.slots_in(lane), along_and_across(row.normal.get(lane), forces))
            })
        })
    }

    pub fn extract(&mut self, wanted: &dyn Fn([usize; 2]) -> bool, taken: &mut Vec<ContactConstraint>) {
        let first = taken.len();
        self.balls.extract(wanted, taken);
        self.discs.extract(wanted, taken);
        self.hulls.extract(wanted, taken);
        taken[first..].iter_mut().for_each(|contact| contact.scale_impulses(self.timing.inverse_substep));
    }

    pub fn reset_joint_totals(&mut self) {
        self.loaded_seconds = 0.0;
        self.points.rows_mut().for_each(|row| row.total_impulse = Zeroable::zeroed());
        self.scalars.rows_mut().for_each(|row| row.total_impulse = Zeroable::zeroed());
    }

    /// Keeps every force as it was when the step changes in length or stiffness.
    fn retime(&mut self, new: Timing) {
        let old = std::mem::replace(&mut self.timing, new);
        if old.substep != new.substep {
            let scale = |column: &mut [f32; _]| column.iter_mut().for_each(|it| *it *= new.substep / old.substep);
            for point in self.rows_mut().flat_map(|row| &mut row.points) {
                [&mut point.normal_impulse, &mut point.tangent_impulse].into_iter().for_each(scale);
            }
            self.points.rows_mut().flat_map(|row| [&mut row.impulse.x, &mut row.impulse.y]).for_each(scale);
            self.scalars.rows_mut().map(|row| &mut row.impulse).for_each(scale);
        }
        if old.stiffness != new.stiffness {
            self.rows_mut().flat_map(|row| &mut row.flags).for_each(|flags| *flags |= flag::NEEDS_ALLOWANCE);
        }
    }

    pub(super) fn prepare(&mut self, cpu: Cpu, bodies: &mut SolverBodies, context: &StepContext) {
        self.retime(context.timing);
        self.loaded_seconds += context.timing.step;
        dispatch!(cpu.level, simd => {
            self.scalars.prepare(simd, bodies, context);
            self.points.prepare(simd, bodies, context);
            self.has_impacts = self.balls.prepare_balls(simd, bodies, context)
                | self.discs.prepare_discs(simd, bodies, context)
                | self.hulls.prepare_hulls(simd, bodies, context);
        });
        let discs = self.discs.rows_mut().map(|row| row as &mut AnyRow);
        let mut seamed = Vec::new();
        discs.chain(self.hulls.rows_mut().map(|row| row as &mut AnyRow)).for_each(|row| {
            seamed.extend(row.status.seamed.then_some(row));
        });
        disable_ghosts(&mut seamed, context);
    }

    /// Contacts come last, so that no joint, and no hand, has the last word against a wall.
    pub(super) fn solve(&mut self, cpu: Cpu, bodies: &mut SolverBodies, context: &StepContext) {
        dispatch!(cpu.level, simd => {
            self.scalars.solve(simd, bodies, &context.timing);
            self.points.solve(simd, bodies, &context.timing);
            self.balls.solve::<_, true>(simd, bodies, context);
            self.discs.solve::<_, false>(simd, bodies, context);
            self.hulls.solve::<_, false>(simd, bodies, context);
        });
    }

    pub(super) fn relax(&mut self, cpu: Cpu, bodies: &mut SolverBodies, context: &StepContext, look_ahead: bool) {
        let timing = &context.timing;
        dispatch!(cpu.level, simd => {
            self.scalars.relax(simd, bodies, timing);
            self.points.relax(simd, bodies);
            self.has_impacts = self.balls.relax::<_, true>(simd, bodies, context, look_ahead)
                | self.discs.relax::<_, false>(simd, bodies, context, look_ahead)
                | self.hulls.relax::<_, false>(simd, bodies, context, look_ahead);
        });
    }
}
