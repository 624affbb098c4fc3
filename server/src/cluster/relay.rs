//! A room's proxy on each node that has sockets in it. The sockets stay open while the room changes node.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use ballroom_protocol::command::Transport;
use ballroom_protocol::message::{Heartbeat, Refused};
use ballroom_protocol::{ErrorCode, RoomId};
use ballroom_room::{ClientAction, ConnectionId, JoinRequest, busy};
use futures_util::StreamExt;
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::time::{interval, sleep};

use super::Cluster;
use super::link::{self, BATCH, ClientEvent, Downstream, Upstream};
use super::node_request::NodeRequest;
use super::pipe::{self, Incoming, Outgoing};
use super::relayed_clients::RelayedClients;
use crate::directory::{ClientSender, RoomEndpoint};
use crate::errors;
use crate::feed::{EncodedBatch, Feed, RemoteDemand};
use crate::nats::timing::{KEEP_ALIVE, RELAY_TIMEOUT, ROOM_SILENCE};

/// Commands that may wait for a link: five seconds of a hundred players dragging.
const MOST_WAITING: usize = 32_768;

/// However many clients join, a node asks for no more keyframes than this, in bytes a second.
const KEYFRAME_RATE: f64 = 4e6;

#[derive(Default)]
pub struct Relays(Mutex<HashMap<RoomId, Weak<Relay>>>);

/// Its task ends when the last socket drops it.
struct Relay {
    feed: Arc<Feed>,
    inbox: mpsc::Sender<RelayInput>,
    /// Why its task has ended, for a socket that comes too late.
    close_reason: Arc<OnceLock<Refused>>,
}

enum RelayInput {
    Join(JoinRequest, ClientSender),
    Action(u32, ClientAction),
}

impl RoomEndpoint for Relay {
    fn feed(&self) -> &Arc<Feed> {
        &self.feed
    }

    fn join(&self, join: JoinRequest, sender: ClientSender) {
        if self.inbox.try_send(RelayInput::Join(join, sender.clone())).is_err() {
            sender.close(self.close_reason.get().cloned().unwrap_or_else(busy));
        }
    }

    fn submit(&self, socket: ConnectionId, action: ClientAction) -> Result<(), Refused> {
        if matches!(action, ClientAction::Command(_))
            && self.inbox.max_capacity() - self.inbox.capacity() >= MOST_WAITING
        {
            return Err(busy());
        }
        // A relay that has ended has closed its sockets too.
        let _ = self.inbox.try_send(RelayInput::Action(socket.number, action));
        Ok(())
    }
}

impl Cluster {
    /// This node's relay to a room. If there is no such room, joining it says so.
    pub(super) fn relay(self: &Arc<Self>, room: &RoomId) -> Arc<dyn RoomEndpoint> {
        let mut relays = self.relays.0.lock();
        if let Some(relay) = relays.get(room).and_then(Weak::upgrade).filter(|relay| !relay.inbox.is_closed()) {
            return relay;
        }
        // Besides its commands, a socket sends no more than a few things.
        let (inbox, inputs) = mpsc::channel(MOST_WAITING + 8 * self.services.limits.max_connections);
        let (feed, close_reason) = (Feed::new(self.services.metrics.clone()), Arc::<OnceLock<_>>::default());
        let relay = Arc::new(Relay { feed: feed.clone(), inbox, close_reason: close_reason.clone() });
        relays.insert(room.clone(), Arc::downgrade(&relay));
        let (cluster, room) = (self.clone(), room.clone());
        self.services
            .tasks
            .spawn(RelayTask { cluster, room, feed, inputs, clients: RelayedClients::default() }.run(close_reason));
        relay
    }
}

/// The relay's ends of a link.
struct LinkEnds {
    up: Outgoing<Upstream>,
    down: Incoming<Downstream>,
    /// Of the room at the other end.
    incarnation: u64,
}

struct RelayTask {
    cluster: Arc<Cluster>,
    room: RoomId,
    feed: Arc<Feed>,
    inputs: mpsc::Receiver<RelayInput>,
    clients: RelayedClients,
}

impl RelayTask {
    async fn run(mut self, close_reason: Arc<OnceLock<Refused>>) {
        let leaving = self.cluster.leaving.clone();
        let mut known_incarnation = None;
        let reason = loop {
            let LinkEnds { mut up, down, incarnation } = match leaving.run_until_cancelled(self.wait_for_link()).await {
                Some(Ok(ends)) => ends,
                Some(Err(refused)) => break refused,
                None => break errors::restarting(),
            };
            // Another room under the same name has its own players, ticks and ids.
            if *known_incarnation.get_or_insert(incarnation) != incarnation {
                break errors::restarting();
            }
            leaving.run_until_cancelled(self.use_link(&mut up, down)).await;
            up.send(&Upstream::Goodbye).await;
            if self.inputs.is_closed() {
                break errors::restarting();
            }
            self.clients.interrupt();
            self.feed.mark_gap();
        };

        let reason = close_reason.get_or_init(|| reason);
        self.inputs.close();
        while let Some(input) = self.inputs.recv().await {
            self.note(input);
        }
        self.clients.close(reason);
        let mut relays = self.cluster.relays.0.lock();
        if relays.get(&self.room).and_then(Weak::upgrade).is_none_or(|relay| relay.inbox.is_closed()) {
            relays.remove(&self.room);
        }
    }

