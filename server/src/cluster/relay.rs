//! Stands in for a room on each node that has sockets in it. The sockets stay open while the room changes node.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use ballroom_protocol::ErrorCode;
use ballroom_protocol::command::Command;
use ballroom_protocol::message::{Heartbeat, Refused, ServerMessage};
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::time::{interval, sleep};

use super::guests::Guests;
use super::link::{self, BATCH, Down, Step, Up};
use super::pipe::{Incoming, Outgoing};
use super::timing::{KEEP_ALIVE, RELAY_PATIENCE, ROOM_SILENCE};
use super::{Cluster, Errand};
use crate::feed::{Edition, Feed, Wants};
use crate::http::App;
use crate::refusal;
use crate::room::{Act, Arrival, Line, RoomId, SocketId, Venue};

/// Commands that may wait for a link: five seconds of a hundred players dragging.
const MOST_WAITING: usize = 32_768;

/// However many clients join, a node asks for no more keyframes than this, in bytes a second.
const KEYFRAME_RATE: f64 = 4e6;

#[derive(Default)]
pub struct Relays(Mutex<HashMap<RoomId, Weak<Relay>>>);

/// Its task ends when the last socket drops it.
struct Relay {
    feed: Arc<Feed>,
    inbox: mpsc::Sender<Input>,
    /// Why its task has ended, for a socket that comes too late.
    ending: Arc<OnceLock<Refused>>,
}

enum Input {
    Join(Arrival, Line),
    Act(u32, Act),
}

impl Venue for Relay {
    fn feed(&self) -> &Arc<Feed> {
        &self.feed
    }

    fn join(&self, arrival: Arrival, line: Line) {
        if self.inbox.try_send(Input::Join(arrival, line.clone())).is_err() {
            line.close(self.ending.get().cloned().unwrap_or_else(refusal::busy));
        }
    }

    fn submit(&self, socket: SocketId, act: Act) -> Result<(), Refused> {
        if matches!(act, Act::Command(_)) && self.inbox.max_capacity() - self.inbox.capacity() >= MOST_WAITING {
            return Err(refusal::busy());
        }
        // A relay that has ended has closed its sockets too.
        let _ = self.inbox.try_send(Input::Act(socket.number, act));
        Ok(())
    }
}

impl Cluster {
    /// This node's relay to a room. If there is no such room, joining it says so.
    pub fn relay(self: &Arc<Self>, room: &RoomId, app: &App) -> Arc<dyn Venue> {
        let mut relays = self.relays.0.lock();
        if let Some(relay) = relays.get(room).and_then(Weak::upgrade).filter(|relay| !relay.inbox.is_closed()) {
            return relay;
        }
        // Besides its commands, a socket sends no more than a few things.
        let (inbox, inputs) = mpsc::channel(MOST_WAITING + 8 * app.services.limits.max_connections);
        let (feed, ending) = (Feed::new(app.services.metrics.clone()), Arc::<OnceLock<_>>::default());
        let relay = Arc::new(Relay { feed: feed.clone(), inbox, ending: ending.clone() });
        relays.insert(room.clone(), Arc::downgrade(&relay));
        let (cluster, room) = (self.clone(), room.clone());
        app.tasks.spawn(Task { cluster, room, feed, inputs, guests: Guests::default() }.run(ending));
        relay
    }
}

/// The relay's ends of a link.
struct Ends {
    up: Outgoing<Up>,
    down: Incoming<Down>,
    /// Of the room at the other end.
    birth: u64,
}

struct Task {
    cluster: Arc<Cluster>,
    room: RoomId,
    feed: Arc<Feed>,
    inputs: mpsc::Receiver<Input>,
    guests: Guests,
}

impl Task {
    async fn run(mut self, ending: Arc<OnceLock<Refused>>) {
        let leaving = self.cluster.leaving.clone();
        let mut known_birth = None;
        let reason = loop {
            let Ends { mut up, down, birth } = match leaving.run_until_cancelled(self.wait_for_link()).await {
                Some(Ok(ends)) => ends,
                Some(Err(refused)) => break refused,
                None => break refusal::restarting(),
            };
            // Another room under the same name has its own players, ticks and ids.
            if *known_birth.get_or_insert(birth) != birth {
                break refusal::restarting();
            }
            leaving.run_until_cancelled(self.carry(&mut up, down)).await;
            up.send(&Up::Goodbye).await;
            if self.inputs.is_closed() {
                break refusal::restarting();
            }
            self.guests.interrupt();
            self.feed.break_off();
        };

        let reason = ending.get_or_init(|| reason);
        self.inputs.close();
        while let Some(input) = self.inputs.recv().await {
            self.note(input);
        }
        self.guests.close(reason);
        let mut relays = self.cluster.relays.0.lock();
        if relays.get(&self.room).and_then(Weak::upgrade).is_none_or(|relay| relay.inbox.is_closed()) {
            relays.remove(&self.room);
        }
    }

