//! Keeps a world within its budget. Everything that grows asks here before it allocates.

use ballroom_protocol::PlayerId;

use super::Core;
use crate::{budget::Usage, error::Invalid, math::ticks, setup::WorldLimits};

/// Tests of one convex piece that an effect may make before a step, and as many after it: some tens of milliseconds.
/// What its queries cost depends on how bodies are heaped, so it cannot be budgeted in advance.
const EFFECT_TESTS: u64 = 4_000_000;
/// Ticks for which screens go on saying that the room is overloaded, so that the notice does not flicker.
const OVERLOAD_NOTICE: u64 = ticks(1.0);

/// A server allows a loaded room this much memory for each unit of weight.
const LOADED_BYTES_PER_WEIGHT: usize = 3 * Usage::CIRCLE.bytes;

#[derive(Clone, Default)]
pub(super) struct Resources {
    /// What effects have allocated.
    pub(super) effects: Usage,
    /// What has been removed since the last step. The engine reuses that memory only after one.
    pub(super) removed: Usage,
    /// The weight past which effects add no bodies.
    growth_limit: Option<usize>,
    /// The engine's count of visited pieces when an effect's turn began.
    visited_before: u64,
    /// The tests that it has made in this turn, apart from those inside the engine's queries.
    tests: u64,
    overloaded_until: u64,
}

impl Core {
    /// Returns what the bodies, joints and effects use.
    pub(crate) fn content(&self) -> Usage {
        let totals = self.bodies.totals();
        let attraction = Usage::of_attraction(totals.bodies, totals.attractors);
        totals.usage + attraction + Usage::JOINT * self.joints.len() + self.resources.effects
    }

    /// Returns what attraction would take besides, with this many more bodies and attractors.
    pub(super) fn attraction_growth(&self, bodies: usize, attractors: usize) -> Usage {
        let now = self.bodies.totals();
        Usage::of_attraction(now.bodies + bodies, now.attractors + attractors)
            - Usage::of_attraction(now.bodies, now.attractors)
    }

    /// Returns all that counts against the budget.
    pub(crate) fn usage(&self) -> Usage {
        self.content() + self.resources.removed + Usage::bytes(self.undo.bytes() + self.engine.crowded_joint_bytes())
    }

    /// Returns the weight that stands for the contacts of heaps in a loaded room.
    pub(crate) fn crowding_weight(&self) -> usize {
        self.engine.crowding_bytes() / LOADED_BYTES_PER_WEIGHT
    }

    /// Returns the weight of a copy, which has those contacts too, and the rows of its hubs' joints.
    pub(crate) fn copy_weight(&self) -> usize {
        let crowding = self.engine.crowding_bytes() + self.engine.crowded_joint_bytes();
        self.content().in_bodies() + crowding / Usage::CIRCLE.bytes
    }

    pub(crate) fn engine_steps(&self) -> u32 {
        self.engine.stats().steps
    }

    pub(crate) fn usage_of(&self, player: PlayerId) -> Usage {
        self.bodies.owned_by(player).usage
            + Usage::JOINT * self.joints.owned_by(player)
            + self.joints.crowding_by(player)
    }

    /// Changes the limits, and returns the old ones.
    pub(crate) fn set_limits(&mut self, limits: WorldLimits) -> WorldLimits {
        std::mem::replace(&mut self.limits, limits)
    }

    pub(crate) fn set_growth_limit(&mut self, weight: usize) {
        self.resources.growth_limit = Some(weight);
        let spare = weight.saturating_sub(self.content().in_bodies());
        self.engine.set_crowding_limit(spare.saturating_mul(LOADED_BYTES_PER_WEIGHT));
    }

    pub(super) fn check_budget(&self, more: Usage) -> Result<(), Invalid> {
        self.usage().check_growth(more, self.limits.budget())
    }

    /// Whether an effect may add this much.
    pub(super) fn may_grow_by(&self, more: Usage) -> bool {
        self.resources.growth_limit.is_none_or(|limit| (self.content() + more).in_bodies() <= limit)
            && self.check_budget(more).is_ok()
    }

    /// Gives an effect a fresh allowance of tests.
    pub(super) fn start_effect_turn(&mut self) {
        (self.resources.visited_before, self.resources.tests) = (self.engine.pieces_visited(), 0);
    }

    pub(super) fn count_tests(&mut self, tests: usize) {
        self.resources.tests = self.resources.tests.saturating_add(tests as u64);
    }

    pub(super) fn has_tests_left(&self) -> bool {
        self.can_afford(0)
    }

    pub(super) fn can_afford(&self, more_tests: usize) -> bool {
        let Resources { visited_before, tests, .. } = self.resources;
        (self.engine.pieces_visited() - visited_before).saturating_add(tests).saturating_add(more_tests as u64)
            <= EFFECT_TESTS
    }

    /// Tells screens if the turn that has just ended was cut short.
    pub(crate) fn end_effect_turn(&mut self) {
        self.note_overload(!self.has_tests_left());
    }

    pub(super) fn step_resources(&mut self) {
        self.resources.removed = Usage::default();
        self.note_overload(self.engine.stats().overcrowded);
    }

    pub(super) fn note_overload(&mut self, is_overloaded: bool) {
        if is_overloaded {
            self.resources.overloaded_until = self.tick + OVERLOAD_NOTICE;
        }
        self.environment.show_overload(self.tick < self.resources.overloaded_until, &mut self.props);
    }
}
