//! The broad phase, drawn as a quadtree that splits where its occupied cells are crowded.

use ballroom_physics::{Bounds, Cell};
use ballroom_protocol::prop::CellsProp;
use glam::Vec2;

use crate::core::View;

/// A square is split when it holds more parts than this.
const CROWD: usize = 2;
/// Levels of the tree. The smallest squares are then about fifteen pixels wide.
const DEPTH: u32 = 7;

pub(super) fn quadtree(view: &View, pairs_tested: u64) -> CellsProp {
    let (side, bodies) = (view.size().max_element(), view.bodies().len() as u64);
    let mut splits = String::new();
    split(Bounds::new(Vec2::ZERO, Vec2::splat(side)), view.broad_phase_cells(), DEPTH, &mut splits);
    CellsProp { side, splits, pairs_tested, all_pairs: bodies * bodies.saturating_sub(1) / 2 }
}

fn split(square: Bounds, cells: Vec<Cell>, depth: u32, splits: &mut String) {
    let is_split = depth > 0 && cells.iter().map(|cell| cell.count).sum::<usize>() > CROWD;
    splits.push(if is_split { '1' } else { '0' });
    if !is_split {
        return;
    }
    let mut quarters: [Vec<Cell>; 4] = Default::default();
    for cell in cells {
        quarters[cell.bounds.centre().cmpge(square.centre()).bitmask() as usize].push(cell);
    }
    let corners =
        [square.min, Vec2::new(square.max.x, square.min.y), Vec2::new(square.min.x, square.max.y), square.max];
    for (corner, cells) in corners.into_iter().zip(quarters) {
        split(Bounds::new(corner, square.centre()), cells, depth - 1, splits);
    }
}
