//! One convex piece of a body, and how much of a cell it covers.

use glam::{Vec2, Vec4};

/// The most corners in a piece.
const MAX_CORNERS: usize = 8;

/// A convex polygon or a disc, in the room's coordinates.
#[derive(Clone, Copy, Debug)]
pub struct BodyPiece {
    corners: [Vec2; MAX_CORNERS],
    count: usize,
    pub(super) radius: f32,
    pub(super) area: f32,
}

impl BodyPiece {
    /// A polygon of up to eight anticlockwise corners, or a disc about its one corner. A line is a rectangle with no
    /// thickness. `area` is what it adds to its body's, which is less than its own where pieces overlap.
    pub fn new(corners: impl IntoIterator<Item = Vec2>, radius: f32, area: f32) -> Self {
        let mut piece = Self { corners: [Vec2::ZERO; MAX_CORNERS], count: 0, radius, area };
        for corner in corners {
            piece.corners[piece.count] = corner;
            piece.count += 1;
        }
        piece
    }

    pub(super) fn corners(&self) -> &[Vec2] {
        &self.corners[..self.count]
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        (0..self.count).map(|index| [self.corners[index], self.corners[(index + 1) % self.count]])
    }

    pub(super) fn reach_from(&self, point: Vec2) -> f32 {
        self.corners().iter().map(|corner| corner.distance_squared(point)).fold(0.0, f32::max).sqrt() + self.radius
    }

    /// The corners of the upright rectangle that holds it.
    pub fn bounds(&self) -> [Vec2; 2] {
        let (min, max) =
            self.corners().iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &at| (min.min(at), max.max(at)));
        [min - self.radius, max + self.radius]
    }
}

/// The points whose dot product with the normal is at most the offset.
#[derive(Clone, Copy)]
pub struct HalfPlane {
    pub normal: Vec2,
    pub offset: f32,
}

impl HalfPlane {
    pub fn height(self, point: Vec2) -> f32 {
        self.normal.dot(point) - self.offset
    }
}

/// A piece, prepared for queries.
#[derive(Clone)]
pub struct Solid {
    /// A disc has none.
    pub sides: Vec<HalfPlane>,
    pub centre: Vec2,
    radius: f32,
    /// The share of its area that no other piece has.
    share: f32,
    /// Set if it is too thin to close a whole face by its area.
    pub bar: Option<Bar>,
}

/// The rectangle that stands in for a thin piece on the grid. No flow crosses its centre line.
#[derive(Clone, Copy)]
pub struct Bar {
    pub centre: Vec2,
    /// Across it.
    pub normal: Vec2,
    half_length: f32,
    pub half_width: f32,
    /// How far the centre line reaches: a little past the ends, to meet that of the next piece.
    reach: f32,
}

impl Solid {
    /// `side` is that of a cell.
    pub fn new(piece: &BodyPiece, side: f32) -> Self {
        let (corners, radius) = (piece.corners(), piece.radius);
        let centre = corners.iter().sum::<Vec2>() / corners.len() as f32;
        let extent = |normal: Vec2| {
            let heights = corners.iter().map(|&corner| normal.dot(corner - centre));
            heights.fold([0.0_f32; 2], |[least, most], height| [least.min(height), most.max(height)])
        };
        let width = |normal: &Vec2| extent(*normal)[1] - extent(*normal)[0];
        // An edge that is very short beside the piece's distance from the origin has no reliable direction.
        let edges = piece.edges().filter(|[from, to]| from.distance(*to) > 0.01 * side);
        let mut normals: Vec<Vec2> = edges.map(|[from, to]| (from - to).perp().normalize()).collect();
        let Some(normal) = normals.iter().copied().min_by(|a, b| width(a).total_cmp(&width(b))) else {
            let share = (piece.area / (std::f32::consts::PI * radius * radius).max(f32::MIN_POSITIVE)).min(1.0);
            return Self { sides: Vec::new(), centre, radius, share, bar: None };
        };
        let bar = (width(&normal) < 2.0 * side).then(|| {
            let [back, front] = extent(normal.perp());
            let half_length = ((front - back) / 2.0).max(0.005 * side);
            let half_width = piece.area / (4.0 * half_length);
            let centre = centre + normal.perp() * (back + front) / 2.0;
            Bar { centre, normal, half_length, half_width, reach: half_length + half_width + 0.05 * side }
        });
        if normals.len() < corners.len() {
            normals.extend([normal.perp(), -normal.perp()]);
        }
        let side_along = |normal: Vec2| HalfPlane { normal, offset: normal.dot(centre) + extent(normal)[1] };
        Self { sides: normals.into_iter().map(side_along).collect(), centre, radius, share: 1.0, bar }
    }

