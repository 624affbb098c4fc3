//! Loose bodies that are too small for the grid, and stirrers.
//!
//! Particles pass through such a body. It still takes up room, since those around it slowly swell by what it displaces. Its wet
//! part is pushed by the pressure's gradient, as the liquid there would be, and it trades momentum by drag.

use glam::{Vec2, Vec3A};

use super::{BodyPiece, ImmersedBody, reactions::Reaction};
use crate::{
    Particle, TICK,
    faces::Faces,
    grid::StaggeredGrid,
    layout::{CENTRE, FACE},
};

/// A disc is cut into six level strips. These are the heights of the upper three's centroids, in radii, and their
/// shares of its area.
const STRIPS: [(f32, f32); 3] = [(0.1651, 0.2082), (0.4944, 0.1822), (0.802, 0.1096)];
/// The fill at which a point is half wet. It is under a half, as the fill falls more steeply below the surface.
const WATERLINE: f32 = 0.49;
/// The mass of liquid that a body must move along with it, over the mass that it displaces.
const ADDED_MASS: f32 = 0.5;
/// Drag, as the rate at which the displaced mass of liquid trades its momentum: this much a second...
const LINEAR_DRAG: f32 = 3.0;
/// ...and this much for each radius that the body moves through it.
const QUADRATIC_DRAG: f32 = 0.4;
/// The same for spin.
const SPIN_DRAG: f32 = 2.0;
/// The rate, per second, at which particles swell and shrink. Much faster, and a body would ride on its own swell.
const SWELLING_RATE: f32 = 2.0;
/// In a particle's own areas. With particles any farther apart, the surface could not be found.
const MAX_SWELLING: f32 = 1.5;

/// A disc that drags the liquid along and is not itself moved, such as a finger.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stirrer {
    /// Its centre.
    pub position: Vec2,
    /// How far it reaches.
    pub radius: f32,
    /// The velocity that it drags the liquid towards.
    pub velocity: Vec2,
}

impl Stirrer {
    pub(crate) fn drag_liquid(&self, grid: &mut StaggeredGrid) {
        let layout = grid.layout;
        let first = layout.cell_at(self.position - self.radius);
        let last = layout.cell_at(self.position + self.radius * Vec2::new(1.0, -1.0));
        for up in (0..=layout.cell_at(self.position + self.radius) - last).step_by(layout.stride) {
            for cell in (first + up..=last + up).filter(|&cell| grid.blocks.contains(cell)) {
                let grip = 1.0 - layout.centre_of(cell).distance_squared(self.position) / (self.radius * self.radius);
                for (axis, faces) in grid.faces.iter_mut().enumerate() {
                    let mass = faces.transfer[2 * cell + 1] * grip.max(0.0);
                    faces.drag[2 * cell] += self.velocity[axis] * mass;
                    faces.drag[2 * cell + 1] += mass;
                }
            }
        }
    }
}

struct SmallBody {
    body: usize,
    /// Its part of the samples.
    samples: std::ops::Range<usize>,
    /// The centroid of its wet part, and the mass of liquid that this displaces.
    wet_centre: Vec2,
    displaced: f32,
    /// The mass of liquid that takes on its velocity in this tick.
    dragged: f32,
}

pub struct SmallBodies {
    bodies: Vec<SmallBody>,
    /// Points that each stand for an area of a body.
    samples: Vec<(Vec2, f32)>,
}

impl SmallBodies {
    /// Finds those that are near the liquid.
    pub fn new(grid: &StaggeredGrid, bodies: &[ImmersedBody], reactions: &[Reaction], gravity: Vec2) -> Self {
        let (layout, up) = (grid.layout, (-gravity).normalize_or(Vec2::Y));
        let mut all = Self { bodies: Vec::new(), samples: Vec::new() };
        for (index, (body, reaction)) in bodies.iter().zip(reactions).enumerate() {
            if !reaction.is_small || !grid.blocks.contains(layout.cell_at(body.centre - up * reaction.reach)) {
                continue;
            }
            let first = all.samples.len();
            body.pieces.iter().for_each(|piece| sample(piece, up, &mut all.samples));
            let samples = first..all.samples.len();
            all.bodies.push(SmallBody { body: index, samples, wet_centre: body.centre, displaced: 0.0, dragged: 0.0 });
        }
        all
    }

