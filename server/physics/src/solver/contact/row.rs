//! Sixteen contacts, as the kernels read them.

use std::{mem::offset_of, ops::Range};

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use glam::Vec2;

use super::cache::CachedPlacement;
use crate::{
    lanes::{Bits, Column, Column2, Indices, LANES, LoadLanes, Mask, Wide, Wide2, prefetch_beyond},
    parts::NULL_PART,
    slots::DeltaPose,
    solver::body_pair::{BodyColumns, WideJacobian},
    tolerance::MAX_SCALE,
};

/// What is special about a contact. Where there are two flags, one is for each side.
pub mod flag {
    /// The side's part may lie flush with another.
    pub const SEAMED: [u32; 2] = [1 << 0, 1 << 1];
    /// The side is a fixed or scripted body, which the other must never pass through.
    pub const SCENERY: [u32; 2] = [1 << 2, 1 << 3];
    /// Someone wants to know when it touches.
    pub const REPORTED: u32 = 1 << 4;
    /// The first side is a boundary's wall, which takes the other's friction.
    pub const WALL: u32 = 1 << 5;
    /// The first side's restitution replaces the other's.
    pub const OWN_RESTITUTION: u32 = 1 << 6;
    /// The side's body is dynamic and has a joint.
    pub const JOINTED: [u32; 2] = [1 << 7, 1 << 8];
    /// The next step is to give it an allowance for its overlap.
    pub const NEEDS_ALLOWANCE: u32 = 1 << 9;
    /// It has an allowance.
    pub const HAS_ALLOWANCE: u32 = 1 << 10;
    /// It has its static friction.
    pub const AT_REST: u32 = 1 << 11;

    pub const fn both([first, second]: [u32; 2]) -> u32 {
        first | second
    }
}

/// One point of sixteen contacts.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Point {
    /// Now; negative in an overlap. Kept up to date only in rows with an active lane.
    pub separation: Column,
    /// Impulses in one substep, and effective masses.
    pub normal_impulse: Column,
    pub normal_mass: Column,
    pub tangent_impulse: Column,
    pub tangent_mass: Column,
    /// The separation if neither body had moved in this step.
    pub base_separation: Column,
    /// `r × t` and `r × n` for each body.
    pub tangent_angular: [Column; 2],
    pub angular: [Column; 2],
    /// The separation when the manifold was found.
    pub cached_separation: Column,
    /// Metres of overlap that the solver ignores. See [`super::allowance`].
    pub allowance: Column,
}

/// An empty lane is all zero: it joins the blank slot to itself and does nothing.
///
/// The more often a field is needed, the later it comes, so that each pass reads few unbroken stretches.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Row<Points>
where
    Points: ?Sized,
{
    /// How fast they were closing when the step began. Kept only in rows with a reported lane.
    pub closing: Column,
    pub outlines: [Indices; 2],
    pub cached: CachedPlacement,
    pub parts: [Indices; 2],
    pub flags: Indices,
    pub restitution: Column,
    pub friction: Column,
    pub bodies: BodyColumns,
    pub normal: Column2,
    /// See [`crate::tolerance`].
    pub size: Column,
    pub status: Status,
    pub points: Points,
}

/// A row with any number of points.
pub type AnyRow = Row<[Point]>;

/// A row's state in this step.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Status {
    /// Lanes whose manifold has been found since their contact was put in them.
    pub prepared: Bits,
    /// Lanes that are in use and are no ghost collision.
    pub enabled: Bits,
    /// Lanes that the soft solver handles: the inelastic ones, and those that bear a load.
    pub active: Bits,
    /// Lanes in use that have no restitution.
    pub inelastic: Bits,
    /// Lanes with an impact in the coming substep.
    pub impending: Bits,
    /// Lanes that have touched in this step.
    pub touched: Bits,
    /// Lanes whose normal is that of a face of the second part.
    pub flipped: Bits,
    /// Whether every lane is a pair of balls.
    pub balls: bool,
    /// Whether any lane has a seamed side, has a side that is scenery, or is reported.
    pub seamed: bool,
    pub has_scenery: bool,
    pub reported: bool,
}

