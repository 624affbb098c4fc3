//! One client of a load test.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use serde::Deserialize;
use tokio::time::MissedTickBehavior;

use super::Tally;
use super::thrower::{PACE, Thrower};
use crate::PlayerId;
use crate::client::{ClientError, Connect, Connection};
use crate::message::ServerMessage;
use crate::snapshot::Decoder;

/// About how many bodies the players choose among.
const TARGETS: usize = 512;

pub struct Role {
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
    applied: Vec<(PlayerId, u64)>,
}

pub struct Visitor {
    connection: Connection,
    decoder: Option<Box<Decoder>>,
    scouts: bool,
    thrower: Option<Thrower>,
    tally: Arc<Tally>,
}

impl Visitor {
    /// Connects, and reads as far as the keyframe, which would otherwise count as a steady cost.
    pub async fn enter(connect: Connect, role: Role, tally: Arc<Tally>) -> Result<Self, ClientError> {
        let mut visitor = Self {
            connection: connect.open().await?,
            decoder: role.decodes.then(Box::default),
            scouts: role.scouts,
            thrower: role.seed.map(Thrower::new),
            tally,
        };
        let keyframe = async {
            loop {
                let bytes = visitor.connection.receive().await?;
                if visitor.read(&bytes)? {
                    return Ok::<_, ClientError>(());
                }
            }
        };
        tokio::time::timeout(connect.timeout, keyframe).await.map_err(|_| ClientError::TimedOut(connect.timeout))??;
        visitor.tally.connected.fetch_add(1, Relaxed);
        Ok(visitor)
    }

    /// Watches, and perhaps plays, until something goes wrong.
    pub async fn stay(mut self) {
        let Err(error) = self.take_part().await;
        match error {
            ClientError::Snapshot(_) | ClientError::Message(_) => self.tally.mismatches.fetch_add(1, Relaxed),
            _ => self.tally.disconnects.fetch_add(1, Relaxed),
        };
    }

    async fn take_part(&mut self) -> Result<std::convert::Infallible, ClientError> {
        let mut beats = tokio::time::interval(PACE);
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                bytes = self.connection.receive() => {
                    self.read(&bytes?)?;
                }
                _ = beats.tick(), if self.thrower.is_some() => {
                    if let Some(request) = self.thrower.as_mut().and_then(|thrower| thrower.next_request(&self.tally)) {
                        self.connection.send(&request).await?;
                    }
                }
            }
        }
    }

    /// Counts a message, and says whether it was a snapshot.
    fn read(&mut self, bytes: &[u8]) -> Result<bool, ClientError> {
        self.tally.bytes.fetch_add(frame_length(bytes.len()), Relaxed);
        let glance: Glance = rmp_serde::from_slice(bytes)?;
        if glance.kind == "error" {
            self.tally.refusals.fetch_add(1, Relaxed);
            if let Some((thrower, seq)) = self.thrower.as_mut().zip(glance.seq) {
                thrower.refused(seq);
            }
        }
        if glance.kind != "snapshot" {
            return Ok(false);
        }
        self.tally.snapshots.fetch_add(1, Relaxed);
        if let Some(thrower) = &mut self.thrower {
            let me = self.connection.welcome().player;
            let mine = glance.applied.iter().filter(|(player, _)| *player == me);
            mine.for_each(|&(_, seq)| thrower.applied(seq, &self.tally));
        }
        if let Some(decoder) = &mut self.decoder
            && let ServerMessage::Snapshot(snapshot) = ServerMessage::decode(bytes)?
        {
            let frame = decoder.decode(&snapshot)?;
            if self.scouts {
                let sample = frame.bodies().step_by(frame.ids.len().div_ceil(TARGETS).max(1));
                let free = sample.filter(|body| !body.look.fixed && !body.look.untouchable);
                *self.tally.targets() = free.map(|body| (body.id, body.position)).collect();
            }
        }
        Ok(true)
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
