//! Bounds the memory that one address's uploads and exports hold.

use std::sync::Arc;
use std::time::Duration;

use ballroom_protocol::message::Refused;
use bytes::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::visitors::too_fast;

/// How long an upload or an export waits for others from the same address.
const CHORE_WAIT: Duration = Duration::from_secs(20);

/// One of the few large requests that an address may have under way.
pub struct Turn(#[expect(dead_code)] OwnedSemaphorePermit);

impl Turn {
    pub async fn wait(turns: &Arc<Semaphore>) -> Result<Self, Refused> {
        let turn = tokio::time::timeout(CHORE_WAIT, turns.clone().acquire_owned()).await.ok().and_then(Result::ok);
        turn.map(Self).ok_or_else(|| too_fast("too many large requests from this address at once"))
    }

    /// Keeps the turn until the last of these bytes has been sent.
    pub fn keep_for(self, bytes: Bytes) -> Bytes {
        struct Kept(Bytes, #[expect(dead_code)] Turn);

        impl AsRef<[u8]> for Kept {
            fn as_ref(&self) -> &[u8] {
                &self.0
            }
        }
        Bytes::from_owner(Kept(bytes, self))
    }
}
