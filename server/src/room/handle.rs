//! A live room, as sockets and HTTP requests see it: requests go in, and a feed comes out.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Once};

use ballroom_protocol::BodyId;
use ballroom_protocol::message::Refused;
use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::request::{Answer, Reply, Request};
use super::runner::Runner;
use super::venue::{Act, Arrival, Line, SocketId, Venue};
use super::{Charter, Room};
use crate::feed::Feed;
use crate::keys::KeyHash;
use crate::pool::Task;
use crate::refusal::busy;
use crate::services::Services;

/// Waiting requests past which commands are refused: a second of a hundred players dragging.
const MOST_WAITING: usize = 8192;

pub struct Inbox {
    /// `None` once the room has ended.
    waiting: Mutex<Option<VecDeque<Request>>>,
    holds_stop: AtomicBool,
}

impl Inbox {
    pub fn pop(&self) -> Option<Request> {
        self.waiting.lock().as_mut()?.pop_front()
    }

    /// Whether the room will be told to stop, once it has served what came first.
    pub fn holds_stop(&self) -> bool {
        self.holds_stop.load(Relaxed)
    }

    pub fn close(&self) {
        *self.waiting.lock() = None;
    }
}

pub struct RoomHandle {
    feed: Arc<Feed>,
    host_key: KeyHash,
    inbox: Arc<Inbox>,
    task: Arc<Task>,
    started: Once,
    services: Arc<Services>,
}

impl RoomHandle {
    /// Puts a room on the pool. Its time stands still until [`Self::start`].
    pub fn new(room: Room) -> Self {
        let inbox = Arc::new(Inbox { waiting: Mutex::new(Some(VecDeque::new())), holds_stop: false.into() });
        let (feed, services) = (Feed::new(room.services.metrics.clone()), room.services.clone());
        let host_key = room.charter.host_key.clone();
        let task = services.pool.add(Runner::new(room, inbox.clone(), feed.clone()));
        Self { feed, host_key, inbox, task, started: Once::new(), services }
    }

    pub fn start(&self) {
        self.started.call_once(|| self.services.pool.wake_on_every_pulse(&self.task));
    }

    pub fn check_key(&self, key: &str) -> Result<(), Refused> {
        Charter::check_key(&self.host_key, key, &self.services)
    }

    pub fn has_ended(&self) -> bool {
        self.inbox.waiting.lock().is_none()
    }

    /// Queues a request for the next tick. What a visitor can send without end is refused when too much is waiting.
    pub(super) fn queue(&self, request: Request) -> Result<(), Refused> {
        let is_vital = matches!(
            request,
            Request::Join(..) | Request::Socket(_, Act::LetGo | Act::Leave) | Request::Save(_) | Request::Stop { .. }
        );
        self.inbox.holds_stop.fetch_or(matches!(request, Request::Stop { .. }), Relaxed);
        match &mut *self.inbox.waiting.lock() {
            Some(waiting) if is_vital || waiting.len() < MOST_WAITING => waiting.push_back(request),
            None if is_vital => {}
            _ => return Err(busy()),
        }
        Ok(())
    }

    /// Stops the room's time until someone next asks anything of it.
    pub fn doze(&self) {
        let _ = self.queue(Request::Doze);
    }

    /// Makes a request without waiting for the next tick, and awaits its answer.
    async fn ask<T>(&self, request: impl FnOnce(Answer<T>) -> Request) -> Result<T, Refused> {
        let (answer, result) = oneshot::channel();
        self.queue(request(answer))?;
        self.task.wake();
        result.await.map_err(|_| busy())
    }

    /// Copies something out of the room. A locked one wants its host's key, or a player's token, as the `pass`.
    pub async fn read<T: Send + 'static>(&self, pass: Option<String>, copy: fn(&Room) -> T) -> Result<T, Refused> {
        let look = move |room: &Room| room.check_reader(pass.as_deref()).map(|()| copy(room));
        self.ask(|answer| Request::Read(Box::new(move |room| drop(answer.send(look(room)))))).await?
    }

    /// Makes a request that is answered as a command is.
    pub async fn order(&self, request: impl FnOnce(Reply) -> Request) -> Result<Option<BodyId>, Refused> {
        self.ask(|answer| request(Reply::Caller(answer))).await?
    }
}

impl Venue for RoomHandle {
    fn feed(&self) -> &Arc<Feed> {
        &self.feed
    }

    fn join(&self, arrival: Arrival, line: Line) {
        let _ = self.queue(Request::Join(arrival, line));
        self.task.wake();
    }

    fn submit(&self, socket: SocketId, act: Act) -> Result<(), Refused> {
        self.queue(Request::Socket(socket, act))
    }
}
