//! Proxies: a circle round each part's path through the step, cut down for a hull by a turned rectangle.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u32x16};
use fearless_simd_macros::simd;
use glam::Vec2;

use super::PartFlags;
use crate::{
    Bounds,
    lanes::{Indices, LANES, LoadLanes, Mask, Table, Wide, Wide2, bits, gather, having, load, store},
    parts::{OrientedBox, Parts},
    slots::Slots,
    tier::Tier,
};

/// Metres that a proxy always reaches past its part, so that a contact exists before a nudge closes it.
const MARGIN: f32 = 0.004;

/// Metres more that a fresh proxy reaches. More makes proxies move less often, and makes more idle contacts.
const FAT_MARGIN: f32 = 0.010;

/// Metres. Smaller parts get margins in proportion, or each would have contacts with dozens.
const SMALL_RADIUS: f32 = 0.08;

/// The part's contacts are to be dropped in this step.
pub const RENEWED: u32 = 1;
/// The part is in the moving layer.
pub const MOVING: u32 = 2;
/// The part has an oriented box worth testing.
pub const HULL: u32 = 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Proxy {
    pub centre: Vec2,
    pub radius: f32,
    pub flags: u32,
}

impl Proxy {
    /// The circle with no points in it. Its radius fails every comparison, so it overlaps nothing.
    pub const EMPTY: Self = Self { centre: Vec2::ZERO, radius: f32::NAN, flags: 0 };
}

#[derive(Clone, Default)]
pub struct Proxies {
    pub circles: Table<Proxy>,
    pub boxes: Table<OrientedBox>,
}

/// The outcome of testing sixteen pairs.
pub struct Tested<S: Simd> {
    pub overlapping: Mask<S>,
    pub flags_a: u32x16<S>,
    pub flags_b: u32x16<S>,
}

impl Proxies {
    pub(super) fn cover(&mut self, part: u32) {
        self.circles.cover(part as usize + 1, Proxy::EMPTY);
        self.boxes.cover(part as usize + 1, OrientedBox::BOUNDLESS);
    }

    pub fn bounds(&self, part: u32) -> Bounds {
        let (circle, OrientedBox { axis, half }) = (self.circles[part as usize], self.boxes[part as usize]);
        let extent = axis.abs() * half.x + axis.perp().abs() * half.y;
        if circle.radius.is_nan() {
            Bounds::NOWHERE
        } else {
            Bounds::around(circle.centre, extent.min(Vec2::splat(circle.radius)))
        }
    }

    /// The lanes whose contact carries on into this step.
    #[inline(always)]
    pub fn lasting<S: Simd>(&self, simd: S, a: &Indices, b: &Indices) -> Mask<S> {
        let tested = self.test(simd, a, b);
        tested.overlapping & !having(tested.flags_a | tested.flags_b, RENEWED)
    }

    /// The one definition of overlap. It gives the same answer, to the bit, either way round.
    #[inline(always)]
    pub(super) fn test<S: Simd>(&self, simd: S, a: &Indices, b: &Indices) -> Tested<S> {
        let [ax, ay, radius_a, flags_a] = gather(simd, &self.circles, a);
        let [bx, by, radius_b, flags_b] = gather(simd, &self.circles, b);
        let (flags_a, flags_b) = (flags_a.to_bits(), flags_b.to_bits());
        let (offset, reach) = (Wide2::new(bx - ax, by - ay), radius_a + radius_b);
        let mut overlapping = offset.length_squared().simd_lt(reach * reach);
        let has_hull = having(flags_a | flags_b, HULL);
        if (overlapping & has_hull).any_true() {
            let (a, b) = (WideBox::new(gather(simd, &self.boxes, a)), WideBox::new(gather(simd, &self.boxes, b)));
            // The upright axes make sure that pairs which pass also have overlapping `bounds`, which searches rely on.
            for axis in [a.axis, b.axis, Wide2::all(simd, Vec2::X)] {
                let (distance, half_a, half_b) = (axis.unrotate(offset).abs(), a.half_along(axis), b.half_along(axis));
                overlapping &= !has_hull
                    | distance.x.simd_lt(half_a.x.min(radius_a) + half_b.x.min(radius_b))
                        & distance.y.simd_lt(half_a.y.min(radius_a) + half_b.y.min(radius_b));
            }
        }
        Tested { overlapping, flags_a, flags_b }
    }

    pub(super) fn chunks(&mut self, groups: usize) -> impl Iterator<Item = ProxyChunk<'_>> {
        let chunks = self.circles.groups_mut().chunks_mut(groups).zip(self.boxes.groups_mut().chunks_mut(groups));
        chunks.enumerate().map(move |(index, (circles, boxes))| ProxyChunk {
            first_group: index * groups,
            circles,
            boxes,
        })
    }
}

#[derive(Clone, Copy)]
struct WideBox<S: Simd> {
    axis: Wide2<S>,
    half: Wide2<S>,
}

