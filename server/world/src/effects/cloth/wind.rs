//! What the air does to cloth: it presses on its face, drags along it, and sends ripples down it.

use std::f32::consts::TAU;

use ballroom_protocol::scene::Cloth;
use glam::{Vec2, Vec3A, Vec3Swizzles};

use super::mesh::Mesh;
use crate::{
    core::{View, bounds_of},
    math::{TICK, TICKS_PER_SECOND},
};

/// Per metre: the acceleration for each unit of squared airspeed, across the cloth's face and along it. They are
/// those of a light flag, whatever the cloth's mass, so that a sheet heavy enough to catch balls still flies.
const FACE_DRAG: f32 = 1.6;
const SKIN_DRAG: f32 = 0.17;
/// The eddies' speed, in depth and across the wind, as shares of the wind's.
const EDDY_DEPTH: f32 = 0.5;
const EDDY_ACROSS: f32 = 0.6;
/// The eddies' length, as a share of the cloth's width, and their speed as a share of the wind's.
const EDDY_LENGTH: f32 = 0.55;
const EDDY_SPEED: f32 = 0.6;
/// The share of its speed along the floor that a fallen knot keeps on each tick.
const FLOOR_GRIP: f32 = 0.8;

pub(super) fn blow(mesh: &mut Mesh, cloth: &Cloth, view: &mut View) {
    let (wind, steady) = (view.wind(), view.steady_wind());
    let ripple = steady.normalize_or_zero() * TAU / (EDDY_LENGTH * cloth.size[0]);
    let seconds = view.tick() as f64 / f64::from(TICKS_PER_SECOND);
    let phase = (f64::from(ripple.dot(steady) * EDDY_SPEED) * seconds % std::f64::consts::TAU) as f32;
    let eddy = Vec3A::from((wind.perp() * EDDY_ACROSS).extend(wind.length() * EDDY_DEPTH));
    let (slanted, wind) = (ripple + 0.45 * ripple.perp(), Vec3A::from(wind.extend(0.0)));

    let (positions, columns) = (&mesh.positions, mesh.columns);
    for (knot, velocity) in mesh.velocities.iter_mut().enumerate() {
        let position = positions[knot];
        let swell = if steady == Vec2::ZERO { 0.0 } else { libm::sinf(position.xy().dot(slanted) - phase) };
        let airspeed = wind + eddy * swell - *velocity;
        let column = knot % columns;
        let across = positions[knot + usize::from(column + 1 < columns)] - positions[knot - usize::from(column > 0)];
        let neighbour = |other: usize| positions.get(other).copied().unwrap_or(position);
        let face = across.cross(neighbour(knot + columns) - neighbour(knot.wrapping_sub(columns))).normalize_or_zero();

        // Each share is of the way to the air's own velocity, so no wind can overshoot it.
        let share = |rate: f32| rate * TICK / (1.0 + rate * TICK);
        let (speed, facing) = (airspeed.length(), face * face.dot(airspeed));
        let along = share(cloth.damping + SKIN_DRAG * speed);
        *velocity += (airspeed - facing) * along + facing * share(cloth.damping + FACE_DRAG * speed);
        if position.y < mesh.knot_radius {
            *velocity *= Vec3A::new(FLOOR_GRIP, 1.0, FLOOR_GRIP);
        }
    }

    if !view.air_impulses().is_empty() {
        feel_impulses(mesh, view);
    }
}

fn feel_impulses(mesh: &mut Mesh, view: &mut View) {
    let points: Vec<Vec2> = mesh.positions.iter().map(|position| position.xy()).collect();
    let (area, all) = (bounds_of(&points, 0.0), view.air_impulses().len());
    if !view.spend(all) {
        return;
    }
    let near: Vec<_> =
        view.air_impulses().iter().copied().filter(|impulse| impulse.reaches(area.min, area.max)).collect();
    for impulse in near.iter().take_while(|_| view.spend(points.len())) {
        for (&point, velocity) in points.iter().zip(&mut mesh.velocities) {
            *velocity += Vec3A::from(impulse.kick_at(point).extend(0.0));
        }
    }
}
