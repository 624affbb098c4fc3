//! Keeps the solver's contacts in step with the broad phase: one for each pair of overlapping proxies that may collide.

use glam::Vec2;
use slotmap::Key;

use super::Engine;
use crate::{
    Kind,
    cpu::Cpu,
    geometry::rotation,
    parts::{Form, PartRecord, Parts, Wall},
    slots::{REGION, Slots},
    solver::{BodyIndices, ContactConstraint, ContactKind, GroupId, flag},
    tier::{PerTier, Tier},
};

/// Bodies whose centres are closer than this share of their inradii lie deep in each other, as only spawning leaves them.
const DEEP: f32 = 0.7;

/// Radians. Turning by it again and again never comes back to a direction.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// Contacts that are inserted between looks at the limit on rows.
const INSERTION_BATCH: usize = 64;

/// A new contact on its way to a group.
struct NewContact {
    parts: [u32; 2],
    /// Its group's position in the solver.
    group: u32,
    deep: bool,
    /// Whether one body is so much the heavier that it could sink into the other.
    is_uneven: bool,
}

impl Engine {
    /// Readies a tier's contacts and joints for a step of `seconds`.
    pub(super) fn update_contacts(&mut self, cpu: Cpu, tier: Tier, seconds: f32) {
        for part in self.crowded[tier].drain(..).filter(|&part| !self.parts[part].body.is_null()) {
            self.broad_phase.renew(part);
        }
        let gravity = self.environment.gravity;
        let changed = self.broad_phase.update(cpu, tier, seconds, gravity, &self.parts, &self.slots);
        if changed[tier] {
            self.replace_contacts(cpu, changed);
        }
        self.layout_joints();
    }

    fn replace_contacts(&mut self, cpu: Cpu, changed: PerTier<bool>) {
        let found = self.broad_phase.new_pairs(cpu, changed, &self.parts, |a, b| self.admit(a, b));

        // Each group gets its own queue. A group with no queue has nothing to prune.
        let groups = self.regions_with_moved_proxies().into_iter().chain(changed.0).chain([true]);
        let mut queues: Vec<Option<Vec<&NewContact>>> = groups.map(|has_moved| has_moved.then(Vec::new)).collect();
        let (mut crowded, mut count) = (Vec::new(), 0);
        for found in &found {
            (self.stats.pairs_tested, count) = (self.stats.pairs_tested + found.tested, count + found.pairs.len());
            self.pairs_listed += found.listed;
            crowded.extend(&found.crowded);
            for new in &found.pairs {
                if !self.islands.is_empty() {
                    new.parts.into_iter().for_each(|part| self.wake_on_contact(self.parts[part].body));
                }
                self.schedule.is_stale |= new.is_uneven;
                queues[new.group as usize].get_or_insert_default().push(new);
            }
        }
        let (rows, allowed) = (self.row_count(), self.allowed_rows());
        let spare_rows = allowed.saturating_sub(rows);
        let jobs = self.solver.groups_mut().zip(queues).filter_map(|(group, queue)| Some((group, queue?)));
        let left_out = cpu.map(jobs, |(group, queue)| {
            // Rationed contacts take a world past its allowance, and must not raise each group's share for next time.
            let max_rows = group.row_count() * allowed / rows.max(allowed) + spare_rows * queue.len() / count.max(1);
            group.prune(cpu, &self.broad_phase.now);
            let mut left_out = Vec::new();
            for batch in queue.chunks(INSERTION_BATCH) {
                let is_full = spare_rows < count && group.row_count() >= max_rows;
                for new in batch {
                    let (_, mut contact) = contact_between(new.parts, &self.parts, &self.slots);
                    if self.broad_phase.edited
                        && !new.deep
                        && new.parts.iter().any(|&part| self.broad_phase.is_renewed(part))
                    {
                        contact.flags |= flag::NEEDS_ALLOWANCE;
                    }
                    if !group.insert(contact, new.deep || is_full) {
                        left_out.extend(new.parts);
                    }
                }
            }
            left_out
        });

        self.broad_phase.finish_search();
        self.parts.recycle();
        found.iter().flat_map(|found| &found.pairs).filter(|new| new.deep).for_each(|new| self.unstack(new.parts[1]));
        self.search_again(crowded.into_iter().chain(left_out.into_iter().flatten()));
    }

    /// The regions that hold a body whose proxy moved.
    fn regions_with_moved_proxies(&self) -> Vec<bool> {
        let mut has_moved = vec![self.broad_phase.edited; self.solver.regions.len()];
        let mut unmoved =
            self.solver.regions.iter().filter(|region| region.awake > 0 && !self.broad_phase.edited).count();
        self.broad_phase.each_moved(|part| {
            let was_has_moved = std::mem::replace(&mut has_moved[self.parts.slot[part] as usize / REGION], true);
            unmoved = unmoved.saturating_sub(usize::from(!was_has_moved));
            unmoved > 0
        });
        has_moved
    }

