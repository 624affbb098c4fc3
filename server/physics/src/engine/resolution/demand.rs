//! Measures how wrong each island would be at one step a tick, and from that how stiff it must be.
//!
//! The error is a strain: how far contacts sink over the thickness of their bodies, or joints stretch over their length.
//! A constraint that is `s` times as stiff yields `s²` times less, so the demand is `s = √(error / TARGET_ERROR)`.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{Engine, joint_error::JointedGroup};
use crate::{
    Bounds,
    disjoint_sets::DisjointSets,
    lanes::each_lane,
    slots::IslandDemand,
    solver::{AnyRow, Group},
    tier::Tier,
    timing::{ROUND_CONTACT_HERTZ, SCENERY_CONTACT_HERTZ, Timing},
};

/// The strain that extra steps aim for.
const TARGET_ERROR: f32 = 0.01;

/// The more that extra steps would cost, the larger an error must be to get them: by the target again for this much
/// work, up to a strain that anyone would see.
const WORK_PER_TARGET: f32 = 4_000.0;
const VISIBLE_ERROR: f32 = 0.1;

/// An island's cost is at least this share of the world's work, since it must move to a tier of its own. One that is
/// larger than this share is likely to take the whole world with it.
const SHARED_WORK: f32 = 0.125;

/// Before any load is known, a body is taken to carry this many times its weight.
const ASSUMED_LOAD: f32 = 4.0;

/// Per second. A load that would stop an island quicker than this comes from a jam, which no stiffness mends.
const STOPPING_RATE: f32 = 30.0;

/// A column buckles under its own weight when its strain times its slenderness squared nears 1. This keeps that at 0.1.
const BUCKLING_WEIGHT: f32 = TARGET_ERROR / 0.1;

/// Seconds in which a demand halves once its cause is gone.
const HALF_LIFE: f32 = 1.5;

/// The demand of an island of up to this many bodies is that of its most demanding one. A larger one takes the mean.
const FEW_BODIES: u32 = 64;

/// The awake and scripted bodies, as they are linked by contacts and joints.
pub(super) struct Islands {
    /// Each one's slot, and its island's number.
    pub members: Vec<(usize, usize)>,
    pub demands: Vec<IslandDemand>,
}

#[derive(Clone, Copy)]
struct Island {
    bodies: u32,
    constraints: u32,
    /// Newtons that no contact or joint is taken to exceed.
    max_load: f32,
    /// Of its pivots, with y against gravity; and the largest radius of its bodies.
    extent: Bounds,
    radius: f32,
    is_grounded: bool,
    has_hull: bool,
    /// The sum of its bodies' strains under the assumed load.
    assumed_strain: f32,
    /// Of its loaded contacts, summed.
    depth: f32,
    thickness: f32,
    worst_strain: f32,
    /// The worst strain that a body would cause by resting on one below it.
    worst_expected: f32,
    joint_error: f32,
    /// The stiffness and steps that its bodies had demanded: at most, and summed with the work of the island that
    /// each was in, so that a small island's demand is lost in a pile that it joins.
    earlier_sum: Vec2,
    earlier_max: Vec2,
    steps: f32,
}

impl Island {
    const EMPTY: Self = Self {
        bodies: 0,
        constraints: 0,
        max_load: 0.0,
        extent: Bounds::NOWHERE,
        radius: 0.0,
        is_grounded: false,
        has_hull: false,
        assumed_strain: 0.0,
        depth: 0.0,
        thickness: 0.0,
        worst_strain: 0.0,
        worst_expected: 0.0,
        joint_error: 0.0,
        earlier_sum: Vec2::ZERO,
        earlier_max: Vec2::ZERO,
        steps: 0.0,
    };

    /// The error that follows from what its bodies and joints are. A ball by itself has none.
    fn inherent_error(&self) -> f32 {
        let assumed = if self.bodies > 1 || self.has_hull { self.assumed_strain / self.bodies as f32 } else { 0.0 };
        assumed.max(self.joint_error)
    }

    /// The error that follows from how they lie on each other.
    fn load_error(&self) -> f32 {
        let [width, height] = self.extent.size().to_array();
        let slenderness = height / (width + 2.0 * self.radius);
        let mean =
            self.depth / self.thickness.max(f32::MIN_POSITIVE) * (slenderness * slenderness * BUCKLING_WEIGHT).max(1.0);
        // One bad contact is plain to see among a few, and lost among thousands.
        let worst = self.worst_strain.max(if self.is_grounded { self.worst_expected } else { 0.0 });
        let worst = worst / ((self.constraints as f32).sqrt() / 2.0).max(1.0);
        mean.max(worst)
    }

