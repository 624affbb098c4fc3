//! Impacts: the moment at which two bodies meet.
//!
//! The soft solver would soak up a bounce, and would spring back from a heavy body that lands on a light one. So an
//! impact is resolved here first, as one impulse at its exact moment within the coming substep:
//!
//! ```text
//! λ = −(1 + e) m vn
//! ```
//!
//! For an isolated pair, `m` is their effective mass, and that conserves energy to rounding. If either body rests on
//! something or is jointed to it, or they meet at several points, `m` comes from all of those together.

mod isolated;
mod jacobian;
mod lcp;
mod rebound;
mod supported;
mod supports;

pub use jacobian::Jacobian;

/// An island of this many bodies and constraints is a pile, which absorbs an impact as real gravel does.
pub const PILE_WORK: u32 = 1024;
