//! Keeps bodies from catching on the seams between flush parts.
//!
//! A body that slides over two tiles meets the second one's corner, with a normal that points back at it. But that
//! corner lies in the plane of the first tile's contact, which the body cannot cross. So any contact that lies wholly
//! behind another of the same body is a phantom, and is switched off for the step. No adjacency has to be worked out.

use glam::Vec2;

use super::{AnyRow, contact::OUT_OF_REACH, flag};
use crate::slots::Placed;

/// Metres that parts may stand proud of each other and still count as flush.
const FLUSH: f32 = 0.002;

/// Normals that agree this well are the same, and both contacts stay to share the load.
const PARALLEL: f32 = 1.0 - 2e-6;

/// A contact between some part and a seamed surface.
struct Brush {
    /// The part, and the surface's body. All fixed bodies are the blank, and so one surface.
    key: [u32; 2],
    row: usize,
    lane: usize,
    /// Out of the surface.
    normal: Vec2,
    /// On the surface.
    spots: [Vec2; 2],
    /// Whether the part is wholly kept out by this plane. It is not when the plane is the part's own face, which may
    /// overhang the surface.
    binds: bool,
}

impl Brush {
    /// How far the other's highest spot stands above this plane.
    fn clearance(&self, other: &Self) -> f32 {
        let [first, second] = other.spots.map(|spot| self.normal.dot(spot - self.spots[0]));
        first.max(second)
    }

    fn hides(&self, other: &Self) -> bool {
        let height = self.clearance(other);
        self.binds && height < FLUSH && self.normal.dot(other.normal) < PARALLEL && height < other.clearance(self)
    }
}

/// `rows` are a group's seamed ones, just prepared.
pub fn hide_phantoms(rows: &mut [&mut AnyRow], placed: Placed) {
    let mut brushes = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        for (surface, sign) in [(0, 1.0), (1, -1.0)] {
            for lane in row.flagged(flag::SEAMED[surface]) {
                let (normal, pivot) = (row.normal.get(lane), placed.frame[row.slots_in(lane)[surface]].origin);
                let ends = [&row.points[0], &row.points[row.points.len() - 1]];
                let face_side = usize::from(row.status.flipped & 1 << lane != 0);
                brushes.push(Brush {
                    key: [row.parts[1 - surface][lane], row.links.locals[surface].get(lane)],
                    row: index,
                    lane,
                    normal: normal * sign,
                    spots: ends.map(|point| pivot + point.anchor(lane, surface, normal)),
                    binds: face_side == surface,
                });
            }
        }
    }
    brushes.sort_by_key(|brush| brush.key);
    for brushes in brushes.chunk_by(|a, b| a.key == b.key) {
        for phantom in brushes.iter().filter(|brush| brushes.iter().any(|other| other.hides(brush))) {
            for point in &mut rows[phantom.row].points {
                (point.base_gap[phantom.lane], point.gap[phantom.lane]) = (OUT_OF_REACH, OUT_OF_REACH);
            }
        }
    }
}
