//! A snapshot as the feed keeps it: one WebSocket frame for everyone, and in a crowd a few entries for each player.

use std::sync::Arc;

use ballroom_protocol::PlayerId;
use ballroom_protocol::snapshot::Personal;
use bytes::Bytes;

use crate::framing;

#[derive(Clone, Default)]
pub struct SharedSnapshot {
    pub frame: Bytes,
    pub personal: Option<Arc<Personal>>,
}

impl AsRef<[u8]> for SharedSnapshot {
    fn as_ref(&self) -> &[u8] {
        &self.frame
    }
}

impl SharedSnapshot {
    /// Hands `send` the frame for this player. If it has entries of theirs it comes in two pieces, the second shared.
    pub fn send_to(self, player: Option<PlayerId>, send: &mut impl FnMut(Bytes)) {
        if let Some((personal, player)) = self.personal.as_ref().zip(player) {
            let start = framing::payload_start(&self.frame);
            if let Some(head) = personal.head_for(player, &self.frame[start..]) {
                let rest = self.frame.slice(start + 1..);
                send(framing::binary_start(&head, rest.len()));
                return send(rest);
            }
        }
        send(self.frame);
    }
}
