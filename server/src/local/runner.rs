//! The driver of one room: it gives the room its requests and the time, and carries out its outputs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;
use ballroom_room::{
    BuiltTimeline, ClientAction, Confirmation, Input, Output, PendingRecord, Record, RecordKind, Records, Room,
    TICK_RATE, Tick, TimelineJob,
};
use cpu_time::ThreadTime;
use crossbeam_channel::{Receiver, TryRecvError};
use parking_lot::Mutex;

use super::inbox::{Inbox, RoomRequest};
use super::recipients::Recipients;
use crate::accounts::CpuShare;
use crate::errors;
use crate::feed::{Feed, Publisher};
use crate::nats::lease::Lease;
use crate::scheduler::{HEAVY_RUN, Job, Next, Scheduler};
use crate::services::Services;
use crate::store::{Change, Store, StoreError, StoredRoom};

/// The most ticks that a late room runs back to back. Older ones are dropped, so its time slows instead of racing.
const CATCH_UP: u64 = 6;

/// How long requests may hold up a tick. The rest wait for the next one.
const REQUEST_TIME: Duration = Duration::from_millis(8);

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICK_RATE);

/// A room that panics twice within this many ticks comes back paused, since its next step may be the cause.
const REPEATED_PANIC: u64 = 10 * TICK_RATE;

/// What all the rooms of a process run on.
#[derive(Clone)]
pub struct RoomServices {
    pub services: Arc<Services>,
    pub store: Store,
    pub scheduler: Scheduler,
    /// In a cluster, rooms run only while this is held.
    pub lease: Option<Arc<Lease>>,
}

pub struct Runner {
    room: Room,
    cpu: Arc<CpuShare>,
    environment: RoomServices,
    inbox: Arc<Inbox>,
    recipients: Recipients,
    feed: Arc<Feed>,
    publisher: Publisher,
    /// The outcomes of writes, as the storage thread reports them.
    stored: Arc<Mutex<Vec<(RecordKind, bool)>>>,
    building: Option<Receiver<Result<BuiltTimeline, Refused>>>,
    /// The last clock tick that the room has been given.
    clock: Option<u64>,
    /// Spent on requests that did not wait for a tick. It counts towards the next one.
    time_between_ticks: Duration,
    mean_tick_time: Duration,
    last_panic: Option<u64>,
    is_suspended: bool,
    /// The room's part of the gauge of bodies.
    counted_bodies: usize,
}

impl Job for Runner {
    fn run(&mut self, clock: u64) -> Next {
        // Another node may be running this room by now.
        if self.environment.lease.as_ref().is_some_and(|lease| lease.holder().is_none()) {
            return self.end(&errors::restarting());
        }
        // Reading the CPU clock is a system call, so it is left out for rooms that no share applies to.
        let (started, cpu_started) = (Instant::now(), self.cpu.account.address.map(|_| ThreadTime::now()));
        let next =
            catch_unwind(AssertUnwindSafe(|| self.advance(clock, started))).unwrap_or_else(|_| self.recover(clock));
        if let Some(cpu_started) = cpu_started {
            // A heavy world's step is shared with Rayon's threads, whose time this thread's clock does not show.
            self.cpu.charge(if self.mean_tick_time > HEAVY_RUN { started.elapsed() } else { cpu_started.elapsed() });
        }
        self.count_bodies(self.room.world().body_count());
        next
    }
}

impl Runner {
    pub fn new(room: Room, cpu: Arc<CpuShare>, inbox: Arc<Inbox>, feed: Arc<Feed>, environment: RoomServices) -> Self {
        environment.services.metrics.rooms.inc();
        report_lost_edits(&room);
        Self {
            publisher: Publisher::start(feed.clone(), &environment.scheduler),
            room,
            cpu,
            environment,
            inbox,
            recipients: Recipients::default(),
            feed,
            stored: Arc::default(),
            building: None,
            clock: None,
            time_between_ticks: Duration::ZERO,
            mean_tick_time: Duration::ZERO,
            last_panic: None,
            is_suspended: false,
            counted_bodies: 0,
        }
    }

