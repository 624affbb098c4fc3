//! Cuts a shape into convex pieces.

use std::f32::consts::TAU;

use ballroom_physics as physics;
use ballroom_protocol::scene::Shape;
use glam::Vec2;

use crate::{core::random::Random, math::direction};

/// A shape of fewer convex pieces is cut until it has this many.
const LEAST_PIECES: usize = 4;
/// Corners of the polygon that stands for a disc.
const DISC_CORNERS: u8 = 10;
/// How far a cut strays from the middle, as a share of the piece's length, and from square, in radians.
const CUT_OFFSET: f32 = 0.15;
const CUT_TILT: f32 = 0.6;

/// A convex polygon, with its corners anticlockwise.
pub(super) struct Piece {
    pub(super) corners: Vec<Vec2>,
    pub(super) centroid: Vec2,
    pub(super) area: f32,
}

impl Piece {
    fn new(corners: Vec<Vec2>) -> Self {
        let (first, mut area, mut moment) = (corners[0], 0.0, Vec2::ZERO);
        for pair in corners[1..].windows(2) {
            let triangle = (pair[0] - first).perp_dot(pair[1] - first) / 2.0;
            area += triangle;
            moment += triangle * (pair[0] + pair[1] - 2.0 * first) / 3.0;
        }
        Self { centroid: first + moment / area.max(f32::MIN_POSITIVE), area, corners }
    }

    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    /// The part on the side of a line that its normal points to: one pass of Sutherland and Hodgman's clipping.
    fn clip(&self, point: Vec2, normal: Vec2) -> Self {
        let mut corners = Vec::new();
        for (from, to) in self.edges() {
            let [before, after] = [from, to].map(|corner| (corner - point).dot(normal));
            corners.extend((before >= 0.0).then_some(from));
            corners.extend((before * after < 0.0).then(|| from.lerp(to, before / (before - after))));
        }
        Self::new(if corners.is_empty() { vec![point] } else { corners })
    }

    /// Cuts it across its length.
    fn halve(&self, random: &mut Random) -> [Self; 2] {
        let spokes = self.corners.iter().map(|&corner| corner - self.centroid);
        let longest = spokes.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
        let point = self.centroid + longest * 2.0 * random.around_zero(CUT_OFFSET);
        let normal = direction(random.around_zero(CUT_TILT)).rotate(longest);
        [self.clip(point, normal), self.clip(point, -normal)]
    }
}

/// `solid` is the engine's form of `shape`.
pub(super) fn into_pieces(shape: &Shape, solid: &physics::Shape, random: &mut Random) -> Vec<Piece> {
    // The discs that round a line's ends lie half inside it, and shards must not overlap.
    let is_line = matches!(shape, Shape::Segment { .. } | Shape::Chain { .. });
    let outline = |corners: Vec<Vec2>, radius: f32, area: f32| match corners[..] {
        [_] if is_line => None,
        [centre] => {
            let corner = |index| centre + radius * direction(TAU * f32::from(index) / f32::from(DISC_CORNERS));
            Some((0..DISC_CORNERS).map(corner).collect())
        }
        // A bare line is given the thickness that it weighs as.
        [from, to, ..] if Piece::new(corners.clone()).area < area / 2.0 => {
            let side = (to - from).perp() * area / (2.0 * from.distance_squared(to));
            Some(vec![from - side, to - side, to + side, from + side])
        }
        _ => Some(corners),
    };
    let mut pieces: Vec<Piece> = solid
        .convex_pieces()
        .filter_map(|(corners, radius, area)| outline(corners.collect(), radius, area))
        .map(Piece::new)
        .collect();
    for _ in pieces.len()..LEAST_PIECES {
        pieces.sort_by(|a, b| a.area.total_cmp(&b.area));
        let halves = pieces.pop().map(|largest| largest.halve(random));
        pieces.extend(halves.into_iter().flatten());
    }
    pieces
}
