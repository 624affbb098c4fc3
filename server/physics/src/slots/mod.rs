//! What a step reads and writes of each body, in 16-byte records that kernels can gather.
//!
//! A body's slot changes when bodies are regrouped. Slots come in regions of neighbouring bodies, and the first slot
//! of each region is a blank that stands in for everything immovable.

mod integrate;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

pub use integrate::{Air, Arrivals};

use crate::{BodyHandle, Bounds, geometry::Frame, lanes::Table};

/// Slots in a region: the unit of work for one thread. Its velocities fit the first cache, and its contacts the second.
pub const REGION: usize = 2048;

/// Slots past which fetching rows ahead saves more than the 8% that it costs.
const LARGE_WORLD: usize = 10 * REGION;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Motion {
    pub velocity: Vec2,
    pub spin: f32,
    pub inverse_mass: f32,
}

/// A movement within one step. It is small, so it stays precise however far the body is from the origin.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Drift {
    pub shift: Vec2,
    pub turn: f32,
    pub unused: f32,
}

/// What speeds a free body up or slows it down. All zero unless it is dynamic and awake.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Resistance {
    pub gravity_scale: f32,
    pub drag: f32,
    pub spin_drag: f32,
    pub deceleration: f32,
}

/// What a contact needs to know of a body.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Traits {
    pub inverse_inertia: f32,
    /// The square root of the friction. Negative for a wall, which takes the other body's.
    pub grip: f32,
    /// A wall's replaces the other body's, unless it is negative.
    pub restitution: f32,
    /// How far the shape reaches from the pivot: a ball's radius.
    pub reach: f32,
}

#[derive(Clone, Default)]
pub struct Slots {
    /// The body in each slot; null in a blank, or where one was removed.
    pub owner: Vec<BodyHandle>,
    /// The pivot and rotation at the start of the step.
    pub frame: Table<Frame>,
    pub angle: Table<f32>,
    pub motion: Table<Motion>,
    /// The motion one substep ago. The difference is what every force and contact did, and is repeated to warm start.
    pub previous: Table<Motion>,
    /// The movement so far in this step. Between steps it holds what rounding left out of the frame.
    pub drift: Table<Drift>,
    /// The movement in the last step.
    pub travel: Table<Drift>,
    pub resistance: Table<Resistance>,
    pub traits: Table<Traits>,
    /// Where the pivot may be before the body's pen has to act.
    pub range: Table<Bounds>,
    /// The least depth of any piece's centre beneath its surface.
    pub core: Table<f32>,
    /// Steps for which the body has hardly moved.
    pub calm: Table<f32>,
}

impl Slots {
    /// Gives a body the next slot.
    pub fn push(&mut self, owner: BodyHandle) -> usize {
        if self.owner.len().is_multiple_of(REGION) {
            self.owner.push(BodyHandle::default());
        }
        self.owner.push(owner);
        let count = self.owner.len();
        self.frame.cover(count, Frame::IDENTITY);
        self.angle.cover(count, 0.0);
        self.motion.cover(count, Motion::default());
        self.previous.cover(count, Motion::default());
        self.drift.cover(count, Drift::default());
        self.travel.cover(count, Drift::default());
        self.resistance.cover(count, Resistance::default());
        self.traits.cover(count, Traits::default());
        self.range.cover(count, Bounds::EVERYWHERE);
        self.core.cover(count, 0.0);
        self.calm.cover(count, 0.0);
        count - 1
    }

    /// Appends a copy of another table's slot.
    pub fn push_from(&mut self, other: &Self, from: usize) -> usize {
        let slot = self.push(other.owner[from]);
        self.frame[slot] = other.frame[from];
        self.angle[slot] = other.angle[from];
        self.motion[slot] = other.motion[from];
        self.previous[slot] = other.previous[from];
        self.drift[slot] = other.drift[from];
        self.travel[slot] = other.travel[from];
        self.resistance[slot] = other.resistance[from];
        self.traits[slot] = other.traits[from];
        self.range[slot] = other.range[from];
        self.core[slot] = other.core[from];
        self.calm[slot] = other.calm[from];
        slot
    }

    /// Leaves a slot still, so that steps may pass over it or skip it alike.
    pub fn halt(&mut self, slot: usize) {
        self.motion[slot] = Motion { inverse_mass: self.motion[slot].inverse_mass, ..Motion::default() };
        self.previous[slot] = self.motion[slot];
        self.travel[slot] = Drift::default();
        self.resistance[slot] = Resistance::default();
    }

    /// Makes a slot as blank as a region's first.
    pub fn vacate(&mut self, slot: usize) {
        self.owner[slot] = BodyHandle::default();
        (self.motion[slot], self.drift[slot], self.range[slot]) =
            (Motion::default(), Drift::default(), Bounds::EVERYWHERE);
        self.halt(slot);
    }

    /// What the solver changes, and what it only reads.
    pub fn split(&mut self) -> (Moving<'_>, Placed<'_>) {
        let is_large = self.owner.len() > LARGE_WORLD;
        (
            Moving { motion: &mut self.motion, previous: &mut self.previous, drift: &mut self.drift, is_large },
            Placed { frame: &self.frame, angle: &self.angle, traits: &self.traits, resistance: &self.resistance },
        )
    }
}

/// The slots that one group of constraints may change: a region's, or all of them.
pub struct Moving<'a> {
    pub motion: &'a mut [Motion],
    pub previous: &'a mut [Motion],
    pub drift: &'a mut [Drift],
    /// Whether the world is so large that rows leave the near caches between passes.
    pub is_large: bool,
}

impl Moving<'_> {
    pub fn regions(&mut self) -> impl Iterator<Item = Moving<'_>> {
        let is_large = self.is_large;
        let tables = self.motion.chunks_mut(REGION).zip(self.previous.chunks_mut(REGION));
        tables.zip(self.drift.chunks_mut(REGION)).map(move |((motion, previous), drift)| Moving {
            motion,
            previous,
            drift,
            is_large,
        })
    }
}

/// Every slot as it was when the step began.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub frame: &'a [Frame],
    pub angle: &'a [f32],
    pub traits: &'a [Traits],
    pub resistance: &'a [Resistance],
}
