//! Rewinding, starting over and restoring. The new timeline is built on another thread while the old one runs on.

use ballroom_protocol::BodyId;
use ballroom_protocol::hosting::VersionReason;
use ballroom_protocol::message::Refused;
use ballroom_protocol::scene::Scene;
use ballroom_world::{Origin, Setup};

use super::Room;
use super::commands::Sender;
use crate::history::{BuiltTimeline, Timeline, TimelineJob};
use crate::interface::Output;
use crate::source::SceneSource;

/// When a scene must be built again, it leaves the old world this many times the ids that it took the last time.
const ID_HEADROOM: u32 = 8;

/// A timeline that is being built, and who asked for it.
pub struct PendingTimeline {
    sender: Sender,
    purpose: Purpose,
}

enum Purpose {
    Rewind,
    StartOver {
        reason: VersionReason,
        first_body: BodyId,
        /// The old world's next id when the work began.
        next_body: BodyId,
    },
    Restore {
        /// The version, if an `undo` asked for it.
        undone: Option<u32>,
    },
}

/// A scene to start over with.
pub struct NewScene {
    pub source: SceneSource,
    /// What `source` holds, if it has been read.
    pub scene: Option<Box<Scene>>,
    pub origin: Origin,
    pub reason: VersionReason,
}

impl Room {
    /// Returns false if the room can go no further that way.
    pub(super) fn rewind(&mut self, sender: Sender, ticks: i64) -> bool {
        TimelineJob::rewind(&self.timeline, ticks).map(|job| self.begin(sender, job, Purpose::Rewind)).is_some()
    }

    /// Body ids go on from where they are, after `headroom`.
    pub(super) fn start_over(&mut self, sender: Sender, new: NewScene, headroom: u32) {
        let (NewScene { source, scene, origin, reason }, next_body) = (new, self.world().next_body_id());
        let first_body = BodyId(next_body.0.saturating_add(headroom));
        let setup = Setup { first_body, limits: self.config.world_limits, origin, ..Setup::default() };
        let job = TimelineJob::start_over(source, scene, setup);
        self.begin(sender, job, Purpose::StartOver { reason, first_body, next_body });
    }

    pub(super) fn begin_restore(&mut self, sender: Sender, job: TimelineJob, undone: Option<u32>) {
        self.begin(sender, job, Purpose::Restore { undone });
    }

    fn begin(&mut self, sender: Sender, job: TimelineJob, purpose: Purpose) {
        self.outputs.push(Output::Build(job));
        self.pending = Some(PendingTimeline { sender, purpose });
    }

    /// Takes the result of the latest [`Output::Build`]. It is dropped if the room has given up waiting for it.
    pub fn timeline_built(&mut self, built: Result<BuiltTimeline, Refused>) {
        let Some(PendingTimeline { sender, purpose }) = self.pending.take() else { return };
        let next_now = self.world().next_body_id();
        match (built, purpose) {
            // A trigger has added bodies meanwhile, with ids that the new world also has.
            (
                Ok(BuiltTimeline { timeline, source: Some(source), .. }),
                Purpose::StartOver { reason, first_body, next_body },
            ) if next_now > first_body => {
                self.outputs.push(Output::Discard(timeline.into()));
                let headroom = (next_now.0 - next_body.0).saturating_mul(ID_HEADROOM);
                self.start_over(sender, NewScene { source, scene: None, origin: Origin::Store, reason }, headroom);
            }
            (built, purpose) => match built.and_then(|built| self.switch_to(built, &purpose)) {
                Ok(()) => {
                    self.broadcast.note_applied(sender.applied());
                    self.saves.confirm_by_save((sender.reply_to, None));
                }
                Err(refused) => self.outputs.push(Output::Reply(sender.reply_to, Err(refused))),
            },
        }
    }

    pub(super) fn cancel_pending(&mut self, reason: Refused) {
        if let Some(PendingTimeline { sender, .. }) = self.pending.take() {
            self.outputs.push(Output::Reply(sender.reply_to, Err(reason)));
        }
    }

    fn switch_to(&mut self, built: BuiltTimeline, purpose: &Purpose) -> Result<(), Refused> {
        let BuiltTimeline { timeline, source, mut builders } = built;
        if let Some(source) = source {
            self.reserve_for_scene(&source, timeline.world().weight())?;
            let reason = if let Purpose::StartOver { reason, .. } = *purpose { reason } else { VersionReason::Restore };
            self.keep_version(reason);
            match *purpose {
                Purpose::Restore { undone: Some(number) } => self.meta.versions.pop_undo(number),
                _ => self.meta.versions.push_undo(),
            }
            self.meta.versions.is_pristine = reason != VersionReason::Restore;
            self.meta.builders.append(&mut builders);
            self.source = source;
            self.saves.note_new_scene();
        }
        self.replace_timeline(timeline);
        if let Purpose::Rewind = purpose {
            // Nobody has really come or gone, and those who were here then may have had names that are now forbidden.
            self.timeline.take_events();
        }
        Ok(())
    }

    /// The members stay, and no body id is used again.
    pub(super) fn replace_timeline(&mut self, mut timeline: Timeline) {
        timeline.skip_body_ids_to(self.world().next_body_id());
        self.meter.note_new_timeline(&timeline);
        let old = std::mem::replace(&mut self.timeline, timeline);
        self.outputs.push(Output::Discard(old.into()));
        self.sync_world();
    }
}
