//! The refusals that more than one module makes.

use ballroom_protocol::message::Refused;
use ballroom_protocol::{ErrorCode, RoomId};

pub fn no_such_room(id: &RoomId) -> Refused {
    ErrorCode::NoSuchRoom.because(format_args!("there is no room called {id}"))
}

pub fn too_fast(message: &str) -> Refused {
    ErrorCode::RateLimited.because(message).retry_in(1.0)
}

pub fn restarting() -> Refused {
    ErrorCode::Restarting.because("the server is restarting")
}

pub fn panicked() -> Refused {
    ErrorCode::Internal.because("the server failed at this")
}

/// Tells another node that nothing at all was done, so that it may ask again. No client sees this.
pub fn elsewhere() -> Refused {
    ErrorCode::Elsewhere.because("this node does not have the room")
}

pub fn no_nats() -> Refused {
    ErrorCode::NoNats.because("this server cannot reach the rest of its cluster").retry_in(1.0)
}

pub fn unavailable() -> Refused {
    ErrorCode::Unavailable.because("no server can run this room right now").retry_in(1.0)
}

pub fn interrupted() -> Refused {
    ErrorCode::Interrupted.because("the room's server stopped answering, so this may or may not have been done")
}
