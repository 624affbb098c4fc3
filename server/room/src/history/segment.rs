//! A stretch of a room's past: a copy of its world, and all that was then done to it.

use std::collections::BTreeSet;
use std::sync::Arc;

use ballroom_protocol::PlayerId;
use ballroom_protocol::command::Command;
use ballroom_protocol::msgpack::encode;
use ballroom_world::{Actor, Moderation, World};

use crate::TICK_RATE;

/// Ticks between copies. Shorter takes more memory; longer makes a rewind replay more.
pub const SEGMENT_TICKS: u64 = 10 * TICK_RATE;

/// The bytes in a unit of weight.
const BYTES_PER_WEIGHT: usize = 1024;

/// A command that encodes in this many bytes has no list or text to speak of.
const PLAIN_COMMAND_BYTES: usize = 40;

/// The most memory that each further byte can stand for, as it does in a list of one-letter strings.
const MEMORY_PER_ENCODED_BYTE: usize = 16;

/// What a copy of an empty world weighs.
pub const LEAST_WEIGHT: usize = 100;

/// What a segment that starts with this world weighs, before it has any inputs.
pub fn weight_of_copy(world: &World) -> usize {
    world.copy_weight().max(LEAST_WEIGHT)
}

/// Everything but a step that changes a world.
#[derive(Clone)]
pub enum WorldInput {
    Join(PlayerId, Option<String>),
    Leave(PlayerId),
    LetGo(PlayerId),
    Away(PlayerId),
    Moderate(Arc<Moderation>),
    Paused(bool),
    GrowthLimit(usize),
    RemoveAddedBy(PlayerId),
    RemoveTiesAndWaterOf(PlayerId),
    Command(Actor, Command),
}

impl WorldInput {
    pub fn apply_to(&self, world: &mut World) {
        match self {
            Self::Join(player, name) => world.join(*player, name.as_deref().unwrap_or_default()),
            Self::Leave(player) => world.leave(*player),
            Self::LetGo(player) => world.let_go(*player),
            Self::Away(player) => world.mark_away(*player),
            Self::Moderate(moderation) => world.moderate(moderation),
            Self::Paused(paused) => world.set_paused(*paused),
            Self::GrowthLimit(weight) => world.set_growth_limit(*weight),
            Self::RemoveAddedBy(player) => world.remove_added_by(*player),
            Self::RemoveTiesAndWaterOf(player) => world.remove_ties_and_water_of(*player),
            Self::Command(actor, command) => drop(world.apply(*actor, command)),
        }
    }

    /// About how much memory it takes in a segment.
    fn bytes(&self) -> usize {
        let held = match self {
            Self::Join(_, name) => name.as_ref().map_or(0, String::len),
            Self::Command(_, command) => {
                encode(command).len().saturating_sub(PLAIN_COMMAND_BYTES) * MEMORY_PER_ENCODED_BYTE
            }
            Self::Moderate(moderation) => {
                let persons = moderation.removed.len() + moderation.muted_builders.as_ref().map_or(0, BTreeSet::len);
                size_of::<Moderation>() + 2 * persons * size_of::<PlayerId>()
            }
            Self::Leave(_) | Self::LetGo(_) | Self::Away(_) => 0,
            Self::Paused(_) | Self::GrowthLimit(_) | Self::RemoveAddedBy(_) | Self::RemoveTiesAndWaterOf(_) => 0,
        };
        size_of::<(u64, Self)>() + held
    }
}

#[derive(Clone)]
pub struct Segment {
    pub start: Arc<World>,
    /// Each with the world's tick at the time.
    inputs: Vec<(u64, WorldInput)>,
    input_bytes: usize,
}

impl Segment {
    pub fn starting_at(world: &World) -> Self {
        Self { start: Arc::new(world.clone()), inputs: Vec::new(), input_bytes: 0 }
    }

    pub fn push(&mut self, tick: u64, input: WorldInput) {
        self.input_bytes += input.bytes();
        self.inputs.push((tick, input));
    }

    pub fn input_weight(&self) -> usize {
        self.input_bytes / BYTES_PER_WEIGHT
    }

    pub fn weight(&self) -> usize {
        weight_of_copy(&self.start) + self.input_weight()
    }

    /// Replays the segment, from its start or a checkpoint in it, up to `end` and the inputs made then. Shows the
    /// world to `visit` after each step.
    pub fn replay<E>(
        &self,
        from: &World,
        end: u64,
        mut visit: impl FnMut(&mut World) -> Result<(), E>,
    ) -> Result<World, E> {
        let mut world = from.clone();
        let mut inputs = self.inputs.iter().skip_while(|(tick, _)| *tick < from.tick()).peekable();
        loop {
            while let Some((_, input)) = inputs.next_if(|(tick, _)| *tick == world.tick()) {
                input.apply_to(&mut world);
            }
            let is_over = world.tick() >= end;
            if !is_over {
                world.step();
                visit(&mut world)?;
            }
            world.take_events();
            world.take_dropped_events();
            if is_over {
                return Ok(world);
            }
        }
    }
}