impl Point {
    /// The normal of `BALLS` runs through both pivots.
    #[inline(always)]
    pub fn normal_jacobian<S: Simd, const BALLS: bool>(&self, normal: Wide2<S>) -> WideJacobian<S> {
        let simd = normal.x.simd;
        let angular = if BALLS { None } else { Some([simd.wide(&self.angular[0]), simd.wide(&self.angular[1])]) };
        WideJacobian { linear: normal, linear_a: None, angular }
    }

    #[inline(always)]
    pub fn tangent_jacobian<S: Simd>(&self, normal: Wide2<S>) -> WideJacobian<S> {
        let simd = normal.x.simd;
        WideJacobian {
            linear: normal.perp(),
            linear_a: None,
            angular: Some([simd.wide(&self.tangent_angular[0]), simd.wide(&self.tangent_angular[1])]),
        }
    }

    /// From one side's pivot to the point on its surface.
    pub fn anchor(&self, lane: usize, side: usize, normal: Vec2) -> Vec2 {
        normal * self.tangent_angular[side][lane] - normal.perp() * self.angular[side][lane]
    }

    pub fn separation_after(&self, lane: usize, normal: Vec2, [a, b]: [DeltaPose; 2]) -> f32 {
        self.base_separation[lane]
            + normal.dot(b.translation - a.translation)
            + (b.rotation * self.angular[1][lane] - a.rotation * self.angular[0][lane])
    }
}

impl AnyRow {
    /// The lanes that hold a contact with any of `flags`.
    pub fn flagged(&self, flags: u32) -> impl Iterator<Item = usize> + '_ {
        (0..LANES).filter(move |&lane| self.flags[lane] & flags != 0)
    }

    pub fn occupied(&self) -> impl Iterator<Item = usize> + '_ {
        (0..LANES).take_while(|&lane| self.parts[0][lane] != NULL_PART)
    }

    pub fn parts_in(&self, lane: usize) -> [u32; 2] {
        [self.parts[0][lane], self.parts[1][lane]]
    }

    pub fn scale_in(&self, lane: usize) -> f32 {
        self.size[lane].min(MAX_SCALE)
    }
}

impl<const POINTS: usize> Row<[Point; POINTS]> {
    /// Asks for what preparing the row after next will touch. Balls need less.
    #[inline(always)]
    pub fn prefetch_to_prepare(&self, balls: bool) {
        prefetch_beyond(
            self,
            if balls { offset_of!(Self, parts) } else { offset_of!(Self, cached) }..offset_of!(Self, points),
        );
        self.prefetch_in_points(0..if balls { offset_of!(Point, angular) } else { offset_of!(Point, allowance) });
    }

    /// Each pass of a substep asks only for what it is the first to read, which spreads the traffic over both.
    #[inline(always)]
    pub fn prefetch_to_solve(&self, balls: bool) {
        prefetch_beyond(self, offset_of!(Self, bodies.locals)..offset_of!(Self, points));
        self.prefetch_in_points(0..offset_of!(Point, tangent_impulse));
        if !balls {
            prefetch_beyond(self, offset_of!(Self, bodies.inverse_inertias)..offset_of!(Self, bodies.locals));
            self.prefetch_in_points(offset_of!(Point, angular)..offset_of!(Point, cached_separation));
        }
    }

    #[inline(always)]
    pub fn prefetch_to_relax(&self, balls: bool) {
        prefetch_beyond(self, offset_of!(Self, friction)..offset_of!(Self, bodies));
        self.prefetch_in_points(offset_of!(Point, tangent_impulse)..offset_of!(Point, angular));
        if balls {
            prefetch_beyond(self, offset_of!(Self, bodies.inverse_inertias)..offset_of!(Self, bodies.locals));
        }
    }

    #[inline(always)]
    fn prefetch_in_points(&self, bytes: Range<usize>) {
        for point in 0..POINTS {
            let start = offset_of!(Self, points) + point * size_of::<Point>();
            prefetch_beyond(self, start + bytes.start..start + bytes.end);
        }
    }

    #[inline(always)]
    pub fn in_use<S: Simd>(&self, simd: S) -> Mask<S> {
        simd.indices(&self.parts[0]).simd_ne(NULL_PART)
    }

    #[inline(always)]
    pub fn scale<S: Simd>(&self, simd: S) -> Wide<S> {
        simd.wide(&self.size).min(MAX_SCALE)
    }
}
