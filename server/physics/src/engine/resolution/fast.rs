//! Shorter steps for fast bodies.
//!
//! Contacts look ahead along each body's path, so a first impact is never missed. But the body that is struck leaves
//! its path in mid-step, and has no contacts along the new one. So a step with a fast impact is taken in several pieces.
//! That is too dear for a large tier, so there the bodies around the impact are moved to the fine tier first.

use glam::Vec2;

use super::{Engine, FINE_MOTION_BUDGET, Pace, affordable_steps};
use crate::{
    Bounds, Kind, TICK,
    cpu::Cpu,
    geometry::Isometry,
    parts::OrientedBox,
    solver::{FastPair, PILE_WORK},
    tier::{PerTier, Tier},
    timing::MAX_STEPS,
    tolerance::TOUCH_SEPARATION,
};

/// Sizes of travel in one step past which a struck body could pass through another. Less than this only blurs the angle
/// of a grazing hit, which is mended too where the work is very little.
const TUNNELLING_TRAVEL: f32 = 2.0;
const LEAST_TRAVEL: f32 = 0.5;
const WORK_PER_SIZE: f32 = 64.0;

/// The most work of a tier whose steps are taken in pieces.
const SMALL_TIER: usize = 1_000;

/// More bodies than this around an impact are a crowd, in which nobody can follow one body.
const MAX_CLUSTER: usize = 48;

/// Parts that the search for clusters may look at: on average in a tick, at most, and the fewest that are worth a search.
/// Starting to look round a body costs a few.
const VISITS_PER_TICK: usize = 150;
const MOST_VISITS: usize = 30_000;
const LEAST_VISITS: usize = 1_500;
const VISITS_PER_QUERY: usize = 16;

/// Parts that the search around the fine tier's bodies may look at in a tick.
const NEIGHBOUR_VISITS: usize = 200_000;

/// A body this many times as large as the fast one does not make a crowd of its cluster.
const MUCH_LARGER: f32 = 4.0;

impl Engine {
    /// The pieces in which to take a tier's coming step.
    pub(in crate::engine) fn subdivisions(&self, cpu: Cpu, tier: Tier, pace: Pace) -> u32 {
        if 2.0 * pace.max_travel < LEAST_TRAVEL * pace.steps as f32 {
            return 1;
        }
        let work = self.work_in(tier);
        let allowed = (work as f32 / WORK_PER_SIZE).clamp(LEAST_TRAVEL, TUNNELLING_TRAVEL);
        let pairs = if work <= SMALL_TIER { self.fast_pairs(cpu, tier, pace, allowed) } else { Vec::new() };
        let travel = pairs.iter().map(|pair| pair.sizes).fold(0.0, f32::max);
        let affordable = affordable_steps(FINE_MOTION_BUDGET, work) / pace.steps;
        ((travel / allowed.min(1.0)).ceil() as u32).min(affordable).max(1)
    }

    /// The pairs that meet in the tier's coming step, over more than `min_sizes` of travel.
    fn fast_pairs(&self, cpu: Cpu, tier: Tier, pace: Pace, min_sizes: f32) -> Vec<FastPair> {
        let (steps, mut pairs) = (pace.steps, Vec::new());
        if 2.0 * pace.max_travel > min_sizes * steps as f32 {
            self.groups_in(tier).flat_map(|group| group.rows()).for_each(|row| {
                dispatch!(cpu.level, simd => row.find_fast(simd, &self.slots, TICK / steps as f32, min_sizes, &mut pairs));
            });
        }
        pairs
    }

