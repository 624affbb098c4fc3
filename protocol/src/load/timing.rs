//! Numbers a player's commands, and times each until a snapshot shows it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::command::{Access, Command, Request};

/// How many commands are remembered while no snapshot shows them: ten seconds' worth.
const MAX_UNANSWERED: usize = 256;

#[derive(Default)]
pub struct CommandTimer {
    last_seq: u64,
    unanswered: VecDeque<(u64, Instant)>,
}

impl CommandTimer {
    pub fn start(&mut self, command: Command) -> Request {
        self.last_seq += 1;
        // No snapshot shows a mere question, such as a ping.
        let is_shown = command.is_gesture() || command.needs() > Access::Watch;
        if is_shown && self.unanswered.len() < MAX_UNANSWERED {
            self.unanswered.push_back((self.last_seq, Instant::now()));
        }
        Request { seq: Some(self.last_seq), command }
    }

    /// A snapshot shows every command up to `seq`. Yields how long each took.
    pub fn applied(&mut self, seq: u64, now: Instant) -> impl Iterator<Item = Duration> {
        let shown = self.unanswered.partition_point(|(waiting, _)| *waiting <= seq);
        self.unanswered.drain(..shown).map(move |(_, sent)| now - sent)
    }

    pub fn refused(&mut self, seq: Option<u64>) {
        self.unanswered.retain(|(waiting, _)| Some(*waiting) != seq);
    }
}
