//! Knots, and the threads between them, which can break and be mended.
//!
//! Knots have a depth as well, so that cloth buckles into folds as the real thing does.

use ballroom_protocol::{
    prop::ClothKnot,
    scene::{Cloth, ClothState},
};
use glam::{Vec2, Vec3A, Vec3Swizzles};

use super::{
    contacts::Contacts,
    solver::{DistanceConstraint, Knot, SUBSTEP, SUBSTEPS},
};
use crate::math::{direction, square};

/// Metres a second. It bounds what a snapping thread or a squeezed knot can do.
const MAX_KNOT_SPEED: f32 = 60.0;
/// Radians that the pleats of a gathered cloth advance across its whole width.
const PLEATS: f32 = 5.0 * std::f32::consts::PI;
/// The share of its spare length that a mending thread keeps on each tick.
const MENDING: f32 = 0.975;

#[derive(Clone, Copy)]
struct Thread {
    knots: [u32; 2],
    length: f32,
}

#[derive(Clone)]
pub(super) struct Mesh {
    pub(super) columns: usize,
    /// Between knots, across and down.
    pub(super) spacing: Vec2,
    pub(super) knot_radius: f32,
    pub(super) knot_mass: f32,
    /// The share of a thread's stretch that one pass takes out.
    stiffness: f32,
    pub(super) positions: Vec<Vec3A>,
    pub(super) velocities: Vec<Vec3A>,
    /// In an order in which no thread shares a knot with the next few, so that a processor works on several at once.
    threads: Vec<Thread>,
    broken: Vec<Thread>,
    /// Ticks for which some threads may still be longer than they were woven.
    mending: u32,
}

