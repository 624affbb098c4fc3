//! Removes ghost collisions, so that bodies do not catch on the seams between flush parts.
//!
//! A body that slides over two tiles meets the second one's corner, with a normal that points back at it. But that
//! corner lies in the plane of the first tile's contact, which the body cannot cross. So any contact that lies wholly
//! behind another of the same body is a ghost, and is disabled for the step. No adjacency has to be worked out.

use glam::Vec2;

use super::{AnyRow, flag};
use crate::{slots::StepContext, tolerance::TOUCH_SEPARATION};

/// Normals that agree this well are the same, and both contacts stay to share the load.
const PARALLEL: f32 = 1.0 - 2e-6;

/// A part with more contacts on one surface is compared with this many at a time, which bounds the quadratic work.
const MAX_COMPARED: usize = 64;

/// A contact between some part and a seamed surface.
struct SurfaceContact {
    /// The part, and the surface's body. All fixed bodies are the blank, and so one surface.
    key: [u32; 2],
    row: usize,
    lane: usize,
    /// Out of the surface.
    normal: Vec2,
    /// On the surface.
    points: [Vec2; 2],
    /// Whether the part is wholly kept out by this plane. It is not when the plane is the part's own face, which may
    /// overhang the surface.
    binds: bool,
}

impl SurfaceContact {
    /// How far the other's highest point stands above this plane.
    fn height_of(&self, other: &Self) -> f32 {
        let [first, second] = other.points.map(|point| self.normal.dot(point - self.points[0]));
        first.max(second)
    }

    /// Parts that stand proud of each other by less than `flush` count as level.
    fn hides(&self, other: &Self, flush: f32) -> bool {
        let height = self.height_of(other);
        self.binds && height < flush && self.normal.dot(other.normal) < PARALLEL && height < other.height_of(self)
    }
}

/// `rows` are a group's seamed ones, just prepared.
pub fn disable_ghosts(rows: &mut [&mut AnyRow], context: &StepContext) {
    let mut contacts = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        for (surface, sign) in [(0, 1.0), (1, -1.0)] {
            for lane in row.flagged(flag::SEAMED[surface]) {
                let (normal, pivot) = (row.normal.get(lane), context.frame[row.bodies.slots_in(lane)[surface]].origin);
                let ends = [&row.points[0], &row.points[row.points.len() - 1]];
                let face_side = usize::from(row.status.flipped & 1 << lane != 0);
                contacts.push(SurfaceContact {
                    key: [row.parts[1 - surface][lane], row.bodies.locals[surface].get(lane)],
                    row: index,
                    lane,
                    normal: normal * sign,
                    points: ends.map(|point| pivot + point.anchor(lane, surface, normal)),
                    binds: face_side == surface,
                });
            }
        }
    }
    contacts.sort_by_key(|contact| contact.key);
    for contacts in contacts.chunk_by(|a, b| a.key == b.key).flat_map(|contacts| contacts.chunks(MAX_COMPARED)) {
        for contact in contacts {
            let row = &mut rows[contact.row];
            let flush = row.scale_in(contact.lane) * TOUCH_SEPARATION;
            if contacts.iter().any(|other| other.hides(contact, flush)) {
                row.status.enabled &= !(1 << contact.lane);
                row.status.impending &= row.status.enabled;
            }
        }
    }
}
