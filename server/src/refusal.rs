//! The ways in which the server says no. The same refusal goes out on a socket and over HTTP.

use axum::http::StatusCode;
use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;

use crate::room::RoomId;
use crate::store::StoreError;

pub fn status(code: ErrorCode) -> StatusCode {
    StatusCode::from_u16(code.http_status()).expect("a standard status")
}

pub fn from_world(refusal: ballroom_world::Refusal) -> Refused {
    Refused { code: refusal.code, message: refusal.message, seq: None, retry_after: refusal.retry_after }
}

pub fn not_saved(error: StoreError) -> Refused {
    match error {
        StoreError::Taken => ErrorCode::Taken.because(error),
        _ => ErrorCode::NotSaved.because(format_args!("not saved: {error}")),
    }
}

pub fn unreadable(error: StoreError) -> Refused {
    match error {
        StoreError::Elsewhere | StoreError::Unreachable(_) => elsewhere(),
        _ => ErrorCode::Internal.because(format_args!("the room cannot be loaded: {error}")),
    }
}

pub fn no_such_room(id: &RoomId) -> Refused {
    ErrorCode::NoSuchRoom.because(format_args!("there is no room called {id}"))
}

/// Tells another node that nothing at all was done, so that it may ask again. No client sees this.
pub fn elsewhere() -> Refused {
    ErrorCode::Elsewhere.because("this node does not have the room")
}

/// A status of its own lets a load balancer tell a node that is of no use from a room that is in trouble.
pub fn no_nats() -> Refused {
    Refused { retry_after: Some(1.0), ..ErrorCode::NoNats.because("this server cannot reach the rest of its cluster") }
}

pub fn unavailable() -> Refused {
    Refused { retry_after: Some(1.0), ..ErrorCode::Unavailable.because("no server can run this room right now") }
}

pub fn interrupted() -> Refused {
    ErrorCode::Interrupted.because("the room's server stopped answering, so this may or may not have been done")
}

pub fn busy() -> Refused {
    Refused { retry_after: Some(1.0), ..ErrorCode::Busy.because("the room cannot take this right now") }
}

pub fn restarting() -> Refused {
    ErrorCode::Restarting.because("the server is restarting")
}
