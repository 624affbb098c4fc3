//! Encodes what a room shows. It is a job of its own, so a big room encodes one tick while it steps the next.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use ballroom_protocol::event::Event;
use ballroom_protocol::frame::Frame;
use ballroom_protocol::message::ServerMessage;
use parking_lot::Mutex;

use super::tracks::{Tracks, carry_over};
use super::{CATCH_UP_BYTES, Feed, bells};
use crate::framing;
use crate::metrics::Metrics;
use crate::pool::{self, Job, Pool, Task, Then};

/// Parcels that may wait to be encoded. Past this they are merged, and the room's snapshot rate drops.
const BACKLOG: usize = 6;

/// The most events in one parcel. A pile of bodies that all report their contacts could bury every client.
const NOTICES_PER_PARCEL: usize = 256;

/// What a room has to show after one pulse.
#[derive(Default)]
pub struct Parcel {
    pub pulse: u64,
    /// The snapshots per second that the room sends at present.
    pub rate: f32,
    pub frame: Option<Frame>,
    pub state: Option<ServerMessage>,
    pub notices: Vec<ServerMessage>,
}

impl Parcel {
    fn absorb(&mut self, older: Self) {
        match (&mut self.frame, older.frame) {
            (Some(frame), Some(mut older)) => carry_over(&mut older, frame),
            (frame, older) => *frame = frame.take().or(older),
        }
        self.state = self.state.take().or(older.state);
        self.notices.splice(..0, older.notices);
    }
}

/// The room's end of a feed.
pub struct Publisher {
    backlog: Arc<Mutex<VecDeque<Parcel>>>,
    task: Arc<Task>,
}

impl Publisher {
    pub fn start(feed: Arc<Feed>, pool: &Pool, metrics: Arc<Metrics>) -> Self {
        let backlog = Arc::<Mutex<_>>::default();
        let cores = pool::cores() as f32;
        let job = Encoding { feed, backlog: backlog.clone(), tracks: Default::default(), turn: 0, cores, metrics };
        Self { backlog, task: pool.add(job) }
    }

    pub fn publish(&self, mut parcel: Parcel) {
        let mut backlog = self.backlog.lock();
        if backlog.len() == BACKLOG {
            parcel.absorb(backlog.pop_back().unwrap_or_default());
        }
        parcel.notices.truncate(NOTICES_PER_PARCEL);
        backlog.push_back(parcel);
        drop(backlog);
        self.task.wake();
    }
}

struct Encoding {
    feed: Arc<Feed>,
    backlog: Arc<Mutex<VecDeque<Parcel>>>,
    tracks: Tracks,
    turn: usize,
    cores: f32,
    metrics: Arc<Metrics>,
}

impl Job for Encoding {
    fn run(&mut self, _: u64) -> Then {
        let Some(parcel) = self.backlog.lock().pop_front() else { return Then::Rest };
        if catch_unwind(AssertUnwindSafe(|| self.deliver(parcel))).is_err() {
            // A new encoder starts with a keyframe, which any client can follow.
            self.tracks = Default::default();
            self.metrics.room_panics.inc();
        }
        if self.backlog.lock().is_empty() { Then::Rest } else { Then::Repeat }
    }
}

impl Encoding {
    fn announce(&self, notices: &[ServerMessage]) {
        let (mut all, mut compact) = (Vec::new(), Vec::new());
        for notice in notices {
            let frame = framing::binary(notice.encode());
            all.extend_from_slice(&frame);
            // The compact stream has already said where and when each rocket bursts.
            if !matches!(notice, ServerMessage::Event(Event::Burst { .. })) {
                compact.extend_from_slice(&frame);
            }
        }
        let mut published = self.feed.published.write();
        published.other_notices.push(all.into(), CATCH_UP_BYTES);
        if !compact.is_empty() {
            published.compact_notices.push(compact.into(), CATCH_UP_BYTES);
        }
    }

    fn deliver(&mut self, parcel: Parcel) {
        if let Some(frame) = &parcel.frame {
            self.tracks.encode(frame, parcel.pulse, &self.feed);
            self.turn += 1;
        }
        if let Some(state) = &parcel.state {
            let state = framing::binary(state.encode());
            let mut published = self.feed.published.write();
            published.state = (state, published.state.1 + 1);
        }
        if !parcel.notices.is_empty() {
            self.announce(&parcel.notices);
        }

        let batch = bells::batch_size(parcel.rate, self.metrics.clients.get() as f32 / self.cores);
        if parcel.frame.is_some() || batch == 1 {
            self.feed.bells.ring_compact(self.turn, batch);
        }
        if parcel.state.is_some() || !parcel.notices.is_empty() {
            self.feed.bells.ring_others();
        }
    }
}
