//! A room's share of its creator's account.

use std::sync::Arc;

use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;
use ballroom_room::Quota;
use tokio::sync::OwnedSemaphorePermit;

use crate::accounts::Account;

/// The fewest bodies that a room counts as, so that the quota on bodies also bounds the number of rooms.
const SMALLEST_WEIGHT: usize = 500;

pub struct RoomQuota {
    account: Arc<Account>,
    bodies: OwnedSemaphorePermit,
}

impl RoomQuota {
    pub fn new(account: Arc<Account>) -> Self {
        Self { bodies: account.bodies.clone().try_acquire_many_owned(0).expect("it is never closed"), account }
    }
}

impl Quota for RoomQuota {
    fn reserve(&mut self, weight: usize) -> Result<(), Refused> {
        let (wanted, held) = (weight.max(SMALLEST_WEIGHT), self.bodies.num_permits());
        let more = self.account.bodies.clone().try_acquire_many_owned(wanted.saturating_sub(held) as u32);
        self.bodies.merge(more.map_err(|_| {
            let cause = "too many rooms or bodies from one address are in use; close a room and wait a minute";
            ErrorCode::Quota.because(cause).retry_in(60.0)
        })?);
        drop(self.bodies.split(held.saturating_sub(wanted)));
        Ok(())
    }

    fn check_cpu(&self) -> Result<(), Refused> {
        self.account.check_room_time()
    }
}
