//! Encodes what a room shows. It is a job of its own, so a big room encodes one tick while it steps the next. A small
//! room encodes on its own thread, since handing the frame over would cost more than that.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use ballroom_protocol::event::Event;
use ballroom_protocol::frame::Frame;
use ballroom_protocol::message::ServerMessage;
use ballroom_room::TickOutput;
use parking_lot::Mutex;

use super::encoders::{Encoders, carry_over};
use super::notices::Notices;
use super::{EncodedBatch, Feed};
use crate::framing;
use crate::scheduler::{Job, Next, Scheduler, Task};

/// Outputs that may wait to be encoded. Past this they are merged, and the room's snapshot rate drops.
const BACKLOG: usize = 6;

/// The most events in one output. A pile of bodies that all report their contacts could bury every client.
const NOTICES_PER_OUTPUT: usize = 256;

/// The most bodies, points and props, and the most readers to wake, of a room that encodes on its own thread.
const SMALL_FRAME: usize = 256;
const FEW_READERS: usize = 32;

/// A room this large steps on every thread of Rayon's pool, and so is encoded on one of them, which takes that up before
/// the next step begins. Any other thread would take the core of one that the rest are waiting for.
const MANY_BODIES: usize = 20_000;

fn is_small(TickOutput { frame, state, .. }: &TickOutput) -> bool {
    let size = |frame: &Frame| frame.ids.len() + frame.props.len() + frame.points.values().map(Vec::len).sum::<usize>();
    state.is_none() && frame.as_ref().map_or(0, size) <= SMALL_FRAME
}

/// Folds an output that will not be sent into the one after it.
fn merge(older: TickOutput, newer: &mut TickOutput) {
    match (&mut newer.frame, older.frame) {
        (Some(frame), Some(mut older)) => carry_over(&mut older, frame),
        (frame, older) => *frame = frame.take().or(older),
    }
    newer.state = newer.state.take().or(older.state);
    newer.notices.splice(..0, older.notices);
    newer.dropped_events += older.dropped_events;
}

/// The room's end of a feed.
pub struct Publisher {
    queue: Arc<Queue>,
    task: Arc<Task>,
}

struct Queue {
    backlog: Mutex<VecDeque<TickOutput>>,
    /// It is held while an output is taken from the backlog and encoded, which keeps them in order.
    encoding: Mutex<Encoding>,
}

impl Publisher {
    pub fn start(feed: Arc<Feed>, scheduler: &Scheduler) -> Self {
        let encoding = Encoding { feed, encoders: Default::default(), next_compact_event: 0, next_other_event: 0 };
        let queue = Arc::new(Queue { backlog: Mutex::default(), encoding: encoding.into() });
        Self { task: scheduler.add(queue.clone()), queue }
    }

    pub fn publish(&self, mut output: TickOutput) {
        let mut backlog = self.queue.backlog.lock();
        if backlog.len() == BACKLOG {
            merge(backlog.pop_back().unwrap_or_default(), &mut output);
        }
        let dropped = output.notices.drain(output.notices.len().min(NOTICES_PER_OUTPUT)..);
        output.dropped_events += dropped.filter(|notice| matches!(notice, ServerMessage::Event(_))).count();
        let idle = backlog.is_empty().then(|| self.queue.encoding.try_lock()).flatten();
        // A job that had to wait for the encoder would hold one of the pool's threads meanwhile.
        let is_for_pool = idle.is_some() && output.frame.as_ref().is_some_and(|frame| frame.ids.len() >= MANY_BODIES);
        if let Some(mut encoding) = idle.filter(|it| is_small(&output) && it.feed.compact_readers() <= FEW_READERS) {
            drop(backlog);
            return encoding.deliver_or_restart(output);
        }
        backlog.push_back(output);
        drop(backlog);
        if is_for_pool {
            let queue = self.queue.clone();
            rayon::spawn(move || _ = queue.encode_next());
        } else {
            self.task.wake();
        }
    }
}

impl Job for Arc<Queue> {
    fn run(&mut self, _: u64) -> Next {
        self.encode_next()
    }
}

impl Queue {
    fn encode_next(&self) -> Next {
        let mut encoding = self.encoding.lock();
        let Some(output) = self.backlog.lock().pop_front() else { return Next::Wait };
        encoding.deliver_or_restart(output);
        if self.backlog.lock().is_empty() { Next::Wait } else { Next::Repeat }
    }
}

struct Encoding {
    feed: Arc<Feed>,
    encoders: Encoders,
    next_compact_event: u64,
    next_other_event: u64,
}

impl Encoding {
    fn deliver_or_restart(&mut self, output: TickOutput) {
        if catch_unwind(AssertUnwindSafe(|| self.deliver(output))).is_err() {
            // A new encoder starts with a keyframe, which any client can follow.
            self.encoders = Default::default();
            self.feed.metrics.room_panics.inc();
        }
    }

    fn deliver(&mut self, TickOutput { clock, rate, frame, state, notices, dropped_events, .. }: TickOutput) {
        let snapshots =
            frame.map(|frame| self.encoders.encode(frame, clock, rate == 0.0, &self.feed)).unwrap_or_default();
        if snapshots.is_empty() && state.is_none() && notices.is_empty() && dropped_events == 0 {
            return;
        }
        let rate = self.encoders.rate(rate);
        let state = state.map(|state| framing::binary(ServerMessage::State(state).encode()));
        // The compact stream has already said where and when each rocket bursts.
        let compact = notices.iter().filter(|notice| !matches!(notice, ServerMessage::Event(Event::Burst { .. })));
        let compact_notices = Notices::encode(compact, Some(&mut self.next_compact_event));
        let other_notices = Notices::encode(notices.iter(), Some(&mut self.next_other_event));
        self.next_compact_event += dropped_events as u64;
        self.next_other_event += dropped_events as u64;
        self.feed.post(EncodedBatch { rate, snapshots, state, compact_notices, other_notices });
    }
}