    /// Without `may_migrate`, a load counts only in an island that is much of the world, and so need not change its tier.
    fn demand(&self, world_work: f32, fading: f32, may_migrate: bool) -> IslandDemand {
        let work = self.bodies + self.constraints;
        let is_heeded = may_migrate || work as f32 > world_work / 2.0;
        let error = self.inherent_error().max(if is_heeded { self.load_error() } else { 0.0 });
        let cost = (work as f32 / SHARED_WORK).min(world_work).max(world_work * SHARED_WORK);
        let tolerance = (TARGET_ERROR * (1.0 + cost / WORK_PER_TARGET)).min(VISIBLE_ERROR);
        let stiffness = if error > tolerance { (error / TARGET_ERROR).sqrt() } else { 0.0 };
        let mean = (self.earlier_sum / (self.bodies as f32 * work as f32)).min(self.earlier_max);
        let earlier = if self.bodies <= FEW_BODIES { self.earlier_max } else { mean };
        // Fading must end at zero, and not run on into subnormal numbers.
        let [stiffness, steps] = (earlier * fading - 0.01).max(Vec2::new(stiffness, self.steps)).to_array();
        IslandDemand::new(stiffness, steps, work)
    }
}

impl Engine {
    /// Traces the islands, in which `links` count as contacts, and notes each one's demand in its slots.
    pub(super) fn measure_islands(
        &mut self,
        links: &[[usize; 2]],
        world_work: usize,
        seconds_since_last: f32,
    ) -> Islands {
        // A scripted body that has stopped is not awake, but must still be in the tier of whatever it holds.
        let (mut members, mut is_member) = (self.awake_slots(), self.slots.is_awake.clone());
        for slot in self.scripted.iter().map(|&body| self.bodies[body].slot) {
            members.extend((!std::mem::replace(&mut is_member[slot], true)).then_some(slot));
        }
        members.sort();
        let mut sets = DisjointSets::new(is_member.len());
        let jointed = self.measure_jointed_groups(&mut sets);
        let contacts = self.solver.groups().flat_map(|group| group.rows());
        let contacts = contacts.flat_map(|row| row.occupied().map(|lane| row.bodies.slots_in(lane)));
        let pairs = contacts.chain(self.solver.groups().flat_map(Group::jointed_slots)).chain(links.iter().copied());
        for [a, b] in pairs.filter(|&[a, b]| is_member[a] && is_member[b]) {
            sets.union(a, b);
        }

        // A set's lowest slot names it, and so is numbered before the rest.
        let (mut numbers, mut islands) = (vec![0_u32; is_member.len()], Vec::new());
        for &slot in &members {
            numbers[slot] = match sets.find(slot) {
                root if root == slot => (islands.len() as u32, islands.push(Island::EMPTY)).0,
                root => numbers[root],
            };
            self.add_body_to(&mut islands[numbers[slot] as usize], slot);
        }
        jointed.iter().for_each(|group| islands[numbers[group.slot] as usize].max_load += group.hand_force);
        for group in self.solver.groups() {
            for row in group.rows() {
                for lane in row.occupied() {
                    let slots = row.bodies.slots_in(lane);
                    let Some(&own) = slots.iter().find(|&&slot| is_member[slot]) else { continue };
                    self.add_contact_to(&mut islands[numbers[own] as usize], slots, row.size[lane]);
                }
                for lane in each_lane(row.status.prepared & row.status.active) {
                    let Some(own) = row.bodies.slots_in(lane).into_iter().find(|&slot| is_member[slot]) else {
                        continue;
                    };
                    self.add_load_to(&mut islands[numbers[own] as usize], row, lane, &group.timing);
                }
            }
        }
        for group in &jointed {
            islands[numbers[group.slot] as usize].add_joints(group, self.environment.gravity.length());
        }

        let fading = libm::exp2f(-seconds_since_last / HALF_LIFE);
        let demands: Vec<IslandDemand> = islands
            .iter()
            .map(|island| island.demand(world_work as f32, fading, self.schedule.may_migrate()))
            .collect();
        let members: Vec<_> = members.into_iter().map(|slot| (slot, numbers[slot] as usize)).collect();
        members.iter().for_each(|&(slot, island)| self.slots.demand[slot] = demands[island]);
        Islands { members, demands }
    }