    /// Finds how wet each body is, and has it drag the liquid.
    pub fn drag_liquid(&mut self, grid: &mut StaggeredGrid, reactions: &[Reaction], density: f32, particle_mass: f32) {
        let layout = grid.layout;
        for small in &mut self.bodies {
            let reaction = &reactions[small.body];
            // The fill falls by about 1 across a cell at the surface, and each sample stands for a third of the reach.
            let sharpness = (3.0 * layout.side / reaction.reach).min(4.0);
            let (mut area, mut moment) = (0.0, Vec2::ZERO);
            for &(point, own_area) in &self.samples[small.samples.clone()] {
                let wet = own_area * (0.5 + (layout.sample(&grid.fill, point) - WATERLINE) * sharpness).clamp(0.0, 1.0);
                (area, moment) = (area + wet, moment + (point - reaction.centre) * wet);
            }
            if area == 0.0 {
                continue;
            }
            (small.wet_centre, small.displaced) = (reaction.centre + moment / area, area * density);
            let at = layout.to_grid(small.wet_centre);
            let flow = Vec2::from_array([0, 1].map(|axis| {
                let pair = layout.stencil(at, FACE[axis]).sample_pair(&grid.faces[axis].transfer);
                pair.x / pair.y.max(1e-6)
            }));
            let velocity = reaction.motion.truncate();
            let rate = LINEAR_DRAG + QUADRATIC_DRAG * flow.distance(velocity) / reaction.reach;
            small.dragged = in_series(small.displaced * rate * TICK, small.inertial_mass(reaction));
            for point in quarters(reaction) {
                for (axis, faces) in grid.faces.iter_mut().enumerate() {
                    let stencil = layout.stencil(layout.to_grid(point + moment / area), FACE[axis]);
                    if stencil.indices.iter().all(|&cell| grid.blocks.contains(cell)) {
                        let mass = small.dragged / (4.0 * particle_mass);
                        stencil.add_pair(&mut faces.drag, Vec2::new(velocity[axis], 1.0) * mass);
                    }
                }
            }
        }
    }

    /// Shares out what each body displaces among the particles around it.
    pub fn make_room(&self, grid: &mut StaggeredGrid, particles: &mut [Particle], particle_mass: f32) {
        let layout = grid.layout;
        if self.bodies.is_empty() && particles.iter().all(|particle| particle.swelling == 0.0) {
            return;
        }
        for small in self.bodies.iter().filter(|small| small.displaced > 0.0) {
            let middle = layout.cell_at(small.wet_centre);
            let rows = (middle - 2 * layout.stride..=middle + 2 * layout.stride).step_by(layout.stride);
            let cells = rows.flat_map(|row| row - 2..=row + 2).filter(|&cell| grid.blocks.contains(cell));
            let weight =
                |cell| (1.0 - layout.centre_of(cell).distance(small.wet_centre) / (2.5 * layout.side)).max(0.0);
            // The mass on a cell's two faces counts the particles about it.
            let count =
                |cell: usize| (grid.faces[0].transfer[2 * cell + 1] + grid.faces[1].transfer[2 * cell + 1]) / 2.0;
            let mass = cells.clone().map(|cell| weight(cell) * count(cell)).sum::<f32>().max(1.0) * particle_mass;
            cells.for_each(|cell| grid.swelling[cell] += weight(cell) * small.displaced / mass);
        }
        for particle in particles {
            let wanted = layout.stencil(layout.to_grid(particle.position), CENTRE).sample(&grid.swelling);
            let swelling = particle.swelling + (wanted.min(MAX_SWELLING) - particle.swelling) * SWELLING_RATE * TICK;
            particle.swelling = if swelling > 1e-5 { swelling } else { 0.0 };
        }
    }