    /// The side that a point is farthest in front of. For a disc it is a tangent.
    pub fn nearest_side(&self, point: Vec2) -> HalfPlane {
        let sides = self.sides.iter().copied();
        sides.reduce(|best, side| if side.height(point) > best.height(point) { side } else { best }).unwrap_or_else(
            || {
                let normal = (point - self.centre).normalize_or(Vec2::Y);
                HalfPlane { normal, offset: normal.dot(self.centre) + self.radius }
            },
        )
    }

    /// The side through which a path enters the piece grown by `skin`, if it starts outside and does.
    pub fn entry(&self, from: Vec2, to: Vec2, skin: f32) -> Option<HalfPlane> {
        if self.sides.is_empty() {
            let path = to - from;
            let nearest = from + path * ((self.centre - from).dot(path) / path.length_squared()).clamp(0.0, 1.0);
            let outside =
                |point: Vec2| point.distance_squared(self.centre) - (self.radius + skin) * (self.radius + skin);
            // A path of no length makes `nearest` NaN.
            return (outside(from) > 0.0 && outside(nearest) < 0.0).then(|| self.nearest_side(from));
        }
        let (mut entry, mut entered, mut left) = (None, 0.0, 1.0_f32);
        for &side in &self.sides {
            let (start, end) = (side.height(from) - skin, side.height(to) - skin);
            match (start > 0.0, end > 0.0) {
                (true, true) => return None,
                (true, false) if start / (start - end) >= entered => {
                    (entry, entered) = (Some(side), start / (start - end))
                }
                (false, true) => left = left.min(start / (start - end)),
                _ => {}
            }
        }
        entry.filter(|_| entered <= left)
    }

    /// The shares that it covers of the cell-sized squares about four points.
    pub fn cover(&self, x: Vec4, y: Vec4, side: f32) -> Vec4 {
        self.weigh(x, y, |height| (0.5 - height / side).clamp(Vec4::ZERO, Vec4::ONE), false)
    }

    /// The share of the particles' weights about a cell's centre that it covers, or that it hides behind it.
    pub fn displaced(&self, centre: Vec2, side: f32) -> f32 {
        let tent = |height: Vec4| {
            let height = (height / side).clamp(Vec4::NEG_ONE, Vec4::ONE);
            0.5 - height + 0.5 * height * height.abs()
        };
        self.weigh(Vec4::splat(centre.x), Vec4::splat(centre.y), tent, true).x
    }

    /// `behind` is the share of a kernel that lies behind a line, by the height of its centre above that line.
    #[inline(always)]
    fn weigh(&self, x: Vec4, y: Vec4, behind: impl Fn(Vec4) -> Vec4, hides: bool) -> Vec4 {
        let slab = |offset: Vec4, half: f32| behind(offset - half) - behind(offset + half);
        let centre = self.bar.map_or(self.centre, |bar| bar.centre);
        let (dx, dy) = (x - centre.x, y - centre.y);
        if let Some(Bar { normal, half_length, half_width, .. }) = self.bar {
            let (across, along) = (dx * normal.x + dy * normal.y, dx * normal.y - dy * normal.x);
            let across = if hides { behind(across.abs() - half_width) } else { slab(across, half_width) };
            return across * slab(along, half_length);
        }
        if self.sides.is_empty() {
            return slab((dx * dx + dy * dy).map(f32::sqrt), self.radius) * self.share;
        }
        // The product is right at a square corner, and the least at a flat one.
        let each = self.sides.iter().map(|side| behind(x * side.normal.x + y * side.normal.y - side.offset));
        let (product, least) = each.fold((Vec4::ONE, Vec4::ONE), |(all, least), one| (all * one, least.min(one)));
        product + (least - product) * (self.sides.len().saturating_sub(4) as f32 / 6.0)
    }
}

impl Bar {
    /// Where a segment crosses the centre line, as a share of its length.
    pub fn crossing(&self, from: Vec2, to: Vec2) -> Option<f32> {
        let (start, end) = (self.normal.dot(from - self.centre), self.normal.dot(to - self.centre));
        let share = ((start < 0.0) != (end < 0.0)).then(|| start / (start - end))?;
        (self.normal.perp_dot(from.lerp(to, share) - self.centre).abs() <= self.reach).then_some(share)
    }
}
