//! The world as its users see it: a core and its effects, made from a scene, stepped, and looked at.

mod commands;
mod resources;
mod save;

use ballroom_protocol::{
    BodyId, PlayerId, PropId,
    command::Tuning,
    event::Event,
    frame::Frame,
    game::Game,
    measures::{BodyMeasures, BodySample, JointMeasures, Totals},
    scene::{Key, Overlays, Scene},
    state::BodyState,
};

pub use self::{
    commands::check_command,
    save::{SavedWorld, WorldSnapshot},
};
use crate::{
    check::{Checked, Checker},
    core::{Core, View, Watched},
    effects::{Effect, KINDS},
    error::Invalid,
    math::StateHasher,
    moderation::Moderation,
    setup::{Origin, Setup, WorldLimits},
};

/// Quiet steps after which a world is at rest. The first may be the one in which its last motion ended.
const REST_STEPS: u8 = 2;

/// The content of one room. A clone goes on exactly as the original would.
#[derive(Clone)]
pub struct World {
    core: Core,
    effects: Vec<Box<dyn Effect>>,
    /// Steps for which nothing has moved or been done, up to [`REST_STEPS`].
    quiet_steps: u8,
}

/// Checks all of a scene that can be checked without building it.
pub(crate) fn check_scene(scene: &Scene, limits: WorldLimits, origin: Origin) -> Checked {
    let checker = Checker::new(scene, limits, origin)?;
    checker.check_core()?;
    KINDS.iter().try_for_each(|kind| (kind.check)(&checker))
}

fn watched_by_effects(scene: &Scene) -> Watched {
    let mut watched = Watched::default();
    KINDS.iter().for_each(|kind| (kind.watch)(scene, &mut watched));
    watched
}

impl World {
    /// Builds a scene, or says what is wrong with it.
    pub fn new(scene: &Scene, setup: Setup) -> Result<Self, Invalid> {
        check_scene(scene, setup.limits, setup.origin)?;
        let limits = if setup.origin.is_new() { setup.limits } else { WorldLimits::NONE };
        let core = Core::new(scene, Setup { limits, ..setup }, watched_by_effects(scene))?;
        Self::with_effects(core, scene, setup.limits)
    }

    /// Loads the effects under the core's own limits. `limits` apply from then on.
    fn with_effects(mut core: Core, scene: &Scene, limits: WorldLimits) -> Result<Self, Invalid> {
        let mut effects = Vec::new();
        for kind in KINDS {
            effects.extend((kind.load)(scene, core.view_mut())?);
        }
        core.set_limits(limits);
        Ok(Self { core, effects, quiet_steps: 0 })
    }

    /// Advances by one tick.
    pub fn step(&mut self) {
        self.run_effects(|effect, view| effect.before_step(view));
        self.core.step();
        self.run_effects(|effect, view| effect.after_step(view));
        self.core.shatter_bodies();
        self.run_issued();
        let is_quiet = self.core.is_at_rest() && self.effects.iter().all(|effect| effect.is_at_rest());
        self.quiet_steps = if is_quiet { REST_STEPS.min(self.quiet_steps + 1) } else { 0 };
    }

    fn run_issued(&mut self) {
        for command in self.core.take_issued() {
            // If no effect can carry it out, there is nobody to tell.
            let _ = self.offer_to_effects(None, &command);
        }
    }

    /// Whether the last step, and all since, changed nothing that a save holds except the tick.
    pub fn is_at_rest(&self) -> bool {
        self.quiet_steps == REST_STEPS
    }

    /// Gives each effect its own allowance of work, so that one that is overloaded does not stop the others.
    fn run_effects(&mut self, hook: fn(&mut dyn Effect, &mut View)) {
        for effect in &mut self.effects {
            hook(&mut **effect, self.core.view_mut());
            self.core.end_effect_turn();
        }
    }

    fn for_each_effect(&mut self, mut hook: impl FnMut(&mut dyn Effect, &mut View)) {
        self.effects.iter_mut().for_each(|effect| hook(&mut **effect, self.core.view_mut()));
    }

    /// Lets a player in, or renames one who is in. An empty name becomes a guest's.
    pub fn join(&mut self, player: PlayerId, name: &str) {
        self.core.join(player, name);
    }

    /// Takes a player out. What they added stays theirs, should they come back.
    pub fn leave(&mut self, player: PlayerId) {
        self.let_go(player);
        self.core.leave(player);
    }

    /// Shows that a player has gone for now. They keep their avatar, and [joining](Self::join) brings them back.
    pub fn mark_away(&mut self, player: PlayerId) {
        self.let_go(player);
        self.core.mark_away(player);
    }

    /// Whether a player has an avatar or a figure.
    pub fn has_avatar(&self, player: PlayerId) -> bool {
        self.core.has_avatar(player)
    }

