//! A room's share of its creator's account, and of the server's memory.

use std::sync::Arc;

use ballroom_protocol::message::Refused;
use ballroom_protocol::{ErrorCode, RoomId};
use ballroom_room::Quota;

use crate::accounts::CpuShare;
use crate::memory::{Memory, Reservation, SMALLEST_ROOM};

/// A room's history may take one part in this many of what is free, so that some is always left for a small room.
const HISTORY_FRACTION: usize = 4;

pub struct RoomQuota {
    cpu: Arc<CpuShare>,
    of_account: Reservation,
    /// `None` for `main`, which must fit however full the server is.
    of_server: Option<Reservation>,
    history: Reservation,
}

impl RoomQuota {
    pub fn new(id: &RoomId, cpu: Arc<CpuShare>, memory: &Memory) -> Self {
        Self {
            of_account: Reservation::empty(&cpu.account.bodies),
            of_server: (!id.is_main()).then(|| Reservation::empty(&memory.worlds)),
            history: Reservation::empty(&memory.history),
            cpu,
        }
    }
}

impl Quota for RoomQuota {
    fn reserve(&mut self, weight: usize) -> Result<(), Refused> {
        let (weight, before) = (weight.max(SMALLEST_ROOM), self.of_account.size());
        if !self.of_account.resize(weight) {
            let cause = "too many rooms or bodies from one address are in use; close a room and wait a minute";
            return Err(ErrorCode::Quota.because(cause).retry_in(60.0));
        }
        if self.of_server.as_mut().is_some_and(|reservation| !reservation.resize(weight)) {
            let _ = self.of_account.resize(before);
            return Err(ErrorCode::Busy.because("the server's memory for rooms is all in use").retry_in(60.0));
        }
        Ok(())
    }

    fn ceiling(&self) -> usize {
        self.of_server.iter().map(Reservation::ceiling).fold(self.of_account.ceiling(), usize::min)
    }

    fn reserve_history(&mut self, weight: usize) -> usize {
        // It fails only if another room has just taken more, and then this one keeps what it has.
        let _ = self.history.resize(weight.min(self.history.ceiling() / HISTORY_FRACTION));
        self.history.size()
    }

    fn reserve_storage(&mut self, bytes: usize) -> Result<(), Refused> {
        let cause = "the rooms made from this room's address have used up their storage; delete one";
        self.cpu.account.storage.take(bytes).then_some(()).ok_or_else(|| ErrorCode::Quota.because(cause))
    }

    fn storage_left(&self) -> usize {
        self.cpu.account.storage.bytes()
    }

    fn check_cpu(&self) -> Result<(), Refused> {
        self.cpu.check()
    }
}
