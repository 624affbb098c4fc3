//! What one clock tick adds to a feed, already encoded. A relay posts the very same bytes to a feed of its own.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use ballroom_protocol::message::{Heartbeat, ServerMessage};
use ballroom_protocol::snapshot::Personal;
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::notices::Notices;
use super::{CATCH_UP_BYTES, CachedKeyframe, Feed, Published, RateTier, SharedSnapshot, TierLog, notifiers};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct EncodedBatch {
    /// The snapshots per second that the room sends at present.
    pub(super) rate: f32,
    pub(super) snapshots: Vec<EncodedSnapshot>,
    pub(super) state: Option<Bytes>,
    /// Events and heartbeats.
    pub(super) compact_notices: Notices,
    pub(super) other_notices: Notices,
}

/// One tick of one tier.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct EncodedSnapshot {
    pub tier: RateTier,
    /// Counts the tier's snapshots, so that a missing one shows.
    pub number: u64,
    pub tick: u64,
    pub horizon: u64,
    pub delta: Bytes,
    /// For each [`Extent`](super::Extent) that was asked for.
    pub keyframes: [Option<Bytes>; 2],
    pub personal: Option<Arc<Personal>>,
}

impl EncodedBatch {
    /// A heartbeat that does not come from the room.
    pub fn of_heartbeat(heartbeat: Option<Heartbeat>) -> Self {
        let notices = Notices::encode(heartbeat.map(ServerMessage::Heartbeat).iter(), None);
        Self { compact_notices: notices.clone(), other_notices: notices, ..Self::default() }
    }
}

impl Feed {
    /// Adds a batch, and wakes those whose turn it is.
    pub fn post(&self, batch: EncodedBatch) {
        let mut published = self.published.write();
        batch.snapshots.iter().for_each(|snapshot| self.add(snapshot, &mut published));
        if let Some(state) = &batch.state {
            published.state = (state.clone(), published.state.1 + 1);
        }
        published.compact_notices.push(batch.compact_notices.clone());
        published.other_notices.push(batch.other_notices.clone());
        let turn = published.tiers[RateTier::Full as usize].deltas.end() as usize;
        drop(published);

        let per_write = notifiers::snapshots_per_write(batch.rate, self.metrics.clients.get() as f32 / self.cores);
        if !batch.snapshots.is_empty() || per_write == 1 {
            self.notifiers.notify_compact(turn, per_write);
        }
        if batch.state.is_some() || !batch.other_notices.is_empty() {
            self.notifiers.notify_others();
        }
        if let Some(remote_readers) = self.remote_readers.get() {
            // This fails only when nobody listens.
            let _ = remote_readers.send(Arc::new(batch));
        }
    }

    /// Says that what is posted next will not follow from what came before, so every reader needs a keyframe.
    pub fn mark_gap(&self) {
        let mut published = self.published.write();
        published.horizon = u64::MAX;
        published.tiers.iter_mut().for_each(TierLog::mark_gap);
        drop(published);
        self.notifiers.notify_compact(0, 1);
    }

    fn add(&self, snapshot: &EncodedSnapshot, published: &mut Published) {
        let &EncodedSnapshot { tier, number, tick, horizon, .. } = snapshot;
        let log = &mut published.tiers[tier as usize];
        if std::mem::replace(&mut log.next_number, number + 1) != number {
            log.mark_gap();
        }
        (published.horizon, log.tick) = (horizon, tick);
        for (extent, horizon) in [Some(horizon), None].into_iter().enumerate() {
            if let Some(frame) = snapshot.keyframes[extent].clone() {
                // A keyframe has no `applied`.
                let only_hands =
                    |all: &Arc<Personal>| Personal { applied: Vec::new(), hands: all.hands.clone() }.into();
                let snapshot = SharedSnapshot { frame, personal: snapshot.personal.as_ref().map(only_hands) };
                log.keyframes[extent] = Some(CachedKeyframe { snapshot, horizon, position: log.deltas.end() + 1 });
                self.demand[tier as usize].wants_keyframe[extent].store(false, Relaxed);
            }
        }
        let shortest_keyframe = log.keyframes.iter().flatten().map(|keyframe| keyframe.snapshot.frame.len()).min();
        let delta = SharedSnapshot { frame: snapshot.delta.clone(), personal: snapshot.personal.clone() };
        log.deltas.push(delta, shortest_keyframe.unwrap_or(0).max(CATCH_UP_BYTES));
    }
}

impl TierLog {
    fn mark_gap(&mut self) {
        self.deltas.leave_gap();
        self.keyframes = Default::default();
    }
}
