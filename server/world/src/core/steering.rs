//! Free bodies that keys steer or make kick, or that a steady force pushes.

use ballroom_physics::{Kinematics, MAX_SPEED, MAX_SPIN};
use ballroom_protocol::{
    BodyId,
    scene::{Body, Boundary, Key, Kick, Mover, RUN_RESPONSE, Steer},
};
use glam::Vec2;

use super::{
    Core,
    bodies::{BodyRecord, collide},
    players::Keys,
};
use crate::math::{TICK, direction};

/// The share of the gap between a ship's spin and the spin that the keys ask for that closes on each tick.
const TURN_RESPONSE: f32 = 0.3;
/// How near a runner's sole must be to something to jump from it, as a share of its reach.
const FOOTING: f32 = 0.15;
/// How brightly a body shines while its kick is ready.
const KICK_GLOW: f32 = 0.8;
/// Tests that kicking one body is worth.
const TESTS_PER_KICK: usize = 50;

/// What the core remembers of such a body.
#[derive(Clone, Copy, Default)]
pub(super) struct Driven {
    /// The team and the keys of the computer player who steers it.
    pub(super) bot: Option<(usize, Keys)>,
    /// Whether the `action` key is down and has not kicked anything yet.
    is_kick_ready: bool,
    was_action_held: bool,
}

pub(crate) fn is_driven(body: &Body) -> bool {
    body.steer.is_some() || body.kick.is_some() || body.force != [0.0; 2] || body.torque != 0.0
}

/// The keys that do something to a body.
pub(crate) fn keys_of(body: &Body) -> impl Iterator<Item = Key> {
    let arrows: &[Key] = match body.steer {
        Some(Steer::Ball(_) | Steer::Ship { .. }) => &[Key::Left, Key::Right, Key::Up, Key::Down],
        Some(Steer::Run { .. }) => &[Key::Left, Key::Right, Key::Up],
        None => &[],
    };
    let presses = body.movers.iter().filter_map(|mover| match mover {
        Mover::Press { key, .. } => Some(*key),
        _ => None,
    });
    arrows.iter().copied().chain(body.kick.map(|_| Key::Action)).chain(presses)
}

impl Core {
    pub(crate) fn step_steering(&mut self) {
        // Kicks and jumps search the room, so they share an allowance as an effect's searches do.
        self.start_effect_turn();
        let mut kickers = Vec::new();
        for (&id, driven) in &self.driven {
            let Some(record @ &BodyRecord { handle, ref body, avatar_of, .. }) = self.bodies.get(id) else { continue };
            let (keys, pressed) = match (driven.bot, avatar_of.map(|player| self.players.present.get(&player))) {
                (Some((_, keys)), _) => (keys, Keys::default()),
                (None, Some(player)) => player.map(|player| (player.keys, player.pressed)).unwrap_or_default(),
                (None, None) => (self.players.keys, self.players.pressed),
            };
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
            kickers.extend(body.kick.map(|kick| (id, kick, keys.holds(Key::Action), pressed.holds(Key::Action))));
            match body.steer {
                Some(Steer::Ship { .. }) => self.bodies.restyle(id, |look| look.flame = keys.holds(Key::Up)),
                Some(Steer::Run { jump, .. })
                    if (keys.holds(Key::Up) || pressed.holds(Key::Up))
                        && state.velocity.y < jump / 2.0
                        && self.has_footing(record) =>
                {
                    self.engine.set_velocity(handle, state.velocity.with_y(jump), state.spin);
                }
                _ => {}
            }
        }
        kickers.into_iter().for_each(|(id, kick, is_held, is_pressed)| self.step_kick(id, kick, is_held, is_pressed));
    }

    fn has_footing(&self, record: &BodyRecord) -> bool {
        let pose = self.engine.pose(record.handle);
        let sole = Vec2::new(pose.position.x, self.engine.spec(record.handle).shape.bounds(pose).min.y);
        let margin = FOOTING * record.reach;
        let bears = |other: &BodyRecord| other.id != record.id && collide(&record.body, &other.body);
        sole.y < margin && self.environment.settings.boundary == Boundary::Bounce
            || self.has_tests_left()
                && self.engine.at_point(sole, margin).into_iter().any(|(other, _)| bears(self.record_of(other)))
    }

    /// A press kicks once. It stays ready for as long as it is held, so a player with a slow link can press early.
    fn step_kick(&mut self, id: BodyId, kick: Kick, is_held: bool, is_pressed: bool) {
        let driven = self.driven[&id];
        let is_due = driven.is_kick_ready || is_pressed || is_held && !driven.was_action_held;
        let is_kick_ready = is_due && !self.kick_near(id, kick) && is_held;
        if is_kick_ready != driven.is_kick_ready {
            self.bodies.light(id, if is_kick_ready { KICK_GLOW } else { 0.0 });
        }
        self.driven.insert(id, Driven { is_kick_ready, was_action_held: is_held, ..driven });
    }

    /// Returns whether there was anything to kick.
    fn kick_near(&mut self, id: BodyId, kick: Kick) -> bool {
        if !self.has_tests_left() {
            return false;
        }
        let (centre, credit) = (self.pose(Some(id)).position, self.credit_of(&[id]));
        let near = self.engine.at_point(centre, self.record(id).reach + kick.reach);
        let mut loose: Vec<_> = (near.into_iter().map(|(handle, _)| self.record_of(handle)))
            .filter(|other| other.id != id && other.is_free() && other.avatar_of.is_none())
            .map(|other| (other.id, (self.centre_of_mass(other.handle) - centre).normalize_or(Vec2::Y)))
            .collect();
        loose.sort_unstable_by_key(|&(id, _)| id);
        self.count_tests(loose.len() * TESTS_PER_KICK);
        loose.iter().for_each(|&(other, away)| self.strike(other, away * kick.speed, credit));
        !loose.is_empty()
    }
}

/// The acceleration and the spin that the keys ask for.
fn respond(steer: Steer, keys: Keys, state: &Kinematics) -> (Vec2, f32) {
    match steer {
        Steer::Ball(acceleration) => (acceleration * keys.heading(), state.spin),
        Steer::Ship { thrust, turn, brake } => {
            let engine = direction(state.angle) * thrust * f32::from(keys.holds(Key::Up));
            let braking = (-state.velocity / TICK).clamp_length_max(brake) * f32::from(keys.holds(Key::Down));
            (engine + braking, state.spin + TURN_RESPONSE * (turn * keys.axis(Key::Right, Key::Left) - state.spin))
        }
        Steer::Run { speed, .. } => {
            (Vec2::X * RUN_RESPONSE * (speed * keys.axis(Key::Left, Key::Right) - state.velocity.x), state.spin)
        }
    }
}
