//! How a tick is divided, and the spring constants that follow from that.
//!
//! A *tick* is 1/60 s. It is taken in one or more equal *steps*, each of which finds contacts anew, and each step is
//! solved in four *substeps* of length `h`.
//!
//! Contacts and joints are soft constraints (Catto, "Soft Constraints", GDC 2011): damped springs of angular frequency
//! `ω` and damping ratio `ζ`, whatever the masses, integrated by implicit Euler.
//!
//! ```text
//! bias_rate  = ω / (2ζ + hω)
//! mass_scale = a / (1 + a)        where a = hω (2ζ + hω)
//! ```
//!
//! Under a steady force `F`, one of effective mass `m` yields by `F / (m ω²)`. That distance does not depend on the
//! bodies' size, so small or heavily loaded bodies need a higher `ω`, which is stable only with a shorter `h`.

use std::f32::consts::TAU;

/// Seconds in one tick.
pub const TICK: f32 = 1.0 / 60.0;

/// The most steps in one tick.
pub const MAX_STEPS: u32 = 64;

/// Solver iterations in one step.
pub const SUBSTEPS: usize = 4;

/// Hertz of a contact between moving bodies of which one is round. It is the softest, which lets a deep pile pack.
pub const ROUND_CONTACT_HERTZ: f32 = 37.0;

/// Between two moving hulls. Higher, stacks tremble.
const FLAT_CONTACT_HERTZ: f32 = 42.0;

/// Against something immovable. Stiffer, so that a pile squeezes itself before it squeezes through the floor.
pub const SCENERY_CONTACT_HERTZ: f32 = 84.0;

const CONTACT_DAMPING_RATIO: f32 = 10.0;

/// A quarter of the substep rate is the most that stays stable in long chains.
pub const JOINT_HERTZ: f32 = 60.0;

const JOINT_DAMPING_RATIO: f32 = 2.0;

/// A soft constraint's factors for one substep.
#[derive(Clone, Copy)]
pub struct Softness {
    /// The speed asked for per metre of error.
    pub bias_rate: f32,
    /// The share of a rigid constraint's impulse that is applied.
    pub mass_scale: f32,
}

impl Softness {
    pub fn new(hertz: f32, damping_ratio: f32, substep: f32) -> Self {
        let omega = TAU * hertz;
        let resistance = 2.0 * damping_ratio + substep * omega;
        let a = substep * omega * resistance;
        Self { bias_rate: omega / resistance, mass_scale: a / (1.0 + a) }
    }
}

/// The constants of one step.
#[derive(Clone, Copy)]
pub struct Timing {
    /// Seconds.
    pub step: f32,
    pub substep: f32,
    pub inverse_substep: f32,
    /// How many times their basic frequency contacts and joints have.
    pub stiffness: f32,
    round_contact: Softness,
    flat_contact: Softness,
    pub scenery_contact: Softness,
    pub joint: Softness,
}

impl Timing {
    /// For a step of `step` seconds. A constraint is unstable if it is stiffer than there are steps in a tick.
    pub fn new(step: f32, stiffness: u32) -> Self {
        debug_assert!(step > 0.0 && step <= TICK * 1.001 && stiffness > 0);
        let stiffness = (stiffness as f32).min((TICK / step).round());
        let substep = step / SUBSTEPS as f32;
        let contact = |hertz: f32| Softness::new(hertz * stiffness, CONTACT_DAMPING_RATIO, substep);
        Self {
            step,
            substep,
            inverse_substep: 1.0 / substep,
            stiffness,
            round_contact: contact(ROUND_CONTACT_HERTZ),
            flat_contact: contact(FLAT_CONTACT_HERTZ),
            scenery_contact: contact(SCENERY_CONTACT_HERTZ),
            joint: Softness::new(JOINT_HERTZ * stiffness, JOINT_DAMPING_RATIO, substep),
        }
    }

    /// Of a contact between moving bodies that has this many points.
    pub fn contact(&self, points: usize) -> Softness {
        if points == 1 { self.round_contact } else { self.flat_contact }
    }
}

impl Default for Timing {
    fn default() -> Self {
        Self::new(TICK, 1)
    }
}