    /// The contact between two parts, unless they pass through each other.
    #[inline(always)]
    fn admit(&self, a: u32, b: u32) -> Option<NewContact> {
        let (first, second) = (&self.parts[a], &self.parts[b]);
        let collide = if first.wall.is_some() || second.wall.is_some() {
            first.boundary == second.boundary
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
        let rank = |part: &PartRecord| (part.form, part.wall.is_none(), !part.seamed, part.kind == Kind::Dynamic);
        let parts = if rank(first) <= rank(second) { [a, b] } else { [b, a] };
        let slots = parts.map(|part| self.parts.slot[part as usize]);
        let kinds = parts.map(|part| self.parts[part].kind);
        let group = self.solver.position_of(BodyIndices::new(slots, kinds, &self.slots).0) as u32;
        let both_move = kinds == [Kind::Dynamic; 2];
        let ratio = first.mass.max(second.mass) / first.mass.min(second.mass);
        let is_uneven =
            both_move && self.could_sink(self.slots.tier_of(slots[0] as usize), ratio, first.size.min(second.size));
        // A jointed body cannot be nudged out of a heap without opening its joints.
        let deep = both_move && !first.jointed && !second.jointed && self.lie_deep(parts);
        Some(NewContact { parts, group, deep, is_uneven })
    }

    fn lie_deep(&self, [a, b]: [u32; 2]) -> bool {
        let (circles, own) = (&self.broad_phase.now.circles, &self.parts.circles);
        let limit = DEEP * 2.0 * own[a as usize].inradius.min(own[b as usize].inradius);
        circles[a as usize].centre.distance_squared(circles[b as usize].centre) <= limit * limit
            && self.centre_of(a).distance_squared(self.centre_of(b)) <= limit * limit
    }

    pub(super) fn centre_of(&self, part: u32) -> Vec2 {
        self.slots.frame[self.parts.slot[part as usize] as usize].to_world(self.parts.circles[part as usize].offset)
    }

    /// Bodies in a perfect line could only push along it, so each that lies deep in another is nudged its own way.
    fn unstack(&mut self, part: u32) {
        let slot = self.parts.slot[part as usize] as usize;
        let nudge: Vec2 = rotation((part % 4096) as f32 * GOLDEN_ANGLE) * (0.01 * self.slots.inradius[slot]);
        self.slots.frame[slot].origin += nudge;
    }

    /// A contact between two parts, with its group. Returns `None` if one has been retired.
    pub(super) fn contact_between(&self, parts: [u32; 2]) -> Option<(GroupId, ContactConstraint)> {
        parts
            .iter()
            .all(|&part| !self.parts[part].body.is_null())
            .then(|| contact_between(parts, &self.parts, &self.slots))
    }

    /// Puts contacts that were taken out of the solver back, with the forces that they had.
    pub(super) fn restore_contacts(&mut self, contacts: Vec<ContactConstraint>) {
        let mut left_out = Vec::new();
        for batch in contacts.chunks(INSERTION_BATCH * 4) {
            // Contacts from two groups may now share one, and need more colours than it has.
            let is_full = self.row_count() >= self.allowed_rows();
            for &ContactConstraint { parts, normal, points, flags, .. } in batch {
                let Some((group, contact)) = self.contact_between(parts) else { continue };
                let flags = contact.flags | flags & (flag::NEEDS_ALLOWANCE | flag::HAS_ALLOWANCE);
                let contact = ContactConstraint { normal, points, flags, ..contact };
                if !self.solver.group_mut(group).insert(contact, is_full) {
                    left_out.extend(parts);
                }
            }
        }
        self.search_again(left_out);
    }

    /// Takes the contacts between `wanted` slots out of the solver.
    pub(super) fn extract_contacts(&mut self, wanted: &dyn Fn([usize; 2]) -> bool, taken: &mut Vec<ContactConstraint>) {
        self.solver.groups_mut().for_each(|group| group.extract(wanted, taken));
    }
}

#[inline(always)]
fn contact_between(ids: [u32; 2], parts: &Parts, slots: &Slots) -> (GroupId, ContactConstraint) {
    let sides = ids.map(|part| &parts[part]);
    let (group, bodies) =
        BodyIndices::new(ids.map(|part| parts.slot[part as usize]), sides.map(|part| part.kind), slots);
    let mut flags = match sides[0].wall {
        Some(Wall::OwnRestitution) => flag::WALL | flag::OWN_RESTITUTION,
        Some(Wall::BodyRestitution) => flag::WALL,
        None => 0,
    };
    let mut size = f32::INFINITY;
    for (side, part) in sides.iter().enumerate() {
        flags |= if part.seamed { flag::SEAMED[side] } else { 0 };
        flags |= if part.reported { flag::REPORTED } else { 0 };
        if part.kind == Kind::Dynamic {
            flags |= if part.jointed { flag::JOINTED[side] } else { 0 };
            size = size.min(part.size);
        } else if part.wall.is_none() {
            flags |= flag::SCENERY[side];
        }
    }
    let kind = match sides.map(|part| part.form) {
        [Form::Ball, _] => ContactKind::Balls,
        [_, Form::Hull] => ContactKind::Hulls,
        _ => ContactKind::Disc,
    };
    (
        group,
        ContactConstraint {
            kind,
            parts: ids,
            outlines: sides.map(|part| part.outline),
            bodies,
            flags,
            size,
            ..ContactConstraint::default()
        },
    )
}
