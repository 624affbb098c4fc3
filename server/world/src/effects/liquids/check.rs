//! Checks of a scene's water, and the settings that follow from it.

use ballroom_liquid::FluidSettings;
use ballroom_protocol::{
    command::Command,
    range::{POSITION, VELOCITY},
    scene::{LIQUID_SPACING, Liquid, Scene, WaterTap},
};
use glam::{UVec2, Vec2, vec2};

use crate::check::{Checked, Checker, fault, list, table, within};

/// Particles in a room. So many take about a core.
pub(super) const MAX_PARTICLES: usize = 250_000;
/// Cells of the solver's grid, which covers the whole room.
const MAX_CELLS: f32 = 500_000.0;
/// Spacings along each side of the room.
const MIN_ROOM: f32 = 8.0;
/// Particles across and up a room of the usual shape, unless the scene gives a spacing.
const USUAL_RESOLUTION: Vec2 = vec2(320.0, 180.0);
const USUAL_DENSITY: f32 = 2.0;
/// Metres a second. A tap needs some flow, and a direction.
const MIN_TAP_SPEED: f32 = 0.01;

pub(super) fn settings(liquids: &[Liquid], size: Vec2) -> FluidSettings {
    let usual_spacing = (size / USUAL_RESOLUTION).max_element().max(*LIQUID_SPACING.start());
    FluidSettings {
        size,
        spacing: liquids.iter().find_map(|liquid| liquid.spacing).unwrap_or(usual_spacing),
        density: liquids.iter().find_map(|liquid| liquid.density).unwrap_or(USUAL_DENSITY),
    }
}

/// The columns and rows of particles that a liquid starts with.
pub(super) fn lattice(liquid: &Liquid, spacing: f32) -> UVec2 {
    (Vec2::from(liquid.size) / spacing).round().as_uvec2()
}

pub(super) fn particle_count(liquid: &Liquid, spacing: f32) -> usize {
    let in_lattice = || lattice(liquid, spacing).as_usizevec2().element_product();
    liquid.state.as_ref().map_or_else(in_lattice, |state| state.positions.len())
}

pub(super) fn has_water(scene: &Scene) -> bool {
    !(scene.liquids.is_empty() && scene.taps.is_empty() && scene.drains.is_empty())
}

pub(super) fn scene(checker: &Checker) -> Checked {
    let (scene, most) = (checker.scene, checker.limits.parts);
    let settings = settings(&scene.liquids, scene.world.size.into());
    // An export has one more, for what players poured.
    let most_liquids = most.saturating_add(scene.liquids.iter().any(|liquid| liquid.poured).into());
    list("liquids", &scene.liquids, most_liquids.min(u16::MAX.into()), |item| liquid(item, settings, checker))?;
    list("taps", &scene.taps, most, |item| tap(item, settings, checker))?;
    list("drains", &scene.drains, most, |item| checker.origin.ranges(item))?;
    if has_water(scene) {
        table("liquids", grid(settings))?;
    }
    let counts = scene.liquids.iter().map(|liquid| particle_count(liquid, settings.spacing));
    match counts.fold(0, usize::saturating_add) {
        count if count > MAX_PARTICLES => fault(
            "liquids",
            format!("they have {count} particles, and the limit is {MAX_PARTICLES}; widen the spacing"),
        ),
        _ => Ok(()),
    }
}

/// Checks that the spacing suits the room.
pub(super) fn grid(FluidSettings { size, spacing, .. }: FluidSettings) -> Checked {
    let finest = (size.element_product() / MAX_CELLS).sqrt() / 2.0;
    let coarsest = size.min_element() / MIN_ROOM;
    match spacing {
        _ if spacing < finest => fault("spacing", format!("in a room of this size it must be at least {finest}")),
        _ if spacing > coarsest => fault("spacing", format!("it is {spacing}, and this room is too small for that")),
        _ => Ok(()),
    }
}

fn liquid(liquid: &Liquid, settings: FluidSettings, checker: &Checker) -> Checked {
    checker.origin.ranges(liquid)?;
    let color = checker.scene.liquids.iter().find_map(|liquid| liquid.color);
    for (key, differs) in [
        ("spacing", liquid.spacing.is_some_and(|own| own != settings.spacing)),
        ("density", liquid.density.is_some_and(|own| own != settings.density)),
        ("color", liquid.color.is_some_and(|own| Some(own) != color)),
    ] {
        if differs {
            return fault(key, "a room's liquids mix, so it must be the same in all of them");
        }
    }
    if let Some(state) = &liquid.state {
        if state.velocities.len() != state.positions.len() {
            return table("state", fault("velocities", "there must be one for each position"));
        }
        return table("state", checker.origin.ranges(state));
    }
    if liquid.size == [0.0; 2] {
        return Ok(());
    }
    let lattice = lattice(liquid, settings.spacing);
    if lattice.min_element() == 0 {
        return fault("size", format!("it holds no particle at a spacing of {}", settings.spacing));
    }
    let (centre, to_last) = (Vec2::from(liquid.position), (lattice - 1).as_vec2() * settings.spacing / 2.0);
    let slack = settings.spacing / 100.0;
    if (centre - to_last).min_element() < -slack || (centre + to_last - settings.size).max_element() > slack {
        return fault("position", "the rectangle reaches outside the room; its position is its centre");
    }
    Ok(())
}

fn tap(tap: &WaterTap, settings: FluidSettings, checker: &Checker) -> Checked {
    checker.origin.ranges(tap)?;
    if Vec2::from(tap.velocity).length() < MIN_TAP_SPEED {
        return fault("velocity", "the water must flow; to start with it off, set `on = false`");
    }
    within("width", &tap.width, 0.0..=settings.size.max_element())?;
    inside("position", tap.position.into(), settings.size)
}

pub(super) fn inside(key: &str, point: Vec2, size: Vec2) -> Checked {
    if point.clamp(Vec2::ZERO, size) == point { Ok(()) } else { fault(key, "it is outside the room") }
}

pub(super) fn command(command: &Command) -> Checked {
    match command {
        Command::Pour { at, velocity } => within("at", at, POSITION).and(within("velocity", velocity, VELOCITY)),
        Command::Soak { at } => within("at", at, POSITION),
        _ => Ok(()),
    }
}
