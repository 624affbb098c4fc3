//! The two bodies of a constraint: which slots they are in, and their velocities while a row is solved.
//!
//! A constraint's Jacobian `J` maps the bodies' velocities to the rate at which it changes. For a direction `n`, and
//! arms `rA` and `rB` from each pivot to the point where it acts:
//!
//! ```text
//! J v      = n · (vB − vA) + ωB (rB × n) − ωA (rA × n)
//! J M⁻¹ Jᵀ = 1/mA + 1/mB + (rA × n)² / IA + (rB × n)² / IB        the inverse of the effective mass
//! v       += M⁻¹ Jᵀ λ                                             applying an impulse λ
//! ```

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::GroupId;
use crate::{
    Kind,
    lanes::{Bits, Column, Indices, LANES, LoadLanes, Offsets, Wide, Wide2, gather, scatter},
    slots::{Motion, REGION, Slots},
};

/// One constraint's bodies.
#[derive(Clone, Copy, Default)]
pub struct BodyIndices {
    /// Among all slots, for reading poses.
    pub slots: [u32; 2],
    /// Among the group's own slots, for velocities. A fixed body is the group's blank.
    pub locals: [u32; 2],
    /// Whether each can be pushed. Only then can it not share a row with itself.
    pub dynamic: [bool; 2],
}

impl BodyIndices {
    /// Also returns the group that the constraint belongs to. At least one body is dynamic.
    #[inline(always)]
    pub fn new(slots: [u32; 2], kinds: [Kind; 2], all: &Slots) -> (GroupId, Self) {
        debug_assert!(kinds.contains(&Kind::Dynamic));
        let [a, b] = [0, 1].map(|side| slots[if kinds[side] == Kind::Fixed { 1 - side } else { side }] as usize);
        let (group, first) = if a / REGION == b / REGION {
            (GroupId::Region(a / REGION), (a - a % REGION) as u32)
        } else if all.tier_of(a) == all.tier_of(b) {
            (GroupId::Border(all.tier_of(a)), 0)
        } else {
            (GroupId::CrossTier, 0)
        };
        let locals = [0, 1].map(|side| if kinds[side] == Kind::Fixed { 0 } else { slots[side] - first });
        (group, Self { slots, locals, dynamic: kinds.map(|kind| kind == Kind::Dynamic) })
    }
}

/// Sixteen constraints' bodies.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct BodyColumns {
    pub slots: [Indices; 2],
    pub inverse_inertias: [Column; 2],
    pub locals: [Offsets; 2],
}

impl BodyColumns {
    pub fn put(&mut self, lane: usize, bodies: &BodyIndices) {
        for side in 0..2 {
            self.slots[side][lane] = bodies.slots[side];
            self.locals[side].set(lane, bodies.locals[side]);
        }
    }

    #[inline(always)]
    pub fn slots_in(&self, lane: usize) -> [usize; 2] {
        [self.slots[0][lane] as usize, self.slots[1][lane] as usize]
    }

    /// The lanes that have this slot on either side.
    pub fn lanes_with(&self, slot: usize) -> Bits {
        let has = |lane: usize| (self.slots[0][lane] == slot as u32) | (self.slots[1][lane] == slot as u32);
        (0..LANES).fold(0, |lanes, lane| lanes | Bits::from(has(lane)) << lane)
    }

    #[inline(always)]
    pub fn locals_in(&self, lane: usize) -> [u32; 2] {
        [self.locals[0].get(lane), self.locals[1].get(lane)]
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, motion: &[Motion]) -> BodyPair<S> {
        BodyPair { a: self.side(simd, motion, 0), b: self.side(simd, motion, 1) }
    }

