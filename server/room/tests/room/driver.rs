//! A room's driver whose clock, store and background thread move only when a test says so.

use std::collections::{HashMap, VecDeque};
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use ballroom_protocol::command::Request;
use ballroom_protocol::message::{Refused, ServerMessage, Welcome};
use ballroom_protocol::{BodyId, ErrorCode};
use ballroom_room::*;
use serde_json::{Value, json};

pub const KEY: &str = "the host's key";

/// What a room has reserved, and what it may.
pub struct Allowances {
    pub reserved: usize,
    pub ceiling: usize,
    pub history: usize,
    pub storage_left: usize,
}

#[derive(Clone)]
struct SharedQuota(Arc<Mutex<Allowances>>);

impl SharedQuota {
    fn ample() -> Self {
        Self(Arc::new(Mutex::new(Allowances { reserved: 0, ceiling: 1 << 30, history: 0, storage_left: 1 << 30 })))
    }
}

impl Quota for SharedQuota {
    fn reserve(&mut self, weight: usize) -> Result<(), Refused> {
        let mut quota = self.0.lock().unwrap();
        (weight <= quota.ceiling).then(|| quota.reserved = weight).ok_or(ErrorCode::Quota.because("bodies"))
    }

    fn ceiling(&self) -> usize {
        self.0.lock().unwrap().ceiling
    }

    fn reserve_history(&mut self, weight: usize) -> usize {
        self.0.lock().unwrap().history = weight;
        weight
    }

    fn reserve_storage(&mut self, bytes: usize) -> Result<(), Refused> {
        let left = self.storage_left().checked_sub(bytes).ok_or(ErrorCode::Quota.because("storage"))?;
        self.0.lock().unwrap().storage_left = left;
        Ok(())
    }

    fn storage_left(&self) -> usize {
        self.0.lock().unwrap().storage_left
    }

    fn check_cpu(&self) -> Result<(), Refused> {
        Ok(())
    }
}

#[derive(Clone, Default)]
pub struct Stored {
    pub scene: Vec<u8>,
    pub save: Vec<u8>,
    pub edits: Vec<Vec<u8>>,
    pub versions: HashMap<u32, Vec<u8>>,
}

pub struct Driver {
    pub room: Room,
    pub quota: Arc<Mutex<Allowances>>,
    pub clock: u64,
    pub stored: Stored,
    /// Records that have not reached the store.
    pub writes: VecDeque<(PendingRecord, Vec<Confirmation>, SystemTime)>,
    pub jobs: Vec<TimelineJob>,
    pub heard: HashMap<ConnectionId, Vec<ServerMessage>>,
    pub closed: HashMap<ConnectionId, Refused>,
    pub replies: Vec<(ReplyTo, CommandResult)>,
    last_id: u32,
}

pub fn config() -> RoomConfig {
    RoomConfig {
        world_limits: Default::default(),
        max_clients: 100,
        max_guest_weight: 100,
        operator_key: None,
        url: None,
        scenes: NamedScenes::default(),
        is_durable: true,
        may_move: false,
    }
}

/// One ball that drifts to the right at 1 m/s.
pub fn drifting() -> Value {
    let ball = json!({ "name": "ball", "shape": { "circle": 0.5 }, "position": [2, 9], "velocity": [1, 0] });
    json!({ "world": { "size": [200, 18], "gravity": [0, 0] }, "bodies": [ball] })
}

pub fn spawn(x: f32) -> Value {
    json!({ "type": "spawn", "body": { "shape": { "circle": 0.2 }, "position": [x, 3] } })
}

pub fn host() -> Caller {
    Caller { address: None, key: Some(KEY.into()) }
}

pub fn guest(number: u8) -> Caller {
    Caller { address: Some(IpAddr::from([192, 0, 2, number])), key: None }
}

fn time_at(clock: u64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(clock) / TICK_RATE as u32
}

impl Driver {
    pub fn new(scene: Value) -> Self {
        Self::with("lab", scene, config())
    }

    pub fn with(id: &str, scene: Value, config: RoomConfig) -> Self {
        let source = SceneSource::File { name: "scene.json".into(), text: scene.to_string().into() };
        let (key, signer, quota) = (KeyHash::of(KEY), TokenSigner::new("secret"), SharedQuota::ample());
        let room =
            Room::create(id.parse().unwrap(), source, Origin::Visitor, key, signer, config, Box::new(quota.clone()))
                .unwrap();
        let stored = Stored { scene: room.encode_scene(), save: room.encode_save(time_at(0)), ..Stored::default() };
        Self::around(room, quota, 0, stored)
    }

    /// The room that the store holds, `seconds` from now.
    pub fn after_crash(&self, seconds: u64) -> Self {
        let (Stored { scene, save, edits, .. }, clock) = (&self.stored, self.clock + seconds * TICK_RATE);
        let (id, records) = (self.room.id().clone(), Records { scene, save, edits, unsaved_runs: 0 });
        let quota = SharedQuota::ample();
        let room =
            Room::restore(id, records, time_at(clock), self.room.config().clone(), Box::new(quota.clone())).unwrap();
        Self::around(room, quota, clock, self.stored.clone())
    }

