//! The constants that more than one stage depends on.

use std::f32::consts::TAU;

/// Seconds in one step.
pub const TICK: f32 = 1.0 / 60.0;

/// The fastest that a body moves, in metres a second. Each step looks ahead by its travel, so this bounds that work.
pub const MAX_SPEED: f32 = 200.0;

/// The fastest that a body turns, in radians a second.
pub const MAX_SPIN: f32 = 1000.0;

/// Solver rounds in one step. With fewer, contacts cannot be stiff enough to carry a 100:1 mass ratio.
pub const SUBSTEPS: usize = 4;

/// Seconds in one substep.
pub const SUBSTEP: f32 = TICK / SUBSTEPS as f32;

/// Metres of gap that still count as touching.
pub const TOUCH_GAP: f32 = 0.002;

/// A squared length, mass or speed below this is taken as zero, so that nothing divides by it.
pub const TINY: f32 = 1e-20;

/// A constraint that gives like a damped spring, whatever the masses, as factors for one substep.
#[derive(Clone, Copy)]
pub struct Softness {
    /// The speed asked for per metre of error.
    pub bias_rate: f32,
    /// The share of a rigid constraint's impulse that is applied.
    pub mass_scale: f32,
}

impl Softness {
    pub const fn new(hertz: f32, damping_ratio: f32) -> Self {
        let omega = TAU * hertz;
        let resistance = 2.0 * damping_ratio + SUBSTEP * omega;
        let firmness = SUBSTEP * omega * resistance;
        Self { bias_rate: omega / resistance, mass_scale: firmness / (1.0 + firmness) }
    }
}

/// Between two moving hulls. Below 40 Hz a box sinks 2 cm into one a hundredth of its mass; higher, stacks tremble.
pub const FLAT_CONTACT: Softness = Softness::new(42.0, 10.0);

/// Between moving bodies of which one is round. A little softer, which lets a deep pile pack and settle.
pub const ROUND_CONTACT: Softness = Softness::new(37.0, 10.0);

/// Against something immovable. Stiffer, so that a pile squeezes itself before it squeezes through the floor.
pub const SCENERY_CONTACT: Softness = Softness::new(84.0, 10.0);

/// Rigid joints. A quarter of the substep rate is the most that stays stable in long chains.
pub const JOINT: Softness = Softness::new(60.0, 2.0);
