//! Bounds the memory that one address's uploads and exports hold.

use std::sync::Arc;
use std::time::Duration;

use ballroom_protocol::message::Refused;
use bytes::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::errors::too_fast;

/// How long an upload or an export waits for others from the same address.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// One of the few large requests that an address may have under way.
pub struct LargeRequestPermit(#[expect(dead_code)] OwnedSemaphorePermit);

impl LargeRequestPermit {
    pub async fn wait(permits: &Arc<Semaphore>) -> Result<Self, Refused> {
        let permit =
            tokio::time::timeout(LONGEST_WAIT, permits.clone().acquire_owned()).await.ok().and_then(Result::ok);
        permit.map(Self).ok_or_else(|| too_fast("too many large requests from this address at once"))
    }

    /// Keeps the permit until the last of these bytes has been sent.
    pub fn keep_for(self, bytes: Bytes) -> Bytes {
        struct Kept(Bytes, #[expect(dead_code)] LargeRequestPermit);

        impl AsRef<[u8]> for Kept {
            fn as_ref(&self) -> &[u8] {
                &self.0
            }
        }
        Bytes::from_owner(Kept(bytes, self))
    }
}
