//! Why a command, a request or a connection was refused. Sockets and HTTP use the same codes.

use serde::{Deserialize, Serialize};

use crate::defaults::is_default;

/// The kind of a refusal, for programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::IntoStaticStr)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ErrorCode {
    /// The message cannot be read.
    Malformed,
    /// A value makes no sense.
    Invalid,
    /// A scene cannot be read or built.
    InvalidScene,
    /// The command needs a WebSocket.
    SocketOnly,
    /// The request needs a key.
    KeyNeeded,
    /// The key is not the right one.
    WrongKey,
    /// The sender may not do this.
    Forbidden,
    /// Pages from that site may not use the server.
    ForeignOrigin,
    /// The server does not go by that name.
    ForeignHost,
    /// The host has locked the room.
    Locked,
    /// The host has removed this player.
    Kicked,
    /// What the request names is not there.
    NotFound,
    /// There is no room with that id.
    NoSuchRoom,
    /// The address takes another HTTP method.
    WrongMethod,
    /// The client took too long.
    TimedOut,
    /// The room id is in use.
    Taken,
    /// The room holds no more.
    Full,
    /// The same player has connected somewhere else.
    Replaced,
    /// The request, or its answer, is over a size limit.
    TooLarge,
    /// The sender is too fast.
    RateLimited,
    /// The sender has used up a quota.
    Quota,
    /// The server is at fault.
    Internal,
    /// The room has as many clients as it allows.
    RoomFull,
    /// The server cannot take this now.
    Busy,
    /// The server is stopping.
    Restarting,
    /// No node of the cluster can run the room now.
    Unavailable,
    /// This node cannot reach NATS.
    NoNats,
    /// Between nodes only: this one does not have the room, and has done nothing.
    #[cfg_attr(feature = "ts", ts(skip))]
    Elsewhere,
    /// The room's node stopped answering, so the command was applied once or not at all.
    Interrupted,
    /// The edit was made, but could not be stored.
    NotSaved,
    /// A code from a newer server.
    #[serde(other)]
    #[cfg_attr(feature = "ts", ts(skip))]
    Unknown,
}

impl ErrorCode {
    /// A refusal of this kind, with its cause for people.
    pub fn because(self, message: impl ToString) -> Refused {
        Refused { code: self, message: message.to_string(), seq: None, retry_after: None }
    }

    /// The status of an HTTP response that carries this code.
    pub fn http_status(self) -> u16 {
        use ErrorCode::*;
        match self {
            Malformed | Invalid | InvalidScene | SocketOnly => 400,
            KeyNeeded => 401,
            WrongKey | Forbidden | ForeignOrigin | ForeignHost | Locked | Kicked => 403,
            NotFound | NoSuchRoom => 404,
            WrongMethod => 405,
            TimedOut => 408,
            Taken | Full | Replaced => 409,
            TooLarge => 413,
            RateLimited | Quota => 429,
            Internal | Unknown => 500,
            // A status of its own lets a load balancer tell a useless node from a room in trouble.
            NoNats => 502,
            RoomFull | Busy | Restarting | Unavailable | Elsewhere => 503,
            Interrupted => 504,
            NotSaved => 507,
        }
    }
}

/// Why a command, or the connection, was refused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[error("{message} ({code})")]
pub struct Refused {
    /// The kind of refusal, for programs.
    pub code: ErrorCode,
    /// The cause, for people.
    pub message: String,
    /// The command's `seq`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seq: Option<u64>,
    /// The seconds until a quota allows it again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub retry_after: Option<f32>,
}

impl Refused {
    /// The same refusal, saying when to try again.
    pub fn retry_in(self, seconds: f32) -> Self {
        Self { retry_after: Some(seconds), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_one_word_everywhere_and_an_unknown_one_still_decodes() {
        assert_eq!(serde_json::to_string(&ErrorCode::NoSuchRoom).unwrap(), r#""no_such_room""#);
        assert_eq!(ErrorCode::NoSuchRoom.to_string(), "no_such_room");
        let refused: Refused = serde_json::from_str(r#"{"code": "on_fire", "message": "hot"}"#).unwrap();
        assert_eq!(refused, ErrorCode::Unknown.because("hot"));
    }
}
