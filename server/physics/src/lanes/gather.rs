//! Turns sixteen records of four numbers into four columns, and back.
//!
//! One 16-byte load per record and a transpose is several times faster than a hardware gather per field.
//!
//! This is the engine's only `unsafe`. It swaps sixteen bounds checks for one vector comparison of all sixteen
//! indices, made just before they are used.
#![expect(unsafe_code)]

use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_mut, cast_ref};
use fearless_simd::{f32x4, prelude::*};

use super::{Indices, LANES, LoadLanes, Wide, transpose::transpose};

/// Bytes in a record.
const RECORD: u32 = 16;

/// Sixteen indices kept as byte offsets, which saves the hottest loops a shift for each. Always multiples of a record.
#[derive(Clone, Copy, Zeroable)]
#[repr(transparent)]
pub struct Offsets(Indices);

impl Offsets {
    pub fn get(&self, lane: usize) -> u32 {
        self.0[lane] / RECORD
    }

    pub fn set(&mut self, lane: usize, index: u32) {
        self.0[lane] = index * RECORD;
    }
}

/// Picks sixteen records.
///
/// # Safety
/// Each number times `BYTES` is a multiple of a record, and `numbers` returns the same numbers every time.
pub unsafe trait Pick {
    const BYTES: usize;
    fn numbers(&self) -> &Indices;
}

// SAFETY: `BYTES` is a whole record.
unsafe impl Pick for Indices {
    const BYTES: usize = RECORD as usize;

    #[inline(always)]
    fn numbers(&self) -> &Indices {
        self
    }
}

// SAFETY: only `set` writes an offset, and it multiplies by a record.
unsafe impl Pick for Offsets {
    const BYTES: usize = 1;

    #[inline(always)]
    fn numbers(&self) -> &Indices {
        &self.0
    }
}

/// The fields of the picked records, one column each.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn gather<S: Simd, T: Pod>(simd: S, records: &[T], at: &impl Pick) -> [Wide<S>; 4] {
    check(simd, records, at);
    // SAFETY: `check` found every offset to be that of a record.
    columns(
        simd,
        #[inline(always)]
        |lane| unsafe { &*records.as_ptr().byte_add(offset(at, lane)) },
    )
}

/// Writes columns back to the picked records.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn scatter<S: Simd, T: Pod>(simd: S, records: &mut [T], at: &impl Pick, columns: [Wide<S>; 4]) {
    check(simd, records, at);
    // SAFETY: `check` found every offset to be that of a record, and each reference ends before the next is made.
    each_record(
        columns,
        #[inline(always)]
        |lane, record| record.store_array(cast_mut(unsafe { &mut *records.as_mut_ptr().byte_add(offset(at, lane)) })),
    );
}

#[inline(always)]
fn check<S: Simd, T, P: Pick>(simd: S, records: &[T], at: &P) {
    const { assert!(size_of::<T>() == RECORD as usize) };
    // Truncating the length can only make the check stricter.
    let end = (size_of_val(records) / P::BYTES) as u32;
    assert!(simd.indices(at.numbers()).simd_lt(end).all_true(), "a lane points past its table");
}

/// Left to itself, the compiler picks each number out of the vector that `check` loaded and parks it on the stack for
/// next time, which is twice as slow as reading it again.
#[inline(always)]
fn offset<P: Pick>(at: &P, lane: usize) -> usize {
    // SAFETY: a reference is valid to read.
    unsafe { std::ptr::read_volatile(&at.numbers()[lane]) as usize * P::BYTES }
}

/// Asks for some bytes of the row after next.
#[inline(always)]
pub fn prefetch_beyond<Row>(row: &Row, bytes: Range<usize>) {
    let ahead = std::ptr::from_ref(row).wrapping_add(2).cast::<i8>();
    for line in bytes.step_by(64).map(|offset| ahead.wrapping_add(offset)) {
        // SAFETY: a prefetch reads nothing and cannot fault, and every x86-64 processor has it.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(line);
        }
        _ = line;
    }
}

/// The fields of sixteen neighbouring records.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn load<S: Simd, T: Pod>(simd: S, records: &[T; LANES]) -> [Wide<S>; 4] {
    columns(
        simd,
        #[inline(always)]
        |lane| &records[lane],
    )
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn store<S: Simd, T: Pod>(records: &mut [T; LANES], columns: [Wide<S>; 4]) {
    each_record(
        columns,
        #[inline(always)]
        |lane, record| record.store_array(cast_mut(&mut records[lane])),
    );
}

#[inline(always)]
fn columns<'a, S: Simd, T: Pod>(simd: S, record: impl Fn(usize) -> &'a T) -> [Wide<S>; 4] {
    let mut rows = [simd.all(0.0); 4];
    for (k, row) in rows.iter_mut().enumerate() {
        let low = quad(simd, record(k)).combine(quad(simd, record(k + 4)));
        *row = low.combine(quad(simd, record(k + 8)).combine(quad(simd, record(k + 12))));
    }
    transpose(rows)
}

#[inline(always)]
fn quad<S: Simd, T: Pod>(simd: S, record: &T) -> f32x4<S> {
    f32x4::load_array_ref(simd, cast_ref(record))
}

#[inline(always)]
fn each_record<S: Simd>(columns: [Wide<S>; 4], mut put: impl FnMut(usize, f32x4<S>)) {
    for (k, row) in transpose(columns).iter().enumerate() {
        let (low, high) = row.split();
        let ((first, second), (third, fourth)) = (low.split(), high.split());
        put(k, first);
        put(k + 4, second);
        put(k + 8, third);
        put(k + 12, fourth);
    }
}