    fn around(room: Room, SharedQuota(quota): SharedQuota, clock: u64, stored: Stored) -> Self {
        let (writes, jobs, heard, closed, replies) = Default::default();
        Self { room, quota, clock, stored, writes, jobs, heard, closed, replies, last_id: 0 }
    }

    pub fn handle(&mut self, input: Input) {
        self.room.handle(input);
        self.collect();
    }

    /// One tick, with a reader of every stream.
    pub fn tick(&mut self) -> TickOutput {
        self.clock += 1;
        let demand = Demand { compact: true, keyframe: false, plain: true };
        let output = self.room.tick(&Tick { clock: self.clock, demand, ..Tick::default() });
        self.collect();
        output
    }

    /// Runs with a store that takes each record at once. Returns how many it took.
    pub fn run(&mut self, ticks: u64) -> usize {
        (0..ticks).map(|_| (self.tick(), self.write_all(true)).1).sum()
    }

    /// Has the store take, or fail, the oldest record.
    pub fn write(&mut self, succeeds: bool) -> RecordKind {
        let (record, confirmations, taken) = self.writes.pop_front().expect("a record is waiting");
        let kind = record.kind();
        match record.encode(taken) {
            _ if !succeeds => {}
            Record::Edit(edit) => self.stored.edits.push(edit),
            Record::Save { scene, save, versions } => {
                let old = std::mem::take(&mut self.stored);
                self.stored = Stored { scene: scene.unwrap_or(old.scene), save, edits: Vec::new(), ..old };
                if let Some(VersionChanges { added, kept }) = versions {
                    self.stored.versions.retain(|number, _| kept.contains(number));
                    self.stored.versions.extend(added);
                }
            }
        }
        self.room.stored(kind, succeeds);
        let result = |id| if succeeds { Ok(id) } else { Err(ErrorCode::NotSaved.because("the disk is full")) };
        self.replies.extend(confirmations.into_iter().map(|(to, id)| (to, result(id))));
        self.collect();
        kind
    }

    pub fn write_all(&mut self, succeeds: bool) -> usize {
        std::iter::from_fn(|| (!self.writes.is_empty()).then(|| self.write(succeeds))).count()
    }

    pub fn build_all(&mut self) {
        while let Some(job) = self.jobs.pop() {
            self.room.timeline_built(job.run(|number| Ok(self.stored.versions[&number].clone())));
            self.collect();
        }
    }

    pub fn join(&mut self, link: u32, request: JoinRequest) -> Result<(ConnectionId, Welcome), ErrorCode> {
        self.last_id += 1;
        let connection = ConnectionId { link, number: self.last_id };
        self.handle(Input::Join(connection, request));
        match self.heard.get(&connection).map(Vec::as_slice) {
            Some([ServerMessage::Welcome(welcome), ServerMessage::Room(_), ..]) => Ok((connection, welcome.clone())),
            _ => Err(self.closed[&connection].code),
        }
    }

    pub fn member(&mut self, caller: Caller) -> ConnectionId {
        self.join(0, JoinRequest { caller, ..JoinRequest::default() }).unwrap().0
    }

    pub fn send(&mut self, connection: ConnectionId, seq: Option<u64>, command: Value) {
        let command = serde_json::from_value(command).unwrap();
        self.handle(Input::Client(connection, ClientAction::Command(Request { seq, command })));
    }

    /// Sends a command over HTTP, and does nothing that it waits for.
    pub fn begin(&mut self, caller: Caller, command: Value) -> ReplyTo {
        self.last_id += 1;
        let id = RequestId(self.last_id.into());
        self.handle(Input::Command(id, caller, serde_json::from_value(command).unwrap()));
        ReplyTo::Request(id)
    }

    /// Sends a command over HTTP, and sees it to its reply.
    pub fn command(&mut self, caller: Caller, command: Value) -> Result<Option<BodyId>, ErrorCode> {
        let to = self.begin(caller, command);
        self.build_all();
        self.write_all(true);
        self.reply(to).expect("it has a reply")
    }

    pub fn reply(&self, to: ReplyTo) -> Option<Result<Option<BodyId>, ErrorCode>> {
        self.replies.iter().rfind(|reply| reply.0 == to).map(|reply| reply.1.clone().map_err(|refused| refused.code))
    }

    /// Where the first body is, from left to right.
    pub fn x(&self) -> f32 {
        self.room.state().bodies[0].position[0]
    }

    fn collect(&mut self) {
        self.room.save_if_due(self.clock);
        for output in self.room.take_outputs() {
            match output {
                Output::Send(to, message) => self.heard.entry(to).or_default().push(*message),
                Output::Close(to, reason) => _ = self.closed.insert(to, reason),
                Output::Reply(to, result) => self.replies.push((to, result)),
                Output::Store(record, confirmations) => {
                    self.writes.push_back((*record, confirmations, time_at(self.clock)))
                }
                Output::Build(job) => self.jobs.push(job),
                Output::Discard(_) => {}
            }
        }
    }
}
