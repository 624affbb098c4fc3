//! One client of a load test.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde::de::IgnoredAny;
use tokio::time::MissedTickBehavior;

use super::arrivals::Stamp;
use super::room::{DecodedRoom, TargetRoom};
use super::tally::{ClientCounts, lock};
use super::{Player, Turn};
use crate::PlayerId;
use crate::client::{ClientError, Connection};
use crate::command::{Command, Request};
use crate::message::ServerMessage;
use crate::snapshot::Decoder;

/// The time between a player's turns. It is no multiple of a tick, so they fall at every phase of one.
const PACE: Duration = Duration::from_millis(37);

/// What a slow reader takes in a second: 256 kbit.
const SLOW_BYTES: f64 = 32_000.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Habit {
    /// Only these are measured.
    Steady,
    Brief,
    Slow,
    Stalled,
}

pub struct Role {
    pub habit: Habit,
    pub decodes: bool,
    /// Whether it gives the room's players what it decodes.
    pub shares_frames: bool,
    /// Its index among the players, if it is one.
    pub player: Option<usize>,
}

/// The little of a message that every client reads. The rest is skipped, not copied.
#[derive(Deserialize)]
struct Glance<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    #[serde(default)]
    tick: u64,
    world_tick: Option<u64>,
    keyframe: Option<IgnoredAny>,
    #[serde(default)]
    applied: Vec<(PlayerId, u64)>,
}

impl Glance<'_> {
    /// A snapshot leaves out the world's tick if that has advanced as far as the room's.
    fn stamp(&self, previous: Stamp) -> Stamp {
        let world_tick = self.world_tick.unwrap_or(previous.world_tick + self.tick.saturating_sub(previous.tick));
        Stamp { tick: self.tick, world_tick, is_keyframe: self.keyframe.is_some() }
    }
}

pub struct LoadClient {
    connection: Connection,
    role: Role,
    decoder: Option<Box<Decoder>>,
    own: Arc<Mutex<ClientCounts>>,
    last_snapshot: Option<Stamp>,
    room: Arc<TargetRoom>,
}

impl LoadClient {
    /// Connects, and reads as far as the keyframe, which would otherwise count as a steady cost.
    pub async fn enter(room: Arc<TargetRoom>, role: Role) -> Result<Self, ClientError> {
        let patience = room.connect.timeout;
        let mut visitor = Self {
            connection: room.connect.open().await?,
            decoder: role.decodes.then(Box::default),
            own: Arc::default(),
            last_snapshot: None,
            role,
            room,
        };
        let keyframe = async {
            while visitor.last_snapshot.is_none() {
                let bytes = visitor.connection.receive().await?;
                visitor.read(&bytes)?;
            }
            Ok::<_, ClientError>(())
        };
        tokio::time::timeout(patience, keyframe).await.map_err(|_| ClientError::TimedOut(patience))??;
        let (mut counts, is_measured) = (visitor.room.tally.counts(), visitor.role.habit == Habit::Steady);
        counts.progress.connected += u64::from(visitor.role.habit != Habit::Brief);
        counts.clients.extend(is_measured.then(|| visitor.own.clone()));
        counts.players += usize::from(is_measured && visitor.role.player.is_some());
        drop(counts);
        Ok(visitor)
    }

    /// Watches, and perhaps plays, until something goes wrong.
    pub async fn stay(mut self) {
        if self.role.habit == Habit::Stalled {
            return std::future::pending().await;
        }
        let Err(error) = match self.role.player.map(|index| self.room.behaviour.make(index)) {
            Some(player) => self.play(player).await,
            None => self.watch().await,
        };
        self.room.tally.count_loss(&error);
        lock(&self.own).is_lost = true;
    }

    async fn watch(&mut self) -> Result<Infallible, ClientError> {
        loop {
            let bytes = self.connection.receive().await?;
            self.read(&bytes)?;
            if self.role.habit == Habit::Slow {
                tokio::time::sleep(Duration::from_secs_f64(bytes.len() as f64 / SLOW_BYTES)).await;
            }
        }
    }

