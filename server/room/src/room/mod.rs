//! The room's state, and the calls that its driver makes.

mod approval;
mod commands;
mod copies;
mod guest_shares;
mod membership;
mod moderation;
mod resources;
mod storage;
mod timeline_switch;
mod versions;

use std::time::SystemTime;

use ballroom_protocol::message::{Refused, State};
use ballroom_protocol::{BodyId, ErrorCode, RoomId};
use ballroom_world::{Origin, Setup, World, WorldSnapshot};
pub use copies::RoomCopy;
use timeline_switch::PendingTimeline;

use crate::broadcast::{Broadcast, Tick, TickOutput};
use crate::config::{Quota, RoomConfig};
use crate::history::{History, Timeline};
use crate::interface::{ClientAction, Input, Output};
use crate::keys::{KeyHash, TokenSigner};
use crate::measures::{Meter, Sampler};
use crate::members::{Members, admission};
use crate::meta::RoomMeta;
use crate::persistence::{Loaded, SaveSchedule, UnsavedVersion};
use crate::reply::ReplyTo;
use crate::source::SceneSource;

/// One room.
pub struct Room {
    id: RoomId,
    config: RoomConfig,
    quota: Box<dyn Quota>,
    meta: RoomMeta,
    source: SceneSource,
    timeline: Timeline,
    pending: Option<PendingTimeline>,
    members: Members,
    saves: SaveSchedule,
    unsaved_versions: Vec<UnsavedVersion>,
    lost_edits: Vec<String>,
    date: SystemTime,
    broadcast: Broadcast,
    meter: Meter,
    outputs: Vec<Output>,
    /// The weight whose storage the quota knows of.
    counted_weight: usize,
    /// The fraction of a step that slow motion has saved up.
    step_credit: f32,
    /// Whether every member is owed a `room` message.
    is_status_stale: bool,
    /// Whether it is about to stop, and so starts nothing slow.
    is_stopping: bool,
}

impl Room {
    /// A room that has never run. Building its world is slow.
    pub fn create(
        id: RoomId,
        source: SceneSource,
        origin: Origin,
        host_key: KeyHash,
        signer: TokenSigner,
        config: RoomConfig,
        quota: Box<dyn Quota>,
    ) -> Result<Self, Refused> {
        let (limits, scene) = (config.world_limits, source.read_from(origin, &config.world_limits)?);
        let mut meta = RoomMeta::new(host_key, signer, source.digest(&scene));
        meta.versions.is_pristine = true;
        let world = source.build(Some(scene), Setup { limits, origin, ..Setup::default() })?;
        Self::new(id, Loaded { meta, source, world, lost_edits: Vec::new() }, config, quota)
    }

    fn new(id: RoomId, loaded: Loaded, config: RoomConfig, mut quota: Box<dyn Quota>) -> Result<Self, Refused> {
        let Loaded { meta, source, world, lost_edits } = loaded;
        let counted_weight = world.weight();
        quota.reserve(counted_weight)?;
        let mut room = Self {
            saves: SaveSchedule::new(config.is_durable),
            unsaved_versions: Vec::new(),
            lost_edits,
            date: SystemTime::UNIX_EPOCH,
            pending: None,
            members: Members::default(),
            broadcast: Broadcast::new(),
            meter: Meter::new(meta.tick),
            outputs: Vec::new(),
            counted_weight,
            step_credit: 0.0,
            is_status_stale: false,
            is_stopping: false,
            id,
            config,
            quota,
            meta,
            source,
            timeline: Timeline::new(world),
        };
        room.sync_world();
        Ok(room)
    }

    /// Whether the room can take an input. It cannot while it waits for a new timeline, so that inputs keep their order.
    pub fn is_ready(&self) -> bool {
        self.pending.is_none()
    }

