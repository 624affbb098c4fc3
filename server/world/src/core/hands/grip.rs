//! A hand's hold on a body: a spring of limited force, so that a held body still collides and can be fought over.

use ballroom_physics::{BodyHandle, Engine, JointHandle, JointKind, JointSpec, Kinematics};
use ballroom_protocol::BodyId;
use glam::Vec2;

use crate::core::{Core, bodies::MAX_THROW_SPEED};

/// Stiffer would pass the network's jitter on to the body, and softer would trail behind the pointer.
const HERTZ: f32 = 7.0;
/// The hand's strength, in screen heights a second squared for the body that it holds: enough to follow a flick.
const STRENGTH: f32 = 22.0;
/// Metres a second squared. More would press a body through the contact springs that keep it out of a wall.
const MAX_ACCELERATION: f32 = 600.0;
/// Radians a second squared with which the hand resists spin, so that a body dangles from it instead of whirling.
const SPIN_BRAKE: f32 = 12.0;
/// Ticks for which a body must fail to follow the hand before it counts as stuck.
const STUCK_AFTER: u32 = 6;
/// The times its own mass that a bone is taken to carry: enough to lift a figure by a toe.
const BONE_LOAD: f32 = 8.0;

#[derive(Clone)]
pub(super) struct Grip {
    pub(super) body: BodyId,
    /// Where the body is held, in its own coordinates.
    pub(super) local_point: Vec2,
    handle: BodyHandle,
    spring: JointHandle,
    /// Metres by which the body may lag without being stuck.
    slack: f32,
    stuck_ticks: u32,
}

impl Grip {
    pub(super) fn close(core: &mut Core, body: BodyId, at: Vec2) -> Self {
        let handle = core.bodies.get(body).expect("the body was just picked").handle;
        let screen = core.environment.screen_height();
        let acceleration = (STRENGTH * screen).min(MAX_ACCELERATION) + core.environment.gravity().length();
        let max_force = acceleration * load(core, handle);
        let max_torque = SPIN_BRAKE * core.engine.inertia(handle);
        let kind = JointKind::Pull { anchor: at, target: at, hertz: HERTZ, damping_ratio: 1.0, max_force, max_torque };
        Self {
            body,
            local_point: core.engine.pose(handle).to_local(at),
            handle,
            spring: core.engine.add_joint(JointSpec { a: None, b: Some(handle), kind }),
            slack: 0.02 * screen,
            stuck_ticks: 0,
        }
    }

    pub(super) fn open(self, engine: &mut Engine) {
        engine.remove_joint(self.spring);
    }

    pub(super) fn pull(&mut self, target: Vec2, engine: &mut Engine) {
        let state = engine.state(self.handle);
        let gap = self.point(&state).distance(target);
        // A body that is free to follow closes the gap in far less than a second.
        let is_stuck = gap > self.slack && state.velocity.length() < gap;
        self.stuck_ticks = if is_stuck { self.stuck_ticks + 1 } else { 0 };
        engine.set_target(self.spring, target);
    }

    /// Moves the body straight to the hand, for a room in which time stands still.
    pub(super) fn carry(&self, target: Vec2, engine: &mut Engine, room_size: Vec2) {
        let state = engine.state(self.handle);
        let position = (state.position + target - self.point(&state)).clamp(Vec2::ZERO, room_size);
        engine.set_state(self.handle, Kinematics { position, ..state });
    }

    /// A body that something holds back has not been moving with the hand, so it is not thrown.
    pub(super) fn throw(&self, velocity: Vec2, engine: &mut Engine) {
        if self.stuck_ticks < STUCK_AFTER {
            let spin = engine.state(self.handle).spin;
            engine.set_velocity(self.handle, velocity.clamp_length_max(MAX_THROW_SPEED), spin);
        }
    }

    fn point(&self, state: &Kinematics) -> Vec2 {
        state.pose().to_world(self.local_point)
    }
}

/// The mass that the hand's strength is made for: the body's own, unless it is a bone with a figure hanging from it.
fn load(core: &Core, handle: BodyHandle) -> f32 {
    let is_bone = core.record_of(handle).avatar_of.is_some() && !core.engine.joints_of(handle).is_empty();
    core.engine.mass(handle) * if is_bone { BONE_LOAD } else { 1.0 }
}
