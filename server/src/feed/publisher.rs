//! Encodes what a room shows. It is a job of its own, so a big room encodes one tick while it steps the next.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use ballroom_protocol::frame::Frame;
use ballroom_protocol::message::ServerMessage;
use parking_lot::Mutex;

use super::tracks::{Tracks, carry_over};
use super::{Edition, Feed};
use crate::framing;
use crate::pool::{Job, Pool, Task, Then};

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
    pub fn start(feed: Arc<Feed>, pool: &Pool) -> Self {
        let backlog = Arc::<Mutex<_>>::default();
        let job = Encoding { feed, backlog: backlog.clone(), tracks: Default::default() };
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
}

impl Job for Encoding {
    fn run(&mut self, _: u64) -> Then {
        let Some(parcel) = self.backlog.lock().pop_front() else { return Then::Rest };
        if catch_unwind(AssertUnwindSafe(|| self.deliver(parcel))).is_err() {
            // A new encoder starts with a keyframe, which any client can follow.
            self.tracks = Default::default();
            self.feed.metrics.room_panics.inc();
        }
        if self.backlog.lock().is_empty() { Then::Rest } else { Then::Repeat }
    }
}

impl Encoding {
    fn deliver(&mut self, Parcel { pulse, rate, frame, state, notices }: Parcel) {
        let snapshots = frame.map(|frame| self.tracks.encode(&frame, pulse, &self.feed)).unwrap_or_default();
        let state = state.map(|state| framing::binary(state.encode()));
        self.feed.post(Edition { rate, snapshots, state, ..Edition::announcing(&notices) });
    }
}
