//! Two balls.

use fearless_simd::prelude::*;

use super::{Manifold, ManifoldPoint, Sweep};
use crate::{
    lanes::{LoadLanes, Wide, Wide2},
    tolerance::TINY,
};

/// The normal is the one at the moment in this step when the balls first touch, or else pass closest. So a bounce
/// leaves at the true angle, and a near miss stays a miss.
#[inline(always)]
pub fn balls<S: Simd>(offset: Wide2<S>, sweep: &Sweep<S>) -> Manifold<S, 1> {
    let &Sweep { velocity, radius_a, radius_b, seconds, .. } = sweep;
    let (reach, speed_squared, closing) = (radius_a + radius_b, velocity.length_squared(), -offset.dot(velocity));
    let discriminant = closing * closing - speed_squared * (offset.length_squared() - reach * reach);
    let time = ((closing - discriminant.max(0.0).sqrt()) / speed_squared.max(TINY)).max(0.0).min(seconds);
    let normal = (offset + velocity * time).normalize();
    let separation = normal.dot(offset) - reach;
    let point = ManifoldPoint { anchor_a: normal * radius_a, anchor_b: normal * -radius_b, separation };
    Manifold { normal, separation, flipped: separation.simd.mask(0), points: [point] }
}

/// The least distance between two points within the coming `seconds`.
#[inline(always)]
pub fn closest_approach<S: Simd>(offset: Wide2<S>, velocity: Wide2<S>, seconds: f32) -> Wide<S> {
    let time = (-offset.dot(velocity) / velocity.length_squared().max(TINY)).max(0.0).min(seconds);
    (offset + velocity * time).length()
}
