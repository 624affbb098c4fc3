//! One step, stage by stage.

use super::Engine;
use crate::{
    Kind,
    cpu::Cpu,
    slots::{Arrivals, REGION},
    tuning::SUBSTEP,
};

/// With fewer bodies awake, handing work to other threads costs more than it saves.
const PARALLEL_BODIES: usize = 3 * REGION;

impl Engine {
    /// Advances the world by [`TICK`](crate::TICK). A large one uses the current rayon pool.
    pub fn step(&mut self) {
        let awake = self.solver.awake_count();
        let cpu =
            Cpu { level: self.simd_level, parallel: awake >= PARALLEL_BODIES && rayon::current_num_threads() > 1 };
        self.events.clear();
        self.escaped.clear();
        if awake == 0 && !self.index.disturbed {
            self.pairs_tested = 0;
        } else if cpu.parallel {
            // Entering the pool once saves a hand-over at every stage.
            rayon::scope(|_| self.run_stages(cpu));
        } else {
            self.run_stages(cpu);
        }
    }

    fn run_stages(&mut self, cpu: Cpu) {
        self.regroup_if_due();
        self.update_contacts(cpu);
        self.lay_out_joints();
        self.apply_forces(cpu);
        self.solver.solve(cpu, &mut self.slots, &self.parts);
        let arrivals = self.commit(cpu);
        self.guard_scenery(&arrivals.fast);
        self.enforce_pens(&arrivals.outside);
        self.report_touches();
        self.steps += 1;
        self.sleep_if_due();
    }

    fn apply_forces(&mut self, cpu: Cpu) {
        let (air, (mut moving, placed)) = (self.air, self.slots.split());
        let regions = moving.regions().zip(placed.resistance.chunks(REGION));
        let jobs = regions.zip(&self.solver.regions).filter(|(_, group)| group.awake > 0);
        cpu.map(
            jobs,
            |((mut moving, resistance), _)| dispatch!(cpu.level, simd => moving.accelerate(simd, resistance, air)),
        );

        for (body, force, torque) in self.forces.drain(..) {
            if let Some(body) = self.bodies.get(body).filter(|body| body.spec.kind == Kind::Dynamic) {
                let previous = &mut self.slots.previous[body.slot];
                previous.velocity -= force * (previous.inverse_mass * SUBSTEP);
                previous.spin -= torque * self.slots.traits[body.slot].inverse_inertia * SUBSTEP;
            }
        }
    }

    fn commit(&mut self, cpu: Cpu) -> Arrivals {
        let list_fast = self.scenery > 0;
        let jobs = self.slots.committing().zip(&self.solver.regions).filter(|(_, group)| group.awake > 0);
        let mut all = Arrivals::default();
        for region in cpu.map(jobs, |(slots, _)| dispatch!(cpu.level, simd => slots.commit(simd, list_fast))) {
            all.outside.extend(region.outside);
            all.fast.extend(region.fast);
            all.farthest = all.farthest.max(region.farthest);
        }
        self.index.slack = all.farthest;
        // The border writes to the first blank even while its region sleeps, and so is not committed.
        self.slots.vacate(0);
        all
    }
}
