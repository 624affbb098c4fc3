//! Who a room can reply to. It knows them only by ids, which its driver maps to channels.

use ballroom_protocol::BodyId;
use ballroom_protocol::message::Refused;

/// Names one WebSocket. A player who reconnects gets a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConnectionId {
    /// The same for all connections that reach the room from one node, and 0 on a lone server.
    pub link: u32,
    /// Tells those connections apart.
    pub number: u32,
}

/// Names one request that does not come from a socket. The driver chooses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RequestId(pub u64);

/// The outcome of a command: the body that it made, if any.
pub type CommandResult = Result<Option<BodyId>, Refused>;

/// Where the outcome of a command goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplyTo {
    /// To a socket, with the command's `seq`.
    Socket(ConnectionId, Option<u64>),
    /// To whoever made this request.
    Request(RequestId),
}

/// A command that has succeeded, and the body that it made. Its reply waits for the store.
pub type Confirmation = (ReplyTo, Option<BodyId>);