    async fn wait_for_link(&self) -> Result<Ends, Refused> {
        let has_guests = self.guests.len() > 0;
        // A newcomer is told at once that a node is full, but those who are in the room wait for a place.
        let may_pass =
            |refused: &Refused| refused.code == ErrorCode::Interrupted || has_guests && refused.retry_after.is_some();
        let keep_trying = async {
            loop {
                match self.start_link().await {
                    Err(refused) if may_pass(&refused) => sleep(KEEP_ALIVE / 2).await,
                    outcome => return outcome,
                }
            }
        };
        // Without these, pages would take their own connections for dead.
        let stand_in = async {
            let heartbeat = Heartbeat { viewers: self.guests.len() as u32, ..Heartbeat::default() };
            let edition = Edition::announcing(has_guests.then_some(ServerMessage::Heartbeat(heartbeat)).as_slice());
            let start = Instant::now();
            while start.elapsed() < RELAY_PATIENCE && !self.inputs.is_closed() {
                self.feed.post(edition.clone());
                sleep(KEEP_ALIVE).await;
            }
        };
        tokio::select! {
            outcome = keep_trying => outcome,
            () = stand_in => Err(refusal::unavailable()),
        }
    }

    async fn start_link(&self) -> Result<Ends, Refused> {
        let client = &self.cluster.client;
        let subjects = format!("ballroom.link.{}", crate::keys::random_hex::<8>());
        let down = Incoming::open(client, link::down_subject(&subjects)).await.ok_or_else(refusal::unavailable)?;
        let up = Outgoing::new(client, link::up_subject(&subjects));
        Ok(Ends { up, down, birth: self.cluster.send(Some(&self.room), &Errand::Link(subjects)).await? })
    }

    /// Works a link until it breaks, or the last socket has gone.
    async fn carry(&mut self, up: &mut Outgoing<Up>, mut down: Incoming<Down>) {
        let mut steps = self.guests.arrivals();
        while let Ok(input) = self.inputs.try_recv() {
            if input.is_worth_keeping() {
                steps.push(self.note(input));
            }
        }
        let (mut told, mut is_closing) = (Wants::default(), false);
        let [mut last_heard, mut last_sent, mut keyframes_due] = [Instant::now(); 3];
        let mut check = interval(KEEP_ALIVE / 2);
        loop {
            let wants = self.feed.wants();
            let wants = if Instant::now() < keyframes_due { wants.without_keyframes() } else { wants };
            if wants != told || !steps.is_empty() || last_sent.elapsed() > KEEP_ALIVE {
                up.send(&Up::News(wants, std::mem::take(&mut steps))).await;
                (told, last_sent) = (wants, Instant::now());
            }
            tokio::select! {
                // What is waiting counts as heard, even if this task was held up for longer than the silence.
                biased;
                message = down.next() => {
                    last_heard = Instant::now();
                    match message {
                        Some(Down::Edition(edition)) => {
                            let keyframe_time = Duration::from_secs_f64(told.satisfy(&edition) as f64 / KEYFRAME_RATE);
                            keyframes_due = keyframes_due.max(last_heard + keyframe_time);
                            self.feed.post(edition);
                        }
                        Some(Down::Letters(letters)) => for (letter, sockets) in letters {
                            sockets.into_iter().for_each(|socket| self.guests.deliver(socket, &letter));
                        },
                        Some(Down::Closing) => is_closing = true,
                        Some(Down::Goodbye) | None => return,
                    }
                }
                _ = check.tick() => if last_heard.elapsed() > ROOM_SILENCE {
                    return;
                },
                input = self.inputs.recv(), if !is_closing => {
                    let Some(input) = input else { return };
                    steps.push(self.note(input));
                    while steps.len() < BATCH && let Ok(input) = self.inputs.try_recv() {
                        steps.push(self.note(input));
                    }
                }
            }
        }
    }

    fn note(&mut self, input: Input) -> (u32, Step) {
        match input {
            Input::Join(arrival, line) => self.guests.add(arrival, line),
            Input::Act(socket, act) => self.guests.note(socket, act),
        }
    }
}

impl Input {
    /// After a wait, the path that a pointer took is of no use.
    fn is_worth_keeping(&self) -> bool {
        let Self::Act(_, Act::Command(request)) = self else { return true };
        !matches!(request.command, Command::Drag { .. } | Command::Point { .. })
    }
}
