//! Decides what a room shows after each pulse, and hands it to the publisher.

use std::sync::Arc;
use std::time::Duration;

use ballroom_protocol::message::{Heartbeat, ServerMessage};

use super::Room;
use crate::feed::{Feed, Parcel, Publisher};
use crate::pool::PULSE_RATE;
use crate::services::Services;

/// Up to this many bodies, a room sends a snapshot on every tick; beyond it, on every other.
const SMALL_ROOM: usize = 600;

/// Body states a second on the plain stream, which comes to about 2 MB/s.
const PLAIN_STATES_PER_SECOND: usize = 30_000;

const RATE: f32 = PULSE_RATE as f32;

pub struct Output {
    feed: Arc<Feed>,
    publisher: Publisher,
    /// The part of a snapshot that the pulses since the last one have earned.
    snapshot_credit: f32,
    is_state_stale: bool,
    state_due: u64,
    heartbeat_due: u64,
    /// A moving average of how long a tick takes.
    tick_time: Duration,
}

impl Output {
    pub fn new(feed: Arc<Feed>, services: &Services) -> Self {
        Self {
            publisher: Publisher::start(feed.clone(), &services.pool),
            feed,
            snapshot_credit: 1.0,
            is_state_stale: true,
            state_due: 0,
            heartbeat_due: 0,
            tick_time: Duration::ZERO,
        }
    }

    pub fn note_tick_time(&mut self, time: Duration) {
        self.tick_time = (self.tick_time * 15 + time) / 16;
    }

    pub fn show(&mut self, room: &mut Room, pulse: u64) {
        let world = room.timeline.world_mut();
        let bodies = world.body_count();
        let rate = world.snapshot_rate().unwrap_or(if bodies <= SMALL_ROOM { RATE } else { RATE / 2.0 });
        let mut parcel = Parcel {
            pulse,
            rate: if room.charter.paused { 0.0 } else { rate.min(RATE * room.charter.speed) },
            notices: world.take_events().into_iter().map(ServerMessage::Event).collect(),
            ..Parcel::default()
        };
        let is_heartbeat = pulse >= self.heartbeat_due;
        if is_heartbeat {
            self.heartbeat_due = pulse + PULSE_RATE;
            parcel.notices.insert(0, self.heartbeat(room));
        }

        self.is_state_stale |= room.has_changed;
        self.snapshot_credit += rate / RATE;
        // A heartbeat repeats a paused picture, for the slow tracks that skipped its last change.
        let has_news = room.has_changed || is_heartbeat || self.feed.wants_keyframe();
        if self.snapshot_credit < 0.999 {
            room.has_changed |= is_heartbeat && room.charter.paused;
        } else if has_news {
            self.snapshot_credit -= 1.0;
            self.take_pictures(room, &mut parcel, is_heartbeat);
        } else {
            self.snapshot_credit = 1.0 - rate / RATE;
        }

        if std::mem::take(&mut room.seats.is_status_stale) {
            room.seats.iter().for_each(|seat| seat.line.send(room.status(seat.is_host)));
        }
        if parcel.frame.is_some() || parcel.state.is_some() || !parcel.notices.is_empty() {
            self.publisher.publish(parcel);
        }
    }

    fn take_pictures(&mut self, room: &mut Room, parcel: &mut Parcel, is_heartbeat: bool) {
        room.has_changed = false;
        let mut applied = std::mem::take(&mut room.applied);
        if self.feed.has_compact_readers() || is_heartbeat {
            // Only each player's latest is kept.
            applied.reverse();
            applied.sort_by_key(|(player, _)| *player);
            applied.dedup_by_key(|(player, _)| *player);
            let frame = parcel.frame.insert(room.timeline.world_mut().frame());
            (frame.tick, frame.applied) = (room.charter.tick, applied);
        }
        if self.is_state_stale && parcel.pulse >= self.state_due && self.feed.has_plain_readers() {
            self.is_state_stale = false;
            self.state_due =
                parcel.pulse + (room.world().body_count() as u64 * PULSE_RATE) / PLAIN_STATES_PER_SECOND as u64;
            parcel.state = Some(ServerMessage::State(room.state()));
        }
    }

    fn heartbeat(&self, room: &Room) -> ServerMessage {
        let (back, forward) = room.timeline.reach();
        ServerMessage::Heartbeat(Heartbeat {
            viewers: room.seats.len() as u32,
            tick_ms: self.tick_time.as_secs_f32() * 1000.0,
            rewindable: back as f32 / RATE,
            rewound: forward as f32 / RATE,
        })
    }
}
