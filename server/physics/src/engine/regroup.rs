//! Sorts bodies into regions of neighbours again, once they have wandered, arrived, left or changed their tier.

use glam::Vec2;
use slotmap::Key;

use super::Engine;
use crate::{
    Bounds, Kind,
    slots::REGION,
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

        let mut tiers: Vec<Tier> = (0..self.slots.owner.len()).map(|slot| self.slots.tier_of(slot)).collect();
        moves.iter().for_each(|&(slot, tier)| tiers[slot] = tier);
        let (mut movable, mut fixed) = (PerTier::<Vec<_>>::default(), Vec::new());
        for (slot, &owner) in self.slots.owner.iter().enumerate().filter(|(_, owner)| !owner.is_null()) {
            if !self.slots.is_awake[slot] && self.bodies[owner].spec.kind == Kind::Fixed {
                fixed.push(slot);
            } else {
                movable[tiers[slot]].push((self.slots.frame[slot].origin, slot));
            }
        }
        let mut order = PerTier(movable.0.map(|mut bodies| {
            split_into_regions(&mut bodies);
            bodies.into_iter().map(|(_, slot)| slot).collect::<Vec<_>>()
        }));
        order[Tier::Base].append(&mut fixed);
        self.move_to_slots(&order);

        let timings = PerTier(Tier::ALL.map(|tier| self.solver.borders[tier].timing));
        self.solver = Default::default();
        self.solver.cover(self.slots.owner.len());
        for (region, is_awake) in self.solver.regions.iter_mut().zip(self.slots.is_awake.chunks(REGION)) {
            region.awake = is_awake.iter().filter(|&&is_awake| is_awake).count();
        }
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

    fn move_to_slots(&mut self, order: &PerTier<Vec<usize>>) {
        let mut new_slots = vec![0; self.slots.owner.len()];
        self.slots = self.slots.reordered(order);
        let owned = (0..self.slots.owner.len()).filter(|&slot| !self.slots.owner[slot].is_null());
        order[Tier::Fine].iter().chain(&order[Tier::Base]).zip(owned).for_each(|(&old, new)| new_slots[old] = new);
        self.bodies.values_mut().for_each(|body| body.slot = new_slots[body.slot]);
        // A part that is retired, or blank, has slot 0.
        for (part, slot) in (0..).zip(self.parts.slot.iter_mut()).filter(|(_, slot)| **slot != 0) {
            *slot = new_slots[*slot as usize] as u32;
            self.broad_phase.set_tier(part, self.slots.tier_of(*slot as usize));
        }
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
