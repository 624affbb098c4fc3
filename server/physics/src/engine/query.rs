//! Asks what is where. Queries see every body as it is now, sensors included, and never a wall.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::Vec2;

use super::{Engine, bodies::Body};
use crate::{BodyHandle, Bounds, Cell, Pose, Shape, Touch, collide::overlap_pieces, geometry::Isometry, shape::Piece};

/// A ray is searched for in stretches, so that a long diagonal one does not visit the whole world. Their rectangles are
/// this many metres thick, unless that would take more than the most.
const STRETCH_THICKNESS: f32 = 1.0;
const MOST_STRETCHES: usize = 16;

/// Where a ray first enters a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// The body.
    pub body: BodyHandle,
    /// The spot on its surface.
    pub point: Vec2,
    /// The way out of it there.
    pub normal: Vec2,
    /// How far along the ray that is, from 0 to 1.
    pub fraction: f32,
}

/// A count that a query can add to through a shared reference.
#[derive(Default)]
pub(super) struct Counter(AtomicU64);

impl Clone for Counter {
    fn clone(&self) -> Self {
        Self(self.0.load(Ordering::Relaxed).into())
    }
}

impl Engine {
    /// A running count of the pieces that queries and sensors have looked at, by which a caller can ration its queries.
    pub fn pieces_visited(&self) -> u64 {
        self.pieces_visited.0.load(Ordering::Relaxed)
    }

    /// The bodies within `margin` of a point, each with its distance (negative inside), nearest first.
    pub fn at_point(&self, point: Vec2, margin: f32) -> Vec<(BodyHandle, f32)> {
        let mut found = Vec::new();
        self.each_piece_near(Bounds::around(point, Vec2::splat(margin)), |handle, body, piece| {
            let distance = piece.nearest(self.shape_frame(body).to_local(point)).distance;
            found.extend((distance <= margin).then_some((handle, distance)));
        });
        keep_best_of_each(&mut found, |&distance| distance);
        found.sort_by(|a, b| a.1.total_cmp(&b.1));
        found
    }

    /// The bodies with a piece whose upright bounding rectangle meets `bounds`.
    pub fn in_bounds(&self, bounds: Bounds) -> Vec<BodyHandle> {
        let mut found = Vec::new();
        self.each_piece_near(bounds, |handle, body, piece| {
            found.extend(piece.bounds(self.shape_frame(body)).intersects(bounds).then_some(handle));
        });
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The bodies that overlap a shape, each with its deepest touch. Normals point from the shape to the body.
    pub fn overlapping(&self, shape: &Shape, pose: Pose) -> Vec<(BodyHandle, Touch)> {
        let (frame, mut found) = (Isometry::from(pose), Vec::new());
        for own in shape.pieces() {
            self.each_piece_near(own.bounds(frame), |handle, body, piece| {
                found.extend(overlap_pieces(own, frame, piece, self.shape_frame(body)).map(|touch| (handle, touch)));
            });
        }
        keep_best_of_each(&mut found, |touch| -touch.depth);
        found
    }

    /// The first body that the line from one point to another enters, among those that are `wanted`.
    pub fn cast_ray(&self, from: Vec2, to: Vec2, wanted: impl Fn(BodyHandle) -> bool) -> Option<RayHit> {
        let mut best: Option<RayHit> = None;
        let stretches =
            (((to - from).abs().min_element() / STRETCH_THICKNESS).ceil() as usize).clamp(1, MOST_STRETCHES);
        for stretch in 0..stretches {
            let [start, end] = [stretch, stretch + 1].map(|count| count as f32 / stretches as f32);
            self.each_piece_near(Bounds::new(from.lerp(to, start), from.lerp(to, end)), |handle, body, piece| {
                let frame = self.shape_frame(body);
                let Some((fraction, normal)) = piece.entry(frame.to_local(from), frame.to_local(to), 0.0) else {
                    return;
                };
                if best.is_none_or(|best| fraction < best.fraction) && wanted(handle) {
                    let (point, normal) = (from.lerp(to, fraction), frame.rotation.rotate(normal));
                    best = Some(RayHit { body: handle, point, normal, fraction });
                }
            });
            if best.is_some_and(|best| best.fraction <= end) {
                break;
            }
        }
        best
    }

    /// The occupied cells of the spatial index, as the last step sorted them.
    pub fn cells(&self) -> Vec<Cell> {
        self.broad_phase.cells(|part| self.parts[part].wall.is_none())
    }

    pub(super) fn each_piece_near(&self, bounds: Bounds, mut visit: impl FnMut(BodyHandle, &Body, &Piece)) {
        let mut count = 0;
        self.broad_phase.each_near(bounds, |part| {
            count += 1;
            let part = &self.parts[part];
            if part.wall.is_none() {
                let body = &self.bodies[part.body];
                visit(part.body, body, &body.spec.shape.pieces()[part.piece as usize]);
            }
        });
        self.pieces_visited.0.fetch_add(count, Ordering::Relaxed);
    }
}

/// Leaves one find for each body: the one with the lowest score.
fn keep_best_of_each<T>(found: &mut Vec<(BodyHandle, T)>, score: impl Fn(&T) -> f32) {
    found.sort_by(|a, b| a.0.cmp(&b.0).then(score(&a.1).total_cmp(&score(&b.1))));
    found.dedup_by_key(|(body, _)| *body);
}
