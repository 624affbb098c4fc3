//! One client's position in a feed.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use ballroom_protocol::PlayerId;
use ballroom_protocol::message::Stream;
use ballroom_protocol::recording::SEGMENT_SNAPSHOTS;
use bytes::Bytes;

use super::notices::NoticeCursor;
use super::notifiers::Listener;
use super::{CachedKeyframe, Extent, Feed, Published, RateTier};

/// Whether a client got everything since its last turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Continuity {
    Kept,
    /// It was so far behind that a keyframe is the shorter way to the present.
    Lost,
}

#[derive(Clone, Copy)]
enum Cursor {
    /// Waiting for a keyframe that is newer than this position.
    AwaitingKeyframe(u64),
    /// The position of the next delta.
    At(u64),
}

pub struct Subscription {
    feed: Arc<Feed>,
    /// Whose own hands and `applied` it gets in a crowd. It is known once the client has been welcomed.
    pub player: Option<PlayerId>,
    /// Whether it is also sent a full keyframe every [`SEGMENT_SNAPSHOTS`], and the position of the last.
    pub is_recording: bool,
    last_keyframe: u64,
    stream: Stream,
    tier: RateTier,
    cursor: Cursor,
    /// Of the last snapshot that was taken.
    last_tick: Option<u64>,
    states_seen: u64,
    notices: NoticeCursor,
    prompt_listener: Listener,
    watcher_listener: Listener,
}

impl Subscription {
    pub fn new(feed: Arc<Feed>, stream: Stream) -> Self {
        let (prompt_listener, watcher_listener) = match stream {
            Stream::Compact => (feed.notifiers.for_player(), feed.notifiers.for_watcher()),
            Stream::Plain | Stream::None => (feed.notifiers.for_other(), feed.notifiers.for_other()),
        };
        let (states_seen, notices) = {
            let published = feed.published.read();
            (published.state.1, published.notices(stream).end())
        };
        let (tier, cursor, last_tick) = (RateTier::Full, Cursor::AwaitingKeyframe(0), None);
        let mut subscription = Self {
            feed,
            player: None,
            is_recording: false,
            last_keyframe: 0,
            stream,
            tier,
            cursor,
            last_tick,
            states_seen,
            notices,
            prompt_listener,
            watcher_listener,
        };
        subscription.enter();
        subscription
    }

    /// Waits until there may be something to take. Someone who only watches may be woken less often.
    pub async fn ready(&mut self, is_playing: bool) {
        let can_wait =
            !is_playing && !self.is_recording && self.tier == RateTier::Full && matches!(self.cursor, Cursor::At(_));
        let listener = if can_wait { &mut self.watcher_listener } else { &mut self.prompt_listener };
        listener.changed().await.expect("the feed, which holds the notifiers, is kept alive here");
    }

    pub fn switch_to(&mut self, tier: RateTier) {
        if tier != self.tier {
            self.leave();
            self.tier = tier;
            self.enter();
        }
    }

    /// Hands everything new to `send`.
    pub fn take(&mut self, mut send: impl FnMut(Bytes)) -> Continuity {
        let published = self.feed.published.read();
        let mut continuity = Continuity::Kept;
        match self.stream {
            Stream::Compact => {
                (self.cursor, continuity) = self.take_snapshots(&published, &mut send);
                if let Cursor::At(position) = self.cursor {
                    let is_due = self.is_recording && position >= self.last_keyframe + SEGMENT_SNAPSHOTS as u64;
                    if is_due && self.repeat_as_keyframe(&published, position, &mut send) {
                        self.last_keyframe = position;
                    }
                    self.last_tick = Some(published.tiers[self.tier as usize].tick);
                }
            }
            Stream::Plain if published.state.1 > self.states_seen => {
                self.states_seen = published.state.1;
                send(published.state.0.clone());
            }
            Stream::Plain | Stream::None => {}
        }
        published.notices(self.stream).take(&mut self.notices, send);
        continuity
    }

    fn take_snapshots(&self, published: &Published, mut send: impl FnMut(Bytes)) -> (Cursor, Continuity) {
        let log = &published.tiers[self.tier as usize];
        let (keyframe, position) = match self.cursor {
            Cursor::At(position) => (None, position),
            Cursor::AwaitingKeyframe(since) => {
                let serves =
                    |keyframe: &&CachedKeyframe| keyframe.horizon.is_none() || keyframe.horizon < self.last_tick;
                match log.keyframes.iter().flatten().filter(|keyframe| keyframe.position > since).find(serves) {
                    Some(keyframe) => (Some(keyframe.snapshot.clone()), keyframe.position),
                    // It asks again, since the horizon may have passed it by.
                    None => return (self.ask_for_keyframe(published), Continuity::Kept),
                }
            }
        };
        let Some(deltas) = log.deltas.since(position) else {
            return (self.ask_for_keyframe(published), Continuity::Lost);
        };
        keyframe.into_iter().chain(deltas).for_each(|snapshot| snapshot.send_to(self.player, &mut send));
        (Cursor::At(log.deltas.end()), Continuity::Kept)
    }

    /// Sends the snapshot before `position` again as a full keyframe. If there is none, it asks for one of the next.
    fn repeat_as_keyframe(&self, published: &Published, position: u64, send: &mut impl FnMut(Bytes)) -> bool {
        let (tier, whole) = (self.tier as usize, Extent::Whole as usize);
        let keyframe = published.tiers[tier].keyframes[whole].as_ref().filter(|keyframe| keyframe.position == position);
        match keyframe {
            Some(keyframe) => keyframe.snapshot.clone().send_to(self.player, send),
            None => self.feed.demand[tier].wants_keyframe[whole].store(true, Relaxed),
        }
        keyframe.is_some()
    }

    /// The caller's read lock means that the keyframe which answers this is published later, at a higher position.
    fn ask_for_keyframe(&self, published: &Published) -> Cursor {
        let extent = if self.last_tick > Some(published.horizon) { Extent::Partial } else { Extent::Whole };
        self.feed.demand[self.tier as usize].wants_keyframe[extent as usize].store(true, Relaxed);
        Cursor::AwaitingKeyframe(published.tiers[self.tier as usize].deltas.end())
    }

    fn enter(&mut self) {
        self.feed.readers(self.stream, self.tier).map(|readers| readers.fetch_add(1, Relaxed));
        if self.stream == Stream::Compact {
            let published = self.feed.published.read();
            self.cursor = self.ask_for_keyframe(&published);
            self.last_keyframe = published.tiers[self.tier as usize].deltas.end();
        }
    }

    fn leave(&self) {
        self.feed.readers(self.stream, self.tier).map(|readers| readers.fetch_sub(1, Relaxed));
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.leave();
    }
}
