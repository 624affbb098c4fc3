//! Shapes. Every one is a union of convex pieces, so collision needs to know only discs and small hulls.

mod outline;
mod piece;

use std::sync::Arc;

use glam::{Vec2, vec2};

pub(crate) use piece::{Corner, MAX_CORNERS, Piece};

use crate::{Bounds, Pose, geometry::Isometry};

/// Metres. Closer points are one point: the solver's own errors are about this large.
const MIN_LENGTH: f32 = 1e-4;

/// Metres. A line weighs as if it were at least this thick, so that a bare segment can be a dynamic body.
const MIN_WEIGHED_THICKNESS: f32 = 0.02;

/// Why a shape was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message describes it")]
pub enum ShapeError {
    #[error("the shape has a number that is not finite")]
    NotFinite,
    #[error("the shape has zero area")]
    ZeroArea,
    #[error("the line has zero length")]
    ZeroLength,
    #[error("the shape has a negative size")]
    NegativeSize,
    #[error("the shape needs at least {0} points")]
    TooFewPoints(usize),
    #[error("the polygon is self-crossing: its edges from points {0} and {1} meet")]
    SelfCrossing(usize, usize),
    #[error("the compound has no parts")]
    Empty,
}

/// The spot on a shape's surface that is closest to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearest {
    /// Metres from the surface to the point; negative inside.
    pub distance: f32,
    /// The way out of the shape there.
    pub normal: Vec2,
}

/// A solid outline in its own coordinates. Clones share their geometry.
#[derive(Clone, Debug)]
pub struct Shape {
    pieces: Arc<[Piece]>,
    centroid: Vec2,
}

impl Shape {
    /// A disc about the origin.
    pub fn circle(radius: f32) -> Result<Self, ShapeError> {
        check_size(radius)?;
        Ok(Self::from_pieces([Piece::disc(Vec2::ZERO, radius)]))
    }

    /// The origin alone, for overlap tests. It has no area, so a body made of it needs a total mass.
    pub fn point() -> Self {
        Self::from_pieces([Piece::disc(Vec2::ZERO, 0.0)])
    }

    /// An upright rectangle about the origin.
    pub fn rectangle(width: f32, height: f32) -> Result<Self, ShapeError> {
        check_size(width).and(check_size(height))?;
        let half = vec2(width / 2.0, 0.0);
        Ok(Self::from_pieces([Piece::bar(-half, half, height / 2.0, height)]))
    }

    /// A convex or concave polygon, with its corners in either order.
    pub fn polygon(points: &[Vec2]) -> Result<Self, ShapeError> {
        check_finite(points)?;
        Ok(Self::from_pieces(outline::convex_pieces(points)?.iter().map(|piece| Piece::hull(piece))))
    }

    /// A straight line, or with a radius a capsule.
    pub fn segment(from: Vec2, to: Vec2, radius: f32) -> Result<Self, ShapeError> {
        Self::chain(&[from, to], false, radius)
    }

    /// Segments joined end to end, solid from both sides.
    pub fn chain(points: &[Vec2], closed: bool, radius: f32) -> Result<Self, ShapeError> {
        check_finite(points)?;
        if !radius.is_finite() || radius < 0.0 {
            check_size(radius)?;
        }
        if points.len() < 2 {
            return Err(ShapeError::TooFewPoints(2));
        }
        let mut path: Vec<Vec2> = points.iter().chain(closed.then_some(&points[0])).copied().collect();
        path.dedup_by(|a, b| a.distance(*b) < MIN_LENGTH);
        if path.len() < 2 {
            return Err(ShapeError::ZeroLength);
        }
        let thickness = MIN_WEIGHED_THICKNESS.max(2.0 * radius);
        let bars = path.windows(2).map(|ends| Piece::bar(ends[0], ends[1], radius, thickness));
        // The bars already weigh all of a joint's disc, and half of an end's.
        let discs = path.iter().enumerate().skip(closed.into()).filter(|_| radius > 0.0).map(|(index, &point)| {
            let is_end = !closed && (index == 0 || index == path.len() - 1);
            let disc = Piece::disc(point, radius);
            Piece { area: if is_end { disc.area / 2.0 } else { 0.0 }, ..disc }
        });
        Ok(Self::from_pieces(bars.chain(discs)))
    }

