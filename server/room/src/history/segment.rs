//! A stretch of a room's past: a copy of its world, and all that was then done to it.

use std::sync::Arc;

use ballroom_protocol::PlayerId;
use ballroom_protocol::command::Command;
use ballroom_world::{Actor, World};

use crate::TICK_RATE;

/// Ticks between copies. Shorter takes more memory; longer makes a rewind replay more.
pub const SEGMENT_TICKS: u64 = 10 * TICK_RATE;

/// About how many inputs take the memory of one body.
const INPUTS_PER_BODY: usize = 6;

/// What a copy of an empty world weighs.
const LEAST_WEIGHT: usize = 100;

/// Everything but a step that changes a world.
#[derive(Clone)]
pub enum WorldInput {
    Join(PlayerId, Option<String>),
    Leave(PlayerId),
    LetGo(PlayerId),
    Paused(bool),
    Command(Actor, Command),
}

impl WorldInput {
    pub fn apply_to(&self, world: &mut World) {
        match self {
            Self::Join(player, name) => world.join(*player, name.as_deref().unwrap_or_default()),
            Self::Leave(player) => world.leave(*player),
            Self::LetGo(player) => world.let_go(*player),
            Self::Paused(paused) => world.set_paused(*paused),
            Self::Command(actor, command) => drop(world.apply(*actor, command)),
        }
    }
}

#[derive(Clone)]
pub struct Segment {
    pub start: Arc<World>,
    /// Each with the world's tick at the time.
    pub inputs: Vec<(u64, WorldInput)>,
}

impl Segment {
    pub fn weight(&self) -> usize {
        self.start.weight().max(LEAST_WEIGHT) + self.inputs.len() / INPUTS_PER_BODY
    }

    /// Replays the segment, from its start or a checkpoint in it, up to `end` and the inputs made then. Shows the
    /// world to `visit` after each step.
    pub fn replay<E>(
        &self,
        from: &World,
        end: u64,
        mut visit: impl FnMut(&World) -> Result<(), E>,
    ) -> Result<World, E> {
        let mut world = from.clone();
        let mut inputs = self.inputs.iter().skip_while(|(tick, _)| *tick < from.tick()).peekable();
        loop {
            while let Some((_, input)) = inputs.next_if(|(tick, _)| *tick == world.tick()) {
                input.apply_to(&mut world);
            }
            world.take_events();
            if world.tick() >= end {
                return Ok(world);
            }
            world.step();
            visit(&world)?;
        }
    }
}
