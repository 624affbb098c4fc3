//! Checks of one body.

use std::f32::consts::{PI, TAU};

use ballroom_protocol::{
    range::{MAX_SPEED, MAX_SPIN},
    scene::{Body, Mover, Shape, Start},
};
use glam::Vec2;

use super::values::*;
use crate::{budget::Growth, math::TICK, setup::Origin, shapes};

/// Corners of one polygon. Cutting a concave one into convex pieces takes time that grows faster than their number.
const POLYGON_CORNERS: usize = 256;
/// Points of one chain.
const CHAIN_POINTS: usize = 10_000;
/// Shapes in one compound.
const COMPOUND_PARTS: usize = 256;
/// Cells along either side of a bitmap.
const BITMAP_SIDE: usize = 256;
/// Vertices of a shape that pulses, and so is built and sent again on every tick.
const PULSING_VERTICES: usize = 16;
/// Convex pieces of a shape that can shatter, each of which becomes a shard.
const SHATTERING_PIECES: usize = 64;
const MOVERS: usize = 8;
const LAYERS: usize = 32;
/// Radians a second. More than half a turn in a tick cannot be told from a turn the other way.
const MAX_MOVER_SPIN: f32 = PI / TICK;

const _: () = assert!(MAX_SPEED == ballroom_physics::MAX_SPEED && MAX_SPIN == ballroom_physics::MAX_SPIN);

pub(crate) fn body(body: &Body, origin: Origin) -> Checked {
    text("name", &body.name, NAME_LENGTH)?;
    text("tag", &body.tag, NAME_LENGTH)?;
    text("region", &body.region, NAME_LENGTH)?;
    text("label", &body.label, SENTENCE_LENGTH)?;
    table("shape", shape(&body.shape, origin))?;
    origin.ranges(body)?;
    origin.speed("velocity", "it is", Vec2::from(body.velocity).length())?;
    table("start", body.start.as_deref().map_or(Ok(()), |start| motion(start, origin)))?;
    count("ignores", body.ignores.len(), LAYERS)?;
    if body.mass.is_some() && body.density.is_some() {
        return fault("mass", "give either mass or density, not both");
    }
    table("steer", body.steer.as_ref().map_or(Ok(()), |steer| origin.ranges(steer)))?;
    table("kick", body.kick.as_ref().map_or(Ok(()), |kick| origin.ranges(kick)))?;
    table("pull", body.pull.as_ref().map_or(Ok(()), |pull| origin.ranges(pull)))?;
    if body.pull.is_some() && (body.fixed || !body.movers.is_empty() || !body.grab) {
        return fault("pull", "only a free body that players may grab can be shot");
    }
    if body.break_impulse.is_some()
        && shapes::solid(&body.shape).is_ok_and(|solid| solid.piece_count() > SHATTERING_PIECES)
    {
        return fault(
            "break_impulse",
            format!("a shape that shatters may have at most {SHATTERING_PIECES} convex pieces"),
        );
    }
    if body.steer.is_some() && (body.fixed || !body.movers.is_empty()) {
        return fault("steer", "only a free body can be steered");
    }
    if body.movers.is_empty() { Ok(()) } else { movers(body, origin) }
}

/// Returns the most that a body of this shape weighs, and the square metres that it covers. A line counts as 2 cm wide,
/// and a shape that is not valid as nothing.
pub(crate) fn growth_of_shape(shape: &Shape) -> Growth {
    let solid = dimensions(shape, Origin::Visitor).and_then(|()| shapes::solid(shape));
    solid.map(|solid| Growth { weight: solid.piece_count(), area: solid.area() }).unwrap_or_default()
}

pub(crate) fn motion(start: &Start, origin: Origin) -> Checked {
    origin.ranges(start).and(origin.speed("velocity", "it is", Vec2::from(start.velocity).length()))
}

fn shape(shape: &Shape, origin: Origin) -> Checked {
    dimensions(shape, origin)?;
    // The engine knows what is degenerate.
    let may_be_degenerate = origin.is_new() && !matches!(shape, Shape::Circle(_) | Shape::Box(_));
    if may_be_degenerate { shapes::solid(shape).map(drop) } else { Ok(()) }
}

fn dimensions(shape: &Shape, origin: Origin) -> Checked {
    origin.ranges(shape)?;
    match shape {
        Shape::Circle(_) | Shape::Box(_) | Shape::Segment { .. } => Ok(()),
        Shape::Polygon(points) => count("polygon", points.len(), POLYGON_CORNERS),
        Shape::Chain { points, .. } => table("chain", count("points", points.len(), CHAIN_POINTS)),
        Shape::Compound(parts) => list("compound", parts, COMPOUND_PARTS, |part| {
            if matches!(part.shape, Shape::Compound(_) | Shape::Bitmap { .. }) {
                return fault("shape", "a part cannot be a compound or a bitmap");
            }
            origin.ranges(part).and(table("shape", dimensions(&part.shape, origin)))
        }),
        Shape::Bitmap { rows, .. } => {
            table("bitmap", list("rows", rows, BITMAP_SIDE, |row| count("cells", row.chars().count(), BITMAP_SIDE)))
        }
    }
}

fn movers(body: &Body, origin: Origin) -> Checked {
    list("movers", &body.movers, MOVERS, |mover| origin.ranges(mover))?;
    let pulses = body.movers.iter().any(|mover| matches!(mover, Mover::Pulse { .. }));
    if pulses && shapes::vertex_count(&body.shape) > PULSING_VERTICES {
        return fault("movers", format!("a shape that pulses may have at most {PULSING_VERTICES} vertices"));
    }
    if body.fixed {
        return fault("fixed", "a body with movers cannot be fixed");
    }
    let peaks: Vec2 = body.movers.iter().map(peak_speed_and_spin).sum();
    if origin.is_new() && peaks.y > MAX_MOVER_SPIN {
        return fault(
            "movers",
            format!("they turn it at up to {} rad/s, and the limit is {MAX_MOVER_SPIN:.0}", peaks.y),
        );
    }
    origin.speed("movers", "they move it at up to", peaks.x)
}

/// A glide counts at its starting speed. Like a fall, it stops gaining at the engine's top speed.
fn peak_speed_and_spin(mover: &Mover) -> Vec2 {
    let (speed, spin) = match *mover {
        Mover::Turn(rate) | Mover::Aim(rate) => (0.0, rate.abs()),
        Mover::Orbit { radii, period, .. } => (Vec2::from(radii).abs().max_element() * TAU / period, 0.0),
        Mover::Sway { by, period, .. } => (Vec2::from(by).length() * TAU / period, 0.0),
        Mover::Pulse { .. } => (0.0, 0.0),
        Mover::Glide { speed, .. } | Mover::Chase(speed) => (speed.abs(), 0.0),
        Mover::Press { turn, slide, time, back, .. } => {
            let seconds = time.min(back).max(TICK);
            (Vec2::from(slide).length() / seconds, turn.abs() / seconds)
        }
    };
    Vec2::new(speed, spin)
}
