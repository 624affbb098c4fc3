//! What a room knows about itself, apart from its world. All of it is saved.

use std::collections::{BTreeMap, VecDeque};
use std::net::{IpAddr, Ipv4Addr};

use ballroom_protocol::ErrorCode;
use ballroom_protocol::command::Guests;
use ballroom_protocol::message::Refused;
use ballroom_protocol::{BodyId, PlayerId};
use serde::{Deserialize, Serialize};

use crate::keys::{KeyHash, TokenSigner};
use crate::services::Services;

/// Player ids from here up name those who send commands over HTTP.
const FIRST_HTTP_PLAYER: u32 = 1 << 31;

/// How many removed guests are remembered.
const MOST_KICKED: usize = 1000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Charter {
    pub host_key: KeyHash,
    pub signer: TokenSigner,
    /// Identifies the scene that the room was created with.
    pub scene_digest: String,
    /// The tick that clients see. Unlike the world's, it never goes back.
    pub tick: u64,
    /// The id of the first body of the present scene.
    pub first_body: BodyId,
    pub last_player: PlayerId,
    /// The weight of the present scene and of what the host has added to it. The rest is the guests'.
    pub hosts_weight: usize,
    pub paused: bool,
    /// Steps per pulse, at most 1.
    pub speed: f32,
    pub guests: Guests,
    pub locked: bool,
    /// Whether guests' fireworks may carry text, and guests may spell with dots.
    pub messages: bool,
    pub kicked: VecDeque<PlayerId>,
    /// The guests who have added something, each with the guest that stands for their address.
    #[serde(default)]
    pub builders: BTreeMap<PlayerId, PlayerId>,
}

impl Charter {
    pub fn new(host_key: KeyHash, scene_digest: String) -> Self {
        Self {
            host_key,
            signer: TokenSigner::random(),
            scene_digest,
            tick: 0,
            first_body: BodyId::default(),
            last_player: PlayerId::default(),
            hosts_weight: 0,
            paused: false,
            speed: 1.0,
            guests: Guests::Build,
            locked: false,
            messages: true,
            kicked: VecDeque::new(),
            builders: BTreeMap::new(),
        }
    }

    /// The operator's key is the host key of every room.
    pub fn check_key(host_key: &KeyHash, key: &str, services: &Services) -> Result<(), Refused> {
        let is_right = host_key.matches(key) || services.is_operator_key(key);
        is_right.then_some(()).ok_or_else(|| ErrorCode::WrongKey.because("that is not this room's host key"))
    }

    pub fn new_player(&mut self) -> PlayerId {
        self.last_player.0 = self.last_player.0 % (FIRST_HTTP_PLAYER - 1) + 1;
        self.last_player
    }

    /// Everyone who sends HTTP commands from one address is one guest, who shares a quota and owns what they spawn.
    pub fn player_at(&self, address: Option<IpAddr>) -> PlayerId {
        PlayerId(FIRST_HTTP_PLAYER | self.signer.pseudonym(address.unwrap_or(Ipv4Addr::LOCALHOST.into())))
    }

    /// The host is not one of the guests at the same address.
    pub fn host_over_http(&self) -> PlayerId {
        PlayerId(FIRST_HTTP_PLAYER | self.signer.pseudonym("host"))
    }

    pub fn ban(&mut self, player: PlayerId) {
        self.kicked.push_front(player);
        self.kicked.truncate(MOST_KICKED);
    }
}
