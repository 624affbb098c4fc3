//! What an effect can do: push bodies, add and remove them, be seen, and account for what it costs.

use ballroom_physics::{Bounds, JointKind, JointSpec, Kinematics};
use ballroom_protocol::{
    BodyId, Color, PlayerId,
    command::Command,
    event::Event,
    scene::{Body, Key},
};
use glam::Vec2;

use super::View;
use crate::{
    budget::Usage,
    core::{AirImpulse, props::Props, random::Random},
    error::Invalid,
    shapes,
};

/// Tests that building a body is worth, for each vertex of its shape.
const TESTS_PER_VERTEX: usize = 200;
/// Tests that moving a body is worth.
const TESTS_PER_MOVE: usize = 20;

/// Forces. Each does nothing to a body that is gone, and none adds up while bodies are frozen.
impl View {
    pub(crate) fn set_velocity(&mut self, id: BodyId, velocity: Vec2, spin: f32) {
        if let Some(handle) = self.0.handle(Some(id)) {
            self.0.engine.set_velocity(handle, velocity, spin);
        }
    }

    /// Pushes and turns a body throughout the next step.
    pub(crate) fn apply_force(&mut self, id: BodyId, force: Vec2, torque: f32) {
        if let Some(handle) = self.0.handle(Some(id)).filter(|_| !self.is_frozen()) {
            self.0.engine.apply_force(handle, force, torque);
        }
    }

    pub(crate) fn apply_impulse(&mut self, id: BodyId, impulse: Vec2, at: Vec2) {
        if let Some(handle) = self.0.handle(Some(id)).filter(|_| !self.is_frozen()) {
            self.0.engine.apply_impulse(handle, impulse, at);
        }
    }

    /// Stops bodies now, except those that touch or are joined to another that is moving.
    pub(crate) fn put_to_sleep(&mut self, ids: &[BodyId]) {
        let handles: Vec<_> = ids.iter().filter_map(|&id| self.0.handle(Some(id))).collect();
        self.0.engine.sleep_now(&handles);
    }

    /// Pushes bodies and the air away from a point: by `speed` at the point itself, fading to nothing at `radius`.
    pub(crate) fn blast(&mut self, centre: Vec2, radius: f32, speed: f32) {
        self.add_air_impulse(AirImpulse { centre, radius, outward: speed, onward: Vec2::ZERO });
        for handle in self.search(|| self.0.engine.in_bounds(Bounds::around(centre, Vec2::splat(radius)))) {
            let state = self.0.engine.state(handle);
            let offset = state.position - centre;
            let push = speed * (1.0 - offset.length() / radius);
            if push > 0.0 && self.wrap(handle).is_free() && !self.is_frozen() {
                self.0.engine.set_velocity(handle, state.velocity + push * offset.normalize_or(Vec2::Y), state.spin);
            }
        }
    }

    pub(crate) fn add_air_impulse(&mut self, impulse: AirImpulse) {
        self.0.air.impulses.push(impulse);
    }

    /// Sets what is added to the steady wind.
    pub(crate) fn set_gust(&mut self, gust: Vec2) {
        self.0.air.gust = gust;
        self.0.engine.set_wind(self.wind());
    }
}

/// Adding, moving and removing bodies.
impl View {
    /// Whether this many simple bodies could be added.
    pub(crate) fn has_space_for(&self, bodies: usize) -> bool {
        self.0.body_count() + bodies <= self.0.limits.bodies && self.0.may_grow_by(Usage::CIRCLE * bodies)
    }

    /// Adds a checked body, unless the room is full. A player's body is left out of exports and saves.
    pub(crate) fn spawn(&mut self, body: Body, player: Option<PlayerId>) -> Option<BodyId> {
        if !self.has_space_for(1) || !self.0.has_tests_left() {
            return None;
        }
        self.0.count_tests(TESTS_PER_VERTEX * shapes::vertex_count(&body.shape));
        let new = self.0.prepare_body(body).ok().filter(|new| self.0.may_grow_by(new.usage))?;
        let id = self.0.insert_body(new, None);
        player.inspect(|&player| self.0.bodies.mark_avatar(id, player));
        Some(id)
    }

