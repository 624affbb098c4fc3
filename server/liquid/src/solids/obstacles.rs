//! The pieces of the larger bodies, listed by cell, and the particles' collisions with them.

use glam::Vec2;

use super::{BodyPiece, ImmersedBody, piece::Solid, reactions::Reaction};
use crate::{
    Particle, TICK,
    layout::{BORDER, GridLayout, Stencil},
    particle::SKIN,
};

/// Cells. A piece is listed in every cell whose centre is this near to it, and nearer to its path.
const MARGIN: f32 = 1.75;
/// Cells. A path is looked up at points that are at most this far apart.
const LOOKUP_STEP: f32 = 0.9;
/// Only a particle that is pushed out of the depths of a body has a path that needs more.
const MAX_LOOKUPS: f32 = 24.0;
/// Cells a tick. A body that is faster may pass through particles.
const MAX_SWEEP: f32 = 12.0;
/// The most pieces that one cell lists, which bounds the work in a heap of overlapping bodies.
const MAX_PER_CELL: u32 = 12;
/// The most that all cells list together, which is two for each cell of the largest grid. It bounds their memory, and
/// the work of cutting cells.
const MAX_ENTRIES: usize = 1_000_000;
/// The tests that keeping a hit is worth, which bounds their memory.
const HIT_TESTS: usize = 4;
/// Times that a particle is pushed out of pieces before it is taken to be wedged.
const PASSES: usize = 3;

#[derive(Clone)]
pub struct PlacedPiece {
    pub body: usize,
    pub solid: Solid,
    pub is_fixed: bool,
    /// See [`Reaction::displacement`].
    displacement: [Vec2; 2],
}

/// A particle's impact on a body.
pub struct Hit {
    pub body: usize,
    pub point: Vec2,
    /// In the particle's velocity.
    pub change: Vec2,
}

/// What came of some particles' collisions.
#[derive(Default)]
pub struct Collisions {
    pub hits: Vec<Hit>,
    /// The cells and pieces that their paths were tested against.
    pub tests: usize,
    /// Whether any could not be pushed clear of every piece.
    pub any_wedged: bool,
    /// Whether any was held still, for lack of tests.
    pub any_skipped: bool,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    obstacle: u32,
    next: u32,
    /// The length of the list from here on.
    length: u32,
}

#[derive(Clone)]
pub struct Obstacles {
    list: Vec<PlacedPiece>,
    /// The cells that list any.
    pub cells: Vec<usize>,
    /// For each cell, its first entry. Entry 0 ends a list.
    first: Vec<u32>,
    entries: Vec<Entry>,
}

impl Obstacles {
    pub fn new(layout: GridLayout) -> Self {
        Self { list: Vec::new(), cells: Vec::new(), first: vec![0; layout.len()], entries: vec![Entry::default()] }
    }

    pub fn place(&mut self, layout: GridLayout, bodies: &[ImmersedBody], reactions: &[Reaction]) {
        self.cells.drain(..).for_each(|cell| self.first[cell] = 0);
        self.list.clear();
        self.entries.truncate(1);
        // Scenery comes first, so that no heap of loose bodies can crowd a wall out of a list.
        for is_fixed in [true, false] {
            for (index, (body, reaction)) in bodies.iter().zip(reactions).enumerate() {
                if reaction.is_free() != is_fixed && !reaction.is_small {
                    let displacement = reaction.displacement();
                    for piece in &body.pieces {
                        let solid = Solid::new(piece, layout.side);
                        self.insert(layout, piece, PlacedPiece { body: index, solid, is_fixed, displacement });
                    }
                }
            }
        }
    }

    /// Whether pieces may have been left out, for lack of entries.
    pub fn is_full(&self) -> bool {
        self.entries.len() >= MAX_ENTRIES
    }

    pub fn cells_to_list(layout: GridLayout, piece: &BodyPiece, travel: f32) -> usize {
        let [min, max] = piece.bounds();
        (((max - min + 2.0 * margin(layout, travel)).min(layout.size) * layout.scale).element_product()) as usize
    }

