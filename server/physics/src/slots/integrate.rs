//! Semi-implicit Euler integration, with forces and warm starting folded into one pass.
//!
//! A substep must add gravity and each constraint's last impulse `λ` to the velocities before it corrects them:
//!
//! ```text
//! v[n+1] = v[n] + h g + M⁻¹ Jᵀ λ[n]
//! ```
//!
//! Those two terms are exactly what the substep before added, so this is the same as
//!
//! ```text
//! v[n+1] = v[n] + (v[n] − v[n−1])
//! ```
//!
//! which visits no constraint. `motion` holds `v[n]` and `previous` holds `v[n−1]`. A step starts by setting `previous`
//! to `motion` less every force and stored impulse. Anything that must happen only once, such as a bounce, changes
//! both tables alike.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::Vec2;

use super::{FreeForces, Slots, SolverBodies};
use crate::{
    lanes::{Column, LANES, LoadLanes, Wide, Wide2, load, store},
    tier::Tier,
    timing::Timing,
};

#[derive(Clone, Copy)]
pub struct GravityAndWind {
    pub gravity: Vec2,
    pub wind: Vec2,
}

impl SolverBodies<'_> {
    /// Sets `previous` back by one substep of gravity, drag and deceleration.
    #[simd]
    pub fn apply_free_forces<S: Simd>(
        &mut self,
        simd: S,
        forces: &[FreeForces],
        environment: GravityAndWind,
        timing: &Timing,
    ) {
        let groups = self.motion.as_chunks().0.iter().zip(self.previous.as_chunks_mut().0);
        for ((motion, previous), forces) in groups.zip(forces.as_chunks().0) {
            let [x, y, mut spin, inverse_mass] = load(simd, motion);
            let [gravity_scale, drag, spin_drag, deceleration] = load(simd, forces);
            let velocity = Wide2::new(x, y);
            let mut acceleration = Wide2::all(simd, environment.gravity) * gravity_scale;
            if (drag + spin_drag + deceleration).simd_gt(0.0).any_true() {
                let airspeed = Wide2::all(simd, environment.wind) - velocity;
                acceleration = (acceleration + airspeed * drag) * mean_decay(drag * timing.step);
                let stopping = velocity * (1.0 / timing.step) + acceleration;
                acceleration = acceleration - stopping.clamp_length_max(deceleration);
                spin += spin * spin_drag * mean_decay(spin_drag * timing.step) * timing.substep;
            }
            let before = velocity - acceleration * timing.substep;
            store(previous, [before.x, before.y, spin, inverse_mass]);
        }
    }

    /// Repeats the last substep's change in velocity, which applies every force and warm starts every constraint.
    #[simd]
    pub fn warm_start<S: Simd>(&mut self, simd: S) {
        let (motion, previous) = (cast_slice_mut::<_, Column>(self.motion), cast_slice_mut::<_, Column>(self.previous));
        for (motion, previous) in motion.iter_mut().zip(previous) {
            let (now, before) = (simd.wide(motion), simd.wide(previous));
            (*motion, *previous) = ((now + (now - before)).to_array(), now.to_array());
        }
    }

    /// Moves every body at its velocity for one substep.
    #[simd]
    pub fn integrate_positions<S: Simd>(&mut self, simd: S, substep: f32) {
        let seconds = Wide::block_splat([substep, substep, substep, 0.0].simd_into(simd));
        for (delta, motion) in cast_slice_mut::<_, Column>(self.delta).iter_mut().zip(cast_slice(self.motion)) {
            *delta = (simd.wide(delta) + simd.wide(motion) * seconds).to_array();
        }
    }

    /// A stored velocity is that of the middle of the last substep. When substeps change in length, this moves it to
    /// match, or a falling body would gain or lose energy. An acceleration above `steady` was a passing impact.
    pub fn restagger(&mut self, old_substep: f32, new_substep: f32, steady: f32) {
        let most = (steady * old_substep).powi(2);
        for (motion, previous) in self.motion.iter_mut().zip(&*self.previous) {
            let change = motion.velocity - previous.velocity;
            if motion.inverse_mass > 0.0 && change.length_squared() < most {
                motion.velocity += change * ((1.0 - new_substep / old_substep) / 2.0);
            }
        }
    }
}

/// `(1 − exp(−x)) / x`, from the series of `exp(x)`. Drag is one steady force for the whole step, and this factor makes
/// it end where the true exponential does.
#[inline(always)]
fn mean_decay<S: Simd>(x: Wide<S>) -> Wide<S> {
    let series = (x * (1.0 / 6.0) + 0.5) * x + 1.0;
    series / (series * x + 1.0)
}

/// The speeds of a tier's bodies, in their own sizes a second.
#[derive(Clone, Copy, Default)]
pub struct Speeds {
    pub sum: f32,
    pub max: f32,
}

impl Slots {
    #[simd]
    pub fn speeds<S: Simd>(&self, simd: S, tier: Tier) -> Speeds {
        let (slots, mut sum, mut max) = (self.tier_range(tier), simd.all(0.0), simd.all(0.0));
        let motions = self.motion[slots.clone()].as_chunks::<LANES>().0;
        for (motion, size) in motions.iter().zip(self.size[slots].as_chunks().0) {
            let [x, y, ..] = load(simd, motion);
            let speed = Wide2::new(x, y).length() / simd.wide(size);
            (sum, max) = (sum + speed, max.max(speed));
        }
        // Lane by lane, since the order of a vector's own sum depends on the processor.
        Speeds { sum: sum.to_array().iter().sum(), max: max.reduce_max() }
    }
}
