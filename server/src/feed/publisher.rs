//! Encodes what a room shows. It is a job of its own, so a big room encodes one tick while it steps the next.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use ballroom_protocol::frame::Frame;
use ballroom_protocol::message::ServerMessage;
use ballroom_protocol::snapshot::Encoder;
use parking_lot::Mutex;

use super::{Feed, Track, bells};
use crate::framing;
use crate::metrics::Metrics;
use crate::pool::{self, Job, Pool, Task, Then};

/// Parcels that may wait to be encoded. Past this they are merged, and the room's snapshot rate drops.
const BACKLOG: usize = 6;

/// The most events in one parcel. A pile of bodies that all report their contacts could bury every client.
const NOTICES_PER_PARCEL: usize = 256;

/// How much a client may miss, in bytes, and still be sent all of it. For snapshots, a keyframe's size if that is more.
const CATCH_UP_BYTES: usize = 16 * 1024;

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

/// Moves what a frame says about the time before it into a later one, for when the first is not sent.
fn carry_over(skipped: &mut Frame, later: &mut Frame) {
    later.jumped.append(&mut skipped.jumped);
    later.jumped.sort_unstable();
    later.jumped.dedup();
    later.applied.append(&mut skipped.applied);
    later.applied.sort_by_key(|(player, _)| *player);
    later.applied.dedup_by_key(|(player, _)| *player);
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
    tracks: [Option<TrackEncoder>; Track::ALL.len()],
    turn: usize,
    cores: f32,
    metrics: Arc<Metrics>,
}

#[derive(Default)]
struct TrackEncoder {
    encoder: Encoder,
    due_pulse: u64,
    /// Holds the jumps and applied commands of the frames since the last one sent.
    skipped: Frame,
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
    fn deliver(&mut self, parcel: Parcel) {
        if let Some(frame) = &parcel.frame {
            Track::ALL.into_iter().for_each(|track| self.encode(track, frame, parcel.pulse));
            self.turn += 1;
        }
        if let Some(state) = &parcel.state {
            let state = framing::binary(state.encode());
            let mut published = self.feed.published.write();
            published.state = (state, published.state.1 + 1);
        }
        if !parcel.notices.is_empty() {
            let frames: Vec<_> = parcel.notices.iter().map(|notice| framing::binary(notice.encode())).collect();
            self.feed.published.write().notices.push(frames.concat().into(), CATCH_UP_BYTES);
        }

        let batch = bells::batch_size(parcel.rate, self.metrics.clients.get() as f32 / self.cores);
        if parcel.frame.is_some() || batch == 1 {
            self.feed.bells.ring_compact(self.turn, batch);
        }
        if parcel.state.is_some() || !parcel.notices.is_empty() {
            self.feed.bells.ring_others();
        }
    }

    fn encode(&mut self, track: Track, frame: &Frame, pulse: u64) {
        let (demand, slot) = (&self.feed.demand[track as usize], &mut self.tracks[track as usize]);
        if demand.readers.load(Relaxed) == 0 {
            *slot = None;
            return;
        }
        let TrackEncoder { encoder, due_pulse, skipped } = slot.get_or_insert_default();
        let delta = if track == Track::Full {
            encoder.delta(frame)
        } else {
            let mut older = std::mem::replace(skipped, frame.clone());
            carry_over(&mut older, skipped);
            if pulse < *due_pulse {
                return;
            }
            *due_pulse = pulse + track.gap_in_pulses();
            encoder.delta(&std::mem::take(skipped))
        };
        let delta = framing::binary(delta);
        let keyframe = demand.wants_keyframe.swap(false, Relaxed).then(|| framing::binary(encoder.keyframe()));

        let log = &mut self.feed.published.write().tracks[track as usize];
        if let Some(keyframe) = keyframe {
            log.keyframe = Some((keyframe, log.deltas.end() + 1));
        }
        log.deltas.push(delta, log.keyframe.as_ref().map_or(0, |(keyframe, _)| keyframe.len()).max(CATCH_UP_BYTES));
    }
}