    /// Gives each body its buoyancy and drag, once the pressure is known.
    pub fn push_bodies(&self, grid: &StaggeredGrid, reactions: &mut [Reaction], gravity: Vec2) {
        for small in self.bodies.iter().filter(|small| small.displaced > 0.0) {
            let (reaction, at) = (&mut reactions[small.body], grid.layout.to_grid(small.wet_centre));
            let sample = |field: fn(&Faces) -> &[f32]| {
                Vec2::from_array(
                    [0, 1].map(|axis| grid.layout.stencil(at, FACE[axis]).sample(field(&grid.faces[axis]))),
                )
            };
            let (push, before) = (sample(|faces| &faces.push), sample(|faces| &faces.before));
            // Below the surface, pressure takes back half of what drag gave the liquid. The body has paid for that.
            let dragged_by = sample(|faces| &faces.velocity) - push - before - gravity * TICK;
            let push = push + dragged_by * (grid.layout.sample(&grid.fill, small.wet_centre) - 0.5).clamp(0.0, 0.5);
            let (velocity, mass) = (reaction.motion.truncate(), reaction.mobility.x.recip());
            let buoyancy = push * small.displaced;
            let unopposed = reaction.expected.truncate() - velocity;
            let with_added = buoyancy + (push + gravity * TICK) * (ADDED_MASS * small.displaced) + unopposed * mass;
            let change = (with_added + (before - velocity) * small.dragged) / small.inertial_mass(reaction);

            let turning = ADDED_MASS * small.displaced * reaction.reach * reaction.reach;
            let braking = turning * SPIN_DRAG * TICK * reaction.motion.z;
            let twist = (small.wet_centre - reaction.centre).perp_dot(buoyancy) - braking;
            let twist = twist / (1.0 + 0.5 * turning * reaction.mobility.z);
            reaction.add(Vec3A::from(((change - unopposed) * mass).extend(twist)));
        }
    }
}

impl SmallBody {
    fn inertial_mass(&self, reaction: &Reaction) -> f32 {
        reaction.mobility.x.recip() + ADDED_MASS * self.displaced
    }
}

/// The reduced mass of two.
fn in_series(a: f32, b: f32) -> f32 {
    a * b / (a + b)
}

/// Four points that are spread about a body's centre as its area is.
fn quarters(reaction: &Reaction) -> impl Iterator<Item = Vec2> {
    let corners = [Vec2::ONE, Vec2::NEG_ONE, Vec2::ONE.perp(), -Vec2::ONE.perp()];
    corners.into_iter().map(|corner| reaction.centre + corner * (0.5 * reaction.reach))
}

/// Adds points that share a piece's area.
fn sample(piece: &BodyPiece, up: Vec2, samples: &mut Vec<(Vec2, f32)>) {
    let corners = piece.corners();
    let middle = corners.iter().sum::<Vec2>() / corners.len() as f32;
    if corners.len() == 1 {
        let both = |(height, share): (f32, f32)| {
            [height, -height].map(|up_by: f32| (middle + up * up_by * piece.radius, share * piece.area))
        };
        return samples.extend(STRIPS.into_iter().flat_map(both));
    }
    // Three points for each triangle between the middle and an edge. A bare line has no area, so a little is added.
    let size = |[from, to]: [Vec2; 2]| (from - middle).perp_dot(to - middle).abs() + 1e-9;
    let total: f32 = piece.edges().map(size).sum();
    for [from, to] in piece.edges() {
        let (sum, area) = (middle + from + to, piece.area * size([from, to]) / (3.0 * total));
        samples.extend([middle, from, to].map(|corner| (sum / 6.0 + corner / 2.0, area)));
    }
}
