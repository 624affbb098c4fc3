//! The ways in which the server says no. The same refusal goes out on a socket and over HTTP.

use axum::http::StatusCode;
use ballroom_protocol::message::Refused;

use crate::room::RoomId;
use crate::store::StoreError;

macro_rules! codes {
    ($($variant:ident = $code:literal, $status:ident;)+) => {
        /// The server's error codes. The world uses some of these too, and `full`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code { $($variant),+ }

        impl Code {
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $code),+ }
            }
        }

        /// The HTTP status that fits a code.
        pub fn status(code: &str) -> StatusCode {
            match code {
                $($code => StatusCode::$status,)+
                "full" => StatusCode::CONFLICT,
                _ => StatusCode::BAD_REQUEST,
            }
        }
    };
}

codes! {
    Malformed = "malformed", BAD_REQUEST;
    Invalid = "invalid", BAD_REQUEST;
    InvalidScene = "invalid_scene", BAD_REQUEST;
    SocketOnly = "socket_only", BAD_REQUEST;
    KeyNeeded = "key_needed", UNAUTHORIZED;
    WrongKey = "wrong_key", FORBIDDEN;
    Forbidden = "forbidden", FORBIDDEN;
    ForeignOrigin = "foreign_origin", FORBIDDEN;
    ForeignHost = "foreign_host", FORBIDDEN;
    Locked = "locked", FORBIDDEN;
    Kicked = "kicked", FORBIDDEN;
    NotFound = "not_found", NOT_FOUND;
    NoSuchRoom = "no_such_room", NOT_FOUND;
    WrongMethod = "wrong_method", METHOD_NOT_ALLOWED;
    TimedOut = "timed_out", REQUEST_TIMEOUT;
    Taken = "taken", CONFLICT;
    Replaced = "replaced", CONFLICT;
    TooLarge = "too_large", PAYLOAD_TOO_LARGE;
    RateLimited = "rate_limited", TOO_MANY_REQUESTS;
    Quota = "quota", TOO_MANY_REQUESTS;
    Internal = "internal", INTERNAL_SERVER_ERROR;
    RoomFull = "room_full", SERVICE_UNAVAILABLE;
    Busy = "busy", SERVICE_UNAVAILABLE;
    Restarting = "restarting", SERVICE_UNAVAILABLE;
    Unavailable = "unavailable", SERVICE_UNAVAILABLE;
    NoNats = "no_nats", BAD_GATEWAY;
    Elsewhere = "elsewhere", SERVICE_UNAVAILABLE;
    Interrupted = "interrupted", GATEWAY_TIMEOUT;
    NotSaved = "not_saved", INSUFFICIENT_STORAGE;
}

impl Code {
    pub fn because(self, message: impl ToString) -> Refused {
        Refused { code: self.as_str().into(), message: message.to_string(), ..Refused::default() }
    }

    pub fn is_code_of(self, refused: &Refused) -> bool {
        refused.code == self.as_str()
    }
}

pub fn from_world(refusal: ballroom_world::Refusal) -> Refused {
    Refused { code: refusal.code.into(), message: refusal.message, seq: None, retry_after: refusal.retry_after }
}

pub fn not_saved(error: StoreError) -> Refused {
    match error {
        StoreError::Taken => Code::Taken.because(error),
        _ => Code::NotSaved.because(format_args!("not saved: {error}")),
    }
}

pub fn unreadable(error: StoreError) -> Refused {
    match error {
        StoreError::Elsewhere | StoreError::Unreachable(_) => elsewhere(),
        _ => Code::Internal.because(format_args!("the room cannot be loaded: {error}")),
    }
}

pub fn no_such_room(id: &RoomId) -> Refused {
    Code::NoSuchRoom.because(format_args!("there is no room called {id}"))
}

/// Tells another node that nothing at all was done, so that it may ask again. No client sees this.
pub fn elsewhere() -> Refused {
    Code::Elsewhere.because("this node does not have the room")
}

/// A status of its own lets a load balancer tell a node that is of no use from a room that is in trouble.
pub fn no_nats() -> Refused {
    Refused { retry_after: Some(1.0), ..Code::NoNats.because("this server cannot reach the rest of its cluster") }
}

pub fn unavailable() -> Refused {
    Refused { retry_after: Some(1.0), ..Code::Unavailable.because("no server can run this room right now") }
}

pub fn interrupted() -> Refused {
    Code::Interrupted.because("the room's server stopped answering, so this may or may not have been done")
}

pub fn busy() -> Refused {
    Refused { retry_after: Some(1.0), ..Code::Busy.because("the room cannot take this right now") }
}

pub fn restarting() -> Refused {
    Code::Restarting.because("the server is restarting")
}
