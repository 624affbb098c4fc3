//! How far a client may fall behind, measured end to end with WebSocket pings.
//!
//! A proxy takes bytes faster than it delivers them, so a socket that accepts a write says nothing about the client.
//! A ping waits in the same queues as the data before it, and every WebSocket library answers one unasked.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// Queueing that a client may suffer, on top of two round trips (one for the ping, one for TCP's slow start), before
/// it is sent nothing more. Shorter would trip on ordinary Wi-Fi; longer shows an older picture on a slow link.
const SLACK: Duration = Duration::from_millis(300);

/// The round trip that is assumed until one has been measured.
const UNKNOWN_ROUND_TRIP: Duration = Duration::from_millis(800);

#[derive(Debug)]
struct Ping {
    number: u32,
    sent: Instant,
    /// Nothing was queued ahead of it, so it measures the bare link.
    leads: bool,
}

#[derive(Debug, Default)]
pub struct Window {
    /// Bounded, because no more are sent once the oldest is overdue.
    unanswered: VecDeque<Ping>,
    last_number: u32,
    last_sent: Option<Instant>,
    shortest_round_trip: Option<Duration>,
    is_closed: bool,
}

/// What the sender should do now. A number is a ping to send first.
#[derive(Clone, Copy, Debug)]
pub enum WindowState {
    Open(Option<u32>),
    Closed(Option<u32>),
}

impl Window {
    /// The window closes when a ping is overdue, and opens again once everything sent has arrived.
    pub fn state(&mut self, now: Instant) -> WindowState {
        let allowed = 2 * self.shortest_round_trip.unwrap_or(UNKNOWN_ROUND_TRIP) + SLACK;
        match self.unanswered.front() {
            None if self.is_closed || self.last_sent.is_none() => {
                self.is_closed = false;
                WindowState::Open(Some(self.ping(now, true)))
            }
            Some(_) if self.is_closed => WindowState::Closed(None),
            Some(oldest) if now - oldest.sent > allowed => {
                self.is_closed = true;
                WindowState::Closed(Some(self.ping(now, false)))
            }
            _ => WindowState::Open(None),
        }
    }

    /// The ping to put after what was just sent, if the last one is at least `interval` old.
    pub fn trailing_ping(&mut self, now: Instant, interval: Duration) -> Option<u32> {
        self.last_sent.is_none_or(|last| now - last >= interval).then(|| self.ping(now, false))
    }

    /// Takes a pong, which also answers every earlier ping. Returns how long its ping spent in queues.
    pub fn answer(&mut self, number: u32, now: Instant) -> Option<Duration> {
        let place = self.unanswered.iter().position(|ping| ping.number == number)?;
        let ping = self.unanswered.drain(..=place).next_back()?;
        let round_trip = now - ping.sent;
        // A leading ping replaces the old figure, so that a route which has become longer is not taken for a queue.
        let shortest = self.shortest_round_trip.filter(|_| !ping.leads).map_or(round_trip, |old| old.min(round_trip));
        self.shortest_round_trip = Some(shortest);
        Some(round_trip - shortest)
    }

    fn ping(&mut self, now: Instant, leads: bool) -> u32 {
        self.last_number = self.last_number.wrapping_add(1);
        self.last_sent = Some(now);
        self.unanswered.push_back(Ping { number: self.last_number, sent: now, leads });
        self.last_number
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sends 30 times a second for 20 s of virtual time, and lists the times, in ms, when the window was closed.
    fn closed_times(round_trip_ms_at: impl Fn(u64) -> u64) -> Vec<u64> {
        let (start, mut window, mut pongs, mut closed) = (Instant::now(), Window::default(), VecDeque::new(), vec![]);
        for time in (0..20_000).step_by(33) {
            let now = start + Duration::from_millis(time);
            while let Some((_, number)) = pongs.pop_front_if(|(due, _)| *due <= time) {
                window.answer(number, now);
            }
            let ping = match window.state(now) {
                WindowState::Open(ping) => ping.or_else(|| window.trailing_ping(now, Duration::from_millis(200))),
                WindowState::Closed(ping) => {
                    closed.push(time);
                    ping
                }
            };
            pongs.extend(ping.map(|number| (time + round_trip_ms_at(time), number)));
            assert!(window.unanswered.len() < 16);
        }
        closed
    }

    #[test]
    fn a_long_round_trip_is_not_taken_for_a_slow_link() {
        assert!(closed_times(|_| 600).is_empty());
    }

    #[test]
    fn a_client_that_stops_reading_is_sent_nothing_more() {
        let closed = closed_times(|time| if time < 5000 { 20 } else { 1_000_000 });
        assert!(closed[0] < 5700, "{}", closed[0]);
        assert!(closed.windows(2).all(|pair| pair[1] - pair[0] == 33) && closed[closed.len() - 1] > 19_900);
    }

    #[test]
    fn a_route_that_becomes_longer_is_learnt() {
        let closed = closed_times(|time| if time < 5000 { 20 } else { 600 });
        assert!(!closed.is_empty() && closed.iter().all(|time| *time < 8000), "{closed:?}");
    }
}