    /// Brings what guests have already made into line with what the host forbids now. It is not saved.
    pub fn moderate(&mut self, moderation: &Moderation) {
        self.core.moderate(moderation);
        self.for_each_effect(|effect, view| effect.moderate(view, moderation));
    }

    /// Opens a player's hands and lifts their keys, without a throw.
    pub fn let_go(&mut self, player: PlayerId) {
        for hand in self.core.hands_of(player) {
            self.for_each_effect(|effect, view| effect.release(view, hand));
            self.core.remove_hand(hand);
        }
        self.core.hold_keys(player, &[]);
    }

    /// Says whether steps have stopped coming. While they have, a hand carries its body instead of pulling it.
    pub fn set_paused(&mut self, paused: bool) {
        self.core.set_paused(paused);
    }

    /// Returns what a viewer sees now. Each jump of a body is flagged in one frame only.
    pub fn frame(&mut self) -> Frame {
        self.for_each_effect(|effect, view| effect.before_frame(view));
        let (mut frame, mut data) = (self.core.frame(), Vec::new());
        self.effects.iter().for_each(|effect| effect.data(&mut data));
        self.effects.iter().for_each(|effect| effect.grids(&mut frame.grids));
        frame.points.extend(data.into_iter().map(|(prop, data)| (prop, data.pack())));
        frame
    }

    /// Returns what has happened since this was last called, up to 1,024 events.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.core.take_events()
    }

    /// Returns how many events have been dropped, past that limit, since this was last called.
    pub fn take_dropped_events(&mut self) -> usize {
        self.core.take_dropped_events()
    }

    /// Every body's exact state, in the order of their ids, which is the scene's order.
    pub fn body_states(&self) -> Vec<BodyState> {
        self.core.body_states()
    }

    /// One body's exact state.
    pub fn body_state(&self, id: BodyId) -> Option<BodyState> {
        self.core.body_state(id)
    }

    /// The body with this name.
    pub fn find_body(&self, name: &str) -> Option<BodyId> {
        self.core.find_body(name)
    }

    /// The match and the counters.
    pub fn game(&self) -> Game {
        let mut game = Game::default();
        self.effects.iter().for_each(|effect| effect.describe_game(self.core.view(), &mut game));
        game
    }

    /// Whether the scene has teams.
    pub fn has_teams(&self) -> bool {
        self.core.has_teams()
    }

    /// The keys that do something here.
    pub fn controls(&self) -> Vec<Key> {
        self.core.controls()
    }

    /// Sums the energy and momentum of every body that forces move.
    pub fn totals(&self) -> Totals {
        self.core.totals()
    }

    /// One body's motion and material.
    pub fn measure_body(&self, id: BodyId) -> Option<BodyMeasures> {
        self.core.measure_body(id)
    }

    /// One joint's figures.
    pub fn measure_joint(&self, id: PropId) -> Option<JointMeasures> {
        self.core.measure_joint(id)
    }

    /// One body's motion and energy.
    pub fn sample_body(&self, id: BodyId) -> Option<BodySample> {
        self.core.sample_body(id)
    }

    /// The overlays that are on. They are only looked at, and do not affect how the world goes on.
    pub fn overlays(&self) -> Overlays {
        self.core.view().overlays()
    }

    /// Switches on these overlays, and no others.
    pub fn set_overlays(&mut self, overlays: Overlays) {
        self.core.tune(&Tuning { overlays: Some(overlays), ..Tuning::default() });
    }

    /// A digest of the state. Two worlds that have gone the same way have the same one, on any platform.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        self.core.hash(&mut hasher);
        self.effects.iter().for_each(|effect| effect.hash(&mut hasher));
        hasher.finish()
    }

    /// The most steps into which the engine divided the last tick for any body, or none if all were asleep.
    pub fn engine_steps(&self) -> u32 {
        self.core.engine_steps()
    }

    /// Ticks taken.
    pub fn tick(&self) -> u64 {
        self.core.tick()
    }

    /// Bodies in the room, fixed ones included.
    pub fn body_count(&self) -> usize {
        self.core.body_count()
    }

    /// Width and height.
    pub fn size(&self) -> [f32; 2] {
        self.core.settings().size
    }

    /// Snapshots a second, if the scene says.
    pub fn snapshot_rate(&self) -> Option<f32> {
        self.core.settings().snapshot_rate
    }

    /// Who has joined, and their names.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, &str)> {
        self.core.player_names()
    }

    /// The id that the next body will get.
    pub fn next_body_id(&self) -> BodyId {
        self.core.next_body_id()
    }

    /// Makes sure that no id below `next` is given out, as after a rewind.
    pub fn skip_body_ids_to(&mut self, next: BodyId) {
        self.core.skip_body_ids_to(next);
    }
}
