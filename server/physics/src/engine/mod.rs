//! The engine's public face. Each file here adds one group of methods to [`Engine`].

mod attraction;
mod bodies;
mod boundaries;
mod contacts;
mod continuous;
mod crowding;
mod events;
mod forces;
mod joint_rows;
mod joints;
mod loads;
mod query;
mod regroup;
mod resolution;
mod sensors;
mod sleep;
mod step;
mod validate;

use std::collections::BTreeSet;

use fearless_simd::Level;
use glam::Vec2;
use slotmap::SlotMap;

pub use events::{Contact, ContactEvent};
pub use loads::{ContactLoad, JointLoad};
pub use query::RayHit;

use crate::{
    BodyHandle, Bounds, JointHandle, Walls,
    boundary::Boundary,
    broad_phase::BroadPhase,
    parts::Parts,
    slots::{GravityAndWind, Slots},
    solver::Solver,
    tier::PerTier,
};
use attraction::Attraction;
use bodies::Body;
use events::Events;
use joints::Joint;
use query::Counter;
use regroup::Grouping;
use resolution::Schedule;
use sensors::Sensors;
use sleep::{Island, IslandId};

/// How an engine starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The world's width and height. Its bottom-left corner is the origin.
    pub size: Vec2,
    /// Metres a second squared.
    pub gravity: Vec2,
    /// Whether bodies at rest stop being stepped.
    pub sleep: bool,
    /// What the world's edges do.
    pub walls: Walls,
    /// Steps in every tick, up to [`MAX_STEPS`](crate::MAX_STEPS). Left out, each tick takes as many as it needs.
    pub resolution: Option<u32>,
}

impl Settings {
    /// Earth's gravity, solid walls and sleep.
    pub fn new(size: Vec2) -> Self {
        Self {
            size,
            gravity: Vec2::new(0.0, -9.81),
            sleep: true,
            walls: Walls::Solid { restitution: None },
            resolution: None,
        }
    }
}

/// Counts from the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Bodies that are moving, or not yet asleep.
    pub awake: usize,
    /// Pairs that the spatial index looked at.
    pub pairs_tested: usize,
    /// Pairs near enough to be solved.
    pub contacts: usize,
    /// The most steps that any body took, or none if all were asleep.
    pub steps: u32,
    /// The bodies and constraints that were handled, summed over the steps.
    pub work: usize,
    /// Whether some bodies lay so densely that not all of their contacts were solved.
    pub overcrowded: bool,
}

/// A world of rigid bodies. A clone carries on exactly as the original would.
///
/// Methods that take a handle panic if its body or joint has been removed, unless they say otherwise.
#[derive(Clone)]
pub struct Engine {
    environment: GravityAndWind,
    attraction: Attraction,
    may_sleep: bool,
    simd_level: Level,
    ticks: u64,
    schedule: Schedule,
    boundaries: Vec<Boundary>,
    bodies: SlotMap<BodyHandle, Body>,
    joints: SlotMap<JointHandle, Joint>,
    islands: SlotMap<IslandId, Island>,
    slots: Slots,
    parts: Parts,
    broad_phase: BroadPhase,
    solver: Solver,
    grouping: Grouping,
    events: Events,
    sensors: Sensors,
    /// Whether the solver's joint rows must be laid out again.
    joints_changed: bool,
    /// The sum of every joint's `lone_rows`.
    lone_joint_rows: usize,
    /// Forces and torques for the coming tick.
    forces: Vec<(BodyHandle, Vec2, f32)>,
    /// Dynamic bodies that were added or put somewhere since their last step.
    placed: Vec<BodyHandle>,
    /// How many fixed and scripted bodies there are to pass through.
    scenery: usize,
    scripted: BTreeSet<BodyHandle>,
    /// Parts that are missing contacts, for their tier's next step to find afresh.
    crowded: PerTier<Vec<u32>>,
    crowding_limit: usize,
    escaped: Vec<BodyHandle>,
    stats: Stats,
    /// In the searches of this tick.
    pairs_listed: usize,
    pieces_visited: Counter,
}

impl Engine {
    /// An empty world.
    pub fn new(settings: Settings) -> Self {
        let mut engine = Self {
            environment: GravityAndWind { gravity: settings.gravity, wind: Vec2::ZERO },
            attraction: Attraction::default(),
            may_sleep: settings.sleep,
            simd_level: Level::new(),
            ticks: 0,
            schedule: Schedule::new(settings.resolution),
            boundaries: Vec::new(),
            bodies: SlotMap::with_key(),
            joints: SlotMap::with_key(),
            islands: SlotMap::with_key(),
            slots: Slots::default(),
            parts: Parts::default(),
            broad_phase: BroadPhase::default(),
            solver: Solver::default(),
            grouping: Grouping::default(),
            events: Events::default(),
            sensors: Sensors::default(),
            joints_changed: false,
            lone_joint_rows: 0,
            forces: Vec::new(),
            placed: Vec::new(),
            scenery: 0,
            scripted: BTreeSet::new(),
            crowded: PerTier::default(),
            crowding_limit: usize::MAX,
            escaped: Vec::new(),
            stats: Stats::default(),
            pairs_listed: 0,
            pieces_visited: Counter::default(),
        };
        engine.add_boundary(Bounds::new(Vec2::ZERO, settings.size), settings.walls);
        engine
    }

    /// Metres a second squared.
    pub fn gravity(&self) -> Vec2 {
        self.environment.gravity
    }

    /// Changes gravity, and wakes everything.
    pub fn set_gravity(&mut self, gravity: Vec2) {
        if std::mem::replace(&mut self.environment.gravity, gravity) != gravity {
            self.wake_islands(|_| true);
        }
    }

    /// Changes the velocity of the air, and wakes the bodies that have drag.
    pub fn set_wind(&mut self, wind: Vec2) {
        if std::mem::replace(&mut self.environment.wind, wind) != wind {
            self.wake_islands(|island| island.feels_wind);
        }
    }

    /// Uses narrower instructions than the processor's best. No result changes.
    pub fn set_simd_level(&mut self, level: Level) {
        self.simd_level = level;
    }

    /// Counts from the last tick.
    pub fn stats(&self) -> Stats {
        Stats { awake: self.solver.awake_count(), contacts: self.solver.contact_count(), ..self.stats }
    }

    /// A digest of every body's state.
    pub fn hash(&self) -> u64 {
        let numbers = self.bodies.keys().map(|body| self.state(body)).flat_map(|state| {
            [state.position.x, state.position.y, state.angle, state.velocity.x, state.velocity.y, state.spin]
        });
        // FNV-1a, a word at a time. Adding zero makes the two signs of zero alike, on which processors differ.
        numbers.fold(0xcbf2_9ce4_8422_2325, |hash, number| {
            (hash ^ u64::from((number + 0.0).to_bits())).wrapping_mul(0x100_0000_01b3)
        })
    }
}
