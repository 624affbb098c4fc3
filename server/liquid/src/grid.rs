//! The grid's fields, and which of its cells are liquid.

use glam::{BVec4A, Vec4};

use crate::{
    Edges,
    faces::Faces,
    layout::{BLOCK, BORDER, Blocks, Field, GridLayout},
};

/// The fill at the surface. A cell with more is liquid.
pub const SURFACE: f32 = 0.5;
/// A cell with less capacity has too few particles to tell its fill by.
const SCANT_CAPACITY: f32 = 0.5;
/// A cell with less capacity may be in a gap that particles hardly enter.
const GAP_CAPACITY: f32 = 0.7;
/// The share of a cell next to a wall that counts as within the room, as particles' weights measure it.
const BESIDE_WALL: f32 = 0.875;

#[derive(Clone)]
pub struct StaggeredGrid {
    pub layout: GridLayout,
    pub blocks: Blocks,
    pub faces: [Faces; 2],
    /// The particles' area about each cell's centre, in cells.
    pub density: Vec<f32>,
    /// The density that a full cell has: 1, less what solids take.
    pub capacity: Vec<f32>,
    /// The area by which each particle should swell, in its own areas, to make room for small bodies.
    pub swelling: Vec<f32>,
    /// Density over capacity.
    pub fill: Vec<f32>,
    /// 1 in the cells that have a pressure, and 0 in the others.
    pub liquid: Vec<f32>,
    /// For each axis, by column or by row: what the room's edges leave.
    edges: [EdgeProfile; 2],
}

#[derive(Clone)]
struct EdgeProfile {
    /// 1 for a cell in the room.
    inside: Vec<f32>,
    /// 1 for a face with the room on both sides.
    between: Vec<f32>,
    capacity: Vec<f32>,
}

impl EdgeProfile {
    fn new(cells: usize) -> Self {
        let ones =
            |from| (0..cells + 2 * BORDER + BLOCK).map(move |at| f32::from((from..BORDER + cells).contains(&at)));
        let mut capacity: Vec<f32> = ones(BORDER).collect();
        (capacity[BORDER], capacity[BORDER + cells - 1]) = (BESIDE_WALL, BESIDE_WALL);
        Self { inside: ones(BORDER).collect(), between: ones(BORDER + 1).collect(), capacity }
    }
}

impl StaggeredGrid {
    pub fn new(layout: GridLayout) -> Self {
        let [density, capacity, swelling, fill, liquid] = [(); 5].map(|()| vec![0.0; layout.len()]);
        let (blocks, faces) = (Blocks::new(layout), [(); 2].map(|()| Faces::new(layout)));
        let edges = layout.cells.to_array().map(|cells| EdgeProfile::new(cells as usize));
        Self { layout, blocks, faces, density, capacity, swelling, fill, liquid, edges }
    }

    /// Wipes the last tick. Outside the listed blocks, these fields are always zero.
    pub fn clear(&mut self) {
        self.faces.iter_mut().for_each(|faces| faces.clear(&self.blocks));
        for field in [&mut self.density, &mut self.capacity, &mut self.swelling, &mut self.fill, &mut self.liquid] {
            self.blocks.each_four(|at| field.set_four(at, Vec4::ZERO));
        }
    }

    /// Opens the faces and the cells of an empty room.
    pub fn open(&mut self, edges: Edges) {
        let ([x, y], stride) = (&self.edges, self.layout.stride as u32);
        self.blocks.each_four(|at| {
            let (column, row) = ((at as u32 % stride) as usize, (at as u32 / stride) as usize);
            let open = [x.between.four(column) * y.inside[row], x.inside.four(column) * y.between[row]];
            for (faces, open) in self.faces.iter_mut().zip(open) {
                faces.open.set_four(at, if edges == Edges::Walls { open } else { Vec4::ONE });
            }
            self.capacity.set_four(at, x.capacity.four(column) * y.capacity[row]);
        });
    }

    /// Finds each cell's fill. A cell that is mostly solid goes by its neighbours too. A gap between solids is full if
    /// the last `pressure` next to it was above `flooding`: as air, it would swallow the flow for ever.
    pub fn measure_fill(&mut self, pressure: &[f32], flooding: f32) {
        let stride = self.layout.stride;
        self.blocks.each_four(|at| {
            let (mut density, mut capacity) = (self.density.four(at), self.capacity.four(at));
            let borrowed = (SCANT_CAPACITY - capacity).max(Vec4::ZERO);
            let [x, y] = self.faces.each_ref().map(|faces| &faces.open);
            let (mut is_linked, mut is_pressed) = (BVec4A::FALSE, BVec4A::FALSE);
            for (other, open) in [
                (at - 1, x.four(at)),
                (at + 1, x.four(at + 1)),
                (at - stride, y.four(at)),
                (at + stride, y.four(at + stride)),
            ] {
                let weight = Vec4::select(open.cmpgt(Vec4::ZERO), borrowed, Vec4::ZERO);
                density += self.density.four(other) * weight;
                capacity += self.capacity.four(other) * weight;
                is_linked |= open.cmpgt(Vec4::ZERO);
                is_pressed |= open.cmpgt(Vec4::ZERO) & pressure.four(other).cmpgt(Vec4::splat(flooding));
            }
            let fill = Vec4::select(is_linked, density / capacity.max(Vec4::splat(0.02)), Vec4::ZERO);
            let is_flooded = is_pressed & self.capacity.four(at).cmplt(Vec4::splat(GAP_CAPACITY));
            let fill = Vec4::select(is_flooded, fill.max(Vec4::ONE), fill);
            let (column, row) = ((at as u32 % stride as u32) as usize, (at as u32 / stride as u32) as usize);
            let inside = self.edges[0].inside.four(column) * self.edges[1].inside[row];
            self.fill.set_four(at, fill * inside);
            self.liquid.set_four(at, Vec4::select(fill.cmpge(Vec4::splat(SURFACE)), inside, Vec4::ZERO));
        });
    }
}
