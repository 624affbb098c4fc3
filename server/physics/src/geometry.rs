//! Poses, rectangles and angles.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

/// Where a shape is and how it is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Where the shape's origin is.
    pub position: Vec2,
    /// Radians anticlockwise.
    pub angle: f32,
}

impl Pose {
    /// A pose from its two halves.
    pub fn new(position: Vec2, angle: f32) -> Self {
        Self { position, angle }
    }

    /// Takes a point from the shape's coordinates to the world's.
    pub fn to_world(self, point: Vec2) -> Vec2 {
        Isometry::from(self).to_world(point)
    }

    /// Takes a point from the world's coordinates to the shape's.
    pub fn to_local(self, point: Vec2) -> Vec2 {
        Isometry::from(self).to_local(point)
    }
}

/// A pose with its cosine and sine worked out.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Isometry {
    pub origin: Vec2,
    pub rotation: Vec2,
}

impl Isometry {
    pub const IDENTITY: Self = Self { origin: Vec2::ZERO, rotation: Vec2::X };

    pub fn to_world(self, point: Vec2) -> Vec2 {
        self.origin + self.rotation.rotate(point)
    }

    pub fn to_local(self, point: Vec2) -> Vec2 {
        self.unrotate(point - self.origin)
    }

    pub fn unrotate(self, direction: Vec2) -> Vec2 {
        Vec2::new(self.rotation.x, -self.rotation.y).rotate(direction)
    }
}

impl From<Pose> for Isometry {
    fn from(pose: Pose) -> Self {
        Self { origin: pose.position, rotation: rotation(pose.angle) }
    }
}

/// The cosine and sine of an angle. The platform's own would differ in the last bit from one system to the next.
pub fn rotation(angle: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(angle);
    Vec2::new(cosine, sine)
}

/// The same direction, between -π and π.
pub fn wrap_angle(angle: f32) -> f32 {
    libm::remainderf(angle, TAU)
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Bounds {
    /// The bottom-left corner.
    pub min: Vec2,
    /// The top-right corner.
    pub max: Vec2,
}

impl Bounds {
    pub(crate) const EVERYWHERE: Self = Self { min: Vec2::MIN, max: Vec2::MAX };
    pub(crate) const NOWHERE: Self = Self { min: Vec2::MAX, max: Vec2::MIN };

    /// The rectangle with these opposite corners.
    pub fn new(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The rectangle that reaches `half` each way from `centre`.
    pub fn around(centre: Vec2, half: Vec2) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    /// The same rectangle with every side moved out by `margin`.
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether the point is inside or on the edge.
    pub fn contains(self, point: Vec2) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    /// Whether the two share any point.
    pub fn intersects(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// The middle.
    pub fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// The width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }
}
