//! The cells that obstacles cut, where bodies and the liquid exchange momentum.
//!
//! A face carries the liquid's velocity over its open share and the solid's over the rest, and the solid feels the
//! pressure difference over that same share. So the two push each other equally, and buoyancy follows from the shape.
//! A wall that is thinner than that can show closes each face whose two cells it parts.

use glam::{Vec2, Vec3A, Vec4};

use super::{Obstacles, reactions::Reaction};
use crate::{
    TICK,
    grid::StaggeredGrid,
    poisson::{Coupling, dot},
};

/// From a cell's centre towards its left, right, bottom and top faces.
const OUTWARD: [Vec2; 4] = [Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y];
/// A face that is less open is closed, since the solve would hardly determine its flow.
const MIN_OPEN: f32 = 0.06;
/// The same for a face between two pieces. Particles do not pass where bodies touch, so the flow must not either.
const MIN_GAP: f32 = 0.3;
/// The rate, per second, at which the liquid next to a loose body takes on its velocity.
const FRICTION: f32 = 2.0;

/// One body in one cell.
struct Cut {
    body: usize,
    cell: usize,
    centre: Vec2,
    /// Out of the body.
    normal: Vec2,
    /// The body's share of each face.
    covered: Vec4,
    /// For each face that a thin wall closes, the cells of liquid between the centre and the wall.
    gap: Vec4,
}

pub struct CutCells(Vec<Cut>);

/// The axis and the index of each of a cell's faces.
fn faces_of(cell: usize, stride: usize) -> [(usize, usize); 4] {
    [(0, cell), (0, cell + 1), (1, cell), (1, cell + stride)]
}

impl CutCells {
    /// Takes the obstacles out of the grid's faces and cells.
    pub fn new(grid: &mut StaggeredGrid, obstacles: &Obstacles, reactions: &[Reaction]) -> Self {
        let (layout, mut cuts, mut left_open) = (grid.layout, Vec::<Cut>::new(), Vec::new());
        let (size, side) = (layout.scale.recip(), layout.side);
        for &cell in obstacles.cells.iter().filter(|&&cell| grid.blocks.contains(cell)) {
            let (centre, faces) = (layout.centre_of(cell), faces_of(cell, layout.stride));
            let x = centre.x + Vec4::new(-0.5, 0.5, 0.0, 0.0) * size.x;
            let y = centre.y + Vec4::new(0.0, 0.0, -0.5, 0.5) * size.y;
            let mut open = Vec4::from_array(faces.map(|(axis, face)| grid.faces[axis].open[face]));
            for obstacle in obstacles.near(cell) {
                let (solid, mut gap) = (&obstacle.solid, Vec4::ZERO);
                let mut covered = solid.cover(x, y, side);
                for (face, other) in
                    [cell - 1, cell + 1, cell - layout.stride, cell + layout.stride].into_iter().enumerate()
                {
                    if let Some(bar) = solid.bar
                        && let Some(share) = bar.crossing(centre, layout.centre_of(other))
                    {
                        let [near, far] = [share, 1.0 - share].map(|part| (part - bar.half_width / side).max(1e-6));
                        (gap[face], covered[face]) = ((open[face] - covered[face]).max(0.0) * near / (near + far), 1.0);
                    }
                }
                let is_gap = open.cmplt(Vec4::splat(0.9)) & covered.cmpgt(Vec4::splat(0.1));
                let least = Vec4::select(is_gap, Vec4::splat(MIN_GAP), Vec4::splat(MIN_OPEN));
                covered = Vec4::select((open - covered).cmplt(least), open, covered);
                open -= covered;
                grid.capacity[cell] = (grid.capacity[cell] - solid.displaced(centre, side)).max(0.0);
                if covered != Vec4::ZERO {
                    let normal = solid.nearest_side(centre).normal;
                    cuts.push(Cut { body: obstacle.body, cell, centre, normal, covered, gap });
                }
            }
            left_open.push((cell, open));
        }
        for (cell, open) in left_open {
            (grid.faces[0].open[cell], grid.faces[1].open[cell]) = (open.x, open.z);
        }
        // A face that is mostly solid may have no particles near it. It then moves with the solid.
        for cut in &cuts {
            let velocity = reactions[cut.body].velocity_at(cut.centre, reactions[cut.body].motion);
            for (axis, mass) in [cut.covered.x * 0.01, cut.covered.z * 0.01].into_iter().enumerate() {
                grid.faces[axis].transfer[2 * cut.cell] += velocity[axis] * mass;
                grid.faces[axis].transfer[2 * cut.cell + 1] += mass;
            }
        }
        cuts.sort_by_key(|cut| cut.body);
        Self(cuts)
    }

