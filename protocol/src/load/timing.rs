//! Numbers a player's commands, and times each until a snapshot shows it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::command::{Access, Command, Request};

/// How many commands are remembered while no snapshot shows them: ten seconds' worth.
const MAX_UNANSWERED: usize = 256;

#[derive(Debug, Default)]
pub struct CommandTimer {
    last_seq: u64,
    unanswered: VecDeque<(u64, Instant)>,
}

impl CommandTimer {
    pub fn start(&mut self, command: Command, now: Instant) -> Request {
        self.last_seq += 1;
        // No snapshot shows a mere question, such as a ping.
        if command.is_gesture() || command.needs() > Access::Watch {
            self.unanswered.push_back((self.last_seq, now));
        }
        Request { seq: Some(self.last_seq), command }
    }

    /// Forgets the oldest command if too many are waiting, and returns how long it has waited.
    pub fn give_up(&mut self, now: Instant) -> Option<Duration> {
        let is_full = self.unanswered.len() > MAX_UNANSWERED;
        self.unanswered.pop_front_if(|_| is_full).map(|(_, sent)| now - sent)
    }

    /// A snapshot shows every command up to `seq`. Yields how long each took.
    pub fn applied(&mut self, seq: u64, now: Instant) -> impl Iterator<Item = Duration> {
        let shown = self.unanswered.partition_point(|(waiting, _)| *waiting <= seq);
        self.unanswered.drain(..shown).map(move |(_, sent)| now - sent)
    }

    pub fn refused(&mut self, seq: Option<u64>) {
        self.unanswered.retain(|(waiting, _)| Some(*waiting) != seq);
    }

    /// How long each command that has not been shown has waited.
    pub fn waits(&self, now: Instant) -> impl Iterator<Item = Duration> {
        self.unanswered.iter().map(move |(_, sent)| now - *sent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::tally::Times;

    const PACE: Duration = Duration::from_millis(100);
    const LATENCY: Duration = Duration::from_millis(20);

    /// The p99, in whole milliseconds, of `sent` commands of which the room shows only the first `shown`.
    fn p99(sent: u32, shown: u32) -> Option<f64> {
        let (start, mut timer, mut times) = (Instant::now(), CommandTimer::default(), Times::default());
        for number in 1..=sent {
            let now = start + number * PACE;
            timer.start(Command::Keys { down: Vec::new() }, now);
            timer.give_up(now).into_iter().for_each(|wait| times.record(wait));
            timer.applied(number.min(shown).into(), now + LATENCY).for_each(|time| times.record(time));
        }
        times.record_overdue(timer.waits(start + sent * PACE + LATENCY / 2));
        times.milliseconds().p99.map(f64::round)
    }

    #[test]
    fn commands_that_are_never_shown_count_for_as_long_as_they_waited() {
        // The last is too recent to count, so the p99 is the longest of 99 waits: that of the 51st command.
        assert!((4900.0..4920.0).contains(&p99(100, 50).unwrap()));
        // The commands that can be remembered are under one in a hundred of this run's.
        assert!((25_600.0..25_620.0).contains(&p99(100_000, 50_000).unwrap()));
    }

    #[test]
    fn a_command_that_was_only_just_sent_proves_nothing() {
        assert_eq!((p99(10, 9), p99(1, 0)), (Some(20.0), None));
    }
}
