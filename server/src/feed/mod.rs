//! A room's outgoing stream: encoded once, kept briefly, and read by every socket.
//!
//! The [`Publisher`] fills a [`Feed`] and wakes its readers; each socket holds a [`Subscription`]. A socket never touches
//! the world, and the room never touches a socket, so neither can hold up the other.

mod batch;
mod crowd;
mod encoders;
mod notices;
mod notifiers;
mod publisher;
mod remote;
mod ring;
mod shared_snapshot;
mod subscription;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ballroom_protocol::message::Stream;
use ballroom_room::Demand;
pub use batch::EncodedBatch;
use bytes::Bytes;
use notices::NoticeLog;
use notifiers::Notifiers;
use parking_lot::RwLock;
pub use publisher::Publisher;
pub use remote::{RemoteDemand, RemoteReader};
use ring::Ring;
use serde::{Deserialize, Serialize};
use shared_snapshot::SharedSnapshot;
pub use subscription::{Continuity, Subscription};
use tokio::sync::broadcast;

use crate::metrics::Metrics;

/// How much a client may miss, in bytes, and still be sent all of it. For snapshots, a keyframe's size if that is more.
const CATCH_UP_BYTES: usize = 16 * 1024;

/// The compact stream comes at three rates, or tiers. The slower ones are encoded only while someone reads them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RateTier {
    Full,
    Slow,
    Crawl,
}

impl RateTier {
    const ALL: [Self; 3] = [Self::Full, Self::Slow, Self::Crawl];

    pub fn slower(self) -> Self {
        if self == Self::Full { Self::Slow } else { Self::Crawl }
    }

    pub fn faster(self) -> Self {
        if self == Self::Crawl { Self::Slow } else { Self::Full }
    }

    /// The fewest clock ticks between two snapshots.
    fn gap_in_ticks(self) -> u64 {
        match self {
            Self::Full => 0,
            Self::Slow => 12,
            Self::Crawl => 30,
        }
    }

    /// The time between two snapshots of a big room.
    pub fn usual_gap(self) -> Duration {
        Duration::from_secs(self.gap_in_ticks().max(2)) / ballroom_room::TICK_RATE as u32
    }
}

pub struct Feed {
    published: RwLock<Published>,
    demand: [TierDemand; RateTier::ALL.len()],
    plain_readers: AtomicUsize,
    notifiers: Notifiers,
    /// In a cluster, each node with sockets in the room is sent every batch.
    remote_readers: OnceLock<broadcast::Sender<Arc<EncodedBatch>>>,
    cores: f32,
    metrics: Arc<Metrics>,
}

/// Every entry is a whole WebSocket frame, or several.
#[derive(Default)]
struct Published {
    tiers: [TierLog; RateTier::ALL.len()],
    /// A client whose last tick is later than this needs only a partial keyframe.
    horizon: u64,
    /// The newest message of the plain stream, and how many there have been.
    state: (Bytes, u64),
    /// Events and heartbeats.
    compact_notices: NoticeLog,
    other_notices: NoticeLog,
}

impl Published {
    fn notices(&self, stream: Stream) -> &NoticeLog {
        if stream == Stream::Compact { &self.compact_notices } else { &self.other_notices }
    }
}

#[derive(Default)]
struct TierLog {
    deltas: Ring<SharedSnapshot>,
    /// The number of the snapshot that would follow without a gap.
    next_number: u64,
    /// The tick of the newest delta.
    tick: u64,
    /// The newest of each [`Extent`].
    keyframes: [Option<CachedKeyframe>; 2],
}

/// How much a keyframe says.
#[derive(Clone, Copy)]
enum Extent {
    /// It leaves out the looks that have not changed lately, which are most of the bytes.
    Partial,
    Whole,
}

struct CachedKeyframe {
    snapshot: SharedSnapshot,
    /// The position of the delta that follows it.
    position: u64,
    /// It serves a client whose last tick is later than this. `None` serves anyone.
    horizon: Option<u64>,
}

#[derive(Default)]
struct TierDemand {
    readers: AtomicUsize,
    /// For each [`Extent`].
    wants_keyframe: [AtomicBool; 2],
}

impl Feed {
    pub fn new(metrics: Arc<Metrics>) -> Arc<Self> {
        let (published, demand, plain_readers, notifiers, remote_readers) = Default::default();
        Arc::new(Self {
            published,
            demand,
            plain_readers,
            notifiers,
            remote_readers,
            cores: crate::scheduler::cores() as f32,
            metrics,
        })
    }

    /// What the room needs to produce.
    pub fn demand(&self) -> Demand {
        let read_tiers = || self.demand.iter().filter(|demand| demand.readers.load(Relaxed) > 0);
        Demand {
            compact: read_tiers().next().is_some(),
            keyframe: read_tiers().flat_map(|demand| &demand.wants_keyframe).any(|is_wanted| is_wanted.load(Relaxed)),
            plain: self.plain_readers.load(Relaxed) > 0,
        }
    }

    fn compact_readers(&self) -> usize {
        self.demand.iter().map(|demand| demand.readers.load(Relaxed)).sum()
    }

    fn readers(&self, stream: Stream, tier: RateTier) -> Option<&AtomicUsize> {
        match stream {
            Stream::Compact => Some(&self.demand[tier as usize].readers),
            Stream::Plain => Some(&self.plain_readers),
            Stream::None => None,
        }
    }
}
