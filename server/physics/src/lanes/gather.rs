//! Turns sixteen records of four numbers into four columns, and back.
//!
//! One 16-byte load per record and a transpose is several times faster than a hardware gather per field.
//!
//! This is the engine's only `unsafe`. It swaps sixteen bounds checks for one vector comparison of all sixteen
//! indices, made just before they are used.
#![expect(unsafe_code)]

use bytemuck::{Pod, cast, cast_ref};
use fearless_simd::{f32x4, prelude::*};

use super::{Indices, LANES, Load, Wide};

/// The fields of `records[at[lane]]`, one column each.
#[inline(always)]
pub fn gather<S: Simd, T: Pod>(simd: S, records: &[T], at: &Indices) -> [Wide<S>; 4] {
    check(simd, records.len(), at);
    let mut picked = [T::zeroed(); LANES];
    for lane in 0..LANES {
        // SAFETY: `check` found every index below the length.
        picked[lane] = unsafe { *records.get_unchecked(at[lane] as usize) };
    }
    load(simd, &picked)
}

/// Writes columns back to `records[at[lane]]`.
#[inline(always)]
pub fn scatter<S: Simd, T: Pod>(simd: S, records: &mut [T], at: &Indices, columns: [Wide<S>; 4]) {
    check(simd, records.len(), at);
    for (lane, record) in to_records(columns).into_iter().enumerate() {
        // SAFETY: `check` found every index below the length.
        unsafe { *records.get_unchecked_mut(at[lane] as usize) = cast(record.to_array()) };
    }
}

#[inline(always)]
fn check<S: Simd>(simd: S, length: usize, at: &Indices) {
    // Truncating the length can only make the check stricter.
    assert!(simd.indices(at).simd_lt(length as u32).all_true(), "a lane points past its table");
}

/// The fields of sixteen neighbouring records.
#[inline(always)]
pub fn load<S: Simd, T: Pod>(simd: S, records: &[T; LANES]) -> [Wide<S>; 4] {
    let mut rows = [simd.all(0.0); 4];
    for (k, row) in rows.iter_mut().enumerate() {
        let low = quad(simd, &records[k]).combine(quad(simd, &records[k + 4]));
        *row = low.combine(quad(simd, &records[k + 8]).combine(quad(simd, &records[k + 12])));
    }
    transpose(rows)
}

#[inline(always)]
pub fn store<S: Simd, T: Pod>(records: &mut [T; LANES], columns: [Wide<S>; 4]) {
    for (lane, record) in to_records(columns).into_iter().enumerate() {
        records[lane] = cast(record.to_array());
    }
}

#[inline(always)]
fn quad<S: Simd, T: Pod>(simd: S, record: &T) -> f32x4<S> {
    f32x4::load_array_ref(simd, cast_ref(record))
}

#[inline(always)]
fn to_records<S: Simd>(columns: [Wide<S>; 4]) -> [f32x4<S>; LANES] {
    let mut records = [f32x4::splat(columns[0].simd, 0.0); LANES];
    for (k, row) in transpose(columns).into_iter().enumerate() {
        let (low, high) = row.split();
        (records[k], records[k + 4]) = low.split();
        (records[k + 8], records[k + 12]) = high.split();
    }
    records
}

/// Transposes four 4×4 blocks side by side. No value leaves its 128-bit block, which is the cheap kind of shuffle.
#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [Wide<S>; 4]) -> [Wide<S>; 4] {
    let (ac_low, ac_high) = (zip_blocks::<S, 0>(a, c), zip_blocks::<S, 2>(a, c));
    let (bd_low, bd_high) = (zip_blocks::<S, 0>(b, d), zip_blocks::<S, 2>(b, d));
    [
        zip_blocks::<S, 0>(ac_low, bd_low),
        zip_blocks::<S, 2>(ac_low, bd_low),
        zip_blocks::<S, 0>(ac_high, bd_high),
        zip_blocks::<S, 2>(ac_high, bd_high),
    ]
}

/// Interleaves two lanes of `a` and `b`, starting at `FROM`, in each block of four.
#[inline(always)]
fn zip_blocks<S: Simd, const FROM: usize>(a: Wide<S>, b: Wide<S>) -> Wide<S> {
    let mut zipped = [0.0; LANES];
    for block in [0, 4, 8, 12] {
        let from = block + FROM;
        zipped[block..block + 4].copy_from_slice(&[a[from], b[from], a[from + 1], b[from + 1]]);
    }
    a.simd.wide(&zipped)
}
