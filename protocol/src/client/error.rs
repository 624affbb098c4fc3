//! What can go wrong for a client.

use std::time::Duration;

use tokio_tungstenite::tungstenite;

use crate::message::{PROTOCOL_VERSION, Refused};
use crate::snapshot::SnapshotError;

/// Why a client could not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    /// The text is not the address of a room's page. It is quoted without its query and fragment, which may hold a key.
    #[error("{0:?} is not a room's address; it looks like http://127.0.0.1:8080/r/main")]
    Address(String),
    /// The connection could not be made, or broke.
    #[error("the connection failed: {0}")]
    Socket(Box<tungstenite::Error>),
    /// The server closed the connection, perhaps with a reason.
    #[error("the server closed the connection{}", if .0.is_empty() { String::new() } else { format!(": {}", .0) })]
    Closed(String),
    /// The server refused the connection or a command.
    #[error("the server refused: {0}")]
    Refused(Refused),
    /// The server did not welcome the client to the protocol that it speaks.
    #[error("the server does not speak version {PROTOCOL_VERSION} of Ballroom's protocol")]
    Version,
    /// A message was not one that the protocol has.
    #[error("a message could not be read: {0}")]
    Message(rmp_serde::decode::Error),
    /// A snapshot did not decode to the server's world.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
    /// What was waited for did not come.
    #[error("nothing came within {0:?}")]
    TimedOut(Duration),
}

impl ClientError {
    pub(super) fn address(text: &str) -> Self {
        Self::Address(text.split(['?', '#']).next().unwrap_or_default().into())
    }
}

// These are not `#[from]`, which would make each cause a source too, and so print it twice.
impl From<tungstenite::Error> for ClientError {
    fn from(error: tungstenite::Error) -> Self {
        refusal_in(&error).map_or_else(|| Self::Socket(Box::new(error)), Self::Refused)
    }
}

/// The cause that a server gave for refusing the upgrade.
fn refusal_in(error: &tungstenite::Error) -> Option<Refused> {
    #[derive(serde::Deserialize)]
    struct Body {
        error: Refused,
    }
    let tungstenite::Error::Http(response) = error else { return None };
    Some(serde_json::from_slice::<Body>(response.body().as_ref()?).ok()?.error)
}

impl From<Refused> for ClientError {
    fn from(refused: Refused) -> Self {
        Self::Refused(refused)
    }
}

impl From<rmp_serde::decode::Error> for ClientError {
    fn from(error: rmp_serde::decode::Error) -> Self {
        Self::Message(error)
    }
}
