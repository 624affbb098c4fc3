//! Events and heartbeats. Events are numbered, so a reader who misses some, for whatever cause, is told how many.

use std::ops::Range;

use ballroom_protocol::event::Event;
use ballroom_protocol::message::ServerMessage;
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::CATCH_UP_BYTES;
use super::ring::Ring;
use crate::framing;

/// One tick's notices, as WebSocket frames.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Notices {
    frames: Bytes,
    /// The numbers of the events among them. `None` for a relay's own heartbeat, which knows nothing of events.
    events: Option<Range<u64>>,
}

impl AsRef<[u8]> for Notices {
    fn as_ref(&self) -> &[u8] {
        &self.frames
    }
}

impl Notices {
    /// `next_event` is the number of the first event, and is moved past the last.
    pub fn encode<'a>(notices: impl Iterator<Item = &'a ServerMessage>, next_event: Option<&mut u64>) -> Self {
        let (mut frames, mut count) = (Vec::new(), 0);
        for notice in notices {
            frames.extend_from_slice(&framing::binary(notice.encode()));
            count += u64::from(matches!(notice, ServerMessage::Event(_)));
        }
        Self { frames: frames.into(), events: next_event.map(|next| std::mem::replace(next, *next + count)..*next) }
    }

    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }
}

#[derive(Default)]
pub struct NoticeLog {
    ring: Ring<Notices>,
    next_event: Option<u64>,
}

/// One reader's position in a [`NoticeLog`].
pub struct NoticeCursor {
    position: u64,
    next_event: Option<u64>,
}

impl NoticeLog {
    pub fn push(&mut self, notices: Notices) {
        self.next_event = notices.events.as_ref().map(|events| events.end).or(self.next_event);
        self.ring.push(notices, CATCH_UP_BYTES);
    }

    /// A cursor that reads what is pushed from now on.
    pub fn end(&self) -> NoticeCursor {
        NoticeCursor { position: self.ring.end(), next_event: self.next_event }
    }

    /// Hands `send` what is new, with a `missed` event in each gap.
    pub fn take(&self, cursor: &mut NoticeCursor, mut send: impl FnMut(Bytes)) {
        for Notices { frames, events } in self.ring.since(cursor.position.max(self.ring.start())).into_iter().flatten()
        {
            if let Some(events) = events {
                // The numbers start again when a room moves to another node.
                let count = events.start.saturating_sub(cursor.next_event.replace(events.end).unwrap_or(events.start));
                if count > 0 {
                    send(framing::binary(ServerMessage::Event(Event::Missed { count }).encode()));
                }
            }
            send(frames);
        }
        cursor.position = self.ring.end();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_reader_is_told_exactly_how_many_events_it_missed() {
        let said = ServerMessage::Event(Event::Said { text: "Hi".into() });
        let (mut log, mut next_event) = (NoticeLog::default(), 0);
        let mut push = |log: &mut NoticeLog| log.push(Notices::encode([&said; 3].into_iter(), Some(&mut next_event)));
        push(&mut log);
        let (mut cursor, mut sent) = (log.end(), Vec::new());
        (0..500).for_each(|_| push(&mut log));
        log.take(&mut cursor, |frames| sent.push(frames));

        // A short frame has a header of two bytes.
        let count = 3 * (500 - (sent.len() as u64 - 1));
        assert_eq!(ServerMessage::decode(&sent[0][2..]).unwrap(), ServerMessage::Event(Event::Missed { count }));
        push(&mut log);
        sent.clear();
        log.take(&mut cursor, |frames| sent.push(frames));
        assert_eq!(sent.len(), 1);
    }
}
