//! The encoders of the compact stream, one for each rate.

use std::sync::atomic::Ordering::Relaxed;

use ballroom_protocol::frame::Frame;
use ballroom_protocol::snapshot::Encoder;
use bytes::Bytes;

use super::{CATCH_UP_BYTES, Extent, Feed, Keyframe, Track};
use crate::framing;

#[derive(Default)]
pub struct Tracks {
    /// It is given every frame, so it also knows what a client who changes track has missed.
    full: Encoder,
    slower: [Option<SlowTrack>; 2],
}

#[derive(Default)]
struct SlowTrack {
    encoder: Encoder,
    due_pulse: u64,
    /// The latest frame, with the jumps and applied commands of those since the last one sent.
    pending: Frame,
}

impl Tracks {
    pub fn encode(&mut self, frame: &Frame, pulse: u64, feed: &Feed) {
        let delta = self.full.delta(frame);
        publish(feed, Track::Full, frame.tick, delta, &mut self.full, None);

        for (track, slot) in [Track::Slow, Track::Crawl].into_iter().zip(&mut self.slower) {
            if feed.demand[track as usize].readers.load(Relaxed) == 0 {
                *slot = None;
                continue;
            }
            let SlowTrack { encoder, due_pulse, pending } = slot.get_or_insert_default();
            carry_over(&mut std::mem::replace(pending, frame.clone()), pending);
            if pulse >= *due_pulse {
                *due_pulse = pulse + track.gap_in_pulses();
                let delta = encoder.delta(&std::mem::take(pending));
                publish(feed, track, frame.tick, delta, encoder, Some(&self.full));
            }
        }
    }
}

/// Adds a delta to a track, and the keyframes that its readers have asked for.
fn publish(feed: &Feed, track: Track, tick: u64, delta: Bytes, encoder: &mut Encoder, witness: Option<&Encoder>) {
    let is_wanted = |extent: Extent| feed.demand[track as usize].wants_keyframe[extent as usize].swap(false, Relaxed);
    let whole = is_wanted(Extent::Whole).then(|| (framing::binary(encoder.keyframe()), None));
    let witness = witness.unwrap_or(encoder);
    let horizon = witness.horizon();
    let partial =
        is_wanted(Extent::Partial).then(|| (framing::binary(encoder.partial_keyframe(witness)), Some(horizon)));
    let delta = framing::binary(delta);

    let mut published = feed.published.write();
    published.horizon = horizon;
    let log = &mut published.tracks[track as usize];
    log.tick = tick;
    for (slot, built) in log.keyframes.iter_mut().zip([partial, whole]) {
        if let Some((bytes, horizon)) = built {
            *slot = Some(Keyframe { bytes, horizon, position: log.deltas.end() + 1 });
        }
    }
    let shortest_keyframe = log.keyframes.iter().flatten().map(|keyframe| keyframe.bytes.len()).min();
    log.deltas.push(delta, shortest_keyframe.unwrap_or(0).max(CATCH_UP_BYTES));
}

/// Moves what a frame says about the time before it into a later one, for when the first is not sent.
pub fn carry_over(skipped: &mut Frame, later: &mut Frame) {
    later.jumped.append(&mut skipped.jumped);
    later.jumped.sort_unstable();
    later.jumped.dedup();
    later.applied.append(&mut skipped.applied);
    later.applied.sort_by_key(|(player, _)| *player);
    later.applied.dedup_by_key(|(player, _)| *player);
}
