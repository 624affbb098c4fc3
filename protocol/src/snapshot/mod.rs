//! The compact stream: a [`Frame`](crate::frame::Frame) in, under a byte per moving body out.
//!
//! Both ends keep the same integer model of the room and move it on by the same rule, so a snapshot holds only the
//! corrections. Its `bits` are, in order:
//!
//! | Part | Holds |
//! | --- | --- |
//! | header | A sequence number, and the size of a position step |
//! | roster | Bodies that are gone; bodies that are new or look different, each with its look and its angle step |
//! | point sets | The id and length of each |
//! | motion | In a keyframe, the whole model. Otherwise the bodies that jumped, then the corrections. |
//! | checksum | Of the model that the decoder must now hold |
//!
//! `docs/protocol.md` gives every bit.

mod angle;
mod bits;
mod changes;
mod column;
mod decoder;
mod encoder;
mod grids;
mod model;
mod personal;
mod position;
mod precision;

use std::sync::Arc;

use bytes::Bytes;
use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use decoder::Decoder;
pub use encoder::Encoder;
pub use personal::{OwnHand, Personal};
pub use precision::{ANGLE_BITS, Precision};

use crate::look::Look;
use crate::prop::Prop;
use crate::{PlayerId, PropId};

/// The most bodies, and the most points, that a decoder accepts. A few bytes can claim millions of each, so this
/// bounds its memory; it is several times what a server lets a room hold.
pub const MAX_TRACKS: usize = 1 << 20;

/// One message of the compact stream. It means nothing without a [`Decoder`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Snapshot {
    /// The room's tick, which never goes back.
    pub tick: u64,
    /// The world's own tick. Left out when it has advanced as far as `tick` has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub world_tick: Option<u64>,
    /// Present when this snapshot does not build on the one just before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keyframe: Option<Keyframe>,
    /// The distinct looks that `bits` refers to by index.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub looks: Vec<Arc<Look>>,
    /// Props that are new or changed, and, as nil, those that are gone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub props: Vec<(PropId, Option<Arc<Prop>>)>,
    /// The `seq` of each player's latest command, if it was applied since the last snapshot. In a crowd, only the
    /// reader's own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub applied: Vec<(PlayerId, u64)>,
    /// In a crowd, those of the reader's own hands that are not among the props. They hold for this snapshot only.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hands: Vec<OwnHand>,
    /// The grids that have changed. A keyframe has them all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "ts", ts(type = "Array<[PropId, Uint8Array]>", optional))]
    pub grids: Vec<(PropId, Bytes)>,
    /// Bodies and points.
    #[cfg_attr(feature = "ts", ts(type = "Uint8Array"))]
    pub bits: Bytes,
}

/// What only a keyframe says.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Keyframe {
    /// The world's width and height, in metres.
    #[cfg_attr(feature = "ts", ts(as = "[f32; 2]"))]
    pub size: Vec2,
    /// Whether it leaves out the looks and props that a client which skipped a few snapshots still has.
    pub partial: bool,
}

/// Why a snapshot could not be decoded. After any of these, the decoder needs a full keyframe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SnapshotError {
    /// It builds on a snapshot that this decoder has not seen.
    #[error("the snapshot builds on one that was missed")]
    Gap,
    /// Its bits end early or contradict themselves.
    #[error("the snapshot is malformed")]
    Malformed,
    /// It decodes, but not to the world that the server has.
    #[error("the decoded world does not match the server's checksum")]
    Checksum,
}
