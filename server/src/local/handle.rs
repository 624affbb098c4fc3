//! A running room, as other threads see it: requests go in, and a feed comes out.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Once};

use ballroom_protocol::message::Refused;
use ballroom_room::{ClientAction, CommandResult, ConnectionId, Input, JoinRequest, KeyHash, RequestId, Room, busy};
use ballroom_world::WorldLimits;
use tokio::sync::oneshot;

use super::inbox::{Inbox, RoomRequest};
use super::runner::{RoomServices, Runner};
use crate::accounts::CpuShare;
use crate::directory::{ClientSender, RoomEndpoint};
use crate::errors;
use crate::feed::Feed;
use crate::scheduler::Task;

pub struct RoomHandle {
    feed: Arc<Feed>,
    host_key: KeyHash,
    pub(super) world_limits: WorldLimits,
    inbox: Arc<Inbox>,
    task: Arc<Task>,
    started: Once,
    next_request: AtomicU64,
    environment: RoomServices,
}

impl RoomHandle {
    /// Gives a room to the scheduler. Its time stands still until [`Self::start`].
    pub(super) fn new(room: Room, cpu: Arc<CpuShare>, environment: &RoomServices) -> Self {
        let (inbox, feed) = (Arc::new(Inbox::new()), Feed::new(environment.services.metrics.clone()));
        let (host_key, world_limits, environment) =
            (room.host_key().clone(), room.config().world_limits, environment.clone());
        let task = environment.scheduler.add(Runner::new(room, cpu, inbox.clone(), feed.clone(), environment.clone()));
        Self { feed, host_key, world_limits, inbox, task, started: Once::new(), next_request: 0.into(), environment }
    }

    pub(super) fn start(&self) {
        self.started.call_once(|| self.environment.scheduler.wake_on_every_tick(&self.task));
    }

    pub(super) fn host_key(&self) -> &KeyHash {
        &self.host_key
    }

    pub(super) fn check_key(&self, key: &str) -> Result<(), Refused> {
        self.host_key.check(key, self.environment.services.operator_key.as_ref())
    }

    pub fn has_ended(&self) -> bool {
        self.inbox.is_closed()
    }

    /// Stops the room's time until someone next asks anything of it.
    pub(super) fn suspend(&self) {
        let _ = self.inbox.push(RoomRequest::Suspend);
    }

    /// Runs `look` on the room's thread.
    pub(super) async fn read<T: Send + 'static>(
        &self,
        look: impl FnOnce(&Room) -> T + Send + 'static,
    ) -> Result<T, Refused> {
        let (reply, result) = oneshot::channel();
        self.push_and_wake(RoomRequest::Read(Box::new(move |room| drop(reply.send(look(room))))))?;
        result.await.map_err(|_| busy())
    }

    /// Gives the room an input, and waits for its outcome.
    pub(super) async fn call(&self, input: impl FnOnce(RequestId) -> Input) -> CommandResult {
        let (id, (reply, result)) = (RequestId(self.next_request.fetch_add(1, Relaxed)), oneshot::channel());
        self.push_and_wake(RoomRequest::Call(id, input(id), reply))?;
        result.await.map_err(|_| busy())?
    }

    pub(super) async fn save_and_stop(&self) -> Result<(), Refused> {
        self.call(|request| Input::Stop { request, reason: errors::restarting(), saves: true }).await.map(drop)
    }

    /// Has a request served without waiting for the next tick.
    fn push_and_wake(&self, request: RoomRequest) -> Result<(), Refused> {
        self.inbox.push(request).map(|()| self.task.wake())
    }
}

impl RoomEndpoint for RoomHandle {
    fn feed(&self) -> &Arc<Feed> {
        &self.feed
    }

    fn join(&self, request: JoinRequest, sender: ClientSender) {
        let _ = self.push_and_wake(RoomRequest::Join(request, sender));
    }

    fn submit(&self, connection: ConnectionId, action: ClientAction) -> Result<(), Refused> {
        self.inbox.push(RoomRequest::Client(connection, action))
    }
}
