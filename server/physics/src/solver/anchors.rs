//! The two anchors of a joint, followed through a step.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use glam::Vec2;

use super::{BodyIndices, body_pair::BodyColumns};
use crate::{
    lanes::{Column2, LoadLanes, Wide, Wide2, gather},
    slots::{DeltaPose, StepContext},
};

#[derive(Clone, Copy)]
pub struct Anchors {
    pub bodies: BodyIndices,
    /// From each body's pivot to its anchor, in the body's frame.
    pub local: [Vec2; 2],
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct AnchorColumns {
    pub local: [Column2; 2],
    pub bodies: BodyColumns,
    /// As in [`AnchorState`], when the step began.
    arms: [Column2; 2],
    separation: Column2,
}

/// Where the anchors are now.
#[derive(Clone, Copy)]
pub struct AnchorState<S: Simd> {
    /// From each pivot to its anchor.
    pub arms: [Wide2<S>; 2],
    /// From the first anchor to the second.
    pub separation: Wide2<S>,
    /// How far each body has turned in this step, and the first one's turn as a cosine and sine.
    pub turns: [Wide<S>; 2],
    pub rotation_a: Wide2<S>,
}

impl AnchorColumns {
    pub fn put(&mut self, lane: usize, anchors: &Anchors) {
        self.bodies.put(lane, &anchors.bodies);
        self.local[0].set(lane, anchors.local[0]);
        self.local[1].set(lane, anchors.local[1]);
    }

    /// Returns the first body's rotation.
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S, context: &StepContext) -> Wide2<S> {
        let [ax, ay, cosine_a, sine_a] = gather(simd, context.frame, &self.bodies.slots[0]);
        let [bx, by, cosine_b, sine_b] = gather(simd, context.frame, &self.bodies.slots[1]);
        let arm_a = Wide2::new(cosine_a, sine_a).rotate(simd.wide2(&self.local[0]));
        let arm_b = Wide2::new(cosine_b, sine_b).rotate(simd.wide2(&self.local[1]));
        self.arms = [arm_a.to_column(), arm_b.to_column()];
        self.separation = (Wide2::new(bx - ax, by - ay) + (arm_b - arm_a)).to_column();
        for side in 0..2 {
            self.bodies.inverse_inertias[side] =
                gather(simd, context.properties, &self.bodies.slots[side])[0].to_array();
        }
        Wide2::new(cosine_a, sine_a)
    }

    #[inline(always)]
    pub fn state<S: Simd>(&self, simd: S, delta: &[DeltaPose]) -> AnchorState<S> {
        let [ax, ay, turn_a, _] = gather(simd, delta, &self.bodies.locals[0]);
        let [bx, by, turn_b, _] = gather(simd, delta, &self.bodies.locals[1]);
        let (start_a, start_b) = (simd.wide2(&self.arms[0]), simd.wide2(&self.arms[1]));
        let rotation_a = Wide2::from_angle(turn_a);
        let (arm_a, arm_b) = (rotation_a.rotate(start_a), Wide2::from_angle(turn_b).rotate(start_b));
        let moved = Wide2::new(bx - ax, by - ay) + ((arm_b - start_b) - (arm_a - start_a));
        AnchorState {
            arms: [arm_a, arm_b],
            separation: simd.wide2(&self.separation) + moved,
            turns: [turn_a, turn_b],
            rotation_a,
        }
    }
}
