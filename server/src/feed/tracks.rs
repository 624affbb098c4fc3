//! The encoders of the compact stream, one for each rate.

use std::sync::atomic::Ordering::Relaxed;

use ballroom_protocol::frame::Frame;
use ballroom_protocol::snapshot::Encoder;
use bytes::Bytes;

use super::edition::Snapshot;
use super::{Extent, Feed, Track};
use crate::framing;

#[derive(Default)]
pub struct Tracks {
    /// It is given every frame, so it also knows what a client who changes track has missed.
    full: Encoder,
    slower: [Option<SlowTrack>; 2],
    counts: [u64; Track::ALL.len()],
}

#[derive(Default)]
struct SlowTrack {
    encoder: Encoder,
    due_pulse: u64,
    /// The latest frame, with the jumps and applied commands of those since the last one sent.
    pending: Frame,
}

impl Tracks {
    /// The snapshots that are due, with the keyframes that their readers have asked for.
    pub fn encode(&mut self, frame: &Frame, pulse: u64, feed: &Feed) -> Vec<Snapshot> {
        let mut snapshots = Vec::new();
        let mut add = |track: Track, delta: Bytes, encoder: &mut Encoder, witness: Option<&Encoder>| {
            let is_wanted = |extent: Extent| feed.demand[track as usize].wants_keyframe[extent as usize].load(Relaxed);
            let whole = is_wanted(Extent::Whole).then(|| encoder.keyframe());
            let witness = witness.unwrap_or(encoder);
            let partial = is_wanted(Extent::Partial).then(|| encoder.partial_keyframe(witness));
            snapshots.push(Snapshot {
                track,
                number: self.counts[track as usize],
                tick: frame.tick,
                horizon: witness.horizon(),
                delta: framing::binary(delta),
                keyframes: [partial, whole].map(|keyframe| keyframe.map(framing::binary)),
            });
            self.counts[track as usize] += 1;
        };
        add(Track::Full, self.full.delta(frame), &mut self.full, None);

        for (track, slot) in [Track::Slow, Track::Crawl].into_iter().zip(&mut self.slower) {
            if feed.demand[track as usize].readers.load(Relaxed) == 0 {
                *slot = None;
                continue;
            }
            let SlowTrack { encoder, due_pulse, pending } = slot.get_or_insert_default();
            carry_over(&mut std::mem::replace(pending, frame.clone()), pending);
            if pulse >= *due_pulse {
                *due_pulse = pulse + track.gap_in_pulses();
                add(track, encoder.delta(&std::mem::take(pending)), encoder, Some(&self.full));
            }
        }
        snapshots
    }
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
