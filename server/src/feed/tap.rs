//! Reads a feed on behalf of another node, and takes only what that node's clients want.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};
use tokio::sync::broadcast;

use super::{Edition, Feed, Track};

/// Editions that may wait for a slow tap: a second's worth. Past that it skips, and its readers need a keyframe.
const BACKLOG: usize = 64;

/// What the readers of a feed want, whatever their number.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Wants {
    /// For each track that is read, the keyframes that are awaited.
    tracks: [Option<[bool; 2]>; Track::ALL.len()],
    plain: bool,
}

impl Wants {
    pub fn without_keyframes(self) -> Self {
        Self { tracks: self.tracks.map(|track| track.and(Some([false; 2]))), ..self }
    }

    /// Strikes off the keyframes that an edition brings, and answers with their size in bytes.
    pub fn satisfy(&mut self, edition: &Edition) -> usize {
        let mut bytes = 0;
        for snapshot in &edition.snapshots {
            let awaited = self.tracks[snapshot.track as usize].iter_mut().flatten();
            for (is_awaited, keyframe) in awaited.zip(&snapshot.keyframes) {
                *is_awaited &= keyframe.is_none();
                bytes += keyframe.as_ref().map_or(0, |keyframe| keyframe.len());
            }
        }
        bytes
    }

    fn select(&self, mut edition: Edition) -> Edition {
        edition.snapshots.retain_mut(|snapshot| {
            let Some(awaited) = self.tracks[snapshot.track as usize] else { return false };
            for (keyframe, is_awaited) in snapshot.keyframes.iter_mut().zip(awaited) {
                keyframe.take_if(|_| !is_awaited);
            }
            true
        });
        Edition { state: edition.state.filter(|_| self.plain), ..edition }
    }

    fn readers(self) -> impl Iterator<Item = bool> {
        self.tracks.into_iter().map(|track| track.is_some()).chain([self.plain])
    }
}

impl Feed {
    pub fn wants(&self) -> Wants {
        let tracks = self.demand.each_ref().map(|demand| {
            let keyframes = demand.wants_keyframe.each_ref().map(|is_wanted| is_wanted.load(Relaxed));
            (demand.readers.load(Relaxed) > 0).then_some(keyframes)
        });
        Wants { tracks, plain: self.has_plain_readers() }
    }
}

pub struct Tap {
    feed: Arc<Feed>,
    editions: broadcast::Receiver<Arc<Edition>>,
    wants: Wants,
}

impl Tap {
    pub fn new(feed: Arc<Feed>) -> Self {
        let editions = feed.taps.get_or_init(|| broadcast::Sender::new(BACKLOG)).subscribe();
        Self { feed, editions, wants: Wants::default() }
    }

    /// Counts as one reader of each stream that is wanted.
    pub fn want(&mut self, wants: Wants) {
        let counts = self.feed.demand.iter().map(|demand| &demand.readers).chain([&self.feed.plain_readers]);
        for (count, change) in counts.zip(self.wants.readers().zip(wants.readers())) {
            match change {
                (false, true) => _ = count.fetch_add(1, Relaxed),
                (true, false) => _ = count.fetch_sub(1, Relaxed),
                _ => {}
            }
        }
        for (demand, awaited) in self.feed.demand.iter().zip(wants.tracks) {
            for (is_wanted, is_awaited) in demand.wants_keyframe.iter().zip(awaited.unwrap_or_default()) {
                is_wanted.fetch_or(is_awaited, Relaxed);
            }
        }
        self.wants = wants;
    }

    pub async fn next(&mut self) -> Edition {
        loop {
            // The feed is kept alive here, so the only error is that of having skipped.
            if let Ok(edition) = self.editions.recv().await {
                let edition = self.wants.select(Arc::unwrap_or_clone(edition));
                self.wants.satisfy(&edition);
                return edition;
            }
        }
    }
}

impl Drop for Tap {
    fn drop(&mut self) {
        self.want(Wants::default());
    }
}