    fn insert(&mut self, layout: GridLayout, piece: &BodyPiece, obstacle: PlacedPiece) {
        let travel = piece.corners().iter().map(|&at| obstacle.carry(at).distance(at)).fold(0.0, f32::max);
        let margin = margin(layout, travel);
        let [min, max] = piece.bounds();
        // The first and the last cell whose centre lies in a range, with one cell beyond each edge of the room.
        let cells = |axis: usize, from: f32, to: f32| {
            let place = |value: f32| value * layout.scale[axis] + (BORDER as f32 - 0.5);
            ((place(from) + 1.0) as usize).max(BORDER - 1)
                ..=(place(to) as usize).min(BORDER + layout.cells[axis] as usize)
        };
        for row in cells(1, min.y - margin, max.y + margin) {
            let y = (row as f32 + 0.5 - BORDER as f32) / layout.scale.y;
            let (mut left, mut right) = (min.x - margin, max.x + margin);
            for side in obstacle.solid.sides.iter().filter(|side| side.normal.x.abs() > 1e-3) {
                let x = (side.offset + margin - side.normal.y * y) / side.normal.x;
                (left, right) = if side.normal.x < 0.0 { (left.max(x), right) } else { (left, right.min(x)) };
            }
            for cell in cells(0, left, right).map(|column| row * layout.stride + column) {
                let next = self.first[cell];
                let length = self.entries[next as usize].length + 1;
                if length <= MAX_PER_CELL && !self.is_full() {
                    self.cells.extend((next == 0).then_some(cell));
                    self.first[cell] = self.entries.len() as u32;
                    self.entries.push(Entry { obstacle: self.list.len() as u32, next, length });
                }
            }
        }
        self.list.push(obstacle);
    }

    #[inline(always)]
    pub fn is_near(&self, cell: usize) -> bool {
        self.first[cell] != 0
    }

    pub fn near(&self, cell: usize) -> impl Iterator<Item = &PlacedPiece> {
        let mut next = self.first[cell];
        std::iter::from_fn(move || {
            let entry = (next != 0).then(|| self.entries[next as usize])?;
            next = entry.next;
            Some(&self.list[entry.obstacle as usize])
        })
    }

    #[inline(always)]
    pub fn may_meet(&self, layout: GridLayout, from: Vec2, to: Vec2) -> bool {
        let step = LOOKUP_STEP * layout.side;
        !self.list.is_empty() && (self.is_near(layout.cell_at(to)) || from.distance_squared(to) > step * step)
    }

    /// Keeps a particle that has just moved on the side of each piece where it began. Its path is traced as each piece
    /// sees it, so that a wall holds however thin or fast it is.
    #[inline(never)]
    pub fn collide(&self, layout: GridLayout, from: Vec2, particle: &mut Particle, collisions: &mut Collisions) {
        let skin = SKIN * layout.side;
        for pass in 0..=PASSES {
            let end = particle.position;
            let (steps, mut was_pushed) =
                ((from.distance(end) / (LOOKUP_STEP * layout.side)).min(MAX_LOOKUPS) as usize + 1, false);
            let cells = (1..=steps).map(|step| layout.cell_at(from.lerp(end, step as f32 / steps as f32)));
            collisions.tests += steps;
            for obstacle in cells.flat_map(|cell| self.near(cell)) {
                collisions.tests += 1;
                let (start, to) = (obstacle.carry(from), particle.position);
                let entry = obstacle.solid.entry(start, to, 0.1 * skin);
                if pass == PASSES {
                    particle.position = if entry.is_some() { start } else { to };
                    continue;
                }
                let side = entry.unwrap_or_else(|| obstacle.solid.nearest_side(to));
                let depth = skin - side.height(to);
                if depth > 0.01 * skin {
                    (particle.position, was_pushed) = (to + side.normal * depth, true);
                    let change = particle.land(side.normal, (start - from) / TICK);
                    if change != Vec2::ZERO && !obstacle.is_fixed {
                        collisions.hits.push(Hit { body: obstacle.body, point: particle.position, change });
                        collisions.tests += HIT_TESTS;
                    }
                }
            }
            if !was_pushed && pass < PASSES {
                return;
            }
        }
        collisions.any_wedged = true;
    }

    /// Whether a point and all that is within `depth` of it are inside fixed pieces, which may be several.
    pub fn is_buried(&self, layout: GridLayout, point: Vec2, depth: f32) -> bool {
        let fixed = || self.near(layout.cell_at(point)).filter(|obstacle| obstacle.is_fixed);
        let probes = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| point + way * depth);
        probes.into_iter().all(|at| fixed().any(|obstacle| obstacle.solid.nearest_side(at).height(at) <= 0.0))
    }

    /// Takes from a stencil of cell centres those that a thin piece hides from the particle.
    #[inline(never)]
    pub fn hide_beyond_thin_walls(&self, layout: GridLayout, position: Vec2, stencil: &mut Stencil) {
        for bar in self.near(layout.cell_at(position)).filter_map(|obstacle| obstacle.solid.bar.as_ref()) {
            for (corner, &cell) in stencil.indices.iter().enumerate() {
                if bar.crossing(position, layout.centre_of(cell)).is_some() {
                    stencil.weights[corner] = 0.0;
                }
            }
        }
    }
}

/// How far around a piece it is listed, when it has travelled so far in the last tick.
fn margin(layout: GridLayout, travel: f32) -> f32 {
    MARGIN * layout.side + travel.min(MAX_SWEEP * layout.side)
}

impl PlacedPiece {
    /// Where a point is now, if it has moved with the piece for the last tick.
    fn carry(&self, point: Vec2) -> Vec2 {
        self.displacement[0].rotate(point) + self.displacement[1]
    }
}
