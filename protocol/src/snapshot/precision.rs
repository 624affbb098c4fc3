//! How fine the steps of position and angle are.

use std::f32::consts::TAU;

use glam::Vec2;

/// Both ends keep positions and angles in quarters of a step, so that a velocity can be less than a step.
pub const FRACTION_BITS: u32 = 2;
/// The coarsest and finest angle steps, as powers of two to the turn.
pub const ANGLE_BITS: std::ops::RangeInclusive<u32> = 8..=20;
/// The coarsest and finest position steps, as powers of two to the metre.
const POSITION_BITS: std::ops::RangeInclusive<u32> = 7..=20;
/// The long side of the screen on which no error may pass half a pixel, with the room filling it.
const SCREEN_PIXELS: f32 = 1920.0;

/// The precision of the compact stream in one world: 1/256 m and 1/64 rad or better, and finer wherever that would
/// show on a big screen.
#[derive(Clone, Copy, Debug)]
pub struct Precision {
    pixels_per_metre: f32,
}

impl Precision {
    /// The precision in a world of this size.
    pub fn new(size: Vec2) -> Self {
        Self { pixels_per_metre: SCREEN_PIXELS / size.max_element() }
    }

    /// The most by which a decoded coordinate is off, in metres.
    pub fn position_error(self) -> f32 {
        0.5 / (1 << self.position_bits()) as f32
    }

    /// The most by which a decoded angle is off, in radians, for a shape that reaches this far from its centre.
    pub fn angle_error(self, reach: f32) -> f32 {
        0.5 * TAU / (1 << self.angle_bits(reach)) as f32
    }

    pub(super) fn position_bits(self) -> u32 {
        bits_for(self.pixels_per_metre, POSITION_BITS)
    }

    pub(super) fn angle_bits(self, reach: f32) -> u32 {
        bits_for(TAU * reach * self.pixels_per_metre, ANGLE_BITS)
    }
}

/// The least power of two, within `range`, that gives at least this many steps.
fn bits_for(steps: f32, range: std::ops::RangeInclusive<u32>) -> u32 {
    range.clone().find(|&bits| (1 << bits) as f32 >= steps).unwrap_or(*range.end())
}

/// The whole steps in an error of so many quarters, to the nearest.
pub fn nearest_steps(quarters: i32) -> i32 {
    quarters.wrapping_add(1 << (FRACTION_BITS - 1)) >> FRACTION_BITS
}

/// Whether a correction is more than rounding could explain.
pub fn is_large(steps: i32) -> bool {
    steps.unsigned_abs() > 1
}
