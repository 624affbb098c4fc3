//! A stretch of a room's past: a copy of its world, and all that was then done to it.

use std::sync::Arc;

use ballroom_protocol::PlayerId;
use ballroom_protocol::command::Command;
use ballroom_world::{Actor, World};

use crate::pool::PULSE_RATE;

/// Ticks between copies. Shorter takes more memory; longer makes a rewind replay more.
pub const CHAPTER_TICKS: u64 = 10 * PULSE_RATE;

/// About how many inputs take the memory of one body.
const INPUTS_PER_BODY: usize = 6;

/// What a copy of an empty world weighs.
const LEAST_WEIGHT: usize = 100;

#[derive(Clone)]
pub enum Input {
    Join(PlayerId, Option<String>),
    Leave(PlayerId),
    LetGo(PlayerId),
    Paused(bool),
    Command(Actor, Command),
}

impl Input {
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
pub struct Chapter {
    pub start: Arc<World>,
    /// Each with the world's tick at the time.
    pub inputs: Vec<(u64, Input)>,
}

impl Chapter {
    pub fn weight(&self) -> usize {
        self.start.weight().max(LEAST_WEIGHT) + self.inputs.len() / INPUTS_PER_BODY
    }

    /// Lives the chapter again, from its start or a bookmark in it, up to `end` and the inputs made then. Shows the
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
