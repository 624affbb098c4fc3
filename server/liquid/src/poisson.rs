//! Solves `(L + G W Gᵀ) p = b` over the liquid cells, by conjugate gradients with a Jacobi preconditioner.
//!
//! `L` is the five-point Laplacian, weighted by the faces' conductances. `G` turns a body's motion into the flow that
//! it drives out of each cell, so `Gᵀ p` is the push on it, and `W` is its inverse mass. With the bodies in the system,
//! one that is far lighter than the liquid is as stable as a heavy one.
//!
//! The loops use only operations that IEEE 754 defines exactly, eight cells at a time on every processor.

use fearless_simd::{Level, f32x8, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec3A;

use crate::layout::{BLOCK, GridLayout};

/// How one body meets the liquid cells.
#[derive(Clone)]
pub struct Coupling {
    /// `W`: a cell's mass over the body's mass (twice), and over its moment of inertia.
    pub mobility: Vec3A,
    /// Each cell with its row of `G`.
    pub cells: Vec<(usize, Vec3A)>,
}

impl Coupling {
    /// `Gᵀ p`: the impulse and the angular impulse, over a cell's mass.
    #[inline(always)]
    pub fn push(&self, pressure: &[f32]) -> Vec3A {
        self.cells.iter().fold(Vec3A::ZERO, |push, &(cell, row)| push + row * pressure[cell])
    }
}

/// A dot product, added up in a fixed order.
#[inline(always)]
pub fn dot(a: Vec3A, b: Vec3A) -> f32 {
    a.x * b.x + a.y * b.y + a.z * b.z
}

/// The matrix.
#[derive(Clone, Copy)]
pub struct System<'a> {
    pub stride: usize,
    /// The first cell of each block that has liquid.
    pub blocks: &'a [usize],
    pub conductances: [&'a [f32]; 2],
    pub diagonal: &'a [f32],
    /// It is 0 in the cells that are not liquid, which keeps the solution 0 there.
    pub preconditioner: &'a [f32],
    pub couplings: &'a [Coupling],
}

/// One solve's vectors.
#[derive(Clone)]
pub struct PoissonSolver {
    /// The first guess, and then the answer.
    pub solution: Vec<f32>,
    /// The right-hand side, and then what is left of it.
    pub residual: Vec<f32>,
    direction: Vec<f32>,
    product: Vec<f32>,
}

impl PoissonSolver {
    pub fn new(layout: GridLayout) -> Self {
        let [solution, residual, direction, product] = [(); 4].map(|()| vec![0.0; layout.len()]);
        Self { solution, residual, direction, product }
    }

    /// Iterates until the residual's root mean square is about `tolerance`, or `limit` times.
    pub fn solve(&mut self, level: Level, system: System, tolerance: f32, limit: usize) {
        #[cfg(target_arch = "x86_64")]
        match level.as_avx2() {
            Some(simd) => self.iterate(simd, system, tolerance, limit),
            None => self.iterate(level.as_sse2().expect("every x86-64 processor has SSE2"), system, tolerance, limit),
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!(level, simd => self.iterate(simd, system, tolerance, limit));
    }

    #[simd]
    fn iterate<S: Simd>(&mut self, simd: S, system: System, tolerance: f32, limit: usize) {
        let length = self.solution.len();
        let (solution, residual) = (&mut self.solution[..length], &mut self.residual[..length]);
        let (direction, product) = (&mut self.direction[..length], &mut self.product[..length]);
        let (preconditioner, zero) = (&system.preconditioner[..length], f32x8::splat(simd, 0.0));
        let enough = tolerance * tolerance * (BLOCK * system.blocks.len()) as f32;

        system.multiply(simd, solution, product);
        let (mut length_of_step, mut last_error) = (1.0, f32::INFINITY);
        for _ in 0..limit {
            let mut error = zero;
            for &at in system.blocks {
                let left = load(simd, residual, at) - load(simd, product, at) * length_of_step;
                store(residual, at, left);
                error += left * left * load(simd, preconditioner, at);
            }
            let error = total(error);
            if !(enough..f32::MAX).contains(&error) {
                break;
            }
            let kept = error / std::mem::replace(&mut last_error, error);
            for &at in system.blocks {
                let steepest = load(simd, residual, at) * load(simd, preconditioner, at);
                store(direction, at, steepest + load(simd, direction, at) * kept);
            }
            length_of_step = error / system.multiply(simd, direction, product);
            if !(f32::MIN_POSITIVE..f32::MAX).contains(&length_of_step) {
                break;
            }
            for &at in system.blocks {
                store(solution, at, load(simd, solution, at) + load(simd, direction, at) * length_of_step);
            }
        }
        system.blocks.iter().for_each(|&at| direction[at..at + BLOCK].fill(0.0));
    }
}

impl System<'_> {
    /// Writes the matrix times `vector`, and returns the dot product of the two.
    #[inline(always)]
    fn multiply<S: Simd>(&self, simd: S, vector: &[f32], product: &mut [f32]) -> f32 {
        let (length, stride) = (vector.len(), self.stride);
        let (x, y, diagonal) =
            (&self.conductances[0][..length], &self.conductances[1][..length], &self.diagonal[..length]);
        let mut energy = f32x8::splat(simd, 0.0);
        for &at in self.blocks {
            let own = load(simd, vector, at);
            let across =
                load(simd, x, at) * load(simd, vector, at - 1) + load(simd, x, at + 1) * load(simd, vector, at + 1);
            let below = load(simd, y, at) * load(simd, vector, at - stride);
            let above = load(simd, y, at + stride) * load(simd, vector, at + stride);
            let outflow = own * load(simd, diagonal, at) - (across + (below + above));
            store(product, at, outflow);
            energy += own * outflow;
        }
        let mut energy = total(energy);
        for coupling in self.couplings {
            let push = coupling.push(vector);
            let motion = push * coupling.mobility;
            coupling.cells.iter().for_each(|&(cell, row)| product[cell] += dot(row, motion));
            energy += dot(push, motion);
        }
        energy
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, field: &[f32], at: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &field[at..at + BLOCK])
}

#[inline(always)]
fn store<S: Simd>(field: &mut [f32], at: usize, values: f32x8<S>) {
    values.store_slice(&mut field[at..at + BLOCK]);
}

/// Lane by lane, since the order of a vector's own sum depends on the processor.
#[inline(always)]
fn total<S: Simd>(values: f32x8<S>) -> f32 {
    values.to_array().iter().sum()
}
