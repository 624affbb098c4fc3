//! Keeping a version before the world is replaced or cleared, and going back to one.

use std::sync::Arc;
use std::time::SystemTime;

use ballroom_protocol::ErrorCode;
use ballroom_protocol::hosting::{Version, VersionReason};
use ballroom_protocol::message::Refused;

use super::Room;
use super::commands::Sender;
use super::resources::stored_bytes;
use crate::history::TimelineJob;
use crate::persistence::{UnsavedVersion, VersionRecord, VersionStatus};
use crate::source::SceneSource;

impl Room {
    /// The versions that `restore` can bring back, newest first.
    pub fn versions(&self) -> Vec<Version> {
        self.meta.versions.newest_first().collect()
    }

    /// Tells the room the date, which it puts on its versions.
    pub fn set_date(&mut self, now: SystemTime) {
        self.date = now;
    }

    /// Keeps the world as it is now. The version reaches the store in the same write as the change that follows it.
    pub(super) fn keep_version(&mut self, reason: VersionReason) {
        let (world, spare) = (self.timeline.world(), self.quota.storage_left());
        let bytes = stored_bytes(&self.source, world.weight());
        let time = self.date.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
        let number = self.meta.versions.add(reason, time, world.body_count(), bytes, spare);
        let (source, builders) = (self.source.clone(), self.meta.builders.clone());
        let record = Arc::new(VersionRecord { source, builders, world: world.snapshot() });
        self.unsaved_versions.retain(|unsaved| self.meta.versions.contains(unsaved.number));
        // A scene that is too big for the store must not, as a version, keep the next one from being saved. All that
        // was confirmed is in the earlier version that is still waiting.
        let is_waiting = self.unsaved_versions.iter().any(|unsaved| unsaved.progress != VersionStatus::InMemoryOnly);
        let progress = if self.saves.is_failing() && is_waiting {
            self.meta.versions.mark_in_memory_only();
            VersionStatus::InMemoryOnly
        } else {
            VersionStatus::Waiting
        };
        self.unsaved_versions.push(UnsavedVersion { number, record, progress });
        // What was not spare has come from the versions that made way.
        let _ = self.quota.reserve_storage(bytes.min(spare));
        self.is_status_stale = true;
    }

    /// Makes the world as it is now the scene that `reset` returns to. The scene before stays in a version.
    pub(super) fn set_start(&mut self) -> Result<(), Refused> {
        let source = SceneSource::from(&self.snapshot_as_shown().to_scene());
        self.reserve_for_scene(&source, self.world().weight())?;
        self.keep_version(VersionReason::Keep);
        self.source = source;
        self.saves.note_new_scene();
        Ok(())
    }

    /// Starts to bring a version back.
    pub(super) fn restore_version(&mut self, sender: Sender, number: u32, is_undo: bool) -> Result<(), Refused> {
        if !self.meta.versions.contains(number) {
            return Err(ErrorCode::NotFound.because(format_args!("this room has no version {number}")));
        }
        let unsaved = self.unsaved_versions.iter().find(|unsaved| unsaved.number == number).cloned();
        let job = TimelineJob::restore(number, unsaved, self.config.world_limits);
        self.begin_restore(sender, job, is_undo.then_some(number));
        Ok(())
    }
}
