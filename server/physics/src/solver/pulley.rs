//! The coordinate of a rope over two fixed points. For each anchor `p`, its point `o` and a weight `w`:
//!
//! ```text
//! C = wA |pA − oA| + wB |pB − oB|
//! ```
//!
//! With both weights 1, that is all of the rope that hangs. With one of them 0, it is the part on the other side.

use bytemuck::Zeroable;
use glam::Vec2;

use crate::lanes::{Column, Column2};

#[derive(Clone, Copy)]
pub struct Pulley {
    pub over: [Vec2; 2],
    pub weights: [f32; 2],
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct PulleyColumns {
    over: [Column2; 2],
    weights: [Column; 2],
    /// From each fixed point to its body's pivot, when the step began.
    start: [Column2; 2],
}

impl PulleyColumns {
    pub fn put(&mut self, lane: usize, pulley: Pulley) {
        for side in 0..2 {
            self.over[side].set(lane, pulley.over[side]);
            self.weights[side][lane] = pulley.weights[side];
        }
    }

    pub fn prepare(&mut self, lane: usize, pivots: [Vec2; 2]) {
        for (side, pivot) in pivots.into_iter().enumerate() {
            self.start[side].set(lane, pivot - self.over[side].get(lane));
        }
    }

    /// `C` and its gradient at each anchor, when the anchors are this far from where the pivots began the step.
    pub fn measure(&self, lane: usize, offsets: [Vec2; 2]) -> (f32, [Vec2; 2]) {
        let ropes = [0, 1].map(|side| self.start[side].get(lane) + offsets[side]);
        let gradients = [0, 1].map(|side| ropes[side].normalize_or_zero() * self.weights[side][lane]);
        (ropes[0].dot(gradients[0]) + ropes[1].dot(gradients[1]), gradients)
    }
}
