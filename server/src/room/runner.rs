//! The tick loop: take the waiting requests, step, show, save.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;

use super::Room;
use super::handle::Inbox;
use super::output::Output;
use super::request::Request;
use super::venue::Act;
use crate::feed::Feed;
use crate::pool::{Job, PULSE_RATE, Then};
use crate::refusal::{restarting, unreadable};

/// The most ticks that a late room runs back to back. Older ones are dropped, so its time slows instead of racing.
const CATCH_UP: u64 = 6;

/// How long requests may hold up a tick. The rest wait for the next one.
const REQUEST_TIME: Duration = Duration::from_millis(8);

const TICK: Duration = Duration::from_nanos(1_000_000_000 / PULSE_RATE);

/// A room that panics twice within this many pulses comes back paused, since its next step may be the cause.
const RELAPSE: u64 = 10 * PULSE_RATE;

pub struct Runner {
    room: Room,
    inbox: Arc<Inbox>,
    output: Output,
    /// The last pulse that the room has lived through.
    pulse: Option<u64>,
    /// Spent on requests that did not wait for a pulse. It counts towards the next tick.
    time_between_ticks: Duration,
    last_panic: Option<u64>,
    is_dozing: bool,
    /// The room's part of the gauge of bodies.
    counted_bodies: usize,
}

impl Job for Runner {
    fn run(&mut self, pulse: u64) -> Then {
        // Another node may be running this room by now.
        if self.room.services.lease.as_ref().is_some_and(|lease| lease.holder().is_none()) {
            return self.end(&restarting());
        }
        let (started, account) = (Instant::now(), self.room.owner.visitor.clone());
        self.room.is_in_debt = !account.room_time.is_solvent();
        let then = catch_unwind(AssertUnwindSafe(|| self.turn(pulse, started))).unwrap_or_else(|_| self.recover(pulse));
        account.room_time.charge(started.elapsed().as_secs_f64());
        self.count_bodies(self.room.world().body_count());
        then
    }
}

impl Runner {
    pub fn new(room: Room, inbox: Arc<Inbox>, feed: Arc<Feed>) -> Self {
        room.services.metrics.rooms.inc();
        Self {
            output: Output::new(feed, &room.services),
            room,
            inbox,
            pulse: None,
            time_between_ticks: Duration::ZERO,
            last_panic: None,
            is_dozing: false,
            counted_bodies: 0,
        }
    }

    fn turn(&mut self, now: u64, started: Instant) -> Then {
        if self.inbox.holds_stop() {
            self.room.prepare_to_stop();
        }
        while started.elapsed() < REQUEST_TIME
            && self.room.is_ready()
            && let Some(request) = self.inbox.pop()
        {
            if self.serve(request) == Then::End {
                return Then::End;
            }
        }

        if self.is_dozing {
            self.pulse = None;
            return Then::Rest;
        }
        let last = *self.pulse.get_or_insert(now);
        if last >= now {
            self.room.save_if_due(now);
            self.time_between_ticks += started.elapsed();
            return Then::Rest;
        }
        let pulse = (last + 1).max((now + 1).saturating_sub(CATCH_UP));
        self.pulse = Some(pulse);
        let has_stepped = self.room.pass_time();
        self.output.show(&mut self.room, pulse);
        self.room.save_if_due(now);
        let time = started.elapsed() + std::mem::take(&mut self.time_between_ticks);
        if has_stepped {
            self.measure(time, pulse - last - 1);
        }
        if pulse < now { Then::Repeat } else { Then::Rest }
    }

    fn serve(&mut self, request: Request) -> Then {
        let room = &mut self.room;
        self.is_dozing = matches!(request, Request::Doze) || self.is_dozing && matches!(request, Request::Save(_));
        match request {
            Request::Doze => {}
            Request::Join(arrival, line) => room.admit(arrival, &line).unwrap_or_else(|refused| line.close(refused)),
            Request::Socket(socket, Act::Command(request)) => room.command_from_socket(socket, request),
            Request::Socket(socket, Act::LetGo) => room.let_go(socket),
            Request::Socket(socket, Act::Leave) => room.dismiss(socket, None),
            Request::HttpCommand { from, is_host, command, reply } => {
                room.command_from_http(from, is_host, command, reply)
            }
            Request::Replace(source, scene, reply) => room.replace(source, scene, reply),
            Request::Read(look) => look(room),
            Request::Save(reply) => {
                room.saver.confirm_by_save(None, reply);
                room.save(false);
            }
            Request::Stop { reason, saves, reply } => {
                if saves {
                    room.saver.confirm_by_save(None, reply);
                    room.save(true);
                } else {
                    reply.send(Ok(None));
                }
                return self.end(&reason);
            }
            #[cfg(test)]
            Request::Panic => panic!("a test asked for this"),
        }
        Then::Rest
    }

    fn measure(&mut self, time: Duration, dropped_ticks: u64) {
        let metrics = &self.room.services.metrics;
        metrics.tick_seconds.observe(time.as_secs_f64());
        metrics.tick_overruns.inc_by(u64::from(time > TICK));
        metrics.ticks_dropped.inc_by(dropped_ticks);
        self.output.note_tick_time(time);
    }

    fn count_bodies(&mut self, bodies: usize) {
        let before = std::mem::replace(&mut self.counted_bodies, bodies);
        self.room.services.metrics.bodies.inc_by(bodies as i64 - before as i64);
    }

    fn end(&self, reason: &Refused) -> Then {
        self.room.seats.iter().for_each(|seat| seat.line.close(reason.clone()));
        Then::End
    }

    /// After a panic the world cannot be trusted. It is replaced by its last save, and everyone stays connected.
    fn recover(&mut self, pulse: u64) -> Then {
        self.room.services.metrics.room_panics.inc();
        let has_relapsed = self.last_panic.replace(pulse).is_some_and(|last| pulse < last + RELAPSE);
        let restored = catch_unwind(AssertUnwindSafe(|| self.restore(has_relapsed)));
        match restored.unwrap_or_else(|_| Err(ErrorCode::Internal.because("the room has failed"))) {
            Ok(()) => {
                tracing::error!(room = %self.room.id, paused = has_relapsed, "a room panicked and was restored");
                Then::Rest
            }
            Err(reason) => {
                tracing::error!(room = %self.room.id, %reason, "a room panicked and could not be restored");
                self.end(&reason)
            }
        }
    }

    fn restore(&mut self, pauses: bool) -> Result<(), Refused> {
        let (old, failed) =
            (&mut self.room, ErrorCode::Internal.because("the room failed, and is back at its last save"));
        old.give_up_waiting(failed.clone());
        old.saver.refuse_waiting(&failed);
        let stored = old.services.store.load_blocking(&old.id).map_err(unreadable)?;
        let stored = stored.ok_or_else(|| ErrorCode::NoSuchRoom.because("the room is not in the store"))?;
        let mut room = Room::restore(old.id.clone(), &stored, old.owner.hand_over(), old.services.clone())?;
        room.timeline.world_mut().skip_body_ids_to(old.world().next_body_id());
        room.charter = super::Charter { first_body: room.charter.first_body, ..old.charter.clone() };
        room.charter.paused |= pauses;
        room.seats = std::mem::take(&mut old.seats);
        room.populate();
        room.announce_status();
        self.room = room;
        Ok(())
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.inbox.close();
        self.count_bodies(0);
        self.room.services.metrics.rooms.dec();
    }
}
