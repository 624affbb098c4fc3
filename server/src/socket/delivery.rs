//! Moves a room's feed to one client, no faster than the client really receives it.

use std::sync::Arc;
use std::time::Instant;

use super::rate_control::RateControl;
use super::websocket::Outbox;
use super::window::{Window, WindowState};
use crate::feed::{Continuity, RateTier, Subscription};
use crate::framing;
use crate::metrics::Metrics;

pub struct Delivery {
    pub subscription: Subscription,
    window: Window,
    rate: RateControl,
    /// Whether the link, rather than the server, is why nothing was sent last time.
    was_held_up: bool,
    is_slowed: bool,
    metrics: Arc<Metrics>,
}

impl Delivery {
    pub fn new(subscription: Subscription, metrics: Arc<Metrics>, now: Instant) -> Self {
        let (window, rate) = (Window::default(), RateControl::new(now));
        Self { subscription, window, rate, was_held_up: false, is_slowed: false, metrics }
    }

    /// Puts what is new into the outbox, if the client has kept up with what it was sent before.
    pub fn fill(&mut self, outbox: &mut Outbox, now: Instant) {
        let is_backed_up = !outbox.is_empty();
        let state = self.window.state(now);
        let (WindowState::Open(ping) | WindowState::Closed(ping)) = state;
        ping.into_iter().for_each(|number| outbox.push(framing::ping(number)));
        if is_backed_up || matches!(state, WindowState::Closed(_)) {
            self.was_held_up = true;
            return;
        }

        let was_held_up = std::mem::take(&mut self.was_held_up);
        let before = outbox.bytes();
        if self.subscription.take(|frame| outbox.push(frame)) == Continuity::Lost {
            self.metrics.resyncs.inc();
            if was_held_up {
                self.rate.fell_behind(now);
                self.follow_rate();
            }
        }
        if outbox.bytes() > before
            && let Some(number) = self.window.trailing_ping(now, self.rate.ping_interval(now))
        {
            outbox.push(framing::ping(number));
        }
    }

    /// Takes a pong. Returns whether it is worth trying to send again at once.
    pub fn acknowledge(&mut self, payload: &[u8], now: Instant) -> bool {
        if let Some(queueing) = framing::pong_number(payload).and_then(|number| self.window.answer(number, now)) {
            self.rate.observe(queueing, now);
            self.follow_rate();
        }
        self.was_held_up
    }

    fn follow_rate(&mut self) {
        self.subscription.switch_to(self.rate.tier());
        self.set_slowed(self.rate.tier() != RateTier::Full);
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