    /// Serves the waiting requests, and then runs one tick if one is due.
    fn advance(&mut self, now: u64, started: Instant) -> Next {
        self.room.set_date(SystemTime::now());
        if self.inbox.holds_stop() {
            self.room.prepare_to_stop();
        }
        while self.collect_results()
            && started.elapsed() < REQUEST_TIME
            && let Some(request) = self.inbox.pop()
        {
            let next = self.serve(request);
            self.carry_out_outputs();
            if next == Next::End {
                return next;
            }
        }
        if self.is_suspended {
            self.clock = None;
            return Next::Wait;
        }

        let is_throttled = self.cpu.is_throttled();
        let last = *self.clock.get_or_insert(now);
        let due = (last < now).then(|| (last + 1).max((now + 1).saturating_sub(CATCH_UP)));
        let has_stepped = due.is_some_and(|clock| self.tick(clock, is_throttled));
        if !is_throttled {
            self.room.save_if_due(now);
        }
        self.carry_out_outputs();

        self.time_between_ticks += started.elapsed();
        let Some(clock) = due else { return Next::Wait };
        let time = std::mem::take(&mut self.time_between_ticks);
        if has_stepped {
            self.measure(time, clock - last - 1);
        }
        if clock < now { Next::Repeat } else { Next::Wait }
    }

    /// Returns whether the world stepped.
    fn tick(&mut self, clock: u64, is_throttled: bool) -> bool {
        self.clock = Some(clock);
        let tick = Tick { clock, demand: self.feed.demand(), mean_duration: self.mean_tick_time, is_throttled };
        let output = self.room.tick(&tick);
        // A client learns of a new size or a pause before it sees the frame.
        self.carry_out_outputs();
        let has_stepped = output.has_stepped;
        if !output.is_empty() {
            self.publisher.publish(output);
        }
        has_stepped
    }

    fn serve(&mut self, request: RoomRequest) -> Next {
        let is_save = matches!(request, RoomRequest::Call(_, Input::Save(_), _));
        let is_stop = matches!(request, RoomRequest::Call(_, Input::Stop { .. }, _));
        self.is_suspended &= is_save;
        match request {
            RoomRequest::Join(request, sender) => {
                let connection = sender.connection;
                self.recipients.connections.insert(connection, sender);
                self.room.handle(Input::Join(connection, request));
            }
            RoomRequest::Client(connection, action) => {
                if let ClientAction::Leave = action {
                    self.recipients.connections.remove(&connection);
                }
                self.room.handle(Input::Client(connection, action));
            }
            RoomRequest::Call(id, input, reply) => {
                self.recipients.requests.insert(id, reply);
                self.room.handle(input);
            }
            RoomRequest::Read(look) => look(&self.room),
            RoomRequest::Suspend => self.is_suspended = true,
        }
        if is_stop { Next::End } else { Next::Wait }
    }

