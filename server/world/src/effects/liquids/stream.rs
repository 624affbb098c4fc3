//! A stream of new particles, from a tap or from a player's pointer.

use ballroom_liquid::{Fluid, Particle};
use glam::Vec2;

use crate::{core::View, math::TICK};

/// With a higher fill at its mouth, a stream is running into a full container, and stops.
const BLOCKED: f32 = 1.6;
/// Spacings in a tick. The solver lets no particle move faster.
const MAX_ROWS: f32 = 16.0;

/// Rows of particles leave the mouth one spacing apart.
#[derive(Clone, Copy, Default)]
pub(super) struct Outflow {
    /// The part of a spacing that the last row has moved.
    pub(super) phase: f32,
}

impl Outflow {
    /// Returns where this tick's particles appear. Each costs a test, even if it would lie outside the room.
    pub(super) fn advance(
        &mut self,
        fluid: &Fluid,
        mouth: Vec2,
        velocity: Vec2,
        width: f32,
        view: &mut View,
    ) -> Vec<Vec2> {
        let (settings, ahead) = (fluid.settings(), velocity.normalize_or(Vec2::NEG_Y));
        if fluid.fill_at(mouth) > BLOCKED {
            return Vec::new();
        }
        let moved = self.phase + (velocity.length() * TICK / settings.spacing).min(MAX_ROWS);
        self.phase = moved.fract();
        let (across, phase) = ((width / settings.spacing).round().max(1.0), self.phase);
        if !view.spend(moved as usize * across as usize) {
            return Vec::new();
        }
        let row = |row: u32| {
            let offset = move |column: u32| Vec2::new(row as f32 + phase, column as f32 + 0.5 - across / 2.0);
            (0..across as u32).map(move |column| mouth + ahead.rotate(offset(column)) * settings.spacing)
        };
        (0..moved as u32).flat_map(row).filter(|at| at.clamp(Vec2::ZERO, settings.size) == *at).collect()
    }
}

/// The particles of a block of `columns` by `rows` about a centre, row by row from the bottom left.
pub(super) fn block(centre: Vec2, [columns, rows]: [u32; 2], spacing: f32, velocity: Vec2, tag: u16) -> Vec<Particle> {
    let corner = 0.5 - Vec2::new(columns as f32, rows as f32) / 2.0;
    let at = |index: u32| centre + (corner + Vec2::new((index % columns) as f32, (index / columns) as f32)) * spacing;
    (0..columns * rows).map(|index| Particle::new(at(index), velocity, tag)).collect()
}
