//! Looks ahead to where a fast pair first touches.
//!
//! The solver treats a contact as a plane for the whole step. Taken where the bodies are now, that plane would stop a
//! fast body that was going to miss, and point the wrong way under a swinging flipper.

use fearless_simd::prelude::*;

use super::{Collide, Manifold, Placement};
use crate::{
    TICK,
    lanes::{Load, Wide, Wide2},
    tuning::{TINY, TOUCH_GAP},
};

/// Metres of relative travel in one step, below which the present plane is as good as any.
const FAST_TRAVEL: f32 = 0.08;

/// Radians that a pair may turn in one advance. A longer leap could carry a thin shape right past the other.
const MAX_TURN: f32 = 0.15;

const MAX_ADVANCES: usize = 6;

/// How two bodies move.
pub struct Approach<S: Simd> {
    /// The second pivot's, less the first's.
    pub velocity: Wide2<S>,
    pub spin_a: Wide<S>,
    pub spin_b: Wide<S>,
    /// How far each shape reaches from its pivot, or zero where turning does not change it.
    pub reach_a: Wide<S>,
    pub reach_b: Wide<S>,
}

/// The manifold at first touch, with its gaps wound back to the start of the step.
#[inline(always)]
pub fn first_touch<S: Simd, const POINTS: usize>(
    pieces: &impl Collide<S, POINTS>,
    start: Placement<S>,
    approach: Approach<S>,
) -> Manifold<S, POINTS> {
    let Approach { velocity, spin_a, spin_b, reach_a, reach_b } = approach;
    let simd = spin_a.simd;
    let zero = simd.all(0.0);
    let (turning_a, turning_b) =
        (reach_a.simd_gt(0.0).select(spin_a.abs(), zero), reach_b.simd_gt(0.0).select(spin_b.abs(), zero));
    let mut searching = (velocity.length() + turning_a * reach_a + turning_b * reach_b).simd_gt(FAST_TRAVEL / TICK);
    let (mut placement, mut time, mut advances) = (start, zero, 0);
    loop {
        let mut manifold = pieces.collide(&placement);
        if advances == 0 && !searching.any_true() {
            return manifold;
        }
        let mut wait = simd.all(f32::MAX);
        for point in &mut manifold.points {
            let relative = velocity + point.anchor_b.perp() * spin_b - point.anchor_a.perp() * spin_a;
            let closing = (-relative.dot(manifold.normal)).max(0.0);
            searching &= point.gap.simd_gt(TOUCH_GAP);
            wait = wait.min(point.gap / closing.max(TINY));
            point.gap += closing * time;
        }
        let leap = wait.min(simd.all(MAX_TURN) / (turning_a + turning_b).max(TINY));
        searching &= (time + wait).simd_lt(TICK * 1.25) & (time + leap).simd_lt(TICK);
        if advances == MAX_ADVANCES || !searching.any_true() {
            return manifold;
        }
        (time, advances) = (searching.select(time + leap, time), advances + 1);
        placement = Placement {
            offset: start.offset + velocity * time,
            rotation_a: start.rotation_a.rotate(Wide2::from_angle(spin_a * time)),
            rotation_b: start.rotation_b.rotate(Wide2::from_angle(spin_b * time)),
        };
    }
}
