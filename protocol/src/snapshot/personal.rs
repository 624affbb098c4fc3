//! What a crowd's snapshots tell each player alone. The rest of a snapshot is the same bytes for everyone.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::prop::HandProp;
use crate::scene::Xy;
use crate::{PlayerId, PropId};

/// MessagePack's marker of a map of up to 15 entries, whose count is its low bits.
const SHORT_MAP: u8 = 0x80;

/// A hand that only its own player is sent: its prop's id, its prop and its position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct OwnHand(pub PropId, pub HandProp, pub Xy);

/// The entries that were kept out of one snapshot. Both lists are in order of player.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Personal {
    /// For [`Snapshot::applied`](super::Snapshot::applied).
    pub applied: Vec<(PlayerId, u64)>,
    /// For [`Snapshot::hands`](super::Snapshot::hands).
    pub hands: Arc<Vec<OwnHand>>,
}

#[derive(Serialize)]
struct Entries<'a> {
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    applied: &'a [(PlayerId, u64)],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    hands: &'a [OwnHand],
}

impl Personal {
    /// Returns the bytes to send `player` in place of the first byte of the encoded snapshot `shared`, if there is
    /// anything for them. That byte counts the map's entries, so theirs can follow it and the rest needs no copy.
    pub fn head_for(&self, player: PlayerId, shared: &[u8]) -> Option<Vec<u8>> {
        let applied = entries_of(player, &self.applied, |(player, _)| *player);
        let hands = entries_of(player, &self.hands, |OwnHand(_, hand, _)| hand.player);
        (!applied.is_empty() || !hands.is_empty()).then(|| {
            let mut head = crate::msgpack::encode(&Entries { applied, hands });
            head[0] += shared[0] - SHORT_MAP;
            debug_assert!(head[0] < SHORT_MAP + 16, "a snapshot has too many keys for a short map");
            head
        })
    }
}

fn entries_of<T>(player: PlayerId, sorted: &[T], player_of: impl Fn(&T) -> PlayerId) -> &[T] {
    let rest = &sorted[sorted.partition_point(|entry| player_of(entry) < player)..];
    &rest[..rest.iter().take_while(|entry| player_of(entry) == player).count()]
}
