//! A player who grabs a body, flicks it and lets go, over and over, and times each command.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::time::{Duration, Instant};

use glam::Vec2;

use super::room::Room;
use crate::command::{Command, Request};

/// The time between commands. It is no multiple of a tick, so they fall at every phase of one.
pub const PACE: Duration = Duration::from_millis(37);
/// The drags in one throw, and the beats of rest after it.
const DRAGS: u32 = 10;
const RESTS: u32 = 8;
/// How far each drag moves, in metres: a flick of about 8 m/s.
const STRIDE: f32 = 0.3;
/// How many commands are remembered while no snapshot shows them: ten seconds' worth.
const MAX_UNANSWERED: usize = 256;

pub struct Thrower {
    random: fastrand::Rng,
    /// 0 grabs, then come the drags, the release and the rest.
    beat: u32,
    hand: Vec2,
    stride: Vec2,
    last_seq: u64,
    unanswered: VecDeque<(u64, Instant)>,
}

impl Thrower {
    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let beat = DRAGS + 2 + random.u32(..RESTS);
        Self { random, beat, hand: Vec2::ZERO, stride: Vec2::ZERO, last_seq: 0, unanswered: VecDeque::new() }
    }

    /// The command for this beat, unless it is one of rest.
    pub fn next_request(&mut self, room: &Room) -> Option<Request> {
        self.beat = (self.beat + 1) % (DRAGS + 2 + RESTS);
        let command = match self.beat {
            0 => {
                let target = self.random.choice(room.targets().iter().copied());
                self.hand = target.map_or(Vec2::ONE, |(_, position)| position);
                self.stride = Vec2::from_angle(self.random.f32() * TAU) * STRIDE;
                Command::Grab { at: self.hand.into(), pointer: 0, id: target.map(|(id, _)| id) }
            }
            1..=DRAGS => {
                self.hand += self.stride;
                Command::Drag { to: self.hand.into(), pointer: 0 }
            }
            beat if beat == DRAGS + 1 => Command::Release { pointer: 0, velocity: None },
            _ => return None,
        };
        self.last_seq += 1;
        if self.unanswered.len() < MAX_UNANSWERED {
            self.unanswered.push_back((self.last_seq, Instant::now()));
        }
        Some(Request { seq: Some(self.last_seq), command })
    }

    /// A snapshot shows every command up to `seq`. Yields how long each took.
    pub fn applied(&mut self, seq: u64) -> impl Iterator<Item = Duration> {
        let shown = self.unanswered.partition_point(|(waiting, _)| *waiting <= seq);
        self.unanswered.drain(..shown).map(|(_, sent)| sent.elapsed())
    }

    pub fn refused(&mut self, seq: u64) {
        self.unanswered.retain(|(waiting, _)| *waiting != seq);
    }
}
