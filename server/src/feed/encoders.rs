//! The encoders of the compact stream, one for each tier.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use ballroom_protocol::frame::Frame;
use ballroom_protocol::snapshot::{Encoder, OwnHand};
use ballroom_room::TICK_RATE;

use super::batch::EncodedSnapshot;
use super::crowd::{Crowd, take_personal};
use super::{Extent, Feed, RateTier};
use crate::framing;

/// Frames in a row that show nothing new, after which a room is at rest. By then every watcher who is served in turns
/// has had the last change, and the decoders' predictions have come to a stop.
const FRAMES_TO_REST: u32 = 15;

/// Clock ticks between the snapshots of a room at rest. They keep a viewer's clock in step.
const GAP_AT_REST: u64 = TICK_RATE / 2;

#[derive(Default)]
pub struct Encoders {
    /// It is given every frame with anything new, so it also knows what a client who changes tier has missed.
    full: Encoder,
    slower: [Option<SlowTier>; 2],
    counts: [u64; RateTier::ALL.len()],
    crowd: Crowd,
    hidden_hands: Arc<Vec<OwnHand>>,
    still_frames: u32,
    /// The clock tick of the last snapshot.
    last_sent: u64,
}

#[derive(Default)]
struct SlowTier {
    encoder: Encoder,
    due: u64,
    /// The latest frame, with the jumps and applied commands of those since the last one sent.
    pending: Frame,
}

impl Encoders {
    /// The snapshots a second that are really sent, of a room that offers `rate`.
    pub fn rate(&self, rate: f32) -> f32 {
        if self.still_frames > FRAMES_TO_REST { rate.min((TICK_RATE / GAP_AT_REST) as f32) } else { rate }
    }

    /// The snapshots that are due, with the keyframes that their readers have asked for.
    pub fn encode(&mut self, mut frame: Frame, clock: u64, is_paused: bool, feed: &Feed) -> Vec<EncodedSnapshot> {
        let hidden_hands = self.crowd.hide_hands(&mut frame, clock);
        let mut is_still = !is_paused && self.full.has_shown(&frame);
        if hidden_hands != *self.hidden_hands {
            (self.hidden_hands, is_still) = (hidden_hands.into(), false);
        }
        self.still_frames = if is_still { self.still_frames.saturating_add(1) } else { 0 };
        if self.still_frames > FRAMES_TO_REST && clock < self.last_sent + GAP_AT_REST && !feed.demand().keyframe {
            return Vec::new();
        }
        self.last_sent = clock;

        for (tier, slot) in [RateTier::Slow, RateTier::Crawl].into_iter().zip(&mut self.slower) {
            if feed.demand[tier as usize].readers.load(Relaxed) == 0 {
                *slot = None;
            } else {
                let pending = &mut slot.get_or_insert_default().pending;
                carry_over(&mut std::mem::replace(pending, frame.clone()), pending);
            }
        }

        let mut snapshots = Vec::with_capacity(1);
        let mut add = |tier: RateTier, mut frame: Frame, encoder: &mut Encoder, full: Option<&Encoder>| {
            let personal = take_personal(&mut frame, &self.hidden_hands);
            let delta = framing::binary(encoder.delta(&frame));
            let is_wanted = |extent: Extent| feed.demand[tier as usize].wants_keyframe[extent as usize].load(Relaxed);
            let whole = is_wanted(Extent::Whole).then(|| encoder.keyframe());
            let full = full.unwrap_or(encoder);
            let partial = is_wanted(Extent::Partial).then(|| encoder.partial_keyframe(full));
            snapshots.push(EncodedSnapshot {
                tier,
                number: self.counts[tier as usize],
                tick: frame.tick,
                horizon: full.horizon(),
                delta,
                keyframes: [partial, whole].map(|keyframe| keyframe.map(framing::binary)),
                personal,
            });
            self.counts[tier as usize] += 1;
        };
        add(RateTier::Full, frame, &mut self.full, None);
        for (tier, slot) in [RateTier::Slow, RateTier::Crawl].into_iter().zip(&mut self.slower) {
            if let Some(SlowTier { encoder, due, pending }) = slot.as_mut().filter(|slot| clock >= slot.due) {
                *due = clock + tier.gap_in_ticks();
                add(tier, std::mem::take(pending), encoder, Some(&self.full));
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

#[cfg(test)]
mod tests {
    use ballroom_protocol::BodyId;
    use ballroom_protocol::message::ServerMessage;
    use ballroom_protocol::snapshot::Decoder;

    use super::*;

    /// The ticks from 100 on whose snapshots are sent, of a room whose one ball is at `x` on each tick.
    fn ticks_sent(x: impl Fn(u64) -> f32) -> Vec<u64> {
        let (feed, mut encoders, mut decoder) = (Feed::new(Arc::default()), Encoders::default(), Decoder::new());
        let look = serde_json::from_str(r#"{"shape": {"circle": 1}}"#).unwrap();
        let (ids, looks) = (Arc::new(vec![BodyId(1)]), Arc::new(vec![Arc::new(look)]));
        let room = Frame { size: [32.0, 18.0].into(), ids, looks, angles: vec![1.0], ..Frame::default() };
        let mut sent = Vec::new();
        for tick in 0..200 {
            let frame = Frame { tick, world_tick: tick, positions: vec![[x(tick), 1.0].into()], ..room.clone() };
            for EncodedSnapshot { delta, .. } in encoders.encode(frame, tick, false, &feed) {
                let message = ServerMessage::decode(&delta[framing::payload_start(&delta)..]);
                let Ok(ServerMessage::Snapshot(snapshot)) = message else { panic!("{message:?}") };
                decoder.decode(&snapshot).unwrap();
                sent.extend((tick >= 100).then_some(tick));
            }
            assert!((decoder.frame().positions[0].x - x(tick)).abs() <= 1.0 / 256.0, "tick {tick}");
        }
        sent
    }

    #[test]
    fn a_room_at_rest_sends_two_snapshots_a_second_and_its_first_motion_at_once() {
        let rolls_and_stops = ticks_sent(|tick| tick.min(40) as f32 * 0.037);
        assert!(rolls_and_stops.len() >= 3 && rolls_and_stops.windows(2).all(|pair| pair[1] - pair[0] == 30));
        let starts = ticks_sent(|tick| tick.saturating_sub(150) as f32 * 0.1);
        assert!(starts.ends_with(&Vec::from_iter(151..200)) && starts.len() < 53, "{starts:?}");
        // However slowly it creeps, what was last sent stays right.
        ticks_sent(|tick| tick as f32 * 0.0003);
    }
}
