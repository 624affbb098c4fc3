//! What the players of a load test do.

use std::sync::Arc;

use super::scene_player::ScenePlayer;
use crate::PlayerId;
use crate::command::Command;
use crate::frame::Frame;
use crate::game::Game;

/// One simulated player. A closure that takes a [`Turn`] is one.
pub trait Player: Send + 'static {
    /// Returns the command to send now, if any. It is called every 37 ms, and must not block.
    fn act(&mut self, turn: &Turn) -> Option<Command>;
}

impl<F: FnMut(&Turn) -> Option<Command> + Send + 'static> Player for F {
    fn act(&mut self, turn: &Turn) -> Option<Command> {
        self(turn)
    }
}

/// What a player knows when it may act.
#[non_exhaustive]
pub struct Turn<'a> {
    /// The room's latest frame, which one client decodes for all of its players.
    pub frame: &'a Frame,
    /// The room's match, if it has teams.
    pub game: Option<&'a Game>,
    /// Who this player is in the room.
    pub me: PlayerId,
    /// How many turns it has had before this one.
    pub number: u64,
}

/// Makes the players. By default they do what the scene invites: they throw its bodies, press its keys and play its
/// matches.
#[derive(Clone)]
pub struct Behaviour(Arc<dyn Fn(usize) -> Box<dyn Player> + Send + Sync>);

impl Behaviour {
    /// `make` is given each player's index, from 0.
    pub fn new<P: Player>(make: impl Fn(usize) -> P + Send + Sync + 'static) -> Self {
        Self(Arc::new(move |index| Box::new(make(index))))
    }

    pub(super) fn make(&self, index: usize) -> Box<dyn Player> {
        self.0(index)
    }
}

impl Default for Behaviour {
    fn default() -> Self {
        Self::new(ScenePlayer::new)
    }
}

impl std::fmt::Debug for Behaviour {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Behaviour")
    }
}
