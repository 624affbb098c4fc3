//! One convex piece of a shape: a disc or a hull.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::Nearest;
use crate::{Bounds, geometry::Isometry};

/// The most corners in a hull. Testing two hulls costs the product of their counts.
pub const MAX_CORNERS: usize = 8;

/// A hull's corner, with the outward normal of the edge that leaves it anticlockwise.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    pub point: Vec2,
    pub normal: Vec2,
}

/// A hull has corners and no radius. A disc has a radius about its one corner, whose normal is zero.
#[derive(Clone, Debug)]
pub struct Piece {
    pub corners: Box<[Corner]>,
    pub radius: f32,
    /// The centroid.
    pub centre: Vec2,
    /// What it weighs at density 1.
    pub area: f32,
    /// The moment of inertia about the centroid, per kilogram.
    pub gyration: f32,
}

impl Piece {
    pub fn disc(centre: Vec2, radius: f32) -> Self {
        let corners = [Corner { point: centre, normal: Vec2::ZERO }].into();
        Self { corners, radius, centre, area: PI * radius * radius, gyration: radius * radius / 2.0 }
    }

    /// A rectangle along a line. It keeps all four normals even when it has no thickness.
    pub fn bar(from: Vec2, to: Vec2, half_thickness: f32, weighed_thickness: f32) -> Self {
        let length = from.distance(to);
        let along = (to - from) / length;
        let (up, side) = (along.perp(), along.perp() * half_thickness);
        let corners = [(from - side, -up), (to - side, along), (to + side, up), (from + side, -along)];
        Self {
            corners: corners.map(|(point, normal)| Corner { point, normal }).into(),
            radius: 0.0,
            centre: from.midpoint(to),
            area: length * weighed_thickness,
            gyration: (length * length + weighed_thickness * weighed_thickness) / 12.0,
        }
    }

    /// From the anticlockwise corners of a convex polygon.
    pub fn hull(points: &[Vec2]) -> Self {
        let edges = || points.iter().copied().zip(points.iter().copied().cycle().skip(1));
        let (mut area, mut moment, mut second_moment) = (0.0, Vec2::ZERO, 0.0);
        for (from, to) in edges() {
            let (p, q) = (from - points[0], to - points[0]);
            let triangle = p.perp_dot(q) / 2.0;
            area += triangle;
            moment += (p + q) * (triangle / 3.0);
            second_moment += (p.dot(p) + p.dot(q) + q.dot(q)) * (triangle / 6.0);
        }
        let offset = moment / area;
        Self {
            corners: edges().map(|(point, next)| Corner { point, normal: (point - next).perp().normalize() }).collect(),
            radius: 0.0,
            centre: points[0] + offset,
            area,
            gyration: second_moment / area - offset.length_squared(),
        }
    }

    pub fn is_disc(&self) -> bool {
        self.corners.len() == 1
    }

    pub fn moved(&self, frame: Isometry) -> Self {
        let place = |c: &Corner| Corner { point: frame.to_world(c.point), normal: frame.rotation.rotate(c.normal) };
        Self { corners: self.corners.iter().map(place).collect(), centre: frame.to_world(self.centre), ..*self }
    }

    /// The corners as kernels read them: measured from `origin`, and padded with the first, which closes the loop.
    pub fn padded_corners(&self, origin: Vec2) -> [Corner; MAX_CORNERS] {
        std::array::from_fn(|index| {
            let corner = self.corners.get(index).unwrap_or(&self.corners[0]);
            Corner { point: corner.point - origin, ..*corner }
        })
    }

    pub fn reach_from(&self, point: Vec2) -> f32 {
        self.corners.iter().map(|corner| corner.point.distance(point)).fold(0.0, f32::max) + self.radius
    }

    /// How far the centre lies beneath the surface.
    pub fn inradius(&self) -> f32 {
        self.radius - self.outermost_face(self.centre).1.min(0.0)
    }

    /// How far it reaches from its centre along `axis` and across it.
    pub fn half_extents(&self, axis: Vec2) -> Vec2 {
        let frame = Isometry { origin: self.centre, rotation: axis };
        self.corners.iter().map(|corner| frame.to_local(corner.point).abs()).fold(Vec2::ZERO, Vec2::max) + self.radius
    }

    pub fn bounds(&self, frame: Isometry) -> Bounds {
        let each = self.corners.iter().map(|c| Bounds::around(frame.to_world(c.point), Vec2::splat(self.radius)));
        each.fold(Bounds::NOWHERE, Bounds::union)
    }

    /// The edge that `point` is farthest in front of, and by how much.
    pub fn outermost_face(&self, point: Vec2) -> (usize, f32) {
        let heights = self.corners.iter().map(|corner| corner.normal.dot(point - corner.point)).enumerate();
        heights.fold((0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best })
    }

    pub fn nearest(&self, point: Vec2) -> Nearest {
        let (face, height) = self.outermost_face(point);
        let (from, to) = (self.corners[face], self.corners[(face + 1) % self.corners.len()]);
        let along = from.normal.perp();
        let corner = match () {
            _ if self.is_disc() => from.point,
            _ if height > 0.0 && along.dot(point - from.point) < 0.0 => from.point,
            _ if height > 0.0 && along.dot(point - to.point) > 0.0 => to.point,
            _ => return Nearest { distance: height, normal: from.normal },
        };
        Nearest { distance: point.distance(corner) - self.radius, normal: (point - corner).normalize_or(Vec2::Y) }
    }

    /// Where a path enters the piece grown by `skin`, as a share of the path, and the normal there.
    /// A path that starts inside does not enter.
    pub fn entry(&self, from: Vec2, to: Vec2, skin: f32) -> Option<(f32, Vec2)> {
        let path = to - from;
        if self.is_disc() {
            let (start, radius, length) = (from - self.centre, self.radius + skin, path.length());
            let (ahead, aside) = (-start.dot(path) / length, start.perp_dot(path) / length);
            let share = (ahead - (radius * radius - aside * aside).sqrt()) / length;
            // A miss, or a path of no length, makes the share NaN.
            return (0.0..=1.0).contains(&share).then(|| (share, (start + path * share).normalize_or(Vec2::Y)));
        }
        let (mut entry, mut exit) = (None::<(f32, Vec2)>, 1.0_f32);
        for corner in &self.corners {
            let (height, descent) = (corner.normal.dot(from - corner.point) - skin, -corner.normal.dot(path));
            if height > 0.0 && descent <= 0.0 {
                return None;
            } else if descent < 0.0 {
                exit = exit.min(height / descent);
            } else if height > 0.0 && entry.is_none_or(|(share, _)| height / descent > share) {
                entry = Some((height / descent, corner.normal));
            }
        }
        // A bare line is entered and left at the same spot, give or take rounding.
        entry.filter(|&(share, _)| share <= exit + 1e-6)
    }
}
