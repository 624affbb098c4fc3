//! Bounds the memory that uploads and exports hold, for each address and in all.

use std::time::Duration;

use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;
use bytes::Bytes;
use tokio::sync::OwnedSemaphorePermit;

use crate::accounts::Account;
use crate::errors::too_fast;
use crate::memory::{Memory, Reservation};

/// How long an upload or an export waits for others from the same address.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// What an export counts as until its size is known: about a visitor's largest room, as the room hands it over.
pub const EXPORT_IN_THE_MAKING: usize = 2 << 20;

/// Makes a reservation in [`Memory::transfers`] cover this many bytes.
pub fn hold(kilobytes: &mut Reservation, bytes: usize) -> Result<(), Refused> {
    let refused = || ErrorCode::Busy.because("the server has too many uploads and exports under way").retry_in(5.0);
    kilobytes.resize(bytes / 1024).then_some(()).ok_or_else(refused)
}

/// One of the few large requests that an address may have under way.
pub struct LargeRequestPermit {
    _permit: OwnedSemaphorePermit,
    kilobytes: Reservation,
}

impl LargeRequestPermit {
    pub async fn wait(account: &Account, memory: &Memory) -> Result<Self, Refused> {
        let permit = tokio::time::timeout(LONGEST_WAIT, account.large_requests.clone().acquire_owned()).await;
        let Ok(Ok(_permit)) = permit else { return Err(too_fast("too many large requests from this address at once")) };
        Ok(Self { _permit, kilobytes: Reservation::empty(&memory.transfers) })
    }

    /// Counts the request as holding this many bytes.
    pub fn hold(&mut self, bytes: usize) -> Result<(), Refused> {
        hold(&mut self.kilobytes, bytes)
    }

    /// Keeps the permit until the last of these bytes has been sent.
    pub fn keep_for(mut self, bytes: Bytes) -> Result<Bytes, Refused> {
        struct Kept(Bytes, #[expect(dead_code)] LargeRequestPermit);

        impl AsRef<[u8]> for Kept {
            fn as_ref(&self) -> &[u8] {
                &self.0
            }
        }
        self.hold(bytes.len()).map(|()| Bytes::from_owner(Kept(bytes, self)))
    }
}
