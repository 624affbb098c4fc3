//! The liquid as it is seen.

use glam::{UVec2, Vec2};

use crate::{
    Fluid,
    layout::{BORDER, CENTRE},
    solids::PlacedPiece,
};

/// Cells. The liquid is seen this far into a solid, so that no gap shows between them.
const OVERLAP: f32 = 0.15;
/// Cells from a solid's surface at which the fill is trusted.
const CLEARANCE: f32 = 0.6;

/// Fill a cell. Within a loose body that is wet on one side only, the liquid fades out this fast.
const FADE: f32 = 0.7;

/// Values at the centres of the grid's cells, which share the room equally.
pub struct Surface<'a> {
    fluid: &'a Fluid,
    fill: Vec<f32>,
    foam: Vec<f32>,
}

impl Fluid {
    /// The liquid after the last step. Its contour at a fill of `level` meets solids with no gap, passes through the
    /// loose ones that are thick, and stops at the others.
    pub fn surface(&self, level: f32) -> Surface<'_> {
        let (layout, mut fill, mut foam) = (self.grid.layout, self.grid.fill.clone(), vec![0.0; self.grid.fill.len()]);
        let area = (self.settings().spacing / layout.side) * (self.settings().spacing / layout.side);
        for particle in self.particles.iter().filter(|particle| particle.foam > 0.0) {
            layout.stencil(layout.to_grid(particle.position), CENTRE).add(&mut foam, particle.foam * area);
        }
        let mut within_loose = Vec::new();
        for &cell in &self.obstacles.cells {
            let centre = layout.centre_of(cell);
            let heights = self.obstacles.near(cell).map(|near| (near, near.solid.nearest_side(centre).height(centre)));
            let is_loose = |obstacle: &PlacedPiece| !obstacle.is_fixed && obstacle.solid.bar.is_none();
            let nearest = heights.filter(|(near, height)| *height < if is_loose(near) { 0.0 } else { layout.side });
            match nearest.min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((obstacle, _)) if is_loose(obstacle) => within_loose.push(cell),
                // The nearest side may be a seam between two pieces.
                Some((_, ..0.0)) if self.obstacles.is_buried(layout, centre, CLEARANCE * layout.side) => {
                    fill[cell] = 0.0
                }
                Some((obstacle, _)) => fill[cell] = self.fill_beside(obstacle, centre, level),
                None => {}
            }
        }
        within_loose.sort_unstable();
        for run in within_loose.chunk_by(|a, b| a + 1 == *b) {
            let [left, right] = [run[0] - 1, run[run.len() - 1] + 1].map(|cell| fill[cell].min(1.0));
            // Against the room's wall, only one side tells.
            let inside = |cell: usize| (BORDER..BORDER + layout.cells.x as usize).contains(&(cell % layout.stride));
            let left = if inside(run[0] - 1) { left } else { right };
            let right = if inside(run[run.len() - 1] + 1) { right } else { left };
            for (place, &cell) in run.iter().enumerate() {
                let fading = |fill: f32, cells: usize| fill - FADE * cells as f32;
                fill[cell] = left.min(right).max(fading(left, place + 1)).max(fading(right, run.len() - place));
            }
        }
        Surface { fluid: self, fill, foam }
    }

    /// The fill to show at a point in or near a solid: that of the liquid on its own side, changing linearly to that of
    /// the far side so that the contour lies just within the solid.
    fn fill_beside(&self, obstacle: &PlacedPiece, point: Vec2, level: f32) -> f32 {
        let (side, face) = (self.grid.layout.side, obstacle.solid.nearest_side(point));
        let (height, thickness) = (face.height(point), obstacle.solid.bar.map(|bar| 2.0 * bar.half_width));
        let fill_at = |above: f32| self.visible_fill(obstacle, point + face.normal * (above - height));
        let near = fill_at(height.max(CLEARANCE * side));
        let far = thickness.map_or(0.0, |thickness| fill_at(-thickness - CLEARANCE * side));
        let depth = thickness.map_or(OVERLAP * side, |thickness| thickness / 2.0);
        let ramp = |height: f32| level + (height + depth) / side * level;
        near.min(ramp(height).max(far)).max(far.min(ramp(-height - 2.0 * depth)))
    }

    /// Interpolates the fill among the cells that are on a point's own side of a solid.
    fn visible_fill(&self, obstacle: &PlacedPiece, point: Vec2) -> f32 {
        let layout = self.grid.layout;
        let stencil = layout.stencil(layout.to_grid(point), CENTRE);
        let (mut density, mut capacity) = (0.0, 0.02);
        for (cell, weight) in stencil.indices.into_iter().zip(stencil.weights.to_array()) {
            if obstacle.solid.bar.is_none_or(|bar| bar.crossing(point, layout.centre_of(cell)).is_none()) {
                let weight = weight * if self.grid.blocks.contains(cell) { self.grid.capacity[cell] } else { 1.0 };
                (density, capacity) = (density + self.grid.fill[cell] * weight, capacity + weight);
            }
        }
        density / capacity
    }
}

impl Surface<'_> {
    /// The columns and the rows.
    pub fn cells(&self) -> UVec2 {
        self.fluid.grid.layout.cells
    }

    /// The fill and the foam of each row, from the bottom. Both run from 0 to about 1.
    pub fn rows(&self) -> impl Iterator<Item = [&[f32]; 2]> {
        let layout = self.fluid.grid.layout;
        (BORDER..BORDER + layout.cells.y as usize).map(move |row| {
            [&self.fill, &self.foam].map(|field| &field[row * layout.stride + BORDER..][..layout.cells.x as usize])
        })
    }

    /// Whether the fill that is shown is under a level at a point. It is quick to say no for most of the liquid.
    pub fn is_below(&self, point: Vec2, level: f32) -> bool {
        self.fill[self.fluid.grid.layout.cell_at(point)] < 2.0 * level && self.fill_at(point) < level
    }

    /// The fill that is shown at a point.
    pub fn fill_at(&self, point: Vec2) -> f32 {
        self.fluid.grid.layout.sample(&self.fill, point)
    }
}