    /// Makes a body the one that a player steers. It is removed when they leave.
    pub(crate) fn set_avatar(&mut self, player: PlayerId, body: BodyId) {
        self.0.players.present.entry(player).and_modify(|player| player.avatar = Some(body));
        self.0.show_player(player);
    }

    /// Hinges two bodies for as long as both exist. The hinge is not drawn, cut or exported.
    pub(crate) fn add_hinge(&mut self, bodies: [BodyId; 2], anchor: Vec2) {
        let [a, b] = bodies.map(|id| self.0.handle(Some(id)));
        self.0.engine.add_joint(JointSpec { a, b, kind: JointKind::Hinge { anchor, limits: None, motor: None } });
    }

    /// Puts one body somewhere at once, out of any hand.
    pub(crate) fn teleport(&mut self, id: BodyId, state: Kinematics) {
        self.0.teleport(id, state);
    }

    /// Puts bodies back at their start, each with all that is jointed to it.
    pub(crate) fn respawn(&mut self, ids: &[BodyId]) {
        if self.0.has_tests_left() {
            let moved = self.0.respawn_groups(ids);
            self.0.count_tests(TESTS_PER_MOVE * moved);
        }
    }

    /// Removes bodies with their joints. One call costs as much as a pass over all bodies, however few go.
    pub(crate) fn remove(&mut self, ids: &[BodyId]) {
        self.0.remove_bodies(ids);
    }

    /// The same, and tells the event log and scripts.
    pub(crate) fn remove_and_report(&mut self, ids: &[BodyId]) {
        self.0.remove_and_report(ids);
    }
}

/// Being seen and heard.
impl View {
    pub(crate) fn props(&mut self) -> &mut Props {
        &mut self.0.props
    }

    pub(crate) fn report(&mut self, event: Event) {
        self.0.report(event);
    }

    /// Writes above a body.
    pub(crate) fn show_label(&mut self, id: BodyId, text: String, color: Option<Color>) {
        self.0.show_label(id, text, color);
    }

    /// Makes a body shine at least this brightly; 0 leaves it its own glow.
    pub(crate) fn light(&mut self, id: BodyId, glow: f32) {
        self.0.bodies.light(id, glow);
    }

    /// Notes that these keys do something, so that a touch screen offers them.
    pub(crate) fn offer_controls(&mut self, keys: impl IntoIterator<Item = Key>) {
        self.0.offer_controls(keys);
    }

    /// Sends a command to the other effects, in the scene's name. They get it at the end of this tick.
    pub(crate) fn issue(&mut self, command: Command) {
        self.0.issued.push(command);
    }
}

/// Shared resources.
impl View {
    pub(crate) fn random(&mut self) -> &mut Random {
        &mut self.0.random
    }

    /// Takes `new` from the world's budget and gives `old` back, or refuses. Call it before allocating.
    pub(crate) fn allocate(&mut self, old: Usage, new: Usage) -> Result<(), Invalid> {
        self.0.check_budget(new - old)?;
        self.0.resources.effects = self.0.resources.effects - old + new;
        Ok(())
    }

    /// The same, for growth during play, which the quota of the room's creator also limits.
    pub(crate) fn grow(&mut self, old: Usage, new: Usage) -> Result<(), Invalid> {
        self.0.check_budget(new - old)?;
        if !self.0.may_grow_by(new - old) {
            return Err(Invalid::full("the room has grown as far as its creator's quota allows"));
        }
        self.allocate(old, new)
    }

    /// Gives back to the world's budget.
    pub(crate) fn deallocate(&mut self, usage: Usage) {
        self.0.resources.effects -= usage;
    }

    /// Counts work whose amount depends on the state of the room, in tests of one convex piece. Returns whether the
    /// allowance covers it. If not, leave the work undone; screens will say that the room is overloaded.
    #[must_use]
    pub(crate) fn spend(&mut self, tests: usize) -> bool {
        self.0.count_tests(tests);
        self.has_tests_left()
    }

    /// Tells screens that an effect has left work undone, by a limit of its own.
    pub(crate) fn note_overload(&mut self) {
        self.0.note_overload(true);
    }

    pub(crate) fn has_tests_left(&self) -> bool {
        self.0.has_tests_left()
    }
}