    async fn wait_for_link(&self) -> Result<LinkEnds, Refused> {
        let has_clients = self.clients.len() > 0;
        // A newcomer is told at once that a node is full, but those who are in the room wait for a free slot.
        let is_temporary =
            |refused: &Refused| refused.code == ErrorCode::Interrupted || has_clients && refused.retry_after.is_some();
        let keep_trying = async {
            loop {
                match self.start_link().await {
                    Err(refused) if is_temporary(&refused) => sleep(KEEP_ALIVE / 2).await,
                    outcome => return outcome,
                }
            }
        };
        // Without these, pages would take their own connections for dead.
        let send_heartbeats = async {
            let heartbeat = Heartbeat { viewers: self.clients.len() as u32, ..Heartbeat::default() };
            let batch = EncodedBatch::of_heartbeat(has_clients.then_some(heartbeat));
            let start = Instant::now();
            while start.elapsed() < RELAY_TIMEOUT && !self.inputs.is_closed() {
                self.feed.post(batch.clone());
                sleep(KEEP_ALIVE).await;
            }
        };
        tokio::select! {
            outcome = keep_trying => outcome,
            () = send_heartbeats => Err(errors::unavailable()),
        }
    }

    async fn start_link(&self) -> Result<LinkEnds, Refused> {
        let client = &self.cluster.client;
        let subjects = format!("ballroom.link.{}", crate::random::hex::<8>());
        let down = pipe::subscribe(client, link::down_subject(&subjects)).await.ok_or_else(errors::unavailable)?;
        let up = Outgoing::new(client, link::up_subject(&subjects));
        Ok(LinkEnds { up, down, incarnation: self.cluster.send(&self.room, NodeRequest::Link(subjects)).await? })
    }

    /// Uses a link until it breaks, or the last socket has gone.
    async fn use_link(&mut self, up: &mut Outgoing<Upstream>, mut down: Incoming<Downstream>) {
        let mut events = self.clients.rejoins();
        while let Ok(input) = self.inputs.try_recv() {
            if input.is_worth_keeping() {
                events.push(self.note(input));
            }
        }
        let (mut sent_demand, mut is_closing) = (RemoteDemand::default(), false);
        let [mut last_heard, mut last_sent, mut keyframes_due] = [Instant::now(); 3];
        let mut check = interval(KEEP_ALIVE / 2);
        loop {
            let demand = self.feed.remote_demand();
            let demand = if Instant::now() < keyframes_due { demand.without_keyframes() } else { demand };
            if demand != sent_demand || !events.is_empty() || last_sent.elapsed() > KEEP_ALIVE {
                up.send(&Upstream::Events(demand, std::mem::take(&mut events))).await;
                (sent_demand, last_sent) = (demand, Instant::now());
            }
            tokio::select! {
                // What is waiting counts as heard, even if this task was held up for longer than the silence.
                biased;
                message = down.next() => {
                    last_heard = Instant::now();
                    match message {
                        Some(Downstream::Batch(batch)) => {
                            let keyframe_time = Duration::from_secs_f64(sent_demand.satisfy(&batch) as f64 / KEYFRAME_RATE);
                            keyframes_due = keyframes_due.max(last_heard + keyframe_time);
                            self.feed.post(batch);
                        }
                        Some(Downstream::Messages(messages)) => for (outbound, sockets) in messages {
                            sockets.into_iter().for_each(|socket| self.clients.deliver(socket, &outbound));
                        },
                        Some(Downstream::Closing) => is_closing = true,
                        Some(Downstream::Goodbye) | None => return,
                    }
                }
                _ = check.tick() => if last_heard.elapsed() > ROOM_SILENCE {
                    return;
                },
                input = self.inputs.recv(), if !is_closing => {
                    let Some(input) = input else { return };
                    events.push(self.note(input));
                    while events.len() < BATCH && let Ok(input) = self.inputs.try_recv() {
                        events.push(self.note(input));
                    }
                }
            }
        }
    }

    fn note(&mut self, input: RelayInput) -> (u32, ClientEvent) {
        match input {
            RelayInput::Join(join, sender) => self.clients.add(join, sender),
            RelayInput::Action(socket, action) => self.clients.note(socket, action),
        }
    }
}

impl RelayInput {
    /// After a wait, the path that a pointer took is of no use.
    fn is_worth_keeping(&self) -> bool {
        let Self::Action(_, ClientAction::Command(request)) = self else { return true };
        request.command.policy().transport != Transport::SocketLossy
    }
}
