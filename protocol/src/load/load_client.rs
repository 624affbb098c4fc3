//! One client of a load test.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde::de::IgnoredAny;
use tokio::time::MissedTickBehavior;

use super::room::{DecodedRoom, TargetRoom};
use super::timing::CommandTimer;
use super::{Player, Turn};
use crate::PlayerId;
use crate::client::{ClientError, Connection};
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
    keyframe: Option<IgnoredAny>,
    #[serde(default)]
    applied: Vec<(PlayerId, u64)>,
}

pub struct LoadClient {
    connection: Connection,
    role: Role,
    decoder: Option<Box<Decoder>>,
    timer: CommandTimer,
    last_tick: Option<u64>,
    room: Arc<TargetRoom>,
}

impl LoadClient {
    /// Connects, and reads as far as the keyframe, which would otherwise count as a steady cost.
    pub async fn enter(room: Arc<TargetRoom>, role: Role) -> Result<Self, ClientError> {
        let patience = room.connect.timeout;
        let mut visitor = Self {
            connection: room.connect.open().await?,
            decoder: role.decodes.then(Box::default),
            timer: CommandTimer::default(),
            last_tick: None,
            role,
            room,
        };
        let keyframe = async {
            while visitor.last_tick.is_none() {
                let bytes = visitor.connection.receive().await?;
                visitor.read(&bytes)?;
            }
            Ok::<_, ClientError>(())
        };
        tokio::time::timeout(patience, keyframe).await.map_err(|_| ClientError::TimedOut(patience))??;
        let (mut counts, is_measured) = (visitor.room.tally.counts(), visitor.role.habit == Habit::Steady);
        counts.progress.connected += u64::from(visitor.role.habit != Habit::Brief);
        counts.clients += usize::from(is_measured);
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
                        self.connection.send(&self.timer.start(command)).await?;
                    }
                }
            }
        }
    }

    fn read(&mut self, bytes: &[u8]) -> Result<(), ClientError> {
        let (glance, now): (Glance, _) = (rmp_serde::from_slice(bytes)?, Instant::now());
        if self.role.habit == Habit::Steady {
            self.count(&glance, bytes.len(), now);
        }
        match glance.kind {
            "snapshot" => self.last_tick = Some(glance.tick),
            "heartbeat" => self.room.note_heartbeat(now),
            _ => {}
        }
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
                self.timer.refused(refused.seq);
                self.room.tally.counts().count_refusal(&refused);
            }
            _ => {}
        }
        Ok(())
    }

    fn count(&mut self, glance: &Glance, length: usize, now: Instant) {
        let mut counts = self.room.tally.counts();
        counts.progress.bytes += frame_length(length);
        if glance.kind != "snapshot" {
            return;
        }
        counts.progress.snapshots += 1;
        counts.progress.resyncs += u64::from(glance.keyframe.is_some() && self.last_tick.is_some());
        // A paused room repeats its tick.
        if self.last_tick < Some(glance.tick) {
            counts.behind.record(self.room.lateness(glance.tick, now));
        }
        if let Some((_, seq)) = glance.applied.iter().find(|(player, _)| *player == self.connection.welcome().player) {
            self.timer.applied(*seq, now).for_each(|latency| counts.latency.record(latency));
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
