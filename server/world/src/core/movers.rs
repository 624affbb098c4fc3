//! Bodies that have movers. Each tick gives one the velocity that takes it to where its movers say, so the engine
//! sees real motion and the body pushes what it meets.

use std::f32::consts::TAU;

use ballroom_physics::{BodySpec, MAX_SPEED};
use ballroom_protocol::{
    BodyId,
    scene::{Body, Mover},
};
use glam::Vec2;

use super::{
    Core,
    bodies::{BodyRecord, exportable},
    players::Keys,
};
use crate::{
    math::{TICK, TICKS_PER_SECOND, angle_of, direction, wrap_angle},
    shapes,
};

/// Metres beyond the room that a glide can carry a body when no boundary brings it back.
const FARTHEST: f32 = 10_000.0;

/// Where a body's movers have got to.
#[derive(Clone)]
pub(crate) struct MoverState {
    /// The place about which the body orbits, sways and is pressed. Glides and chases move it.
    base: Vec2,
    /// Likewise for its angle. Turns and aims move it.
    base_angle: f32,
    /// Seconds. It is 64 bits wide so that a cycle is still smooth after a year.
    clock: f64,
    /// How far each mover is pressed, from 0 to 1.
    pressed: Vec<f32>,
}

impl MoverState {
    fn new(body: &Body) -> Self {
        let base = Vec2::from(body.position) - cycle_offset(&body.movers, body.clock);
        Self { base, base_angle: body.angle, clock: body.clock, pressed: vec![0.0; body.movers.len()] }
    }

    pub(crate) fn shift(&mut self, by: Vec2) {
        self.base += by;
    }

    /// Writes the movers' progress into a body, with no key held.
    pub(crate) fn export(&self, original: &Body, body: &mut Body) {
        body.position = exportable(self.base + cycle_offset(&original.movers, self.clock));
        body.angle = self.base_angle;
        body.clock = self.clock;
    }

    /// Moves on by a tick, and returns the body's next position and angle. `dragged` is how far a hand has pressed it.
    fn advance(
        &mut self,
        movers: &[Mover],
        keys: Keys,
        to_pointer: Option<Vec2>,
        dragged: Option<Vec2>,
    ) -> (Vec2, f32) {
        let midtick = self.clock as f32 + TICK / 2.0;
        self.clock += 1.0 / f64::from(TICKS_PER_SECOND);
        let (mut slid, mut turned) = (Vec2::ZERO, 0.0);
        for (mover, pressed) in movers.iter().zip(&mut self.pressed) {
            match (*mover, to_pointer) {
                (Mover::Turn(rate), _) => self.base_angle += rate * TICK,
                (Mover::Glide { speed, acceleration, angle }, _) => {
                    let speed = (speed + acceleration * midtick).clamp(-MAX_SPEED, MAX_SPEED);
                    self.base += direction(angle) * speed * TICK;
                }
                (Mover::Aim(rate), Some(to_pointer)) if to_pointer.length() > 0.01 => {
                    self.base_angle +=
                        wrap_angle(angle_of(to_pointer) - self.base_angle).clamp(-rate * TICK, rate * TICK);
                }
                // It eases in over the last fifth of a second, instead of stopping with a jolt.
                (Mover::Chase(speed), Some(to_pointer)) => {
                    self.base += (5.0 * to_pointer).clamp_length_max(speed) * TICK
                }
                (Mover::Press { key, turn, slide, time, back }, _) => {
                    let slide = Vec2::from(slide);
                    let wanted = match dragged {
                        Some(by) if slide != Vec2::ZERO && !keys.holds(key) => by.dot(slide) / slide.length_squared(),
                        _ => f32::from(keys.holds(key) || dragged.is_some()),
                    };
                    *pressed = wanted.max(*pressed - TICK / back).min(*pressed + TICK / time).clamp(0.0, 1.0);
                    slid += slide * *pressed;
                    turned += turn * *pressed;
                }
                _ => {}
            }
        }
        self.base_angle = wrap_angle(self.base_angle);
        (self.base + cycle_offset(movers, self.clock) + slid, self.base_angle + turned)
    }
}

fn cycle_angle(clock: f64, period: f32, phase: f32) -> f32 {
    TAU * (clock / f64::from(period) + f64::from(phase)).fract() as f32
}

fn cycle_offset(movers: &[Mover], clock: f64) -> Vec2 {
    let offset = |mover: &Mover| match *mover {
        Mover::Orbit { radii, period, phase } => Vec2::from(radii) * direction(cycle_angle(clock, period, phase)),
        Mover::Sway { by, period, phase } => Vec2::from(by) * libm::sinf(cycle_angle(clock, period, phase)),
        _ => Vec2::ZERO,
    };
    movers.iter().map(offset).sum()
}

fn pulse_scale(movers: &[Mover], clock: f64) -> Option<f32> {
    movers.iter().find_map(|mover| match *mover {
        Mover::Pulse { by, period } => Some(1.0 + by * libm::sinf(cycle_angle(clock, period, 0.0))),
        _ => None,
    })
}

impl Core {
    pub(crate) fn start_movers(&mut self, id: BodyId, body: &Body) {
        if !body.movers.is_empty() {
            self.movers.insert(id, MoverState::new(body));
        }
    }

    pub(crate) fn step_movers(&mut self) {
        let size = self.environment.size();
        for (&id, movers) in &mut self.movers {
            let Some(BodyRecord { handle, body, .. }) = self.bodies.get(id).cloned() else { continue };
            let state = self.engine.state(handle);
            let follows = body.movers.iter().any(|mover| matches!(mover, Mover::Aim(_) | Mover::Chase(_)));
            let pointer = follows.then(|| self.hands.nearest(state.position)).flatten();
            let to_pointer = pointer.map(|at| at.clamp(Vec2::ZERO, size) - state.position);
            movers.base = movers.base.clamp(Vec2::splat(-FARTHEST), size + FARTHEST);
            let (position, angle) =
                movers.advance(&body.movers, self.players.keys, to_pointer, self.hands.pressing(id));
            // A shape that has shrunk to nothing keeps its last size.
            if let Some(shape) = pulse_scale(&body.movers, movers.clock).map(|scale| body.shape.scaled(scale))
                && let Ok(solid) = shapes::solid(&shape)
            {
                self.engine.replace(handle, BodySpec { shape: solid, state, ..self.engine.spec(handle).clone() });
                self.bodies.restyle(id, |look| look.shape = shape);
            }
            let velocity = (position - state.position) / TICK;
            self.engine.set_velocity(handle, velocity, wrap_angle(angle - state.angle) / TICK);
        }
    }
}