    /// Several shapes that move as one. Where they overlap, the area counts twice.
    pub fn compound(parts: impl IntoIterator<Item = (Shape, Pose)>) -> Result<Self, ShapeError> {
        let mut pieces = Vec::new();
        for (shape, pose) in parts {
            check_finite(&[pose.position, Vec2::splat(pose.angle)])?;
            pieces.extend(shape.pieces.iter().map(|piece| piece.moved(pose.into())));
        }
        if pieces.is_empty() { Err(ShapeError::Empty) } else { Ok(Self::from_pieces(pieces)) }
    }

    fn from_pieces(pieces: impl IntoIterator<Item = Piece>) -> Self {
        let pieces: Arc<[Piece]> = pieces.into_iter().collect();
        let first = pieces[0].centre;
        let area: f32 = pieces.iter().map(|piece| piece.area).sum();
        let moment: Vec2 = pieces.iter().map(|piece| (piece.centre - first) * piece.area).sum();
        Self { pieces, centroid: first + moment / area.max(f32::MIN_POSITIVE) }
    }

    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Each convex piece's corners, anticlockwise, its radius and its area. A disc has one corner, and a hull no radius.
    pub fn convex_pieces(&self) -> impl Iterator<Item = (impl Iterator<Item = Vec2>, f32, f32)> {
        self.pieces().iter().map(|piece| (piece.corners.iter().map(|corner| corner.point), piece.radius, piece.area))
    }

    /// How many convex pieces it is made of. Each costs about as much as a body.
    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    /// Square metres.
    pub fn area(&self) -> f32 {
        self.pieces.iter().map(|piece| piece.area).sum()
    }

    /// The centre of mass.
    pub fn centroid(&self) -> Vec2 {
        self.centroid
    }

    /// The moment of inertia about the centroid, per kilogram.
    pub fn gyration(&self) -> f32 {
        let moment = |piece: &Piece| piece.area * (piece.gyration + piece.centre.distance_squared(self.centroid));
        self.pieces.iter().map(moment).sum::<f32>() / self.area().max(f32::MIN_POSITIVE)
    }

    /// How far it reaches from its origin.
    pub fn reach(&self) -> f32 {
        self.reach_from(Vec2::ZERO)
    }

    pub(crate) fn reach_from(&self, point: Vec2) -> f32 {
        self.pieces.iter().map(|piece| piece.reach_from(point)).fold(0.0, f32::max)
    }

    /// Half the thickness of its thickest piece. A line counts as thick as it weighs, and a sliver as a hundredth of its
    /// length.
    pub(crate) fn size(&self) -> f32 {
        let own = |piece: &Piece| match piece.inradius() {
            ..MIN_LENGTH => MIN_WEIGHED_THICKNESS / 2.0,
            inradius => inradius.max(piece.reach_from(piece.centre) / 100.0),
        };
        self.pieces.iter().map(own).fold(0.0, f32::max)
    }

    /// The smallest upright rectangle that holds it.
    pub fn bounds(&self, pose: Pose) -> Bounds {
        let frame = Isometry::from(pose);
        self.pieces.iter().map(|piece| piece.bounds(frame)).fold(Bounds::NOWHERE, Bounds::union)
    }

    /// How far a point is from the shape, both in the shape's coordinates. Inside, the depth is into one piece.
    pub fn nearest(&self, point: Vec2) -> Nearest {
        let each = self.pieces.iter().map(|piece| piece.nearest(point));
        each.min_by(|a, b| a.distance.total_cmp(&b.distance)).expect("a shape has a piece")
    }
}

fn check_size(size: f32) -> Result<(), ShapeError> {
    match size {
        _ if !size.is_finite() => Err(ShapeError::NotFinite),
        ..0.0 => Err(ShapeError::NegativeSize),
        ..MIN_LENGTH => Err(ShapeError::ZeroArea),
        _ => Ok(()),
    }
}

fn check_finite(points: &[Vec2]) -> Result<(), ShapeError> {
    if points.iter().all(|point| point.is_finite()) { Ok(()) } else { Err(ShapeError::NotFinite) }
}