    /// Whether a body could sink visibly into one that is `ratio` times lighter, by resting on it.
    pub(in crate::engine) fn could_sink(&self, tier: Tier, ratio: f32, size: f32) -> bool {
        let stiffness = self.schedule.tiers[tier].stiffness as f32;
        ratio > ASSUMED_LOAD
            && resting_strain(self.environment.gravity.length() * ratio, size)
                > 2.0 * TARGET_ERROR * stiffness * stiffness
    }

    fn add_body_to(&self, island: &mut Island, slot: usize) {
        let (motion, earlier, size) = (self.slots.motion[slot], self.slots.demand[slot], self.slots.size[slot]);
        let (earlier_work, earlier) = (earlier.island_work as f32, Vec2::new(earlier.stiffness, earlier.steps));
        (island.earlier_sum, island.earlier_max) =
            (island.earlier_sum + earlier * earlier_work, island.earlier_max.max(earlier));
        island.bodies += 1;
        if motion.inverse_mass > 0.0 {
            let (gravity, pivot) = (self.environment.gravity, self.slots.frame[slot].origin);
            let weight = gravity.length() * self.slots.free_forces[slot].gravity_scale.abs();
            let load = ASSUMED_LOAD * (weight + self.attraction.acceleration(slot).length());
            island.max_load += (load + STOPPING_RATE * motion.velocity.length()) / motion.inverse_mass;
            island.assumed_strain += resting_strain(load, size);
            island.has_hull |= self.slots.properties[slot].radius > size;
            let upright = Vec2::new(gravity.perp_dot(pivot), gravity.dot(pivot)) * gravity.length_recip().min(1e6);
            island.extent = island.extent.union(Bounds::new(upright, upright));
            island.radius = island.radius.max(self.slots.properties[slot].radius);
        }
    }

    fn add_contact_to(&self, island: &mut Island, [a, b]: [usize; 2], size: f32) {
        let [light, heavy] =
            if self.slots.motion[a].inverse_mass > self.slots.motion[b].inverse_mass { [a, b] } else { [b, a] };
        island.constraints += 1;
        if self.slots.is_dynamic(heavy) {
            let (gravity, below) =
                (self.environment.gravity, self.slots.frame[light].origin - self.slots.frame[heavy].origin);
            let ratio = self.slots.motion[light].inverse_mass / self.slots.motion[heavy].inverse_mass;
            let weight = if gravity.dot(below) > 0.0 { gravity.length() * ratio } else { 0.0 };
            island.worst_expected = island.worst_expected.max(resting_strain(weight, size));
        } else {
            island.is_grounded = true;
        }
    }

    /// The depth is the least of what is seen, what the force explains and what the island's own load could cause. So
    /// neither an impact, a spawned overlap nor a jam counts.
    fn add_load_to(&self, island: &mut Island, row: &AnyRow, lane: usize, timing: &Timing) {
        let is_moving_pair = row.bodies.slots_in(lane).iter().all(|&slot| self.slots.is_dynamic(slot));
        let compliance = compliance(if is_moving_pair { ROUND_CONTACT_HERTZ } else { SCENERY_CONTACT_HERTZ });
        let depths = row.points.iter().filter(|point| point.normal_impulse[lane] > 0.0).map(|point| {
            let force = (point.normal_impulse[lane] * timing.inverse_substep).min(island.max_load);
            let seen = -point.separation[lane] * timing.stiffness * timing.stiffness;
            (force * compliance / point.normal_mass[lane]).min(seen).max(0.0)
        });
        if let Some(depth) = depths.reduce(f32::max) {
            let thickness = 2.0 * row.size[lane];
            (island.depth, island.thickness) = (island.depth + depth, island.thickness + thickness);
            island.worst_strain = island.worst_strain.max(depth / thickness);
        }
    }
}

impl Island {
    fn add_joints(&mut self, group: &JointedGroup, gravity: f32) {
        self.constraints += group.constraints;
        self.joint_error = self.joint_error.max(group.error(gravity, self.max_load));
        self.steps = self.steps.max(group.steps);
    }
}

/// Of a contact under `load` newtons for each kilogram of its lighter body.
fn resting_strain(load: f32, size: f32) -> f32 {
    load * compliance(ROUND_CONTACT_HERTZ) / (2.0 * size)
}

/// `1 / ω²`: the metres that a constraint of this frequency yields for each newton on each kilogram.
pub(super) const fn compliance(hertz: f32) -> f32 {
    1.0 / (TAU * hertz * TAU * hertz)
}
