//! Sorts bodies into regions of neighbours again, once they have wandered, arrived, left or changed their tier.

use glam::Vec2;
use slotmap::Key;

use super::Engine;
use crate::{
    Bounds, Kind,
    slots::{REGION, Slots},
    tier::{PerTier, Tier},
};

/// Regrouping costs about two steps, so wandering alone brings it on no more often than this.
const MIN_TICKS_BETWEEN: u64 = 120;

#[derive(Clone, Copy, Default)]
pub(super) struct Grouping {
    tick: u64,
    slots: usize,
}

impl Engine {
    pub(super) fn regroup_if_due(&mut self) {
        let (slots, regions) = (self.slots.used(), self.solver.regions.len());
        let has_holes = slots - self.bodies.len() > regions + 16 + slots / 4;
        let has_grown = regions > 1 && slots > self.grouping.slots + self.grouping.slots / 4;
        let has_mixed = self.ticks >= self.grouping.tick + MIN_TICKS_BETWEEN
            && self.solver.borders.0.iter().map(|border| border.contact_count()).sum::<usize>()
                > 256 + self.solver.contact_count() / 10;
        if has_holes || has_grown || has_mixed {
            self.regroup(&[]);
        }
    }

    /// `moves` are the slots that change their tier.
    pub(super) fn regroup(&mut self, moves: &[(usize, Tier)]) {
        let mut contacts = Vec::with_capacity(self.solver.contact_count());
        self.extract_contacts(&|_| true, &mut contacts);
        self.clear_joint_rows();

        let old = std::mem::take(&mut self.slots);
        self.slots.with_static_friction = old.with_static_friction;
        let mut tiers: Vec<Tier> = (0..old.owner.len()).map(|slot| old.tier_of(slot)).collect();
        moves.iter().for_each(|&(slot, tier)| tiers[slot] = tier);
        let (mut movable, mut fixed) = (PerTier::<Vec<_>>::default(), Vec::new());
        for slot in (0..old.owner.len()).filter(|&slot| !old.owner[slot].is_null()) {
            let is_fixed = self.bodies[old.owner[slot]].spec.kind == Kind::Fixed;
            if is_fixed { &mut fixed } else { &mut movable[tiers[slot]] }.push((old.frame[slot].origin, slot));
        }
        movable.0.iter_mut().for_each(|bodies| split_into_regions(bodies));

        let timings = PerTier(Tier::ALL.map(|tier| self.solver.borders[tier].timing));
        self.solver = Default::default();
        movable[Tier::Fine].iter().for_each(|&(_, from)| self.move_to_next_slot(&old, from, Tier::Fine));
        self.slots.end_fine_tier();
        movable[Tier::Base].iter().chain(&fixed).for_each(|&(_, from)| self.move_to_next_slot(&old, from, Tier::Base));
        self.solver.cover(self.slots.owner.len());
        for tier in Tier::ALL {
            self.solver.borders[tier].timing = timings[tier];
            self.solver.regions[self.slots.tier_regions(tier)]
                .iter_mut()
                .for_each(|region| region.timing = timings[tier]);
        }
        self.grouping = Grouping { tick: self.ticks, slots: self.slots.used() };
        self.broad_phase.slack = PerTier([self.broad_phase.max_slack(), 0.0]);
        self.restore_contacts(contacts);
    }

    fn move_to_next_slot(&mut self, old: &Slots, from: usize, tier: Tier) {
        let (body, slot) = (&mut self.bodies[old.owner[from]], self.slots.push_from(old, from));
        body.slot = slot;
        self.parts.edit_chain(body.first_part, |parts, part| {
            parts.slot[part as usize] = slot as u32;
            self.broad_phase.set_tier(part, tier);
        });
        self.solver.cover(slot + 1);
        self.solver.regions[slot / REGION].awake += usize::from(body.activity.is_awake());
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
