//! Moves a room's feed to one client, no faster than the client really receives it.

use std::sync::Arc;
use std::time::Instant;

use super::pace::Pace;
use super::window::{Gate, Window};
use super::wire::Outbox;
use crate::feed::{Continuity, Subscription, Track};
use crate::framing;
use crate::metrics::Metrics;

pub struct Delivery {
    pub subscription: Subscription,
    window: Window,
    pace: Pace,
    /// Whether the link, rather than the server, is why nothing was sent last time.
    was_held_up: bool,
    is_slowed: bool,
    metrics: Arc<Metrics>,
}

impl Delivery {
    pub fn new(subscription: Subscription, metrics: Arc<Metrics>, now: Instant) -> Self {
        let (window, pace) = (Window::default(), Pace::new(now));
        Self { subscription, window, pace, was_held_up: false, is_slowed: false, metrics }
    }

    /// Puts what is new into the outbox, if the client has kept up with what it was sent before.
    pub fn fill(&mut self, outbox: &mut Outbox, now: Instant) {
        let is_backed_up = !outbox.is_empty();
        let gate = self.window.gate(now);
        let (Gate::Open(ping) | Gate::Shut(ping)) = gate;
        ping.into_iter().for_each(|number| outbox.push(framing::ping(number)));
        if is_backed_up || matches!(gate, Gate::Shut(_)) {
            self.was_held_up = true;
            return;
        }

        let was_held_up = std::mem::take(&mut self.was_held_up);
        let before = outbox.bytes();
        if self.subscription.take(|frame| outbox.push(frame)) == Continuity::Lost {
            self.metrics.resyncs.inc();
            if was_held_up {
                self.pace.fell_behind(now);
                self.follow_pace();
            }
        }
        if outbox.bytes() > before
            && let Some(number) = self.window.trailing_ping(now, self.pace.ping_interval(now))
        {
            outbox.push(framing::ping(number));
        }
    }

    /// Takes a pong. Answers whether it is worth trying to send again at once.
    pub fn acknowledge(&mut self, payload: &[u8], now: Instant) -> bool {
        if let Some(queueing) = framing::pong_number(payload).and_then(|number| self.window.answer(number, now)) {
            self.pace.observe(queueing, now);
            self.follow_pace();
        }
        self.was_held_up
    }

    fn follow_pace(&mut self) {
        self.subscription.switch_to(self.pace.track());
        self.set_slowed(self.pace.track() != Track::Full);
    }

    fn set_slowed(&mut self, is_slowed: bool) {
        let was_slowed = std::mem::replace(&mut self.is_slowed, is_slowed);
        if is_slowed != was_slowed {
            self.metrics.slowed_clients.inc_by(if is_slowed { 1 } else { -1 });
        }
    }
}

impl Drop for Delivery {
    fn drop(&mut self) {
        self.set_slowed(false);
    }
}
