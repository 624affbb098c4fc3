//! What a room knows about itself, apart from its world. All of it is saved, under these field names.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr};

use ballroom_protocol::PlayerId;
use ballroom_protocol::command::Guests;
use serde::{Deserialize, Serialize};

use crate::bans::Bans;
use crate::keys::{KeyHash, TokenSigner};
use crate::submissions::Submissions;
use crate::version_list::VersionList;

/// Player ids from here up name those who send commands over HTTP.
const FIRST_HTTP_PLAYER: u32 = 1 << 31;

/// A room's keys, settings and counters.
#[derive(Clone, Serialize, Deserialize)]
pub struct RoomMeta {
    /// The hash of the host's key.
    pub host_key: KeyHash,
    pub(crate) signer: TokenSigner,
    /// The [digest](crate::SceneSource::digest) of the scene that the room was created with.
    pub scene_digest: String,
    /// The tick that clients see. Unlike the world's, it never goes back.
    pub(crate) tick: u64,
    pub(crate) last_player: PlayerId,
    pub(crate) paused: bool,
    /// Steps per clock tick, at most 1.
    pub(crate) speed: f32,
    pub(crate) guests: Guests,
    pub(crate) locked: bool,
    /// Whether guests' words are shown.
    pub(crate) messages: bool,
    /// Whether, with `messages` off, a guest's rocket with words waits for the host instead of being refused.
    #[serde(default)]
    pub(crate) approval: bool,
    #[serde(default)]
    pub(crate) submissions: Submissions,
    #[serde(rename = "kicked")]
    pub(crate) bans: Bans,
    /// The guests, as persons, who have added something, each with the [`Self::player_at`] of their address.
    #[serde(default)]
    pub(crate) builders: BTreeMap<PlayerId, PlayerId>,
    pub(crate) title: Option<String>,
    #[serde(default)]
    pub(crate) versions: VersionList,
}

impl RoomMeta {
    pub(crate) fn new(host_key: KeyHash, signer: TokenSigner, scene_digest: String) -> Self {
        Self {
            host_key,
            signer,
            scene_digest,
            tick: 0,
            last_player: PlayerId::default(),
            paused: false,
            speed: 1.0,
            guests: Guests::Build,
            locked: false,
            messages: true,
            approval: false,
            submissions: Submissions::default(),
            bans: Bans::default(),
            builders: BTreeMap::new(),
            title: None,
            versions: VersionList::default(),
        }
    }

    pub(crate) fn new_player(&mut self) -> PlayerId {
        self.last_player.0 = self.last_player.0 % (FIRST_HTTP_PLAYER - 1) + 1;
        self.last_player
    }

    /// Everyone who sends HTTP commands from one address is one guest, who has one quota and owns what they spawn.
    pub(crate) fn player_at(&self, address: Option<IpAddr>) -> PlayerId {
        PlayerId(FIRST_HTTP_PLAYER | self.signer.pseudonym(address.unwrap_or(Ipv4Addr::LOCALHOST.into())))
    }

    /// The host is not one of the guests at the same address.
    pub(crate) fn host_over_http(&self) -> PlayerId {
        PlayerId(FIRST_HTTP_PLAYER | self.signer.pseudonym("host"))
    }
}
