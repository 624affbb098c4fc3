//! The encoders of the compact stream, one for each tier.

use std::sync::atomic::Ordering::Relaxed;

use ballroom_protocol::frame::Frame;
use ballroom_protocol::snapshot::Encoder;
use bytes::Bytes;

use super::batch::EncodedSnapshot;
use super::{Extent, Feed, Tier};
use crate::framing;

#[derive(Default)]
pub struct Encoders {
    /// It is given every frame, so it also knows what a client who changes tier has missed.
    full: Encoder,
    slower: [Option<SlowTier>; 2],
    counts: [u64; Tier::ALL.len()],
}

#[derive(Default)]
struct SlowTier {
    encoder: Encoder,
    due: u64,
    /// The latest frame, with the jumps and applied commands of those since the last one sent.
    pending: Frame,
}

impl Encoders {
    /// The snapshots that are due, with the keyframes that their readers have asked for.
    pub fn encode(&mut self, frame: &Frame, clock: u64, feed: &Feed) -> Vec<EncodedSnapshot> {
        let mut snapshots = Vec::new();
        let mut add = |tier: Tier, delta: Bytes, encoder: &mut Encoder, full: Option<&Encoder>| {
            let is_wanted = |extent: Extent| feed.demand[tier as usize].wants_keyframe[extent as usize].load(Relaxed);
            let whole = is_wanted(Extent::Whole).then(|| encoder.keyframe());
            let full = full.unwrap_or(encoder);
            let partial = is_wanted(Extent::Partial).then(|| encoder.partial_keyframe(full));
            snapshots.push(EncodedSnapshot {
                tier,
                number: self.counts[tier as usize],
                tick: frame.tick,
                horizon: full.horizon(),
                delta: framing::binary(delta),
                keyframes: [partial, whole].map(|keyframe| keyframe.map(framing::binary)),
            });
            self.counts[tier as usize] += 1;
        };
        add(Tier::Full, self.full.delta(frame), &mut self.full, None);

        for (tier, slot) in [Tier::Slow, Tier::Crawl].into_iter().zip(&mut self.slower) {
            if feed.demand[tier as usize].readers.load(Relaxed) == 0 {
                *slot = None;
                continue;
            }
            let SlowTier { encoder, due, pending } = slot.get_or_insert_default();
            carry_over(&mut std::mem::replace(pending, frame.clone()), pending);
            if clock >= *due {
                *due = clock + tier.gap_in_ticks();
                add(tier, encoder.delta(&std::mem::take(pending)), encoder, Some(&self.full));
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
