//! Free bodies that keys steer, or that a steady force pushes.

use ballroom_physics::{Kinematics, MAX_SPEED, MAX_SPIN};
use ballroom_protocol::scene::{Body, Key, Mover, Steer};
use glam::Vec2;

use super::{Core, bodies::BodyRecord, players::Keys};
use crate::math::{TICK, direction};

/// The share of the gap between a ship's spin and the spin that the keys ask for that closes on each tick.
const TURN_RESPONSE: f32 = 0.3;

pub(crate) fn is_driven(body: &Body) -> bool {
    body.steer.is_some() || body.force != [0.0; 2] || body.torque != 0.0
}

/// The keys that do something to a body.
pub(crate) fn keys_of(body: &Body) -> impl Iterator<Item = Key> {
    let arrows = body.steer.into_iter().flat_map(|_| [Key::Left, Key::Right, Key::Up, Key::Down]);
    arrows.chain(body.movers.iter().filter_map(|mover| match mover {
        Mover::Press { key, .. } => Some(*key),
        _ => None,
    }))
}

impl Core {
    pub(crate) fn step_steering(&mut self) {
        for &id in &self.driven {
            let Some(&BodyRecord { handle, ref body, avatar_of, .. }) = self.bodies.get(id) else { continue };
            let own_keys = avatar_of.and_then(|player| self.players.present.get(&player)).map(|player| player.keys);
            let keys = own_keys.unwrap_or(self.players.keys);
            let state = self.engine.state(handle);
            let (acceleration, spin) =
                body.steer.map_or((Vec2::ZERO, state.spin), |steer| respond(steer, keys, &state));
            let (mass, inertia) = (self.engine.mass(handle), self.engine.inertia(handle));
            // More than takes a body to the engine's top speed in one tick would only overflow its sums.
            let force = (Vec2::from(body.force) + acceleration * mass).clamp_length_max(mass * MAX_SPEED / TICK);
            let most_torque = inertia * MAX_SPIN / TICK;
            self.engine.apply_force(handle, force, body.torque.clamp(-most_torque, most_torque));
            if (spin - state.spin).abs() > 1e-3 {
                self.engine.set_velocity(handle, state.velocity, spin);
            }
            if let Some(Steer::Ship { .. }) = body.steer {
                self.bodies.restyle(id, |look| look.flame = keys.holds(Key::Up));
            }
        }
    }
}

/// The acceleration and the spin that the keys ask for.
fn respond(steer: Steer, keys: Keys, state: &Kinematics) -> (Vec2, f32) {
    match steer {
        Steer::Ball(acceleration) => {
            let heading = Vec2::new(keys.axis(Key::Left, Key::Right), keys.axis(Key::Down, Key::Up));
            (acceleration * heading.normalize_or_zero(), state.spin)
        }
        Steer::Ship { thrust, turn, brake } => {
            let engine = direction(state.angle) * thrust * f32::from(keys.holds(Key::Up));
            let braking = (-state.velocity / TICK).clamp_length_max(brake) * f32::from(keys.holds(Key::Down));
            (engine + braking, state.spin + TURN_RESPONSE * (turn * keys.axis(Key::Right, Key::Left) - state.spin))
        }
    }
}
