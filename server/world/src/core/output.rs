//! Reading the core from outside: frames, exact states and the hash.

use ballroom_physics::Kinematics;
use ballroom_protocol::{
    BodyId, PlayerId,
    frame::Frame,
    scene::{Key, WorldSettings},
    state::BodyState,
};

use super::{Core, bodies::BodyRecord};
use crate::math::StateHasher;

impl Core {
    /// Returns what a viewer sees now, without the effects' data. Each jump of a body is in one frame only.
    pub(crate) fn frame(&mut self) -> Frame {
        let (positions, angles) = self.engine.poses(self.bodies.records(), |record| record.handle);
        Frame {
            tick: self.tick,
            world_tick: self.tick,
            size: self.environment.size(),
            ids: self.bodies.ids().clone(),
            looks: self.bodies.looks().clone(),
            positions,
            angles,
            jumped: std::mem::take(&mut self.jumped).into_iter().collect(),
            props: self.props.shown().clone(),
            points: self.hands.data().map(|(prop, data)| (prop, data.pack())).collect(),
            grids: Default::default(),
            ..Frame::default()
        }
    }

    pub(crate) fn body_states(&self) -> Vec<BodyState> {
        self.bodies.records().iter().map(|record| self.state_of(record)).collect()
    }

    pub(crate) fn body_state(&self, id: BodyId) -> Option<BodyState> {
        self.bodies.get(id).map(|record| self.state_of(record))
    }

    pub(super) fn state_of(&self, record: &BodyRecord) -> BodyState {
        let Kinematics { position, angle, velocity, spin } = self.engine.state(record.handle);
        let name = record.body.name.clone();
        BodyState {
            id: record.id,
            name,
            player: record.player(),
            position: position.into(),
            angle,
            velocity: velocity.into(),
            spin,
        }
    }

    pub(crate) fn find_body(&self, name: &str) -> Option<BodyId> {
        self.bodies.named(name)
    }

    pub(crate) fn body_count(&self) -> usize {
        self.bodies.records().len()
    }

    pub(crate) fn next_body_id(&self) -> BodyId {
        self.bodies.next_id
    }

    pub(crate) fn settings(&self) -> &WorldSettings {
        &self.environment.settings
    }

    pub(crate) fn has_teams(&self) -> bool {
        !self.players.team_names.is_empty()
    }

    pub(crate) fn controls(&self) -> Vec<Key> {
        self.environment.controls.iter().copied().collect()
    }

    pub(crate) fn player_names(&self) -> impl Iterator<Item = (PlayerId, &str)> {
        self.players.present.iter().map(|(&id, player)| (id, player.name.as_str()))
    }

    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        hasher.words([self.tick, self.engine.hash(), self.random.state()]);
    }
}