impl<S: Simd> WideBox<S> {
    #[inline(always)]
    fn new([axis_x, axis_y, half_x, half_y]: [Wide<S>; 4]) -> Self {
        Self { axis: Wide2::new(axis_x, axis_y), half: Wide2::new(half_x, half_y) }
    }

    /// How far it reaches along `axis`, and across it.
    #[inline(always)]
    fn half_along(self, axis: Wide2<S>) -> Wide2<S> {
        let turn = axis.unrotate(self.axis).abs();
        Wide2::new(turn.x * self.half.x + turn.y * self.half.y, turn.y * self.half.x + turn.x * self.half.y)
    }
}

pub(super) struct FitContext<'a> {
    pub tier: Tier,
    pub seconds: f32,
    /// Twice the distance that a body falls from rest in that time.
    pub fall: f32,
    pub parts: &'a Parts,
    pub slots: &'a Slots,
}

/// One thread's share of the proxies.
pub struct ProxyChunk<'a> {
    first_group: usize,
    circles: &'a mut [[Proxy; LANES]],
    boxes: &'a mut [[OrientedBox; LANES]],
}

impl ProxyChunk<'_> {
    /// Replaces each proxy that no longer holds its part's path closely.
    #[simd]
    pub(super) fn fit<S: Simd>(self, simd: S, part_flags: &mut [PartFlags], context: &FitContext) {
        let &FitContext { tier, seconds, fall, parts, slots } = context;
        for (index, state) in part_flags.iter_mut().enumerate() {
            let (group, active) =
                (self.first_group + index, (state.awake & state.in_tier(tier) | state.renewed) & state.present);
            state.moved = 0;
            if active == 0 {
                continue;
            }
            let slot = &parts.slot.groups()[group];
            let ([x, y, cosine, sine], [vx, vy, spin, _]) =
                (gather(simd, &slots.frame, slot), gather(simd, &slots.motion, slot));
            let [offset_x, offset_y, radius, _] = load(simd, &parts.circles.groups()[group]);
            let rotation = Wide2::new(cosine, sine);
            let arm = rotation.rotate(Wide2::new(offset_x, offset_y));
            let half_path = (Wide2::new(vx, vy) + arm.perp() * spin) * (seconds / 2.0);
            let centre = Wide2::new(x, y) + arm + half_path;
            let swing = spin.abs() * seconds;
            // A part off the pivot moves on an arc, which bends away from the straight path.
            let bend = (swing * swing * 0.5).min(swing + 2.0) * (offset_x.abs() + offset_y.abs());
            let scale = (radius * (1.0 / SMALL_RADIUS)).min(1.0);
            let (margin, fat_margin) = (bend + (scale * MARGIN).max(fall), scale * FAT_MARGIN);
            let needed = radius + half_path.length() + margin;

            let [old_x, old_y, old_radius, flags] = load(simd, &self.circles[index]);
            let old_centre = Wide2::new(old_x, old_y);
            let mut fits_well = fits(needed + (centre - old_centre).length(), old_radius, needed + fat_margin * 2.0);
            fits_well &= !simd.mask(state.renewed);
            if state.hull & active != 0 {
                let (own, old) = (
                    WideBox::new(load(simd, &parts.boxes.groups()[group])),
                    WideBox::new(load(simd, &self.boxes[index])),
                );
                let axis = rotation.rotate(own.axis);
                let turned = Wide2::new(own.half.y, own.half.x) * swing.min(1.0);
                let half = own.half + axis.unrotate(half_path).abs() + turned + Wide2::new(margin, margin);
                let reach = WideBox { axis, half }.half_along(old.axis) + old.axis.unrotate(centre - old_centre).abs();
                let is_hull = simd.mask(state.hull);
                fits_well &= !is_hull
                    | fits(reach.x, old.half.x, half.x + fat_margin * 2.0)
                        & fits(reach.y, old.half.y, half.y + fat_margin * 2.0);
                let replaced = simd.mask(active) & !fits_well & is_hull;
                if replaced.any_true() {
                    let axis = Wide2::select(replaced, axis, old.axis);
                    let half = Wide2::select(replaced, half + Wide2::new(fat_margin, fat_margin), old.half);
                    store(&mut self.boxes[index], [axis.x, axis.y, half.x, half.y]);
                }
            }
            state.moved = active & !bits(fits_well);
            if state.moved != 0 {
                let moved = simd.mask(state.moved);
                let (centre, radius) =
                    (Wide2::select(moved, centre, old_centre), moved.select(needed + fat_margin, old_radius));
                let flags = moved.select(Wide::from_bits(flags.to_bits() | MOVING), flags);
                store(&mut self.circles[index], [centre.x, centre.y, radius, flags]);
                state.recent |= state.moved;
                state.moving |= state.moved;
            }
        }
    }
}

#[inline(always)]
fn fits<S: Simd>(least: Wide<S>, size: Wide<S>, most: Wide<S>) -> Mask<S> {
    size.simd_ge(least) & size.simd_le(most)
}