    /// Each body's cuts in liquid cells.
    fn wet<'a>(&'a self, liquid: &'a [f32]) -> impl Iterator<Item = (usize, impl Iterator<Item = &'a Cut> + Clone)> {
        let by_body = self.0.chunk_by(|a, b| a.body == b.body);
        by_body.map(|cuts| (cuts[0].body, cuts.iter().filter(|cut| liquid[cut.cell] > 0.0)))
    }

    /// Applies skin friction between loose bodies and the liquid. It also gives a thin wall the weight of the liquid in
    /// the faces that it closes, which it would otherwise seem to displace.
    pub fn rub(&self, grid: &mut StaggeredGrid, reactions: &mut [Reaction], gravity: Vec2, cell_mass: f32) {
        let StaggeredGrid { layout, faces, liquid, .. } = grid;
        for (body, cuts) in self.wet(liquid) {
            let reaction = &mut reactions[body];
            if !reaction.is_free() {
                continue;
            }
            let turning = reaction.mobility.z * reaction.reach * reaction.reach;
            let limit = 0.5 / (cuts.clone().count() as f32 * cell_mass * (reaction.mobility.x + turning));
            let share = (FRICTION * TICK).min(limit);
            for cut in cuts {
                let velocity = reaction.velocity_at(cut.centre, reaction.motion);
                for (index, (axis, face)) in faces_of(cut.cell, layout.stride).into_iter().enumerate() {
                    let faces = &mut faces[axis];
                    let slowing = 0.5 * share * (faces.before[face] - velocity[axis]);
                    faces.velocity[face] -= slowing;
                    let impulse = slowing * faces.open[face] + cut.gap[index] * gravity[axis] * TICK;
                    reaction.add(reaction.at(cut.centre, Vec2::AXES[axis] * impulse * cell_mass));
                }
            }
        }
    }

    /// Adds the flow that the bodies' expected motion drives to a right-hand side. Returns the loose bodies that touch
    /// the liquid, and how.
    pub fn couple(
        &self,
        grid: &StaggeredGrid,
        reactions: &[Reaction],
        inflow: &mut [f32],
        cell_mass: f32,
    ) -> (Vec<usize>, Vec<Coupling>) {
        let coupled = self.wet(&grid.liquid).filter_map(|(body, cuts)| {
            let reaction = &reactions[body];
            let row = |cut: &Cut| {
                let [left, right, bottom, top] = cut.covered.to_array();
                (cut.cell, reaction.at(cut.centre, Vec2::new(right - left, top - bottom)))
            };
            let cells: Vec<(usize, Vec3A)> = cuts.map(row).filter(|(_, row)| *row != Vec3A::ZERO).collect();
            cells.iter().for_each(|&(cell, row)| inflow[cell] -= dot(row, reaction.expected));
            let mobility = reaction.mobility * cell_mass;
            (reaction.is_free() && !cells.is_empty()).then_some((body, Coupling { mobility, cells }))
        });
        coupled.unzip()
    }

    /// On the closed faces that the liquid presses against, takes away the flow through the solid's surface and keeps
    /// the flow along it.
    pub fn stop_at_solids(&self, grid: &mut StaggeredGrid, reactions: &[Reaction], pressure: &[f32]) {
        for cut in self.0.iter().filter(|cut| pressure[cut.cell] > 0.0) {
            let (reaction, faces) = (&reactions[cut.body], faces_of(cut.cell, grid.layout.stride));
            let [left, right, bottom, top] = faces.map(|(axis, face)| grid.faces[axis].velocity[face]);
            let mean = Vec2::new(left + right, bottom + top) / 2.0;
            for (index, (axis, face)) in faces.into_iter().enumerate() {
                let faces = &mut grid.faces[axis];
                if faces.open[face] == 0.0 && cut.covered[index] > 0.0 {
                    let mut flow = mean;
                    flow[axis] = faces.velocity[face];
                    let solid =
                        reaction.velocity_at(cut.centre + OUTWARD[index] * (grid.layout.side / 2.0), reaction.expected);
                    faces.velocity[face] -= cut.normal[axis] * cut.normal.dot(flow - solid);
                }
            }
        }
    }
}
