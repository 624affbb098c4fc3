//! Which player is behind what happens: whose avatar a body is, or who touched it last.

use ballroom_protocol::{BodyId, PlayerId, event::Event};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    Core,
    events::{TriggerCause, TriggerCauseKind},
};

/// A player and their team, as its place in the scene's `teams`. A computer player has only the team.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Credit {
    pub(crate) player: Option<PlayerId>,
    pub(crate) team: Option<usize>,
}

/// A player's touch of a loose body. It passes on to what that body hits, unless that has a later one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LastTouch {
    credit: Credit,
    tick: u64,
}

impl Core {
    pub(super) fn credit_of_player(&self, id: PlayerId) -> Credit {
        Credit { player: Some(id), team: self.players.present.get(&id).and_then(|player| player.team) }
    }

    /// Returns the player of the first of these bodies that is an avatar, or else whoever touched one of them last.
    pub(super) fn credit_of(&self, bodies: &[BodyId]) -> Credit {
        self.latest_touch(bodies).map(|touch| touch.credit).unwrap_or_default()
    }

    /// The player and the team's name, as events give them.
    pub(super) fn name_credit(&self, credit: Credit) -> (Option<PlayerId>, Option<String>) {
        (credit.player, credit.team.and_then(|team| self.players.team_names.get(team)).cloned())
    }

    fn latest_touch(&self, bodies: &[BodyId]) -> Option<LastTouch> {
        let of_avatar = |id: &BodyId| match self.driven.get(id).and_then(|driven| driven.bot) {
            Some((team, _)) => Some(Credit { player: None, team: Some(team) }),
            None => self.bodies.get(*id)?.player().map(|player| self.credit_of_player(player)),
        };
        let now = bodies.iter().find_map(of_avatar).map(|credit| LastTouch { credit, tick: self.tick });
        now.or_else(|| bodies.iter().filter_map(|id| self.touches.get(id)).max_by_key(|touch| touch.tick).copied())
    }

    /// Passes the later touch of two bodies that have collided on to the other.
    pub(super) fn pass_touch(&mut self, bodies: [BodyId; 2]) {
        let Some(touch) = self.latest_touch(&bodies) else { return };
        for id in bodies {
            if self.bodies.get(id).is_some_and(|record| record.is_free() && record.avatar_of.is_none()) {
                self.touches.insert(id, touch);
            }
        }
    }

    pub(super) fn note_touch(&mut self, id: BodyId, credit: Credit) {
        self.touches.insert(id, LastTouch { credit, tick: self.tick });
    }

    /// Gives a loose body a new velocity, as a player's kick or shot.
    pub(super) fn strike(&mut self, id: BodyId, velocity: Vec2, credit: Credit) {
        let (handle, body) = (self.record(id).handle, self.record(id).body.clone());
        let state = self.engine.state(handle);
        let impulse = self.engine.mass(handle) * velocity.distance(state.velocity);
        self.engine.set_velocity(handle, velocity, state.spin);
        self.note_touch(id, credit);
        let (player, team) = self.name_credit(credit);
        self.report(Event::Struck { id, name: body.name.clone().or_else(|| body.tag.clone()), impulse, player, team });
        self.note_cause(TriggerCause { kind: TriggerCauseKind::Strike(body), credit, impulse });
    }
}
