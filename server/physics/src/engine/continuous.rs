//! Continuous collision: the promise that nothing passes through scenery, which is any fixed or scripted body.
//!
//! Contacts look ahead, and stop nearly everything. They can be beaten: by a body that is struck in mid-step and
//! leaves its proxy, by a flipper that turns far, or by a crushing weight. So after each step, the path of every part
//! at risk is traced, and one whose centre entered scenery is put back where it went in. Only a step
//! with more to trace than its limits allow breaks the promise, and it reports itself as overcrowded.

use super::Engine;
use crate::{
    Bounds, Kind, MAX_SPEED,
    geometry::{Isometry, rotation},
    solver::flag,
    tier::Tier,
};

/// The share of a part's inradius that is kept between its centre and scenery.
const SKIN: f32 = 0.3;

/// Metres that a part is put back outside the skin, so that rounding cannot leave it within.
const CLEARANCE: f32 = 1e-4;

/// Radians of turning traced as one straight stretch.
const TURN_PER_STRETCH: f32 = 0.1;

const MAX_STRETCHES: f32 = 16.0;

/// The parts that left their proxies in one step share this many looks at each grid's entries, and this many traces.
/// Each gets the second figure at least.
const LOOKS: [usize; 2] = [4_000_000, 64];
const TRACES: [usize; 2] = [100_000, 4];

impl Engine {
    /// `fast` are the slots that moved a good part of their own thickness.
    pub(super) fn prevent_tunnelling(&mut self, tier: Tier, fast: &[usize]) {
        if self.scenery == 0 {
            return;
        }
        let mut at_risk = self.contacts_at_risk(tier);
        let strays: Vec<u32> = fast.iter().flat_map(|&slot| self.parts_outside_proxies(slot)).collect();
        let shares = [LOOKS, TRACES].map(|[total, least]| (total / strays.len().max(1)).max(least));
        for part in strays {
            self.stats.overcrowded |= !self.add_swept_scenery(part, shares, &mut at_risk);
        }
        at_risk.into_iter().for_each(|[part, scenery]| self.clamp_to_entry(part, scenery));
    }

    /// Pairs of a dynamic part and a part of scenery that moved far against each other, or lie deep.
    fn contacts_at_risk(&self, tier: Tier) -> Vec<[u32; 2]> {
        let sweep = |slot: usize, reach: f32| {
            self.slots.last_delta[slot].translation.length() + self.slots.last_delta[slot].rotation.abs() * reach
        };
        let mut pairs = Vec::new();
        for row in self.groups_in(tier).flat_map(|group| group.rows()).filter(|row| row.status.has_scenery) {
            for side in 0..2 {
                for lane in row.flagged(flag::SCENERY[side]) {
                    let (parts, slots) = (row.parts_in(lane), row.bodies.slots_in(lane));
                    let circle = self.parts.circles[parts[1 - side] as usize];
                    let travel = sweep(slots[1 - side], circle.offset.length())
                        + sweep(slots[side], self.slots.properties[slots[side]].radius);
                    let deltas = slots.map(|slot| self.slots.last_delta[slot]);
                    let depths =
                        row.points.iter().map(|point| -point.separation_after(lane, row.normal.get(lane), deltas));
                    let depth = depths.fold(0.0, f32::max);
                    if row.flags[lane] & flag::HAS_ALLOWANCE != 0 || travel + depth > SKIN * circle.inradius {
                        pairs.push([parts[1 - side], parts[side]]);
                    }
                }
            }
        }
        pairs
    }

    fn parts_outside_proxies(&self, slot: usize) -> impl Iterator<Item = u32> {
        let parts = self.parts.chain(self.bodies[self.slots.owner[slot]].first_part);
        parts.filter(|&part| !self.parts[part].sensor && !self.broad_phase.holds(part, self.centre_of(part)))
    }

    /// Adds the scenery along a part's path. Returns false if there was more than its shares allow.
    fn add_swept_scenery(&self, part: u32, [looks, traces]: [usize; 2], pairs: &mut Vec<[u32; 2]>) -> bool {
        let (own, circle) = (&self.parts[part], self.parts.circles[part as usize]);
        let start = self.frame_during(self.parts.slot[part as usize] as usize, 0.0).to_world(circle.offset);
        let (path, most) = (Bounds::new(start, self.centre_of(part)).grown(circle.inradius), pairs.len() + traces);
        let is_complete = self.broad_phase.some_near(path, looks, |other| {
            let scenery = &self.parts[other];
            let is_solid = scenery.kind != Kind::Dynamic && scenery.wall.is_none() && !scenery.sensor;
            let is_wanted = is_solid && pairs.len() <= most && own.filter.admits(scenery.filter);
            if is_wanted && !self.are_jointed(own.body, scenery.body) {
                pairs.push([part, other]);
            }
        });
        is_complete && pairs.len() <= most
    }

    /// A slot's frame at some share of the way through the last step.
    pub(super) fn frame_during(&self, slot: usize, share: f32) -> Isometry {
        let (end, travel) = (self.slots.frame[slot], self.slots.last_delta[slot]);
        let turn = travel.rotation * (share - 1.0);
        let rotation = if turn == 0.0 { end.rotation } else { end.rotation.rotate(rotation(turn)) };
        Isometry { origin: end.origin + travel.translation * (share - 1.0), rotation }
    }

    fn clamp_to_entry(&mut self, part: u32, scenery: u32) {
        let (handle, circle) = (self.parts[part].body, self.parts.circles[part as usize]);
        let (body, obstacle) = (&self.bodies[handle], &self.bodies[self.parts[scenery].body]);
        let piece = &obstacle.spec.shape.pieces()[self.parts[scenery].piece as usize];
        let centre_during = |share: f32| {
            let frame = self.frame_during(body.slot, share);
            let centre = if circle.offset == glam::Vec2::ZERO { frame.origin } else { frame.to_world(circle.offset) };
            self.frame_during(obstacle.slot, share).to_local(centre)
        };

        let mut from = centre_during(0.0);
        let height = if piece.is_disc() { piece.nearest(from).distance } else { piece.outermost_face(from).1 };
        let skin = (SKIN * circle.inradius).min(height - CLEARANCE / 2.0).max(0.0);
        let stretches =
            (self.slots.last_delta[obstacle.slot].rotation.abs() / TURN_PER_STRETCH).ceil().clamp(1.0, MAX_STRETCHES);
        let entry = (1..=stretches as usize).find_map(|stretch| {
            let (start, end) = (from, centre_during(stretch as f32 / stretches));
            from = end;
            piece.entry(start, end, skin).map(|(share, normal)| (start.lerp(end, share) + normal * CLEARANCE, normal))
        });
        let Some((spot, normal)) = entry else { return };

        let frame = self.slots.frame[obstacle.slot];
        let (spot, normal, slot) = (frame.to_world(spot), frame.rotation.rotate(normal), body.slot);
        let restitution = body.spec.material.restitution.max(obstacle.spec.material.restitution).min(1.0);
        let closing = (self.velocity_at(self.parts[scenery].body, spot) - self.slots.motion[slot].velocity).dot(normal);
        let velocity = &mut self.slots.motion[slot].velocity;
        *velocity = (*velocity + normal * (closing.max(0.0) * (1.0 + restitution))).clamp_length_max(MAX_SPEED);
        self.correct_position(handle, spot - self.slots.frame[slot].rotation.rotate(circle.offset));
    }
}
