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
use crate::meta::RoomMeta;
use crate::persistence::{self, Loaded, PendingRecord, RecordKind, Records, SaveContents, SaveSchedule};
use crate::source::SceneSource;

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
        let Loaded { meta, source, world, is_edited } = persistence::load(records, self.config.world_limits, now)?;
        (self.source, self.meta.first_body) = (source, meta.first_body);
        self.meta.paused |= pauses;
        self.saves = SaveSchedule::new(self.config.is_durable, is_edited);
        self.is_status_stale = true;
        self.replace_timeline(Timeline::new(world));
        Ok(())
    }

    pub(super) fn save(&mut self, is_last: bool) {
        // The schedule changes last, so that a panic in the world leaves the waiting replies to be refused.
        let contents = self.save_contents(is_last);
        let source = self.saves.start_save().then(|| self.source.clone());
        let record = PendingRecord::save(SaveContents { source, ..contents });
        self.outputs.push(Output::Store(record.into(), self.saves.take_waiting()));
    }

    fn save_contents(&self, is_last: bool) -> SaveContents {
        let is_untouched = matches!(self.source, SceneSource::Builtin(_)) && !self.saves.is_edited();
        let may_start_over = is_untouched && !self.id.is_main() && !self.config.may_move;
        let guests_weight: usize = self.meta.builders.keys().map(|&guest| self.world().weight_added_by(guest)).sum();
        SaveContents {
            meta: RoomMeta { hosts_weight: self.world().weight().saturating_sub(guests_weight), ..self.meta.clone() },
            next_body: self.world().next_body_id(),
            is_last,
            world: (!may_start_over).then(|| self.world_snapshot()),
            source: None,
        }
    }
}
