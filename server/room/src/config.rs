//! What a room is told about the server that runs it.

use ballroom_protocol::message::Refused;

use crate::keys::KeyHash;
use crate::source::NamedScenes;

/// The server's settings, as they apply to one room.
#[derive(Clone, Debug)]
pub struct RoomConfig {
    /// How much the world may hold.
    pub world_limits: ballroom_world::WorldLimits,
    /// The most guests that may be connected through one node.
    pub max_clients: usize,
    /// The most that all guests together may add, in bodies.
    pub max_guest_weight: usize,
    /// The operator's key, which is a host key of every room.
    pub operator_key: Option<KeyHash>,
    /// The room's page as others can reach it, if that is known.
    pub url: Option<String>,
    /// What `load` can name.
    pub scenes: NamedScenes,
    /// Whether the store outlasts the process.
    pub is_durable: bool,
    /// Whether the room may move to another node while people watch.
    pub may_move: bool,
}

/// The room's share of what its creator, and the whole server, may use.
pub trait Quota: Send {
    /// Makes the room count as this many bodies from now on.
    fn reserve(&mut self, weight: usize) -> Result<(), Refused>;

    /// The most that [`Self::reserve`] would accept now.
    fn ceiling(&self) -> usize;

    /// Asks for this much weight to keep the room's past in, and returns how much it has.
    fn reserve_history(&mut self, weight: usize) -> usize;

    /// Lets the stored room grow by about this many bytes.
    fn reserve_storage(&mut self, bytes: usize) -> Result<(), Refused>;

    /// The most that [`Self::reserve_storage`] would accept now.
    fn storage_left(&self) -> usize;

    /// Whether the room may start work that takes as long as many ticks.
    fn check_cpu(&self) -> Result<(), Refused>;
}
