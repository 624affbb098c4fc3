//! From stored records back to a world.

use std::time::SystemTime;

use ballroom_protocol::command::Command;
use ballroom_protocol::message::Refused;
use ballroom_protocol::msgpack::{RecordError, decode, decode_versioned};
use ballroom_protocol::{BodyId, ErrorCode};
use ballroom_world::{Actor, Origin, Setup, World, WorldLimits};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::format::{EditRecord, FORMAT, SaveRecord};
use super::packing::unpack;
use crate::TICK_RATE;
use crate::meta::RoomMeta;
use crate::source::SceneSource;

/// A room that did not stop cleanly ran on after its last save, perhaps for long if saves were failing. Its tick skips
/// the time since then, and its counters these amounts, so that no client sees a tick go back or an id used again.
const TICKS_AFTER_SAVE: u64 = 2 * TICK_RATE;
const IDS_AFTER_SAVE: u32 = 10_000;

/// All that is stored of a room.
#[derive(Clone, Copy)]
pub struct Records<'a> {
    /// The scene that it starts over with.
    pub scene: &'a [u8],
    /// Its latest save.
    pub save: &'a [u8],
    /// The edits since, oldest first.
    pub edits: &'a [Vec<u8>],
    /// How many times it has been run from this save without getting as far as the next.
    pub unsaved_runs: u32,
}

pub struct Loaded {
    pub meta: RoomMeta,
    pub source: SceneSource,
    pub world: World,
    /// Why each logged edit that could not be made again failed. Only a fault in the server leads to one.
    pub lost_edits: Vec<String>,
}

/// Reads a save's keys and settings, without building its world.
pub fn read_meta(save: &[u8]) -> Result<RoomMeta, RecordError> {
    Ok(decode_versioned::<SaveRecord<IgnoredAny>>(save, FORMAT)?.meta)
}

/// The room of a save, with the edits that were logged after it.
pub fn load(records: Records, limits: WorldLimits, now: SystemTime) -> Result<Loaded, Refused> {
    let SaveRecord { mut meta, next_body, is_last, time, packed_world, world, .. }: SaveRecord =
        decode_versioned(records.save, FORMAT).map_err(unreadable)?;
    let source: SceneSource = decode(records.scene).map_err(unreadable)?;
    let mut world = match packed_world.map(|bytes| unpack(&bytes)).transpose().map_err(unreadable)?.or(world) {
        Some(save) => World::restore(save, limits)
            .map_err(|error| unreadable(format_args!("{error}; it has been left as it is")))?,
        None => {
            let first_body = first_body(records.save).map_err(unreadable)?;
            source.build(None, Setup { first_body, limits, origin: Origin::Store, ..Setup::default() })?
        }
    };
    meta.versions.forget_unstored();
    let mut lost_edits = Vec::new();
    for edit in records.edits {
        let EditRecord { player, next_body, command, builder } = decode(edit).map_err(unreadable)?;
        world.skip_body_ids_to(next_body);
        meta.versions.is_pristine = false;
        meta.versions.note_edit(false);
        meta.builders.extend(builder.map(|address| (player, address)));
        match (world.apply_stored(Actor::host(player), &command), &command) {
            // A trigger made that body after the save, so it is gone as it should be.
            (Err(_), Command::Remove { id }) if world.body_state(*id).is_none() => {}
            (Err(refusal), _) => lost_edits.push(refusal.message),
            (Ok(_), _) => {}
        }
    }
    world.skip_body_ids_to(next_body);
    if !is_last || !records.edits.is_empty() || records.unsaved_runs > 0 {
        let skipped_ids = IDS_AFTER_SAVE.saturating_mul(1 + records.unsaved_runs);
        meta.tick += (now.duration_since(time).unwrap_or_default() * TICK_RATE as u32).as_secs() + TICKS_AFTER_SAVE;
        meta.last_player.0 = meta.last_player.0.wrapping_add(skipped_ids);
        world.skip_body_ids_to(BodyId(world.next_body_id().0.saturating_add(skipped_ids)));
    }
    Ok(Loaded { meta, source, world, lost_edits })
}

/// Formats 1 and 2 may have no world, and then say from which id its scene is numbered.
fn first_body(save: &[u8]) -> Result<BodyId, RecordError> {
    #[derive(Deserialize)]
    struct Meta {
        first_body: BodyId,
    }
    Ok(decode::<SaveRecord<IgnoredAny, Meta>>(save)?.meta.first_body)
}

fn unreadable(cause: impl std::fmt::Display) -> Refused {
    ErrorCode::Internal.because(format_args!("the room cannot be loaded: {cause}"))
}
