//! The requests that wait for a room's thread.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use ballroom_protocol::message::Refused;
use ballroom_room::{ClientAction, CommandResult, ConnectionId, Input, JoinRequest, RequestId, Room, busy};
use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::directory::ClientSender;

/// Waiting requests past which commands are refused: a second of a hundred players dragging.
const MOST_WAITING: usize = 8192;

pub enum RoomRequest {
    Join(JoinRequest, ClientSender),
    Client(ConnectionId, ClientAction),
    /// An input that carries this id, and where its outcome goes.
    Call(RequestId, Input, oneshot::Sender<CommandResult>),
    /// Takes a quick look between two ticks.
    Read(Box<dyn FnOnce(&Room) + Send>),
    /// Stops the room's time until someone next asks anything of it.
    Suspend,
}

impl RoomRequest {
    /// Whether it is queued however many are waiting. A visitor cannot send these without end.
    fn is_essential(&self) -> bool {
        matches!(
            self,
            Self::Join(..)
                | Self::Client(_, ClientAction::LetGo | ClientAction::Leave)
                | Self::Call(_, Input::Save(_) | Input::Stop { .. }, _)
        )
    }
}

pub struct Inbox {
    /// `None` once the room has ended.
    waiting: Mutex<Option<VecDeque<RoomRequest>>>,
    holds_stop: AtomicBool,
}

impl Inbox {
    pub fn new() -> Self {
        Self { waiting: Mutex::new(Some(VecDeque::new())), holds_stop: false.into() }
    }

    pub fn push(&self, request: RoomRequest) -> Result<(), Refused> {
        self.holds_stop.fetch_or(matches!(request, RoomRequest::Call(_, Input::Stop { .. }, _)), Relaxed);
        match &mut *self.waiting.lock() {
            Some(waiting) if request.is_essential() || waiting.len() < MOST_WAITING => waiting.push_back(request),
            None if request.is_essential() => {}
            _ => return Err(busy()),
        }
        Ok(())
    }

    pub fn pop(&self) -> Option<RoomRequest> {
        self.waiting.lock().as_mut()?.pop_front()
    }

    /// Whether the room will be told to stop, once it has served what came first.
    pub fn holds_stop(&self) -> bool {
        self.holds_stop.load(Relaxed)
    }

    pub fn close(&self) {
        *self.waiting.lock() = None;
    }

    pub fn is_closed(&self) -> bool {
        self.waiting.lock().is_none()
    }
}
