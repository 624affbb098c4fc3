//! The forces that act throughout a step, and the half substep by which they stagger velocities.
//!
//! A substep adds to a body's velocity and then moves it, so the stored velocity is that of the middle of the last
//! substep. Callers give and get the velocity at the end of the tick, which is half a substep's change further on. With
//! that allowed for, a body in free fall follows its parabola exactly.

use glam::Vec2;

use super::Engine;
use crate::{Kind, cpu::Cpu, slots::REGION, tier::Tier, timing::Timing};

impl Engine {
    /// Metres a second squared. A body that sped up by more was passing through an impact, which is not carried forward.
    fn steady_acceleration(&self) -> f32 {
        2.0 * (self.environment.gravity.length() + self.attraction.strongest)
    }

    /// A slot's velocity and spin now, less the stored ones.
    #[inline]
    pub(super) fn stagger(&self, slot: usize) -> (Vec2, f32) {
        self.half_change(slot, self.solver.regions[slot / REGION].timing.substep)
    }

    /// Half of what a substep changes. A body with deceleration has none, or it would seem to reverse as it stops.
    #[inline]
    fn half_change(&self, slot: usize, substep: f32) -> (Vec2, f32) {
        let (now, before) = (self.slots.motion[slot], self.slots.previous[slot]);
        let (change, turn) = (now.velocity - before.velocity, now.spin - before.spin);
        let (forces, airspeed) = (self.slots.free_forces[slot], now.velocity.distance(self.environment.wind));
        let most = (self.steady_acceleration() + 2.0 * forces.drag * airspeed) * substep;
        let is_steady = change.length_squared() < most * most && forces.deceleration == 0.0;
        if now.inverse_mass > 0.0 && is_steady {
            (change / 2.0, if turn.abs() * self.slots.size[slot] < most { turn / 2.0 } else { 0.0 })
        } else {
            (Vec2::ZERO, 0.0)
        }
    }

    /// Sets each previous velocity back by a substep of its forces.
    pub(super) fn apply_forces(&mut self, cpu: Cpu, tier: Tier, timing: Timing) {
        let (slots, regions) = (self.slots.tier_range(tier), self.slots.tier_regions(tier));
        let steady = self.steady_acceleration();
        let (mut bodies, context) = self.slots.split(&self.parts, timing, self.environment, cpu);
        let jobs = bodies.regions(slots.clone()).zip(context.free_forces[slots.clone()].chunks(REGION));
        let jobs = jobs.zip(&self.solver.regions[regions]).filter(|(_, group)| group.awake > 0);
        cpu.map(jobs, |((mut bodies, forces), group)| {
            if group.timing.substep != timing.substep {
                bodies.restagger(group.timing.substep, timing.substep, steady);
            }
            dispatch!(cpu.level, simd => bodies.apply_free_forces(simd, forces, context.environment, &timing));
        });

        if self.attraction.is_active() {
            for slot in slots {
                self.slots.previous[slot].velocity -= self.attraction.acceleration(slot) * timing.substep;
            }
        }
        for &(body, force, torque) in &self.forces {
            let Some(body) = self.bodies.get(body) else { continue };
            if body.spec.kind == Kind::Dynamic && self.slots.tier_of(body.slot) == tier {
                let previous = &mut self.slots.previous[body.slot];
                previous.velocity -= force * (previous.inverse_mass * timing.substep);
                previous.spin -= torque * self.slots.properties[body.slot].inverse_inertia * timing.substep;
            }
        }
        self.stagger_placed(tier, timing);
    }

    /// Takes the bodies that were added or put somewhere back by half a substep.
    fn stagger_placed(&mut self, tier: Tier, timing: Timing) {
        for handle in std::mem::take(&mut self.placed) {
            let Some(slot) = self.bodies.get(handle).map(|body| body.slot) else { continue };
            if self.slots.tier_of(slot) != tier {
                self.placed.push(handle);
                continue;
            }
            let (change, turn) = self.half_change(slot, timing.substep);
            for motion in [&mut self.slots.motion[slot], &mut self.slots.previous[slot]] {
                (motion.velocity, motion.spin) = (motion.velocity - change, motion.spin - turn);
            }
            self.bodies[handle].is_placed = false;
        }
    }
}
