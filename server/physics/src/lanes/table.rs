//! A growable array that kernels can walk without a ragged end.

use std::{
    marker::PhantomData,
    ops::{Deref, DerefMut},
};

use bytemuck::{Pod, Zeroable};

use super::LANES;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u32; LANES]);

/// A slice that starts on a cache line and holds a multiple of [`LANES`] items.
#[derive(Clone)]
pub struct Table<T> {
    lines: Vec<CacheLine>,
    item: PhantomData<T>,
}

impl<T: Pod> Table<T> {
    /// Makes room for `count` items. Any new ones are `filler`.
    pub fn cover(&mut self, count: usize, filler: T) {
        let old = self.len();
        if count > old {
            let bytes = count.next_multiple_of(LANES) * size_of::<T>();
            self.lines.resize(bytes / size_of::<CacheLine>(), CacheLine::zeroed());
            self[old..].fill(filler);
        }
    }

    /// The items, sixteen at a time.
    #[inline(always)]
    pub fn groups(&self) -> &[[T; LANES]] {
        self.as_chunks().0
    }

    #[inline(always)]
    pub fn groups_mut(&mut self) -> &mut [[T; LANES]] {
        self.as_chunks_mut().0
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { lines: Vec::new(), item: PhantomData }
    }
}

impl<T: Pod> Deref for Table<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.lines)
    }
}

impl<T: Pod> DerefMut for Table<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.lines)
    }
}
