//! What only a room's host is told: its earlier versions, and who has been in it.

use serde::{Deserialize, Serialize};

use crate::{PlayerId, word::word_enum};

/// The most characters in a room's title.
pub const MAX_TITLE_LENGTH: usize = 60;

/// An earlier state of a room, which `restore` brings back.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Version {
    /// Its number. A later version has a higher one.
    pub version: u32,
    /// When it was kept, in seconds since 1970 began in UTC.
    pub time: u64,
    /// What came next.
    pub reason: VersionReason,
    /// How many bodies it has.
    pub bodies: u32,
}

word_enum! {
    /// Why a version was kept.
    VersionReason {
        /// Before a `reset`.
        Reset,
        /// Before a `clear`.
        Clear,
        /// Before a `load`.
        Load,
        /// Before a scene file was uploaded.
        Upload,
        /// Before a `restore`.
        Restore,
        /// The host sent `keep`.
        Keep,
    }
}

/// A player, as the host's list of people shows them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Visitor {
    /// What `kick` and `readmit` call them.
    pub player: PlayerId,
    /// The name that others see.
    pub name: String,
    /// Where they are.
    pub presence: Presence,
    /// Whether they are a host, who cannot be removed.
    pub host: bool,
}

word_enum! {
    /// Where a visitor is.
    Presence {
        /// They are connected.
        Here,
        /// They were connected, or sent a command over HTTP.
        Away,
        /// The host has removed them.
        Removed,
    }
}
