//! Chooses how many steps a tick takes, and how stiff constraints are, from physical quantities and counted work.
//!
//! Every so often a *review* measures each island's error (`demand.rs`), and picks the cheapest way to give each one
//! what it needs (`plan.rs`). Between reviews, fast bodies get shorter steps for as long as they need them (`fast.rs`).
//! Nothing is timed, so the choice is the same on every machine.
//!
//! *Work* is the number of bodies and constraints that one step handles.

mod demand;
mod fast;
mod joint_error;
mod plan;

use super::Engine;
use crate::{
    TICK,
    cpu::Cpu,
    slots::REGION,
    solver::Group,
    tier::{PerTier, Tier},
    timing::MAX_STEPS,
};

/// The most work that extra steps may bring a tick up to. It takes one core about a third of a tick.
const WORK_BUDGET: usize = 120_000;

/// Pairs that a search tests, or lists for a closer look, in the time of one unit of work.
const TESTS_PER_WORK: usize = 128;
const LISTINGS_PER_WORK: usize = 4;

/// What a step costs however small the world is.
const STEP_WORK: usize = 100;

/// Reviews come further apart while they change nothing, up to a tick for this much work, and within these bounds.
const WORK_PER_REVIEW_TICK: usize = 400;
const LONGEST_INTERVAL: [u64; 2] = [8, 64];

/// After an edit or a waking, a review waits one tick for this much work.
const WORK_PER_DELAY_TICK: usize = 8_000;

/// Moving bodies between tiers costs about three steps of the whole world. Where it is called for again and again, as
/// under a rain of bodies, it is rationed: this many at once, and then one in this many ticks.
const MIGRATION_BURST: u32 = 12;
const TICKS_PER_MIGRATION: u32 = 30;

/// The most work that extra steps may bring a tick up to for the sake of fast bodies or quick orbits.
const FINE_MOTION_BUDGET: usize = 16_000;

/// Radians of an orbit that one step may cover.
const MAX_ORBIT_PHASE: f32 = 0.01;

/// Sizes that the average body may travel in one step. Beyond it, each has contacts with all that it passes.
const MAX_MEAN_TRAVEL: f32 = 2.0;

/// A tier's steps in a tick, and how many times their basic frequency its constraints have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Resolution {
    pub steps: u32,
    pub stiffness: u32,
}

impl Resolution {
    fn uniform(steps: u32) -> Self {
        Self { steps, stiffness: steps }
    }
}

#[derive(Clone)]
pub(super) struct Schedule {
    /// Whether the settings fix the resolution.
    is_fixed: bool,
    pub tiers: PerTier<Resolution>,
    last_review: Option<u64>,
    interval: u64,
    /// Whether bodies or joints have been added or woken since the last review.
    pub is_stale: bool,
    /// Ticks that must pass before the recent moves between tiers are paid for.
    migration_debt: u32,
    /// Searches around fast bodies that are not yet paid for.
    search_debt: usize,
}

impl Schedule {
    pub fn new(fixed: Option<u32>) -> Self {
        let tiers = PerTier([Resolution::uniform(fixed.map_or(1, |steps| steps.clamp(1, MAX_STEPS))); 2]);
        Self {
            is_fixed: fixed.is_some(),
            tiers,
            last_review: None,
            interval: 1,
            is_stale: false,
            migration_debt: 0,
            search_debt: 0,
        }
    }

    fn may_migrate(&self) -> bool {
        self.migration_debt < MIGRATION_BURST * TICKS_PER_MIGRATION
    }
}

/// How many steps of this much work fit in a budget. One always does.
fn affordable_steps(budget: usize, work: usize) -> u32 {
    (budget / (work + STEP_WORK)).clamp(1, MAX_STEPS as usize) as u32
}

/// How a tier takes this tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    pub steps: u32,
    /// Its fastest body's travel in the tick, in that body's sizes.
    max_travel: f32,
}

impl Engine {
    /// Sets each tier's pace, and finds the contacts for its first step.
    pub(super) fn update_first_contacts(&mut self, cpu: Cpu) -> PerTier<Pace> {
        self.update_attraction(cpu, TICK);
        let pace = PerTier(Tier::ALL.map(|tier| self.pace(cpu, tier)));
        self.update_contacts(cpu, Tier::Base, TICK / pace[Tier::Base].steps as f32);
        if self.awake_in(Tier::Fine) > 0 {
            self.update_contacts(cpu, Tier::Fine, TICK / pace[Tier::Fine].steps as f32);
        }
        pace
    }

