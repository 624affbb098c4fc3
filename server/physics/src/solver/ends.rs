//! The two ends of a joint, followed through a step.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use glam::Vec2;

use super::{Link, pair::Links};
use crate::{
    lanes::{Column2, Load, Wide, Wide2, gather},
    slots::{Drift, Placed},
};

#[derive(Clone, Copy)]
pub struct Ends {
    pub link: Link,
    /// From each body's pivot to its end, in the body's frame.
    pub anchors: [Vec2; 2],
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct EndsRow {
    anchors: [Column2; 2],
    pub links: Links,
    /// As in [`Stretch`], when the step began.
    arms: [Column2; 2],
    span: Column2,
}

/// How the ends lie.
#[derive(Clone, Copy)]
pub struct Stretch<S: Simd> {
    /// From each pivot to its end.
    pub arms: [Wide2<S>; 2],
    /// From the first end to the second.
    pub span: Wide2<S>,
    /// How far each body has turned in this step, and the first one's turn as a cosine and sine.
    pub turns: [Wide<S>; 2],
    pub rotation_a: Wide2<S>,
}

impl EndsRow {
    pub fn put(&mut self, lane: usize, ends: &Ends) {
        self.links.put(lane, &ends.link);
        self.anchors[0].set(lane, ends.anchors[0]);
        self.anchors[1].set(lane, ends.anchors[1]);
    }

    /// Returns the first body's rotation.
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S, placed: Placed) -> Wide2<S> {
        let [ax, ay, cosine_a, sine_a] = gather(simd, placed.frame, &self.links.slots[0]);
        let [bx, by, cosine_b, sine_b] = gather(simd, placed.frame, &self.links.slots[1]);
        let arm_a = Wide2::new(cosine_a, sine_a).rotate(simd.wide2(&self.anchors[0]));
        let arm_b = Wide2::new(cosine_b, sine_b).rotate(simd.wide2(&self.anchors[1]));
        self.arms = [arm_a.to_column(), arm_b.to_column()];
        self.span = (Wide2::new(bx - ax, by - ay) + (arm_b - arm_a)).to_column();
        for side in 0..2 {
            self.links.inverse_inertias[side] = gather(simd, placed.traits, &self.links.slots[side])[0].to_array();
        }
        Wide2::new(cosine_a, sine_a)
    }

    #[inline(always)]
    pub fn stretch<S: Simd>(&self, simd: S, drift: &[Drift]) -> Stretch<S> {
        let [ax, ay, turn_a, _] = gather(simd, drift, &self.links.locals[0]);
        let [bx, by, turn_b, _] = gather(simd, drift, &self.links.locals[1]);
        let (start_a, start_b) = (simd.wide2(&self.arms[0]), simd.wide2(&self.arms[1]));
        let rotation_a = Wide2::from_angle(turn_a);
        let (arm_a, arm_b) = (rotation_a.rotate(start_a), Wide2::from_angle(turn_b).rotate(start_b));
        let span = simd.wide2(&self.span) + Wide2::new(bx - ax, by - ay) + ((arm_b - start_b) - (arm_a - start_a));
        Stretch { arms: [arm_a, arm_b], span, turns: [turn_a, turn_b], rotation_a }
    }
}
