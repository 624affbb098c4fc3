//! Reads a feed on behalf of another node, and takes only what that node's clients want.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};
use tokio::sync::broadcast;

use super::{EncodedBatch, Feed, RateTier};

/// Batches that may wait for a slow link: a second's worth. Past that it skips, and its readers need a keyframe.
const BACKLOG: usize = 64;

/// What the readers of a feed want, whatever their number.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct RemoteDemand {
    /// For each tier that is read, the keyframes that are awaited.
    tiers: [Option<[bool; 2]>; RateTier::ALL.len()],
    plain: bool,
}

impl RemoteDemand {
    pub fn without_keyframes(self) -> Self {
        Self { tiers: self.tiers.map(|tier| tier.and(Some([false; 2]))), ..self }
    }

    /// Stops waiting for the keyframes that a batch brings, and returns their size in bytes.
    pub fn satisfy(&mut self, batch: &EncodedBatch) -> usize {
        let mut bytes = 0;
        for snapshot in &batch.snapshots {
            let awaited = self.tiers[snapshot.tier as usize].iter_mut().flatten();
            for (is_awaited, keyframe) in awaited.zip(&snapshot.keyframes) {
                *is_awaited &= keyframe.is_none();
                bytes += keyframe.as_ref().map_or(0, |keyframe| keyframe.len());
            }
        }
        bytes
    }

    fn select(&self, mut batch: EncodedBatch) -> EncodedBatch {
        batch.snapshots.retain_mut(|snapshot| {
            let Some(awaited) = self.tiers[snapshot.tier as usize] else { return false };
            for (keyframe, is_awaited) in snapshot.keyframes.iter_mut().zip(awaited) {
                keyframe.take_if(|_| !is_awaited);
            }
            true
        });
        EncodedBatch { state: batch.state.filter(|_| self.plain), ..batch }
    }

    fn readers(self) -> impl Iterator<Item = bool> {
        self.tiers.into_iter().map(|tier| tier.is_some()).chain([self.plain])
    }
}

impl Feed {
    pub fn remote_demand(&self) -> RemoteDemand {
        let tiers = self.demand.each_ref().map(|demand| {
            let keyframes = demand.wants_keyframe.each_ref().map(|is_wanted| is_wanted.load(Relaxed));
            (demand.readers.load(Relaxed) > 0).then_some(keyframes)
        });
        RemoteDemand { tiers, plain: self.demand().plain }
    }
}

pub struct RemoteReader {
    feed: Arc<Feed>,
    batches: broadcast::Receiver<Arc<EncodedBatch>>,
    demand: RemoteDemand,
}

impl RemoteReader {
    pub fn new(feed: Arc<Feed>) -> Self {
        let batches = feed.remote_readers.get_or_init(|| broadcast::Sender::new(BACKLOG)).subscribe();
        Self { feed, batches, demand: RemoteDemand::default() }
    }

    /// Counts as one reader of each stream that is wanted.
    pub fn set_demand(&mut self, wants: RemoteDemand) {
        let counts = self.feed.demand.iter().map(|demand| &demand.readers).chain([&self.feed.plain_readers]);
        for (count, change) in counts.zip(self.demand.readers().zip(wants.readers())) {
            match change {
                (false, true) => _ = count.fetch_add(1, Relaxed),
                (true, false) => _ = count.fetch_sub(1, Relaxed),
                _ => {}
            }
        }
        for (demand, awaited) in self.feed.demand.iter().zip(wants.tiers) {
            for (is_wanted, is_awaited) in demand.wants_keyframe.iter().zip(awaited.unwrap_or_default()) {
                is_wanted.fetch_or(is_awaited, Relaxed);
            }
        }
        self.demand = wants;
    }

    pub async fn next(&mut self) -> EncodedBatch {
        loop {
            // The feed is kept alive here, so the only error is that of having skipped.
            if let Ok(batch) = self.batches.recv().await {
                let batch = self.demand.select(Arc::unwrap_or_clone(batch));
                self.demand.satisfy(&batch);
                return batch;
            }
        }
    }
}

impl Drop for RemoteReader {
    fn drop(&mut self) {
        self.set_demand(RemoteDemand::default());
    }
}
