//! Two hulls, by the separating axis test: find the face of greatest separation, then clip the incident edge to it.

use fearless_simd::prelude::*;

use super::{Best, Collide, Edge, Manifold, ManifoldPoint, Outlines, Placement};
use crate::lanes::{LoadLanes, Wide, Wide2, inverse};

/// Scales by which the second hull's face must win. Without it, two flat faces take turns and a stack shivers.
const FACE_HYSTERESIS: f32 = 0.005;

pub struct TwoHulls<S: Simd> {
    pub a: Outlines<S>,
    pub b: Outlines<S>,
    /// See [`crate::tolerance`].
    pub scale: Wide<S>,
}

impl<S: Simd> Collide<S, 2> for TwoHulls<S> {
    /// The points come in the same order along the face, whichever hull it belongs to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn collide(&self, placement: &Placement<S>) -> Manifold<S, 2> {
        // Work along the first body's axes but from the second's pivot, since the first may be a very long wall.
        let (offset, turn) =
            (placement.rotation_a.unrotate(placement.offset), placement.rotation_a.unrotate(placement.rotation_b));
        let (mut a, mut b) = (Outlines { ..self.a }, Outlines { ..self.b });
        for point in &mut a.points[..a.count] {
            *point = *point - offset;
        }
        for index in 0..b.count {
            (b.points[index], b.normals[index]) = (turn.rotate(b.points[index]), turn.rotate(b.normals[index]));
        }

        let (on_a, on_b) = (max_separation_face(&a, &b), max_separation_face(&b, &a));
        let flipped = on_b.score.simd_gt(on_a.score + self.scale * FACE_HYSTERESIS);
        let face = Edge::select(flipped, on_b.edge, on_a.edge);
        let incident = Edge::select(flipped, incident_edge(&a, face.normal), incident_edge(&b, face.normal));

        // The incident edge runs against the face, so its start is clipped by the face's end.
        let (along, path) = (face.normal.perp(), incident.to - incident.from);
        let per_metre = inverse(-along.dot(path));
        let start = (along.dot(incident.from - face.to) * per_metre).max(0.0).min(1.0);
        let end = (along.dot(incident.from - face.from) * per_metre).max(0.0).min(1.0);
        let normal = placement.rotation_a.rotate(Wide2::select(flipped, -face.normal, face.normal));
        let mut points = [ManifoldPoint { anchor_a: normal, anchor_b: normal, separation: start }; 2];
        for (point, share) in points.iter_mut().zip([flipped.select(end, start), flipped.select(start, end)]) {
            let spot = incident.from + path * share;
            let separation = face.normal.dot(spot - face.from);
            let anchor_b = placement.rotation_a.rotate(Wide2::select(flipped, spot - face.normal * separation, spot));
            *point =
                ManifoldPoint { anchor_a: placement.offset + anchor_b - normal * separation, anchor_b, separation };
        }
        Manifold { normal, separation: on_a.score.max(on_b.score), flipped, points }
    }
}

/// The face of `hull` that `other` lies farthest in front of.
#[inline(always)]
fn max_separation_face<S: Simd>(hull: &Outlines<S>, other: &Outlines<S>) -> Best<S> {
    let mut best = Best::new(hull);
    for index in 0..hull.count {
        let edge = hull.edge(index);
        let mut lowest = best.score.simd.all(f32::MAX);
        for &point in &other.points[..other.count] {
            lowest = lowest.min(edge.normal.dot(point));
        }
        best.offer(edge, lowest - edge.normal.dot(edge.from));
    }
    best
}

#[inline(always)]
fn incident_edge<S: Simd>(hull: &Outlines<S>, normal: Wide2<S>) -> Edge<S> {
    let mut best = Best::new(hull);
    for index in 0..hull.count {
        let edge = hull.edge(index);
        best.offer(edge, -edge.normal.dot(normal));
    }
    best.edge
}
