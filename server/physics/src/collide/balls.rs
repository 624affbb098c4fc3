//! Two balls.

use fearless_simd::prelude::*;

use super::{Manifold, ManifoldPoint};
use crate::{
    TICK,
    lanes::{Load, Wide, Wide2},
    tuning::TINY,
};

/// The normal is the one at the moment in this step when the balls first touch, or else pass closest. So a bounce
/// leaves at the true angle, and a near miss stays a miss.
#[inline(always)]
pub fn balls<S: Simd>(offset: Wide2<S>, velocity: Wide2<S>, radius_a: Wide<S>, radius_b: Wide<S>) -> Manifold<S, 1> {
    let (reach, speed_squared, closing) = (radius_a + radius_b, velocity.length_squared(), -offset.dot(velocity));
    let discriminant = closing * closing - speed_squared * (offset.length_squared() - reach * reach);
    let time = ((closing - discriminant.max(0.0).sqrt()) / speed_squared.max(TINY)).max(0.0).min(TICK);
    let normal = (offset + velocity * time).normalize();
    let gap = normal.dot(offset) - reach;
    let point = ManifoldPoint { anchor_a: normal * radius_a, anchor_b: normal * -radius_b, gap };
    Manifold { normal, separation: gap, flipped: gap.simd.mask(0), points: [point] }
}