    /// Pairs of slots that have no contact yet but must share a tier, where at least one is still in the base tier.
    pub(super) fn links_across_tiers(&mut self, cpu: Cpu, pace: &PerTier<Pace>) -> Vec<[usize; 2]> {
        let mut links = self.fine_bodies_neighbours();
        self.schedule.search_debt = self.schedule.search_debt.saturating_sub(VISITS_PER_TICK);
        let mut budget = MOST_VISITS - self.schedule.search_debt;
        if self.work_in(Tier::Base) > SMALL_TIER && self.schedule.may_migrate() && budget >= LEAST_VISITS {
            let mut pairs = Vec::new();
            for tier in Tier::ALL {
                let steps = pace[tier].steps as f32;
                let per_tick = |it: FastPair| FastPair { distance: it.distance * steps, sizes: it.sizes * steps, ..it };
                pairs.extend(self.fast_pairs(cpu, tier, pace[tier], TUNNELLING_TRAVEL).into_iter().map(per_tick));
            }
            pairs.sort_by(|a, b| b.sizes.total_cmp(&a.sizes));
            for pair in pairs {
                let Some(cluster) = self.cluster_around(pair, &mut budget) else { continue };
                for &slot in &cluster {
                    self.slots.demand[slot].steps = self.slots.demand[slot].steps.max(pair.sizes.min(MAX_STEPS as f32));
                    links.extend((self.slots.tier_of(slot) == Tier::Base).then_some([cluster[0], slot]));
                }
            }
            self.schedule.search_debt = MOST_VISITS - budget;
        }
        for &slot in links.as_flattened() {
            self.wake_island_of(self.slots.owner[slot]);
        }
        self.layout_joints();
        links
    }

    /// The fine tier looks only one short step ahead, so the base tier's bodies that it may reach in the tick join it.
    fn fine_bodies_neighbours(&self) -> Vec<[usize; 2]> {
        let (mut links, mut visits) = (Vec::new(), 0);
        for slot in self.slots.tier_range(Tier::Fine) {
            let travel = self.slots.motion[slot].velocity.length() * TICK;
            if travel > self.slots.size[slot] * TOUCH_SEPARATION && visits < NEIGHBOUR_VISITS {
                let link = |other, _| links.extend((self.slots.tier_of(other) == Tier::Base).then_some([slot, other]));
                visits += self.each_movable_near(slot, 1.5 * travel, link);
            }
        }
        links
    }

    /// The bodies that a fast impact could set moving, with a margin, unless they are a crowd.
    fn cluster_around(&self, pair: FastPair, budget: &mut usize) -> Option<Vec<usize>> {
        let (mut cluster, size) = (pair.slots.to_vec(), pair.distance / pair.sizes);
        let mut searched = 0;
        while let Some(&slot) = cluster.get(searched) {
            if *budget == 0 || cluster.len() > MAX_CLUSTER || self.slots.demand[slot].island_work >= PILE_WORK {
                return None;
            }
            let margin = 2.0 * pair.distance + 8.0 * size;
            let visits = self.each_movable_near(slot, margin, |other, distance| {
                let is_near = self.slots.size[other] < MUCH_LARGER * size || distance < pair.distance;
                if is_near && cluster.len() <= MAX_CLUSTER && !cluster.contains(&other) {
                    cluster.push(other);
                }
            });
            (*budget, searched) = (budget.saturating_sub(visits), searched + 1);
        }
        Some(cluster)
    }

    /// Visits each solid body that is not fixed and comes within `margin` of a slot's bounding circle, with the distance.
    /// Returns how many parts it looked at.
    fn each_movable_near(&self, slot: usize, margin: f32, mut visit: impl FnMut(usize, f32)) -> usize {
        let mut visits = VISITS_PER_QUERY;
        let (pivot, radius) = (self.slots.frame[slot].origin, self.slots.properties[slot].radius);
        self.broad_phase.each_near(Bounds::around(pivot, Vec2::splat(radius + margin)), |id| {
            visits += 1;
            let (other, circle) = (self.parts.slot[id as usize] as usize, self.parts.circles[id as usize]);
            let local = self.slots.frame[other].to_local(pivot);
            let to_circle = local.distance(circle.offset) - circle.radius - radius;
            if other != slot && to_circle < margin && self.parts[id].kind != Kind::Fixed && !self.parts[id].sensor {
                let OrientedBox { axis, half } = self.parts.boxes[id as usize];
                let in_box = Isometry { origin: circle.offset, rotation: axis }.to_local(local);
                let distance = to_circle.max((in_box.abs() - half).max(Vec2::ZERO).length() - radius);
                if distance < margin {
                    visit(other, distance);
                }
            }
        });
        visits
    }
}