    /// Takes an input. The room must be [ready](Self::is_ready).
    pub fn handle(&mut self, input: Input) {
        debug_assert!(self.is_ready());
        match input {
            Input::Join(connection, request) => self.join(connection, request),
            Input::Client(connection, ClientAction::Command(request)) => self.socket_command(connection, request),
            Input::Client(connection, ClientAction::LetGo) => self.let_go(connection),
            Input::Client(connection, ClientAction::Leave) => self.remove_member(connection, None),
            Input::Command(request, caller, command) => self.http_command(request, &caller, command),
            Input::ReplaceScene(request, source, scene, origin) => self.replace_scene(request, source, scene, origin),
            Input::Save(request) => {
                self.saves.confirm_by_save((ReplyTo::Request(request), None));
                self.save(false);
            }
            Input::Stop { request, reason, saves } => {
                if saves {
                    self.saves.confirm_by_save((ReplyTo::Request(request), None));
                    self.save(true);
                } else {
                    self.outputs.push(Output::Reply(ReplyTo::Request(request), Ok(None)));
                }
                self.close_all(&reason);
            }
        }
    }

    /// Lets one sixtieth of a second pass, and returns what to send to everyone.
    pub fn tick(&mut self, tick: &Tick) -> TickOutput {
        self.meter.tick();
        self.update_limits();
        if !self.meta.paused && !tick.is_throttled {
            self.step_credit += self.meta.speed;
        }
        let has_stepped = self.step_credit >= 1.0;
        if has_stepped {
            self.step_credit -= 1.0;
            self.step();
        }
        self.send_status_if_stale();
        TickOutput { has_stepped, ..self.broadcast.output(tick, &mut self.timeline, &self.meta, self.members.len()) }
    }

    /// What the driver must do as a result of the calls so far.
    pub fn take_outputs(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.outputs)
    }

    /// Says that an [`Input::Stop`] is on its way. The room gives up the timeline that it waits for, and asks for no more.
    pub fn prepare_to_stop(&mut self) {
        self.is_stopping = true;
        self.cancel_pending(busy());
    }

    /// The room's id.
    pub fn id(&self) -> &RoomId {
        &self.id
    }

    /// The server's settings for this room.
    pub fn config(&self) -> &RoomConfig {
        &self.config
    }

    /// The world as it is now.
    pub fn world(&self) -> &World {
        self.timeline.world()
    }

    /// The hash of the host's key.
    pub fn host_key(&self) -> &KeyHash {
        &self.meta.host_key
    }

    /// Whether this is a host key of the room.
    pub fn check_key(&self, key: &str) -> Result<(), Refused> {
        self.meta.host_key.check(key, self.config.operator_key.as_ref())
    }

    /// Whether someone with this key or player's token may read the room's state, scene and history.
    pub fn check_reader(&self, secret: Option<&str>) -> Result<(), Refused> {
        admission::check_reader(secret, &self.meta, &self.config)
    }

    /// Every body's exact state.
    pub fn state(&self) -> State {
        State { tick: self.meta.tick, bodies: self.world().body_states() }
    }

    /// A quick copy of the world, from which another thread can make a scene.
    pub fn world_snapshot(&self) -> WorldSnapshot {
        self.world().snapshot()
    }

    /// The recent past, which another thread can replay.
    pub fn history(&self) -> History {
        self.timeline.history()
    }

    /// The same, to be sampled for graphs of the room and of one body.
    pub fn sampler(&self, body: Option<BodyId>) -> Sampler {
        self.meter.sampler(self.history(), body)
    }

    fn step(&mut self) {
        self.timeline.step();
        self.meter.note_step(self.timeline.world());
        self.meta.tick += 1;
        let now = self.meta.tick;
        self.stop_awaiting(|_, until| until <= now);
        self.remove_absent_guests_ties_and_water();
        self.broadcast.note_change();
        // After a crash the tick is worked out from the time, so it alone is no reason to save.
        if !self.world().is_at_rest() {
            self.saves.note_change();
        }
    }

    /// For a change that viewers see and that must be saved.
    fn note_change(&mut self) {
        self.broadcast.note_change();
        self.saves.note_change();
    }
}

/// The refusal of a room that has too much to do, or is stopping.
pub fn busy() -> Refused {
    ErrorCode::Busy.because("the room cannot take this right now").retry_in(1.0)
}
