//! What every scene has (bodies, joints, hands and players), and the order in which a tick moves it.
//!
//! The core knows no effect. Its fields are private to this folder: the world calls its methods, and an effect gets
//! only a [`View`] of it.

/// `copy_changes!(from => to, onto: a, b)` sets each listed field of `onto` in which `to` differs from `from`.
macro_rules! copy_changes {
    ($from:ident => $to:ident, $onto:ident: $($field:ident),+) => {$(
        if $from.$field != $to.$field {
            $onto.$field.clone_from(&$to.$field);
        }
    )+};
}

mod air;
mod bodies;
mod boundaries;
mod captions;
mod credit;
mod edits;
mod environment;
mod events;
mod export;
mod fills;
mod hands;
mod joints;
mod layout;
mod measures;
mod movers;
mod output;
mod players;
mod props;
mod random;
mod resources;
mod shatter;
mod steering;
mod view;
mod watched;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use ballroom_physics::{Engine, Settings};
use ballroom_protocol::{BodyId, PlayerId, command::Command, scene::Scene};

pub use self::players::shown_name;
use self::{
    air::Air,
    bodies::Bodies,
    boundaries::{Regions, walls},
    edits::UndoStacks,
    environment::Environment,
    events::Events,
    hands::Hands,
    joints::Joints,
    movers::MoverState,
    players::Players,
    props::Props,
    random::Random,
    resources::Resources,
    steering::Driven,
};
pub(crate) use self::{
    air::AirImpulse,
    bodies::{SHARD, as_start, as_state, collide},
    credit::{Credit, LastTouch},
    edits::Direction,
    events::{NewContact, TriggerCause, TriggerCauseKind},
    export::{CoreSnapshot, Identities},
    hands::HandId,
    players::Keys,
    steering::keys_of,
    view::{BodyView, Nearby, View, bounds_of},
    watched::Watched,
};
use crate::{
    error::Invalid,
    moderation::Moderation,
    setup::{Setup, WorldLimits},
};

/// A world without its effects. Each module of this folder adds the methods for its own part.
#[derive(Clone)]
pub(crate) struct Core {
    tick: u64,
    paused: bool,
    /// Whether bodies stand still while ticks pass, as before a kick-off.
    is_frozen: bool,
    limits: WorldLimits,
    resources: Resources,
    random: Random,
    engine: Engine,
    environment: Environment,
    air: Air,
    regions: Regions,
    bodies: Bodies,
    /// For the bodies that have movers.
    movers: BTreeMap<BodyId, MoverState>,
    /// The bodies that are steered, or have a steady force.
    driven: BTreeMap<BodyId, Driven>,
    /// For the loose bodies that a player has touched.
    touches: BTreeMap<BodyId, LastTouch>,
    joints: Joints,
    players: Players,
    hands: Hands,
    undo: UndoStacks,
    /// What the host forbids, as last told.
    moderation: Arc<Moderation>,
    watched: Watched,
    props: Props,
    /// The bodies that have changed place since the last frame without travelling there.
    jumped: BTreeSet<BodyId>,
    events: Events,
    /// Commands that one effect has issued for another.
    issued: Vec<Command>,
}

impl Core {
    /// Builds the core's part of a checked scene.
    pub(crate) fn new(scene: &Scene, setup: Setup, watched: Watched) -> Result<Self, Invalid> {
        let mut core = Self::empty(scene, setup, watched);
        for (index, body) in scene.bodies.iter().enumerate() {
            let added = core.check_inside(body).and_then(|()| core.add_body(body.clone(), None));
            added.map_err(|fault| fault.under_item("bodies", index))?;
        }
        core.load_joints(scene, |_| None)?;
        core.load_fills(scene)?;
        Ok(core)
    }

    /// Builds it again from a save, with no limits.
    pub(crate) fn restore(scene: &Scene, saved: &Identities, watched: Watched) -> Result<Self, Invalid> {
        let Identities { ids, next_id, tick, random, body_owners, joint_owners } = saved;
        if ids.len() != scene.bodies.len() || !ids.iter().chain([next_id]).is_sorted_by(|a, b| a < b) {
            return Err(Invalid::new("do not match the bodies").under("ids"));
        }
        let setup = Setup { seed: *random, limits: WorldLimits::NONE, ..Setup::default() };
        let mut core = Self { tick: *tick, ..Self::empty(scene, setup, watched) };
        for (body, id) in scene.bodies.iter().zip(ids) {
            core.bodies.next_id = *id;
            core.add_body(body.clone(), body_owners.get(id).copied())?;
        }
        core.bodies.next_id = *next_id;
        core.load_joints(scene, |index| joint_owners.get(&index).copied())?;
        Ok(core)
    }

    fn empty(scene: &Scene, setup: Setup, watched: Watched) -> Self {
        let world = &scene.world;
        let mut engine = Engine::new(Settings {
            size: world.size.into(),
            gravity: world.gravity.into(),
            sleep: world.sleep,
            walls: walls(world.boundary, world.bounce),
            resolution: world.resolution,
        });
        engine.set_wind(world.wind.into());
        engine.set_gravitation(world.gravitation);
        let mut props = Props::default();
        Self {
            tick: 0,
            paused: false,
            is_frozen: false,
            limits: setup.limits,
            resources: Resources::default(),
            random: Random::new(setup.seed),
            environment: Environment::new(scene, &mut props),
            air: Air::default(),
            regions: Regions::new(scene, &mut engine, &mut props),
            bodies: Bodies::starting_at(setup.first_body),
            movers: BTreeMap::new(),
            driven: BTreeMap::new(),
            touches: BTreeMap::new(),
            joints: Joints::default(),
            players: Players::new(scene),
            hands: Hands::default(),
            undo: UndoStacks::default(),
            moderation: Arc::default(),
            jumped: BTreeSet::new(),
            events: Events::default(),
            issued: Vec::new(),
            watched,
            engine,
            props,
        }
    }

    /// One tick. Only the engine looks at every body; the rest costs in proportion to what is going on.
    pub(crate) fn step(&mut self) {
        self.air.impulses.clear();
        self.events.new_contacts.clear();
        if self.is_frozen {
            self.tick += 1;
            return;
        }
        self.step_hands();
        self.step_movers();
        self.step_steering();
        self.players.forget_presses();
        self.step_motors();
        self.engine.step();
        self.tick += 1;
        self.step_resources();
        self.collect_contacts();
        self.break_joints();
        self.step_boundaries();
    }

    pub(crate) fn tick(&self) -> u64 {
        self.tick
    }

    /// Whether every body is asleep or fixed.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.engine.stats().awake == 0 && self.movers.is_empty()
    }

    pub(crate) fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    pub(crate) fn take_issued(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.issued)
    }

    pub(crate) fn hands_of(&self, player: PlayerId) -> Vec<HandId> {
        self.hands.of(player).collect()
    }
}
