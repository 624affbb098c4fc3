//! Keeps a crowd's snapshots small and its screens legible. Everyone sees a few hands; each player also gets their own.

use std::collections::BTreeMap;
use std::sync::Arc;

use ballroom_protocol::PropId;
use ballroom_protocol::frame::Frame;
use ballroom_protocol::prop::Prop;
use ballroom_protocol::snapshot::{OwnHand, Personal};
use ballroom_room::TICK_RATE;

/// The most hands, and the most entries of `applied`, that everyone is sent. It is enough for a school class.
const MOST_SHARED: usize = 40;

/// Clock ticks for which a hand that has let go keeps its place, so that cursors do not flicker between throws.
const GRACE: u64 = 3 * TICK_RATE;

#[derive(Default)]
pub struct Crowd {
    /// The hands that everyone sees, and the clock tick until which no other may take the place of each.
    shown: BTreeMap<PropId, u64>,
}

impl Crowd {
    /// Takes all but a few hands out of the frame, and returns them in order of player.
    pub fn hide_hands(&mut self, frame: &mut Frame, clock: u64) -> Vec<OwnHand> {
        // Each hand has a point set.
        if frame.points.len() <= MOST_SHARED {
            self.shown.clear();
            return Vec::new();
        }
        let hands = frame.props.iter().filter_map(|(id, prop)| match &**prop {
            Prop::Hand(hand) => Some(OwnHand(*id, hand.clone(), (*frame.points.get(id)?.first()?).into())),
            _ => None,
        });
        let mut hands: Vec<OwnHand> = hands.collect();
        let safe_until = |OwnHand(id, hand, _): &OwnHand| {
            self.shown.get(id).map(|until| if hand.holding.is_some() { clock + GRACE } else { *until })
        };
        // Those that must keep their places come first, then those that hold something, then those already shown.
        hands.sort_by_cached_key(|own| {
            let until = safe_until(own);
            (until <= Some(clock), own.1.holding.is_none(), until.is_none())
        });
        let mut hidden = hands.split_off(MOST_SHARED.min(hands.len()));
        self.shown = hands.iter().map(|own| (own.0, safe_until(own).unwrap_or(clock + GRACE))).collect();

        for OwnHand(id, ..) in &hidden {
            frame.props.remove(id);
            frame.points.remove(id);
        }
        hidden.sort_by_key(|OwnHand(_, hand, _)| hand.player);
        hidden
    }
}

/// What each player is sent alone with this frame: the hidden hands and, if it is long, the frame's `applied`.
pub fn take_personal(frame: &mut Frame, hands: &Arc<Vec<OwnHand>>) -> Option<Arc<Personal>> {
    let is_crowd = frame.applied.len() > MOST_SHARED || !hands.is_empty();
    is_crowd.then(|| Arc::new(Personal { applied: std::mem::take(&mut frame.applied), hands: hands.clone() }))
}

#[cfg(test)]
mod tests {
    use ballroom_protocol::PlayerId;
    use ballroom_protocol::prop::{Attachment, HandProp};

    use super::*;

    /// The hands that everyone sees, of a hundred.
    fn shown(crowd: &mut Crowd, clock: u64, holds: impl Fn(u32) -> bool) -> Vec<u32> {
        let mut frame = Frame::default();
        for id in 0..100 {
            let holding = holds(id).then_some(Attachment { body: None, at: [0.0; 2] });
            frame.props.insert(PropId(id), Prop::Hand(HandProp { player: PlayerId(id), pointer: 0, holding }).into());
            frame.points.insert(PropId(id), vec![[1.0, 2.0].into()]);
        }
        assert_eq!(crowd.hide_hands(&mut frame, clock).len(), 100 - MOST_SHARED);
        assert!(frame.props.keys().eq(frame.points.keys()));
        frame.props.keys().map(|id| id.0).collect()
    }

    #[test]
    fn a_hand_keeps_its_place_between_throws_and_loses_it_to_a_busy_one_when_idle() {
        let crowd = &mut Crowd::default();
        let first = shown(crowd, 0, |id| id >= 50);
        assert_eq!(first, Vec::from_iter(50..90));
        assert_eq!(shown(crowd, GRACE - 1, |id| id < 50), first);
        assert_eq!(shown(crowd, GRACE, |_| false), first);
        assert_eq!(shown(crowd, GRACE, |id| id == 7), Vec::from_iter([7].into_iter().chain(50..89)));
    }
}