impl Mesh {
    pub(super) fn new(cloth: &Cloth) -> Self {
        let [columns, rows] = cloth.knots;
        let spacing = Vec2::from(cloth.size) / Vec2::new((columns - 1) as f32, (rows - 1).max(1) as f32);
        let knots = || (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
        let flat = |(column, row): (u32, u32)| {
            let along = Vec2::new(column as f32 * (1.0 - cloth.slack), -(row as f32)) * spacing;
            let at = Vec2::from(cloth.position) + direction(cloth.angle).rotate(along);
            // A sine of this height is about as long as the cloth is wide. A rope has no pleats, and just sags.
            let pleat = if rows == 1 { 0.0 } else { 1.9 * cloth.slack.sqrt() * cloth.size[0] / PLEATS };
            Vec3A::new(at.x, at.y, pleat * libm::sinf(PLEATS * column as f32 / (columns - 1) as f32))
        };
        let mut threads = Vec::new();
        for parity in 0..2 {
            let thread =
                |(column, row), step, length| Thread { knots: [0, step].map(|by| row * columns + column + by), length };
            let across = knots().filter(|&(column, _)| column % 2 == parity && column + 1 < columns);
            threads.extend(across.map(|knot| thread(knot, 1, spacing.x)));
            let down = knots().filter(|&(_, row)| row % 2 == parity && row + 1 < rows);
            threads.extend(down.map(|knot| thread(knot, columns, spacing.y)));
        }
        let mut mesh = Self {
            columns: columns as usize,
            spacing,
            knot_radius: if rows == 1 { spacing.y / 2.0 } else { 0.3 * spacing.min_element() },
            knot_mass: cloth.mass / (columns * rows) as f32,
            stiffness: libm::powf(1e-3, 1.0 - cloth.stiffness),
            positions: knots().map(flat).collect(),
            velocities: vec![Vec3A::ZERO; (columns * rows) as usize],
            threads,
            broken: Vec::new(),
            mending: 0,
        };
        if let Some(state) = &cloth.state {
            mesh.positions = state.positions.iter().map(|&position| position.into()).collect();
            mesh.velocities = state.velocities.iter().map(|&velocity| velocity.into()).collect();
            let broken: std::collections::HashSet<_> = state.broken.iter().collect();
            mesh.break_where(|thread, _, _| broken.contains(&thread.knots));
        }
        mesh
    }

    /// Where a knot is seen.
    pub(super) fn flat(&self, knot: usize) -> Vec2 {
        self.positions[knot].xy()
    }

    /// One tick, in which each held knot goes straight to its target.
    pub(super) fn step(&mut self, gravity: Vec2, room: Vec2, held: &[(usize, Vec3A)], contacts: &mut Contacts) {
        let start = |(&start, velocity): (&Vec3A, &Vec3A)| Knot {
            start,
            moved: Vec3A::ZERO,
            before: -velocity.clamp_length_max(MAX_KNOT_SPEED) * SUBSTEP,
            is_free: true,
        };
        let mut knots: Vec<Knot> = self.positions.iter().zip(&self.velocities).map(start).collect();
        held.iter().for_each(|&(knot, _)| knots[knot].is_free = false);
        let constraints: Vec<DistanceConstraint> = self
            .threads
            .iter()
            .map(|&thread| DistanceConstraint::new(thread.knots, thread.length, &knots, self.stiffness))
            .collect();
        let fall = Vec3A::from(gravity.extend(0.0)) * SUBSTEP * SUBSTEP;
        let depth = room.max_element();
        let (low, high) = (Vec3A::new(0.0, 0.0, -depth), Vec3A::new(room.x, room.y, depth));

        for substep in 1..=SUBSTEPS {
            for Knot { start, moved, before, .. } in &mut knots {
                let next = *moved + (*moved - *before + fall);
                (*before, *moved) = (*moved, next.max(low - *start).min(high - *start));
            }
            for &(knot, target) in held {
                knots[knot].moved = (target - knots[knot].start) * (substep as f32 / SUBSTEPS as f32);
            }
            constraints.iter().for_each(|constraint| constraint.solve(&mut knots));
            contacts.solve(&mut knots);
        }
        for ((position, velocity), knot) in self.positions.iter_mut().zip(&mut self.velocities).zip(knots) {
            (*position, *velocity) =
                (knot.start + knot.moved, ((knot.moved - knot.before) / SUBSTEP).clamp_length_max(MAX_KNOT_SPEED));
        }
        self.shorten_mended_threads();
    }

    /// Breaks the threads that are more than `limit` times their length, and returns whether there were any.
    pub(super) fn tear(&mut self, limit: f32) -> bool {
        self.mending == 0 && self.break_where(|thread, a, b| a.distance_squared(b) > square(limit * thread.length))
    }

    /// Breaks the threads that a stroke crosses, and returns whether there were any.
    pub(super) fn cut(&mut self, from: Vec2, to: Vec2) -> bool {
        let parts = |start: Vec2, end: Vec2, a: Vec2, b: Vec2| {
            ((end - start).perp_dot(a - start) > 0.0) != ((end - start).perp_dot(b - start) > 0.0)
        };
        self.break_where(|_, a, b| parts(from, to, a.xy(), b.xy()) && parts(a.xy(), b.xy(), from, to))
    }

    fn break_where(&mut self, breaks: impl Fn(&Thread, Vec3A, Vec3A) -> bool) -> bool {
        let (already, end) =
            (self.broken.len(), |thread: &Thread, end: usize| self.positions[thread.knots[end] as usize]);
        self.broken.extend(self.threads.extract_if(.., |thread| breaks(thread, end(thread, 0), end(thread, 1))));
        self.broken.len() > already
    }

    /// Joins every break with a thread as long as the gap, which then shortens.
    pub(super) fn mend(&mut self) {
        for Thread { knots, .. } in self.broken.drain(..) {
            let [a, b] = knots.map(|knot| self.positions[knot as usize]);
            self.threads.push(Thread { knots, length: a.distance(b) });
        }
        self.mending = (libm::logf(1e-4) / libm::logf(MENDING)) as u32;
    }

    fn shorten_mended_threads(&mut self) {
        if self.mending > 0 {
            self.mending -= 1;
            let kept = if self.mending == 0 { 0.0 } else { MENDING };
            for thread in &mut self.threads {
                let woven = if thread.knots[1] - thread.knots[0] == 1 { self.spacing.x } else { self.spacing.y };
                thread.length = woven + (thread.length - woven) * kept;
            }
        }
    }

    /// The threads that are broken, or still far from mended.
    pub(super) fn broken(&self) -> impl Iterator<Item = [u32; 2]> {
        let seams = if self.mending > 0 { &self.threads[..] } else { &[] };
        let open = seams.iter().filter(|thread| thread.length > 1.5 * self.spacing.max_element());
        self.broken.iter().chain(open).map(|thread| thread.knots)
    }

    pub(super) fn state(&self) -> ClothState {
        let arrays = |vectors: &[Vec3A]| vectors.iter().map(Vec3A::to_array).collect();
        let mut broken: Vec<_> = self.broken().collect();
        broken.sort_unstable();
        ClothState { positions: arrays(&self.positions), velocities: arrays(&self.velocities), broken }
    }

    /// Returns the knots as a viewer gets them.
    pub(super) fn knots(&self) -> Vec<ClothKnot> {
        let whole = |at: &Vec3A| ClothKnot { position: at.xy(), depth: at.z, broken_right: false, broken_down: false };
        let mut knots: Vec<ClothKnot> = self.positions.iter().map(whole).collect();
        for [a, b] in self.broken() {
            let ClothKnot { broken_right, broken_down, .. } = &mut knots[a as usize];
            *(if b - a == 1 { broken_right } else { broken_down }) = true;
        }
        knots
    }
}
