//! Checks of one body.

use ballroom_protocol::scene::{Body, Mover, Shape, Start, Steer};

use super::values::*;
use crate::shapes;

/// Corners of one polygon. Cutting a concave one into convex pieces takes time that grows faster than their number.
const POLYGON_CORNERS: usize = 256;
/// Points of one chain.
const CHAIN_POINTS: usize = 10_000;
/// Shapes in one compound.
const COMPOUND_PARTS: usize = 256;
/// Cells along either side of a bitmap.
const BITMAP_SIDE: usize = 256;
/// Vertices of a shape that pulses, and so is built and sent anew on every tick.
const PULSING_VERTICES: usize = 16;
const MOVERS: usize = 8;
const LAYERS: u8 = 32;

pub(crate) fn body(body: &Body) -> Checked {
    text("name", &body.name, NAME_LENGTH)?;
    text("tag", &body.tag, NAME_LENGTH)?;
    text("region", &body.region, NAME_LENGTH)?;
    text("label", &body.label, SENTENCE_LENGTH)?;
    table("shape", shape(&body.shape))?;
    motion(&Start { position: body.position, angle: body.angle, velocity: body.velocity, spin: body.spin })?;
    table("start", body.start.as_deref().map_or(Ok(()), motion))?;
    material(body)?;
    numbers("force", body.force, FORCE)?;
    number("torque", body.torque, FORCE)?;
    number("glow", body.glow, SHARE)?;
    number("trail", body.trail, 0.0..=30.0)?;
    number("clock", body.clock as f32, 0.0..=1e12)?;
    list("movers", &body.movers, MOVERS, mover)?;
    table("steer", body.steer.as_ref().map_or(Ok(()), steer))?;
    let pulses = body.movers.iter().any(|mover| matches!(mover, Mover::Pulse { .. }));
    if pulses && shapes::vertex_count(&body.shape) > PULSING_VERTICES {
        return fault("movers", format!("a shape that pulses may have at most {PULSING_VERTICES} vertices"));
    }
    if body.fixed && !body.movers.is_empty() {
        return fault("fixed", "a body with movers cannot be fixed");
    }
    if body.steer.is_some() && (body.fixed || !body.movers.is_empty()) {
        return fault("steer", "only a free body can be steered");
    }
    Ok(())
}

pub(super) fn motion(start: &Start) -> Checked {
    numbers("position", start.position, PLACE)?;
    number("angle", start.angle, ANGLE)?;
    numbers("velocity", start.velocity, RATE)?;
    number("spin", start.spin, RATE)
}

fn material(body: &Body) -> Checked {
    if body.mass.is_some() && body.density.is_some() {
        return fault("mass", "give either mass or density, not both");
    }
    numbers("mass", body.mass, MASS)?;
    numbers("density", body.density, MASS)?;
    number("restitution", body.restitution, SHARE)?;
    number("friction", body.friction, 0.0..=100.0)?;
    number("gravity_scale", body.gravity_scale, -100.0..=100.0)?;
    number("drag", body.drag, SPEED)?;
    number("spin_drag", body.spin_drag, SPEED)?;
    number("deceleration", body.deceleration, SPEED)?;
    let layers = 0.0..=f32::from(LAYERS - 1);
    number("layer", body.layer.into(), layers.clone())?;
    count("ignores", body.ignores.len(), LAYERS.into())?;
    numbers("ignores", body.ignores.iter().map(|&layer| layer.into()), layers)
}

fn shape(shape: &Shape) -> Checked {
    dimensions(shape)?;
    match shape {
        Shape::Circle(_) | Shape::Box(_) => Ok(()),
        // The engine knows what is degenerate.
        _ => shapes::solid(shape).map(drop),
    }
}

fn dimensions(shape: &Shape) -> Checked {
    match shape {
        Shape::Circle(radius) => number("circle", *radius, LENGTH),
        Shape::Box(size) => numbers("box", *size, LENGTH),
        Shape::Polygon(points) => {
            count("polygon", points.len(), POLYGON_CORNERS)?;
            numbers("polygon", points.iter().flatten().copied(), PLACE)
        }
        Shape::Segment { from, to, radius } => table(
            "segment",
            numbers("from", *from, PLACE).and(numbers("to", *to, PLACE)).and(number("radius", *radius, THICKNESS)),
        ),
        Shape::Chain { points, radius, .. } => table(
            "chain",
            count("points", points.len(), CHAIN_POINTS)
                .and(numbers("points", points.iter().flatten().copied(), PLACE))
                .and(number("radius", *radius, THICKNESS)),
        ),
        Shape::Compound(parts) => list("compound", parts, COMPOUND_PARTS, |part| {
            if matches!(part.shape, Shape::Compound(_) | Shape::Bitmap { .. }) {
                return fault("shape", "a part cannot be a compound or a bitmap");
            }
            numbers("position", part.position, PLACE)?;
            number("angle", part.angle, ANGLE)?;
            table("shape", dimensions(&part.shape))
        }),
        Shape::Bitmap { rows, cell } => table(
            "bitmap",
            number("cell", *cell, 0.001..=100.0)
                .and(list("rows", rows, BITMAP_SIDE, |row| count("cells", row.chars().count(), BITMAP_SIDE))),
        ),
    }
}

fn mover(mover: &Mover) -> Checked {
    let cycle = |period, phase| number("period", period, PERIOD).and(number("phase", phase, -1000.0..=1000.0));
    match *mover {
        Mover::Turn(rate) => number("turn", rate, -100.0..=100.0),
        Mover::Orbit { radii, period, phase } => {
            table("orbit", numbers("radii", radii, SWING).and(cycle(period, phase)))
        }
        Mover::Sway { by, period, phase } => table("sway", numbers("by", by, SWING).and(cycle(period, phase))),
        Mover::Pulse { by, period } => table("pulse", number("by", by, 0.0..=0.9).and(cycle(period, 0.0))),
        Mover::Glide { speed, acceleration, angle } => table(
            "glide",
            number("speed", speed, RATE)
                .and(number("acceleration", acceleration, RATE))
                .and(number("angle", angle, ANGLE)),
        ),
        Mover::Aim(rate) => number("aim", rate, 0.0..=100.0),
        Mover::Chase(speed) => number("chase", speed, SPEED),
        Mover::Press { turn, slide, time, back, .. } => table(
            "press",
            number("turn", turn, -100.0..=100.0)
                .and(numbers("slide", slide, SWING))
                .and(number("time", time, PERIOD))
                .and(number("back", back, PERIOD)),
        ),
    }
}

fn steer(steer: &Steer) -> Checked {
    match *steer {
        Steer::Ball(acceleration) => number("ball", acceleration, SPEED),
        Steer::Ship { thrust, turn, brake } => table(
            "ship",
            number("thrust", thrust, SPEED).and(number("turn", turn, 0.0..=100.0)).and(number("brake", brake, SPEED)),
        ),
    }
}