    #[inline(always)]
    fn side<S: Simd>(&self, simd: S, motion: &[Motion], side: usize) -> Side<S> {
        let [x, y, spin, inverse_mass] = gather(simd, motion, &self.locals[side]);
        Side {
            velocity: Wide2::new(x, y),
            spin,
            inverse_mass,
            inverse_inertia: simd.wide(&self.inverse_inertias[side]),
        }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&self, motion: &mut [Motion], BodyPair { a, b }: BodyPair<S>) {
        scatter(a.spin.simd, motion, &self.locals[0], [a.velocity.x, a.velocity.y, a.spin, a.inverse_mass]);
        scatter(b.spin.simd, motion, &self.locals[1], [b.velocity.x, b.velocity.y, b.spin, b.inverse_mass]);
    }
}

#[derive(Clone, Copy)]
pub struct Side<S: Simd> {
    pub velocity: Wide2<S>,
    pub spin: Wide<S>,
    pub inverse_mass: Wide<S>,
    pub inverse_inertia: Wide<S>,
}

#[derive(Clone, Copy)]
pub struct WideJacobian<S: Simd> {
    /// `n`.
    pub linear: Wide2<S>,
    /// What the first body has in place of `n`, as at the other end of a rope over a pulley.
    pub linear_a: Option<Wide2<S>>,
    /// `r × n` for each body. `None` where `n` runs through both pivots, which the compiler then leaves out altogether.
    pub angular: Option<[Wide<S>; 2]>,
}

#[derive(Clone, Copy)]
pub struct BodyPair<S: Simd> {
    pub a: Side<S>,
    pub b: Side<S>,
}

impl<S: Simd> BodyPair<S> {
    /// `J v`: how fast the second body moves away from the first.
    #[inline(always)]
    pub fn speed(&self, jacobian: WideJacobian<S>) -> Wide<S> {
        let speed = match jacobian.linear_a {
            Some(linear_a) => self.b.velocity.dot(jacobian.linear) - self.a.velocity.dot(linear_a),
            None => (self.b.velocity - self.a.velocity).dot(jacobian.linear),
        };
        match jacobian.angular {
            Some([a, b]) => speed + (self.b.spin * b - self.a.spin * a),
            None => speed,
        }
    }

    /// `J M⁻¹ Jᵀ`: how much that speed grows for each unit of impulse.
    #[inline(always)]
    pub fn inverse_mass(&self, jacobian: WideJacobian<S>) -> Wide<S> {
        let squared = jacobian.linear.length_squared();
        let linear = match jacobian.linear_a {
            Some(linear_a) => self.a.inverse_mass * linear_a.length_squared() + self.b.inverse_mass * squared,
            None => (self.a.inverse_mass + self.b.inverse_mass) * squared,
        };
        match jacobian.angular {
            Some([a, b]) => linear + self.a.inverse_inertia * a * a + self.b.inverse_inertia * b * b,
            None => linear,
        }
    }

    /// Pushes the second body along the Jacobian and the first against it.
    #[inline(always)]
    pub fn apply_impulse(&mut self, jacobian: WideJacobian<S>, impulse: Wide<S>) {
        let on_b = jacobian.linear * impulse;
        match jacobian.linear_a {
            Some(linear_a) => self.apply_linear_impulse(linear_a * impulse, on_b),
            None => self.apply_linear_impulse(on_b, on_b),
        }
        if let Some([a, b]) = jacobian.angular {
            self.apply_angular_impulse(a * impulse, b * impulse);
        }
    }

    #[inline(always)]
    pub fn apply_linear_impulse(&mut self, against_a: Wide2<S>, on_b: Wide2<S>) {
        self.a.velocity = self.a.velocity - against_a * self.a.inverse_mass;
        self.b.velocity = self.b.velocity + on_b * self.b.inverse_mass;
    }

    #[inline(always)]
    pub fn apply_angular_impulse(&mut self, against_a: Wide<S>, on_b: Wide<S>) {
        self.a.spin -= against_a * self.a.inverse_inertia;
        self.b.spin += on_b * self.b.inverse_inertia;
    }
}
