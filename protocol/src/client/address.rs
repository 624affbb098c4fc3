//! Where a room is, from the address of any of its pages.

use std::str::FromStr;

use url::{Position, Url};

use super::ClientError;

/// A server, and a room on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoomAddress {
    /// The server's `http` or `https` address, with any prefix that a proxy gives it, and no slash at the end.
    pub base: String,
    /// The room's id.
    pub room: String,
}

impl FromStr for RoomAddress {
    type Err = ClientError;

    fn from_str(page: &str) -> Result<Self, ClientError> {
        let wrong = || ClientError::address(page);
        let url = Url::parse(page).map_err(|_| wrong())?;
        let scheme = match url.scheme() {
            "http" | "ws" => "http",
            "https" | "wss" => "https",
            _ => return Err(wrong()),
        };
        let path: Vec<_> = url.path().trim_end_matches('/').split('/').collect();
        let (prefix, room) = match &path[..] {
            [prefix @ .., "r", room] | [prefix @ .., "r", room, "ws" | "remote"] => (prefix, *room),
            prefix => (prefix, "main"),
        };
        let host = &url[Position::BeforeHost..Position::AfterPort];
        Ok(Self { base: format!("{scheme}://{host}{}", prefix.join("/")), room: room.into() })
    }
}
