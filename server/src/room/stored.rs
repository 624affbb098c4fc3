//! The stored form of a room, in MessagePack with named fields, and the way back from it.

use std::sync::Arc;
use std::time::SystemTime;

use ballroom_protocol::command::Command;
use ballroom_protocol::message::Refused;
use ballroom_protocol::scene::Scene;
use ballroom_protocol::{BodyId, PlayerId};
use ballroom_world::{Actor, World};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::{Charter, Owner, Room, RoomId, owner};
use crate::keys;
use crate::pool::PULSE_RATE;
use crate::refusal::unreadable;
use crate::services::Services;
use crate::source::SceneSource;
use crate::store::{Change, StoreError, StoredRoom, decode, decode_versioned, encode};

/// The version of [`Save`] and [`LoggedEdit`]. Version 1 lacks only fields that have defaults.
const FORMAT: u32 = 2;

/// A room that did not stop cleanly ran on after its last save, perhaps for long if saves were failing. Its tick skips
/// the time since then, and its counters these amounts, so that no client sees a tick go back or an id come round again.
const TICKS_AFTER_SAVE: u64 = 2 * PULSE_RATE;
const IDS_AFTER_SAVE: u32 = 10_000;

#[derive(Serialize, Deserialize)]
struct Save<W = ballroom_world::SavedWorld> {
    format: u32,
    charter: Charter,
    next_body: BodyId,
    /// Whether the room stopped right after this save.
    is_last: bool,
    time: SystemTime,
    /// Left out of a built-in scene that nobody has edited.
    world: Option<W>,
}

#[derive(Serialize, Deserialize)]
pub struct LoggedEdit {
    pub player: PlayerId,
    /// The id that a spawn was about to take.
    pub next_body: BodyId,
    pub command: Command,
}

/// Reads a stored room's keys and settings, without building its world.
pub fn decode_charter(stored: &StoredRoom) -> Result<Charter, Refused> {
    Ok(decode_versioned::<Save<IgnoredAny>>(&stored.save, FORMAT).map_err(unreadable)?.charter)
}

/// The same for two files that differ only in layout, and for a built-in scene in every release.
pub fn scene_digest(source: &SceneSource, scene: &Scene) -> String {
    match source {
        SceneSource::Builtin(name) => name.to_lowercase(),
        SceneSource::File { .. } => keys::digest(encode(scene)),
    }
}

impl Room {
    /// Takes what a save needs now. The slow part, making its bytes, can then happen on another thread.
    pub(super) fn save_later(&self, is_last: bool) -> impl FnOnce() -> Vec<u8> + Send + use<> {
        let is_untouched = matches!(self.source, SceneSource::Builtin(_)) && !self.saver.is_edited();
        // In a cluster a room can move while people watch, so it must not start over.
        let may_start_over = is_untouched && !self.id.is_main() && self.services.lease.is_none();
        let still = (!may_start_over).then(|| self.world().snapshot());
        let (charter, next_body) = (self.charter.clone(), self.world().next_body_id());
        let time = SystemTime::now();
        move || {
            encode(&Save { format: FORMAT, charter, next_body, is_last, time, world: still.map(|still| still.save()) })
        }
    }

    /// The change that puts a new room into the store.
    pub fn creation(&self) -> Change {
        let creator = self.owner.visitor.address.map(|address| address.to_string());
        Change::Create { creator, scene: encode(&self.source), save: self.save_later(true)() }
    }

    /// The change that stores a restored room again, before it has run.
    pub fn first_save(&self) -> Change {
        Change::Save { scene: None, save: self.save_later(true)() }
    }

    /// The room of a save, with the edits that were logged after it.
    pub fn restore(
        id: RoomId,
        stored: &StoredRoom,
        mut owner: Owner,
        services: Arc<Services>,
    ) -> Result<Self, Refused> {
        let Save { mut charter, next_body, is_last, time, world, .. } =
            decode_versioned(&stored.save, FORMAT).map_err(unreadable)?;
        let source: SceneSource = decode(&stored.scene).map_err(unreadable)?;
        let is_edited = world.is_some() || !stored.edits.is_empty();
        let mut world = match world {
            Some(save) => World::restore(save, owner.limits)
                .map_err(|error| unreadable(StoreError::Failed(format!("{error}; it has been left as it is"))))?,
            None => owner.build(&source, &owner::read_scene(&source)?, charter.first_body)?,
        };
        for edit in &stored.edits {
            let LoggedEdit { player, next_body, command } = decode(edit).map_err(unreadable)?;
            world.skip_body_ids_to(next_body);
            // It was allowed at the time. It fails only if it removes a body that the save never held.
            let _ = world.apply(Actor { player, is_host: true }, &command);
        }
        world.skip_body_ids_to(next_body);
        if !is_last || !stored.edits.is_empty() || stored.unsaved_runs > 0 {
            let skipped_ids = IDS_AFTER_SAVE.saturating_mul(1 + stored.unsaved_runs);
            charter.tick += (time.elapsed().unwrap_or_default() * PULSE_RATE as u32).as_secs() + TICKS_AFTER_SAVE;
            charter.last_player.0 = charter.last_player.0.wrapping_add(skipped_ids);
            world.skip_body_ids_to(BodyId(world.next_body_id().0.saturating_add(skipped_ids)));
        }
        owner.claim(world.weight())?;

        let mut room = Self::around(world, id, charter, source, owner, services);
        if is_edited {
            room.saver.note_edit();
        }
        Ok(room)
    }
}
