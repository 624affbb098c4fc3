//! Levels of access, and the settings that give them to guests.

use serde::{Deserialize, Serialize};

use crate::{defaults::is_default, word::word_enum};

/// What a client must be allowed to do, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// See the room.
    Watch,
    /// Move things and launch rockets.
    Play,
    /// Add things, and change or remove their own.
    Build,
    /// Anything.
    Host,
}

word_enum! {
    /// What the host lets guests do.
    Guests {
        /// See the room.
        Watch,
        /// Also move things and launch rockets.
        Play,
        /// Also add things, and change or remove their own.
        Build,
    }
}

impl From<Guests> for Access {
    fn from(guests: Guests) -> Self {
        match guests {
            Guests::Watch => Self::Watch,
            Guests::Play => Self::Play,
            Guests::Build => Self::Build,
        }
    }
}

/// Changes to a room's settings. What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct RoomSettings {
    /// Whether they watch, play or build.
    #[serde(default, skip_serializing_if = "is_default")]
    pub guests: Option<Guests>,
    /// Whether newcomers are turned away.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: Option<bool>,
    /// Whether their words are shown: names, firework messages, labels, bitmaps and words of dots.
    #[serde(default, skip_serializing_if = "is_default")]
    pub messages: Option<bool>,
    /// Whether their fireworks' words and pictures wait for the host's approval. Turning it on turns `messages` off,
    /// and setting `messages` alone turns it off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub approval: Option<bool>,
    /// What the room is called, in place of its scene's title. Empty, it is the scene's again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: Option<String>,
}