    /// Gives the room what other threads have finished for it. Returns whether it can take a request.
    fn collect_results(&mut self) -> bool {
        self.stored.lock().drain(..).for_each(|(kind, succeeded)| self.room.stored(kind, succeeded));
        match self.building.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => {}
            Some(built) => {
                self.building = None;
                self.room.timeline_built(built.unwrap_or_else(|_| Err(errors::panicked())));
                self.carry_out_outputs();
            }
        }
        self.room.is_ready()
    }

    fn carry_out_outputs(&mut self) {
        for output in self.room.take_outputs() {
            let connections = &mut self.recipients.connections;
            match output {
                Output::Send(to, message) => _ = connections.get(&to).map(|sender| sender.send(message)),
                Output::Close(to, reason) => _ = connections.remove(&to).map(|sender| sender.close(reason)),
                Output::Reply(to, result) => _ = self.recipients.responder(to).map(|responder| responder.send(result)),
                Output::Store(record, confirmations) => self.store(*record, confirmations),
                Output::Build(job) => self.build(job),
                Output::Discard(timeline) => _ = self.environment.scheduler.run_in_background(|| drop(timeline)),
            }
        }
    }

    /// The storage thread encodes the record and sends the replies, so neither waits for the room's next tick.
    fn store(&mut self, record: PendingRecord, confirmations: Vec<Confirmation>) {
        let replies = confirmations.into_iter().filter_map(|(to, id)| Some((self.recipients.responder(to)?, id)));
        let (replies, stored) = (replies.collect::<Vec<_>>(), self.stored.clone());
        let (kind, taken) = (record.kind(), SystemTime::now());
        let change = move || match record.encode(taken) {
            Record::Save { scene, save, versions } => Change::Save { scene, save, versions },
            Record::Edit(edit) => Change::Append(edit),
        };
        self.environment.store.submit(self.room.id(), change, move |result| {
            stored.lock().push((kind, result.is_ok()));
            for (responder, id) in replies {
                responder.send(result.clone().map(|()| id).map_err(StoreError::not_saved));
            }
        });
    }

    fn build(&mut self, job: TimelineJob) {
        let (cpu, store, id) = (self.cpu.clone(), self.environment.store.clone(), self.room.id().clone());
        let read_version = move |number| {
            let unreadable =
                |error| ErrorCode::Internal.because(format_args!("version {number} is unreadable: {error}"));
            let found = store.load_version_blocking(&id, number).map_err(unreadable)?;
            found.ok_or_else(|| ErrorCode::NotFound.because(format_args!("the store has lost version {number}")))
        };
        self.building = Some(self.environment.scheduler.run_in_background(move || {
            let started = Instant::now();
            // It may have been queued behind others of the same account.
            let built = cpu.check().and_then(|()| job.run(read_version));
            cpu.charge(started.elapsed());
            built
        }));
    }

    fn measure(&mut self, time: Duration, dropped_ticks: u64) {
        let metrics = &self.environment.services.metrics;
        metrics.tick_seconds.observe(time.as_secs_f64());
        metrics.tick_overruns.inc_by(u64::from(time > TICK));
        metrics.ticks_dropped.inc_by(dropped_ticks);
        self.mean_tick_time = (self.mean_tick_time * 15 + time) / 16;
    }

    fn count_bodies(&mut self, bodies: usize) {
        let before = std::mem::replace(&mut self.counted_bodies, bodies);
        self.environment.services.metrics.bodies.inc_by(bodies as i64 - before as i64);
    }

    fn end(&mut self, reason: &Refused) -> Next {
        self.room.close_all(reason);
        self.carry_out_outputs();
        Next::End
    }

    /// After a panic the world cannot be trusted. It is replaced by its last save, and everyone stays connected.
    fn recover(&mut self, clock: u64) -> Next {
        self.environment.services.metrics.room_panics.inc();
        let pauses = self.last_panic.replace(clock).is_some_and(|last| clock < last + REPEATED_PANIC);
        let restored = catch_unwind(AssertUnwindSafe(|| self.reload(pauses)));
        match restored.unwrap_or_else(|_| Err(ErrorCode::Internal.because("the room has failed"))) {
            Ok(()) => {
                tracing::error!(room = %self.room.id(), paused = pauses, "a room panicked and was restored");
                Next::Wait
            }
            Err(reason) => {
                tracing::error!(room = %self.room.id(), %reason, "a room panicked and could not be restored");
                self.end(&reason)
            }
        }
    }

    fn reload(&mut self, pauses: bool) -> Result<(), Refused> {
        self.room.refuse_waiting();
        self.carry_out_outputs();
        // All that can be left is the request that caused the panic.
        self.recipients.requests.clear();
        self.building = None;
        let stored = self.environment.store.load_blocking(self.room.id()).map_err(StoreError::not_loaded)?;
        let stored = stored.ok_or_else(|| errors::no_such_room(self.room.id()))?;
        // The load was queued behind every write.
        self.stored.lock().clear();
        self.room.recover(records(&stored), SystemTime::now(), pauses).inspect(|()| report_lost_edits(&self.room))
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.inbox.close();
        self.count_bodies(0);
        self.environment.services.metrics.rooms.dec();
    }
}

fn report_lost_edits(room: &Room) {
    for cause in room.lost_edits() {
        tracing::error!(room = %room.id(), cause, "a confirmed edit could not be made again after a restart");
    }
}

pub fn records(StoredRoom { scene, save, edits, unsaved_runs, .. }: &StoredRoom) -> Records<'_> {
    Records { scene, save, edits, unsaved_runs: *unsaved_runs }
}
