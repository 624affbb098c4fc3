//! Deals bodies into regions of neighbours again, once they have wandered, arrived or left.

use glam::Vec2;
use slotmap::Key;

use super::Engine;
use crate::{
    Bounds, Kind,
    slots::{REGION, Slots},
};

/// Regrouping costs about two steps, so wandering alone brings it on no more often than this.
const MIN_STEPS_BETWEEN: u64 = 120;

#[derive(Clone, Copy, Default)]
pub(super) struct Grouping {
    step: u64,
    slots: usize,
}

impl Engine {
    pub(super) fn regroup_if_due(&mut self) {
        let (slots, regions) = (self.slots.owner.len(), self.solver.regions.len());
        let has_holes = slots - self.bodies.len() > regions + 16 + slots / 4;
        let has_grown = regions > 1 && slots > self.grouping.slots + self.grouping.slots / 4;
        let has_mixed = self.steps >= self.grouping.step + MIN_STEPS_BETWEEN
            && self.solver.border.contact_count() > 256 + self.solver.contact_count() / 10;
        if has_holes || has_grown || has_mixed {
            self.regroup();
        }
    }

    fn regroup(&mut self) {
        let contacts = self.extract_contacts(&|_| true);
        self.clear_joint_rows();

        let old = std::mem::take(&mut self.slots);
        let occupied = (0..old.owner.len()).filter(|&slot| !old.owner[slot].is_null());
        let (fixed, mut movable): (Vec<_>, Vec<_>) = occupied
            .map(|slot| (old.frame[slot].origin, slot))
            .partition(|&(_, slot)| self.bodies[old.owner[slot]].spec.kind == Kind::Fixed);
        split_into_regions(&mut movable);

        let mut slots = Slots::default();
        slots.push(Default::default());
        self.solver = Default::default();
        for (_, from) in movable.into_iter().chain(fixed) {
            let (body, slot) = (&mut self.bodies[old.owner[from]], slots.push_from(&old, from));
            body.slot = slot;
            self.parts.edit_chain(body.first_part, |parts, part| parts.slot[part as usize] = slot as u32);
            self.solver.cover(slot + 1);
            self.solver.regions[slot / REGION].awake += usize::from(body.rest.is_awake());
        }
        self.solver.cover(slots.owner.len());
        self.grouping = Grouping { step: self.steps, slots: slots.owner.len() };
        self.slots = slots;
        self.restore_contacts(contacts);
    }
}

/// Orders bodies so that each region's worth lies close together, by halving across the longer side.
fn split_into_regions(bodies: &mut [(Vec2, usize)]) {
    const CAPACITY: usize = REGION - 1;
    if bodies.len() <= CAPACITY {
        return bodies.sort_unstable_by_key(|&(_, slot)| slot);
    }
    let size = bodies.iter().map(|&(pivot, _)| Bounds::new(pivot, pivot)).fold(Bounds::NOWHERE, Bounds::union).size();
    let (axis, middle) = (size.max_position(), bodies.len().div_ceil(CAPACITY) / 2 * CAPACITY);
    bodies.select_nth_unstable_by(middle, |a, b| (a.0[axis] + 0.0).total_cmp(&(b.0[axis] + 0.0)).then(a.1.cmp(&b.1)));
    let (low, high) = bodies.split_at_mut(middle);
    split_into_regions(low);
    split_into_regions(high);
}
