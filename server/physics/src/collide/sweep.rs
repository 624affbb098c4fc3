//! Looks ahead to where a fast pair first touches, by conservative advancement.
//!
//! The solver treats a contact as a plane for the whole step. Taken where the bodies are now, that plane would stop a
//! fast body that was going to miss, and point the wrong way under a swinging flipper. So the pair is moved to where
//! it would reach the plane, a new plane is found there, and so on until it touches or the step is over.

use fearless_simd::prelude::*;

use super::{Collide, Manifold, Placement};
use crate::{
    lanes::{LoadLanes, Wide, Wide2},
    tolerance::{MAX_SCALE, TINY, TOUCH_SEPARATION},
};

/// Sizes of relative travel in one step, below which the present plane is as good as any.
const FAST_TRAVEL: f32 = 0.25;

/// Radians that a pair may turn in one advance. A longer one could carry a thin shape right past the other.
const MAX_TURN: f32 = 0.15;

const MAX_ADVANCES: usize = 8;

/// How two bodies move through a step.
#[derive(Clone, Copy)]
pub struct Sweep<S: Simd> {
    /// The second pivot's, less the first's.
    pub velocity: Wide2<S>,
    pub spin_a: Wide<S>,
    pub spin_b: Wide<S>,
    /// How far each shape reaches from its pivot, or zero where turning does not change it.
    pub radius_a: Wide<S>,
    pub radius_b: Wide<S>,
    /// The contact's size. See [`crate::tolerance`].
    pub size: Wide<S>,
    pub seconds: f32,
}

/// The manifold at the time of impact, with its separations wound back to the start of the step.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn time_of_impact_manifold<S: Simd, const POINTS: usize>(
    pieces: &impl Collide<S, POINTS>,
    start: Placement<S>,
    sweep: Sweep<S>,
) -> Manifold<S, POINTS> {
    let Sweep { velocity, spin_a, spin_b, radius_a, radius_b, size, seconds } = sweep;
    let simd = spin_a.simd;
    let (zero, touching) = (simd.all(0.0), size.min(MAX_SCALE) * TOUCH_SEPARATION);
    let (turning_a, turning_b) =
        (radius_a.simd_gt(0.0).select(spin_a.abs(), zero), radius_b.simd_gt(0.0).select(spin_b.abs(), zero));
    let travel = (velocity.length() + turning_a * radius_a + turning_b * radius_b) * seconds;
    let mut searching = travel.simd_gt(size * FAST_TRAVEL);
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
            searching &= point.separation.simd_gt(touching);
            wait = wait.min(point.separation / closing.max(TINY));
            point.separation += closing * time;
        }
        // Gravity can bring an impact from just after the step into it.
        searching &= (time + wait).simd_lt(seconds * 1.25) & time.simd_lt(seconds);
        if advances == MAX_ADVANCES || !searching.any_true() {
            return manifold;
        }
        let advance = wait.min(simd.all(MAX_TURN) / (turning_a + turning_b).max(TINY));
        (time, advances) = (searching.select((time + advance).min(seconds), time), advances + 1);
        placement = Placement {
            offset: start.offset + velocity * time,
            rotation_a: start.rotation_a.rotate(Wide2::from_angle(spin_a * time)),
            rotation_b: start.rotation_b.rotate(Wide2::from_angle(spin_b * time)),
        };
    }
}
