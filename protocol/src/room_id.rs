//! The name in a room's address.

use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

const LONGEST: usize = 64;

/// Lower-case letters, digits, `-` and `_`. It is read in any case, since phones capitalise what is typed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RoomId(Arc<str>);

impl RoomId {
    /// The room that always exists.
    pub fn main() -> Self {
        Self("main".into())
    }

    /// Whether this is the room that always exists.
    pub fn is_main(&self) -> bool {
        self.as_str() == "main"
    }

    /// The id as it appears in an address.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for RoomId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
        if (1..=LONGEST).contains(&text.len()) && text.bytes().all(is_allowed) {
            Ok(Self(text.to_ascii_lowercase().into()))
        } else {
            Err(format!("a room's id is 1 to {LONGEST} letters, digits, hyphens and underscores"))
        }
    }
}

impl std::fmt::Display for RoomId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}
