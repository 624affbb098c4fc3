//! Where two convex pieces touch, or are about to. Every routine takes sixteen pairs at once.

mod balls;
mod disc;
mod hulls;
mod overlap;
mod sweep;

use fearless_simd::prelude::*;

pub use balls::{balls, closest_approach};
pub use disc::OutlineAndDisc;
pub use hulls::TwoHulls;
pub use overlap::{Touch, overlap};
pub(crate) use overlap::{overlap_pieces, separate_pieces};
pub use sweep::{Sweep, time_of_impact_manifold};

use crate::{
    lanes::{Indices, LoadLanes, Mask, Wide, Wide2, gather},
    shape::{Corner, MAX_CORNERS},
};

/// How two bodies lie. Only their offset matters, which keeps the sums small and precise.
#[derive(Clone, Copy)]
pub struct Placement<S: Simd> {
    /// From the first body's pivot to the second's.
    pub offset: Wide2<S>,
    pub rotation_a: Wide2<S>,
    pub rotation_b: Wide2<S>,
}

#[derive(Clone, Copy)]
pub struct ManifoldPoint<S: Simd> {
    /// From each body's pivot to the point on its own surface.
    pub anchor_a: Wide2<S>,
    pub anchor_b: Wide2<S>,
    /// Metres between the points, along the normal; negative in an overlap.
    pub separation: Wide<S>,
}

#[derive(Clone, Copy)]
pub struct Manifold<S: Simd, const POINTS: usize> {
    /// From the first body to the second.
    pub normal: Wide2<S>,
    /// Metres that the pieces are apart, or minus the least push that would part them.
    pub separation: Wide<S>,
    /// The lanes whose normal is that of a face of the second piece.
    pub flipped: Mask<S>,
    pub points: [ManifoldPoint<S>; POINTS],
}

/// Sixteen pairs of pieces of the same two forms.
pub trait Collide<S: Simd, const POINTS: usize> {
    fn collide(&self, placement: &Placement<S>) -> Manifold<S, POINTS>;
}

/// Sixteen outlines. Shorter ones repeat their first corner, which no routine prefers to the original.
pub struct Outlines<S: Simd> {
    /// The most corners in any lane.
    count: usize,
    points: [Wide2<S>; MAX_CORNERS],
    normals: [Wide2<S>; MAX_CORNERS],
}

impl<S: Simd> Outlines<S> {
    /// `outlines` are as in [`PartRecord::outline`](crate::parts::PartRecord::outline).
    #[inline(always)]
    pub fn gather(simd: S, corners: &[Corner], outlines: &Indices) -> Self {
        let (outlines, zero) = (simd.indices(outlines), Wide2::all(simd, glam::Vec2::ZERO));
        let last = outlines & (MAX_CORNERS as u32 - 1);
        let count = last.reduce_max() as usize % MAX_CORNERS + 1;
        let mut gathered = Self { count, points: [zero; MAX_CORNERS], normals: [zero; MAX_CORNERS] };
        for corner in 0..count {
            let [x, y, normal_x, normal_y] = gather(simd, corners, &(outlines - last + corner as u32).to_array());
            gathered.points[corner] = Wide2::new(x, y);
            gathered.normals[corner] = Wide2::new(normal_x, normal_y);
        }
        gathered
    }

    #[inline(always)]
    fn edge(&self, index: usize) -> Edge<S> {
        let next = if index + 1 == self.count { 0 } else { index + 1 };
        Edge { from: self.points[index], to: self.points[next], normal: self.normals[index] }
    }
}

#[derive(Clone, Copy)]
struct Edge<S: Simd> {
    from: Wide2<S>,
    to: Wide2<S>,
    normal: Wide2<S>,
}

impl<S: Simd> Edge<S> {
    #[inline(always)]
    fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        Self {
            from: Wide2::select(mask, yes.from, no.from),
            to: Wide2::select(mask, yes.to, no.to),
            normal: Wide2::select(mask, yes.normal, no.normal),
        }
    }
}

/// The highest-scoring edge so far in each lane.
struct Best<S: Simd> {
    edge: Edge<S>,
    score: Wide<S>,
}

impl<S: Simd> Best<S> {
    #[inline(always)]
    fn new(outlines: &Outlines<S>) -> Self {
        Self { edge: outlines.edge(0), score: outlines.points[0].x.simd.all(f32::MIN) }
    }

    #[inline(always)]
    fn offer(&mut self, edge: Edge<S>, score: Wide<S>) {
        self.edge = Edge::select(score.simd_gt(self.score), edge, self.edge);
        self.score = self.score.max(score);
    }
}
