//! One Ballroom room: a world, the people in it, its history and its saves.
//!
//! A [`Room`] has no clock, threads or I/O. Whoever runs it, its *driver*, passes in each [`Input`] and each clock
//! [`Tick`], and carries out each [`Output`]: a message to send, a record to store, or slow work for another thread.
//! The server's driver is its `local::Runner`; this crate's tests have one that runs on virtual time.
//!
//! | Module | Job |
//! | --- | --- |
//! | `room` | Takes inputs and ticks, and calls on the rest |
//! | `policy` | Enforces each command's [`Policy`](ballroom_protocol::command::Policy) |
//! | `members` | Who is connected, who may come in, and how much guests may add |
//! | `history` | The recent past, for rewinding and export |
//! | `measures` | Energy and momentum, and the samples that graphs are drawn from |
//! | `persistence` | The stored records and versions, and when they are written |
//! | `broadcast` | What is sent to everyone after a tick |

mod bans;
mod broadcast;
mod config;
mod history;
mod interface;
mod keys;
mod measures;
mod members;
mod meta;
mod persistence;
mod policy;
mod reply;
mod room;
mod source;
mod submissions;
mod version_list;

pub use ballroom_world::Origin;
pub use broadcast::{Demand, Tick, TickOutput};
pub use config::{Quota, RoomConfig};
pub use history::{BuiltTimeline, History, Timeline, TimelineJob};
pub use interface::{Caller, ClientAction, Input, JoinRequest, Output};
pub use keys::{KeyHash, TokenSigner, digest};
pub use measures::Sampler;
pub use meta::RoomMeta;
pub use persistence::{PendingRecord, Record, RecordKind, Records, VersionChanges, read_meta};
pub use reply::{CommandResult, Confirmation, ConnectionId, ReplyTo, RequestId};
pub use room::{Room, RoomCopy, busy};
pub use source::{NamedScenes, SceneSource};

/// Clock ticks in a second, which is also the steps of a room at full speed.
pub const TICK_RATE: u64 = ballroom_protocol::TICKS_PER_SECOND as u64;
