//! Rewinding, and starting over. Either takes as long as many ticks, so the new timeline is made on another thread
//! while the old one runs on. Later requests wait for it, and so keep their order.

use std::time::Instant;

use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;
use ballroom_protocol::scene::Scene;
use ballroom_protocol::{BodyId, PlayerId};
use crossbeam_channel::{Receiver, TryRecvError};

use super::request::Reply;
use super::timeline::Timeline;
use super::{Room, owner};
use crate::source::SceneSource;

/// When a scene must be built again, it leaves the old world this many times the ids that it took the last time.
const ID_HEADROOM: u32 = 8;

/// A timeline in the making.
pub struct Successor {
    timeline: Receiver<Result<Timeline, Refused>>,
    /// None for a rewind.
    scene: Option<NewScene>,
}

struct NewScene {
    source: SceneSource,
    first_body: BodyId,
    /// The old world's next id when the work began.
    next_body: BodyId,
}

/// A successor, and who waits for it.
pub struct Awaited {
    pub successor: Successor,
    pub reply: Reply,
    /// The player and the `seq` of the command, for the snapshot that first shows it.
    pub applied: Option<(PlayerId, u64)>,
}

impl Room {
    /// There is nothing to wait for if the room can go no further that way.
    pub(super) fn begin_rewind(&self, ticks: i64) -> Option<Successor> {
        let replay = self.timeline.rewind(ticks)?;
        Some(self.begin(None, || Ok(replay())))
    }

    /// `scene` is what `source` holds, if it has been read. Body ids go on from where they are, after `headroom`.
    pub(super) fn begin_scene(&self, source: SceneSource, scene: Option<Box<Scene>>, headroom: u32) -> Successor {
        let (next_body, limits) = (self.world().next_body_id(), self.owner.limits);
        let first_body = BodyId(next_body.0.saturating_add(headroom));
        self.begin(Some(NewScene { source: source.clone(), first_body, next_body }), move || {
            let scene = scene.map_or_else(|| owner::read_scene(&source), |scene| Ok(*scene))?;
            source.build(&scene, first_body, limits).map(Timeline::new).map_err(owner::invalid_scene)
        })
    }

    fn begin(
        &self,
        scene: Option<NewScene>,
        make: impl FnOnce() -> Result<Timeline, Refused> + Send + 'static,
    ) -> Successor {
        let account = self.owner.visitor.clone();
        let timeline = self.services.pool.set_aside(move || {
            let started = Instant::now();
            // It may have waited in line behind others of the same account.
            let made = account.check_room_time().and_then(|()| make());
            account.room_time.charge(started.elapsed().as_secs_f64());
            made
        });
        Successor { timeline, scene }
    }

    /// Changes to the awaited timeline if it has been made. Answers whether the room can take requests.
    pub(super) fn is_ready(&mut self) -> bool {
        let made = match self.awaited.as_ref().map(|awaited| awaited.successor.timeline.try_recv()) {
            None => return true,
            Some(Err(TryRecvError::Empty)) => return false,
            Some(made) => made.unwrap_or_else(|_| Err(ErrorCode::Internal.because("the server failed at this"))),
        };
        let Awaited { successor, reply, applied } = self.awaited.take().expect("it was just asked");
        let next_body = self.world().next_body_id();
        match successor.scene {
            // A trigger has added bodies meanwhile, with ids that the new world also has.
            Some(scene) if made.is_ok() && next_body > scene.first_body => {
                let headroom = (next_body.0 - scene.next_body.0).saturating_mul(ID_HEADROOM);
                self.awaited =
                    Some(Awaited { successor: self.begin_scene(scene.source, None, headroom), reply, applied });
            }
            scene => match made.and_then(|timeline| self.change_to(timeline, scene)) {
                Ok(()) => {
                    self.applied.extend(applied);
                    self.saver.confirm_by_save(None, reply);
                }
                Err(refused) => reply.send(Err(refused)),
            },
        }
        self.awaited.is_none()
    }

    pub(super) fn give_up_waiting(&mut self, reason: Refused) {
        if let Some(Awaited { reply, .. }) = self.awaited.take() {
            reply.send(Err(reason));
        }
    }

    /// The people stay, and no body id comes round again.
    fn change_to(&mut self, mut timeline: Timeline, scene: Option<NewScene>) -> Result<(), Refused> {
        if let Some(NewScene { source, first_body, .. }) = scene {
            let weight = timeline.world().weight();
            self.owner.claim(weight)?;
            (self.source, self.charter.first_body, self.charter.hosts_weight) = (source, first_body, weight);
            self.saver.note_new_scene();
            self.announce_status();
        } else {
            self.saver.note_edit();
        }
        timeline.world_mut().skip_body_ids_to(self.world().next_body_id());
        let old = std::mem::replace(&mut self.timeline, timeline);
        self.services.pool.set_aside(move || drop(old));
        self.populate();
        self.note_change();
        Ok(())
    }
}
