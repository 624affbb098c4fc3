//! One tick, stage by stage.

use super::{Engine, resolution::Pace};
use crate::{
    TICK,
    cpu::Cpu,
    slots::{CommitReport, REGION},
    solver::Group,
    tier::Tier,
    timing::Timing,
};

/// With fewer bodies awake, handing work to other threads costs more than it saves.
const PARALLEL_BODIES: usize = 3 * REGION;

/// Rows that the impacts on supported bodies may read in one tick, in each tier.
const IMPACT_BUDGET: usize = 4_000;

impl Engine {
    /// Advances the world by [`TICK`](crate::TICK). A large one uses the current rayon pool.
    pub fn step(&mut self) {
        if self.attraction.is_active() {
            self.wake_islands(|_| true);
        }
        let awake = self.solver.awake_count();
        let cpu =
            Cpu { level: self.simd_level, parallel: awake >= PARALLEL_BODIES && rayon::current_num_threads() > 1 };
        self.events.clear();
        self.escaped.clear();
        (self.stats, self.pairs_listed) = Default::default();
        if awake == 0 && !self.broad_phase.edited {
            return;
        }
        if cpu.parallel {
            // Entering the pool once saves a hand-over at every stage.
            rayon::scope(|_| self.run_tick(cpu));
        } else {
            self.run_tick(cpu);
        }
    }

    fn run_tick(&mut self, cpu: Cpu) {
        self.regroup_if_due();
        self.broad_phase.start_tick(self.ticks);
        self.solver.groups_mut().for_each(Group::reset_joint_totals);
        let mut pace = self.update_first_contacts(cpu);
        if self.review_resolution_if_due(cpu, &pace) {
            pace = self.update_first_contacts(cpu);
        }
        for tier in Tier::ALL {
            if self.awake_in(tier) > 0 {
                self.run_steps(cpu, tier, pace[tier]);
            }
        }
        self.forces.clear();
        self.report_contacts();
        self.list_escaped();
        self.ticks += 1;
        self.sleep_if_due();
    }

    /// Takes a tier through the tick. The contacts for its first step are up to date.
    fn run_steps(&mut self, cpu: Cpu, tier: Tier, pace: Pace) {
        let (seconds, work_before, mut impact_budget) = (TICK / pace.steps as f32, self.work_so_far(), IMPACT_BUDGET);
        for step in 0..pace.steps {
            let left = (pace.steps - step) as f32;
            self.stats.steps = self.stats.steps.max(step + 1);
            // The work was counted before the tick. If it has since grown far past the budget, one step ends the tick.
            if left > 1.0 && self.is_over_budget(tier, work_before) {
                return self.search_and_step(cpu, tier, seconds * left, &mut impact_budget);
            }
            if step > 0 {
                self.update_contacts(cpu, tier, seconds);
            }
            let pieces = self.subdivisions(cpu, tier, pace);
            if pieces == 1 {
                self.run_step(cpu, tier, seconds, &mut impact_budget);
            } else {
                for piece in 0..pieces {
                    if self.is_over_budget(tier, work_before) {
                        let rest = seconds * (left - piece as f32 / pieces as f32);
                        return self.search_and_step(cpu, tier, rest, &mut impact_budget);
                    }
                    self.search_and_step(cpu, tier, seconds / pieces as f32, &mut impact_budget);
                }
            }
            self.stats.steps = self.stats.steps.max(pace.steps * pieces);
        }
    }

    fn search_and_step(&mut self, cpu: Cpu, tier: Tier, seconds: f32, impact_budget: &mut usize) {
        self.update_contacts(cpu, tier, seconds);
        self.run_step(cpu, tier, seconds, impact_budget);
    }

    fn run_step(&mut self, cpu: Cpu, tier: Tier, seconds: f32, impact_budget: &mut usize) {
        debug_assert!(!self.joints_changed, "the joints' rows are laid out before a step");
        let timing = Timing::new(seconds, self.schedule.tiers[tier].stiffness);
        if seconds < TICK && self.can_afford_attraction() {
            self.update_attraction(cpu, seconds);
        }
        self.apply_forces(cpu, tier, timing);
        let slots = self.slots.tier_range(tier);
        let (mut bodies, context) = self.slots.split(&self.parts, timing, self.environment, cpu);
        self.solver.solve(cpu, (tier, slots), &mut bodies, &context, impact_budget);
        let report = self.commit(cpu, tier, timing);
        self.prevent_tunnelling(tier, &report.fast);
        self.enforce_boundaries(&report.outside);
        self.collect_contacts(tier, seconds);
        self.stats.work += self.work_in(tier);
    }

    fn commit(&mut self, cpu: Cpu, tier: Tier, timing: Timing) -> CommitReport {
        let (list_fast, regions) = (self.scenery > 0, self.slots.tier_regions(tier));
        let jobs =
            self.slots.region_commits(tier).zip(&self.solver.regions[regions]).filter(|(_, group)| group.awake > 0);
        let mut all = CommitReport::default();
        for region in
            cpu.map(jobs, |(slots, _)| dispatch!(cpu.level, simd => slots.commit(simd, timing.step, list_fast)))
        {
            all.outside.extend(region.outside);
            all.fast.extend(region.fast);
            all.farthest = all.farthest.max(region.farthest);
        }
        self.broad_phase.slack[tier] = all.farthest;
        // The border writes to the first blank even while its region sleeps, and so is not committed.
        self.slots.vacate(0);
        all
    }
}
