//! Turns sixteen records of four numbers into four columns, and back.
//!
//! One 16-byte load per record and a transpose is several times faster than a hardware gather per field.
//!
//! This is the engine's only `unsafe`. It swaps sixteen bounds checks for one vector comparison of all sixteen
//! indices, made just before they are used.
#![expect(unsafe_code)]

use bytemuck::{Pod, cast_mut, cast_ref};
use fearless_simd::{f32x4, prelude::*};

use super::{Indices, LANES, Load, Wide, transpose::transpose};

/// The fields of `records[at[lane]]`, one column each.
#[inline(always)]
pub fn gather<S: Simd, T: Pod>(simd: S, records: &[T], at: &Indices) -> [Wide<S>; 4] {
    check(simd, records.len(), at);
    // SAFETY: `check` found every index below the length.
    columns(
        simd,
        #[inline(always)]
        |lane| unsafe { records.get_unchecked(index(at, lane)) },
    )
}

/// Writes columns back to `records[at[lane]]`.
#[inline(always)]
pub fn scatter<S: Simd, T: Pod>(simd: S, records: &mut [T], at: &Indices, columns: [Wide<S>; 4]) {
    check(simd, records.len(), at);
    // SAFETY: `check` found every index below the length.
    each_record(
        columns,
        #[inline(always)]
        |lane, record| record.store_array(cast_mut(unsafe { records.get_unchecked_mut(index(at, lane)) })),
    );
}

#[inline(always)]
fn check<S: Simd>(simd: S, length: usize, at: &Indices) {
    // Truncating the length can only make the check stricter.
    assert!(simd.indices(at).simd_lt(length as u32).all_true(), "a lane points past its table");
}

/// Reads an index from memory. Left to itself, the compiler picks each one out of the vector that `check` loaded and
/// parks it on the stack for next time, which is twice as slow.
#[inline(always)]
fn index(at: &Indices, lane: usize) -> usize {
    // SAFETY: a reference is valid to read.
    unsafe { std::ptr::read_volatile(&at[lane]) as usize }
}

/// The fields of sixteen neighbouring records.
#[inline(always)]
pub fn load<S: Simd, T: Pod>(simd: S, records: &[T; LANES]) -> [Wide<S>; 4] {
    columns(
        simd,
        #[inline(always)]
        |lane| &records[lane],
    )
}

#[inline(always)]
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
