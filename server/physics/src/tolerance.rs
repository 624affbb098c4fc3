//! Limits and tolerances that more than one stage depends on.
//!
//! A body's *size* is half its thickness: a ball's radius. A contact's size is that of the smaller of its dynamic
//! bodies. Its *scale* is its size up to [`MAX_SCALE`], and every tolerance of length or speed is a multiple of that,
//! so a marble is treated as a football is.

/// The fastest that a body moves, in metres a second. Each step looks ahead by its travel, so this bounds that work.
pub const MAX_SPEED: f32 = 200.0;

/// The fastest that a body can be set turning, in radians a second. A small one may come to turn faster, until its rim
/// has [`MAX_SPEED`], since it could not roll otherwise.
pub const MAX_SPIN: f32 = 1000.0;

/// Metres. Larger bodies keep the tolerances of this size, since they meet small details of scenery too.
pub const MAX_SCALE: f32 = 0.1;

/// The separation, in scales, that still counts as touching.
pub const TOUCH_SEPARATION: f32 = 0.02;

/// Scales a second. The fastest that an overlap is pushed apart, so that bodies spawned in each other do not explode.
pub const MAX_PUSH_SPEED: f32 = 30.0;

/// A squared length, mass or speed below this is taken as zero, so that nothing divides by it.
pub const TINY: f32 = 1e-20;
