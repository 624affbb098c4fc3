//! Checks of the parts that are not rigid: emitters, weather, dots and cloth.

use ballroom_protocol::scene::{Cloth, Dots, Emitter, Scene, Spray, Weather};

use super::values::*;
use crate::{WorldLimits, shapes::is_solid_cell};

/// Seconds that a particle may live. An emitter's path is kept for as long.
const LIFE: Range = 0.02..=15.0;
/// Particles alight at once in a whole scene. The server pays nothing for them, but every viewer draws them all.
const MOST_PARTICLES: f32 = 50_000.0;
const MOST_SPRAYS: usize = 8;
const MOST_COLORS: usize = 64;
/// Cells, empty ones included, in a picture that a player sends.
const SPELLED_CELLS: usize = 40_000;

pub(super) fn parts(scene: &Scene, limits: &WorldLimits) -> Checked {
    list("emitters", &scene.emitters, limits.parts, emitter)?;
    let alight = scene.emitters.iter().flat_map(|emitter| {
        emitter
            .sprays
            .iter()
            .map(|spray| spray.rate * emitter.every.map_or(spray.life[1], |every| (spray.life[1] / every).ceil()))
    });
    let alight = alight.sum::<f32>().round();
    if alight > MOST_PARTICLES {
        return fault("emitters", format!("they keep {alight} particles alight, and the limit is {MOST_PARTICLES}"));
    }
    table("weather", scene.weather.as_ref().map_or(Ok(()), weather))?;
    list("dots", &scene.dots, limits.parts, dots)?;
    count("dots", scene.dots.iter().map(|dots| solid_cells(&dots.rows)).sum(), limits.dots)?;
    list("cloths", &scene.cloths, limits.parts, |item| cloth(item, scene))?;
    let knots = scene.cloths.iter().map(|cloth| cloth.knots[0] as usize * cloth.knots[1] as usize).sum::<usize>();
    if knots > limits.knots {
        return fault("cloths", format!("they have {knots} knots, and the limit is {}", limits.knots));
    }
    Ok(())
}

pub(super) fn some<T>(key: &str, items: &[T], most: usize) -> Checked {
    if items.is_empty() { fault(key, "there must be at least one") } else { count(key, items.len(), most) }
}

fn emitter(emitter: &Emitter) -> Checked {
    numbers("position", emitter.position, PLACE)?;
    text("label", &emitter.label, NAME_LENGTH)?;
    // Any oftener would flash more than three times a second.
    numbers("every", emitter.every, 0.34..=86_400.0)?;
    number("push", emitter.push, if emitter.every.is_some() { 0.0..=100.0 } else { STRENGTH })?;
    some("sprays", &emitter.sprays, MOST_SPRAYS)?;
    list("sprays", &emitter.sprays, MOST_SPRAYS, spray)
}

fn spray(spray: &Spray) -> Checked {
    number("rate", spray.rate, 0.1..=MOST_PARTICLES)?;
    span("life", Some(spray.life), LIFE)?;
    span("radius", Some(spray.radius), LENGTH)?;
    some("colors", &spray.colors, MOST_COLORS)?;
    span("speed", Some(spray.speed), SPEED)?;
    number("angle", spray.angle, ANGLE)?;
    number("spread", spray.spread, 0.0..=7.0)?;
    number("width", spray.width, THICKNESS)?;
    numbers("acceleration", spray.acceleration.into_iter().flatten(), RATE)?;
    number("gravity_scale", spray.gravity_scale, -100.0..=100.0)?;
    number("drag", spray.drag, 0.0..=100.0)?;
    number("swirl", spray.swirl, SPEED)?;
    number("opacity", spray.opacity, SHARE)?;
    span("fade", Some(spray.fade), SHARE)?;
    span("shrink", Some(spray.shrink), -20.0..=1.0)
}

fn weather(weather: &Weather) -> Checked {
    number("gusts", weather.gusts, 0.0..=5.0)?;
    precipitation(weather.rain, weather.snow)?;
    numbers("ground_snow", weather.ground_snow.iter().copied(), THICKNESS)?;
    numbers("roof_snow", weather.roof_snow.iter().copied(), THICKNESS)
}

pub(super) fn precipitation(rain: Option<f32>, snow: Option<f32>) -> Checked {
    numbers("rain", rain, SHARE).and(numbers("snow", snow, SHARE))
}

fn solid_cells(rows: &[String]) -> usize {
    rows.iter().flat_map(|row| row.chars()).filter(|&cell| is_solid_cell(cell)).count()
}

fn picture(rows: &[String]) -> Checked {
    if solid_cells(rows) == 0 { fault("rows", "they have no solid cell") } else { Ok(()) }
}

pub(super) fn spelling(rows: &[String]) -> Checked {
    let cells: usize = rows.iter().map(|row| row.chars().count().max(1)).sum();
    if cells > SPELLED_CELLS {
        return fault("rows", format!("they have {cells} cells, and the limit is {SPELLED_CELLS}"));
    }
    picture(rows)
}

fn dots(dots: &Dots) -> Checked {
    picture(&dots.rows)?;
    numbers("position", dots.position, PLACE)?;
    numbers("size", dots.size, LENGTH)?;
    some("colors", &dots.colors, MOST_COLORS)?;
    number("frequency", dots.frequency, 0.0..=30.0)?;
    number("damping", dots.damping, 0.0..=10.0)
}

fn cloth(cloth: &Cloth, scene: &Scene) -> Checked {
    let [columns, rows] = cloth.knots;
    numbers("position", cloth.position, PLACE)?;
    numbers("size", cloth.size, LENGTH)?;
    number("knots", columns as f32, 2.0..=10_000.0).and(number("knots", rows as f32, 1.0..=10_000.0))?;
    number("angle", cloth.angle, ANGLE)?;
    number("slack", cloth.slack, 0.0..=0.9)?;
    number("mass", cloth.mass, MASS)?;
    number("stiffness", cloth.stiffness, SHARE)?;
    number("damping", cloth.damping, 0.0..=100.0)?;
    numbers("tear", cloth.tear, 1.05..=100.0)?;
    numbers("mend", cloth.mend, PERIOD)?;
    some("colors", &cloth.colors, MOST_COLORS)?;
    list("pins", &cloth.pins, 256, |pin| {
        for (key, [column, row]) in [("knot", pin.knot), ("to", pin.to.unwrap_or(pin.knot))] {
            if column >= columns || row >= rows {
                return fault(key, format!("knots run from [0, 0] to [{}, {}]", columns - 1, rows - 1));
            }
        }
        match &pin.body {
            Some(name) if !scene.bodies.iter().any(|body| body.name.as_ref() == Some(name)) => {
                fault("body", format!("no body is named {name:?}"))
            }
            _ => Ok(()),
        }
    })?;
    let Some(state) = &cloth.state else { return Ok(()) };
    for (key, vectors) in [("positions", &state.positions), ("velocities", &state.velocities)] {
        if vectors.len() != (columns * rows) as usize {
            return table("state", fault(key, format!("there must be one for each of the {} knots", columns * rows)));
        }
        table("state", numbers(key, vectors.iter().flatten().copied(), -1e6..=1e6))?;
    }
    Ok(())
}
