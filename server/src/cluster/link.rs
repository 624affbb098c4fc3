//! The room's end of the link from one node's relay. It joins that node's sockets to the room, and sends the feed.
//!
//! A link belongs to one epoch of one room, and has subjects of its own. Whatever goes wrong with it, a gap or a
//! silence, the relay starts another and never listens to this one again.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;
use ballroom_room::{ClientAction, ConnectionId, JoinRequest};
use futures_util::StreamExt;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::Cluster;
use super::pipe::{self, Incoming, Outgoing};
use crate::directory::{ClientSender, Outbound, OutboundReceiver, OutboundSender, RoomEndpoint};
use crate::errors;
use crate::feed::{EncodedBatch, RemoteDemand, RemoteReader};
use crate::local::RoomHandle;
use crate::metrics::Metrics;
use crate::nats::timing::{KEEP_ALIVE, RELAY_SILENCE};

/// The most socket messages, or client events, that are sent together.
pub const BATCH: usize = 1024;

/// From the relay to the room.
#[derive(Serialize, Deserialize)]
pub enum Upstream {
    /// What each of these sockets did, in order.
    Events(RemoteDemand, Vec<(u32, ClientEvent)>),
    Goodbye,
}

#[derive(Serialize, Deserialize)]
pub enum ClientEvent {
    Join(JoinRequest),
    Action(ClientAction),
}

/// From the room to the relay.
#[derive(Serialize, Deserialize)]
pub enum Downstream {
    Batch(EncodedBatch),
    /// Each with the sockets that it is for.
    Messages(Vec<(Outbound, Vec<u32>)>),
    /// The room is about to move, so commands should wait for its next node.
    Closing,
    Goodbye,
}

pub fn up_subject(subjects: &str) -> String {
    format!("{subjects}.up")
}

pub fn down_subject(subjects: &str) -> String {
    format!("{subjects}.down")
}

pub async fn start(room: Arc<RoomHandle>, subjects: &str, cluster: &Cluster) -> Result<(), Refused> {
    static LINKS: AtomicU32 = AtomicU32::new(1);

    let up = pipe::subscribe(&cluster.client, up_subject(subjects)).await.ok_or_else(errors::unavailable)?;
    let link = Link {
        number: LINKS.fetch_add(1, Relaxed),
        sockets: HashSet::new(),
        reader: RemoteReader::new(room.feed().clone()),
        down: Outgoing::new(&cluster.client, down_subject(subjects)),
        last_sent: Instant::now(),
        metrics: cluster.services.metrics.clone(),
        room,
    };
    cluster.services.tasks.spawn(link.run(up, cluster.leaving.clone()));
    Ok(())
}

struct Link {
    number: u32,
    room: Arc<RoomHandle>,
    sockets: HashSet<u32>,
    reader: RemoteReader,
    down: Outgoing<Downstream>,
    last_sent: Instant,
    metrics: Arc<Metrics>,
}

impl Link {
    async fn run(mut self, mut up: Incoming<Upstream>, leaving: CancellationToken) {
        self.metrics.links.inc();
        let (sender, mut receiver) = mpsc::unbounded_channel();
        let (mut last_heard, mut is_closing, mut is_over) = (Instant::now(), false, false);
        let mut check = tokio::time::interval(KEEP_ALIVE / 2);
        while !is_over {
            tokio::select! {
                batch = self.reader.next() => self.send(Downstream::Batch(batch)).await,
                Some(outbound) = receiver.recv() => is_over = self.send_messages(outbound, &mut receiver).await,
                message = up.next() => {
                    let Some(Upstream::Events(demand, events)) = message else { break };
                    last_heard = Instant::now();
                    self.reader.set_demand(demand);
                    events.into_iter().for_each(|(socket, event)| self.apply(socket, event, &sender));
                }
                () = leaving.cancelled(), if !is_closing => {
                    is_closing = true;
                    self.send(Downstream::Closing).await;
                }
                _ = check.tick() => {
                    is_over = self.room.has_ended() || last_heard.elapsed() > RELAY_SILENCE;
                    if self.last_sent.elapsed() > KEEP_ALIVE / 2 {
                        self.send(Downstream::Messages(Vec::new())).await;
                    }
                }
            }
        }

        for number in std::mem::take(&mut self.sockets) {
            self.apply(number, ClientEvent::Action(ClientAction::Leave), &sender);
        }
        // Edits that wait for the room's last save still get their answers.
        drop(sender);
        while let Some(outbound) = receiver.recv().await {
            self.send_messages(outbound, &mut receiver).await;
        }
        self.send(Downstream::Goodbye).await;
        self.metrics.links.dec();
    }

    fn apply(&mut self, number: u32, event: ClientEvent, channel: &OutboundSender) {
        let connection = ConnectionId { link: self.number, number };
        let sender = || ClientSender::new(connection, channel.clone());
        match event {
            ClientEvent::Join(join) => {
                self.sockets.insert(number);
                self.room.join(join, sender());
            }
            ClientEvent::Action(action) => {
                let seq = if let ClientAction::Command(request) = &action { request.seq } else { None };
                if let ClientAction::Leave = action {
                    self.sockets.remove(&number);
                }
                if let Err(refused) = self.room.submit(connection, action) {
                    sender().reply(seq, Err(refused));
                }
            }
        }
    }

    /// Returns whether the room has stopped on this node. That closes no socket, since it goes on elsewhere.
    async fn send_messages(&mut self, first: (ConnectionId, Outbound), receiver: &mut OutboundReceiver) -> bool {
        let (mut messages, mut has_stopped) = (Vec::<(Outbound, Vec<u32>)>::new(), false);
        let waiting = std::iter::from_fn(|| receiver.try_recv().ok());
        for (socket, outbound) in std::iter::once(first).chain(waiting).take(BATCH) {
            if outbound.is_err() {
                self.sockets.remove(&socket.number);
            }
            match (outbound, messages.last_mut()) {
                (Err(reason), _) if reason.code == ErrorCode::Restarting => has_stopped = true,
                (outbound, Some((last, sockets))) if outbound == *last => sockets.push(socket.number),
                (outbound, _) => messages.push((outbound, vec![socket.number])),
            }
        }
        self.send(Downstream::Messages(messages)).await;
        has_stopped
    }

    async fn send(&mut self, message: Downstream) {
        self.metrics.link_bytes.inc_by(self.down.send(&message).await as u64);
        self.last_sent = Instant::now();
    }
}
