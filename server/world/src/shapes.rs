//! Turns a scene's shapes into the engine's.

use ballroom_physics::{self as physics, Pose};
use ballroom_protocol::scene::{Shape, Xy};
use glam::Vec2;

use crate::error::Invalid;

/// The engine's form of a shape, or why it is degenerate.
pub(crate) fn solid(shape: &Shape) -> Result<physics::Shape, Invalid> {
    let vectors = |points: &[Xy]| points.iter().map(|&point| point.into()).collect::<Vec<Vec2>>();
    let (key, solid) = match shape {
        Shape::Circle(radius) => ("circle", physics::Shape::circle(*radius)),
        Shape::Box([width, height]) => ("box", physics::Shape::rectangle(*width, *height)),
        Shape::Polygon(points) => ("polygon", physics::Shape::polygon(&vectors(points))),
        Shape::Segment { from, to, radius } => {
            ("segment", physics::Shape::segment((*from).into(), (*to).into(), *radius))
        }
        Shape::Chain { points, closed, radius } => ("chain", physics::Shape::chain(&vectors(points), *closed, *radius)),
        Shape::Compound(parts) => {
            let mut solids = Vec::with_capacity(parts.len());
            for (index, part) in parts.iter().enumerate() {
                let solid = solid(&part.shape).map_err(|fault| fault.under("shape").under_item("compound", index))?;
                solids.push((solid, Pose { position: part.position.into(), angle: part.angle }));
            }
            ("compound", physics::Shape::compound(solids))
        }
        Shape::Bitmap { rows, cell } => {
            let blocks = bitmap_blocks(rows, *cell);
            if blocks.as_ref().is_ok_and(Vec::is_empty) {
                return Err(Invalid::new("it has no solid cell").under("bitmap"));
            }
            ("bitmap", blocks.and_then(physics::Shape::compound))
        }
    };
    solid.map_err(|error| Invalid::new(error.to_string()).under(key))
}

/// Returns a sound shape as the simple shapes that it is made of, each in its place within it.
pub(crate) fn split(shape: &Shape) -> Vec<(physics::Shape, Pose)> {
    match shape {
        Shape::Circle(_) | Shape::Box(_) | Shape::Polygon(_) | Shape::Segment { .. } => {
            solid(shape).map(|solid| (solid, Pose::default())).into_iter().collect()
        }
        Shape::Chain { points, closed, radius } => {
            let ends = points.iter().skip(1).chain(points.first().filter(|_| *closed));
            let segments =
                points.iter().zip(ends).map(|(&from, &to)| physics::Shape::segment(from.into(), to.into(), *radius));
            segments.flatten().map(|segment| (segment, Pose::default())).collect()
        }
        // A part is never a compound or a bitmap, so its own pieces need no pose of their own.
        Shape::Compound(parts) => (parts.iter())
            .flat_map(|part| {
                split(&part.shape).into_iter().map(|(solid, _)| (solid, Pose::new(part.position.into(), part.angle)))
            })
            .collect(),
        Shape::Bitmap { rows, cell } => bitmap_blocks(rows, *cell).unwrap_or_default(),
    }
}

fn bitmap_blocks(rows: &[String], cell: f32) -> Result<Vec<(physics::Shape, Pose)>, physics::ShapeError> {
    let columns = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    let middle = Vec2::new(columns as f32, rows.len() as f32) / 2.0;
    blocks(rows).iter().map(|block| block.solid(middle, cell)).collect()
}

/// What a shape counts for against the limit on vertices.
pub(crate) fn vertex_count(shape: &Shape) -> usize {
    match shape {
        Shape::Circle(_) => 1,
        Shape::Segment { .. } => 2,
        Shape::Box(_) => 4,
        Shape::Polygon(points) | Shape::Chain { points, .. } => points.len(),
        Shape::Compound(parts) => parts.iter().map(|part| vertex_count(&part.shape)).sum(),
        Shape::Bitmap { rows, .. } => rows.iter().map(|row| row.chars().count()).sum(),
    }
}

pub(crate) fn is_solid_cell(cell: char) -> bool {
    !matches!(cell, ' ' | '.' | '0')
}

/// A rectangle of a bitmap's cells, counted from the top left.
struct Block {
    columns: std::ops::Range<usize>,
    rows: std::ops::Range<usize>,
}

impl Block {
    fn solid(&self, middle: Vec2, cell: f32) -> Result<(physics::Shape, Pose), physics::ShapeError> {
        let size = Vec2::new(self.columns.len() as f32, self.rows.len() as f32);
        let centre = Vec2::new(self.columns.start as f32, self.rows.start as f32) + size / 2.0;
        let position = (centre - middle) * Vec2::new(cell, -cell);
        Ok((physics::Shape::rectangle(size.x * cell, size.y * cell)?, Pose { position, angle: 0.0 }))
    }
}

/// Covers the solid cells with few rectangles: each row's runs, merged with equal runs in the row above.
fn blocks(rows: &[String]) -> Vec<Block> {
    let (mut finished, mut growing) = (Vec::new(), Vec::<Block>::new());
    for (y, row) in rows.iter().enumerate() {
        let cells: Vec<bool> = row.chars().map(is_solid_cell).collect();
        let mut above = std::mem::take(&mut growing);
        let mut x = 0;
        for run in cells.chunk_by(|a, b| a == b) {
            let columns = x..x + run.len();
            x = columns.end;
            if run[0] {
                let same = above.iter().position(|block| block.columns == columns);
                let top = same.map_or(y, |index| above.swap_remove(index).rows.start);
                growing.push(Block { columns, rows: top..y + 1 });
            }
        }
        finished.append(&mut above);
    }
    finished.append(&mut growing);
    finished
}
