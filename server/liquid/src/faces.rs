//! One component of the velocity, which lies on the cells' left faces or on their bottom faces.

use glam::{Vec2, Vec4};

use crate::{
    TICK,
    layout::{BORDER, Blocks, Field, GridLayout},
};

/// The share of its velocity that a particle trades for the grid's on each tick. It acts as viscosity.
pub const PIC_SHARE: f32 = 0.05;
/// Particles' worth of mass. With less, a face has no velocity of its own.
const TINY: f32 = 1e-6;
/// The rate, per second, at which slow motion dies away. Without it a pool would slosh for minutes.
const CALMING: f32 = 1.0;
/// The most that calming slows the liquid by, as a share of gravity. Waves and splashes hardly feel it.
const FRICTION: f32 = 0.02;

#[derive(Clone)]
pub struct Faces {
    /// Pairs. First the momentum and the mass that particles gave, with a particle's mass as the unit. After the
    /// projection, what a particle adds to its velocity, and the velocity at which it moves.
    pub transfer: Vec<f32>,
    /// Pairs: the momentum and the mass of whatever drags the liquid along.
    pub drag: Vec<f32>,
    /// The particles' mean velocity.
    pub before: Vec<f32>,
    /// The same after gravity and drag, and then after pressure too.
    pub velocity: Vec<f32>,
    /// The share of the cell-sized square about the face that no solid covers.
    pub open: Vec<f32>,
    /// The flow that a unit of pressure difference drives through. It is 0 unless one side is liquid.
    pub conductance: Vec<f32>,
    /// What pressure added to the velocity.
    pub push: Vec<f32>,
}

impl Faces {
    pub fn new(layout: GridLayout) -> Self {
        let field = |width| vec![0.0; width * layout.len()];
        let [before, velocity, open, conductance, push] = [1; 5].map(field);
        Self { transfer: field(2), drag: field(2), before, velocity, open, conductance, push }
    }

    pub fn clear(&mut self, blocks: &Blocks) {
        blocks.each_four(|at| {
            self.transfer.set_four_pairs(at, [Vec4::ZERO; 2]);
            for field in [&mut self.before, &mut self.velocity, &mut self.conductance, &mut self.push] {
                field.set_four(at, Vec4::ZERO);
            }
        });
    }

    /// Turns momentum into velocity, and adds drag and a tick of gravity. Friction slows the `liquid`, but not spray.
    pub fn accelerate(&mut self, blocks: &Blocks, liquid: &[f32], gravity: Vec2, axis: usize) {
        let most = Vec4::splat(FRICTION * gravity.length().max(1.0) * TICK);
        blocks.each_four(|at| {
            let ([momentum, mass], [drag_momentum, drag_mass]) =
                (self.transfer.four_pairs(at), self.drag.four_pairs(at));
            self.before.set_four(at, momentum / (mass + TINY));
            let velocity = (momentum + drag_momentum) / (mass + drag_mass + TINY);
            let friction = (velocity * (CALMING * TICK)).clamp(-most, most) * liquid.four(at);
            self.velocity.set_four(at, velocity - friction + gravity[axis] * TICK);
            self.drag.set_four_pairs(at, [Vec4::ZERO; 2]);
        });
    }

    /// Applies the pressure. A face that was not in the solve, just above the surface or just inside a solid, takes the
    /// mean push of its neighbours that were, since particles read it too.
    pub fn apply_pressure(&mut self, layout: GridLayout, blocks: &Blocks, axis: usize, pressure: &[f32]) {
        let (step, stride) = (layout.steps()[axis], layout.stride);
        blocks.each_four(|at| self.push.set_four(at, self.gradient(at, step, pressure)));
        blocks.each_four(|at| {
            let (mut total, mut count) = (Vec4::ZERO, Vec4::splat(TINY));
            for other in [at - 1, at + 1, at - stride, at + stride] {
                let solved = Vec4::select(self.conductance.four(other).cmpgt(Vec4::ZERO), Vec4::ONE, Vec4::ZERO);
                (total, count) = (total + solved * self.push.four(other), count + solved);
            }
            let push = Vec4::select(self.conductance.four(at).cmpgt(Vec4::ZERO), self.push.four(at), total / count);
            self.push.set_four(at, push);
            self.velocity.set_four(at, self.velocity.four(at) + push);
        });
    }

    /// Stops the flow through the room's walls, wherever the liquid presses on them.
    pub fn stop_at_walls(&mut self, layout: GridLayout, axis: usize, pressure: &[f32]) {
        let (step, along) = (layout.steps()[axis], layout.steps()[1 - axis]);
        let (first, length) = (BORDER * (1 + layout.stride), layout.cells[axis] as usize);
        for start in (0..layout.cells[1 - axis] as usize).map(|index| first + index * along) {
            for (face, cell) in [(start, start), (start + length * step, start + (length - 1) * step)] {
                if pressure[cell] > 0.0 {
                    self.velocity[face] = 0.0;
                }
            }
        }
    }

    /// Writes what the particles take back. The gradient of `spread` moves them without changing their velocities.
    pub fn publish(&mut self, blocks: &Blocks, step: usize, spread: &[f32]) {
        blocks.each_four(|at| {
            let velocity = self.velocity.four(at);
            let change = velocity - self.before.four(at) * (1.0 - PIC_SHARE);
            let moving = velocity + self.gradient(at, step, spread);
            self.transfer.set_four_pairs(at, [change, moving]);
        });
    }

    #[inline(always)]
    fn gradient(&self, at: usize, step: usize, field: &[f32]) -> Vec4 {
        (field.four(at - step) - field.four(at)) * self.conductance.four(at) / self.open.four(at).max(Vec4::splat(TINY))
    }
}
