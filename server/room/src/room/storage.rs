//! Saving a room, and making one from its save.

use std::time::SystemTime;

use ballroom_protocol::message::Refused;
use ballroom_protocol::msgpack::encode;
use ballroom_protocol::{ErrorCode, RoomId};

use super::Room;
use crate::config::{Quota, RoomConfig};
use crate::history::Timeline;
use crate::interface::Output;
use crate::keys::KeyHash;
use crate::persistence::{self, Loaded, PendingRecord, RecordKind, Records, SaveContents, SaveSchedule, VersionStatus};

impl Room {
    /// The room that these records hold. Building its world is slow.
    pub fn restore(
        id: RoomId,
        records: Records,
        now: SystemTime,
        config: RoomConfig,
        quota: Box<dyn Quota>,
    ) -> Result<Self, Refused> {
        Self::new(id, persistence::load(records, config.world_limits, now)?, config, quota)
    }

    /// Why each logged edit failed that could not be made again when the room was loaded. The driver reports them.
    pub fn lost_edits(&self) -> &[String] {
        &self.lost_edits
    }

    /// Changes the host's key.
    pub fn set_host_key(&mut self, host_key: KeyHash) {
        self.meta.host_key = host_key;
    }

    /// The scene record, for storing a room before it runs.
    pub fn encode_scene(&self) -> Vec<u8> {
        encode(&self.source)
    }

    /// The save record, for storing a room before it runs.
    pub fn encode_save(&self, now: SystemTime) -> Vec<u8> {
        self.save_contents(true).encode_save(now)
    }

    /// Gives out a save if one is due. Call it after each tick, and after inputs, which may be waiting for one.
    pub fn save_if_due(&mut self, clock: u64) {
        if self.saves.poll_due(clock) {
            self.save(false);
        }
    }

    /// Takes the outcome of an [`Output::Store`]. Outcomes must come in the order of their records.
    pub fn stored(&mut self, kind: RecordKind, succeeded: bool) {
        self.saves.finish(kind, succeeded);
        if kind == RecordKind::Save && succeeded && !self.saves.is_saving() {
            self.unsaved_versions.retain(|unsaved| unsaved.progress != VersionStatus::Sent);
        }
    }

    /// Refuses every command that is waiting. This is the first thing to do after the room has panicked.
    pub fn refuse_waiting(&mut self) {
        let reason = ErrorCode::Internal.because("the room failed, and is back at its last save");
        let waiting = self.saves.take_waiting().into_iter();
        self.outputs.extend(waiting.map(|(reply_to, _)| Output::Reply(reply_to, Err(reason.clone()))));
        self.cancel_pending(reason);
    }

    /// Replaces a world that has panicked with the stored one. The members, keys and settings stay. No record may be
    /// on its way to the store.
    pub fn recover(&mut self, records: Records, now: SystemTime, pauses: bool) -> Result<(), Refused> {
        let Loaded { meta, source, world, lost_edits } = persistence::load(records, self.config.world_limits, now)?;
        (self.source, self.meta.versions, self.lost_edits) = (source, meta.versions, lost_edits);
        self.unsaved_versions.clear();
        self.meta.paused |= pauses;
        self.saves = SaveSchedule::new(self.config.is_durable);
        self.is_status_stale = true;
        self.replace_timeline(Timeline::new(world));
        Ok(())
    }

    pub(super) fn save(&mut self, is_last: bool) {
        // The schedule changes last, so that a panic in the world leaves the waiting replies to be refused.
        let contents = self.save_contents(is_last);
        let source = self.saves.start_save().then(|| self.source.clone());
        for unsaved in self.unsaved_versions.iter_mut().filter(|unsaved| unsaved.progress == VersionStatus::Waiting) {
            unsaved.progress = VersionStatus::Sent;
        }
        let record = PendingRecord::save(SaveContents { source, ..contents });
        self.outputs.push(Output::Store(record.into(), self.saves.take_waiting()));
    }

    fn save_contents(&self, is_last: bool) -> SaveContents {
        let to_store = self.unsaved_versions.iter().filter(|unsaved| unsaved.progress != VersionStatus::InMemoryOnly);
        SaveContents {
            meta: self.meta.clone(),
            next_body: self.world().next_body_id(),
            is_last,
            world: self.world_snapshot(),
            unsaved_versions: to_store.cloned().collect(),
            source: None,
        }
    }
}
