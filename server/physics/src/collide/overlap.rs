//! Whether two shapes overlap, by the same routines that contacts use.

use fearless_simd::{Level, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec2;

use super::{Collide, Manifold, OutlineAndDisc, Outlines, Placement, TwoHulls};
use crate::{
    Pose, Shape,
    geometry::Isometry,
    lanes::{LANES, LoadLanes, Wide2},
    shape::Piece,
};

/// Where two shapes overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// A point in the overlap.
    pub point: Vec2,
    /// The way to push the second shape to part it from the first.
    pub normal: Vec2,
    /// How far to push it.
    pub depth: f32,
}

/// The deepest overlap between any piece of one shape and any of the other.
pub fn overlap(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Option<Touch> {
    let (frame_a, frame_b) = (pose_a.into(), pose_b.into());
    let pairs = a.pieces().iter().flat_map(|a| b.pieces().iter().map(move |b| (a, b)));
    pairs.filter_map(|(a, b)| overlap_pieces(a, frame_a, b, frame_b)).max_by(|a, b| a.depth.total_cmp(&b.depth))
}

pub fn overlap_pieces(a: &Piece, frame_a: Isometry, b: &Piece, frame_b: Isometry) -> Option<Touch> {
    let are_near = a.bounds(frame_a).intersects(b.bounds(frame_b));
    are_near.then(|| separate_pieces(a, frame_a, b, frame_b)).filter(|touch| touch.depth >= 0.0)
}

/// Where pieces are apart, the depth is minus their separation along the normal.
pub fn separate_pieces(a: &Piece, frame_a: Isometry, b: &Piece, frame_b: Isometry) -> Touch {
    if a.is_disc() && !b.is_disc() {
        let touch = separate_pieces(b, frame_b, a, frame_a);
        Touch { normal: -touch.normal, ..touch }
    } else {
        dispatch!(Level::new(), simd => measure(simd, a, frame_a, b, frame_b))
    }
}

#[simd]
fn measure<S: Simd>(simd: S, a: &Piece, frame_a: Isometry, b: &Piece, frame_b: Isometry) -> Touch {
    let placement = Placement {
        offset: Wide2::all(simd, frame_b.origin - frame_a.origin),
        rotation_a: Wide2::all(simd, frame_a.rotation),
        rotation_b: Wide2::all(simd, frame_b.rotation),
    };
    if b.is_disc() {
        let (radius_a, centre_b, radius_b) = (simd.all(a.radius), Wide2::all(simd, b.centre), simd.all(b.radius));
        first_lane(
            OutlineAndDisc { outline: outline(simd, a), radius_a, centre_b, radius_b }.collide(&placement),
            frame_b,
        )
    } else {
        first_lane(
            TwoHulls { a: outline(simd, a), b: outline(simd, b), scale: simd.all(0.0) }.collide(&placement),
            frame_b,
        )
    }
}

#[inline(always)]
fn outline<S: Simd>(simd: S, piece: &Piece) -> Outlines<S> {
    Outlines::gather(simd, &piece.padded_corners(Vec2::ZERO), &[piece.corners.len() as u32 - 1; LANES])
}

#[inline(always)]
fn first_lane<S: Simd, const POINTS: usize>(manifold: Manifold<S, POINTS>, frame_b: Isometry) -> Touch {
    let [first, last] = [manifold.points[0], manifold.points[POINTS - 1]];
    let deepest = if first.separation[0] <= last.separation[0] { first } else { last };
    let normal = manifold.normal.to_column().get(0);
    let point = frame_b.origin + deepest.anchor_b.to_column().get(0) - normal * (deepest.separation[0] / 2.0);
    Touch { point, normal, depth: -manifold.separation[0] }
}
