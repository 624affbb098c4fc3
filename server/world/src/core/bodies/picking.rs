//! Finding bodies by where they are, and the ways in which a player can strike one.

use ballroom_physics::{MAX_SPEED, MAX_SPIN};
use ballroom_protocol::BodyId;
use glam::Vec2;

use super::BodyRecord;
use crate::{core::Core, error::Refusal};

/// How far a pointer may miss by, as a share of the screen's height.
const POINTER_SLACK: f32 = 0.015;
/// Seconds by which a player's picture may be behind the room.
const MAX_VIEW_DELAY: f32 = 0.5;
/// How high a kick sends a body, as a share of the room's height.
const KICK_HEIGHT: f32 = 0.5;
/// Metres a second. Nothing that a player does makes a body faster than this.
pub(crate) const MAX_THROW_SPEED: f32 = 100.0;

impl Core {
    /// The bodies under a pointer: those that contain the point, topmost first, and then the nearest.
    pub(crate) fn bodies_at(&self, at: Vec2) -> Vec<BodyId> {
        let mut near = self.engine.at_point(at, POINTER_SLACK * self.environment.screen_height());
        near.sort_by(|a, b| a.1.max(0.0).total_cmp(&b.1.max(0.0)).then(self.id_of(b.0).cmp(&self.id_of(a.0))));
        near.into_iter().map(|(handle, _)| self.id_of(handle)).collect()
    }

    pub(crate) fn bodies_containing(&self, point: Vec2) -> impl Iterator<Item = BodyId> {
        self.engine.at_point(point, 0.0).into_iter().map(|(handle, _)| self.id_of(handle))
    }

    /// The loose body that a player means by a point, and where on it. `seen` is the one that their picture showed.
    pub(crate) fn pick(&self, at: Vec2, seen: Option<BodyId>) -> Option<(BodyId, Vec2)> {
        let under = self.bodies_at(at);
        let is_loose = |record: &&BodyRecord| record.is_free() && record.body.grab;
        let could_have_been_there = |record: &&BodyRecord| {
            let state = self.engine.state(record.handle);
            // It may have been fast then and have stopped since, so even a still body gets some leeway.
            let travel = MAX_VIEW_DELAY * (state.velocity.length() + self.environment.screen_height());
            state.position.distance(at) <= record.reach + travel
        };
        let seen = seen.and_then(|id| self.bodies.get(id)).filter(is_loose).filter(could_have_been_there);
        let record = seen.or_else(|| under.iter().filter_map(|&id| self.bodies.get(id)).find(is_loose))?;
        Some((record.id, if under.contains(&record.id) { at } else { self.engine.state(record.handle).position }))
    }

    /// Kicks the body at a point up and away from it, and returns whether there was one.
    pub(crate) fn kick(&mut self, at: Vec2, seen: Option<BodyId>) -> bool {
        let Some(record) = self.pick(at, seen).and_then(|(id, _)| self.bodies.get(id)) else { return false };
        // A body that is aimed moves only by a shot.
        if record.body.pull.is_some() {
            return true;
        }
        let state = self.engine.state(record.handle);
        let gravity = self.environment.gravity() * record.body.gravity_scale;
        let away = ((state.position - at) / record.reach).clamp_length_max(1.0);
        let height = KICK_HEIGHT * self.environment.size().y;
        let velocity = match (-gravity).try_normalize() {
            Some(up) => (up + 0.4 * away.reject_from_normalized(up)) * (2.0 * gravity.length() * height).sqrt(),
            None => state.velocity + height * away.try_normalize().unwrap_or_else(|| self.random.direction()),
        };
        self.engine.set_velocity(record.handle, velocity.clamp_length_max(MAX_THROW_SPEED), state.spin);
        true
    }

    pub(crate) fn push(&mut self, id: BodyId, impulse: Vec2, at: Option<Vec2>) -> Result<(), Refusal> {
        let record = self.bodies.get(id).ok_or(Refusal::no_such_body(id))?;
        if !(record.is_free() && record.body.grab) {
            return Err(Refusal::forbidden(format!("body {id} is not loose, so it cannot be pushed")));
        }
        let strongest = MAX_THROW_SPEED * self.engine.mass(record.handle);
        if impulse.length() > strongest {
            return Err(Refusal::invalid(format!("impulse: at most {strongest} N s for this body")));
        }
        let state = self.engine.state(record.handle);
        if at.is_some_and(|at| at.distance(state.position) > 2.0 * record.reach) {
            return Err(Refusal::invalid("at: that point is not on the body"));
        }
        let velocity = state.velocity + impulse / self.engine.mass(record.handle);
        let inertia = self.engine.inertia(record.handle);
        let turning = at.filter(|_| inertia > 0.0 && !record.body.lock_rotation);
        let spin = state.spin
            + turning.map_or(0.0, |at| (at - self.centre_of_mass(record.handle)).perp_dot(impulse) / inertia);
        for (value, limit, unit) in [(velocity.length(), MAX_SPEED, "m/s"), (spin.abs(), MAX_SPIN, "rad/s")] {
            if value > limit {
                let cause =
                    format!("impulse: it would take the body to {value} {unit}, and the limit is {limit} {unit}");
                return Err(Refusal::invalid(cause));
            }
        }
        self.engine.set_velocity(record.handle, velocity, spin);
        Ok(())
    }
}
