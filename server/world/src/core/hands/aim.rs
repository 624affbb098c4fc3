//! Hands that work a body without carrying it: aiming a shot, and pressing a flipper or a plunger.

use ballroom_protocol::{
    BodyId,
    scene::{LEAST_PULL, Mover},
};
use glam::Vec2;

use super::{HandId, Hands, Holding};
use crate::{core::Core, error::Refusal};

/// The share of a full shot's speed under which a body is still enough to be aimed.
const STILL: f32 = 0.02;

impl Hands {
    /// How far a hand has been dragged since it began to press this body, if one has.
    pub(crate) fn pressing(&self, id: BodyId) -> Option<Vec2> {
        self.0.values().find_map(|hand| match hand.holding {
            Some(Holding::Press { body, from }) if body == id => Some(hand.at - from),
            _ => None,
        })
    }
}

impl Core {
    /// Returns the hold on a body that is shot, or nothing if it is dragged instead.
    pub(super) fn take_aim(&self, id: BodyId) -> Result<Option<Holding>, Refusal> {
        let record = self.record(id);
        let Some(pull) = record.body.pull else { return Ok(None) };
        if self.engine.state(record.handle).velocity.length() > STILL * pull.speed {
            return Err(Refusal::forbidden("wait until it has stopped"));
        }
        Ok(Some(Holding::Aim(id)))
    }

    /// Shoots a body away from the hand that has let go of it. Whoever else was aiming it loses their hold.
    pub(super) fn shoot(&mut self, hand: HandId, id: BodyId, from: Vec2) {
        let Some(pull) = self.record(id).body.pull else { return };
        let drawn = ((self.pose(Some(id)).position - from) / pull.length).clamp_length_max(1.0);
        if drawn.length() >= LEAST_PULL && !self.paused {
            self.drop_bodies(|held| held == id);
            self.strike(id, drawn * pull.speed, self.credit_of_player(hand.player));
        }
    }

    /// Returns the hold on the body at a point that a key presses, if there is one.
    pub(super) fn press_at(&self, from: Vec2) -> Option<Holding> {
        let is_pressed = |&id: &BodyId| {
            let body = &self.record(id).body;
            body.grab && body.movers.iter().any(|mover| matches!(mover, Mover::Press { .. }))
        };
        self.bodies_at(from).into_iter().find(is_pressed).map(|body| Holding::Press { body, from })
    }
}
