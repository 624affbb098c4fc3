//! Position-based dynamics: many short steps, each with one pass over the threads.
//!
//! In one substep gravity moves a knot by 5 µm, which a float a few dozen metres from the origin cannot tell from
//! nothing. So within a tick only how far each knot has moved is changed, never where it is.

use glam::Vec3A;

use crate::math::TICK;

/// Steps in a tick. A hanging sheet's stretch falls with the square of this.
pub(super) const SUBSTEPS: u32 = 24;
pub(super) const SUBSTEP: f32 = TICK / SUBSTEPS as f32;

/// A knot during one tick.
pub(super) struct Knot {
    /// Where it was when the tick began.
    pub(super) start: Vec3A,
    /// How far it has moved since, and how far it had one substep earlier.
    pub(super) moved: Vec3A,
    pub(super) before: Vec3A,
    pub(super) is_free: bool,
}

/// A thread during one tick.
pub(super) struct DistanceConstraint {
    /// From one end to the other when the tick began.
    span: Vec3A,
    ends: [u32; 2],
    length: f32,
    /// The share of the stretch that each end takes out.
    shares: [f32; 2],
}

impl DistanceConstraint {
    pub(super) fn new(ends: [u32; 2], length: f32, knots: &[Knot], stiffness: f32) -> Self {
        let [a, b] = ends.map(|end| &knots[end as usize]);
        let share = if a.is_free && b.is_free { stiffness / 2.0 } else { stiffness };
        Self { span: b.start - a.start, ends, length, shares: [a, b].map(|end| share * f32::from(end.is_free)) }
    }

    #[inline]
    pub(super) fn solve(&self, knots: &mut [Knot]) {
        let (a, b) = (self.ends[0] as usize, self.ends[1] as usize);
        let span = self.span + (knots[b].moved - knots[a].moved);
        // The tiny term matters only when the ends coincide.
        let stretch = span * (1.0 - self.length / (span.length() + 1e-9));
        knots[a].moved += stretch * self.shares[0];
        knots[b].moved -= stretch * self.shares[1];
    }
}
