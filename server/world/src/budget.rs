//! What things cost, in memory and in work. Costs are counted and never timed, so every machine refuses alike.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use ballroom_protocol::scene::{Body, Mover, Part, Shape, Xy};

use crate::error::Invalid;

/// Bytes that a body takes in the world and the engine, apart from its pieces and its description's lists.
const BODY_BYTES: usize = 550;
/// Bytes that one convex piece of a shape takes in the engine.
const PIECE_BYTES: usize = 450;
/// The times that a pulsing body costs more, since it is built and sent again on every tick.
const PULSE_WORK: usize = 4;

/// Pairs of an attractor and a body that take as much work as one moving circle.
const PAIRS_PER_WORK: usize = 32;

/// What a command is about to add to a world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Growth {
    /// In moving circles.
    pub weight: usize,
    /// The square metres that it covers.
    pub area: f32,
}

/// An amount of a world's resources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Memory, without the engine's contacts, which it bounds by itself.
    pub bytes: usize,
    /// Work on each tick. One unit is what a moving circle takes.
    pub work: usize,
}

impl Usage {
    /// One moving circle. No body counts for less.
    pub const CIRCLE: Self = Self { bytes: 1_024, work: 1 };
    pub(crate) const JOINT: Self = Self::CIRCLE;

    pub(crate) const fn bytes(bytes: usize) -> Self {
        Self { bytes, work: 0 }
    }

    /// A body whose shape has this many convex pieces. Those of a fixed body only take memory.
    pub(crate) fn of_body(body: &Body, pieces: usize) -> Self {
        let bytes = BODY_BYTES + pieces * PIECE_BYTES + description_bytes(body);
        let pulses = body.movers.iter().any(|mover| matches!(mover, Mover::Pulse { .. }));
        let work = if body.fixed { 1 } else { pieces * if pulses { PULSE_WORK } else { 1 } };
        Self { bytes: bytes.max(Self::CIRCLE.bytes), work }
    }

    /// Finding the pull of each attractor on each body.
    pub(crate) fn of_attraction(bodies: usize, attractors: usize) -> Self {
        Self { bytes: 0, work: bodies.saturating_mul(attractors) / PAIRS_PER_WORK }
    }

    /// Returns how many moving circles would take as much memory or as much work, whichever is more.
    pub fn in_bodies(self) -> usize {
        self.work.max(self.bytes / Self::CIRCLE.bytes)
    }

    /// Refuses to add `more` if that would pass `budget`. Adding none of a resource is always allowed.
    pub(crate) fn check_growth(self, more: Self, budget: Self) -> Result<(), Invalid> {
        let total = self + more;
        if more.work > 0 && total.work > budget.work {
            return Err(Invalid::full(format!(
                "the room's budget of work is that of {} moving circles, and this would take it to {}; each convex \
                 piece of a shape, each joint and each knot counts as one",
                budget.work, total.work
            )));
        }
        if more.bytes > 0 && total.bytes > budget.bytes {
            return Err(Invalid::full(format!(
                "the room's budget of memory is {} KB, and this would take it to {} KB; what is removed or changed in a \
                 pause counts until the next step",
                budget.bytes / 1_024,
                total.bytes.div_ceil(1_024)
            )));
        }
        Ok(())
    }
}

/// Returns the bytes in a body's texts and lists. Its shape is held twice: as described, and as drawn.
pub(crate) fn description_bytes(body: &Body) -> usize {
    let texts = [&body.name, &body.tag, &body.region, &body.label].into_iter().flatten();
    texts.map(|text| 2 * text.len()).sum::<usize>() + size_of_val(&body.movers[..]) + 2 * shape_bytes(&body.shape)
}

fn shape_bytes(shape: &Shape) -> usize {
    match shape {
        Shape::Circle(_) | Shape::Box(_) | Shape::Segment { .. } => 0,
        Shape::Polygon(points) | Shape::Chain { points, .. } => points.len() * size_of::<Xy>(),
        Shape::Compound(parts) => parts.iter().map(|part| size_of::<Part>() + shape_bytes(&part.shape)).sum(),
        Shape::Bitmap { rows, .. } => rows.iter().map(|row| size_of::<String>() + row.len()).sum(),
    }
}

impl Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { bytes: self.bytes.saturating_add(other.bytes), work: self.work.saturating_add(other.work) }
    }
}

/// Stops at zero.
impl Sub for Usage {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { bytes: self.bytes.saturating_sub(other.bytes), work: self.work.saturating_sub(other.work) }
    }
}

impl Mul<usize> for Usage {
    type Output = Self;

    fn mul(self, count: usize) -> Self {
        Self { bytes: self.bytes.saturating_mul(count), work: self.work.saturating_mul(count) }
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Usage {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
