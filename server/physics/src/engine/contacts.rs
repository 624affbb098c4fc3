//! Keeps the solver's contacts in step with the index: one for each pair of overlapping proxies that may collide.

use glam::Vec2;
use slotmap::Key;

use super::Engine;
use crate::{
    Bounds, Kind,
    cpu::Cpu,
    geometry::rotation,
    parts::{Form, Part},
    slots::REGION,
    solver::{Contact, ContactKind, GroupId, Link, flag},
};

/// Bodies whose centres are closer than this share of their cores lie deep in each other, as only spawning leaves them.
const DEEP: f32 = 0.7;

/// Radians. Turning by it again and again never comes back to a direction.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// A contact on its way to a group.
struct Fresh {
    group: GroupId,
    contact: Contact,
    deep: bool,
}

impl Engine {
    pub(super) fn update_contacts(&mut self, cpu: Cpu) {
        self.pairs_tested = 0;
        if !self.index.update(cpu, &self.parts, &self.slots, self.steps) {
            return;
        }
        let found = self.index.new_pairs(cpu, &self.parts, |a, b| self.admit(a, b));

        // Each region gets its own queue, and the border the last. A group with no queue has nothing to prune.
        let border = self.solver.regions.len();
        let mut queues: Vec<Option<Vec<&Fresh>>> =
            self.stirred_regions().into_iter().map(|stirred| stirred.then(Vec::new)).collect();
        queues.push(Some(Vec::new()));
        let mut crowded = Vec::new();
        for found in &found {
            self.pairs_tested += found.tested;
            crowded.extend(&found.crowded);
            for fresh in &found.pairs {
                if !self.islands.is_empty() {
                    fresh.contact.parts.into_iter().for_each(|part| self.wake_island_of(self.parts[part].body));
                }
                queues[fresh.group.unwrap_or(border)].get_or_insert_default().push(fresh);
            }
        }
        let jobs = self.solver.groups_mut().zip(queues).filter_map(|(group, queue)| Some((group, queue?)));
        let turned_away = cpu.map(jobs, |(group, mut queue)| {
            group.prune(cpu, &self.index.now);
            queue.retain(|fresh| !group.insert(&fresh.contact, fresh.deep));
            queue
        });
        crowded.extend(turned_away.iter().flatten().flat_map(|fresh| fresh.contact.parts));

        self.index.turn_over();
        self.parts.recycle();
        let stacked = found.iter().flat_map(|found| &found.pairs).filter(|fresh| fresh.deep);
        stacked.for_each(|fresh| self.unstack(&fresh.contact));
        self.search_again(crowded);
    }

    /// A crowded part is missing some contacts, which only a fresh search can find. A fixed one has none to miss unless
    /// something dynamic is near, so a heap of scenery is left to settle.
    fn search_again(&mut self, crowded: Vec<u32>) {
        // Crowded parts come heap by heap, so one look round serves many.
        let (mut surveyed, mut has_company) = (Bounds::NOWHERE, false);
        for part in crowded {
            let (is_fixed, bounds) = (self.parts[part].kind == Kind::Fixed, self.index.now.bounds(part));
            if is_fixed && surveyed.union(bounds) != surveyed {
                (surveyed, has_company) = (bounds.grown(bounds.size().min_element()), false);
                self.index.each_near(surveyed, |other| has_company |= self.parts[other].kind == Kind::Dynamic);
            }
            if !is_fixed || has_company {
                self.index.renew(part);
            }
        }
    }

    /// The regions that hold a body whose proxy moved.
    fn stirred_regions(&self) -> Vec<bool> {
        let mut stirred = vec![self.index.disturbed; self.solver.regions.len()];
        let mut unstirred =
            self.solver.regions.iter().filter(|region| region.awake > 0 && !self.index.disturbed).count();
        self.index.each_moved(|part| {
            let was_stirred = std::mem::replace(&mut stirred[self.parts.slot[part] as usize / REGION], true);
            unstirred = unstirred.saturating_sub(usize::from(!was_stirred));
            unstirred > 0
        });
        stirred
    }

