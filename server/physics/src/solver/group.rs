//! All the constraints of one region, or of the border between regions.

use super::{
    AnyRow, Contact, ContactKind,
    axis::AxisRow,
    colours::{Colours, OVERFLOW},
    contact::Contacts,
    pin::PinRow,
    seams::hide_phantoms,
};
use crate::{
    cpu::Cpu,
    index::Proxies,
    parts::Parts,
    slots::{Moving, Placed},
};

/// Colours open to bodies that lie deep in each other. A heap on one spot is parted this many pairs a body at a time.
const HEAP_COLOURS: usize = 8;

#[derive(Clone, Default)]
pub struct Group {
    balls: Contacts<1>,
    discs: Contacts<1>,
    hulls: Contacts<2>,
    pub pins: Colours<PinRow>,
    pub axes: Colours<AxisRow>,
    /// How many of the region's bodies are awake. With none, it is skipped.
    pub awake: usize,
    /// Whether some lane waits for [`Self::bounce`].
    arriving: bool,
}

impl Group {
    pub fn contact_count(&self) -> usize {
        self.balls.len() + self.discs.len() + self.hulls.len()
    }

    pub fn rows(&self) -> impl Iterator<Item = &AnyRow> {
        let single = self.balls.rows().chain(self.discs.rows()).map(|row| row as &AnyRow);
        single.chain(self.hulls.rows().map(|row| row as &AnyRow))
    }

    fn rows_mut(&mut self) -> impl Iterator<Item = &mut AnyRow> {
        let single = self.balls.rows_mut().chain(self.discs.rows_mut()).map(|row| row as &mut AnyRow);
        single.chain(self.hulls.rows_mut().map(|row| row as &mut AnyRow))
    }

    /// Returns false if the contact is `deep` and its bodies already have their fill.
    pub fn insert(&mut self, contact: &Contact, deep: bool) -> bool {
        let last_colour = if deep { HEAP_COLOURS - 1 } else { OVERFLOW };
        match contact.kind {
            ContactKind::Balls => self.balls.insert(contact, last_colour),
            ContactKind::Disc => self.discs.insert(contact, last_colour),
            ContactKind::Hulls => self.hulls.insert(contact, last_colour),
        }
    }

    pub fn prune(&mut self, cpu: Cpu, proxies: &Proxies) {
        dispatch!(cpu.level, simd => {
            self.balls.prune(simd, proxies);
            self.discs.prune(simd, proxies);
            self.hulls.prune(simd, proxies);
        });
    }

    pub fn extract(&mut self, wanted: &dyn Fn([usize; 2]) -> bool, taken: &mut Vec<Contact>) {
        self.balls.extract(wanted, taken);
        self.discs.extract(wanted, taken);
        self.hulls.extract(wanted, taken);
    }

    pub(super) fn prepare(&mut self, cpu: Cpu, moving: &mut Moving, placed: Placed, parts: &Parts) {
        dispatch!(cpu.level, simd => {
            self.axes.prepare(simd, moving, placed);
            self.pins.prepare(simd, moving, placed);
            self.arriving = self.balls.prepare_balls(simd, moving, placed)
                | self.discs.prepare_discs(simd, moving, placed, parts)
                | self.hulls.prepare_hulls(simd, moving, placed, parts);
        });
        hide_phantoms(&mut self.rows_mut().filter(|row| row.status.seamed).collect::<Vec<_>>(), placed);
    }

    pub(super) fn bounce(&mut self, moving: &mut Moving) {
        if std::mem::take(&mut self.arriving) {
            self.rows_mut().filter(|row| row.status.arriving != 0).for_each(|row| row.bounce(moving));
        }
    }

    /// Contacts come last, so that no joint, and no hand, has the last word against a wall.
    pub(super) fn push(&mut self, cpu: Cpu, moving: &mut Moving) {
        dispatch!(cpu.level, simd => {
            self.axes.push(simd, moving);
            self.pins.push(simd, moving);
            self.balls.push::<_, true>(simd, moving);
            self.discs.push::<_, false>(simd, moving);
            self.hulls.push::<_, false>(simd, moving);
        });
    }

    pub(super) fn relax(&mut self, cpu: Cpu, moving: &mut Moving, look_ahead: bool) {
        dispatch!(cpu.level, simd => {
            self.axes.relax(simd, moving);
            self.pins.relax(simd, moving);
            self.arriving = self.balls.relax::<_, true>(simd, moving, look_ahead)
                | self.discs.relax::<_, false>(simd, moving, look_ahead)
                | self.hulls.relax::<_, false>(simd, moving, look_ahead);
        });
    }
}
