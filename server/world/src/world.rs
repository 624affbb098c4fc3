//! The world as its users see it: made from a scene, stepped, and looked at.

use std::hash::{DefaultHasher, Hash, Hasher};

use ballroom_protocol::{BodyId, PlayerId, event::Event, frame::Frame, scene::Scene, state::BodyState};

use crate::{
    Invalid, WorldLimits, check,
    effects::{self, Effect},
    room::Room,
};

/// What a world needs besides its scene.
#[derive(Clone, Copy, Debug, Default)]
pub struct Setup {
    /// Seeds everything that is left to chance.
    pub seed: u64,
    /// The id of the scene's first body. The rest follow in order.
    pub first_body: BodyId,
    /// How much the room may hold.
    pub limits: WorldLimits,
}

/// One room. A clone goes on exactly as the original would.
#[derive(Clone)]
pub struct World {
    pub(crate) room: Room,
    pub(crate) effects: Vec<Box<dyn Effect>>,
}

impl World {
    /// Builds a scene, or says what is wrong with it.
    pub fn new(scene: &Scene, setup: Setup) -> Result<Self, Invalid> {
        check::scene(scene, &setup.limits)?;
        let mut room = Room::empty(scene, setup);
        for (index, body) in scene.bodies.iter().enumerate() {
            let added = room.check_inside(body).and_then(|()| room.add_body(body.clone(), None));
            added.map_err(|fault| fault.under_item("bodies", index))?;
        }
        room.load_joints(scene, |_| None)?;
        room.load_fills(scene)?;
        Ok(Self::with_effects(room, scene))
    }

    pub(crate) fn with_effects(mut room: Room, scene: &Scene) -> Self {
        Self { effects: effects::load(scene, &mut room), room }
    }

    /// Advances by one tick.
    pub fn step(&mut self) {
        let room = &mut self.room;
        self.effects.iter_mut().for_each(|effect| effect.before_step(room));
        room.step();
        self.effects.iter_mut().for_each(|effect| effect.after_step(room));
    }

    /// Lets a player in, or renames one who is in. An empty name becomes a guest's.
    pub fn join(&mut self, player: PlayerId, name: &str) {
        self.room.join(player, name);
    }

    /// Sees a player out. What they added stays theirs, should they come back.
    pub fn leave(&mut self, player: PlayerId) {
        self.let_go(player);
        self.room.leave(player);
    }

    /// Opens a player's hands and lifts their keys, without a throw.
    pub fn let_go(&mut self, player: PlayerId) {
        for hand in self.room.hands.of(player).collect::<Vec<_>>() {
            self.effects.iter_mut().for_each(|effect| effect.release(&mut self.room, hand));
            self.room.remove_hand(hand);
        }
        self.room.players.hold_keys(player, &[]);
    }

    /// Says whether steps have stopped coming. While they have, a hand carries its body instead of pulling it.
    pub fn set_paused(&mut self, paused: bool) {
        self.room.paused = paused;
    }

    /// What a viewer sees now. Each jump of a body is flagged in one frame only.
    pub fn frame(&mut self) -> Frame {
        let room = &mut self.room;
        self.effects.iter_mut().for_each(|effect| effect.before_frame(room));
        let mut points = room.hands.points().collect();
        self.effects.iter().for_each(|effect| effect.points(&mut points));
        let poses = room.bodies.records().iter().map(|record| room.engine.pose(record.handle));
        let (positions, angles) = poses.map(|pose| (pose.position, pose.angle)).unzip();
        Frame {
            tick: room.tick,
            world_tick: room.tick,
            size: room.stage.size(),
            ids: room.bodies.ids().clone(),
            looks: room.bodies.looks().clone(),
            positions,
            angles,
            jumped: std::mem::take(&mut room.jumped).into_iter().collect(),
            props: room.props.shown().clone(),
            points,
            ..Frame::default()
        }
    }

    /// What has happened since this was last called.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.room.events)
    }

    /// Every body's exact state, in the order of their ids, which is the scene's order.
    pub fn body_states(&self) -> Vec<BodyState> {
        self.room.bodies.records().iter().map(|record| self.room.body_state(record)).collect()
    }

    /// One body's exact state.
    pub fn body_state(&self, id: BodyId) -> Option<BodyState> {
        self.room.bodies.get(id).map(|record| self.room.body_state(record))
    }

    /// The body with this name.
    pub fn find_body(&self, name: &str) -> Option<BodyId> {
        self.room.bodies.named(name)
    }

    /// A digest of the state. Two worlds that have gone the same way have the same one.
    pub fn hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.room.tick, self.room.engine.hash(), self.room.random.state()).hash(&mut hasher);
        self.effects.iter().for_each(|effect| effect.hash(&mut hasher));
        hasher.finish()
    }

    /// Steps taken.
    pub fn tick(&self) -> u64 {
        self.room.tick
    }

    /// Bodies in the room, fixed ones included.
    pub fn body_count(&self) -> usize {
        self.room.bodies.records().len()
    }

    /// About how many circles would take as much memory as the whole world does.
    pub fn weight(&self) -> usize {
        let effects: usize = self.effects.iter().map(|effect| effect.weight()).sum();
        weight_of(self.body_count(), self.room.bodies.vertices()) + self.room.joints.len() + effects
    }

    /// The same, for what one player has added.
    pub fn weight_added_by(&self, player: PlayerId) -> usize {
        let share = self.room.bodies.owned_by(player);
        weight_of(share.bodies, share.vertices) + self.room.joints.owned_by(player)
    }

    /// Width and height.
    pub fn size(&self) -> [f32; 2] {
        self.room.stage.settings.size
    }

    /// Snapshots a second, if the scene says.
    pub fn snapshot_rate(&self) -> Option<f32> {
        self.room.stage.settings.snapshot_rate
    }

    /// Who has joined, and their names.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, &str)> {
        self.room.players.present.iter().map(|(&id, player)| (id, player.name.as_str()))
    }

    /// The id that the next body will get.
    pub fn next_body_id(&self) -> BodyId {
        self.room.bodies.next_id
    }

    /// Makes sure that no id below `next` is given out, as after a rewind.
    pub fn skip_body_ids_to(&mut self, next: BodyId) {
        self.room.bodies.next_id = self.room.bodies.next_id.max(next);
    }
}

/// Two vertices make a piece of a chain, which costs the engine as much as a body.
fn weight_of(bodies: usize, vertices: usize) -> usize {
    bodies.max(vertices / 2)
}
