//! The promise that nothing passes through scenery.
//!
//! Contacts look ahead, and stop nearly everything. They can be beaten: by a body that is struck in mid-step and
//! leaves its proxy, by a flipper that turns far, or by a crushing weight. So after each step, the path of every part
//! at risk is traced, and one whose centre entered scenery is put back where it went in.

use super::Engine;
use crate::{
    Bounds, Kind, MAX_SPEED,
    geometry::{Frame, rotation},
    solver::flag,
};

/// The share of a part's core that is kept between its centre and scenery.
const SKIN: f32 = 0.3;

/// Metres that a part is put back outside the skin, so that rounding cannot leave it within.
const CLEARANCE: f32 = 1e-4;

/// Radians of turning traced as one straight stretch.
const TURN_PER_STRETCH: f32 = 0.1;

const MAX_STRETCHES: f32 = 16.0;

impl Engine {
    /// `fast` are the slots that moved a good part of their own thickness.
    pub(super) fn guard_scenery(&mut self, fast: &[usize]) {
        if self.scenery == 0 {
            return;
        }
        let mut at_risk = self.contacts_at_risk();
        fast.iter().for_each(|&slot| self.add_strays(slot, &mut at_risk));
        at_risk.into_iter().for_each(|[part, scenery]| self.turn_back(part, scenery));
    }

    /// Pairs of a dynamic part and a part of scenery that moved far against each other, or lie deep.
    fn contacts_at_risk(&self) -> Vec<[u32; 2]> {
        let sweep = |slot: usize, reach: f32| {
            self.slots.travel[slot].shift.length() + self.slots.travel[slot].turn.abs() * reach
        };
        let mut pairs = Vec::new();
        for row in self.solver.groups().flat_map(|group| group.rows()).filter(|row| row.status.guarded) {
            for side in 0..2 {
                for lane in row.flagged(flag::GUARDED[side]) {
                    let (parts, slots) = (row.parts_in(lane), row.slots_in(lane));
                    let place = self.parts.place[parts[1 - side] as usize];
                    let travel = sweep(slots[1 - side], place.offset.length())
                        + sweep(slots[side], self.slots.traits[slots[side]].reach);
                    let depth = row.points.iter().map(|point| -point.gap[lane]).fold(0.0, f32::max);
                    if travel + depth > SKIN * place.core {
                        pairs.push([parts[1 - side], parts[side]]);
                    }
                }
            }
        }
        pairs
    }

    /// Adds the scenery along the path of any of a body's parts that left its proxy.
    fn add_strays(&self, slot: usize, pairs: &mut Vec<[u32; 2]>) {
        for part in self.parts.chain(self.bodies[self.slots.owner[slot]].first_part) {
            let (own, place) = (&self.parts[part], self.parts.place[part as usize]);
            let end = self.slots.frame[slot].to_world(place.offset);
            if own.sensor || self.index.holds(part, end) {
                continue;
            }
            let path = Bounds::new(self.frame_during(slot, 0.0).to_world(place.offset), end).grown(place.core);
            self.index.each_near(path, |other| {
                let scenery = &self.parts[other];
                let is_solid = scenery.kind != Kind::Dynamic && !scenery.wall && !scenery.sensor;
                if is_solid && own.filter.admits(scenery.filter) && !self.are_jointed(own.body, scenery.body) {
                    pairs.push([part, other]);
                }
            });
        }
    }

    /// A slot's frame at some share of the way through the last step.
    pub(super) fn frame_during(&self, slot: usize, share: f32) -> Frame {
        let (end, travel) = (self.slots.frame[slot], self.slots.travel[slot]);
        let turn = travel.turn * (share - 1.0);
        let rotation = if turn == 0.0 { end.rotation } else { end.rotation.rotate(rotation(turn)) };
        Frame { origin: end.origin + travel.shift * (share - 1.0), rotation }
    }

    fn turn_back(&mut self, part: u32, scenery: u32) {
        let (handle, place) = (self.parts[part].body, self.parts.place[part as usize]);
        let (body, obstacle) = (&self.bodies[handle], &self.bodies[self.parts[scenery].body]);
        let piece = &obstacle.spec.shape.pieces()[self.parts[scenery].piece as usize];
        let centre_during = |share: f32| {
            let frame = self.frame_during(body.slot, share);
            let centre = if place.offset == glam::Vec2::ZERO { frame.origin } else { frame.to_world(place.offset) };
            self.frame_during(obstacle.slot, share).to_local(centre)
        };

        let mut from = centre_during(0.0);
        let height = if piece.is_disc() { piece.nearest(from).distance } else { piece.outermost_face(from).1 };
        let skin = (SKIN * place.core).min(height - CLEARANCE / 2.0).max(0.0);
        let stretches =
            (self.slots.travel[obstacle.slot].turn.abs() / TURN_PER_STRETCH).ceil().clamp(1.0, MAX_STRETCHES);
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
        self.put_back(handle, spot - self.slots.frame[slot].rotation.rotate(place.offset));
    }
}
