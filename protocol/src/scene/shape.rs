//! Shapes, in a body's own coordinates: `[0, 0]` is the body's position.

use serde::{Deserialize, Serialize};

use super::Xy;
use crate::{defaults::is_default, range::*};

/// The outline of a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Shape {
    /// A disc of this radius.
    Circle(f32),
    /// A rectangle of this width and height.
    Box(Xy),
    /// The corners of a convex or concave polygon, in either order.
    Polygon(Vec<Xy>),
    /// A straight line, or with a radius a capsule.
    Segment {
        /// One end.
        from: Xy,
        /// The other end.
        to: Xy,
        /// Half the thickness.
        #[serde(default, skip_serializing_if = "is_default")]
        radius: f32,
    },
    /// Segments joined end to end. Nothing catches on the joins.
    Chain {
        /// The points that it runs through.
        points: Vec<Xy>,
        /// Whether the last point joins the first.
        #[serde(default, skip_serializing_if = "is_default")]
        closed: bool,
        /// Half the thickness.
        #[serde(default, skip_serializing_if = "is_default")]
        radius: f32,
    },
    /// Several shapes that move as one.
    Compound(Vec<Part>),
    /// Square cells, centred as a whole on the body's position.
    Bitmap {
        /// The rows from top to bottom. A space, `.` or `0` is empty, and any other character is solid.
        rows: Vec<String>,
        /// The side of one cell.
        cell: f32,
    },
}

ranges! {
    enum Shape {
        Circle(LENGTH),
        Box(LENGTH),
        Polygon(POSITION),
        Segment { from: POSITION, to: POSITION, radius: THICKNESS },
        Chain { points: POSITION, radius: THICKNESS },
        Bitmap { cell: 0.001..=100.0 },
    }
}

impl Shape {
    /// How far it reaches from its origin.
    pub fn reach(&self) -> f32 {
        let farthest = |points: &[Xy]| points.iter().map(|&[x, y]| (x * x + y * y).sqrt()).fold(0.0, f32::max);
        match self {
            Self::Circle(radius) => *radius,
            Self::Box(size) => farthest(&[*size]) / 2.0,
            Self::Polygon(points) => farthest(points),
            Self::Segment { from, to, radius } => farthest(&[*from, *to]) + radius,
            Self::Chain { points, radius, .. } => farthest(points) + radius,
            Self::Compound(parts) => {
                parts.iter().map(|part| farthest(&[part.position]) + part.shape.reach()).fold(0.0, f32::max)
            }
            Self::Bitmap { rows, cell } => {
                let columns = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
                farthest(&[[columns as f32, rows.len() as f32]]) * cell / 2.0
            }
        }
    }

    /// The same shape, `factor` times the size.
    pub fn scaled(&self, factor: f32) -> Self {
        let scale = |point: &Xy| point.map(|value| value * factor);
        let scale_all = |points: &[Xy]| points.iter().map(scale).collect();
        let scale_part =
            |part: &Part| Part { shape: part.shape.scaled(factor), position: scale(&part.position), angle: part.angle };
        match self {
            Self::Circle(radius) => Self::Circle(radius * factor),
            Self::Box(size) => Self::Box(scale(size)),
            Self::Polygon(points) => Self::Polygon(scale_all(points)),
            Self::Segment { from, to, radius } => {
                Self::Segment { from: scale(from), to: scale(to), radius: radius * factor }
            }
            Self::Chain { points, closed, radius } => {
                Self::Chain { points: scale_all(points), closed: *closed, radius: radius * factor }
            }
            Self::Compound(parts) => Self::Compound(parts.iter().map(scale_part).collect()),
            Self::Bitmap { rows, cell } => Self::Bitmap { rows: rows.clone(), cell: cell * factor },
        }
    }
}

/// One shape of a compound.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// Any shape but another compound or a bitmap.
    pub shape: Shape,
    /// Where it lies in the body.
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Xy,
    /// How it is turned in the body.
    #[serde(default, skip_serializing_if = "is_default")]
    pub angle: f32,
}

ranges! { struct Part { position: POSITION, angle: ANGLE } }