    async fn play(&mut self, mut player: Box<dyn Player>) -> Result<Infallible, ClientError> {
        let (mut turns, mut number, me) = (tokio::time::interval(PACE), 0, self.connection.welcome().player);
        turns.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                bytes = self.connection.receive() => self.read(&bytes?)?,
                _ = turns.tick() => {
                    let DecodedRoom { frame, game } = self.room.view().clone();
                    let command = player.act(&Turn { frame: &frame, game: game.as_deref(), me, number });
                    number += 1;
                    if let Some(command) = command {
                        let request = self.start_timing(command);
                        self.connection.send(&request).await?;
                    }
                }
            }
        }
    }

    fn start_timing(&self, command: Command) -> Request {
        let (mut own, now) = (lock(&self.own), Instant::now());
        let (request, given_up) = (own.timer.start(command, now), own.timer.give_up(now));
        drop(own);
        if let Some(wait) = given_up {
            let mut counts = self.room.tally.counts();
            counts.latency.record(wait);
            counts.commands_given_up += 1;
        }
        request
    }

    fn read(&mut self, bytes: &[u8]) -> Result<(), ClientError> {
        let (glance, now): (Glance, _) = (rmp_serde::from_slice(bytes)?, Instant::now());
        let stamp = (glance.kind == "snapshot").then(|| glance.stamp(self.last_snapshot.unwrap_or_default()));
        if self.role.habit == Habit::Steady {
            self.count(&glance, stamp, bytes.len(), now);
        }
        self.last_snapshot = stamp.or(self.last_snapshot);
        if self.decoder.is_none() && glance.kind != "error" {
            return Ok(());
        }
        match (ServerMessage::decode(bytes)?, &mut self.decoder) {
            (ServerMessage::Snapshot(snapshot), Some(decoder)) => {
                let frame = decoder.decode(&snapshot)?;
                if self.role.shares_frames {
                    let frame = Arc::new(frame.clone());
                    self.room.view().frame = frame;
                }
            }
            (ServerMessage::Game(game), _) if self.role.shares_frames => {
                self.room.view().game = (!game.teams.is_empty()).then(|| game.into());
            }
            // Every command has a `seq`, so this is the connection's last message.
            (ServerMessage::Error(refused), _) if refused.seq.is_none() => return Err(refused.into()),
            (ServerMessage::Error(refused), _) => {
                lock(&self.own).timer.refused(refused.seq);
                self.room.tally.counts().count_refusal(&refused);
            }
            _ => {}
        }
        Ok(())
    }

    fn count(&self, glance: &Glance, stamp: Option<Stamp>, length: usize, now: Instant) {
        if glance.kind == "heartbeat" {
            self.room.arrivals().note_heard(now);
        }
        let mut counts = self.room.tally.counts();
        counts.progress.bytes += frame_length(length);
        let Some(stamp) = stamp else { return };
        let mut own = lock(&self.own);
        own.snapshots += 1;
        counts.progress.snapshots += 1;
        counts.progress.resyncs += u64::from(stamp.is_keyframe && self.last_snapshot.is_some());
        // A paused room repeats its tick.
        if self.last_snapshot.is_none_or(|last| last.tick < stamp.tick) {
            counts.behind.record(self.room.arrivals().note_snapshot(stamp, now));
        }
        if let Some((_, seq)) = glance.applied.iter().find(|(player, _)| *player == self.connection.welcome().player) {
            own.timer.applied(*seq, now).for_each(|latency| counts.latency.record(latency));
        }
    }
}

/// The length of a server's WebSocket frame with this much in it.
fn frame_length(payload: usize) -> u64 {
    let header = match payload {
        0..=125 => 2,
        126..=0xffff => 4,
        _ => 10,
    };
    payload as u64 + header
}