    /// The contact between two parts, unless they pass through each other.
    #[inline(always)]
    fn admit(&self, a: u32, b: u32) -> Option<Fresh> {
        let (first, second) = (&self.parts[a], &self.parts[b]);
        let collide = if first.wall || second.wall {
            first.pen == second.pen
        } else {
            let is_jointed = first.jointed && second.jointed && self.are_jointed(first.body, second.body);
            !first.sensor
                && !second.sensor
                && first.filter.admits(second.filter)
                && first.body != second.body
                && !is_jointed
        };
        if !collide || (first.kind != Kind::Dynamic && second.kind != Kind::Dynamic) {
            return None;
        }
        // Kernels expect the hull first, and of two hulls the one whose faces matter more.
        let rank = |part: &Part| (part.form, !part.wall, !part.seamed, part.kind == Kind::Dynamic);
        let parts = if rank(first) <= rank(second) { [a, b] } else { [b, a] };
        let (group, contact) = self.link(Contact { parts, ..Contact::default() })?;
        Some(Fresh { group, contact, deep: contact.link.dynamic == [true; 2] && self.lie_deep(parts) })
    }

    fn lie_deep(&self, [a, b]: [u32; 2]) -> bool {
        let (circles, places) = (&self.index.now.circles, &self.parts.place);
        let limit = DEEP * 2.0 * places[a as usize].core.min(places[b as usize].core);
        circles[a as usize].centre.distance_squared(circles[b as usize].centre) <= limit * limit
            && self.centre_of(a).distance_squared(self.centre_of(b)) <= limit * limit
    }

    fn centre_of(&self, part: u32) -> Vec2 {
        self.slots.frame[self.parts.slot[part as usize] as usize].to_world(self.parts.place[part as usize].offset)
    }

    /// Bodies in a perfect line could only push along it, so each that lies deep in another is nudged its own way.
    fn unstack(&mut self, contact: &Contact) {
        let (part, slot) = (contact.parts[1], contact.link.slots[1] as usize);
        let nudge: Vec2 = rotation((part % 4096) as f32 * GOLDEN_ANGLE) * (0.01 * self.slots.core[slot]);
        self.slots.frame[slot].origin += nudge;
    }

    /// Fills in all that follows from a contact's parts. Returns `None` if one has been retired.
    #[inline(always)]
    pub(super) fn link(&self, contact: Contact) -> Option<(GroupId, Contact)> {
        let sides = contact.parts.map(|part| &self.parts[part]);
        if sides.iter().any(|part| part.body.is_null()) {
            return None;
        }
        let (group, link) =
            Link::new(contact.parts.map(|part| self.parts.slot[part as usize]), sides.map(|part| part.kind));
        let mut flags = 0;
        for (side, part) in sides.iter().enumerate() {
            flags |= if part.seamed { flag::SEAMED[side] } else { 0 };
            flags |= if part.kind != Kind::Dynamic && !part.wall { flag::GUARDED[side] } else { 0 };
            flags |= if part.reported { flag::REPORTED } else { 0 };
        }
        let kind = match sides.map(|part| part.form) {
            [Form::Ball, _] => ContactKind::Balls,
            [_, Form::Hull] => ContactKind::Hulls,
            _ => ContactKind::Disc,
        };
        Some((group, Contact { kind, outlines: sides.map(|part| part.outline), link, flags, ..contact }))
    }

    /// Puts contacts that were taken out of the solver back, with the impulses that they had.
    pub(super) fn restore_contacts(&mut self, contacts: Vec<Contact>) {
        for contact in contacts {
            if let Some((group, contact)) = self.link(contact) {
                self.solver.group(group).insert(&contact, false);
            }
        }
    }

    /// Takes the contacts between `wanted` slots out of the solver.
    pub(super) fn extract_contacts(&mut self, wanted: &dyn Fn([usize; 2]) -> bool) -> Vec<Contact> {
        let mut contacts = Vec::new();
        self.solver.groups_mut().for_each(|group| group.extract(wanted, &mut contacts));
        contacts
    }
}