    fn pace(&self, cpu: Cpu, tier: Tier) -> Pace {
        let (steps, awake) = (self.schedule.tiers[tier].steps, self.awake_in(tier));
        if self.schedule.is_fixed || awake == 0 {
            return Pace { steps, max_travel: 0.0 };
        }
        let speeds = dispatch!(cpu.level, simd => self.slots.speeds(simd, tier));
        let wanted = (speeds.sum * TICK / awake as f32 / MAX_MEAN_TRAVEL).ceil() as u32;
        let for_travel = wanted.min(affordable_steps(WORK_BUDGET, self.work_in(tier)));
        let wanted = (self.attraction.quickest * TICK / MAX_ORBIT_PHASE).ceil() as u32;
        let for_orbits = wanted.min(affordable_steps(FINE_MOTION_BUDGET, self.work_in(tier) + self.attraction_work()));
        Pace { steps: for_travel.max(for_orbits).max(steps), max_travel: speeds.max * TICK }
    }

    /// Whether attraction is found anew for each step. If not, it is held for the tick, as it must be while there are two
    /// tiers, since they take their steps one after the other.
    pub(super) fn can_afford_attraction(&self) -> bool {
        self.awake_in(Tier::Fine) == 0 && affordable_steps(FINE_MOTION_BUDGET, self.attraction_work()) > 1
    }

    /// The work of this tick's steps, and that of its searches, which a heap can make far dearer than its contacts.
    pub(super) fn work_so_far(&self) -> usize {
        self.stats.work + self.stats.pairs_tested / TESTS_PER_WORK + self.pairs_listed / LISTINGS_PER_WORK
    }

    /// Whether a tier, whose steps began when the tick's work stood at `work_before`, cannot afford two more.
    pub(super) fn is_over_budget(&self, tier: Tier, work_before: usize) -> bool {
        !self.schedule.is_fixed && self.work_so_far() - work_before + 2 * self.work_in(tier) > 2 * WORK_BUDGET
    }

    pub(super) fn awake_in(&self, tier: Tier) -> usize {
        self.solver.regions[self.slots.tier_regions(tier)].iter().map(|region| region.awake).sum()
    }

    pub(super) fn groups_in(&self, tier: Tier) -> impl Iterator<Item = &Group> {
        self.solver.regions[self.slots.tier_regions(tier)].iter().chain([&self.solver.borders[tier]])
    }

    pub(super) fn work_in(&self, tier: Tier) -> usize {
        self.groups_in(tier).map(Group::work).sum::<usize>() + self.idle_work_in(tier)
    }

    /// Passes over a region's slots take in its sleeping and fixed bodies too.
    fn idle_work_in(&self, tier: Tier) -> usize {
        let regions =
            self.slots.tier_range(tier).step_by(REGION).zip(&self.solver.regions[self.slots.tier_regions(tier)]);
        let end = self.slots.tier_range(tier).end;
        regions
            .filter(|(_, region)| region.awake > 0)
            .map(|(first, region)| ((end - first).min(REGION) - region.awake) / 4)
            .sum()
    }

    /// Returns whether any resolution changed, or any body changed its tier.
    pub(super) fn review_resolution_if_due(&mut self, cpu: Cpu, pace: &PerTier<Pace>) -> bool {
        let work = self.work_in(Tier::Base) + self.work_in(Tier::Fine);
        let elapsed = self.schedule.last_review.map(|last| self.ticks - last);
        self.schedule.migration_debt = self.schedule.migration_debt.saturating_sub(1);
        let links = self.links_across_tiers(cpu, pace);
        let is_urgent = !links.is_empty() || self.solver.cross_tier.constraint_count() > 0;
        let is_prompted = self.schedule.is_stale
            && !self.schedule.is_fixed
            && elapsed.is_none_or(|ticks| ticks as usize >= work / WORK_PER_DELAY_TICK);
        if !is_urgent && !is_prompted && elapsed.is_some_and(|ticks| ticks < self.schedule.interval) {
            return false;
        }

        let islands = self.measure_islands(&links, work, elapsed.unwrap_or(0) as f32 * TICK);
        let has_changed = !self.schedule.is_fixed && self.follow_plan(&islands);
        let [least, most] = LONGEST_INTERVAL;
        let longest = ((work / WORK_PER_REVIEW_TICK) as u64).clamp(least, most);
        let shortest = (work / WORK_PER_DELAY_TICK + 1) as u64;
        self.schedule.interval =
            if has_changed || is_prompted { shortest } else { 2 * self.schedule.interval }.min(longest);
        (self.schedule.last_review, self.schedule.is_stale) = (Some(self.ticks), false);
        has_changed
    }
}
