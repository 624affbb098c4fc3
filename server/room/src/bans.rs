//! The persons whom the host has removed.

use std::collections::VecDeque;

use ballroom_protocol::PlayerId;
use serde::{Deserialize, Serialize};

/// How many are remembered.
const MOST_BANS: usize = 1000;

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "StoredBan")]
pub struct Ban {
    pub person: PlayerId,
    pub name: Option<String>,
    /// The guest who sends HTTP commands from the same address with no token, and who may be this person.
    pub over_http: Option<PlayerId>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum StoredBan {
    /// Formats 1 and 2.
    Bare(PlayerId),
    Full {
        person: PlayerId,
        name: Option<String>,
        over_http: Option<PlayerId>,
    },
}

impl From<StoredBan> for Ban {
    fn from(stored: StoredBan) -> Self {
        match stored {
            StoredBan::Bare(person) => Self { person, name: None, over_http: None },
            StoredBan::Full { person, name, over_http } => Self { person, name, over_http },
        }
    }
}

/// Newest first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Bans(VecDeque<Ban>);

impl Bans {
    pub fn iter(&self) -> impl Iterator<Item = &Ban> {
        self.0.iter()
    }

    pub fn contains(&self, person: PlayerId) -> bool {
        self.iter().any(|ban| ban.person == person)
    }

    /// Whether someone who was removed may be behind this guest's HTTP commands.
    pub fn covers_http_guest(&self, guest: PlayerId) -> bool {
        self.iter().any(|ban| ban.over_http == Some(guest))
    }

    pub fn add(&mut self, ban: Ban) {
        self.remove(ban.person);
        self.0.push_front(ban);
        self.0.truncate(MOST_BANS);
    }

    pub fn remove(&mut self, person: PlayerId) {
        self.0.retain(|ban| ban.person != person);
    }
}
