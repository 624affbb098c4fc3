//! Making a new room in the present state of another.

use ballroom_protocol::message::Refused;
use ballroom_protocol::{ErrorCode, PlayerId, RoomId};
use ballroom_world::{SavedWorld, World, WorldSnapshot};
use serde::{Deserialize, Serialize};

use super::Room;
use crate::config::{Quota, RoomConfig};
use crate::keys::{KeyHash, TokenSigner};
use crate::meta::RoomMeta;
use crate::persistence::{Loaded, pack, unpack};
use crate::source::SceneSource;

/// What a copy takes from its original. It has no secrets, and none of the original's versions or rules for guests.
#[derive(Serialize, Deserialize)]
struct Inherited {
    title: Option<String>,
    paused: bool,
    speed: f32,
    /// The copy's players start after this, so that none of them owns what someone built in the original.
    last_player: PlayerId,
}

/// A room at one moment. It is quick to take, and slow to encode.
pub struct RoomCopy(Inherited, WorldSnapshot);

impl RoomCopy {
    /// The bytes for [`Room::create_copy`].
    pub fn encode(self) -> Vec<u8> {
        pack(&(self.0, self.1.save()))
    }
}

impl Room {
    /// The room as it is now.
    pub fn copy(&self) -> RoomCopy {
        let RoomMeta { ref title, paused, speed, last_player, .. } = self.meta;
        RoomCopy(Inherited { title: title.clone(), paused, speed, last_player }, self.snapshot_as_shown())
    }

    /// A new room from an encoded [`RoomCopy`]. Its `reset` returns to that state. Building its world is slow.
    pub fn create_copy(
        id: RoomId,
        copy: &[u8],
        host_key: KeyHash,
        signer: TokenSigner,
        config: RoomConfig,
        quota: Box<dyn Quota>,
    ) -> Result<Self, Refused> {
        let (Inherited { title, paused, speed, last_player }, saved): (_, SavedWorld) =
            unpack(copy).map_err(|error| ErrorCode::Internal.because(error))?;
        let limits = config.world_limits;
        let world = World::restore(saved, limits).map_err(|error| ErrorCode::Internal.because(error))?;
        // The original may be the operator's, whose limits are higher.
        if world.body_count() > limits.bodies || world.weight() > limits.budget().in_bodies() {
            let cause = format!("this room is too big to copy: a visitor's room holds {} bodies", limits.bodies);
            return Err(ErrorCode::TooLarge.because(cause));
        }
        let scene = world.to_scene();
        let source = SceneSource::from(&scene);
        let new = RoomMeta::new(host_key, signer, source.digest(&scene));
        let meta = RoomMeta { title, paused, speed, last_player, ..new };
        Self::new(id, Loaded { meta, source, world, lost_edits: Vec::new() }, config, quota)
    }
}
