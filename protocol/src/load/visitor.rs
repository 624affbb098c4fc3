//! One client of a load test.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;
use tokio::time::MissedTickBehavior;

use super::room::Room;
use super::thrower::{PACE, Thrower};
use crate::PlayerId;
use crate::client::{ClientError, Connection};
use crate::message::ServerMessage;
use crate::snapshot::Decoder;

/// About how many bodies the players choose among.
const TARGETS: usize = 512;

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
    /// Whether it tells the players where the bodies are.
    pub scouts: bool,
    /// Present for a player.
    pub seed: Option<u64>,
}

/// The little of a message that every client reads. The rest is skipped, not copied.
#[derive(Deserialize)]
struct Glance<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    seq: Option<u64>,
    #[serde(default)]
    tick: u64,
    keyframe: Option<IgnoredAny>,
    #[serde(default)]
    applied: Vec<(PlayerId, u64)>,
}

pub struct Visitor {
    connection: Connection,
    role: Role,
    decoder: Option<Box<Decoder>>,
    thrower: Option<Thrower>,
    last_tick: Option<u64>,
    room: Arc<Room>,
}

impl Visitor {
    /// Connects, and reads as far as the keyframe, which would otherwise count as a steady cost.
    pub async fn enter(room: Arc<Room>, role: Role) -> Result<Self, ClientError> {
        let patience = room.connect.timeout;
        let mut visitor = Self {
            connection: room.connect.open().await?,
            decoder: role.decodes.then(Box::default),
            thrower: role.seed.map(Thrower::new),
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
        visitor.room.tally.counts().progress.connected += u64::from(visitor.role.habit != Habit::Brief);
        Ok(visitor)
    }

    /// Watches, and perhaps plays, until something goes wrong.
    pub async fn stay(mut self) {
        if self.role.habit == Habit::Stalled {
            return std::future::pending().await;
        }
        let Err(error) = self.take_part().await;
        self.room.tally.count_loss(&error);
    }

    async fn take_part(&mut self) -> Result<std::convert::Infallible, ClientError> {
        let mut beats = tokio::time::interval(PACE);
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                bytes = self.connection.receive() => {
                    let bytes = bytes?;
                    self.read(&bytes)?;
                    if self.role.habit == Habit::Slow {
                        tokio::time::sleep(Duration::from_secs_f64(bytes.len() as f64 / SLOW_BYTES)).await;
                    }
                }
                _ = beats.tick(), if self.thrower.is_some() => {
                    if let Some(request) = self.thrower.as_mut().and_then(|thrower| thrower.next_request(&self.room)) {
                        self.connection.send(&request).await?;
                    }
                }
            }
        }
    }

    fn read(&mut self, bytes: &[u8]) -> Result<(), ClientError> {
        let glance: Glance = rmp_serde::from_slice(bytes)?;
        self.count(&glance, bytes.len());
        if glance.kind != "snapshot" {
            return Ok(());
        }
        self.last_tick = Some(glance.tick);
        if let Some(decoder) = &mut self.decoder
            && let ServerMessage::Snapshot(snapshot) = ServerMessage::decode(bytes)?
        {
            let frame = decoder.decode(&snapshot)?;
            if self.role.scouts {
                let sample = frame.bodies().step_by(frame.ids.len().div_ceil(TARGETS).max(1));
                let free = sample.filter(|body| !body.look.fixed && !body.look.untouchable);
                *self.room.targets() = free.map(|body| (body.id, body.position)).collect();
            }
        }
        Ok(())
    }

    fn count(&mut self, glance: &Glance, length: usize) {
        let (mut counts, is_measured) = (self.room.tally.counts(), self.role.habit == Habit::Steady);
        counts.progress.refusals += u64::from(glance.kind == "error");
        if let Some(thrower) = &mut self.thrower {
            glance.seq.filter(|_| glance.kind == "error").into_iter().for_each(|seq| thrower.refused(seq));
            let mine = glance.applied.iter().find(|(player, _)| *player == self.connection.welcome().player);
            let latencies = mine.map(|(_, seq)| thrower.applied(*seq)).into_iter().flatten();
            latencies.filter(|_| is_measured).for_each(|latency| counts.latency.record(latency));
        }
        if !is_measured {
            return;
        }
        counts.progress.bytes += frame_length(length);
        if glance.kind == "snapshot" {
            counts.progress.snapshots += 1;
            counts.progress.resyncs += u64::from(glance.keyframe.is_some() && self.last_tick.is_some());
            // A paused room repeats its tick.
            if self.last_tick < Some(glance.tick) {
                counts.behind.record(self.room.lateness(glance.tick));
            }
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
