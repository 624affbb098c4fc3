//! The two passes over contacts in each substep.
//!
//! Before bodies move, `push` stops them closing and eases them out of any overlap. After they move, `relax` takes
//! that easing speed away again, so that it does not become a bounce, and applies friction.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    contact::{Contacts, OUT_OF_REACH, Point, Row},
    prepare::arrives,
};
use crate::{
    lanes::{Load, Mask, Wide, Wide2, bits, gather, prefetch_beyond},
    slots::Moving,
    tuning::{FLAT_CONTACT, ROUND_CONTACT, SCENERY_CONTACT, SUBSTEP, TOUCH_GAP},
};

/// Metres a second. The fastest that an overlap is eased, so that bodies spawned in each other do not explode.
pub const MAX_PUSH_SPEED: f32 = 3.0;

/// Metres a second. Solving two points in turn favours the second, which would spin a box that lands flat, so a row
/// that had to change a speed by this much goes round again.
const JOLT: f32 = 0.2;

const MAX_ROUNDS: usize = 4;

/// Whether a round of changes in impulse calls for another.
#[inline(always)]
fn is_jolted<S: Simd>(points: &[Point], last_change: Wide<S>) -> bool {
    let [_, second] = points else { return false };
    last_change.abs().simd_gt(last_change.simd.wide(&second.normal_mass) * JOLT).any_true()
}

impl<const POINTS: usize> Contacts<POINTS>
where
    [Point; POINTS]: Zeroable,
{
    #[simd]
    pub fn push<S: Simd, const CENTRED: bool>(&mut self, simd: S, moving: &mut Moving) {
        let softness = if POINTS == 1 { ROUND_CONTACT } else { FLAT_CONTACT };
        for row in self.rows_mut() {
            if row.status.engaged == 0 {
                continue;
            }
            if moving.is_large {
                let [_, solved] = Row::<[Point; POINTS]>::stretches(CENTRED);
                prefetch_beyond(row, solved);
            }
            let (mut pair, normal) = (row.links.load(simd, moving.motion), simd.wide2(&row.normal));
            let on_scenery = pair.a.inverse_mass.min(pair.b.inverse_mass).simd_eq(0.0);
            let bias_rate = on_scenery.select(simd.all(SCENERY_CONTACT.bias_rate), simd.all(softness.bias_rate));
            let mass_scale = on_scenery.select(simd.all(SCENERY_CONTACT.mass_scale), simd.all(softness.mass_scale));
            for _ in 0..MAX_ROUNDS {
                let mut change = simd.all(0.0);
                for point in &mut row.points {
                    let (line, gap) = (point.normal_line::<S, CENTRED>(normal), simd.wide(&point.gap));
                    let (old, apart) = (simd.wide(&point.normal_impulse), gap.simd_gt(0.0));
                    // Bodies that are still apart may close just their gap, and no more.
                    let bias = apart.select(gap * (1.0 / SUBSTEP), (gap * bias_rate).max(-MAX_PUSH_SPEED));
                    let rigid = old - simd.wide(&point.normal_mass) * (pair.speed(line) + bias);
                    let impulse = apart.select(rigid, rigid * mass_scale).max(0.0);
                    change = impulse - old;
                    pair.push(line, change);
                    point.normal_impulse = impulse.to_array();
                }
                if !is_jolted(&row.points, change) {
                    break;
                }
            }
            row.links.store(moving.motion, pair);
        }
    }

    /// Returns whether a lane is arriving, which it notes only if asked to `look_ahead`.
    #[simd]
    pub fn relax<S: Simd, const CENTRED: bool>(&mut self, simd: S, moving: &mut Moving, look_ahead: bool) -> bool {
        let mut any_arriving = false;
        for row in self.rows_mut() {
            if row.status.engaged == 0 && !look_ahead {
                continue;
            }
            let (mut pair, normal) = (row.links.load(simd, moving.motion), simd.wide2(&row.normal));
            let [ax, ay, turn_a, _] = gather(simd, moving.drift, &row.links.locals[0]);
            let [bx, by, turn_b, _] = gather(simd, moving.drift, &row.links.locals[1]);
            let (parted, was_engaged) = (Wide2::new(bx - ax, by - ay).dot(normal), simd.mask(row.status.engaged));

            let (mut gaps, mut arriving, mut near) = ([parted; POINTS], simd.mask(0), simd.mask(0));
            for (point, gap) in row.points.iter().zip(&mut gaps) {
                let line = point.normal_line::<S, CENTRED>(normal);
                *gap += simd.wide(&point.base_gap);
                if let Some([lever_a, lever_b]) = line.levers {
                    *gap += turn_b * lever_b - turn_a * lever_a;
                }
                arriving |= arrives(*gap, pair.speed(line));
                near |= gap.simd_lt(TOUCH_GAP);
            }

            if row.status.engaged != 0 {
                let mut pressed = simd.mask(0);
                for _ in 0..MAX_ROUNDS {
                    let mut change = simd.all(0.0);
                    for (point, gap) in row.points.iter_mut().zip(gaps) {
                        let (line, old) = (point.normal_line::<S, CENTRED>(normal), simd.wide(&point.normal_impulse));
                        // The normal holds only for this step, so it must not slow what would arrive after it.
                        let holds = was_engaged & (gap.simd_lt(TOUCH_GAP) | Mask::splat(simd, look_ahead));
                        let bias = holds.select(gap.max(0.0), simd.all(OUT_OF_REACH)) * (1.0 / SUBSTEP);
                        let impulse = (old - simd.wide(&point.normal_mass) * (pair.speed(line) + bias)).max(0.0);
                        change = impulse - old;
                        pair.push(line, change);
                        point.normal_impulse = impulse.to_array();
                        pressed |= impulse.simd_gt(0.0) | gap.simd_lt(0.0);
                    }
                    if !is_jolted(&row.points, change) {
                        break;
                    }
                }
                let engaged = was_engaged & pressed | simd.mask(row.status.dull);
                for (point, gap) in row.points.iter_mut().zip(gaps) {
                    let (line, old) = (point.tangent_line(normal), simd.wide(&point.tangent_impulse));
                    let limit = simd.wide(&row.friction) * simd.wide(&point.normal_impulse);
                    let impulse = (old - simd.wide(&point.tangent_mass) * pair.speed(line)).max(-limit).min(limit);
                    pair.push(line, impulse - old);
                    point.tangent_impulse = impulse.to_array();
                    point.gap = engaged.select(gap, simd.all(OUT_OF_REACH)).to_array();
                }
                row.links.store(moving.motion, pair);
                row.status.engaged = bits(engaged);
            }
            row.status.touched |= bits(near);
            if look_ahead {
                row.status.arriving = bits(arriving) & !row.status.engaged;
                any_arriving |= row.status.arriving != 0;
            }
        }
        any_arriving
    }
}
