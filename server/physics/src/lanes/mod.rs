//! Sixteen values at once.
//!
//! Kernels are written once against these types and compiled for each instruction set. They use only operations that
//! IEEE 754 defines exactly (no fused multiply-add, no estimated reciprocal), so every processor gets the same bits.
//! Everything here is `inline(always)`: a call would leave the function that has the instruction set enabled.
//! A build with debug assertions uses only the baseline set, and calls the largest helpers. Inlined without optimisation,
//! they would overflow a thread's stack.

mod gather;
mod table;
mod transpose;
mod vector;

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};

pub use gather::{Offsets, gather, load, prefetch_beyond, scatter, store};
pub use table::Table;
pub use vector::{Column2, Wide2, wrap_angles};

use crate::tolerance::TINY;

/// The width of every kernel on every processor, so that rows are packed alike everywhere.
pub const LANES: usize = 16;

/// A number in each lane, in registers.
pub type Wide<S> = f32x16<S>;
/// A yes or no in each lane, in registers.
pub type Mask<S> = mask32x16<S>;
/// A number in each lane, in memory.
pub type Column = [f32; LANES];
/// An index or a set of flags in each lane, in memory.
pub type Indices = [u32; LANES];
/// A yes or no in each lane, in memory.
pub type Bits = u16;

/// Brings values into registers.
pub trait LoadLanes: Simd {
    #[inline(always)]
    fn all(self, value: f32) -> Wide<Self> {
        Wide::splat(self, value)
    }

    #[inline(always)]
    fn wide(self, column: &Column) -> Wide<Self> {
        Wide::load_array_ref(self, column)
    }

    #[inline(always)]
    fn wide2(self, column: &Column2) -> Wide2<Self> {
        Wide2::new(self.wide(&column.x), self.wide(&column.y))
    }

    #[inline(always)]
    fn indices(self, indices: &Indices) -> u32x16<Self> {
        u32x16::load_array_ref(self, indices)
    }

    #[inline(always)]
    fn mask(self, bits: Bits) -> Mask<Self> {
        Mask::from_bitmask(self, bits.into())
    }
}

impl<S: Simd> LoadLanes for S {}

#[inline(always)]
pub fn bits<S: Simd>(mask: Mask<S>) -> Bits {
    mask.to_bitmask() as Bits
}

/// `first` and the numbers after it.
#[inline(always)]
pub fn counting_from<S: Simd>(simd: S, first: usize) -> u32x16<S> {
    simd.indices(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]) + first as u32
}

/// The lanes that have any of `flags`.
#[inline(always)]
pub fn having<S: Simd>(values: u32x16<S>, flags: u32) -> Mask<S> {
    (values & flags).simd_ne(0)
}

/// One over each value, or zero where there is nothing to invert.
#[inline(always)]
pub fn inverse<S: Simd>(value: Wide<S>) -> Wide<S> {
    value.simd_gt(TINY).select(value.simd.all(1.0) / value, value.simd.all(0.0))
}

/// Zero in place of anything that overflowed. Impossible demands can do that, and it must not outlive their step.
#[inline(always)]
pub fn finite_or_zero<S: Simd>(value: Wide<S>) -> Wide<S> {
    value.abs().simd_lt(1e18).select(value, value.simd.all(0.0))
}

/// The lanes whose bit is set, lowest first.
pub fn each_lane(mut bits: Bits) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// The first `count` lanes.
#[inline(always)]
pub fn first_lanes(count: usize) -> Bits {
    ((1_u32 << count.min(LANES)) - 1) as Bits
}
