//! Makes the flow incompressible, and keeps the particles evenly spread.
//!
//! Pressure is held as a speed: the difference between two cells is what it adds to the velocity between them in a
//! tick. It is zero at the surface, which may lie anywhere between a liquid cell and an empty one (the ghost fluid
//! method). Errors in the flow would slowly change the volume, so a second, rough solve moves particles from dense
//! cells to sparse ones. It leaves their velocities alone, and so stirs nothing up.

use fearless_simd::Level;
use glam::Vec4;

use crate::{
    TICK,
    grid::{SURFACE, StaggeredGrid},
    jobs::join,
    layout::{BLOCK, Field, GridLayout},
    poisson::{Coupling, PoissonSolver, System, dot},
};

/// Cells. A surface that is nearer to a centre is taken to be this far, which bounds the conductance.
const MIN_SURFACE_DISTANCE: f32 = 0.1;
/// Ties each pressure to the last tick's, so that a sealed and full container has a solution too.
const COMPLIANCE: f32 = 1e-4;
/// Cells a second of divergence that may be left.
const TOLERANCE: f32 = 0.002;
/// What is left after these is made up on later ticks, which start from this one's answer.
const MAX_ITERATIONS: usize = 40;
/// The first tick has no answer to start from.
const FIRST_ITERATIONS: usize = 400;
/// Cells a second. It bounds the pressure in liquid that is being crushed.
const MAX_PRESSURE: f32 = 5_000.0;
/// The share of a cell's error in density that one tick removes.
const SPREAD_RATE: f32 = 0.3;
/// The share that the pressure removes too, so that bodies which squeeze the liquid are pushed back.
const DRIFT_RATE: f32 = 0.02;
const SPREAD_ITERATIONS: usize = 10;

#[derive(Clone)]
pub struct Projection {
    pub pressure: PoissonSolver,
    spread: PoissonSolver,
    /// The first cell of each block that has liquid.
    blocks: Vec<usize>,
    diagonal: Vec<f32>,
    preconditioner: Vec<f32>,
}

impl Projection {
    pub fn new(layout: GridLayout) -> Self {
        let [diagonal, preconditioner] = [(); 2].map(|()| vec![0.0; layout.len()]);
        Self {
            pressure: PoissonSolver::new(layout),
            spread: PoissonSolver::new(layout),
            blocks: Vec::new(),
            diagonal,
            preconditioner,
        }
    }

    /// Sets up both solves, for solids that stand still.
    pub fn prepare(&mut self, grid: &mut StaggeredGrid) {
        for &start in &self.blocks {
            for at in [start, start + 4] {
                self.pressure.solution.set_four(at, self.pressure.solution.four(at) * grid.liquid.four(at));
                self.spread.solution.set_four(at, Vec4::ZERO);
            }
        }
        self.blocks.clear();
        self.blocks.extend(grid.blocks.starts.iter().filter(|&&at| grid.liquid[at..at + BLOCK] != [0.0; BLOCK]));
        for (faces, step) in grid.faces.iter_mut().zip(grid.layout.steps()) {
            grid.blocks.each_four(|at| {
                let (fills, wet_sides) =
                    ([at - step, at].map(|at| grid.fill.four(at)), grid.liquid.four(at - step) + grid.liquid.four(at));
                let (fuller, emptier) = (fills[0].max(fills[1]).min(Vec4::ONE), fills[0].min(fills[1]));
                let distance = ((fuller - SURFACE) / (fuller - emptier).max(Vec4::splat(1e-6)))
                    .max(Vec4::splat(MIN_SURFACE_DISTANCE));
                let factor = Vec4::select(wet_sides.cmpeq(Vec4::ONE), distance.recip(), wet_sides * 0.5);
                faces.conductance.set_four(at, faces.open.four(at) * factor);
            });
        }
        for at in self.blocks.iter().flat_map(|&start| [start, start + 4]) {
            let (mut diagonal, mut outflow, mut at_surface) =
                (Vec4::splat(COMPLIANCE), Vec4::ZERO, glam::BVec4A::FALSE);
            for (faces, step) in grid.faces.iter().zip(grid.layout.steps()) {
                for (face, other, sign) in [(at, at - step, -1.0), (at + step, at + step, 1.0)] {
                    diagonal += faces.conductance.four(face);
                    outflow += faces.open.four(face) * faces.velocity.four(face) * sign;
                    at_surface |= faces.open.four(face).cmpgt(grid.liquid.four(other));
                }
            }
            self.diagonal.set_four(at, diagonal);
            self.preconditioner.set_four(at, grid.liquid.four(at) / diagonal);
            // A cell at the surface is rightly short of particles.
            let least = Vec4::select(at_surface, Vec4::ZERO, Vec4::splat(-0.5));
            let excess = (grid.density.four(at) - grid.capacity.four(at)).max(least).min(Vec4::ONE);
            let excess = excess * (grid.layout.side / TICK);
            self.spread.residual.set_four(at, excess * SPREAD_RATE);
            self.pressure
                .residual
                .set_four(at, self.pressure.solution.four(at) * COMPLIANCE - outflow + excess * DRIFT_RATE);
        }
    }

    /// Finds the pressure, and applies it to the grid. Only where it touches a coupled body may it be negative:
    /// elsewhere liquid parts from a wall, or from itself, rather than pull.
    pub fn solve(
        &mut self,
        grid: &mut StaggeredGrid,
        couplings: &[Coupling],
        is_first: bool,
        level: Level,
        parallel: bool,
    ) {
        let (layout, Self { pressure, spread, blocks, diagonal, preconditioner }) = (grid.layout, self);
        for coupling in couplings {
            for &(cell, row) in &coupling.cells {
                preconditioner[cell] = (preconditioner[cell].recip() + dot(row, row * coupling.mobility)).recip();
            }
        }
        let conductances = grid.faces.each_ref().map(|faces| &faces.conductance[..]);
        let system = System { stride: layout.stride, blocks, conductances, diagonal, preconditioner, couplings };
        let (tolerance, limit) = (TOLERANCE * layout.side, if is_first { FIRST_ITERATIONS } else { MAX_ITERATIONS });
        join(
            parallel,
            || pressure.solve(level, system, tolerance, limit),
            || spread.solve(level, System { couplings: &[], ..system }, tolerance, SPREAD_ITERATIONS),
        );

        let (pressure, most) = (&mut pressure.solution, MAX_PRESSURE * layout.side);
        let coupled = couplings.iter().flat_map(|coupling| &coupling.cells);
        let kept: Vec<_> = coupled.map(|&(cell, _)| (cell, pressure[cell].clamp(-most, most))).collect();
        for &at in blocks.iter() {
            pressure[at..at + BLOCK].iter_mut().for_each(|value| *value = value.clamp(0.0, most));
        }
        kept.into_iter().for_each(|(cell, value)| pressure[cell] = value);
        for (axis, faces) in grid.faces.iter_mut().enumerate() {
            faces.apply_pressure(layout, &grid.blocks, axis, pressure);
        }
    }

    pub fn publish(&self, grid: &mut StaggeredGrid) {
        for (faces, step) in grid.faces.iter_mut().zip(grid.layout.steps()) {
            faces.publish(&grid.blocks, step, &self.spread.solution);
        }
    }
}
