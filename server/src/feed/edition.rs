//! What one pulse adds to a feed, already encoded. A relay posts the very same bytes to a feed of its own.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use ballroom_protocol::event::Event;
use ballroom_protocol::message::ServerMessage;
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{CATCH_UP_BYTES, Feed, Keyframe, Published, Track, TrackLog, bells};
use crate::framing;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Edition {
    /// The snapshots per second that the room sends at present.
    pub(super) rate: f32,
    pub(super) snapshots: Vec<Snapshot>,
    pub(super) state: Option<Bytes>,
    /// Events and heartbeats.
    pub(super) compact_notices: Bytes,
    pub(super) other_notices: Bytes,
}

/// One tick of one track.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Snapshot {
    pub track: Track,
    /// Counts the track's snapshots, so that a missing one shows.
    pub number: u64,
    pub tick: u64,
    pub horizon: u64,
    pub delta: Bytes,
    /// For each [`Extent`](super::Extent) that was asked for.
    pub keyframes: [Option<Bytes>; 2],
}

impl Edition {
    pub fn announcing(notices: &[ServerMessage]) -> Self {
        let (mut all, mut compact) = (Vec::new(), Vec::new());
        for notice in notices {
            let frame = framing::binary(notice.encode());
            all.extend_from_slice(&frame);
            // The compact stream has already said where and when each rocket bursts.
            if !matches!(notice, ServerMessage::Event(Event::Burst { .. })) {
                compact.extend_from_slice(&frame);
            }
        }
        Self { compact_notices: compact.into(), other_notices: all.into(), ..Self::default() }
    }
}

impl Feed {
    /// Adds an edition, and wakes those whose turn it is.
    pub fn post(&self, edition: Edition) {
        let mut published = self.published.write();
        edition.snapshots.iter().for_each(|snapshot| self.add(snapshot, &mut published));
        if let Some(state) = &edition.state {
            published.state = (state.clone(), published.state.1 + 1);
        }
        published.compact_notices.push(edition.compact_notices.clone(), CATCH_UP_BYTES);
        published.other_notices.push(edition.other_notices.clone(), CATCH_UP_BYTES);
        let turn = published.tracks[Track::Full as usize].deltas.end() as usize;
        drop(published);

        let batch = bells::batch_size(edition.rate, self.metrics.clients.get() as f32 / self.cores);
        if !edition.snapshots.is_empty() || batch == 1 {
            self.bells.ring_compact(turn, batch);
        }
        if edition.state.is_some() || !edition.other_notices.is_empty() {
            self.bells.ring_others();
        }
        if let Some(taps) = self.taps.get() {
            // This fails only when nobody listens.
            let _ = taps.send(Arc::new(edition));
        }
    }

    /// Says that what is posted next will not follow from what came before, so every reader needs a keyframe.
    pub fn break_off(&self) {
        let mut published = self.published.write();
        published.horizon = u64::MAX;
        published.tracks.iter_mut().for_each(TrackLog::break_off);
        drop(published);
        self.bells.ring_compact(0, 1);
    }

    fn add(&self, snapshot: &Snapshot, published: &mut Published) {
        let &Snapshot { track, number, tick, horizon, .. } = snapshot;
        let log = &mut published.tracks[track as usize];
        if std::mem::replace(&mut log.next_number, number + 1) != number {
            log.break_off();
        }
        (published.horizon, log.tick) = (horizon, tick);
        for (extent, horizon) in [Some(horizon), None].into_iter().enumerate() {
            if let Some(bytes) = snapshot.keyframes[extent].clone() {
                log.keyframes[extent] = Some(Keyframe { bytes, horizon, position: log.deltas.end() + 1 });
                self.demand[track as usize].wants_keyframe[extent].store(false, Relaxed);
            }
        }
        let shortest_keyframe = log.keyframes.iter().flatten().map(|keyframe| keyframe.bytes.len()).min();
        log.deltas.push(snapshot.delta.clone(), shortest_keyframe.unwrap_or(0).max(CATCH_UP_BYTES));
    }
}

impl TrackLog {
    fn break_off(&mut self) {
        self.deltas.leave_gap();
        self.keyframes = Default::default();
    }
}
