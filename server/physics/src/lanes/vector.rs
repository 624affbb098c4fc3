//! Sixteen 2D vectors at once.

use std::{
    f32::consts::TAU,
    ops::{Add, Mul, Neg, Sub},
};

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use glam::Vec2;

use super::{Column, LoadLanes, Mask, Wide};
use crate::tolerance::TINY;

/// A vector in each lane, in memory.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Column2 {
    pub x: Column,
    pub y: Column,
}

impl Column2 {
    pub fn get(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x[lane], self.y[lane])
    }

    pub fn set(&mut self, lane: usize, value: Vec2) {
        (self.x[lane], self.y[lane]) = value.into();
    }
}

/// A vector in each lane, in registers. The methods mean what [`Vec2`]'s do.
#[derive(Clone, Copy)]
pub struct Wide2<S: Simd> {
    pub x: Wide<S>,
    pub y: Wide<S>,
}

impl<S: Simd> Wide2<S> {
    #[inline(always)]
    pub fn new(x: Wide<S>, y: Wide<S>) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn all(simd: S, value: Vec2) -> Self {
        Self::new(simd.all(value.x), simd.all(value.y))
    }

    /// The cosine and sine of each angle, from the half angle's Taylor series.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn from_angle(angle: Wide<S>) -> Self {
        let half = wrap_angles(angle) * 0.5;
        let (square, one) = (half * half, angle.simd.all(1.0));
        let (mut sine, mut cosine) = (one, one);
        for n in [12.0, 10.0, 8.0, 6.0, 4.0, 2.0] {
            sine = one - square * (1.0 / (n * (n + 1.0))) * sine;
            cosine = one - square * (1.0 / (n * (n - 1.0))) * cosine;
        }
        sine *= half;
        Self::new(one - sine * sine * 2.0, sine * cosine * 2.0)
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        Self::new(mask.select(yes.x, no.x), mask.select(yes.y, no.y))
    }

    #[inline(always)]
    pub fn to_column(self) -> Column2 {
        Column2 { x: self.x.to_array(), y: self.y.to_array() }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Wide<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn perp_dot(self, other: Self) -> Wide<S> {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs())
    }

    #[inline(always)]
    pub fn rotate(self, other: Self) -> Self {
        Self::new(self.x * other.x - self.y * other.y, self.y * other.x + self.x * other.y)
    }

    /// Undoes [`Self::rotate`].
    #[inline(always)]
    pub fn unrotate(self, other: Self) -> Self {
        Self::new(self.dot(other), self.perp_dot(other))
    }

    #[inline(always)]
    pub fn length_squared(self) -> Wide<S> {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> Wide<S> {
        self.length_squared().sqrt()
    }

    /// The direction, or straight up where there is none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn normalize(self) -> Self {
        let (square, simd) = (self.length_squared(), self.x.simd);
        Self::select(square.simd_gt(TINY), self * (simd.all(1.0) / square.sqrt()), Self::all(simd, Vec2::Y))
    }

    #[inline(always)]
    pub fn clamp_length_max(self, limit: Wide<S>) -> Self {
        let square = self.length_squared();
        let is_over = square.simd_gt(limit * limit);
        if is_over.any_true() { Self::select(is_over, self * (limit / square.sqrt()), self) } else { self }
    }
}

/// The same directions, between -π and π.
#[inline(always)]
pub fn wrap_angles<S: Simd>(angle: Wide<S>) -> Wide<S> {
    angle - (angle * (1.0 / TAU)).round_ties_even() * TAU
}

impl<S: Simd> Add for Wide2<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<S: Simd> Sub for Wide2<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<S: Simd> Neg for Wide2<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl<S: Simd, Factor: Copy> Mul<Factor> for Wide2<S>
where
    Wide<S>: Mul<Factor, Output = Wide<S>>,
{
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Factor) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}
