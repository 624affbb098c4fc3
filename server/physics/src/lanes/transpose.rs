//! The one operation that is written for each instruction set, because the library has no portable form of it.

use fearless_simd::{f32x8, prelude::*};

use super::Wide;

/// Transposes four 4×4 blocks side by side. No value leaves its 128-bit block, which is the cheap kind of shuffle.
#[inline(always)]
pub fn transpose<S: Simd>([a, b, c, d]: [Wide<S>; 4]) -> [Wide<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (zip_blocks(a, c), zip_blocks(b, d));
    let ((first, second), (third, fourth)) = (zip_blocks(ac_low, bd_low), zip_blocks(ac_high, bd_high));
    [first, second, third, fourth]
}

/// Interleaves the low halves of each block of four, and the high halves.
#[inline(always)]
fn zip_blocks<S: Simd>(a: Wide<S>, b: Wide<S>) -> (Wide<S>, Wide<S>) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = a.simd.level().as_avx512() {
        let [low, high] = x86::zip_512(avx512, a.as_array(), b.as_array());
        return (Wide::load_array(a.simd, low), Wide::load_array(a.simd, high));
    }
    let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
    let (low, high) = (zip_half(a_low, b_low), zip_half(a_high, b_high));
    (low.0.combine(high.0), low.1.combine(high.1))
}

#[inline(always)]
fn zip_half<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        let [low, high] = x86::zip_256(avx2, a.as_array(), b.as_array());
        return (f32x8::load_array(a.simd, low), f32x8::load_array(a.simd, high));
    }
    let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
    let (low, high) = (a_low.interleave(b_low), a_high.interleave(b_high));
    (low.0.combine(high.0), low.1.combine(high.1))
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps, _mm512_unpackhi_ps, _mm512_unpacklo_ps};

    use bytemuck::cast;
    use fearless_simd::kernel;

    kernel!(
        #[inline(always)]
        pub fn zip_512(_simd: Avx512, a: &[f32; 16], b: &[f32; 16]) -> [[f32; 16]; 2] {
            cast([_mm512_unpacklo_ps(cast(*a), cast(*b)), _mm512_unpackhi_ps(cast(*a), cast(*b))])
        }
    );

    kernel!(
        #[inline(always)]
        pub fn zip_256(_simd: Avx2, a: &[f32; 8], b: &[f32; 8]) -> [[f32; 8]; 2] {
            cast([_mm256_unpacklo_ps(cast(*a), cast(*b)), _mm256_unpackhi_ps(cast(*a), cast(*b))])
        }
    );
}
