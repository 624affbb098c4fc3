//! Rewinding and starting over. The new timeline is built on another thread while the old one runs on.

use ballroom_protocol::BodyId;
use ballroom_protocol::message::Refused;
use ballroom_protocol::scene::Scene;
use ballroom_world::{Origin, Setup};

use super::Room;
use super::commands::Sender;
use crate::history::{Timeline, TimelineJob};
use crate::interface::Output;
use crate::source::SceneSource;

/// When a scene must be built again, it leaves the old world this many times the ids that it took the last time.
const ID_HEADROOM: u32 = 8;

/// A timeline that is being built, and who asked for it.
pub struct PendingTimeline {
    sender: Sender,
    /// `None` for a rewind.
    scene: Option<NewScene>,
}

struct NewScene {
    source: SceneSource,
    first_body: BodyId,
    /// The old world's next id when the work began.
    next_body: BodyId,
}

impl Room {
    /// Returns false if the room can go no further that way.
    pub(super) fn rewind(&mut self, sender: Sender, ticks: i64) -> bool {
        let Some(job) = TimelineJob::rewind(&self.timeline, ticks) else { return false };
        self.outputs.push(Output::Build(job));
        self.pending = Some(PendingTimeline { sender, scene: None });
        true
    }

    /// `scene` is what `source` holds, if it has been read. Body ids go on from where they are, after `headroom`.
    pub(super) fn start_over(
        &mut self,
        sender: Sender,
        source: SceneSource,
        scene: Option<Box<Scene>>,
        origin: Origin,
        headroom: u32,
    ) {
        let next_body = self.world().next_body_id();
        let first_body = BodyId(next_body.0.saturating_add(headroom));
        let setup = Setup { first_body, limits: self.config.world_limits, origin, ..Setup::default() };
        let job = TimelineJob::start_over(source.clone(), scene, setup);
        self.outputs.push(Output::Build(job));
        self.pending = Some(PendingTimeline { sender, scene: Some(NewScene { source, first_body, next_body }) });
    }

    /// Takes the result of the latest [`Output::Build`]. It is dropped if the room has given up waiting for it.
    pub fn timeline_built(&mut self, built: Result<Timeline, Refused>) {
        let Some(PendingTimeline { sender, scene }) = self.pending.take() else { return };
        let next_body = self.world().next_body_id();
        match (built, scene) {
            // A trigger has added bodies meanwhile, with ids that the new world also has.
            (Ok(clashing), Some(scene)) if next_body > scene.first_body => {
                self.outputs.push(Output::Discard(clashing.into()));
                let headroom = (next_body.0 - scene.next_body.0).saturating_mul(ID_HEADROOM);
                self.start_over(sender, scene.source, None, Origin::Store, headroom);
            }
            (built, scene) => match built.and_then(|timeline| self.switch_to(timeline, scene)) {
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

    fn switch_to(&mut self, timeline: Timeline, scene: Option<NewScene>) -> Result<(), Refused> {
        if let Some(NewScene { source, first_body, .. }) = scene {
            self.reserve_for_scene(&source, timeline.world().weight())?;
            (self.source, self.meta.first_body) = (source, first_body);
            self.saves.note_new_scene();
            self.is_status_stale = true;
        } else {
            self.saves.note_edit();
        }
        self.replace_timeline(timeline);
        Ok(())
    }

    /// The members stay, and no body id is used again.
    pub(super) fn replace_timeline(&mut self, mut timeline: Timeline) {
        timeline.skip_body_ids_to(self.world().next_body_id());
        self.meter.note_new_timeline(&timeline);
        let old = std::mem::replace(&mut self.timeline, timeline);
        self.outputs.push(Output::Discard(old.into()));
        self.sync_world();
        self.note_change();
    }
}
