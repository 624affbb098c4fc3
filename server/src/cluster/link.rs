//! The room's end of the link from one node's relay. It seats that node's sockets, and sends it the feed once.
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
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::Cluster;
use super::pipe::{Incoming, Outgoing};
use super::timing::{KEEP_ALIVE, RELAY_SILENCE};
use crate::feed::{Edition, Tap, Wants};
use crate::http::App;
use crate::metrics::Metrics;
use crate::refusal;
use crate::room::{Act, Arrival, Letter, Line, Mailbox, Reply, RoomHandle, SocketId, Venue};

/// The most letters, or steps, in one message.
pub const BATCH: usize = 1024;

/// From the relay to the room.
#[derive(Serialize, Deserialize)]
pub enum Up {
    /// What each of these sockets did, in order.
    News(Wants, Vec<(u32, Step)>),
    Goodbye,
}

#[derive(Serialize, Deserialize)]
pub enum Step {
    Join(Arrival),
    Act(Act),
}

/// From the room to the relay.
#[derive(Serialize, Deserialize)]
pub enum Down {
    Edition(Edition),
    /// Each with the sockets that it is for.
    Letters(Vec<(Letter, Vec<u32>)>),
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

pub async fn start(room: Arc<RoomHandle>, subjects: &str, cluster: &Cluster, app: &App) -> Result<(), Refused> {
    static LINKS: AtomicU32 = AtomicU32::new(1);

    let up = Incoming::open(&cluster.client, up_subject(subjects)).await.ok_or_else(refusal::unavailable)?;
    let link = Link {
        number: LINKS.fetch_add(1, Relaxed),
        sockets: HashSet::new(),
        tap: Tap::new(room.feed().clone()),
        down: Outgoing::new(&cluster.client, down_subject(subjects)),
        last_sent: Instant::now(),
        metrics: app.services.metrics.clone(),
        room,
    };
    app.tasks.spawn(link.run(up, cluster.leaving.clone()));
    Ok(())
}

struct Link {
    number: u32,
    room: Arc<RoomHandle>,
    sockets: HashSet<u32>,
    tap: Tap,
    down: Outgoing<Down>,
    last_sent: Instant,
    metrics: Arc<Metrics>,
}

impl Link {
    async fn run(mut self, mut up: Incoming<Up>, leaving: CancellationToken) {
        self.metrics.links.inc();
        let (sender, mut mailbox) = mpsc::unbounded_channel();
        let (mut last_heard, mut is_closing, mut is_over) = (Instant::now(), false, false);
        let mut check = tokio::time::interval(KEEP_ALIVE / 2);
        while !is_over {
            tokio::select! {
                edition = self.tap.next() => self.send(Down::Edition(edition)).await,
                Some(letter) = mailbox.recv() => is_over = self.send_letters(letter, &mut mailbox).await,
                news = up.next() => {
                    let Some(Up::News(wants, steps)) = news else { break };
                    last_heard = Instant::now();
                    self.tap.want(wants);
                    steps.into_iter().for_each(|(socket, step)| self.take(socket, step, &sender));
                }
                () = leaving.cancelled(), if !is_closing => {
                    is_closing = true;
                    self.send(Down::Closing).await;
                }
                _ = check.tick() => {
                    is_over = self.room.has_ended() || last_heard.elapsed() > RELAY_SILENCE;
                    if self.last_sent.elapsed() > KEEP_ALIVE / 2 {
                        self.send(Down::Letters(Vec::new())).await;
                    }
                }
            }
        }

        for number in std::mem::take(&mut self.sockets) {
            self.take(number, Step::Act(Act::Leave), &sender);
        }
        // Edits that wait for the room's last save still get their answers.
        drop(sender);
        while let Some(letter) = mailbox.recv().await {
            self.send_letters(letter, &mut mailbox).await;
        }
        self.send(Down::Goodbye).await;
        self.metrics.links.dec();
    }

    fn take(&mut self, number: u32, step: Step, mailbox: &mpsc::UnboundedSender<(SocketId, Letter)>) {
        let socket = SocketId { link: self.number, number };
        let line = || Line { socket, mailbox: mailbox.clone() };
        match step {
            Step::Join(arrival) => {
                self.sockets.insert(number);
                self.room.join(arrival, line());
            }
            Step::Act(act) => {
                let seq = if let Act::Command(request) = &act { request.seq } else { None };
                if let Act::Leave = act {
                    self.sockets.remove(&number);
                }
                if let Err(refused) = self.room.submit(socket, act) {
                    Reply::Socket(line(), seq).send(Err(refused));
                }
            }
        }
    }

    /// Answers whether the room has stopped on this node. That closes no socket, since it goes on elsewhere.
    async fn send_letters(&mut self, first: (SocketId, Letter), mailbox: &mut Mailbox) -> bool {
        let (mut letters, mut has_stopped) = (Vec::<(Letter, Vec<u32>)>::new(), false);
        let waiting = std::iter::from_fn(|| mailbox.try_recv().ok());
        for (socket, letter) in std::iter::once(first).chain(waiting).take(BATCH) {
            if letter.is_err() {
                self.sockets.remove(&socket.number);
            }
            match (letter, letters.last_mut()) {
                (Err(reason), _) if reason.code == ErrorCode::Restarting => has_stopped = true,
                (letter, Some((last, sockets))) if letter == *last => sockets.push(socket.number),
                (letter, _) => letters.push((letter, vec![socket.number])),
            }
        }
        self.send(Down::Letters(letters)).await;
        has_stopped
    }

    async fn send(&mut self, message: Down) {
        self.metrics.link_bytes.inc_by(self.down.send(&message).await as u64);
        self.last_sent = Instant::now();
    }
}
