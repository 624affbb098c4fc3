//! The two bodies of a constraint: which slots they are in, and their velocities while a row is solved.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::GroupId;
use crate::{
    Kind,
    lanes::{Column, Indices, Load, Offsets, Wide, Wide2, gather, scatter},
    slots::{Motion, REGION},
};

/// One constraint's bodies.
#[derive(Clone, Copy, Default)]
pub struct Link {
    /// Among all slots, for reading poses.
    pub slots: [u32; 2],
    /// Among the group's own slots, for velocities. A fixed body is the group's blank.
    pub locals: [u32; 2],
    /// Whether each can be pushed. Only then can it not share a row with itself.
    pub dynamic: [bool; 2],
}

impl Link {
    /// At least one body is dynamic.
    pub fn new(slots: [u32; 2], kinds: [Kind; 2]) -> (GroupId, Self) {
        let [a, b] = [0, 1].map(|side| (kinds[side] != Kind::Fixed).then_some(slots[side] as usize / REGION));
        let group = if a.zip(b).is_some_and(|(a, b)| a != b) { None } else { a.or(b) };
        let first = (group.unwrap_or(0) * REGION) as u32;
        let locals = [0, 1].map(|side| if kinds[side] == Kind::Fixed { 0 } else { slots[side] - first });
        (group, Self { slots, locals, dynamic: kinds.map(|kind| kind == Kind::Dynamic) })
    }
}

/// Sixteen constraints' bodies.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Links {
    pub slots: [Indices; 2],
    pub locals: [Offsets; 2],
    pub inverse_inertias: [Column; 2],
}

impl Links {
    pub fn put(&mut self, lane: usize, link: &Link) {
        for side in 0..2 {
            self.slots[side][lane] = link.slots[side];
            self.locals[side].set(lane, link.locals[side]);
        }
    }

    #[inline(always)]
    pub fn locals_in(&self, lane: usize) -> [u32; 2] {
        [self.locals[0].get(lane), self.locals[1].get(lane)]
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, motion: &[Motion]) -> Pair<S> {
        Pair { a: self.side(simd, motion, 0), b: self.side(simd, motion, 1) }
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
    pub fn store<S: Simd>(&self, motion: &mut [Motion], Pair { a, b }: Pair<S>) {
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

/// A direction in which a constraint acts, and the lever that an impulse that way has on each body.
#[derive(Clone, Copy)]
pub struct Line<S: Simd> {
    pub direction: Wide2<S>,
    /// `None` where the line runs through both pivots, which the compiler then leaves out altogether.
    pub levers: Option<[Wide<S>; 2]>,
}

#[derive(Clone, Copy)]
pub struct Pair<S: Simd> {
    pub a: Side<S>,
    pub b: Side<S>,
}

impl<S: Simd> Pair<S> {
    /// How fast the second body moves away from the first.
    #[inline(always)]
    pub fn speed(&self, line: Line<S>) -> Wide<S> {
        let speed = (self.b.velocity - self.a.velocity).dot(line.direction);
        match line.levers {
            Some([lever_a, lever_b]) => speed + (self.b.spin * lever_b - self.a.spin * lever_a),
            None => speed,
        }
    }

    /// How much that speed grows for each unit of impulse.
    #[inline(always)]
    pub fn give(&self, line: Line<S>) -> Wide<S> {
        let give = (self.a.inverse_mass + self.b.inverse_mass) * line.direction.length_squared();
        match line.levers {
            Some([a, b]) => give + self.a.inverse_inertia * a * a + self.b.inverse_inertia * b * b,
            None => give,
        }
    }

    /// Pushes the second body along the line and the first against it.
    #[inline(always)]
    pub fn push(&mut self, line: Line<S>, impulse: Wide<S>) {
        self.shove(line.direction * impulse);
        if let Some([lever_a, lever_b]) = line.levers {
            self.twist(lever_a * impulse, lever_b * impulse);
        }
    }

    #[inline(always)]
    pub fn shove(&mut self, impulse: Wide2<S>) {
        self.a.velocity = self.a.velocity - impulse * self.a.inverse_mass;
        self.b.velocity = self.b.velocity + impulse * self.b.inverse_mass;
    }

    #[inline(always)]
    pub fn twist(&mut self, against_a: Wide<S>, on_b: Wide<S>) {
        self.a.spin -= against_a * self.a.inverse_inertia;
        self.b.spin += on_b * self.b.inverse_inertia;
    }
}
