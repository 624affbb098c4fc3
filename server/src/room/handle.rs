//! A live room, as sockets and HTTP requests see it: requests go in, and a feed comes out.

use std::collections::VecDeque;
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

/// A room's waiting requests, or `None` once the room has ended.
pub struct Inbox(Mutex<Option<VecDeque<Request>>>);

impl Inbox {
    pub fn pop(&self) -> Option<Request> {
        self.0.lock().as_mut()?.pop_front()
    }

    pub fn close(&self) {
        *self.0.lock() = None;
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
        let inbox = Arc::new(Inbox(Mutex::new(Some(VecDeque::new()))));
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
        self.inbox.0.lock().is_none()
    }

    /// Queues something that a visitor sent, unless too much is waiting. The next tick takes it.
    fn offer(&self, request: Request) -> Result<(), Refused> {
        match &mut *self.inbox.0.lock() {
            Some(waiting) if waiting.len() < MOST_WAITING => waiting.push_back(request),
            _ => return Err(busy()),
        }
        Ok(())
    }

    /// Queues something that must not be lost. Each socket sends only a few of these.
    pub fn tell(&self, request: Request) {
        if let Some(waiting) = &mut *self.inbox.0.lock() {
            waiting.push_back(request);
        }
    }

    /// Makes a request without waiting for the next tick, and awaits its answer.
    async fn ask<T>(&self, request: impl FnOnce(Answer<T>) -> Request) -> Result<T, Refused> {
        let (answer, result) = oneshot::channel();
        match request(answer) {
            request @ (Request::Save(_) | Request::Stop { .. }) => self.tell(request),
            request => self.offer(request)?,
        }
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
        self.tell(Request::Join(arrival, line));
        self.task.wake();
    }

    fn submit(&self, socket: SocketId, act: Act) -> Result<(), Refused> {
        match act {
            Act::Command(_) => self.offer(Request::Socket(socket, act))?,
            Act::LetGo | Act::Leave => self.tell(Request::Socket(socket, act)),
        }
        Ok(())
    }
}
