//! Turns the islands' demands into a resolution for each tier, and a tier for each island.

use super::{
    Engine, MIGRATION_BURST, Resolution, STEP_WORK, TICKS_PER_MIGRATION, WORK_BUDGET, affordable_steps, demand::Islands,
};
use crate::{
    slots::IslandDemand,
    tier::{PerTier, Tier},
    timing::MAX_STEPS,
};

/// The work that a second tier must save to be worth starting. Half as much keeps one.
const SPLIT_WORK: usize = 4_000;

/// A demand is met with this much to spare, so that it can waver without a change.
const HEADROOM: f32 = 1.15;

/// A resolution is lowered only once the demand is under this share of the next one down. Each change disturbs the energy
/// a little, so where the work is cheap it waits longer, and a swinging chain does not make two in every swing.
const RELEASE: f32 = 0.8;
const CHEAP_RELEASE: f32 = 0.4;
const CHEAP_WORK: usize = 4_000;

/// What a set of islands needs.
#[derive(Clone, Copy, Default)]
struct Needs {
    work: usize,
    stiffness: f32,
    steps: f32,
}

impl Needs {
    fn and(self, other: Self) -> Self {
        Self {
            work: self.work + other.work,
            stiffness: self.stiffness.max(other.stiffness),
            steps: self.steps.max(other.steps),
        }
    }

    fn of(demand: &IslandDemand) -> Self {
        Self {
            work: demand.island_work as usize,
            stiffness: demand.stiffness,
            steps: demand.steps.max(demand.stiffness),
        }
    }

    fn cost(self) -> usize {
        (self.work + STEP_WORK) * whole(self.steps) as usize
    }

    /// The resolution that meets these needs within `budget`, staying at the `current` one unless that is far off.
    fn resolution(self, current: Resolution, budget: usize) -> Resolution {
        let release = if self.cost() < CHEAP_WORK { CHEAP_RELEASE } else { RELEASE };
        let settle = |demand: f32, current: u32| {
            if demand <= current as f32 && demand > (current - 1) as f32 * release { current } else { whole(demand) }
        };
        let steps = settle(self.steps, current.steps).min(affordable_steps(budget, self.work));
        Resolution { steps, stiffness: settle(self.stiffness, current.stiffness).min(steps) }
    }
}

fn whole(demand: f32) -> u32 {
    if demand <= 1.0 { 1 } else { ((demand * HEADROOM).ceil() as u32).min(MAX_STEPS) }
}

impl Engine {
    /// Returns whether anything changed.
    pub(super) fn follow_plan(&mut self, islands: &Islands) -> bool {
        // The islands that need each number of steps.
        let most = islands.demands.iter().map(|demand| Needs::of(demand).steps).fold(0.0, f32::max);
        let mut levels = vec![Needs::default(); whole(most) as usize + 1];
        for needs in islands.demands.iter().map(Needs::of) {
            let level = &mut levels[whole(needs.steps) as usize];
            *level = level.and(needs);
        }
        levels[0].work = self.idle_work_in(Tier::Base);

        // The levels up to the last of the base tier go in it, and the rest in the fine tier.
        let split_work = if self.awake_in(Tier::Fine) > 0 { SPLIT_WORK / 2 } else { SPLIT_WORK };
        let divide = |last: usize| {
            [&levels[..=last], &levels[last + 1..]].map(|it| it.iter().copied().fold(Needs::default(), Needs::and))
        };
        let cost = |&last: &usize| match divide(last) {
            [base, fine] if fine.work == 0 => base.cost(),
            [base, fine] => base.cost() + fine.cost() + split_work,
        };
        let candidates = (1..levels.len()).filter(|&last| last == 1 || levels[last].work > 0);
        let last = candidates.min_by_key(cost).expect("the first level is a candidate");

        let ([base, fine], old) = (divide(last), self.schedule.tiers);
        let mut new = PerTier([base.resolution(old[Tier::Base], WORK_BUDGET), old[Tier::Fine]]);
        // Even a world that is over the budget by itself has some to spare for a toy.
        let spare = WORK_BUDGET.saturating_sub(base.work * new[Tier::Base].steps as usize).max(WORK_BUDGET / 8);
        let fine_resolution = fine.resolution(old[Tier::Fine], spare);
        let is_split = fine.work > 0 && fine_resolution.steps > new[Tier::Base].steps;
        if is_split {
            new[Tier::Fine] = fine_resolution;
        }
        self.schedule.tiers = new;

        let tier_of = |island: usize| match whole(Needs::of(&islands.demands[island]).steps) as usize {
            level if is_split && level > last => Tier::Fine,
            _ => Tier::Base,
        };
        let moves = islands.members.iter().map(|&(slot, island)| (slot, tier_of(island)));
        let moves: Vec<_> = moves.filter(|&(slot, tier)| self.slots.tier_of(slot) != tier).collect();
        if !moves.is_empty() {
            self.regroup(&moves);
            self.schedule.migration_debt =
                (self.schedule.migration_debt + TICKS_PER_MIGRATION).min(2 * MIGRATION_BURST * TICKS_PER_MIGRATION);
        }
        debug_assert!(
            self.solver.cross_tier.contact_count() == 0,
            "bodies that touch are in one island, and so one tier"
        );
        new != old || !moves.is_empty()
    }
}
