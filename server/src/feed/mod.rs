//! A room's outgoing stream: encoded once, kept briefly, and read by every socket.
//!
//! The [`Publisher`] fills a [`Feed`] and rings its bells; each socket holds a [`Subscription`]. A socket never touches
//! the world, and the room never touches a socket, so neither can hold up the other.

mod bells;
mod edition;
mod publisher;
mod ring;
mod subscription;
mod tap;
mod tracks;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytes::Bytes;
use parking_lot::RwLock;
use serde::{Deserialize, Serialize};
use tokio::sync::broadcast;

pub use edition::Edition;
pub use publisher::{Parcel, Publisher};
pub use subscription::{Continuity, Subscription};
pub use tap::{Tap, Wants};

use crate::metrics::Metrics;
use bells::Bells;
use ring::Ring;

/// How much a client may miss, in bytes, and still be sent all of it. For snapshots, a keyframe's size if that is more.
const CATCH_UP_BYTES: usize = 16 * 1024;

/// What a client asked to be sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stream {
    #[default]
    Compact,
    Plain,
    None,
}

/// The compact stream comes at three rates. The slower ones are encoded only while someone reads them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Track {
    Full,
    Slow,
    Crawl,
}

impl Track {
    const ALL: [Self; 3] = [Self::Full, Self::Slow, Self::Crawl];

    pub fn slower(self) -> Self {
        if self == Self::Full { Self::Slow } else { Self::Crawl }
    }

    pub fn faster(self) -> Self {
        if self == Self::Crawl { Self::Slow } else { Self::Full }
    }

    /// The fewest pulses between two snapshots.
    fn gap_in_pulses(self) -> u64 {
        match self {
            Self::Full => 0,
            Self::Slow => 12,
            Self::Crawl => 30,
        }
    }

    /// The time between two snapshots of a big room.
    pub fn usual_gap(self) -> Duration {
        Duration::from_secs(self.gap_in_pulses().max(2)) / crate::pool::PULSE_RATE as u32
    }
}

pub struct Feed {
    published: RwLock<Published>,
    demand: [Demand; Track::ALL.len()],
    plain_readers: AtomicUsize,
    bells: Bells,
    /// The way to other nodes, in a cluster.
    taps: OnceLock<broadcast::Sender<Arc<Edition>>>,
    cores: f32,
    metrics: Arc<Metrics>,
}

/// Every entry is a whole WebSocket frame, or several.
#[derive(Default)]
struct Published {
    tracks: [TrackLog; Track::ALL.len()],
    /// A client whose last tick is later than this needs only a partial keyframe.
    horizon: u64,
    /// The newest message of the plain stream, and how many there have been.
    state: (Bytes, u64),
    /// Events and heartbeats.
    compact_notices: Ring,
    other_notices: Ring,
}

impl Published {
    fn notices(&self, stream: Stream) -> &Ring {
        if stream == Stream::Compact { &self.compact_notices } else { &self.other_notices }
    }
}

#[derive(Default)]
struct TrackLog {
    deltas: Ring,
    /// The number of the snapshot that would follow without a gap.
    next_number: u64,
    /// The tick of the newest delta.
    tick: u64,
    /// The newest of each [`Extent`].
    keyframes: [Option<Keyframe>; 2],
}

/// How much a keyframe says.
#[derive(Clone, Copy)]
enum Extent {
    /// It leaves out the looks that have not changed lately, which are most of the bytes.
    Partial,
    Whole,
}

struct Keyframe {
    bytes: Bytes,
    /// The position of the delta that follows it.
    position: u64,
    /// It serves a client whose last tick is later than this. `None` serves anyone.
    horizon: Option<u64>,
}

#[derive(Default)]
struct Demand {
    readers: AtomicUsize,
    /// For each [`Extent`].
    wants_keyframe: [AtomicBool; 2],
}

impl Feed {
    pub fn new(metrics: Arc<Metrics>) -> Arc<Self> {
        let (published, demand, plain_readers, bells, taps) = Default::default();
        Arc::new(Self { published, demand, plain_readers, bells, taps, cores: crate::pool::cores() as f32, metrics })
    }

    /// Whether someone waits for a keyframe, which comes with the next frame.
    pub fn wants_keyframe(&self) -> bool {
        let read = self.demand.iter().filter(|demand| demand.readers.load(Relaxed) > 0);
        read.flat_map(|demand| &demand.wants_keyframe).any(|is_wanted| is_wanted.load(Relaxed))
    }

    pub fn has_compact_readers(&self) -> bool {
        self.demand.iter().any(|demand| demand.readers.load(Relaxed) > 0)
    }

    pub fn has_plain_readers(&self) -> bool {
        self.plain_readers.load(Relaxed) > 0
    }

    fn readers(&self, stream: Stream, track: Track) -> Option<&AtomicUsize> {
        match stream {
            Stream::Compact => Some(&self.demand[track as usize].readers),
            Stream::Plain => Some(&self.plain_readers),
            Stream::None => None,
        }
    }
}
